#!/bin/sh
# Usage: under_oclgrind.sh PROGRAM [ARGUMENT...]
# Oclgrind exits with 0 after it reports a fault, so anything on standard error fails the run.
set -eu

diagnostics=$(mktemp)
trap 'rm -f "$diagnostics"' EXIT

# Oclgrind is slow, so small scenes have to fill several groups and outgrow each limit.
small=group_size=64,sort_items=4,gather_items=2,hit_slots=64,solo_tests=100,team_groups=2
export NEARPAIRS_TEST_TUNING="$small,${NEARPAIRS_TEST_TUNING:-}"

# The oclgrind command preloads its runtime, which a library that opens the loader itself passes by.
status=0
OCL_ICD_VENDORS=$(find /usr/lib/oclgrind -name 'liboclgrind-rt-icd.so') \
NEARPAIRS_TEST_DEVICE=oclgrind OCLGRIND_DATA_RACES=1 OCLGRIND_UNINITIALIZED=1 OCLGRIND_CHECK_API=1 \
OCLGRIND_MAX_ERRORS=10 OCLGRIND_BUILD_OPTIONS="-cl-opt-disable -DFUNCTION=static" \
    "$@" 2>"$diagnostics" || status=$?
if [ -s "$diagnostics" ]; then
    cat "$diagnostics" >&2
    exit 1
fi
exit "$status"

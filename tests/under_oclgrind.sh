#!/bin/sh
# Usage: under_oclgrind.sh PROGRAM [ARGUMENT...]
# Oclgrind exits with 0 after it reports a fault, so anything on standard error fails the run.
set -eu

diagnostics=$(mktemp)
trap 'rm -f "$diagnostics"' EXIT
unset NEARPAIRS_TEST_DEVICE

status=0
oclgrind --data-races --uninitialized --check-api --max-errors 10 \
    --build-options -cl-opt-disable "$@" 2>"$diagnostics" || status=$?
if [ -s "$diagnostics" ]; then
    cat "$diagnostics" >&2
    exit 1
fi
exit "$status"

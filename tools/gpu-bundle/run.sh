#!/bin/bash
# Tests and measures nearpairs on this machine's GPU. It needs only bash, coreutils and a driver,
# and for the part `cuda` NVRTC.
set -uo pipefail
export LC_ALL=C

# The tuning values that are raced: the scenes, the values, and any further options of bench.
candidates=(
    "gas3d,fluid3d lean_scan=0,1"
    "gas3d,crowd2d,fluid3d scanned_lists=0,4096 --lists full"
    "gas3d stage_times=0,1,32"
    "gas3d,fluid3d hit_slots=512,1024,2048"
    "gas3d,fluid3d cell_mates=1,2,4"
    "gas3d,fluid3d group_size=128,256"
)

# What simulations ask for besides plain pairs: the scenes, and the options of bench.
jobs=(
    "gas3d,crowd2d,fluid3d --lists full"
    "gas3d,crowd2d,fluid3d --lists half"
    "gas3d,crowd2d,fluid3d --sorted"
    "gas3d,crowd2d,fluid3d --lists full --distances"
    "gas3d,crowd2d,fluid3d --lists full --sorted"
    "gas3d,crowd2d,fluid3d --events --move 0.02"
    "gas3d,fluid3d --periodic box"
    "gas3d,fluid3d --method tree"
    "gas3d,fluid3d --margin 0.1 --drift 0.003"
    "gas3d,fluid3d --float64"
)

# What is timed through both OpenCL and CUDA, in the same form.
cuda_jobs=(
    "gas3d,crowd2d,fluid3d,mixed3d"
    "gas3d,fluid3d --lists full"
    "gas3d,fluid3d --periodic box"
    "gas3d --method tree"
)

# What runs under compute-sanitizer: its tool, and a suite.
sanitized=({memcheck,racecheck,synccheck}" races" "memcheck "{fixed_buffers,query_cases})

# The most valuable come first. A part gets its share of the time, and what earlier ones left.
all_parts=(devices kernels verify tests bench cuda candidates scaling peers slow)
declare -A shares=([devices]=10 [kernels]=60 [verify]=45 [tests]=120 [bench]=75 [cuda]=120
    [candidates]=50 [scaling]=80 [peers]=10 [slow]=15)
total_seconds=${NEARPAIRS_BUNDLE_SECONDS:-465}

frames=30
usual_size=1000000
sizes=(1000 3000 10000 30000 100000 300000 1000000 3000000 10000000 30000000 100000000)
worlds=({0..15}) # As docs/testing.md numbers them.
timed_worlds=(0 1 2 4 8)
suites=() # All, if none is named.
export NEARPAIRS_TEST_ALL_FORMS=${NEARPAIRS_TEST_ALL_FORMS:-1}

# Every line of the script, on as few kernels as will do, because pocl is slow to compile them.
is_rehearsal=false
if [ "${NEARPAIRS_BUNDLE_REHEARSAL:-}" = 1 ]; then
    is_rehearsal=true total_seconds=${NEARPAIRS_BUNDLE_SECONDS:-3000}
    frames=3 usual_size=3000 sizes=(1000 3000 10000) worlds=(0 2 12) timed_worlds=(0)
    suites=(devices radix_sort sorted_output statistics) NEARPAIRS_TEST_ALL_FORMS=0
    shopt -s extglob
    candidates=("${candidates[@]/=*([0-9,]),/=}") # Only the last value of each.
fi

bundle=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tools/gpu-bundle/driver.sh
. "$bundle/driver.sh"
# shellcheck source=tools/gpu-bundle/results.sh
. "$bundle/results.sh"
# shellcheck source=tools/gpu-bundle/tasks.sh
. "$bundle/tasks.sh"
# shellcheck source=tools/gpu-bundle/parts.sh
. "$bundle/parts.sh"
# shellcheck source=tools/gpu-bundle/cuda.sh
. "$bundle/cuda.sh"

usage() {
    cat <<END
Usage: run.sh FOLDER [PART...]   run the parts, all by default, and write FOLDER/results.jsonl
                                 and FOLDER/report.txt
       run.sh -- COMMAND...      run a command with the driver found and bin/ on the PATH

Parts: ${all_parts[*]}

  devices     describes the machine, and always runs
  kernels     compiles into the driver's cache, before the parts that need many
  verify      compares gas3d at 100M, and every scene at 1M, with the C path
  tests       runs every suite in every world
  bench       times every scene at 1M, and the options of a simulation
  cuda        verifies, times and tests through CUDA, partly under compute-sanitizer
  candidates  races the tuning values at the top of this script
  scaling     times gas3d from 1,000 to 100M on the device, on all cores and on one
  peers       times Bullet's OpenCL broad phases, if the bundle has them
  slow        runs the tests tagged slow

A time is the median of $frames resident frames, and results for one input must have one checksum.
Sizes that do not fit are passed over. The exit status is 1 if a part failed or ran out of time.

OCL_ICD_VENDORS               the drivers. By default, also NVIDIA's or AMD's with no ICD file
NEARPAIRS_TEST_DEVICE         the device, by index or name. The default is the first GPU
NEARPAIRS_BUNDLE_SECONDS      the time limit of the whole run, now $total_seconds
NEARPAIRS_BUNDLE_REHEARSAL=1  small sizes and few tests, to try the script without a GPU
END
    exit 2
}

is_asked() {
    [[ " ${asked[*]} " == *" $1 "* ]]
}

# Every run describes the machine, and compiles in parallel the kernels that its parts would
# compile one by one.
choose_parts() {
    local part
    for part in tests bench candidates slow; do is_asked $part && asked+=(kernels); done
    for part in "${all_parts[@]}"; do
        if [ "$part" = devices ] || is_asked "$part"; then parts+=("$part"); fi
    done
}

# The time by which the parts up to this one are to end.
deadline_of() {
    local part all_shares=0 used_shares
    for part in "${parts[@]}"; do
        [[ $part == cuda && -z $cuda_device ]] || all_shares=$((all_shares + shares[$part]))
        [ "$part" = "$1" ] && used_shares=$all_shares
    done
    echo $((total_seconds * used_shares / all_shares))
}

run_parts() {
    local part start status=0
    find_drivers
    for part in "${parts[@]}"; do
        # Without an OpenCL device, only CUDA's part can run.
        [[ $part == devices || -n $device || ($part == cuda && -n $cuda_device) ]] || continue
        start=$SECONDS deadline=$(deadline_of "$part") outcome=passed
        echo "==== $part"
        "part_$part"
        record_outcome "$outcome" $((SECONDS - start))
        [[ $outcome == passed || $outcome == skipped ]] || status=1
    done
    print_summary
    return $status
}

[[ $# -gt 0 && ($1 != -* || ($1 == -- && $# -gt 1)) && $total_seconds =~ ^[1-9][0-9]*$ ]] || usage
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT

if [ "$1" = -- ]; then
    find_drivers >&2
    "${@:2}"
else
    folder=$1 asked=("${@:2}") parts=()
    results=$folder/results.jsonl
    [ $# -gt 1 ] || asked=("${all_parts[@]}")
    for part in "${asked[@]}"; do [ -n "${shares[$part]:-}" ] || usage; done
    choose_parts
    mkdir -p "$folder" && : >"$results" && run_parts 2>&1 | tee "$folder/report.txt"
fi

#!/bin/bash
# Finds the OpenCL driver of this machine, then tests and measures nearpairs on it.
set -uo pipefail

bundle=$(cd "$(dirname "$0")" && pwd)
all_parts=(devices tests verify bench peers slow)
total_seconds=460
not_carried=200 # A status that no program here exits with.
declare -A part_seconds=([devices]=20 [tests]=180 [verify]=60 [bench]=150 [peers]=55 [slow]=120)

usage() {
    cat <<END
Usage: run.sh FOLDER [PART...]   run the parts, all by default, and write FOLDER/report.txt
       run.sh -- COMMAND...      run a command with the driver found and bin/ on the PATH

Parts: ${all_parts[*]}
NEARPAIRS_TEST_DEVICE names the device, by index or name. The default is the first GPU.
END
    exit 2
}

# ---- The driver ----------------------------------------------------------------------------------

find_library() {
    local folder folders
    IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
    PATH=$PATH:/sbin ldconfig -p 2>/dev/null |
        awk -v name="$1" '$1 == name && /x86-64/ { print $NF }'
    for folder in "${folders[@]}" /usr/local/nvidia/lib{64,} /run/nvidia/driver/usr/lib{64,/*-gnu} \
        /usr/lib/x86_64-linux-gnu{,/nvidia/current} /usr/lib64 /opt/rocm/lib; do
        compgen -G "$folder/$1*" | sort
    done
}

# Containers often have a driver's library, but not the ICD file that tells the loader about it.
register_driver() {
    local name=$1 path
    path=$(find_library "$name" | head -n 1)
    [ -n "$path" ] || return 0
    echo "Driver: $path"
    grep -ls "${name%%.so*}" "$OCL_ICD_VENDORS"/*.icd | xargs -r -d '\n' rm
    echo "$path" >"$OCL_ICD_VENDORS/${name%%.so*}.icd"
    LD_LIBRARY_PATH+=:$(dirname "$path")
    if [[ $name == *nvidia* && -z $(find_library libnvidia-nvvm.so) ]]; then
        echo "There is no libnvidia-nvvm: kernel builds may fail with an empty log."
    fi
}

find_drivers() {
    export PATH=$bundle/bin:$PATH LD_LIBRARY_PATH=$bundle/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    if [ -n "${OCL_ICD_VENDORS:-}" ]; then
        echo "Drivers: as OCL_ICD_VENDORS says, $OCL_ICD_VENDORS"
        return
    fi
    export OCL_ICD_VENDORS=$scratch
    local icd
    for icd in /etc/OpenCL/vendors/*.icd; do
        [ -f "$icd" ] && cp "$icd" "$OCL_ICD_VENDORS" && echo "ICD file: $icd names $(cat "$icd")"
    done
    register_driver libnvidia-opencl.so
    register_driver libamdocl64.so
    [ -n "$(ls "$OCL_ICD_VENDORS")" ] || echo "No OpenCL driver was found."
}

# ---- The parts -----------------------------------------------------------------------------------

# Runs a command in the time that the current part has left.
limited() {
    local left=$((part_deadline - SECONDS))
    echo "\$ $*"
    [ "$left" -gt 0 ] || return 124
    timeout --kill-after=5 "$left" stdbuf -oL "$@"
}

part_devices() {
    uname -srm
    grep -m 1 'model name' /proc/cpuinfo
    command -v nvidia-smi >/dev/null &&
        limited nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv
    limited nearpairs devices
}

part_tests() {
    NEARPAIRS_TEST_ALL_FORMS=${NEARPAIRS_TEST_ALL_FORMS:-1} CK_EXCLUDE_TAGS=slow limited nearpairs_tests opencl-gpu
}

part_verify() {
    limited nearpairs verify --scene gas3d --n 1000000
}

part_bench() {
    local device=(--backend opencl --device "${NEARPAIRS_TEST_DEVICE:-0}")
    limited nearpairs bench "${device[@]}" --n 100000,1000000 --frames 10 --json &&
        limited nearpairs bench --backend cpu --n 1000000 --frames 3 --json &&
        limited nearpairs bench "${device[@]}" --scene gas3d --n 10000000 --frames 5 --json
}

part_peers() {
    if [ ! -x "$bundle/bin/nearpairs_peers" ]; then
        echo "This bundle has no peers. To carry them, run ./build.sh peers before packing it."
        return $not_carried
    fi
    limited nearpairs_peers --contest resident --device "${NEARPAIRS_TEST_DEVICE:-0}" \
        --scene gas3d,fluid3d,crowd2d,mixed3d,clustered3d --limit 15
}

part_slow() {
    CK_INCLUDE_TAGS=slow limited nearpairs_tests opencl-gpu
}

run_part() {
    local part=$1 start=$SECONDS outcome
    part_deadline=$((start + part_seconds[$part]))
    [ "$part_deadline" -le "$total_seconds" ] || part_deadline=$total_seconds
    echo "==== $part"
    "part_$part"
    case $? in
    0) outcome=passed ;;
    "$not_carried") outcome=skipped ;;
    124) outcome="RAN OUT OF TIME" ;;
    *) outcome=FAILED ;;
    esac
    summary+=("$part: $outcome, $((SECONDS - start)) s")
    [[ $outcome == passed || $outcome == skipped ]]
}

run_parts() {
    local part status=0 summary=()
    find_drivers
    for part in "$@"; do run_part "$part" || status=1; done
    echo "==== summary"
    printf '%s\n' "${summary[@]}"
    return $status
}

[[ $# -gt 0 && ($1 != -* || ($1 == -- && $# -gt 1)) ]] || usage
scratch=$(mktemp -d) || exit
trap 'rm -rf "$scratch"' EXIT

if [ "$1" = -- ]; then
    find_drivers >&2
    "${@:2}"
else
    folder=$1
    shift
    [ $# -gt 0 ] || set -- "${all_parts[@]}"
    for part in "$@"; do [ -n "${part_seconds[$part]:-}" ] || usage; done
    mkdir -p "$folder" && run_parts "$@" 2>&1 | tee "$folder/report.txt"
fi

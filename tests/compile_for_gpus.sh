#!/bin/bash
# Usage: compile_for_gpus.sh [COMPILER_OPTION...]
# Compiles the gpu profile for NVIDIA and AMD, with no GPU, and lists each kernel's registers.
# Fails on a register spill or a fused multiply-add. PTXAS names NVIDIA's assembler.
set -euo pipefail

root=$(dirname "$0")/..
ptxas=${PTXAS:-ptxas}
work=$(mktemp -d)
program=$work/both.cl
trap 'rm -rf "$work"' EXIT

# The gpu column of the tuning table, as defines.
tuning=$(sed -nE '/warp_ptx/d; s/.*KNOB\((\w+)\), *\{[^,]+,[^,]+, *([0-9]+)\}.*/-D\U\1=\2/p' \
    "$root/host/core/tuning.c" | xargs)

# refuse FILE PATTERN WHAT
refuse() {
    if grep -E "$2" "$1"; then
        echo "$form: $3" >&2
        exit 1
    fi
}

# compile BUILTINS OUTPUT OPTION...
compile() {
    clang-15 -x cl -cl-std=CL1.2 -O3 -S -Wno-linker-warnings "$program" -o "$2" "${@:3}" \
        -Xclang -mlink-builtin-bitcode -Xclang "/usr/lib/clc/$1"
}

check_nvidia() {
    compile nvptx64--nvidiacl.bc "$work/k.ptx" -target nvptx64-nvidia-nvcl -march=sm_80 "$@"
    "$ptxas" -arch=sm_90 -v "$work/k.ptx" -o "$work/k.cubin" 2>"$work/log"
    # ptxas may fuse any multiply that does not name its rounding.
    refuse "$work/k.ptx" '(fma|mad)\..*f(32|64)|mul(\.ftz)?\.f(32|64)' "a fused multiply-add on NVIDIA"
    refuse "$work/log" '[1-9][0-9]* bytes (spill|stack)' "a spill on NVIDIA"
    awk '/properties for/ { name = $NF } /Used/ { printf " %s=%s", name, $5 }' "$work/log"
}

check_amd() {
    compile gfx900-amdgcn-mesa-mesa3d.bc "$work/k.s" -target amdgcn-mesa-mesa3d -mcpu=gfx900 -nogpulib "$@"
    # Planning divides, which AMD does with fused steps. Only the scans decide pairs.
    sed -n '/^\(scan_entities\|scan_in_teams\|sift_pairs\):/,/^.Lfunc_end/p' "$work/k.s" >"$work/scans.s"
    [ -s "$work/scans.s" ]
    refuse "$work/scans.s" 'v_fma.*f(32|64)' "a fused multiply-add on AMD"
    refuse "$work/k.s" 'ScratchSize: [1-9]' "a spill on AMD"
    awk '/^[a-z_]+:/ { name = $1 } /NumVgprs/ { sub(":", "", name); printf " %s=%s", name, $3 }' "$work/k.s"
}

# The forms that matter most, and those that ask for the most registers.
forms=("-DDIMS=3 -DBOXES="{0,1}" -DFLOAT64=0 -DANY_SPACE=0"
    "-DDIMS=2 -DBOXES=0 -DFLOAT64=0 -DANY_SPACE=1" "-DDIMS=3 -DBOXES=1 -DFLOAT64=1 -DANY_SPACE=1")
printf '#include "%s"\n' "$(realpath "$root")"/kernels/gpu/{common,program,rows}.cl >"$program"
for form in "${forms[@]}"; do
    read -ra options <<<"$form $tuning $*"
    printf '%s\n  NVIDIA:' "$form"
    check_nvidia "${options[@]}" -DWARP_PTX=1
    printf '\n  AMD:'
    check_amd "${options[@]}" -DWARP_PTX=0
    echo
done

#!/bin/bash
# Usage: compile_for_gpus.sh [COMPILER_OPTION...]
# Compiles the gpu profile for NVIDIA and AMD, with no GPU, and lists each kernel's registers.
# For NVIDIA it uses both Clang and NVRTC, whose code differs. Fails on a register spill or a fused
# multiply-add. PTXAS names NVIDIA's assembler, and PYTHON an interpreter with NVRTC's pip package.
set -euo pipefail

root=$(dirname "$0")/..
ptxas=${PTXAS:-ptxas}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The gpu column of the tuning table, as defines.
tuning=$(sed -nE '/warp_ptx/d; s/.*KNOB\((\w+)\), *\{[^,]+,[^,]+, *([0-9]+)\}.*/-D\U\1=\2/p' \
    "$root/host/runtime/tuning.c" | xargs)

# refuse FILE PATTERN WHAT
refuse() {
    if grep -E "$2" "$1"; then
        echo "$variant: $3" >&2
        exit 1
    fi
}

# compile BUILTINS OUTPUT OPTION...
compile() {
    clang-15 -x cl -cl-std=CL1.2 -O3 -S -Wno-linker-warnings "$program" -o "$2" "${@:3}" \
        -Xclang -mlink-builtin-bitcode -Xclang "/usr/lib/clc/$1"
}

# Of $work/k.ptx and the assembler's $work/log.
check_ptx() {
    # ptxas may fuse any multiply that does not name its rounding.
    refuse "$work/k.ptx" '(fma|mad)\..*f(32|64)|mul(\.ftz)?\.f(32|64)' "a fused multiply-add on NVIDIA"
    refuse "$work/log" '[1-9][0-9]* bytes spill' "a spill on NVIDIA"
    $has_stacks || refuse "$work/log" '[1-9][0-9]* bytes stack' "a stack frame on NVIDIA"
    awk '/properties for/ { name = $NF } /Used/ { printf " %s=%s", name, $5 }' "$work/log"
}

check_clang() {
    compile nvptx64--nvidiacl.bc "$work/k.ptx" -target nvptx64-nvidia-nvcl -march=sm_80 "$@"
    "$ptxas" -arch=sm_90 -v "$work/k.ptx" -o "$work/k.cubin" 2>"$work/log"
    check_ptx
}

check_nvrtc() {
    "${PYTHON:-python3}" "$root/tests/compile_with_nvrtc.py" "$program" "$@" >"$work/k.ptx" 2>"$work/log" ||
        refuse "$work/log" . "NVRTC failed"
    check_ptx
}

check_amd() {
    compile gfx900-amdgcn-mesa-mesa3d.bc "$work/k.s" -target amdgcn-mesa-mesa3d -mcpu=gfx900 -nogpulib "$@"
    # Plans and rays divide, which AMD does with fused steps. Only these kernels decide pairs.
    sed -n '/^\(scan_entities\|scan_plain_pairs\|scan_in_teams\|scan_keyless_[a-z_]*\|filter_pairs\|pair_by_bvh\):/,/^.Lfunc_end/p' "$work/k.s" >"$work/scans.s"
    $always_divides || [ -s "$work/scans.s" ]
    refuse "$work/scans.s" 'v_fma.*f(32|64)' "a fused multiply-add on AMD"
    $has_stacks || refuse "$work/k.s" 'ScratchSize: [1-9]' "a spill on AMD"
    awk '/^[a-z_]+:/ { name = $1 } /NumVgprs/ { sub(":", "", name); printf " %s=%s", name, $3 }' "$work/k.s"
}

# check_variants VARIANT...
check_variants() {
    for variant in "$@"; do
        read -ra options <<<"$variant $tuning $extra_options"
        printf '%s\n  NVIDIA, by Clang:' "$variant"
        check_clang "${options[@]}" -DWARP_PTX=1
        printf '\n  NVIDIA, by NVRTC:'
        check_nvrtc "${options[@]}" -DWARP_PTX=1
        printf '\n  AMD:'
        check_amd "${options[@]}" -DWARP_PTX=0
        echo
    done
}

# The variants that matter most, and those that ask for the most registers.
variants=("-DDIMS=3 -DBOXES="{0,1}" -DFLOAT64=0 -DANY_SPACE=0"
    "-DDIMS=2 -DBOXES=0 -DFLOAT64=0 -DANY_SPACE=1" "-DDIMS=3 -DBOXES=1 -DFLOAT64=1 -DANY_SPACE=1")
extra_options=$*

program=$work/programs/grid.cl has_stacks=false always_divides=false
cp -r "$root/kernels/." "$work"
printf '#include "%s"
' gpu_{common,grid,rows}.cl >"$program"
check_variants "${variants[@]}"

# A walk keeps the nodes that it has yet to visit in private memory.
program=$root/kernels/programs/gpu_bvh.cl has_stacks=true
check_variants "${variants[0]}" "${variants[3]}"

# So does an entity with the neighbours that it has found. The kernel that decides them also
# divides, so only NVIDIA's code can be checked for fused steps.
program=$root/kernels/programs/gpu_neighbourhoods.cl always_divides=true
check_variants "${variants[0]}"

# The kernel that decides images also takes roots, which AMD does with fused steps.
program=$root/kernels/programs/gpu_ghosts.cl has_stacks=false
check_variants "${variants[0]}"

# The rule for swept shapes divides too.
program=$root/kernels/programs/gpu_swept.cl has_stacks=true
check_variants "${variants[1]}"

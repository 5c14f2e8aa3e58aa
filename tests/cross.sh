#!/bin/bash
# Usage: cross.sh BUILD_DIR [PART...]
# On x86-64 Debian, builds the library for Windows, and tests the C path for 64-bit Arm under qemu.
# The parts are `windows` and `arm`, by default, and `arm_suites`. `arm` compares checksums with those
# of the native library in BUILD_DIR, and all else goes to BUILD_DIR/cross.
# NEARPAIRS_JOBS works as for build.sh.
# The medium tests take minutes under qemu, so they run only with CK_EXCLUDE_TAGS=slow.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
native=$(realpath --canonicalize-missing "${1:?usage: cross.sh BUILD_DIR [PART...]}")
work=$native/cross
export CMAKE_BUILD_PARALLEL_LEVEL=${NEARPAIRS_JOBS:-$(nproc)}
shift

# cross_build SOURCE_DIR BUILD_DIR OPTION...
cross_build() {
    cmake -S "$1" -B "$2" -DNPR_WERROR=ON "${@:3}"
    cmake --build "$2"
}

# Unoptimised, since nothing runs it.
part_windows() {
    "$root/build.sh" packages gcc-mingw-w64-x86-64-win32
    cross_build "$root" "$work/windows" -DCMAKE_SYSTEM_NAME=Windows -DNPR_BUILD_TESTS=OFF \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-win32 -DCMAKE_BUILD_TYPE=None -DNPR_VECTOR_VARIANTS=avx2 \
        -DCMAKE_FIND_ROOT_PATH=/usr/x86_64-w64-mingw32 -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY

    echo "The DLL must export the functions of the headers, and no others."
    diff <(sed -nE 's/^NPR_API [^(]*\b(npr_\w+)\(.*/\1/p' "$root"/include/nearpairs{,_cl,_cuda}.h | sort) \
        <(x86_64-w64-mingw32-objdump -p "$work/windows/libnearpairs.dll" |
            sed -nE 's/^\s+\[ *[0-9]+\] (\w+)$/\1/p' | sort)
}

# With package lists of its own, so that the system gains no architecture.
unpack_arm_libraries() (
    mkdir -p "$work/apt/lists/partial"
    cd "$work/apt"
    options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Acquire::Languages=none
        -o Dir::State::Lists="$PWD/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$PWD")
    apt-get "${options[@]}" update
    apt-get "${options[@]}" download check libsubunit-dev ocl-icd-libopencl1
    for package in *.deb; do dpkg-deb --extract "$package" .; done
    mv usr "$work/arm-usr"
    rm -r "$work/apt"
)

on_arm() {
    qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu "$work/arm/$1" "${@:2}"
}

build_for_arm() {
    "$root/build.sh" packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    [ -d "$work/arm-usr" ] || unpack_arm_libraries
    # The OpenCL headers suit any system, unlike the others in their folder.
    ln -sfn /usr/include/CL "$work/arm-usr/include/CL"
    cross_build "$root/tests/cross" "$work/arm" -DCMAKE_SYSTEM_NAME=Linux \
        -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_BUILD_TYPE=Release \
        -DLIBRARY_PREFIX="$work/arm-usr"
}

part_arm_suites() {
    build_for_arm
    CK_EXCLUDE_TAGS=${CK_EXCLUDE_TAGS:-medium slow} NEARPAIRS_TEST_SCENES=${NEARPAIRS_TEST_SCENES:-20} \
        on_arm nearpairs_tests portable
}

part_arm() {
    build_for_arm
    [ -f "$native/CMakeCache.txt" ] || cmake -S "$root" -B "$native"
    flock "$native" cmake --build "$native" --target nearpairs_static
    cc -std=c11 -ffp-contract=off -I"$root/include" -o "$work/checksums" \
        "$root"/tests/{cross/checksums,support/{scene,extreme_scene,random,memory}}.c \
        "$native/libnearpairs.a" -lm -ldl
    "$work/checksums" >"$work/x86-64.txt"
    on_arm checksums | diff "$work/x86-64.txt" -
    echo "$(wc -l <"$work/x86-64.txt") scenes have the same checksums on Arm and x86-64."
}

"$root/build.sh" packages gcc libc6-dev make cmake opencl-c-headers

[ $# -gt 0 ] || set -- windows arm
for part in "$@"; do "part_$part"; done

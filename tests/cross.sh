#!/bin/bash
# Usage: cross.sh BUILD_DIR [PART...]
# On x86-64 Debian, builds for other platforms in BUILD_DIR/cross. The first two parts are the default.
#   windows     compiles the libraries and the examples with MinGW's GCC
#   arm         compares the checksums of 64-bit Arm, under qemu, with those of the library in BUILD_DIR
#   arm_suites  runs the C path's tests there
#   macos       compiles the libraries and the examples for macOS on Arm, with Zig's Clang
#   wine        builds for Windows with Zig's Clang, and runs checksums, tests and examples under Wine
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

# Reads the names that a shared library exports.
expect_exports() {
    echo "The shared library must export the functions of the headers, and no others."
    sort | diff <(sed -nE 's/^NPR_API [^(]*\b(npr_\w+)\(.*/\1/p' "$root"/include/nearpairs{,_cl,_cuda}.h | sort) -
}

exports_of_dll() {
    objdump -p "$1" | sed -nE 's/^\s+\[ *[0-9]+\] (\w+)$/\1/p'
}

# expect_native_checksums COMMAND...
expect_native_checksums() {
    [ -f "$native/CMakeCache.txt" ] || cmake -S "$root" -B "$native"
    flock "$native" cmake --build "$native" --target nearpairs_static
    cc -std=c11 -ffp-contract=off -I"$root/include" -o "$work/checksums" \
        "$root"/tests/{cross/checksums,support/{scene,extreme_scene,random,memory}}.c \
        "$native/libnearpairs.a" -lm -ldl
    "$work/checksums" >"$work/x86-64.txt"
    "$@" | diff --strip-trailing-cr "$work/x86-64.txt" -
    echo "$(wc -l <"$work/x86-64.txt") scenes have the same checksums as on x86-64 Linux."
}

# Nothing runs it, so it is neither optimised nor inlined, which would take most of the time.
part_windows() {
    "$root/build.sh" packages gcc-mingw-w64-x86-64-win32
    cross_build "$root" "$work/windows" -DCMAKE_SYSTEM_NAME=Windows -DNPR_BUILD_TESTS=OFF \
        -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-win32 -DCMAKE_BUILD_TYPE=None -DNPR_VECTOR_VARIANTS=avx2 \
        -DCMAKE_C_FLAGS=-Dalways_inline=unused \
        -DCMAKE_FIND_ROOT_PATH=/usr/x86_64-w64-mingw32 -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
    exports_of_dll "$work/windows/libnearpairs.dll" | expect_exports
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
        -DLIBRARY_PREFIX="$work/arm-usr" -DOPENCL_LOADER=-l:libOpenCL.so.1
}

part_arm_suites() {
    build_for_arm
    CK_EXCLUDE_TAGS=${CK_EXCLUDE_TAGS:-medium slow} NEARPAIRS_TEST_SCENES=${NEARPAIRS_TEST_SCENES:-20} \
        on_arm nearpairs_tests portable
}

part_arm() {
    build_for_arm
    expect_native_checksums on_arm checksums
}

# use_zig SYSTEM PROCESSOR TARGET
# Sets zig_options, with which CMake builds for that platform and finds nothing of this one.
use_zig() {
    "$root/build.sh" packages python3-venv
    python3 -m venv "$work/zig"
    "$work/zig/bin/pip" install --quiet --no-compile --constraint "$root/tools/wheel/requirements.txt" ziglang
    local zig=("$work"/zig/lib/python*/site-packages/ziglang/zig) tool
    export ZIG_GLOBAL_CACHE_DIR=$work/zig-cache
    for tool in ar ranlib; do # CMake takes no arguments with these.
        printf '#!/bin/bash\nexec %q %s "$@"\n' "${zig[0]}" $tool >"$work/zig/$tool"
        chmod +x "$work/zig/$tool"
    done
    # Unoptimised, Zig adds a sanitizer, and its runtime, unless told not to.
    zig_options=(-DCMAKE_SYSTEM_NAME="$1" -DCMAKE_SYSTEM_PROCESSOR="$2"
        -DCMAKE_C_COMPILER="${zig[0]};cc;-target;$3" -DCMAKE_C_FLAGS="-fno-sanitize=undefined -g0"
        -DCMAKE_AR="$work/zig/ar" -DCMAKE_RANLIB="$work/zig/ranlib" -DCMAKE_FIND_ROOT_PATH="$work/zig"
        -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}"=ONLY" -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON)
}

# Unoptimised, since nothing runs it.
part_macos() {
    "$root/build.sh" packages llvm
    use_zig Darwin arm64 aarch64-macos
    cross_build "$root" "$work/macos" "${zig_options[@]}" -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_INSTALL_NAME_TOOL=llvm-install-name-tool -DNPR_BUILD_{COMMAND,MPI,TESTS}=OFF
    llvm-nm --extern-only --defined-only --just-symbol-name "$work/macos/libnearpairs.dylib" |
        sed -E '/^__(_dso_handle|mh_dylib_header)$/d; s/^_//' | expect_exports
}

on_windows() {
    WINEPREFIX=$work/wine-prefix WINEDEBUG=-all WINEPATH=$work/wine/nearpairs \
        wine "$work/wine/$1.exe" "${@:2}"
}

part_wine() {
    "$root/build.sh" packages check wine wine64 gcc-mingw-w64-x86-64-win32
    use_zig Windows AMD64 x86_64-windows-gnu
    install -D -t "$work/windows-usr/include" /usr/include/check{,_stdint}.h
    ln -sfn /usr/include/CL "$work/windows-usr/include/CL"
    cross_build "$root/tests/cross" "$work/wine" "${zig_options[@]}" -DCMAKE_BUILD_TYPE=Release \
        -DNPR_VECTOR_VARIANTS=avx2 -DNPR_BUILD_EXAMPLES=ON -DLIBRARY_PREFIX="$work/windows-usr" \
        -DLIBGCC="$(x86_64-w64-mingw32-gcc-win32 -print-libgcc-file-name)" \
        -DOPENCL_LOADER=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/opencl.dll
    cmake --build "$work/wine" --target bouncing turret
    exports_of_dll "$work/wine/nearpairs/libnearpairs.dll" | expect_exports
    on_windows nearpairs/examples/bouncing
    on_windows nearpairs/examples/turret
    expect_native_checksums on_windows checksums
    export CK_EXCLUDE_TAGS=${CK_EXCLUDE_TAGS:-medium slow} NEARPAIRS_TEST_SCENES=${NEARPAIRS_TEST_SCENES:-20}
    on_windows nearpairs_tests portable
    on_windows nearpairs_tests threads # With AVX2.
    CK_RUN_SUITE=thread_counts CK_EXCLUDE_TAGS='' on_windows nearpairs_tests threads
}

"$root/build.sh" packages gcc libc6-dev make cmake opencl-c-headers

[ $# -gt 0 ] || set -- windows arm
for part in "$@"; do ("part_$part"); done

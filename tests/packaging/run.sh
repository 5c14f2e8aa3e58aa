#!/bin/bash
# Usage: run.sh WAY SOURCE BUILD LIBDIR
# Builds and runs the README's example, and a C++ program, as a user of the library would.
# The ways are listed at the end.
set -euo pipefail

way=$1 source=$2 build=$3 libdir=$4
consumer=$source/tests/packaging/consumer
strict=(-Wall -Wextra -Wpedantic -Werror)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
prefix="$work/moved prefix"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

extract_readme_example() {
    awk '/^```c$/ { inside = 1; next } inside && /^```/ { exit } inside' "$source/README.md" \
        >"$work/readme.c"
    [ -s "$work/readme.c" ] || fail "README.md has no C example"
}

expect_output_from() {
    "$@" | grep . || fail "$* failed or printed nothing"
}

needs_shared_library() {
    [[ $(readelf --dynamic "$1") == *libnearpairs*.so* ]]
}

# Arguments: the way, the project's only language, the program's source, and options for CMake.
check_cmake_consumer() {
    local folder=$work/$1-$2
    "$CMAKE" -S "$consumer" -B "$folder" -DWAY="$1" -DLANGUAGE="$2" -DPROGRAM="$3" \
        -DNEARPAIRS_SOURCE="$source" -DCMAKE_PREFIX_PATH="$prefix" --no-warn-unused-cli \
        -DNPR_VECTOR_VARIANTS= "${@:4}"
    "$CMAKE" --build "$folder"
    expect_output_from "$folder/with_shared"
    expect_output_from "$folder/with_static"
    needs_shared_library "$folder/with_shared" || fail "nearpairs::nearpairs is not shared"
    ! needs_shared_library "$folder/with_static" || fail "nearpairs::static is not static"
}

check_pkg_config() {
    local flags
    # pkg-config escapes the spaces in paths, which `read` undoes.
    # shellcheck disable=SC2162
    read -a flags <<<"$(PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig \
        pkg-config --cflags --libs "$@" nearpairs)"
    "$CC" -std=c11 "${strict[@]}" "$work/readme.c" "${flags[@]}" -o "$work/readme"
    LD_LIBRARY_PATH=$prefix/$libdir expect_output_from "$work/readme"
}

check_headers() {
    for header in "$prefix"/include/nearpairs{,_cl,_cuda}.h; do
        "$CC" -std=c11 "${strict[@]}" -fsyntax-only -x c "$header"
        "${CXX:-c++}" -std=c++11 "${strict[@]}" -fsyntax-only -x c++ "$header"
    done
    "${CXX:-c++}" -std=c++17 "${strict[@]}" -Wshadow -Wconversion -fsyntax-only \
        -I"$prefix/include" "$source/tests/cpp/wrapper.cpp"
}

# Arguments: the library's name, and its headers.
check_symbols() {
    local library=$prefix/$libdir/lib$1
    diff <(grep -h '^NPR_API' "${@:2}" | grep -o 'npr_[a-z0-9_]*(' | tr -d '(' | sort) \
        <(nm --dynamic --defined-only --just-symbols "$library.so" | sort) ||
        fail "the shared library does not export exactly what the headers declare"
    nm --extern-only --defined-only --just-symbols "$library.a" >"$work/symbols"
    ! grep -v '^npr_' "$work/symbols" || fail "the static library has names without npr_"
    ! readelf --dynamic "$library.so" | grep 'OpenCL\|libcuda\|nvrtc' ||
        fail "the library links the OpenCL loader or CUDA"
}

# tests/mpi runs the example on several ranks.
check_mpi() {
    local example=$source/examples/across_ranks.c flags
    check_symbols nearpairs_mpi "$prefix/include/nearpairs_mpi.h"
    ! readelf --dynamic "$prefix/$libdir/libnearpairs.so" | grep mpi || fail "the core links MPI"
    mpicxx -std=c++11 "${strict[@]}" -DOMPI_SKIP_MPICXX -fsyntax-only -x c++ \
        "$prefix/include/nearpairs_mpi.h"
    # shellcheck disable=SC2162
    read -a flags <<<"$(PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig \
        pkg-config --cflags --libs nearpairs-mpi)"
    mpicc -std=c11 "${strict[@]}" "$example" "${flags[@]}" -o "$work/across_ranks"
    LD_LIBRARY_PATH=$prefix/$libdir expect_output_from "$work/across_ranks"
    check_cmake_consumer find_package C "$example" -DWITH_MPI=ON
    [ ! -e "$build/nearpairs-mpi" ] || expect_output_from "$prefix/bin/nearpairs-mpi" --version
}

check_installed() {
    "$CMAKE" --install "$build" --prefix "$work/first prefix"
    mv "$work/first prefix" "$prefix"
    [ ! -e "$build/nearpairs" ] || expect_output_from "$prefix/bin/nearpairs" devices
    check_headers
    check_symbols nearpairs "$prefix"/include/nearpairs{,_cl,_cuda}.h
    check_cmake_consumer find_package C "$work/readme.c"
    check_cmake_consumer find_package CXX "$consumer/main.cpp"
    check_pkg_config
    [ ! -e "$build/libnearpairs_mpi.a" ] || check_mpi
    rm "$prefix/$libdir"/libnearpairs.so*
    check_pkg_config --static
}

# A copy, so that the examples can reach nothing else in the source.
check_examples() {
    "$CMAKE" --install "$build" --prefix "$prefix"
    cp -r "$source/examples" "$work/examples"
    "$CMAKE" -S "$work/examples" -B "$work/built" -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_BUILD_TYPE=None -DNPR_NVCC=OFF
    "$CMAKE" --build "$work/built"
    # The two that are slow to compile are left out.
    diff <(programs_in "$build/examples" | grep -vE 'on_cuda_stream|bullet') <(programs_in "$work/built") ||
        fail "on their own, the examples are not those of the project's build"
    expect_output_from "$work/built/bouncing"
    expect_output_from "$work/built/turret"
}

programs_in() {
    find "$1" -name CMakeFiles -prune -o -type f -executable -printf '%P\n' | sort
}

# Arguments: the static library, and the parts that it leaves out.
check_features() {
    local parts=("${@:2}")
    "$CC" -std=c11 "${strict[@]}" -I"$source/include" "$source/tests/packaging/features.c" "$1" \
        -lm -lpthread -ldl -o "$work/features"
    "$work/features" "${parts[@]/#/NPR_WITH_}"
}

check_minimal() {
    local parts=(FLOAT64 2D OPENCL CUDA QUERIES NEIGHBOURHOODS GHOSTS SWEPT) bytes
    [ "$(uname -m)" != x86_64 ] || parts+=(PORTABLE)
    "$CMAKE" -S "$source" -B "$work/minimal" -DNPR_MINIMAL=ON -DNPR_WERROR=ON
    "$CMAKE" --build "$work/minimal"
    check_features "$work/minimal/libnearpairs.a" "${parts[@]}"
    "$CC" -I"$source/include" "$work/readme.c" "$work/minimal/libnearpairs.a" -lm -lpthread -ldl \
        -o "$work/readme"
    expect_output_from "$work/readme"
    bytes=$(wc -c <"$work/readme")
    echo "The README's program has $bytes bytes."
    [ "$bytes" -le 1000000 ] || fail "a minimal program is larger than 1 MB"
}

# The parent also picks some parts of the library. The flags are the same for every part.
check_fast_math_parent() {
    check_cmake_consumer add_subdirectory CXX "$consumer/main.cpp" -DWITH_FAST_MATH=ON \
        -DNPR_MINIMAL=ON -DNPR_WITH_{CUDA,QUERIES,NEIGHBOURHOODS,GHOSTS,SWEPT}=ON
    check_features "$work/add_subdirectory-CXX/nearpairs/libnearpairs.a" FLOAT64 2D OPENCL
    nm "$work"/add_subdirectory-CXX/nearpairs/libnearpairs.so >"$work/symbols"
    ! grep set_fast_math "$work/symbols" || fail "loading the library would flush subnormals"
}

check_fetch_content() {
    check_cmake_consumer fetch_content C "$work/readme.c" -DNPR_WITH_CUDA=OFF
    check_features "$work/fetch_content-C/_deps/nearpairs-build/libnearpairs.a" CUDA
}

# Runs the C++ program, with the library's check of its arithmetic compiled under these options.
run_with_options() {
    "$CC" -O2 -fPIC -ffp-contract=off "$@" -I"$source"/{include,kernels} -o "$work/arithmetic.o" \
        -c "$source/host/base/arithmetic.c" &&
        "${CXX:-c++}" "$work"/{main,arithmetic}.o "$build/libnearpairs.a" -ldl -o "$work/main" &&
        "$work/main"
}

# Arguments: a part of the message, and the compiler's options.
expect_refusal() {
    ! run_with_options "${@:2}" >"$work/log" 2>&1 || fail "a build with ${*:2} is accepted"
    grep "$1" "$work/log" || fail "a build with ${*:2} says: $(cat "$work/log")"
}

check_without_cmake() {
    # Like Intel's compiler, which defines none of these.
    local silently=(-U__{FAST,ASSOCIATIVE,RECIPROCAL}_MATH__ -U__FINITE_MATH_ONLY__)
    "${CXX:-c++}" -I"$source/include" -c "$consumer/main.cpp" -o "$work/main.o"
    run_with_options
    expect_refusal "needs IEEE 754" -ffast-math
    expect_refusal "reorders sums" -ffast-math "${silently[@]}"
    expect_refusal "approximates quotients" -freciprocal-math "${silently[@]}"
    expect_refusal "NaN or infinite" -ffinite-math-only "${silently[@]}"
    expect_refusal "sign of zero" -fno-signed-zeros
    ! grep -qw fma /proc/cpuinfo || expect_refusal fuses -ffp-contract=fast
}

extract_readme_example
case $way in
installed) check_installed ;;
examples) check_examples ;;
minimal) check_minimal ;;
add_subdirectory) check_fast_math_parent ;;
fetch_content) check_fetch_content ;;
without_cmake) check_without_cmake ;;
*) fail "no way is named $way" ;;
esac

#!/bin/bash
# Usage: pack.sh BUILD FOLDER
# Packs a finished build into a folder that needs only the C and C++ runtimes and an OpenCL driver.
set -euo pipefail

build=$1 bundle=$2
here=$(dirname "$0")
most_megabytes=30
# A copy of one of these could hide a newer one that the machine's driver needs.
runtimes='^(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so.*)$'

fail() {
    echo "$*" >&2
    exit 1
}

start_empty() {
    if [ -e "$bundle/lib/libOpenCL.so.1" ] && [ -e "$bundle/run.sh" ]; then
        rm -r "${bundle:?}"/{bin,lib}
    elif [ -n "$(ls -A "$bundle" 2>/dev/null)" ]; then
        fail "$bundle holds something other than a bundle"
    fi
    mkdir -p "$bundle"/{bin,lib}
}

copy_programs() {
    install "$here"/{run,driver,tasks,results,parts,cuda}.sh "$bundle"
    install --strip "$build/tests/cli/nearpairs_bundled" "$bundle/bin/nearpairs"
    install --strip "$build/tests/nearpairs_tests" "$bundle/bin"
    local optional
    for optional in "$build/tests/peers/nearpairs_peers" "$build/examples/on_cuda_stream"; do
        if [ -x "$optional" ]; then install --strip "$optional" "$bundle/bin"; fi
    done
}

copy_libraries() {
    local name path
    cp "$(cc -print-file-name=libOpenCL.so.1)" "$bundle/lib" || fail "there is no OpenCL loader"
    find "$bundle/bin" "$bundle/lib" -type f -exec ldd {} + |
        sed -n 's/^\t\(.*\) => \(.*\) (0x.*/\1 \2/p' | sort -u |
        while read -r name path; do
            [[ $name =~ $runtimes ]] || cp --dereference "$path" "$bundle/lib/$name"
        done
}

start_empty
copy_programs
copy_libraries
megabytes=$(du --summarize --block-size=1MB "$bundle" | cut -f 1)
[ "$megabytes" -lt "$most_megabytes" ] || fail "$bundle takes $megabytes MB"
echo "Packed $megabytes MB. Copy the folder to the GPU machine and run: $bundle/run.sh REPORT_FOLDER"

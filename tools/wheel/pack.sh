#!/bin/bash
# Usage: pack.sh BUILD_DIR FOLDER
# Makes a manylinux wheel in FOLDER from BUILD_DIR/libnearpairs.a, and compiles nothing again.
# A symbol gets its glibc version only when it is linked, so Zig, which has the symbols of every
# glibc, links the build's own objects for an old one.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "${1:?usage: pack.sh BUILD_DIR FOLDER}")
folder=${2:?usage: pack.sh BUILD_DIR FOLDER}
glibc=2.17 machine=$(uname -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

tools=$build/wheel-venv
python3 -m venv "$tools"
PATH=$tools/bin:$PATH
pip install --quiet --disable-pip-version-check --no-compile -r "$root/tools/wheel/requirements.txt"

mkdir "$work/nearpairs"
cp "$root"/host/python/nearpairs/{*.py,py.typed} "$work/nearpairs"
ZIG_GLOBAL_CACHE_DIR=$build/zig-cache python -m ziglang cc -target "$machine-linux-gnu.$glibc" \
    -shared -s -Wl,-z,defs -Wl,--whole-archive "$build/libnearpairs.a" -Wl,--no-whole-archive \
    -o "$work/libnearpairs.so"
mv "$work/libnearpairs.so" "$work/nearpairs/nearpairs.library"

pip wheel --quiet --disable-pip-version-check --no-deps --no-build-isolation --wheel-dir "$work" \
    --config-settings=wheel.{cmake=false,platlib=true,packages="$work/nearpairs"} "$root"
auditwheel repair --plat "manylinux_${glibc/./_}_$machine" --wheel-dir "$folder" "$work"/*.whl

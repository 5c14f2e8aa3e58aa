#!/bin/sh
# Usage: compile.sh MODULE.so COMPILER OPTION... <SOURCE
# Compiles a CUDA program into a shared object for the stand-in driver, unless that is there already.
set -eu
module=$1
shift

exec 9>"$module.lock"
flock 9
[ ! -e "$module" ] || exit 0

text=$module.ii
"$@" -E -x c++ -include "$(dirname "$0")/prelude.hpp" - -o "$text"
kernels=$(grep -v '^#' "$text" | tr '\n' ' ' | grep -oP '"hidden"\)\]\] +void +\K\w+')
for name in $kernels; do
    echo "extern \"C\" [[gnu::visibility(\"default\")]] const Kernel kernel_$name = describe_kernel<$name>($name);"
done >>"$text"
"$@" -O1 -ffp-contract=off -fno-math-errno -fno-strict-aliasing -fno-exceptions -fvisibility=hidden \
    -shared -fPIC -Wl,--no-undefined,--as-needed "$text" -o "$module.new"
mv "$module.new" "$module"
rm "$text"

#!/bin/bash
# Usage: check.sh BUILD_DIR
# Runs the demo with no display, and checks its readout and its pictures, which it leaves in
# BUILD_DIR/live-check. It needs an OpenCL device, and ImageMagick.
set -euo pipefail

build=${1:?usage: check.sh BUILD_DIR}
out=$build/live-check
mkdir -p "$out"

fail() {
    echo "check.sh: $*" >&2
    exit 1
}

# run NAME OPTION...: also saves the part of the picture that has no text, since times vary.
run() {
    SDL_VIDEODRIVER=dummy "$build/examples/live/live" --frames 20 --cell-size 2 --zoom 3 \
        --screenshot "$out/$1.png" "${@:2}" >"$out/$1.txt"
    convert "$out/$1.png" -crop 1280x500+0+270 +repage "$out/$1.ppm"
}

# reads NAME LINE
reads() {
    grep --quiet --line-regexp -- "$2" "$out/$1.txt" || fail "$1: the readout lacks '$2'"
}

# pixels NAME COLOUR: how many have that colour, to within the rounding of a blend.
pixels() {
    convert "$out/$1.ppm" -fuzz 0.5% -fill black +opaque "$2" -fill white -opaque "$2" \
        -precision 10 -format '%[fx:round(mean * w * h)]' info:
}

green='#3ecf7a' red='#f5484f' lit_cell='#18243a' line_on_lit_cell='#52617f'

run cpu --backend cpu
reads cpu 'backend: C, one thread'
reads cpu 'method: grid 2.0 x 2.0'
for colour in "$green" "$red" "$lit_cell" "$line_on_lit_cell"; do
    [ "$(pixels cpu "$colour")" -gt 500 ] || fail "cpu: the picture has too little of $colour"
done
pairs=$(grep '^pairs: [1-9]' "$out/cpu.txt") || fail "cpu: no pairs"

run opencl --backend opencl
reads opencl 'backend: OpenCL.*'
reads opencl "$pairs"
cmp --quiet "$out/cpu.ppm" "$out/opencl.ppm" || fail "the backends draw different pictures"

run brute --brute
reads brute 'method: brute force'
reads brute "$pairs"
reads brute 'tested: 100%'
[ "$(pixels brute "$lit_cell")" -eq 0 ] || fail "brute: cells are lit"

run few --count 100 --cell-size auto
[ "$(pixels few "$green")" -gt 500 ] || fail "few: the picture has no green circles"

run earlier --frames 19
! cmp --quiet "$out/cpu.ppm" "$out/earlier.ppm" || fail "the circles do not move"

run no-device --backend opencl --device no-such-device 2>"$out/no-device.log"
reads no-device 'note: OpenCL is off.*'
cmp --quiet "$out/cpu.ppm" "$out/no-device.ppm" || fail "no-device: the C path does not stand in"

run million --count 1000000 --brute --frames 2
reads million 'note: Brute force stops at.*'
for colour in "$green" "$red"; do
    [ "$(pixels million "$colour")" -gt 10000 ] || fail "million: too few points of $colour"
done

echo "The live demo passed; its pictures are in $out"

#!/bin/bash
# Usage: check.sh BUILD_DIR
# Runs each scene of the demo with no display, and checks its readout and its pictures, which it
# leaves in BUILD_DIR/live-check. It needs an OpenCL device, and ImageMagick.
set -euo pipefail

build=${1:?usage: check.sh BUILD_DIR}
out=$build/live-check
mkdir -p "$out"

fail() {
    echo "check.sh: $*" >&2
    exit 1
}

# run NAME OPTION...
run() {
    SDL_VIDEODRIVER=dummy "$build/examples/live/live" "${@:2}" >"$out/$1.txt"
}

# shoot NAME OPTION...: also saves every other row and column of the part of the picture that has no
# text, since times vary.
shoot() {
    run "$@" --screenshot "$out/$1.png"
    convert "$out/$1.png" -crop 1280x580+0+70 +repage -sample 50% "$out/$1.ppm"
}

# reads NAME LINE
reads() {
    grep --quiet --line-regexp -- "$2" "$out/$1.txt" || fail "$1: the readout lacks '$2'"
}

# between NAME LABEL MIN MAX: of the first number after that label.
between() {
    local value
    value=$(sed --quiet "s/^$2: \([0-9]*\).*/\1/p" "$out/$1.txt")
    ((value >= $3 && value <= $4)) || fail "$1: '$2' is '$value', and not from $3 to $4"
}

# pixels NAME COLOUR [AREA]: how many have that colour, to within the rounding of a blend.
pixels() {
    convert "$out/$1.ppm${3:+[$3]}" -fuzz 0.5% -fill black +opaque "$2" -fill white -opaque "$2" \
        -precision 10 -format '%[fx:round(mean * w * h)]' info:
}

# shows NAME MIN COLOUR...: at least so many pixels of each.
shows() {
    for colour in "${@:3}"; do
        [ "$(pixels "$1" "$colour")" -ge "$2" ] || fail "$1: the picture has too little of $colour"
    done
}

green='#3ecf7a' red='#f5484f' lit_cell='#18243a' line_on_lit_cell='#5a6988' stencil='#4d4128'
floor='#0d111a' stone='#66748f' picked='#1b4936' lamplight='#ffc454'

check_grid() {
    local view=(--frames 4 --cell-size 2 --zoom 3) pairs
    shoot cpu "${view[@]}" --backend cpu
    reads cpu 'backend: C, one thread'
    reads cpu 'method: grid 2.0 x 2.0'
    reads cpu 'C, one thread: [0-9.]* frames/s, [0-9.]* ms or [0-9.]*% in the broad phase'
    shows cpu 100 "$green" "$red" "$lit_cell" "$stencil"
    shows cpu 10 "$line_on_lit_cell"
    pairs=$(grep '^pairs: [1-9]' "$out/cpu.txt") || fail "cpu: no pairs"

    shoot opencl "${view[@]}" --backend opencl
    reads opencl 'backend: OpenCL.*'
    reads opencl 'OpenCL: [0-9.]* frames/s.*'
    reads opencl "$pairs"
    cmp --quiet "$out/cpu.ppm" "$out/opencl.ppm" || fail "the backends draw different pictures"

    shoot brute "${view[@]}" --brute
    reads brute 'method: brute force'
    reads brute "$pairs"
    reads brute 'tested: 100%'
    [ "$(pixels brute "$lit_cell")" -eq 0 ] || fail "brute: cells are lit"

    run no-device "${view[@]}" --backend opencl --device no-such-device 2>"$out/no-device.log"
    reads no-device 'note: OpenCL is off.*'
    reads no-device "$pairs"

    run first --frames 1
    reads first 'method: grid .* auto'
    ! grep --quiet --line-regexp "$pairs" "$out/first.txt" || fail "the circles do not move"

    run many --frames 1 --count 100000 --brute --backend threads
    reads many 'backend: C, all cores'
    reads many 'note: Brute force stops at.*'
    between many pairs 25000 27500 # At this density, pi / 12 for each circle.
}

# Particles that passed through each other would leave about 5,500 pixels of the floor bare.
check_flow() {
    shoot flow --scene flow --count 500 --frames 50 --zoom 0.3
    between flow pairs 400 700
    [ "$(pixels flow "$floor")" -lt 4600 ] || fail "flow: contacts do not keep the particles apart"

    shoot dots --scene flow --count 5000 --frames 1 --zoom 0.1
    [ "$(pixels dots "$floor")" -lt 1000 ] || fail "dots: the particles do not cover the tank"
}

check_crowd() {
    shoot crowd --scene crowd --count 100 --frames 130
    between crowd status 1 50
    for wall in 12x80+346+0 12x80+346+210; do
        [ "$(pixels crowd "$stone" $wall)" -eq 960 ] || fail "crowd: someone is in the wall"
    done
}

# The pointer starts over the boulder, which is body 3.
check_rays() {
    shoot rays --scene rays --count 200 --frames 2 --cell-size auto
    reads rays 'method: tree'
    reads rays 'status: .* of 3000 rays hit; picked body 3'
    between rays status 1000 2900
    shows rays 100 "$picked" "$lamplight"
}

check_grid
check_flow
check_crowd
check_rays
echo "The live demo passed; its pictures are in $out"

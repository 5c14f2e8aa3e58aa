#!/bin/bash
# Installs what is missing on Debian, builds the project, and runs one task.
set -euo pipefail

root=$(cd "$(dirname "$0")" && pwd)
build=${NEARPAIRS_BUILD:-$root/build}
jobs=${NEARPAIRS_JOBS:-$(nproc)}

mapfile -t command_packages <"$root/host/cli/packages.txt"
demo_packages=(gcc libc6-dev make cmake pkgconf opencl-c-headers ocl-icd-libopencl1 pocl-opencl-icd
    "${command_packages[@]}")
mapfile -t test_packages <"$root/tests/packages.txt"
test_packages+=("${demo_packages[@]}")

usage() {
    cat <<'END'
Usage: ./build.sh TASK

  demo               find the pairs of a million spheres on the C path and on OpenCL, and compare
  live [OPTION...]   start the live demo in a window; try --help
  test [OPTION...]   run the everyday tests; options go to ctest
  peers [OPTION...]  time nearpairs beside Bullet, CGAL and nanoflann; try --help
  python-peers [...] time the Python package beside SciPy, vesin and Warp; `graphs` runs only those
  bullet             time nearpairs as Bullet's broad phase, beside btDbvtBroadphase
  figures [PART...]  measure the manual's figures, and write them into it; try --help
  reference          generate the API reference, in build/reference
  wheel [FOLDER]     make a manylinux wheel of the Python package (default: build/wheel)
  bundle [FOLDER]    pack the command and the tests for a machine that has only a GPU driver
  packages NAME...   install those of these Debian packages that are missing

NEARPAIRS_BUILD names the build folder (default: build), and NEARPAIRS_JOBS the number of jobs.
END
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt-get here. Going on as if these Debian packages were installed: $*"
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing the missing packages: ${missing[*]}"
    # apt fails if another is running, so take turns, with a lock on a folder that is always there.
    as_root flock /var/cache/apt apt-get update -qq
    as_root flock /var/cache/apt env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "${missing[@]}"
}

build_with_tests() {
    install_missing "${test_packages[@]}"
    cmake -S "$root" -B "$build" -DNPR_BUILD_TESTS=ON
    cmake --build "$build" --parallel "$jobs"
}

# The arguments are CMake's targets.
build_with_peers() {
    local peer_packages
    mapfile -t peer_packages <"$root/tests/peers/packages.txt"
    install_missing "${test_packages[@]}" "${peer_packages[@]}"
    cmake -S "$root" -B "$build" -DNPR_BUILD_TESTS=ON -DNPR_BUILD_PEERS=ON
    cmake --build "$build" --parallel "$jobs" --target "$@"
}

run_demo() {
    install_missing "${demo_packages[@]}"
    cmake -S "$root" -B "$build"
    cmake --build "$build" --parallel "$jobs" \
        --target nearpairs_cli nearpairs_shared nearpairs_static
    "$build/nearpairs" verify --scene gas3d --n 1000000
}

# Only the readout goes to standard output.
run_live() {
    local live_packages
    mapfile -t live_packages <"$root/examples/live/packages.txt"
    {
        install_missing "${demo_packages[@]}" "${live_packages[@]}"
        cmake -S "$root" -B "$build"
        cmake --build "$build" --parallel "$jobs" --target live
    } >&2
    "$build/examples/live/live" "$@"
}

run_tests() {
    build_with_tests
    ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error \
        --label-exclude '^(ci|extended)$' "$@"
}

# Only the tables go to standard output.
run_peers() {
    build_with_peers nearpairs_peers >&2
    "$build/tests/peers/nearpairs_peers" "$@"
}

run_bullet() {
    build_with_peers bullet_broadphases >&2
    "$build/tests/peers/bullet_broadphases"
}

run_python_peers() {
    {
        build_with_tests
        python3 -m venv "$build/peers-venv"
        for peer in scipy vesin warp-lang; do
            "$build/peers-venv/bin/pip" install --quiet $peer || echo "Going on without $peer"
        done
    } >&2
    local python=(env "PYTHONPATH=$build/python" "$build/peers-venv/bin/python" -B)
    if [ "${1:-}" != graphs ]; then
        "${python[@]}" "$root/tests/peers/from_python.py" "$build/nearpairs" "$@"
        [ $# = 0 ] || return 0
        echo
    fi
    "${python[@]}" "$root/tests/peers/graphs.py" "${@:2}"
}

measure_figures() {
    build_with_peers nearpairs_{peers,sweeps,python,cli,mpi_cli} bullet_broadphases
    install_missing lammps python3-venv
    python3 -m venv "$build/peers-venv"
    "$build/peers-venv/bin/pip" install --quiet scipy vesin warp-lang
    PYTHONPATH=$build/python "$build/peers-venv/bin/python" -B "$root/tools/figures/figures.py" \
        "$build" "$@"
}

generate_reference() {
    install_missing "${demo_packages[@]}" doxygen python3-venv
    cmake -S "$root" -B "$build"
    cmake --build "$build" --parallel "$jobs" --target nearpairs_cli nearpairs_python
    python3 -m venv "$build/venv"
    "$build/venv/bin/pip" install --quiet numpy pdoc
    PDOC=$build/venv/bin/pdoc "$root/tools/reference/generate.sh" "$build"
}

make_wheel() {
    install_missing "${demo_packages[@]}" python3-venv
    cmake -S "$root" -B "$build"
    cmake --build "$build" --parallel "$jobs" --target nearpairs_static
    "$root/tools/wheel/pack.sh" "$build" "${1:-$build/wheel}"
}

pack_bundle() {
    build_with_tests
    "$root/tools/gpu-bundle/pack.sh" "$build" "${1:-$build/gpu-bundle}"
}

case ${1:-} in
demo) run_demo ;;
live) run_live "${@:2}" ;;
test) run_tests "${@:2}" ;;
peers) run_peers "${@:2}" ;;
bullet) run_bullet ;;
python-peers) run_python_peers "${@:2}" ;;
figures) measure_figures "${@:2}" ;;
reference) generate_reference ;;
wheel) make_wheel "${@:2}" ;;
bundle) pack_bundle "${@:2}" ;;
packages) install_missing "${@:2}" ;;
-h | --help) usage ;;
*)
    usage >&2
    exit 2
    ;;
esac

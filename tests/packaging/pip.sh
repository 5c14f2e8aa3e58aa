#!/bin/bash
# Usage: pip.sh folder|git SOURCE [PIP OPTION...]
#        pip.sh wheel SOURCE BUILD
# Installs the Python package into a clean virtual environment, and uses it from elsewhere.
set -euo pipefail

way=$1 source=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$PYTHON" -m venv venv
pip=(venv/bin/pip --quiet --disable-pip-version-check install --no-compile)

case $way in
folder) "${pip[@]}" "${@:3}" "$source" ;;
git) "${pip[@]}" "${@:3}" "git+file://$source" ;;
wheel)
    "$source/tools/wheel/pack.sh" "$3" dist
    PATH=$work/venv/bin "${pip[@]}" --only-binary :all: dist/nearpairs-*-py3-none-*manylinux_2_17_*.whl
    ;;
esac

env -i venv/bin/python - <<'END'
from importlib import metadata, resources

import nearpairs
import numpy

points = numpy.float32([[0, 0, 0], [9, 9, 0], [1, 0, 0]])
assert nearpairs.pairs(points, cutoff=1.0).tolist() == [[0, 2]]
assert nearpairs.__version__ == metadata.version("nearpairs")
assert (resources.files(nearpairs) / "py.typed").is_file()
END

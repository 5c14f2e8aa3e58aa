#!/bin/bash
# Usage: pip.sh folder|wheel|git SOURCE [PIP OPTION...]
# Installs the Python package into a clean virtual environment, and uses it from elsewhere.
set -euo pipefail

way=$1 source=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
"$PYTHON" -m venv venv
pip() {
    venv/bin/pip --quiet --disable-pip-version-check "$@"
}

case $way in
folder) pip install "${@:3}" "$source" ;;
git) pip install "${@:3}" "git+file://$source" ;;
wheel)
    pip wheel --no-deps "${@:3}" "$source"
    pip install ./nearpairs-*.whl
    ;;
esac

venv/bin/python - <<'END'
from importlib import metadata, resources

import nearpairs

assert nearpairs.pairs([[0, 0], [9, 9], [1, 0]], cutoff=1.0).tolist() == [[0, 2]]
assert nearpairs.__version__ == metadata.version("nearpairs")
assert (resources.files(nearpairs) / "py.typed").is_file()
END

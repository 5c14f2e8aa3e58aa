#!/bin/bash
# Usage: PDOC=PATH generate.sh BUILD
# Writes the API reference to BUILD/reference, from the headers, the docstrings and --help.
set -euo pipefail

build=$(realpath "$1")
reference=$build/reference
rm -rf "$reference"
mkdir "$reference"

describe_command() {
    echo "# The command {#command}"
    for name in $("$build/nearpairs" --help | grep -oP '^  \K[a-z]+'); do
        printf '\n## nearpairs %s\n\n@verbatim\n%s\n@endverbatim\n' "$name" "$("$build/nearpairs" "$name" --help)"
    done
}

describe_command >"$reference/command.md"
PYTHONPATH=$build/python "$PDOC" --docformat google --output-directory "$reference/python" nearpairs
cd "$(dirname "$0")/../.."
REFERENCE=$reference doxygen tools/reference/Doxyfile
echo "Open $reference/index.html"

"""Times half lists beside LAMMPS's, on its Lennard-Jones melt, and checks the number of pairs."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CUTOFF, SKIN = 2.5, 0.3


def output_of(command, folder):
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout}{command[0]} failed.")
    return done.stdout


# Each returns its number of pairs and its best time in milliseconds.


def run_lammps(folder, cells, frames):
    """It also leaves the positions in the folder, in its own order."""
    command = ["lmp", "-in", Path(__file__).resolve().with_suffix(".in")]
    for name, value in {"cells": cells, "frames": frames, "cutoff": CUTOFF, "skin": SKIN}.items():
        command += ["-var", name, value]
    log = output_of(command, folder)
    seconds = re.findall(r"^Neigh +\| (\S+)", log, re.MULTILINE)
    if len(seconds) != frames or f"Neighbor list builds = {frames}\n" not in log:
        sys.exit(f"{log}LAMMPS did not build its lists once in each frame.")
    pairs = re.findall(r"Total # of neighbors = (\S+)", log)[-1]
    return int(float(pairs)), 1000 * min(map(float, seconds))


def run_nearpairs(folder, command, frames):
    options = ["--backend", "cpu", "--threads", 1, "--lists", "half", "--cutoff", CUTOFF + SKIN]
    bench = [command.resolve(), "bench", "melt.dump", *options, "--frames", frames, "--json"]
    result = json.loads(output_of(bench, folder))
    return result["pairs"], result["min_ms"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", type=Path, help="the nearpairs command")
    parser.add_argument("--cells", type=int, default=40, help="on each side, with 4 atoms in each")
    parser.add_argument("--frames", type=int, default=5)
    options = parser.parse_args()
    # Fewer cells are under twice the reach wide, and LAMMPS rounds the count of pairs in more.
    if not 4 <= options.cells <= 80 or options.frames < 1:
        parser.error("--cells is from 4 to 80, and --frames is at least 1")

    with tempfile.TemporaryDirectory() as folder:
        their_pairs, their_ms = run_lammps(folder, options.cells, options.frames)
        pairs, ms = run_nearpairs(folder, options.command, options.frames)
    verdict = f"{their_ms / ms:.2f}x" if their_pairs == pairs else "wrong pairs"
    print(f"| Half lists of {4 * options.cells**3:,} atoms | Pairs | Milliseconds |")
    print("| --- | ---: | ---: |")
    print(f"| nearpairs, C path | {pairs:,} | {ms:,.1f} |")
    print(f"| LAMMPS | {their_pairs:,} | {their_ms:,.1f} ({verdict}) |")
    sys.exit(their_pairs != pairs)


if __name__ == "__main__":
    main()

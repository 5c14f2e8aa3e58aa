"""Times the Python package beside SciPy, vesin and Warp, and checks everyone's pairs."""

import argparse
import subprocess
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import nearpairs
import numpy as np

CUTOFF = 1.0  # The diameter of every sphere in these scenes.
SCENES = ["gas3d", "fluid3d", "crowd2d"]


def in_3d(points):
    return np.pad(points, ((0, 0), (0, 3 - points.shape[1])))


# Each prepares what is not timed, and returns a frame: a function that gives a (P, 2) array.


def nearpairs_once(points):
    return lambda: nearpairs.pairs(points, CUTOFF, backend="cpu")


def nearpairs_kept(points):
    index = nearpairs.Index(cutoff=CUTOFF, backend="cpu")
    return lambda: index.update(points).pairs()


def scipy_tree(**options):
    def prepare(points):
        from scipy.spatial import cKDTree

        return lambda: cKDTree(points, **options).query_pairs(CUTOFF, output_type="ndarray")

    return prepare


def vesin_cells(points):
    from vesin import NeighborList

    # It leaves out a pair at exactly the cutoff.
    finder = NeighborList(cutoff=np.nextafter(CUTOFF, 2), full_list=False, n_threads=1)
    points = in_3d(points - points.min(axis=0))
    box = np.diag(points.max(axis=0) + CUTOFF)
    return lambda: finder.compute(points, box, periodic=False, quantities="P", copy=False)[0]


def warp_grid(points):
    from systems.warp_grid import prepare

    return prepare(in_3d(points), CUTOFF)


SYSTEMS = [
    ("`nearpairs.pairs`", "nearpairs", nearpairs_once),
    ("`nearpairs.Index`, kept", "nearpairs", nearpairs_kept),
    ("SciPy", "scipy", scipy_tree()),
    ("SciPy, unbalanced", "scipy", scipy_tree(balanced_tree=False, compact_nodes=False)),
    ("vesin", "vesin", vesin_cells),
    ("Warp", "warp", warp_grid),
]


def as_set(pairs):
    i, j = pairs.astype(np.uint64).T
    return np.sort(np.minimum(i, j) << np.uint64(32) | np.maximum(i, j))


def generate(command, scene, count):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "scene.npy")
        subprocess.run([command, "generate", scene, "--n", str(count), "-o", path], check=True)
        return np.load(path)[:, :-1].astype(np.float64)


def contest(systems, points, frames):
    """A table's column. The systems take turns, so that noise falls on all alike."""
    expected = as_set(nearpairs.pairs(points, CUTOFF, backend="cpu"))
    runs = [prepare(points) for _, _, prepare in systems]
    best, is_right = [np.inf] * len(runs), [True] * len(runs)
    for _ in range(frames):
        for k, run in enumerate(runs):
            start = time.perf_counter()
            pairs = run()
            best[k] = min(best[k], 1000 * (time.perf_counter() - start))
            is_right[k] &= np.array_equal(as_set(pairs), expected)
    verdicts = [
        f"{ms / best[0]:.2f}x" if is_right[k] else "wrong pairs" for k, ms in enumerate(best)
    ]
    return [
        f"{ms:,.{0 if ms >= 100 else 1 if ms >= 1 else 3}f} ({verdict})"
        for ms, verdict in zip(best, verdicts, strict=True)
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", help="the nearpairs command, which makes the scenes")
    parser.add_argument("--scene", nargs="+", choices=SCENES, default=SCENES)
    parser.add_argument("--n", type=int, default=1_000_000)
    parser.add_argument("--frames", type=int, default=3)
    options = parser.parse_args()

    systems = [system for system in SYSTEMS if find_spec(system[1])]
    columns = [
        contest(systems, generate(options.command, scene, options.n), options.frames)
        for scene in options.scene
    ]
    rows = [["float64 points", *options.scene], ["---", *["---:"] * len(columns)]]
    rows += zip([name for name, _, _ in systems], *columns, strict=True)
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n")


if __name__ == "__main__":
    main()

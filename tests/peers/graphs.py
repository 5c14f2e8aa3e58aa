"""Times `nearpairs.graph` beside vesin, on one thread, and checks that their edges are the same.

Each gives i, j, shifts, distances and vectors, in both directions and in float64. "Kept" is vesin at
its best: it has a calculator for each system from the last round, and neither copies nor joins the
arrays, which its next call overwrites. "Anew" makes one calculator, and gives arrays that last.
"""

import argparse
import sys
import time

import nearpairs
import numpy as np
from vesin import NeighborList

CUTOFF = 5.0  # In ångströms.
SILICON_SIDE = 5.431
FCC = np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]) / 2


def silicon(rng, repeats):
    """8 * repeats**3 atoms, a little off their sites."""
    corners = np.indices((repeats,) * 3).reshape(3, -1, 1).T
    sites = (corners[0, :, None] + np.vstack([FCC, FCC + 0.25])).reshape(-1, 3) * SILICON_SIDE
    return sites + rng.normal(0, 0.05, sites.shape), np.eye(3) * repeats * SILICON_SIDE


def small_crystal(rng):
    """From 2 to 30 atoms in a triclinic cell, with 12 to 25 cubic ångströms each."""
    count = rng.integers(2, 31)
    cell = np.diag(rng.uniform(0.7, 1.4, 3)) + np.tril(rng.uniform(-0.3, 0.3, (3, 3)), -1)
    cell *= np.cbrt(count * rng.uniform(12, 25) / np.linalg.det(cell))
    return rng.random((count, 3)) @ cell, cell


# Each prepares what is not timed, and returns a function that gives five arrays for each call.


def by_nearpairs(systems):
    positions, cell, batch = *systems[0], None
    if len(systems) > 1:
        points, cells = zip(*systems, strict=True)
        positions, cell = np.concatenate(points), np.stack(cells)
        batch = np.repeat(np.arange(len(systems)), [len(one) for one in points])

    def run():
        edges = nearpairs.graph(positions, CUTOFF, cell, True, batch, backend="cpu")
        return [(edges.i, edges.j, edges.shifts, edges.distances, edges.vectors)]

    return run


def calculator():
    return NeighborList(cutoff=CUTOFF, full_list=True, n_threads=1)


def by_vesin_kept(systems):
    work = [(calculator(), *system) for system in systems]
    return lambda: [one.compute(x, cell, True, "ijSdD", copy=False) for one, x, cell in work]


def by_vesin_anew(systems):
    def run():
        one = calculator()
        return [one.compute(x, cell, True, "ijSdD") for x, cell in systems]

    return run


def in_order(calls, systems):
    """One table of integers and one of lengths, with the systems' rows numbered through."""
    firsts = np.cumsum([0, *(len(positions) for positions, _ in systems)])
    i, j, shifts, distances, vectors = map(np.concatenate, zip(*calls, strict=True))
    first = np.repeat(firsts[: len(calls)], [len(call[0]) for call in calls])
    keys = np.ravel_multi_index((i + first, j + first, *(shifts.T + 32)), (2**22,) * 2 + (64,) * 3)
    order = np.argsort(keys)
    return keys[order], np.column_stack([distances, vectors])[order]


def contest(name, systems, seconds):
    """A table's row. They take turns, so that noise falls on all alike."""
    runs = [prepare(systems) for prepare in (by_nearpairs, by_vesin_kept, by_vesin_anew)]
    (keys, lengths), (other_keys, other_lengths) = (in_order(run(), systems) for run in runs[:2])
    if not (np.array_equal(keys, other_keys) and np.allclose(lengths, other_lengths, 0, 1e-9)):
        sys.exit(f"{name}: the edges differ from vesin's")
    best, end = [np.inf] * len(runs), time.perf_counter() + seconds
    while best[0] == np.inf or time.perf_counter() < end:
        for k, run in enumerate(runs):
            for _ in range(3):
                start = time.perf_counter()
                run()
                best[k] = min(best[k], 1000 * (time.perf_counter() - start))
    times = [f"{best[0]:.3g}", *(f"{ms:.3g} ({ms / best[0]:.2f}x)" for ms in best[1:])]
    return [name, f"{len(keys):,}", *times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--crystals", type=int, default=250, help="in the batch")
    parser.add_argument(
        "--repeats", type=int, nargs="+", default=[2, 4, 8, 24], help="of silicon's cell of 8 atoms"
    )
    parser.add_argument("--seconds", type=float, default=2, help="to spend on timing each row")
    options = parser.parse_args()

    rng = np.random.default_rng(0)
    crystals = [small_crystal(rng) for _ in range(options.crystals)]
    rows = [
        ["ms at 5 Å", "Edges", "`nearpairs.graph`", "vesin, kept", "vesin, anew"],
        ["---", *["---:"] * 4],
        contest(f"{len(crystals):,} small crystals", crystals, options.seconds),
    ]
    for repeats in options.repeats:
        name = f"{8 * repeats**3:,} atoms of silicon"
        rows.append(contest(name, [silicon(rng, repeats)], options.seconds))
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n")


if __name__ == "__main__":
    main()

"""Random periodic systems, and their edges by trying every image."""

import itertools

import numpy as np


def crystal(rng, dims=3, most=8):
    """Positions, some outside the cell; a skewed cell; and any mix of periodic directions."""
    cell = np.diag(rng.uniform(2, 5, dims)) + rng.uniform(-0.6, 0.6, (dims, dims))
    positions = rng.uniform(-1, 2, (rng.integers(1, most + 1), dims)) @ cell
    return positions, cell, rng.random(dims) < 0.75


def every_edge(positions, cutoff, cell, pbc=True, against=None):
    """Sorted rows of (i, j, *shift). `cutoff` is a number, or has one for each i and j."""
    dims = len(cell)
    others = positions if against is None else against
    most = np.ceil(np.max(cutoff) * np.linalg.norm(np.linalg.inv(cell), axis=0)).astype(int) + 3
    shifts = np.array([*itertools.product(*(range(-n, n + 1) for n in most * pbc))])
    vectors = (others - positions[:, None])[:, :, None] + shifts @ cell
    lengths = np.linalg.norm(vectors, axis=3)
    i, j, k = np.nonzero(lengths <= np.asarray(cutoff)[..., None])
    edges = np.column_stack([i, j, shifts[k].reshape(-1, dims)])
    return edges if against is not None else edges[(i != j) | shifts[k].any(axis=1)]


def half_of(edges):
    return np.array(
        [
            edge
            for edge in edges.tolist()
            if [edge[1], *edge[2:]] > [edge[0], 0, 0, 0][: len(edge) - 1]
        ],
        int,
    ).reshape(-1, edges.shape[1])


def edges_in(graph):
    return np.column_stack([np.asarray(one) for one in (graph.i, graph.j, graph.shifts)])


def edges_in_lists(lists):
    rows = np.repeat(np.arange(len(lists)), np.diff(lists.indptr))
    return np.column_stack([rows, lists.indices, lists.shifts])


def assert_same_rows(found, expected):
    assert sorted(found.tolist()) == sorted(expected.tolist())


def assert_geometry(graph, positions, cells, tolerance=1e-12):
    """`cells` is one, or one for each atom."""
    cells = np.broadcast_to(cells, (len(positions), *np.shape(cells)[-2:]))
    steps = np.einsum("ek,ekd->ed", graph.shifts, cells[graph.i])
    vectors = positions[graph.j] - positions[graph.i] + steps
    np.testing.assert_allclose(graph.vectors, vectors, 0, tolerance)
    np.testing.assert_allclose(graph.distances, np.linalg.norm(vectors, axis=1), 0, tolerance)


def batch_of(rng, cutoff, dims=3):
    """Shuffled positions, cells, pbc, batch and edges of five systems, of which two are empty."""
    systems = [crystal(rng, dims) for _ in range(5)]
    kept = [0, 2, 3]
    batch = rng.permutation(np.repeat(kept, [len(systems[k][0]) for k in kept]))
    positions, edges = np.empty((len(batch), dims)), []
    for k in kept:
        rows = np.flatnonzero(batch == k)
        positions[rows] = systems[k][0]
        edges.append(every_edge(systems[k][0], cutoff, *systems[k][1:]))
        edges[-1][:, :2] = rows[edges[-1][:, :2]]
    _, cells, pbc = zip(*systems, strict=True)
    return positions, np.array(cells), np.array(pbc), batch, np.concatenate(edges)

"""`graph`, and `radius_graph` for NumPy. atomistic/ and frameworks/ have more."""

import re

import nearpairs
import numpy as np
import pytest
from crystals import (
    assert_geometry,
    assert_same_rows,
    batch_of,
    crystal,
    edges_in,
    every_edge,
    half_of,
)
from nearpairs import Boxes, Index, Spheres, graph

COPPER = 1.8 * np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
CUBE = 3.6 * np.eye(3)


@pytest.mark.parametrize("dims", [2, 3])
def test_every_image_is_an_edge(rng, dims):
    positions, cell, pbc = crystal(rng, dims)
    expected = every_edge(positions, 5, cell, pbc)
    found = graph(positions, 5, cell, pbc)
    assert_same_rows(edges_in(found), expected)
    assert_geometry(found, positions, cell)
    assert np.all(np.diff(found.i) >= 0)
    assert np.array_equal(edges_in(graph(positions, 5, cell, pbc, sorted=True)), expected)
    half = graph(positions, 5, cell, pbc, full=False)
    assert_same_rows(edges_in(half), half_of(expected))
    assert_geometry(half, positions, cell)


@pytest.mark.parametrize("dims", [2, 3])
def test_a_batch_in_any_order_with_empty_systems(rng, dims):
    positions, cells, pbc, batch, expected = batch_of(rng, 4, dims)
    found = graph(positions, 4, cells, pbc, batch)
    assert_same_rows(edges_in(found), expected)
    assert_geometry(found, positions, cells[batch])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("cutoff", [1, 5, 20])  # No edges, a copy, and the library's own arrays.
def test_types_of_the_arrays(dtype, cutoff):
    found = graph(COPPER.astype(dtype), cutoff, CUBE)
    arrays = vars(found).values()
    assert [one.dtype for one in arrays] == [np.int64, np.int64, np.int32, dtype, dtype]
    assert all(one.flags.c_contiguous and one.flags.writeable for one in arrays)
    assert_geometry(found, COPPER, CUBE, 1e-5)


@pytest.mark.parametrize("nothing", [[], np.empty((0, 3))])
def test_no_atoms(nothing):
    for found in graph(nothing, 5, CUBE), graph(nothing, 5, np.empty((0, 3, 3)), batch=[]):
        assert [one.shape for one in vars(found).values()] == [(0,), (0,), (0, 3), (0,), (0, 3)]


@pytest.mark.parametrize(
    ("cell", "pbc", "periodic"),
    [
        (CUBE, None, [1, 1, 1]),
        (CUBE, np.True_, [1, 1, 1]),
        (CUBE, False, [0, 0, 0]),
        (CUBE.tolist(), (1, 0, 1), [1, 0, 1]),
        (CUBE[None], [[True, True, False]], [1, 1, 0]),
        (CUBE.T.astype(">f8"), True, [1, 1, 1]),
        (np.diag([3.6, 3.6, 0]), None, [1, 1, 0]),
        (np.diag([0, 3.6, 0]), True, [0, 1, 0]),
        (np.diag([3.6, np.nan, 3.6]), [True, False, True], [1, 0, 1]),
        ([3.6, 3.6, 3.6], [False, True, True], [0, 1, 1]),
        (3.6, None, [1, 1, 1]),
        (None, None, [0, 0, 0]),
        (None, [False] * 3, [0, 0, 0]),
    ],
)
def test_forms_of_cell_and_pbc(cell, pbc, periodic):
    assert_same_rows(edges_in(graph(COPPER, 5.0, cell, pbc)), every_edge(COPPER, 5, CUBE, periodic))


def test_a_batch_may_share_a_cell_or_pbc_or_have_none():
    twice, batch = np.vstack([COPPER, COPPER]), np.repeat([0, 1], 4)
    for cell, pbc, counts in (
        (CUBE, None, [42, 42]),
        (CUBE, [[True] * 3, [False] * 3], [42, 3]),
        ([CUBE, 0 * CUBE], True, [42, 3]),
        (None, None, [3, 3]),
    ):
        assert np.array_equal(
            np.bincount(graph(twice, 5, cell, pbc, batch).i), np.repeat(counts, 4)
        )


@pytest.mark.parametrize(
    "steps", [[[1, 0, 0], [30, 1, 0], [200, 30, 1]], [[89, 55, 0], [55, 34, 0], [9, 7, -1]]]
)
def test_a_basis_that_is_nearly_flat(rng, steps):
    positions, cell, _ = crystal(rng)
    found = edges_in(graph(positions, 5, steps @ cell))
    found[:, 2:] = found[:, 2:] @ steps
    assert_same_rows(found, every_edge(positions, 5, cell))


def test_cutoffs_by_type(rng):
    positions, cell, pbc = crystal(rng)
    types, table = rng.integers(0, 3, len(positions)), np.array([[5, 2, 0], [2, 3, 4], [0, 4, 1]])
    expected = every_edge(positions, table[types[:, None], types], cell, pbc)
    assert_same_rows(edges_in(graph(positions, table, cell, pbc, types=types)), expected)


def test_radii_and_a_second_set(rng):
    positions, cell, pbc = crystal(rng)
    radii, others = rng.uniform(0, 3, len(positions)), rng.random((3, 3)) @ cell
    found = graph(Spheres(positions, radii), None, cell, pbc)
    assert_same_rows(edges_in(found), every_edge(positions, radii + radii[:, None], cell, pbc))
    found = graph(positions, 4, cell, pbc, against=others)
    assert_same_rows(edges_in(found), every_edge(positions, 4, cell, pbc, others))


def test_max_neighbours_keeps_the_nearest(rng):
    positions, cell, _ = crystal(rng)
    whole, found = graph(positions, 6, cell), graph(positions, 6, cell, max_neighbours=7)
    assert_geometry(found, positions, cell)
    for row in range(len(positions)):
        nearest = np.sort(whole.distances[whole.i == row])[:7]
        assert np.array_equal(found.distances[found.i == row], nearest)


def test_an_index_takes_the_same_arguments_or_its_own_frame(rng):
    positions, cell, pbc = crystal(rng)
    index = Index(cutoff=4, periodic=cell * pbc[:, None], images="all", margin=0.5, backend="cpu")
    for step in 0, 0.01, 0.02, 1:
        moved = positions + step * rng.uniform(-1, 1, positions.shape)
        expected = every_edge(moved, 4, cell, pbc)
        for found in index.update(moved).graph(), index.graph(moved):
            assert_same_rows(edges_in(found), expected)
            assert_geometry(found, moved, cell)
    assert len(Index(backend="cpu").graph(COPPER, 5, CUBE, True).i) == 4 * 42


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"positions": [1, 2, 3]}, "positions must have the shape (N, 2) or (N, 3)"),
        ({"positions": COPPER * np.nan}, "entity 0"),
        ({"positions": Boxes(COPPER, COPPER), "cutoff": None}, "not of Boxes"),
        ({"positions": Spheres(COPPER, groups=0), "batch": 0}, "give no batch"),
        ({"cutoff": None}, "need a cutoff"),
        ({"cutoff": -1.0}, "cutoff must be"),
        ({"cutoff": np.nan}, "cutoff must be"),
        ({"cutoff": [1, 2, 3, 4]}, "cutoff must be"),
        ({"cutoff": 1e4}, "images"),
        ({"cutoff": np.eye(2)}, "types and a table"),
        ({"types": [0] * 4}, "types and a table"),
        ({"cutoff": [[1, 2], [3, 1]], "types": 0}, "symmetric"),
        ({"cutoff": np.eye(2), "types": [0, 1, 2, 0]}, "entity 2"),
        ({"cell": np.eye(2)}, "cell must be"),
        ({"cell": [[1, 2, 3], [4, 5, 6], [7, 8, 9]]}, "flat"),
        ({"cell": [[9, 0, 0], [9 * 2000, 9, 0], [0, 0, 9]]}, "flat"),
        ({"cell": np.empty((0, 3, 3)), "batch": 0}, "cell must be"),
        ({"cell": [CUBE, CUBE]}, "2 cells, and no batch"),
        ({"cell": [CUBE, CUBE], "batch": [0, 1, 2, 1]}, "entity 2"),
        ({"cell": [CUBE, CUBE], "batch": [0, -1, 0, 1]}, "entity 1"),
        ({"cell": [CUBE, CUBE], "batch": 0, "pbc": np.ones((3, 3), bool)}, "pbc must be"),
        ({"cell": None, "pbc": True}, "there is no cell"),
        ({"pbc": [True, False]}, "pbc must be"),
        ({"pbc": "TTF"}, "pbc must hold bools"),
        ({"batch": [0, 0]}, "batch must have the shape (4,)"),
        ({"batch": [0.0] * 4}, "batch must hold integers"),
        ({"max_neighbours": 3, "full": False}, "for full lists"),
    ],
)
def test_bad_input_names_its_cause(arguments, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        graph(**{"positions": COPPER, "cutoff": 5.0, "cell": CUBE} | arguments)


def test_what_a_graph_does_not_take():
    with pytest.raises(TypeError, match="cell and pbc in place of periodic"):
        graph(COPPER, 5, periodic=CUBE)
    with pytest.raises(ValueError, match='images="all"'):
        Index(COPPER, 1, backend="cpu").graph()
    with pytest.raises(ValueError, match="go with positions"):
        Index(COPPER, 1, images="all", backend="cpu").graph(cell=CUBE)
    with pytest.raises(MemoryError, match="limit"):
        graph(COPPER, 30, CUBE, memory_limit=1e6)


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"cutoff": [[500, 400], [400, 500]], "types": 0},
        {"cell": [18 * np.eye(3)] * 2, "batch": np.arange(512) % 2},
        {"positions": np.zeros((512, 2), np.float32), "cutoff": 900},
    ],
)
def test_a_cutoff_in_the_wrong_unit_is_refused_before_it_takes_memory(arguments):
    usual = {"positions": np.zeros((512, 3)), "cutoff": 500, "cell": 18}
    with pytest.raises(MemoryError, match=re.escape("more than 2^30 entities and images")):
        graph(**usual | arguments, memory_limit=1e6)


def test_that_refusal_spares_atoms_that_are_kept_apart():
    positions, batch = np.zeros((50_000, 2), np.float32), np.arange(50_000) // 2
    for cell in np.eye(2), np.tile(np.eye(2), (25_000, 1, 1)):
        assert len(graph(positions, 0.9, cell, batch=batch, backend="cpu").i) == 50_000
    positions[:, 1] = batch
    assert len(graph(positions, 0.9, 1, [True, False], backend="cpu").i) == 50_000
    positions[2:] = np.nan
    assert len(graph(positions, 0.9, 1, skip_invalid=True, backend="cpu").i) == 2


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("shape", [(40,), (40, 1), (40, 2), (40, 3)])
def test_radius_graph(shape, loop):
    rng = np.random.default_rng(0)
    x, batch = rng.integers(0, 5, shape).astype(np.float32), rng.integers(0, 2, 40)
    lengths = np.linalg.norm((x - x[:, None]).reshape(40, 40, -1), axis=2)
    assert np.any(lengths == 2)
    is_edge = (lengths < 2) & (batch == batch[:, None]) & (loop | ~np.eye(40, dtype=bool))
    found = nearpairs.radius_graph(x, 2, batch, loop, 1000)
    assert_same_rows(found.T, np.argwhere(is_edge))
    sources, targets = nearpairs.radius_graph(x, 2, batch, loop, 2)
    assert np.array_equal(targets, np.repeat(np.arange(40), np.minimum(is_edge.sum(1), 2)))
    assert is_edge[targets, sources].all()
    swapped = nearpairs.radius_graph(x, 2, batch, loop, 2, "target_to_source")
    assert np.array_equal(swapped, [targets, sources])

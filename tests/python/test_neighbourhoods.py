"""Counts, histograms and each row's nearest neighbours."""

import itertools

import nearpairs
import numpy as np
import pytest
from answers import as_lists, cloud
from nearpairs import Boxes, Index
from scipy.spatial import cKDTree

CUTOFF = 3


@pytest.fixture(params=range(12))
def scene(request):
    """Points, options and all distances. Whole coordinates give ties, and exact arithmetic."""
    seed = request.param
    rng, dims = np.random.default_rng(seed), 2 + seed % 2
    first, second = rng.integers(0, 12, (2, 120, dims)).astype(rng.choice(["f", "d"]))
    edges = [None, 12 * np.eye(dims), 12 * np.eye(dims) + 3 * np.eye(dims, k=-1)][seed % 3]
    against = second[:70] if seed >= 6 else None
    images = np.zeros((1, dims))
    if edges is not None:
        images = list(itertools.product(range(-2, 3), repeat=dims)) @ edges
    gaps = (first if against is None else against) - first[:, None]
    squares = 2 * gaps @ images.T + (images**2).sum(1)
    distances = np.sqrt((squares.min(2) + (gaps**2).sum(2)).astype(first.dtype))
    if against is None:
        np.fill_diagonal(distances, np.inf)
    return first, {"against": against, "periodic": edges, "backend": "cpu"}, distances


def test_counts_and_histograms(scene):
    points, options, distances = scene
    index, is_near = Index(points, CUTOFF, **options), distances <= CUTOFF
    assert np.array_equal(index.counts(), is_near.sum(1))
    once = distances[np.triu(is_near) if options["against"] is None else is_near]
    for edges in [0, 1, 2, 3], [1, 2], [-1, 2**0.5, 2.5, np.inf], np.linspace(0, 4, 8193)[::2]:
        expected = np.histogram(once.astype(float), edges)[0]
        assert expected.any() and np.array_equal(index.histogram(edges), expected)


@pytest.mark.parametrize("k", [1, 5, 1000])
def test_the_nearest_come_first_and_ties_by_row(scene, k):
    points, options, distances = scene
    lists = nearpairs.neighbours(points, CUTOFF, max_neighbours=k, **options)
    ranked = np.argsort(distances, 1, kind="stable")[:, :k]
    expected = [rows[own[rows] <= CUTOFF].tolist() for rows, own in zip(ranked, distances)]
    assert as_lists(lists) == expected
    rows = np.repeat(np.arange(len(lists)), np.diff(lists.indptr))
    assert np.array_equal(lists.distances, distances[rows, lists.indices])


def test_a_crowd_on_threads_agrees_with_scipy():
    points = cloud(np.random.default_rng(0), 9000, 2, side=200)
    tree = cKDTree(points, boxsize=200)
    index = Index(points, 5, periodic=200, backend="cpu", threads=3)
    distances, rows = (one[:, 1:] for one in tree.query(points, 11, distance_upper_bound=5))
    lists = index.neighbours(max_neighbours=10, shifts=True, sorted=True)
    assert np.array_equal(lists.indices, rows[rows < 9000])
    own = np.repeat(points, np.diff(lists.indptr), 0)
    vectors = points[lists.indices] + 200 * lists.shifts - own
    assert np.allclose(np.linalg.norm(vectors, axis=1), distances[rows < 9000])
    assert np.array_equal(index.counts(), tree.query_ball_point(points, 5, return_length=True) - 1)
    edges = np.linspace(0, 5, 11)
    assert np.array_equal(2 * index.histogram(edges), np.diff(tree.count_neighbors(tree, edges)))


def test_no_pair_is_stored():
    index = Index(np.zeros((4200, 3), "f"), 1, backend="cpu", memory_limit=4e6)
    assert index.counts().tolist() == [4199] * 4200
    assert index.histogram([0, 0.5, 1]).tolist() == [4200 * 4199 // 2, 0]


def test_no_shapes():
    index = Index([], 1, backend="cpu")
    assert index.counts().shape == (0,) and index.histogram([0, 1, 2]).tolist() == [0, 0]
    assert len(index.neighbours(max_neighbours=3)) == 0 and not list(index.chunks())


@pytest.mark.parametrize(
    ("edges", "message"),
    [
        (10, "edges must be a row of 2 to 4097 numbers"),
        ([1], "edges must be a row"),
        ([[0, 1], [2, 3]], "edges must be a row"),
        (range(4098), "edges must be a row"),
        (["0", "1"], "edges must hold real numbers"),
        ([0, 2, 1], "must rise, but edge 2 is 1"),
        ([0, np.nan], "must rise"),
    ],
)
def test_bad_edges(edges, message):
    with pytest.raises(ValueError, match=message):
        Index([[0, 0]], 1, backend="cpu").histogram(edges)


def test_bad_requests():
    for k in 0, -1, 2**32, 1.5, True:
        with pytest.raises(ValueError, match="max_neighbours must be an integer from 1"):
            nearpairs.neighbours([[0, 0]], 1, max_neighbours=k)
    with pytest.raises(ValueError, match="max_neighbours is for full lists"):
        nearpairs.neighbours([[0, 0]], 1, max_neighbours=1, full=False)
    boxes = Index(Boxes([[0, 0], [1, 1]], [[1, 1], [2, 2]]), backend="cpu")
    for ask in lambda: boxes.histogram([0, 1]), lambda: boxes.neighbours(max_neighbours=1):
        with pytest.raises(ValueError, match="for spheres"):
            ask()
    assert boxes.counts().tolist() == [1, 1]
    for ask in Index.counts, Index.chunks, Index.candidates:
        with pytest.raises(ValueError, match="need a cutoff or a radius"):
            ask(Index([[0, 0]], backend="cpu"))

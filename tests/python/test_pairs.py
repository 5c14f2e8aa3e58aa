from itertools import product

import nearpairs
import numpy as np
import pytest
from answers import cloud, in_order, overlapping, pairs_where, scipy_pairs
from nearpairs import Boxes, Spheres
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist


@pytest.mark.parametrize("method", ["auto", "grid", "tree", "sweep", "brute"])
def test_a_cutoff_gives_what_query_pairs_does(rng, method):
    points, cutoff = cloud(rng) + rng.choice([0, -5, 4e6]), rng.uniform(0.1, 2)
    found = nearpairs.pairs(points, cutoff, method=method, backend="cpu")
    assert found.dtype == np.intp and found.shape[1] == 2
    assert in_order(found) == scipy_pairs(points, cutoff)


def test_opencl_gives_the_same(rng):
    points = cloud(rng, dims=3)
    with nearpairs.Index(points, 1.0, backend="opencl") as index:
        assert index.backend == "opencl"
        assert in_order(index.pairs()) == scipy_pairs(points, 1.0)


@pytest.mark.parametrize("spacing", [1.0, 0.1, 1 / 3])
def test_a_lattice_at_exactly_the_cutoff_is_decided_as_scipy_decides_it(spacing):
    points = np.array(list(product(range(9), repeat=3))) * spacing
    for cutoff in spacing * np.sqrt([1, 2, 3, 4]):
        assert in_order(nearpairs.pairs(points, cutoff)) == scipy_pairs(points, cutoff)


def test_a_cutoff_of_zero_finds_duplicates():
    assert nearpairs.pairs([[1, 2], [3, 4], [1, 2]], 0).tolist() == [[0, 2]]


def test_sorted_pairs_are_in_order(rng):
    points = cloud(rng)
    found = nearpairs.pairs(points, 1.0, sorted=True)
    assert list(map(tuple, found.tolist())) == scipy_pairs(points, 1.0)


def test_one_radius_is_half_a_cutoff(rng):
    points = cloud(rng)
    assert in_order(nearpairs.pairs(points, radius=0.4)) == scipy_pairs(points, 0.8)
    assert in_order(nearpairs.pairs(points, 0.8, reach="max")) == scipy_pairs(points, 0.8)


@pytest.mark.parametrize(("reach", "combine"), [("sum", np.add), ("max", np.maximum)])
def test_radii_of_their_own(rng, reach, combine):
    points = cloud(rng)
    radii = rng.random(len(points)) ** 4
    expected = pairs_where(cdist(points, points) <= combine.outer(radii, radii))
    assert in_order(nearpairs.pairs(points, radius=radii, reach=reach)) == expected
    assert in_order(nearpairs.pairs(Spheres(points, radii), reach=reach)) == expected


def test_boxes(rng):
    low = cloud(rng)
    high = low + rng.random(low.shape)
    expected = pairs_where(overlapping(low, high, low, high))
    assert in_order(nearpairs.pairs(Boxes(low, high))) == expected


def test_a_periodic_box_is_scipys_boxsize(rng):
    points = cloud(rng)
    lengths = rng.choice([0, 10, 10.5], points.shape[1])
    for periodic in 10, lengths:
        expected = scipy_pairs(points, 1.0, boxsize=periodic)
        assert in_order(nearpairs.pairs(points, 1.0, periodic=periodic)) == expected


def test_a_triclinic_cell_has_its_edges_as_rows(rng):
    edges = np.array([[8, 0, 0], [3, 7, 0], [-2, 1, 9]])
    points = cloud(rng, 300, 3, side=1) @ edges
    images = [cdist(points, points + shift @ edges) for shift in product((-1, 0, 1), repeat=3)]
    expected = pairs_where(np.min(images, axis=0) <= 1.5)
    assert in_order(nearpairs.pairs(points, 1.5, periodic=edges)) == expected


def test_two_sets(rng):
    first = cloud(rng)
    second = cloud(rng, dims=first.shape[1]).astype(np.float32)
    lists = cKDTree(first).query_ball_tree(cKDTree(second), 0.7)
    expected = sorted((i, j) for i, row in enumerate(lists) for j in row)
    assert in_order(nearpairs.pairs(first, 0.7, against=second)) == expected
    assert in_order(nearpairs.pairs(Spheres(first, 0.5), against=Spheres(second, 0.2))) == expected


def test_filters(rng):
    points = cloud(rng)
    categories, masks, groups = rng.integers(-2, 3, (3, len(points)))
    accepts = masks[:, None] & categories != 0
    allowed = accepts & accepts.T & (groups[:, None] == groups)
    spheres = Spheres(points, categories=categories, masks=masks, groups=groups)
    expected = pairs_where(allowed & (cdist(points, points) <= 1.5))
    assert in_order(nearpairs.pairs(spheres, 1.5)) == expected


def test_invalid_rows_can_be_skipped():
    points = [[0, 0], [np.nan, 0], [1, 0]]
    assert nearpairs.pairs(points, 1, skip_invalid=True).tolist() == [[0, 2]]

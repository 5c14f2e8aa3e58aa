import warnings

import numpy as np
import pytest
from answers import as_lists, cloud, lists_where, overlapping
from nearpairs import Boxes, Index, Spheres
from scipy.spatial import cKDTree


@pytest.mark.parametrize("periodic", [None, 10])
def test_spheres_are_query_ball_point(rng, periodic):
    points = cloud(rng)
    centres, radii = cloud(rng, 50, points.shape[1]), rng.random(50) * 3
    tree, index = cKDTree(points, boxsize=periodic), Index(points, periodic=periodic)
    for radius in 1.0, radii:
        expected = tree.query_ball_point(centres, radius, return_sorted=True).tolist()
        assert as_lists(index.in_spheres(centres, radius, sorted=True)) == expected


@pytest.mark.parametrize("within", [np.inf, 0.6])
def test_nearest_is_query(rng, within):
    points, k = cloud(rng), rng.integers(2, 40)
    asking = cloud(rng, 50, points.shape[1])
    distances, rows = cKDTree(points).query(asking, k, distance_upper_bound=within)
    hits = Index(points).nearest(asking, k, within=within)
    assert np.array_equal(hits.indices, rows) and np.array_equal(hits.distances, distances)


def test_the_asking_entity_can_be_left_out(rng):
    points = cloud(rng, 200)
    expected = cKDTree(points).query(points, 4)[1][:, 1:]
    index = Index(points)
    assert np.array_equal(index.nearest(points, 3, exclude_self=True).indices, expected)
    assert np.array_equal(index.nearest(points[7], 3, excluded=7).indices, expected[7:8])


def test_exclude_self_warns_unless_every_shape_asks():
    points = np.array([[0.0, 0], [1, 0], [3, 0]])
    index = Index(points)
    with pytest.warns(UserWarning, match="`excluded`") as caught:
        hits = index.nearest(points[1], 2, exclude_self=True)
    assert hits.indices.tolist() == [[1, 2]] and caught[0].filename == __file__
    with warnings.catch_warnings(action="error"):
        index.nearest(points, 2, exclude_self=True)
        index.nearest(points[1], 2, excluded=1)


def test_a_sheared_basis_gives_the_answers_of_the_plain_one():
    cell = 4.2 * np.array([[1, 0, 0], [5, 1, 0], [0, 0, 1]])
    index = Index([[0, 0, 0], [2.1, 2.1, 2.1]], periodic=cell)
    assert index.nearest([0, 0, 0], excluded=0).distances.item() == pytest.approx(2.1 * 3**0.5)
    assert as_lists(index.in_spheres([0, 0, 0], 4, excluded=0)) == [[1]]


def test_boxes_with_filters(rng):
    low = cloud(rng)
    asking = cloud(rng, 50, low.shape[1])
    categories, groups = rng.integers(0, 4, (2, len(low)))
    index = Index(Boxes(low, low + 0.5, categories=categories, groups=groups))
    found = index.in_boxes(asking, asking + 3, masks=2, groups=1, sorted=True)
    allowed = (categories & 2 != 0) & (groups == 1)
    assert as_lists(found) == lists_where(overlapping(asking, asking + 3, low, low + 0.5) & allowed)


def test_rays():
    index = Index(Spheres([[9, 0, 0], [5, 0, 0], [0, 5, 0]], [1, 2, 1]))
    directions = [[1, 0, 0], [0, 2, 0], [0, 0, 1]]
    lists = index.on_rays([0, 0, 0], directions, sorted=True)
    assert as_lists(lists) == [[0, 1], [2], []] and lists.distances.tolist() == [8, 3, 2]
    distances, rows = index.first_hits([0, 0, 0], directions)
    assert rows.tolist() == [1, 2, 3] and distances.tolist() == [3, 2, np.inf]
    assert index.first_hits([0, 0, 0], directions, within=2.5).indices.tolist() == [3, 2, 3]


def test_planes(rng):
    points = cloud(rng) - 5
    planes = rng.normal(size=(20, 3, points.shape[1] + 1))
    is_inside = np.all(planes[..., :-1] @ points.T + planes[..., -1:] >= 0, axis=1)
    assert as_lists(Index(points).inside_planes(planes, sorted=True)) == lists_where(is_inside)


@pytest.mark.parametrize(("depth", "near"), [("minus_one_to_one", -1), ("zero_to_one", 0)])
def test_a_view_keeps_what_is_inside_its_clip_volume(rng, depth, near):
    points = cloud(rng, 1000, 3) - 5
    matrix = rng.normal(size=(4, 4)) + np.diag([0, 0, 0, 8])
    x, y, z, w = matrix @ np.column_stack([points, np.ones(len(points))]).T
    is_inside = (abs(x) <= w) & (abs(y) <= w) & (near * w <= z) & (z <= w)
    found = Index(points).in_view(np.asfortranarray(matrix), depth=depth, sorted=True)
    assert is_inside.any() and as_lists(found) == lists_where([is_inside])


def test_nothing_to_ask_and_nothing_to_find():
    assert len(Index([[0, 0]]).in_spheres([], 1)) == 0
    assert Index([[0, 0]]).nearest(np.empty((0, 2)), 3).indices.shape == (0, 3)
    assert Index(np.empty((0, 2))).nearest([[0, 0]], 2).distances.tolist() == [[np.inf, np.inf]]

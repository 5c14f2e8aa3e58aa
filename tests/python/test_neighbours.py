import nearpairs
import numpy as np
from answers import as_lists, cloud
from scipy.sparse import csr_array
from scipy.spatial import cKDTree


def test_full_and_half_lists(rng):
    points = cloud(rng)
    balls = cKDTree(points).query_ball_point(points, 1.0, return_sorted=True)
    full = nearpairs.neighbours(points, 1.0, sorted=True)
    half = nearpairs.neighbours(points, 1.0, sorted=True, full=False)
    assert as_lists(full) == [[j for j in ball if j != i] for i, ball in enumerate(balls)]
    assert as_lists(half) == [[j for j in ball if j > i] for i, ball in enumerate(balls)]


def test_the_matrix_is_scipys_sparse_distance_matrix(rng):
    first = cloud(rng)
    second = cloud(rng, dims=first.shape[1])
    expected = cKDTree(first).sparse_distance_matrix(cKDTree(second), 1.0).toarray()
    lists = nearpairs.neighbours(first, 1.0, against=second, distances=True)
    by_hand = csr_array((lists.distances, lists.indices, lists.indptr), shape=lists.shape)
    assert np.array_equal(lists.to_sparse().toarray(), expected)
    assert np.array_equal(by_hand.toarray(), expected)


def test_without_distances_the_matrix_has_ones():
    matrix = nearpairs.neighbours([[0, 0], [9, 9], [1, 0]], 1).to_sparse()
    assert matrix.toarray().tolist() == [[0, 0, 1], [0, 0, 0], [1, 0, 0]]


def test_shifts_lead_to_the_image_that_was_measured(rng):
    points = cloud(rng, 500, side=30)
    lists = nearpairs.neighbours(points, 2.0, periodic=10, shifts=True, distances=True)
    rows = np.repeat(np.arange(len(lists)), np.diff(lists.indptr))
    vectors = points[lists.indices] + 10 * lists.shifts - points[rows]
    assert lists.shifts.any()
    assert np.allclose(np.linalg.norm(vectors, axis=1), lists.distances)

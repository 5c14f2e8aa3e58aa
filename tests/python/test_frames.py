import gc

import numpy as np
import pytest
from answers import cloud, in_order, scipy_pairs
from nearpairs import Index, Spheres


@pytest.mark.parametrize("margin", [0, 0.3])
def test_an_index_follows_moving_points(rng, margin):
    points, index = cloud(rng), Index(cutoff=1.0, margin=margin)
    for _ in range(8):
        points += rng.normal(0, 0.02, points.shape)
        expected = scipy_pairs(points, 1.0)
        assert in_order(index.update(points).pairs()) == expected
        assert index.count() == len(expected)


def test_contacts_follow_ids_as_rows_come_and_go(rng):
    points, ids = cloud(rng, 300), rng.permutation(300) + 2**40
    index, last = Index(cutoff=1.0), []
    for _ in range(5):
        points += rng.normal(0, 0.1, points.shape)
        rows = rng.permutation(300)[: rng.integers(200, 300)]
        contacts = index.update(Spheres(points[rows], ids=ids[rows])).contacts()
        now = list(map(tuple, np.sort(ids[rows][contacts.pairs]).tolist()))
        assert in_order(contacts.pairs) == scipy_pairs(points[rows], 1.0)
        assert in_order(contacts.began) == sorted(set(now) - set(last))
        assert in_order(contacts.ended) == sorted(set(last) - set(now))
        assert contacts.previous.tolist() == [last.index(p) if p in last else -1 for p in now]
        last = now


def test_arguments_of_an_update_are_for_that_frame_only():
    index, points = Index(cutoff=1), [[0, 0], [2, 0]]
    assert [index.update(points, 2).count(), index.update(points).count()] == [1, 0]


@pytest.mark.parametrize("backend", ["cpu", "opencl"])
def test_a_result_outlives_the_next_frame_and_its_owner(backend):
    rng = np.random.default_rng(0)
    points = cloud(rng, 3000, 3)
    index = Index(points, 1.0, backend=backend)
    pairs = index.pairs()
    index.update(cloud(rng, 9000, 3)).pairs()
    del index
    gc.collect()
    assert pairs.flags.owndata and in_order(pairs) == scipy_pairs(points, 1.0)


@pytest.mark.parametrize("options", [{}, {"margin": 0.1}, {"backend": "opencl"}])
def test_the_array_is_free_after_an_update(options):
    points = cloud(np.random.default_rng(0), 500, 3)
    expected, index = scipy_pairs(points, 1.0), Index(points, 1.0, **options)
    points[:] = np.nan
    assert in_order(index.pairs()) == expected


def test_contacts_between_two_sets_keep_ids_of_64_bits():
    walls = Spheres([[0, 0], [9, 0]], 1, ids=np.array([2**63 + 1, 7], np.uint64))
    index = Index(against=walls)
    assert index.update([[1, 0]]).contacts().began.tolist() == [[0, 2**63 + 1]]
    contacts = index.update([[8, 0]]).contacts()
    assert (contacts.began.tolist(), contacts.ended.tolist()) == ([[0, 7]], [[0, 2**63 + 1]])


def test_sleepers_keep_their_contacts(rng):
    points = cloud(rng, 400)
    asleep = np.arange(400) >= 10
    index, awake = Index(cutoff=1.0, backend="cpu"), Index(cutoff=1.0, backend="cpu")
    for _ in range(5):
        points[:11] += rng.normal(0, 0.3, points[:11].shape)  # One moves in its sleep.
        found = index.update(Spheres(points, asleep=asleep)).contacts()
        expected = awake.update(points).contacts()
        assert in_order(found.pairs) == scipy_pairs(points, 1.0)
        for name in "began", "ended", "previous":
            assert np.array_equal(getattr(found, name), getattr(expected, name))
    with pytest.raises(ValueError, match="asleep"):
        index.update(Spheres(points, asleep=asleep[1:]))

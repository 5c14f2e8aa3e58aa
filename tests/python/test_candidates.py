"""Verlet lists, pairs oriented by id, and the spatial order."""

import nearpairs
import numpy as np
import pytest
from answers import as_lists, cloud, in_order, scipy_pairs
from nearpairs import Index, Spheres, _searcher, _verlet


def entries(lists):
    rows = np.repeat(np.arange(len(lists)), np.diff(lists.indptr))
    return np.column_stack([rows, lists.indices])


@pytest.mark.parametrize("period", [None, 10])
@pytest.mark.parametrize("full", [None, False, True])
def test_candidates_hold_every_pair_and_are_copied_only_when_rebuilt(full, period):
    rng = np.random.default_rng(0)
    points, index = cloud(rng, 300, 3), Index(cutoff=1, margin=0.4, periodic=period, backend="cpu")
    velocities, seen = rng.uniform(-0.04, 0.04, points.shape), []
    for _ in range(10):
        points += velocities
        found = index.update(points).candidates(full=full)
        array = found.pairs if full is None else found.lists.indices
        pairs = set(in_order(array if full is None else entries(found.lists)))
        exact, widest = (
            set(scipy_pairs(points % 10 if period else points, cutoff, boxsize=period))
            for cutoff in (1, 1.41)
        )
        if full:
            exact, widest = ({*one, *((j, i) for i, j in one)} for one in (exact, widest))
        assert exact < pairs and len(pairs) == len(array) and not array.flags.writeable
        assert pairs <= widest if found.rebuilt else array is seen[-1][1]
        assert len(index.contacts().pairs) == len(exact) // (2 if full else 1)
        seen.append((found.rebuilt, array, array.copy()))
    index.close()
    assert 2 <= sum(rebuilt for rebuilt, _, _ in seen) <= 4
    assert all(np.array_equal(array, copy) for _, array, copy in seen)


def test_a_history_maps_slots_across_rebuilds_and_reorderings(rng):
    points, ids = cloud(rng, 200, side=6), rng.permutation(200) + 2**40
    index, last, rebuilds = Index(cutoff=0.7, margin=0.3, backend="cpu"), [], []
    for step in range(6):
        points += rng.uniform(-0.01, 0.01, points.shape) * (30 if step == 2 else 1)
        if step == 4:
            order = index.order()
            points, ids = points[order], ids[order]
        index.update(Spheres(points, ids=ids)).contacts()
        found = index.candidates(history=True, oriented_by_id=True)
        now = list(map(tuple, ids[found.pairs].tolist()))
        assert all(a < b for a, b in now)
        assert in_order(found.began) == sorted(set(now) - set(last))
        assert in_order(found.ended) == sorted(set(last) - set(now))
        if found.rebuilt:
            slots = {pair: slot for slot, pair in enumerate(last)}
            assert found.previous.tolist() == [slots.get(pair, -1) for pair in now]
        else:
            assert found.previous is None and now == last
        last = now
        rebuilds.append(found.rebuilt)
    assert rebuilds == [True, False] * 3


def test_a_list_between_two_sets_is_rebuilt_when_either_moves():
    index = Index([[0, 0], [5, 0]], 1, against=[[1.1, 0]], margin=0.4, backend="cpu")
    assert as_lists(index.candidates(full=True).lists) == [[0], []]
    assert not index.update([[0, 0.1], [5, 0]]).candidates(full=True).rebuilt
    moved = index.update([[0, 0], [5, 0]], against=[[4, 0]]).candidates(full=True)
    assert moved.rebuilt and as_lists(moved.lists) == [[], [0]] and moved.lists.shape == (2, 1)


def test_other_arguments_or_no_margin_rebuild():
    points = [[0, 0], [1, 0], [2.1, 0]]
    index = Index(points, 1, margin=0.4, backend="cpu")
    kinds = [None, None, True, True, None]
    assert [index.candidates(full=full).rebuilt for full in kinds] == [1, 0, 1, 0, 1]
    index = Index(points, 1, backend="cpu")
    for found in index.candidates(), index.candidates():
        assert found.rebuilt and found.pairs.tolist() == [[0, 1]]
    assert index.update(np.empty((0, 2))).candidates().pairs.shape == (0, 2)


def test_a_change_in_free_memory_rebuilds_nothing(monkeypatch):
    monkeypatch.setattr(_searcher, "_FEW_PAIRS", 8)
    index = Index(np.zeros((30, 2)), 1, margin=0.4, backend="cpu")
    assert len(index.candidates().pairs) == 435
    monkeypatch.setattr(_searcher, "_memory_left", lambda _: 2**20)
    assert not index.candidates().rebuilt


def test_slots_never_refer_to_a_list_that_the_caller_missed(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    index = Index([[0, 0], [1, 0], [9, 0]], 1, margin=0.4, backend="cpu")
    index.candidates(history=True)
    index.update([[0, 0], [8, 0], [9, 0]])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(_verlet, "_copied", interrupt)
        index.candidates(history=True)
    found = index.candidates(history=True)
    assert found.rebuilt and (found.pairs.tolist(), found.previous.tolist()) == ([[1, 2]], [-1])
    with pytest.raises(ValueError, match="NaN"):
        index.update([[np.nan, 0], [8, 0], [9, 0]]).candidates(history=True)
    assert index.update([[0, 0], [3, 0], [4, 0]]).candidates(history=True).previous.tolist() == [0]


def test_pairs_oriented_by_id(rng):
    points, ids = cloud(rng, 200, side=5), rng.permutation(200)
    expected = sorted((i, j) if ids[i] < ids[j] else (j, i) for i, j in scipy_pairs(points, 0.6))
    shapes, by_id = Spheres(points, 0.3, ids=ids), {"oriented_by_id": True}
    index = Index(shapes, backend="cpu")
    assert list(map(tuple, nearpairs.pairs(shapes, sorted=True, **by_id).tolist())) == expected
    assert in_order(index.contacts(**by_id).pairs) == expected
    assert in_order(np.concatenate(list(index.chunks(50, **by_id)))) == expected
    assert in_order(entries(nearpairs.neighbours(shapes, full=False, **by_id))) == expected


def test_a_full_list_has_no_orientation():
    index = Index([[0, 0]], 1, backend="cpu")
    for ask in index.neighbours, index.candidates:
        with pytest.raises(ValueError, match="for oriented_by_id, give full=False"):
            ask(full=True, oriented_by_id=True)


@pytest.mark.parametrize("method", ["grid", "tree"])
def test_the_order_keeps_near_points_together_and_invalid_ones_last(method):
    points = cloud(np.random.default_rng(0), 5000, 2, side=70)
    points[17] = np.nan
    order = Index(points, 1, method=method, skip_invalid=True, backend="cpu").order()
    assert np.array_equal(np.sort(order), np.arange(5000)) and order[-1] == 17
    assert np.median(np.linalg.norm(np.diff(points[order[:-1]], axis=0), axis=1)) < 4
    assert Index([], backend="cpu").order().shape == (0,)

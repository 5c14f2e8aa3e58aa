"""One-shot calls keep their index, and large graphs keep their search."""

import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import nearpairs
import numpy as np
import pytest
from crystals import assert_geometry
from nearpairs import Index, _once, _small_graphs, graph

ATOMS, CELL = np.random.default_rng(0).random((20, 3)) * 5, 5 * np.eye(3)
CUTOFF = 8.0  # That gives about 7,000 edges.


@pytest.fixture(autouse=True)
def idle(monkeypatch):
    monkeypatch.setattr(_once._WarmIndex, "_idle", {})
    monkeypatch.setattr(_small_graphs, "_idle", {})
    return _once._WarmIndex._idle


@pytest.fixture(params=["by the short cut", "by an index"])
def either_way(request, monkeypatch):
    if request.param == "by an index":
        monkeypatch.setattr(_small_graphs, "_MOST_ATOMS", 0)


def test_a_call_reuses_the_last_ones_index_unless_it_is_large_or_differs(idle, monkeypatch):
    monkeypatch.setattr(_small_graphs, "_MOST_ATOMS", 0)
    assert len(nearpairs.pairs(ATOMS, 9)) == 190
    [index] = idle.values()
    assert len(graph(ATOMS, CUTOFF, CELL).i) > 5000 and len(nearpairs.pairs(ATOMS, radius=0)) == 0
    assert [*idle.values()] == [index]
    assert len(nearpairs.pairs(ATOMS, 9, reach="max")) == 190 and index not in idle.values()
    monkeypatch.setattr(_once, "_MOST_HOST_BYTES_KEPT", 100_000)
    found = graph(ATOMS, CUTOFF, CELL)
    assert not idle
    assert_geometry(found, ATOMS, CELL)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_short_cut_gives_what_an_index_does_and_leaves_it_the_rest(idle, monkeypatch, dtype):
    atoms, index = ATOMS.astype(dtype), Index(backend="cpu")

    def check(*arguments, **options):
        found, expected = (vars(one(*arguments, **options)) for one in (graph, index.graph))
        assert len(expected["i"]) and all(
            found[x].tobytes() == expected[x].tobytes() for x in found
        )

    check(atoms, 4.1, CELL, sorted=True)
    check(atoms[:7], 3, full=False)
    check(atoms, CUTOFF, CELL + 1, [True, False, True])
    assert _small_graphs._idle and not idle
    monkeypatch.setattr(_small_graphs, "_idle", {})
    monkeypatch.setattr(_small_graphs, "_MOST_BYTES_KEPT", 1000)
    check(atoms, CUTOFF, CELL)
    assert not _small_graphs._idle and not idle
    monkeypatch.setattr(_small_graphs, "_MOST_PAIRS", 10)
    check(atoms, CUTOFF, CELL)
    assert idle
    check(atoms[::2], CUTOFF, CELL)


def test_a_call_keeps_none_of_its_input(either_way):
    positions, cell = ATOMS.copy(), CELL.copy()
    alive = weakref.ref(positions), weakref.ref(cell)
    found = graph(positions, CUTOFF, cell)
    del positions, cell
    assert len(found.i) and [one() for one in alive] == [None, None]


def test_a_graphs_memory_is_reused_only_once_every_view_of_it_is_gone(either_way):
    found = graph(ATOMS, CUTOFF, CELL)
    assert not found.vectors.flags.owndata
    address, view, expected = found.vectors.ctypes.data, found.j[5:], found.j[5:].copy()
    del found
    other = graph(ATOMS[::-1], CUTOFF, CELL)
    assert other.vectors.ctypes.data != address and np.array_equal(view, expected)
    del view
    assert graph(ATOMS, CUTOFF, CELL).vectors.ctypes.data == address


def test_a_small_graph_does_not_keep_a_large_ones_memory(either_way):
    graph(ATOMS, 2 * CUTOFF, CELL)
    assert graph(ATOMS, CUTOFF, CELL).vectors.flags.owndata
    assert not graph(ATOMS, CUTOFF, CELL).vectors.flags.owndata
    assert graph(ATOMS, 2, CELL).vectors.flags.owndata


def test_graphs_that_are_collected_are_copies(either_way):
    graphs = [graph(ATOMS, CUTOFF, CELL) for _ in range(12)]
    assert [one.i.flags.owndata for one in graphs] == [False] * 8 + [True] * 4
    del graphs
    assert not graph(ATOMS, CUTOFF, CELL).i.flags.owndata


@pytest.mark.parametrize("end", [Index.close, lambda _: None])
def test_graphs_outlive_their_index_and_then_free_their_memory(end):
    index = Index(backend="cpu", threads=2)
    lender = index._objects.lender
    graphs = [index.graph(ATOMS + step, CUTOFF, CELL) for step in range(4)]
    del graphs[2:]
    end(index)
    del index
    gc.collect()
    graph(ATOMS[::-1], CUTOFF, CELL)
    while graphs:
        assert len(lender.sizes) == len(graphs)
        assert_geometry(graphs.pop(), ATOMS, CELL)
    assert not lender.sizes


def test_a_graph_may_be_written_to_and_pickled():
    index = Index(ATOMS, CUTOFF, periodic=CELL, images="all", margin=1, backend="cpu")
    for array in vars(index.graph()).values():
        array[...] = -1
    assert_geometry(pickle.loads(pickle.dumps(index.graph())), ATOMS, CELL)


def test_threads_make_and_drop_each_others_graphs(either_way):
    shared, made = Index(backend="cpu"), []

    def work(step):
        positions = np.roll(ATOMS, step, axis=0)
        made.append(((shared.graph if step % 2 else graph)(positions, CUTOFF, CELL), positions))
        if step % 3:
            assert_geometry(*made.pop(0), CELL)

    with ThreadPoolExecutor(4) as pool:
        assert len([*pool.map(work, range(24))]) == 24
    for found, positions in made:
        assert_geometry(found, positions, CELL)


def test_graphs_survive_a_fork_and_the_end_of_the_process(run_python):
    output = run_python("""
        import os, sys, nearpairs, numpy as np
        make = lambda cutoff: nearpairs.graph([[0.0, 0, 0]], cutoff, np.eye(3), threads=2)
        kept, dropped = make(9), make(9)
        total = kept.distances.sum()
        if os.fork() == 0:
            del dropped
            print(len(make(1).i), make(9).distances.sum() == kept.distances.sum() == total)
            sys.exit()
        print(os.wait()[1], kept.distances.sum() == total)
    """)
    assert output == "6 True\n0 True\n"

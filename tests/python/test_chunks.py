import gc
import threading
import weakref

import numpy as np
import pytest
from answers import cloud, in_order, scipy_pairs
from nearpairs import Index

PILE = np.zeros((20, 2))


def wait_for_workers():
    for thread in threading.enumerate():
        if thread.name == "nearpairs":
            thread.join(60)
            assert not thread.is_alive()


def test_chunks_are_bounded_and_hold_each_pair_once(rng):
    points, period = cloud(rng, 400), rng.choice([None, 10])
    expected = scipy_pairs(points, 1, boxsize=period)
    index = Index(points, 1, periodic=period, backend="cpu")
    unordered, ordered = list(index.chunks(64)), list(index.chunks(64, sorted=True))
    assert all(0 < len(chunk) <= 64 for chunk in unordered + ordered)
    assert in_order(np.concatenate(unordered)) == expected
    assert np.array_equal(np.concatenate(ordered), expected)


def test_more_pairs_than_the_limit_holds_between_two_sets():
    pile = np.zeros((1000, 2), "f")
    index = Index(pile, 1, against=pile, memory_limit=2e6, backend="cpu")
    seen = np.zeros((1000, 1000), bool)
    count = 0
    for chunk in index.chunks():
        seen[chunk[:, 0], chunk[:, 1]] = True
        count += len(chunk)
    assert seen.all() and count == seen.size


def test_a_dropped_iterator_leaves_no_thread_and_frees_its_index():
    index = Index(PILE, 1, backend="cpu")
    objects = weakref.ref(index._objects)
    for _ in index.chunks(7):
        break
    del index
    wait_for_workers()
    gc.collect()
    assert objects() is None


@pytest.mark.parametrize(
    "use", [Index.count, lambda index: index.update(PILE), lambda index: list(index.chunks())]
)
def test_using_the_index_ends_an_iteration(use):
    index = Index(PILE, 1, backend="cpu")
    chunks = index.chunks(7)
    next(chunks)
    assert (index.backend, index.threads, len(next(chunks))) == ("cpu", 1, 7)
    use(index)
    others = index.chunks(100)
    next(others)
    with pytest.raises(RuntimeError, match="used during the iteration"):
        next(chunks)
    assert [len(chunk) for chunk in others] == [90]


def test_an_iterator_belongs_to_the_frame_of_its_call():
    index = Index(PILE, 1, backend="cpu")
    chunks = index.chunks()
    index.update(PILE[:5])
    with pytest.raises(RuntimeError, match="used during the iteration"):
        next(chunks)


def test_closing_ends_an_iteration():
    with Index(PILE, 1, backend="cpu") as index:
        chunks = index.chunks(7)
        next(chunks)
    wait_for_workers()
    with pytest.raises(ValueError, match="closed"):
        next(chunks)


def test_a_process_ends_with_an_iteration_unfinished(run_python):
    program = """
        import nearpairs
        chunks = nearpairs.Index([[0, 0]] * 9, 1, backend="cpu").chunks(2)
        print(len(next(chunks)))
    """
    assert run_python(program) == "2\n"


def test_bad_input():
    index = Index([[0, np.nan]], 1, backend="cpu")
    for size in 0, -1, 2**64, 1e6:
        with pytest.raises(ValueError, match="size must be an integer from 1"):
            index.chunks(size)
    with pytest.raises(ValueError, match="not both"):
        index.chunks(sorted=True, oriented_by_id=True)
    with pytest.raises(ValueError, match="entity 0 is invalid"):
        next(index.chunks())

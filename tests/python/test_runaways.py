"""Searches that would take too long, or too much memory."""

import re
import signal
import threading

import nearpairs
import numpy as np
import pytest
from answers import cloud, in_order, scipy_pairs
from nearpairs import _searcher

BACKENDS = pytest.mark.parametrize("backend", ["cpu", "opencl"])

# Each search here has over 10**12 tests to make, so one that goes on fails by the timeout.
INTERRUPTED = """
    import signal, threading, nearpairs, numpy as np
    signal.signal(signal.SIGINT, signal.default_int_handler)
    cube = np.random.default_rng(0).random((2_000_000, 3), np.float32)
    index = nearpairs.Index(cube[:3], radius=1, method="{method}", {place})
    index.contacts()
    index.update(cube)
    main = threading.get_ident()
    threading.Timer(0.2, signal.pthread_kill, (main, signal.SIGINT)).start()
    try:
        {search}
    except KeyboardInterrupt:
        print("interrupted")
    contacts = index.update(cube[:4]).contacts()
    print(len(contacts.pairs), len(contacts.began))
"""


@pytest.mark.parametrize(
    ("place", "method", "search"),
    [
        ("backend='cpu'", "auto", "index.count()"),
        ("backend='cpu', threads=4", "auto", "index.count()"),
        ("backend='cpu'", "brute", "list(index.update(cube, radius=0).chunks())"),
        ("backend='cpu'", "tree", "index.update(cube, radius=0).nearest(cube[:8], 2_000_000)"),
        ("backend='cpu'", "auto", "nearpairs.pairs(cube, 0, method='brute', backend='cpu')"),
        ("threads=1", "auto", "nearpairs.pairs(cube, 0, method='brute', backend='cpu', threads=4)"),
        ("backend='opencl'", "auto", "index.count()"),
    ],
)
def test_ctrl_c_interrupts_and_the_index_still_works(run_python, place, method, search):
    program = INTERRUPTED.format(place=place, method=method, search=search)
    assert run_python(program) == "interrupted\n6 3\n"


def test_ctrl_c_interrupts_a_small_system_with_many_images(run_python):
    output = run_python("""
        import signal, nearpairs, numpy as np
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        atoms, run = np.random.default_rng(0).random((1000, 3)), nearpairs._worker.Worker.run

        def run_with_alarm(worker, call):
            signal.setitimer(signal.ITIMER_REAL, 0.02)
            return run(worker, call)

        nearpairs._worker.Worker.run = run_with_alarm
        try:
            nearpairs.graph(atoms, 4.0, np.eye(3))
        except KeyboardInterrupt:
            print("interrupted", len(nearpairs.graph([[0, 0, 0]], 1, np.eye(3)).i))
    """)
    assert output == "interrupted 6\n"


def test_closing_does_not_wait_for_a_call_that_cannot_be_cancelled():
    index = nearpairs.Index([[0, 0]], 1, backend="cpu")
    objects, may_end = index._objects, threading.Event()

    def like_a_kernel_build():
        signal.pthread_kill(threading.main_thread().ident, signal.SIGALRM)
        return may_end.wait(60)

    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), index, objects.turn():
            objects.worker.run(like_a_kernel_build)
        assert objects.worker.is_busy
    finally:
        may_end.set()
        signal.signal(signal.SIGALRM, before)
    with pytest.raises(ValueError, match="closed"):
        index.count()


def test_a_handler_that_does_not_raise_runs_during_the_search_and_lets_it_finish():
    index = nearpairs.Index(np.zeros((50_000, 3), np.float32), 1, backend="cpu")
    beside_a_worker = []

    def note(*_):
        beside_a_worker.append(any(thread.name == "nearpairs" for thread in threading.enumerate()))

    before = signal.signal(signal.SIGALRM, note)
    signal.setitimer(signal.ITIMER_REAL, 0.01, 0.01)
    try:
        assert index.count() == 50_000 * 49_999 // 2
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert any(beside_a_worker)


def least_pairs_in(error):
    found = re.search(r"at least ([\d,]+) pairs, which need at least [\d,]+ bytes", str(error))
    return int(found[1].replace(",", ""))


@BACKENDS
@pytest.mark.parametrize("ask", ["pairs", "neighbours", "contacts", "candidates"])
def test_pairs_past_the_limit_are_not_all_counted(backend, ask):
    pile = np.zeros((65_000, 3), np.float32)
    index = nearpairs.Index(pile, 1.0, backend=backend, memory_limit=50e6)
    with pytest.raises(MemoryError, match="memory_limit is 50,000,000 bytes") as error:
        getattr(index, ask)()
    assert 500_000 < least_pairs_in(error.value) < 65_000**2 // 20
    assert len(index.update(pile[:100]).pairs()) == 4950


def test_pairs_must_fit_in_what_the_machine_has_left(monkeypatch):
    assert 2**20 < _searcher._memory_left(0) < 2**50
    monkeypatch.setattr(_searcher, "_memory_left", lambda _: 2**28)
    pile = np.zeros((65_000, 3))
    with pytest.raises(MemoryError, match="the machine has room for") as error:
        nearpairs.pairs(pile, 1.0, backend="cpu")
    assert 2**28 // 32 < least_pairs_in(error.value) < 65_000**2 // 20
    index = nearpairs.Index(pile, backend="cpu")
    with pytest.raises(MemoryError, match="at least"):
        index.in_spheres(pile, 1.0)
    with pytest.raises(MemoryError, match="65,000,000 neighbours need 1,040,000,000 bytes"):
        index.nearest(pile, 1000)


def test_a_large_result_of_few_shapes_is_whole():
    pairs = nearpairs.pairs(np.zeros((4200, 2)), 1.0, sorted=True)
    assert np.array_equal(pairs, np.transpose(np.triu_indices(4200, 1)))


def test_the_limit_bounds_the_index_too_and_leaves_alone_what_fits():
    points = cloud(np.random.default_rng(0), 1000, 3)
    assert in_order(nearpairs.pairs(points, 1.0, memory_limit=2**20)) == scipy_pairs(points, 1.0)
    with pytest.raises(MemoryError, match="1000 entities need"):
        nearpairs.Index(points, 1.0, memory_limit=1000)
    for limit in 0, -1, float("nan"), "1G", True:
        with pytest.raises(ValueError, match="memory_limit"):
            nearpairs.Index(memory_limit=limit)

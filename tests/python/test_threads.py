"""How many threads the C path gets, how long they live, and that they change no result."""

import os
import textwrap

import nearpairs
import numpy as np
import pytest
from answers import cloud, in_order, scipy_pairs

# `started` counts the threads that Python did not start. There are enough points to start some.
PROGRAM = """
    import multiprocessing, os, sys, threading, time, nearpairs, numpy as np
    nearpairs._native.library.npr_host_cores = lambda: 3
    points = np.random.default_rng(0).random((40_000, 3)) * 40
    expected = nearpairs.pairs(points, 1, backend="cpu", sorted=True)

    known = set(os.listdir("/proc/self/task"))
    threading.setprofile(lambda *_: known.add(str(threading.get_native_id())))

    def started():
        return len(set(os.listdir("/proc/self/task")) - known - {str(os.getpid())})

    def await_no_threads():  # The system lists one for a moment after it is joined.
        while started():
            time.sleep(0.01)

    def is_right(pairs):
        return np.array_equal(pairs, expected)
"""


@pytest.fixture
def run_without_gpu(run_python, tmp_path):
    """Runs a program after PROGRAM, as if on three cores and with no OpenCL."""
    for name in "libOpenCL.so.1", "libOpenCL.so":  # Empty files hide the real ones.
        (tmp_path / name).touch()
    env = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    return lambda program: run_python(textwrap.dedent(PROGRAM) + textwrap.dedent(program), env=env)


def results_of(points, **options):
    with nearpairs.Index(points, radius=0.5, backend="cpu", **options) as index:
        lists = index.neighbours(distances=True, sorted=True)
        near = index.in_spheres(points[:5000], 1.0, sorted=True)
        arrays = [index.pairs(sorted=True), lists.indptr, lists.indices, lists.distances]
        arrays += [near.indptr, near.indices, index.nearest(points[:5000], 3).indices]
        index.contacts(sorted=True)
        contacts = index.update(points * 1.01).contacts(sorted=True)
        return [*arrays, contacts.pairs, contacts.ended]


@pytest.mark.parametrize("method", ["grid", "tree"])
def test_sorted_results_are_the_same_bytes(method):
    points = cloud(np.random.default_rng(0), 40_000, 3, side=40)
    expected = results_of(points, method=method)
    assert all(len(array) for array in expected)
    for threads in 2, 3, 16, "all":
        found = results_of(points, method=method, threads=threads)
        assert all(a.tobytes() == b.tobytes() for a, b in zip(found, expected, strict=True))


def test_unsorted_pairs_are_the_same_set():
    points = cloud(np.random.default_rng(0), 20_000, 3, side=30)
    expected = scipy_pairs(points, 1.0)
    for threads in None, 1, np.int64(2), 16:
        assert in_order(nearpairs.pairs(points, 1.0, threads=threads)) == expected


@pytest.mark.parametrize("threads", [0, -1, 1025, 2.0, True, "2", "many", np.array([1, 2])])
def test_a_bad_count_is_refused(threads):
    with pytest.raises(ValueError, match="threads must be 'all' or an integer from 1 to 1024"):
        nearpairs.pairs([[0, 0]], 1, threads=threads)


def test_opencl_takes_no_threads():
    for options in {"backend": "opencl"}, {"device": 0}:
        with pytest.raises(ValueError, match="threads is for the C path"):
            nearpairs.Index(threads=2, **options)
        assert nearpairs.Index(**options).threads is None


def test_all_follows_the_affinity(run_python):
    output = run_python("""
        import os, nearpairs
        allowed = os.sched_getaffinity(0)
        print(1 <= nearpairs.Index(backend="cpu", threads="all").threads <= len(allowed))
        os.sched_setaffinity(0, {min(allowed)})
        print(nearpairs.Index(backend="cpu", threads="all").threads)
    """)
    assert output == "True\n1\n"


def test_auto_takes_the_cores_and_cpu_one_and_closing_ends_the_threads(run_without_gpu):
    output = run_without_gpu("""
        cpu = {"backend": "cpu"}
        for options in {}, {"method": "sweep"}, {"threads": 2}, cpu, cpu | {"threads": "all"}:
            with nearpairs.Index(points, 1, **options) as index:
                print(is_right(index.pairs(sorted=True)), index.threads, started())
            await_no_threads()
    """)
    assert output.splitlines() == ["True 3 2", "True 3 2", "True 2 1", "True 1 0", "True 3 2"]


def test_a_call_that_is_kept_off_the_gpu_takes_the_cores(run_without_gpu):
    output = run_without_gpu("""
        nearpairs.Index.pairs = lambda index, **_: (index.count(), print(started()))
        nearpairs.pairs(points[:20_000], 1, backend="cpu")
        nearpairs.pairs(points[:20_000], 1)
    """)
    assert output == "0\n2\n"


def test_a_call_keeps_no_thread_and_no_claim_to_the_cores(run_without_gpu):
    output = run_without_gpu("""
        nearpairs.Index.pairs = lambda index, **_: (index.count(), print(started()))
        for _ in range(2):
            nearpairs.pairs(points[:5000], 1)
            await_no_threads()
        indexes = [nearpairs.Index() for _ in range(8)]
        nearpairs.pairs(points[:5000], 1)
        found = indexes[0].graph(points[:5000], 3)
        print(indexes[7].threads, found.i.flags.owndata, started())
        indexes[0].close()
        await_no_threads()
    """)
    assert output.splitlines() == ["2", "2", "0", "3 False 2"]


def test_many_python_threads_start_few_pools(run_without_gpu):
    output = run_without_gpu("""
        answers, counts = [], []
        all_are_open = threading.Barrier(20, lambda: counts.append(started()))

        def work():
            with nearpairs.Index(points, 1) as index:
                answers.append(is_right(index.pairs(sorted=True)))
                all_are_open.wait()

        workers = [threading.Thread(target=work) for _ in range(20)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
        await_no_threads()
        indexes = [nearpairs.Index() for _ in range(9)] + [nearpairs.Index(threads="all")]
        print(sum(answers), 0 < counts[0] <= 8 * 2, *(index.threads for index in indexes))
        del indexes[0]
        print(nearpairs.Index().threads)
    """)
    assert output == "20 True 3 3 3 3 3 3 3 3 1 3\n3\n"


def test_a_forked_child_starts_threads_of_its_own(run_without_gpu):
    output = run_without_gpu("""
        used, unused = nearpairs.Index(points, 1), nearpairs.Index(points, 1)
        print(is_right(used.pairs(sorted=True)), started(), flush=True)
        if os.fork() == 0:
            unused.close()
            print(is_right(used.update(points).pairs(sorted=True)), started())
            used.close()
            print(is_right(nearpairs.pairs(points, 1, sorted=True)))
            sys.exit()
        print(os.wait()[1], is_right(used.pairs(sorted=True)))
    """)
    assert output.splitlines() == ["True 4", "True 2", "True", "0 True"]


def test_multiprocessing_works_after_threads_have_started(run_without_gpu):
    output = run_without_gpu("""
        index = nearpairs.Index(points, 1)

        def work(_):
            fresh = nearpairs.pairs(points, 1, sorted=True)
            return is_right(fresh) and is_right(index.pairs(sorted=True))

        print(started())
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, range(4)))
    """)
    assert output == "2\n[True, True, True, True]\n"

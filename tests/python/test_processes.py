"""Threads, forks, and a machine without OpenCL."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import nearpairs
import numpy as np
from answers import cloud, in_order, scipy_pairs


def test_another_thread_runs_during_a_search():
    index = nearpairs.Index(cloud(np.random.default_rng(0), 20_000, 3), 1.0, method="brute")
    start, has_run = threading.Event(), threading.Event()
    other = threading.Thread(target=lambda: start.wait() and has_run.set())
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # From here on, no thread can take the GIL unless it is released.
    try:
        start.set()
        assert any(index.count() and has_run.is_set() for _ in range(20))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_an_index_or_have_their_own():
    scenes = [cloud(np.random.default_rng(seed)) for seed in range(16)]
    shared = nearpairs.Index(scenes[0], 1.0)
    with ThreadPoolExecutor(4) as pool:
        own = pool.map(lambda points: (nearpairs.pairs(points, 1.0), shared.pairs()), scenes)
    for points, (pairs, shared_pairs) in zip(scenes, own, strict=True):
        assert in_order(pairs) == scipy_pairs(points, 1.0)
        assert in_order(shared_pairs) == scipy_pairs(scenes[0], 1.0)


def test_after_a_fork_opencl_is_refused_and_the_c_path_works(run_python):
    output = run_python("""
        import os, sys, nearpairs
        points = [[0, 0, 0], [1, 0, 0]]
        index = nearpairs.Index(points, 1, backend="opencl")
        index.count()
        if os.fork() == 0:
            for use in index.count, lambda: nearpairs.pairs(points, 1, backend="opencl"):
                try:
                    use()
                except RuntimeError as error:
                    print(error)
            del index, use
            print("child", nearpairs.pairs(points, 1).tolist())
            sys.exit()
        print("parent", os.wait()[1], index.count())
    """)
    assert output.count("does not work after a fork") == 2
    assert output.endswith("child [[0, 1]]\nparent 0 1\n")


def test_without_an_opencl_loader_the_c_path_runs(run_python, tmp_path):
    for name in "libOpenCL.so.1", "libOpenCL.so":  # Empty files hide the real ones.
        (tmp_path / name).touch()
    program = """
        import nearpairs
        index = nearpairs.Index([[0, 0], [1, 0]], 1)
        print(index.backend, index.count())
        try:
            nearpairs.Index(backend="opencl")
        except RuntimeError as error:
            print(error)
    """
    output = run_python(program, env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert output.startswith("cpu 1\n") and "OpenCL" in output

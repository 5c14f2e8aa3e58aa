"""CUDA tensors, through the real runtime on the stand-in driver."""

import os
import re
import shutil
from pathlib import Path

import nearpairs
import numpy as np
import pytest
import toy
from nearpairs import Boxes, Index, Spheres, _once, _results
from on_a_gpu import CHECKS, check_host_arrays_on_cuda, cloud, pairs_of

EXPECTED = pairs_of(cloud(), cutoff=1)


@pytest.mark.parametrize("check", CHECKS)
def test_tensors_agree_with_the_c_path(kit, check):
    check(kit)


def test_host_arrays_give_numpy():
    check_host_arrays_on_cuda()
    index = Index(toy.put(cloud(1)), 1)
    assert (index.backend, index.threads) == ("cuda", None)
    assert np.array_equal(index.update(cloud()).pairs(sorted=True), EXPECTED)


def test_the_first_shapes_settle_where_an_index_works():
    assert Index(cutoff=1, threads=2).update(toy.put(cloud())).backend == "cuda"
    index = Index(cloud(1), 1).update(toy.put(cloud()))
    assert index.backend != "cuda" and np.array_equal(index.pairs(sorted=True), EXPECTED)


def test_legacy_capsules(monkeypatch):
    monkeypatch.setattr(toy, "is_versioned", False)
    assert np.array_equal(pairs_of(toy.put(cloud()), "auto", cutoff=1).get(), EXPECTED)
    assert toy.loans[-1].name == b"dltensor"
    with pytest.raises(ValueError, match="centres is needed on the host"):
        pairs_of(toy.put(cloud()), "cpu", cutoff=1)


def test_an_update_reads_in_place_and_waits_for_nothing():
    points, radii, groups = map(toy.put, (cloud(), np.full(300, 0.5, "f"), np.zeros(300, "i")))
    index = Index(Spheres(points, radii, groups=groups))
    index.count()
    waits, loans = toy.waits(), len(toy.loans)
    index.update(Spheres(points, radii, groups=groups))
    assert toy.waits() == waits
    assert {loan.array for loan in toy.loans[loans:]} == {points, radii, groups}


def test_a_write_after_an_update_waits_for_it():
    points, other = toy.put(cloud()), toy.put(cloud(1))
    with toy.side_stream():
        index = Index(points, 1)
        points[...] = other
        assert np.array_equal(points.get(), cloud(1))
        assert np.array_equal(index.pairs(sorted=True).get(), EXPECTED)


@pytest.mark.parametrize("then", [Index.count, Index.close, lambda index: index.update([])])
def test_a_tensor_is_given_back_only_once_it_has_been_read(then):
    points = toy.put(cloud())
    index = Index(points, 1)
    [loan] = (loan for loan in toy.loans if loan.array is points)
    loan.watches = True
    assert loan.deletions == 0
    then(index)
    assert loan.deletions == 1 and loan.was_idle


def test_a_tensor_is_read_on_its_own_device():
    with toy.cuda.device(1):
        points = toy.put(cloud())
    late = Index(cutoff=1, backend="cuda").update(points)
    for found in pairs_of(points, "auto", cutoff=1), late.pairs(sorted=True):
        assert found.device == 1 and np.array_equal(found.get(), EXPECTED)
    for index in Index(toy.put(cloud()), 1), Index(cutoff=1, backend="cuda", device=0):
        with pytest.raises(ValueError, match="on CUDA device 1, and the index works on device 0"):
            index.update(points)


def test_one_call_reuses_the_last_ones_memory_unless_it_is_large(monkeypatch):
    points, idle = toy.put(cloud()), _once._WarmIndex._idle
    nearpairs.pairs(points, 2)
    index = idle[0]
    assert np.array_equal(nearpairs.pairs(points, radius=0.5, sorted=True).get(), EXPECTED)
    assert idle[0] is index
    longest = nearpairs.pairs(points, radius=1, reach="max", sorted=True)
    assert np.array_equal(longest.get(), EXPECTED) and idle[0] is not index
    monkeypatch.setattr(_once, "_MOST_BYTES_KEPT", 1000)
    nearpairs.pairs(points, 1)
    assert 0 not in idle


def test_candidates_are_of_the_kind_of_the_frames_arrays():
    index = Index(toy.put(cloud()), 1, margin=0.2)
    on_device = index.candidates(sorted=True)
    on_host = index.update(cloud()).candidates(sorted=True)
    assert isinstance(on_host.pairs, np.ndarray)
    assert np.array_equal(on_host.pairs, on_device.pairs.get())


def test_a_histogram_that_may_overflow_32_bits_is_refused(monkeypatch):
    monkeypatch.setattr(_results, "_MOST_IN_32_BITS", len(EXPECTED) - 1)
    assert Index(toy.put(cloud()), 1).histogram([0, 1]).get().tolist() == [len(EXPECTED)]
    monkeypatch.setattr(toy, "has_64_bits", False)
    with pytest.raises(ValueError, match="may overflow the 32 bits"):
        Index(toy.put(cloud()), 1).histogram([0, 1])


def test_lists_go_to_scipy():
    found, expected = (
        nearpairs.neighbours(points, 1, distances=True).to_sparse().toarray()
        for points in (toy.put(cloud()), cloud())
    )
    assert expected.any() and np.array_equal(found, expected)


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        (lambda x: Spheres(x, np.ones(300)), "radius is not a CUDA tensor, and centres is"),
        (lambda x: Spheres(x, 1, groups=[0] * 300), "groups is not a CUDA tensor"),
        (lambda x: Spheres(x, 1, ids=range(300)), "ids is not a CUDA tensor"),
        (lambda x: Boxes(x, cloud()), "max is not a CUDA tensor, and min is"),
        (lambda x: Boxes(x, x[1:]), "max must have the shape (300, 3)"),
        (lambda x: Spheres(x, x[1:, 0]), "radius must have the shape (300,)"),
        (lambda x: Spheres(x[:, 0], 1), "(N, 2) or (N, 3), not (300,)"),
        (lambda x: Spheres(x, 1, masks=x[:, 0]), "masks must hold integers"),
        (lambda x: Spheres(toy.put(cloud() * 1j), 1), "must hold real numbers"),
        (lambda x: Spheres(x, 1, groups=toy.put(np.arange(300) << 30)), "fit in 32 bits"),
        (lambda x: Spheres(x, 1, masks=2**32), "fit in 32 bits"),
        (lambda x: Spheres(x, 1, ids=toy.put(np.arange(-1, 299))), "cannot be negative"),
        (lambda x: Spheres(x, 1, exclude=range(300)), "exclude is not a CUDA tensor"),
        (lambda x: Spheres(x, 1, exclude=toy.put(np.arange(-2, 298))), "has the value -2"),
        (lambda x: Spheres(x, -1), "entity 0 is invalid"),
    ],
)
def test_bad_input_names_its_cause(shapes, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        nearpairs.pairs(shapes(toy.put(cloud())))


def test_exclusion_keys_are_read_on_the_device():
    points, keys = cloud(), np.random.default_rng(1).integers(-1, 6, (2, 300)).T
    found = nearpairs.pairs(Spheres(toy.put(points), 1, exclude=toy.put(keys)), sorted=True)
    expected = nearpairs.pairs(Spheres(points, 1, exclude=keys), sorted=True, backend="cpu")
    assert 0 < len(expected) < len(nearpairs.pairs(Spheres(points, 1), backend="cpu"))
    assert np.array_equal(found.get(), expected)


def test_cuda_takes_no_threads():
    with pytest.raises(ValueError, match="asks for CUDA"):
        nearpairs.pairs(toy.put(cloud()), 1, backend="cuda", threads=2)


def test_a_result_must_fit_the_limit_and_the_device(monkeypatch):
    pile = toy.put(np.zeros((600, 3), "f"))
    limited, unlimited = Index(pile, 1, memory_limit=2e6), Index(pile, 1)
    monkeypatch.setattr(unlimited._objects.context, "device_bytes", 10**6)
    for index, bound in (limited, "memory_limit is"), (unlimited, "the device has room for"):
        with pytest.raises(MemoryError, match=bound):
            index.pairs()
        assert len(index.update(pile[:10]).pairs()) == 45


def test_ctrl_c_interrupts_and_the_index_still_works(run_python):
    program = """
        import signal, nearpairs, numpy as np, toy
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        pile = toy.put(np.zeros((200_000, 3), "f"))
        index = nearpairs.Index(pile[:3], 1, method="brute")
        index.count()
        index.update(pile)
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        try:
            index.count()
        except KeyboardInterrupt:
            print("interrupted")
        print(index.update(pile[:4]).count())
    """
    assert run_python(program) == "interrupted\n6\n"


def test_after_a_fork_cuda_is_refused_and_the_c_path_works(run_python):
    output = run_python("""
        import os, sys, nearpairs, numpy as np, toy
        points = np.float32([[0, 0, 0], [1, 0, 0]])
        tensor = toy.put(points)
        nearpairs.pairs(tensor, 1)
        index = nearpairs.Index(tensor, 1)
        if os.fork() == 0:
            for use in (
                index.count,
                lambda: nearpairs.pairs(tensor, 1),
                lambda: nearpairs.pairs(points, 1, backend="cuda"),
            ):
                try:
                    use()
                except RuntimeError as error:
                    print(error)
            del index, use
            print("child", nearpairs.pairs(points, 1).tolist(), flush=True)
            os._exit(0)
        print("parent", os.wait()[1], index.count())
    """)
    assert output.count("CUDA does not work after a fork") == 3
    assert output.endswith("child [[0, 1]]\nparent 0 1\n")


@pytest.mark.parametrize("folder", [None, "cuda_nvrtc/lib", "cu13/lib"])
def test_nvrtc_is_found_in_a_pip_package(run_python, tmp_path, folder):
    stand_ins = Path(os.environ["LD_LIBRARY_PATH"])
    (tmp_path / "libcuda.so.1").symlink_to(stand_ins / "libcuda.so.1")
    (tmp_path / "nvidia").mkdir()
    (tmp_path / "nvidia" / "__init__.py").touch()
    if folder:
        (tmp_path / "nvidia" / folder).mkdir(parents=True)
        shutil.copy(stand_ins / "libnvrtc.so.12", tmp_path / "nvidia" / folder)
    elif Path("/usr/local/cuda/lib64/libnvrtc.so.12").exists():
        pytest.skip("a toolkit has NVRTC")
    program = """
        import nearpairs
        try:
            print(nearpairs.Index(backend="cuda").backend)
        except RuntimeError as error:
            print(error)
    """
    paths = {"LD_LIBRARY_PATH": str(tmp_path), "PYTHONPATH": os.environ["PYTHONPATH"]}
    output = run_python(program, env=paths, cwd=tmp_path)
    assert output == "cuda\n" if folder else "there is no NVRTC" in output


def test_a_tensor_of_another_gpu_than_the_current_one_is_copied_to_the_host():
    with toy.cuda.device(1):
        points = toy.put(np.array([[0, 0], [5, 5], [0, 1]], np.float32))
    assert nearpairs.pairs(points, 1, backend="cpu").tolist() == [[0, 2]]


def test_programs_go_to_the_cache_that_is_set(tmp_path, monkeypatch):
    monkeypatch.setenv("NEARPAIRS_CACHE", str(tmp_path / "by default"))
    try:
        for cache in False, tmp_path / "named":
            nearpairs.set_cache(cache)
            assert len(nearpairs.pairs(cloud(), 1, backend="cuda"))
    finally:
        nearpairs.set_cache(True)
    assert [path.parent.name for path in tmp_path.rglob("*.program")] == ["named", "named"]

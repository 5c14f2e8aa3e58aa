"""Checks PyTorch, CuPy and JAX against the C path on a real GPU, and times a frame from PyTorch.

It needs only nearpairs, NumPy and any of the three:

    PYTHONPATH=build/python python3 tests/python/on_a_gpu.py [--device cpu]

The tests in cuda/ and frameworks/ run the same checks with no GPU.
"""

import argparse
import contextlib
import copy
import dataclasses
import os
import statistics
import sys
import time
import traceback
from ctypes import byref, c_void_p

import nearpairs
import numpy as np
from nearpairs import Boxes, Index, Spheres, _native


class Kit:
    """What the checks need of a framework. `gives_tensors` is false where results are NumPy's."""

    has_64_bits = True
    gives_tensors = True

    def side_stream(self):
        return contextlib.nullcontext()

    def keep_busy(self):
        """Queues long work on the current stream."""

    def overwrite(self, tensor, other):
        tensor[...] = other

    def with_gradient(self, tensor):
        return tensor


class Torch(Kit):
    def __init__(self, device):
        import torch

        self.xp, self.device, self.gives_tensors = torch, torch.device(device), device != "cpu"
        self.is_on_gpu = device != "cpu"

    def put(self, array):
        return self.xp.tensor(array, device=self.device)

    def get(self, tensor):
        assert isinstance(tensor, self.xp.Tensor) and tensor.device.type == self.device.type
        return tensor.cpu().numpy()

    def side_stream(self):
        cuda = self.xp.cuda
        if not self.is_on_gpu:
            return super().side_stream()
        cuda.synchronize()
        return cuda.stream(cuda.Stream())

    def keep_busy(self):
        if self.is_on_gpu:
            self.xp.cuda._sleep(200_000_000)

    def with_gradient(self, tensor):
        return self.xp.nn.Parameter(tensor)


class Cupy(Kit):
    def __init__(self, device):
        if device == "cpu":
            raise ImportError("it has no CPU arrays")
        import cupy

        self.xp, self.put = cupy, cupy.asarray
        code = "for (long long start = clock64(); clock64() - start < 200000000;) {}"
        self.spin = cupy.RawKernel(f'extern "C" __global__ void spin() {{ {code} }}', "spin")

    def get(self, tensor):
        assert isinstance(tensor, self.xp.ndarray)
        return tensor.get()

    def side_stream(self):
        self.xp.cuda.Device().synchronize()
        return self.xp.cuda.Stream(non_blocking=True)

    def keep_busy(self):
        self.spin((1,), (1,), ())


class Jax(Kit):
    overwrite = None

    def __init__(self, device):
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        import jax

        self.jax, self.xp, self.device = jax, jax.numpy, jax.devices(device)[0]
        self.gives_tensors = device != "cpu"

    @property
    def has_64_bits(self):
        return self.jax.config.jax_enable_x64

    def put(self, array):
        return self.jax.device_put(np.array(array), self.device)

    def get(self, tensor):
        assert isinstance(tensor, self.jax.Array) and tensor.devices() == {self.device}
        return np.asarray(tensor)


def assert_same(kit, found, expected):
    """Results of any kind, with their types."""
    if dataclasses.is_dataclass(expected):
        found, expected = tuple(vars(found).values()), tuple(vars(expected).values())
    if isinstance(expected, tuple):
        for one, other in zip(found, expected, strict=True):
            assert_same(kit, one, other)
    elif isinstance(expected, np.ndarray):
        array, dtype = kit.get(found) if kit.gives_tensors else found, expected.dtype
        if kit.gives_tensors and not kit.has_64_bits:
            dtype = np.dtype(f"{dtype.kind}4")
        assert isinstance(array, np.ndarray) and array.dtype == dtype, f"{array.dtype}, not {dtype}"
        np.testing.assert_array_equal(array, expected)
    else:
        assert found == expected


def agree(kit, call):
    """`call(put, backend)` gives the same for the framework's tensors as for NumPy on the C path."""
    assert_same(kit, call(kit.put, "auto"), call(np.asarray, "cpu"))


def cloud(seed=0, count=300, dims=3, dtype=np.float32):
    return (np.random.default_rng(seed).random((count, dims)) * 6).astype(dtype)


def pairs_of(shapes, backend="cpu", **options):
    return nearpairs.pairs(shapes, backend=backend, sorted=True, **options)


def check_pairs(kit):
    radii = cloud(1)[:, 0] / 10
    assert len(pairs_of(cloud(), cutoff=1)) > 300
    for cutoff in 1, 0.5, 0, 1:
        agree(kit, lambda put, on, cutoff=cutoff: pairs_of(put(cloud()), on, cutoff=cutoff))
    agree(kit, lambda put, on: pairs_of(put(cloud()), on, radius=put(radii)))
    agree(kit, lambda put, on: pairs_of(put(cloud()), on, radius=put(np.array(0.25, "f"))))
    agree(kit, lambda put, on: pairs_of(put(cloud()), on, cutoff=put(np.array(0.75, "f"))))
    agree(kit, lambda put, on: Index(put(cloud()), 1, backend=on).count())


def check_lists_and_distances(kit):
    for full in True, False:
        options = {"full": full, "distances": True, "shifts": True, "sorted": True}
        agree(
            kit, lambda put, on, o=options: nearpairs.neighbours(put(cloud()), 1, backend=on, **o)
        )
    agree(kit, lambda put, on: Index(put(cloud()), 1, backend=on).neighbours(sorted=True)[7])


def check_two_sets(kit):
    agree(kit, lambda put, on: pairs_of(put(cloud()), on, cutoff=1, against=put(cloud(1, 50))))
    agree(kit, lambda put, on: pairs_of(put(cloud()), on, cutoff=1, against=cloud(1, 50)))
    agree(kit, lambda put, on: pairs_of(cloud(), on, cutoff=1, against=put(cloud(1, 50))))


def check_strides_and_narrow_types(kit):
    wide = cloud(count=600, dims=5)
    agree(kit, lambda put, on: pairs_of(put(wide)[::2, 1:4], on, radius=put(wide / 9)[::2, 0]))
    agree(kit, lambda put, on: pairs_of(put(cloud().T.copy()).T, on, cutoff=1))
    agree(kit, lambda put, on: pairs_of(put(cloud(dtype=np.float16)), on, cutoff=1))
    agree(kit, lambda put, on: pairs_of(put(cloud()), on, radius=put(np.arange(300) % 2)))
    repeated = kit.xp.broadcast_to(kit.put(cloud()[:1]), (9, 3))
    assert_same(kit, pairs_of(repeated, "auto", cutoff=1), pairs_of(np.zeros((9, 3)), cutoff=1))
    if not isinstance(kit, Torch):  # It has no negative strides.
        agree(kit, lambda put, on: pairs_of(put(cloud())[::-1], on, cutoff=1))
        agree(kit, lambda put, on: pairs_of(put(cloud())[:, ::-1], on, cutoff=1))


def check_empty(kit):
    nothing = cloud(count=0)
    agree(kit, lambda put, on: pairs_of(put(nothing), on, radius=put(nothing[:, 0])))
    agree(kit, lambda put, on: pairs_of(put(cloud()), on, cutoff=1, against=put(nothing)))
    agree(kit, lambda put, on: nearpairs.neighbours(put(nothing), 1, backend=on, shifts=True))


def check_filters(kit):
    rows = np.arange(300)
    for dtype in np.int64, np.int32, np.uint8, np.bool_:

        def filtered(put, on, dtype=dtype):
            labels = {"groups": put((rows % 3).astype(dtype)), "categories": put(1 << rows % 2)}
            return pairs_of(Spheres(put(cloud()), 0.7, masks=~1, **labels), on)

        agree(kit, filtered)


def check_contacts(kit):
    for dtype in np.int64, np.int16, np.uint64 if kit.has_64_bits else np.int32:
        ids = np.arange(300, dtype=dtype) * 7

        def frames(put, on, ids=ids):
            index = Index(cutoff=1, backend=on)
            moves = [Spheres(put(cloud() + cloud(k) / 20), ids=put(ids)) for k in (1, 2)]
            return tuple(index.update(shapes).contacts(sorted=True) for shapes in moves)

        agree(kit, frames)


def check_gradients(kit):
    points = kit.with_gradient(kit.put(cloud()))
    found = pairs_of(points, "auto", radius=kit.with_gradient(kit.put(np.full(300, 0.5, "f"))))
    assert_same(kit, found, pairs_of(cloud(), cutoff=1))
    assert points[found[:, 0]].shape == (len(found), 3)


def check_side_streams(kit):
    """Each step is wrong unless one stream waits for the other."""
    if kit.overwrite is None:
        return agree(kit, lambda put, on: pairs_of(put(cloud()) * 2, on, cutoff=2))
    scenes = [kit.put(cloud(seed)) for seed in range(3)]
    points = kit.put(cloud(9))
    index = Index(points, 1)
    index.neighbours(distances=True, sorted=True)  # It builds the kernels.
    with kit.side_stream():
        kit.keep_busy()
        kit.overwrite(points, scenes[0])
        index.update(points)
        kit.overwrite(points, scenes[1])
        kit.keep_busy()
        first = index.neighbours(distances=True, sorted=True)
        index.neighbours(full=False, distances=True)
        expected = nearpairs.neighbours(cloud(0), 1, backend="cpu", distances=True, sorted=True)
        assert_same(kit, first, expected)
        last = index.update(scenes[2]).pairs(sorted=True)
        index.close()
        assert_same(kit, last, pairs_of(cloud(2), cutoff=1))
    return None


def check_other_backends(kit):
    expected = pairs_of(cloud(), cutoff=1)
    for options in {"backend": "cpu"}, {"backend": "auto", "method": "sweep"}:
        found = pairs_of(kit.put(cloud()), cutoff=1, **options)
        assert isinstance(found, np.ndarray) and np.array_equal(found, expected)


def check_periodic(kit):
    options = {"distances": True, "shifts": True, "sorted": True}
    for cell in np.float32([6, 6, 6]), np.float32([[6, 0, 0], [1, 6, 0], [0, 2, 6]]):

        def lists(put, on, cell=cell):
            return nearpairs.neighbours(put(cloud()), 1, periodic=put(cell), backend=on, **options)

        agree(kit, lists)


def check_float64_and_integers(kit):
    whole = (cloud() * 2).astype(np.int32)
    if kit.has_64_bits:
        agree(kit, lambda put, on: pairs_of(put(whole), on, cutoff=2))
        options = {"distances": True, "sorted": True}
        points = cloud(dtype=np.float64)
        agree(kit, lambda put, on: nearpairs.neighbours(put(points), 1, backend=on, **options))
    elif kit.gives_tensors:
        with np.testing.assert_raises_regex(ValueError, "give float32 coordinates"):
            nearpairs.pairs(kit.put(whole), 2)


def check_boxes_and_2d(kit):
    agree(kit, lambda put, on: pairs_of(Boxes(put(cloud()), put(cloud() + 0.5)), on))
    options = {"shifts": True, "sorted": True, "periodic": 6}
    agree(kit, lambda put, on: nearpairs.neighbours(put(cloud(dims=2)), 1, backend=on, **options))


def check_queries(kit):
    def answers(put, on):
        index, asking = Index(put(cloud()), radius=0.2, backend=on), put(cloud(1, 20))
        return (
            index.nearest(asking, 3),
            index.nearest(asking, 3, within=0.6),
            index.nearest(asking, 2, within=0),
            index.in_spheres(asking, put(cloud(2, 20)[:, 0] / 4), sorted=True),
            index.first_hits(asking, [1, 0, 0]),
        )

    agree(kit, answers)


def check_candidates(kit):
    def frames(put, on):
        index, ids = Index(cutoff=1, margin=0.3, backend=on), put(np.arange(300)[::-1].copy())
        options = {"full": False, "history": True, "sorted": True, "oriented_by_id": True}
        moves = [Spheres(put(cloud() + cloud(1) * step), ids=ids) for step in (0, 0.01, 0.1)]
        found = tuple(index.update(shapes).candidates(**options) for shapes in moves)
        assert [one.rebuilt for one in found] == [True, False, True]
        assert found[1].pairs is found[0].pairs
        return found

    agree(kit, frames)


def check_neighbourhoods(kit):
    def answers(put, on):
        index = Index(put(cloud()), 1, backend=on)
        nearest = index.neighbours(max_neighbours=3)
        return index.counts(), index.histogram(put(np.float32([0, 0.5, 1]))), nearest

    agree(kit, answers)
    chunks = list(Index(kit.put(cloud()), 1).chunks(100, sorted=True))
    assert np.array_equal(np.concatenate(chunks), pairs_of(cloud(), cutoff=1))


def check_order(kit):
    for points in cloud(), cloud(count=0):
        index = Index(kit.put(points), 1)
        on_host = Index(points, 1, backend=index.backend).order()
        assert np.array_equal(np.sort(on_host), np.arange(len(points)))
        assert_same(kit, index.order(), on_host)


def check_graphs(kit):
    cells, rows = np.float32([np.eye(3) * 2, np.eye(3) * 3 + 0.5]), np.arange(8)

    def graphs(put, on):
        atoms, options = put(cloud(count=8)), {"sorted": True, "backend": on}
        table = put(np.float32([[3, 2], [2, 0]]))
        return (
            nearpairs.graph(atoms, 3, put(cells), [True, True, False], put(rows % 2), **options),
            nearpairs.graph(atoms, table, put(cells[0]), types=put(rows // 4), **options),
            nearpairs.graph(put(cloud(count=0)), 3, **options),
        )

    kit = copy.copy(kit)
    kit.gives_tensors = hasattr(kit, "get")  # A graph goes back to its framework from any backend.
    agree(kit, graphs)
    assert_same(kit, graphs(kit.put, "cpu"), graphs(np.asarray, "cpu"))


CHECKS = [
    check_pairs,
    check_lists_and_distances,
    check_two_sets,
    check_strides_and_narrow_types,
    check_empty,
    check_filters,
    check_contacts,
    check_gradients,
    check_side_streams,
    check_other_backends,
    check_periodic,
    check_float64_and_integers,
    check_boxes_and_2d,
    check_queries,
    check_candidates,
    check_neighbourhoods,
    check_order,
    check_graphs,
]


def check_host_arrays_on_cuda():
    found = pairs_of(cloud(), "cuda", cutoff=1)
    assert isinstance(found, np.ndarray) and np.array_equal(found, pairs_of(cloud(), cutoff=1))


@contextlib.contextmanager
def frame_from_c(points, radius, is_on_gpu):
    """The two calls of a C program, with their arguments made beforehand."""
    library, context, shapes, search = _native.library, c_void_p(), c_void_p(), c_void_p()
    options = _native.ContextOptions(backend=_native.BACKENDS["cuda" if is_on_gpu else "cpu"])
    side = "buffer" if is_on_gpu else "data"
    views = _native.Shapes(count=len(points), one_radius=True)
    setattr(views.centres[0], side, points.data_ptr())
    setattr(views.radii, side, radius.data_ptr())
    request = _native.Request(output=_native.OUTPUT_DEVICE if is_on_gpu else 0)
    result = _native.Result()

    def frame():
        assert library.npr_set_update(shapes, byref(views)) == 0
        assert library.npr_search_run(search, shapes, byref(request), byref(result)) == 0

    try:
        assert library.npr_context_create(byref(options), byref(context)) == 0
        assert library.npr_set_create(context, None, byref(shapes)) == 0
        assert library.npr_search_create(context, byref(search)) == 0
        yield frame
    finally:
        library.npr_context_destroy(context)


def time_a_gas(kit, count, frames):
    gas = (np.random.default_rng(0).random((count, 3)) * (count / 0.5) ** (1 / 3)).astype("f")
    points, radius = kit.put(gas), kit.put(np.float32([0.5]))
    expected = pairs_of(gas, radius=0.5, threads="all")
    assert_same(kit, pairs_of(points, "auto", radius=0.5), expected)
    print(f"{count:,} spheres, {len(expected):,} pairs: median ms of {frames} frames")
    finish = kit.xp.cuda.synchronize if kit.is_on_gpu else lambda: None
    with Index(points, radius=0.5) as index, frame_from_c(points, radius, kit.is_on_gpu) as in_c:
        calls = {
            "npr_set_update and npr_search_run": in_c,
            "index.update(points).count()": lambda: index.update(points).count(),
            "index.update(points).pairs()": lambda: index.update(points).pairs(),
            "nearpairs.pairs(points)": lambda: nearpairs.pairs(points, radius=0.5),
        }
        for name, call in calls.items():
            seconds = []
            for _ in range(5 + frames):
                finish()
                start = time.perf_counter()
                call()
                finish()
                seconds.append(time.perf_counter() - start)
            print(f"{1000 * statistics.median(seconds[5:]):9.3f}  {name}", flush=True)


def passes(name, check, *arguments):
    try:
        check(*arguments)
    except Exception:  # noqa: BLE001
        print(f"FAILED  {name}\n{traceback.format_exc(limit=-4)[-1800:]}", flush=True)
        return False
    print(f"ok      {name}", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--count", type=int, default=1_000_000, help="of spheres, in the timing")
    parser.add_argument("--frames", type=int, default=200, help="to time")
    options = parser.parse_args()
    outcomes, kits = [], []
    if options.device == "cuda":
        outcomes.append(passes("NumPy on CUDA", check_host_arrays_on_cuda))
    for kind in Torch, Cupy, Jax:
        try:
            kits.append(kit := kind(options.device))
        except (ImportError, RuntimeError) as error:
            print(f"skipped {kind.__name__}: {error}")
            continue
        if kind is Torch:
            outcomes.append(passes("Torch timing", time_a_gas, kit, options.count, options.frames))
        for check in CHECKS:
            outcomes.append(passes(f"{kind.__name__} {check.__name__}", check, kit))
    print(f"{sum(outcomes)} of {len(outcomes)} passed, with {len(kits)} frameworks")
    return 0 if kits and all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())

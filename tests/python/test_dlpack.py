"""Arrays on the host that speak only DLPack, by NumPy's own side of it."""

import os
import sys

import nearpairs
import numpy as np
import pytest
from nearpairs import _dlpack
from on_a_gpu import CHECKS, Kit, check_side_streams, cloud


class Foreign:
    def __init__(self, array, requires_grad=False):
        self.array, self.shape, self.requires_grad = array, array.shape, requires_grad

    def __getitem__(self, key):
        return Foreign(self.array[key])

    @property
    def T(self):
        return Foreign(self.array.T)

    def detach(self):
        return Foreign(self.array)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **options):
        if self.requires_grad:
            raise BufferError("it needs a gradient")
        return self.array.__dlpack__(**options)


class ForeignKit(Kit):
    gives_tensors = False

    class xp:
        @staticmethod
        def broadcast_to(tensor, shape):
            strides = (0, tensor.array.itemsize)
            return Foreign(np.lib.stride_tricks.as_strided(tensor.array, shape, strides))

    def put(self, array):
        is_unsupported = array.dtype == bool  # By NumPy 1.24.
        return Foreign(array.astype(np.uint8) if is_unsupported else array)

    def with_gradient(self, tensor):
        return Foreign(tensor.array, requires_grad=True)


@pytest.mark.parametrize("check", [check for check in CHECKS if check is not check_side_streams])
def test_they_give_what_numpy_arrays_do(check):
    check(ForeignKit())


def test_they_are_read_in_place_and_given_back():
    points = cloud()
    references = sys.getrefcount(points)
    view = _dlpack.to_numpy("points", Foreign(points))
    assert np.shares_memory(view, points) and sys.getrefcount(points) == references + 1
    del view
    assert sys.getrefcount(points) == references


def test_a_refusal_names_the_argument():
    with pytest.raises(ValueError, match="radius cannot be read through DLPack"):
        nearpairs.pairs(cloud(), radius=Foreign(np.ones(300, ">f4")))


@pytest.mark.parametrize("dtype", [np.int32, np.uint64, np.float32])
def test_numpy_borrows_what_is_lent(dtype):
    values = np.arange(6, dtype=dtype).reshape(3, 2)
    lent = _dlpack.Lent((_dlpack.CPU, 0), values.ctypes.data, values.shape, values.dtype)
    for view in np.from_dlpack(lent), _dlpack.to_numpy("lent", lent):
        assert view.dtype == dtype and np.array_equal(view, values)


def test_without_a_cuda_driver_the_error_says_so(run_python, tmp_path):
    (tmp_path / "libcuda.so.1").touch()  # An empty file hides the real one.
    program = """
        import nearpairs
        try:
            nearpairs.pairs([[0, 0]], 1, backend="cuda")
        except RuntimeError as error:
            print(error)
    """
    output = run_python(program, env=os.environ | {"LD_LIBRARY_PATH": str(tmp_path)})
    assert "there is no CUDA driver" in output

"""Between NumPy's arrays and the library's views and results."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._native import MAX_ENTITIES, View

Array = NDArray[Any]
Reals = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]
RealType = type[np.floating[Any]]

_LONGEST_STRIDE = 2**32
_ROWS_AT_ONCE = 2**20  # Signal handlers run only between two copies.


def numbers(name: str, given: ArrayLike, kinds: str = "fiu") -> Array:
    """An array of one of NumPy's `kinds`, which is `given` itself if that is one."""
    if np.ma.is_masked(given):
        raise ValueError(f"{name} has masked values: leave them out, or fill them")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    if array.dtype.kind not in kinds and array.size:
        wanted = "real numbers" if "f" in kinds else "integers"
        raise ValueError(f"{name} must hold {wanted}, not {array.dtype}: convert it first")
    return array


def points(name: str, given: ArrayLike) -> Array:
    """An (N, 2) or (N, 3) array. An empty list counts as no points in 3D."""
    array = numbers(name, given)
    if array.shape == (0,):
        return np.empty((0, 3), np.float32)
    if array.ndim != 2 or array.shape[1] not in (2, 3):
        raise ValueError(f"{name} must have the shape (N, 2) or (N, 3), not {array.shape}")
    return array


def real_type(*arrays: Array) -> RealType:
    """float32 for arrays that are all floats of no more bits, and otherwise float64."""
    is_narrow = all(array.dtype.kind == "f" and array.itemsize <= 4 for array in arrays)
    return np.float32 if is_narrow else np.float64


def copy_out(
    address: int | None, shape: tuple[int, ...], held: DTypeLike, wanted: DTypeLike
) -> Array:
    """An array of its own with the values at `address`, where they have the type `held`."""
    length = int(np.prod(shape)) * np.dtype(held).itemsize
    if not length or not address:
        return np.zeros(shape, wanted)
    memory = (ctypes.c_char * length).from_address(address)
    values = np.frombuffer(memoryview(memory), held).reshape(shape)
    if len(values) <= _ROWS_AT_ONCE:
        return values.astype(wanted)
    copy = np.empty(shape, wanted)
    for first in range(0, len(values), _ROWS_AT_ONCE):
        copy[first : first + _ROWS_AT_ONCE] = values[first : first + _ROWS_AT_ONCE]
    return copy


class Viewer:
    """Makes views of `count` rows, and keeps alive the arrays that they point at."""

    def __init__(self, count: int, dims: int, real: RealType) -> None:
        if count > MAX_ENTITIES:  # Before any array is converted.
            raise ValueError(f"there are {count} rows, and a call takes at most {MAX_ENTITIES}")
        self.count, self.dims, self.real = count, dims, real
        self._kept: list[Array] = []

    def _readable(self, array: Array, dtype: DTypeLike) -> Array:
        """A copy only if the library cannot step through the rows as they are."""
        array = array.astype(dtype, copy=False)
        step = array.strides[0]
        if not (array.flags.aligned and 0 < step <= _LONGEST_STRIDE and step % array.itemsize == 0):
            array = array.copy()
        self._kept.append(array)
        return array

    def _check_shape(self, name: str, array: Array, shape: tuple[int, ...]) -> None:
        if array.shape != shape:
            raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")

    def points(self, name: str, array: Array) -> ctypes.Array[View]:
        """A view for each axis."""
        if self.count or len(array):
            self._check_shape(name, array, (self.count, self.dims))
        array = self._readable(array, self.real)
        (step, across), address = array.strides, array.ctypes.data
        return (View * 3)(*(View(address + axis * across, step) for axis in range(self.dims)))

    def lengths(self, name: str, given: ArrayLike) -> tuple[View, bool]:
        """One number for each row, or one for all, in which case the flag is true."""
        array = numbers(name, given)
        is_one = array.ndim == 0
        if not is_one:
            self._check_shape(name, array, (self.count,))
        array = self._readable(np.atleast_1d(array), self.real)
        return View(array.ctypes.data, array.strides[0]), is_one

    def blocks(self, array: Array) -> View:
        """Several numbers for each row, side by side."""
        array = np.ascontiguousarray(self._readable(array, self.real))
        self._kept.append(array)
        return View(array.ctypes.data)

    def labels(self, name: str, given: ArrayLike | None, bits: int = 32) -> View:
        """An integer for each row, or one for all. Negative ones keep their bits, as in ~1."""
        if given is None:
            return View()
        array = numbers(name, given, "iu" if name == "excluded" else "iub")
        if array.ndim == 0:
            array = np.broadcast_to(array, self.count)
        self._check_shape(name, array, (self.count,))
        may_not_fit = array.size and 8 * array.itemsize > bits
        if may_not_fit and (int(array.min()) < -(2 ** (bits - 1)) or int(array.max()) >= 2**bits):
            raise ValueError(f"{name} has a value that does not fit in {bits} bits")
        array = self._readable(array, f"uint{bits}")
        return View(array.ctypes.data, array.strides[0])

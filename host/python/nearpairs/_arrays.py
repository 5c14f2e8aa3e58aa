"""Between NumPy's arrays and the library's views and results."""

import ctypes
import sys
from contextlib import nullcontext, suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _dlpack
from ._frameworks import detached, home_of
from ._native import MAX_BINS, MAX_ENTITIES, MAX_EXCLUSIONS, View

Array = NDArray[Any]
Reals = NDArray[np.floating[Any]]
Rows = NDArray[np.intp]
RealType = type[np.floating[Any]]

LONGEST_STRIDE = 2**32
_ROWS_AT_ONCE = 2**20  # Signal handlers run only between two copies.


def check_kind(name: str, dtype: np.dtype[Any], size: int, kinds: str) -> None:
    """Refuses values that are of none of NumPy's `kinds`."""
    if dtype.kind not in kinds and size:
        wanted = {"f": "real numbers", "b": "bools"}.get(kinds[0], "integers")
        raise ValueError(f"{name} must hold {wanted}, not {dtype}: convert it first")


def check_shape(name: str, shape: tuple[int, ...], wanted: tuple[int, ...]) -> None:
    """Refuses any other shape."""
    if shape != wanted:
        raise ValueError(f"{name} must have the shape {wanted}, not {shape}")


def check_points(name: str, shape: tuple[int, ...]) -> None:
    """Refuses all but (N, 2) and (N, 3)."""
    if len(shape) != 2 or shape[1] not in (2, 3):
        raise ValueError(f"{name} must have the shape (N, 2) or (N, 3), not {shape}")


def check_count(count: int) -> None:
    """Call it before any array is converted."""
    if count > MAX_ENTITIES:
        raise ValueError(f"there are {count} rows, and a call takes at most {MAX_ENTITIES}")


def check_fit(name: str, least: int, greatest: int, bits: int) -> None:
    """Refuses integers that neither a signed nor an unsigned type of this size holds."""
    if least < -(2 ** (bits - 1)) or greatest >= 2**bits:
        raise ValueError(f"{name} has a value that does not fit in {bits} bits")


def keys_each(shape: tuple[int, ...], count: int) -> int:
    """How many exclusion keys an array of this shape gives each of `count` entities."""
    if len(shape) not in (1, 2) or shape[0] != count or shape[1:] > (MAX_EXCLUSIONS,):
        raise ValueError(
            f"exclude must have the shape ({count}, k), where k is at most {MAX_EXCLUSIONS}, "
            f"not {shape}"
        )
    return shape[1] if len(shape) == 2 else 1


def check_keys(least: int, greatest: int) -> None:
    """Refuses what is neither a key nor -1, which as a uint32 is 2**32 - 1."""
    if least < -1 or greatest >= 2**32:
        raise ValueError(
            f"exclude has the value {least if least < -1 else greatest}: a key is from 0 to "
            "2**32 - 2, and -1 is no key"
        )


def _from_tensor(name: str, tensor: Any) -> Array:
    """Its own conversion comes first, since that may cover more, such as a sharded array."""
    if hasattr(tensor, "__array__"):
        with suppress(TypeError, RuntimeError):
            array = np.asarray(tensor)
            if array.dtype.kind != "V":  # As JAX's bfloat16 is.
                return array
    home = home_of(tensor)  # PyTorch lends only a tensor of its current GPU.
    with home.framework.current(home.ordinal) if home else nullcontext():
        return _dlpack.to_numpy(name, tensor)


def numbers(name: str, given: ArrayLike, kinds: str = "fiu") -> Array:
    """An array of one of NumPy's `kinds`, which shares the memory of `given` if it can."""
    if type(given) is np.ndarray and given.dtype.kind in kinds:
        return given
    given = detached(given)
    if hasattr(given, "__dlpack_device__") and not isinstance(given, np.ndarray):
        given = _from_tensor(name, given)
    if np.ma.is_masked(given):
        raise ValueError(f"{name} has masked values: leave them out, or fill them")
    try:
        array = np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangular array: {error}") from None
    check_kind(name, array.dtype, array.size, kinds)
    return array


def points(name: str, given: ArrayLike) -> Array:
    """An (N, 2) or (N, 3) array. An empty list counts as no points in 3D."""
    array = numbers(name, given)
    if array.shape == (0,):
        return np.empty((0, 3), np.float32)
    check_points(name, array.shape)
    return array


def bin_edges(given: ArrayLike) -> NDArray[np.float64]:
    """A packed array. The library checks that they rise."""
    edges = numbers("edges", given)
    if edges.ndim != 1 or not 2 <= len(edges) <= MAX_BINS + 1:
        raise ValueError(
            f"edges must be a row of 2 to {MAX_BINS + 1} numbers, as from numpy.linspace, not of "
            f"the shape {edges.shape}"
        )
    return np.array(edges, np.float64)


def real_type(*arrays: Array | _dlpack.Borrowed) -> RealType:
    """float32 for arrays that are all floats of no more bits, and otherwise float64."""
    is_narrow = all(array.dtype.kind == "f" and array.itemsize <= 4 for array in arrays)
    return np.float32 if is_narrow else np.float64


class _Memory(ctypes.Array[ctypes.c_char]):
    """As long as any array, since making a type for each length is slow. It keeps `owner` alive."""

    _type_, _length_ = ctypes.c_char, sys.maxsize
    owner: object


def view_at(address: int, shape: int | tuple[int, ...], held: DTypeLike, owner: object) -> Array:
    """The values at `address`, which must be valid for as long as `owner` lives."""
    memory: Any = _Memory.from_address(address)
    memory.owner = owner
    return np.ndarray(shape, held, memory)


def copy_out(
    address: int | None, shape: tuple[int, ...], held: DTypeLike, wanted: DTypeLike
) -> Array:
    """An array of its own with the values at `address`, where they have the type `held`."""
    if not address:
        return np.zeros(shape, wanted)
    values = view_at(address, shape, held, None)
    if len(values) <= _ROWS_AT_ONCE:
        return values.astype(wanted)
    copy = np.empty(shape, wanted)
    for first in range(0, len(values), _ROWS_AT_ONCE):
        copy[first : first + _ROWS_AT_ONCE] = values[first : first + _ROWS_AT_ONCE]
    return copy


class Viewer:
    """Makes views of `count` rows, and keeps alive the arrays that they point at."""

    def __init__(self, count: int, dims: int, real: RealType) -> None:
        check_count(count)
        self.count, self.dims, self.real = count, dims, real
        self._kept: list[Array] = []

    def _readable(self, array: Array, dtype: DTypeLike) -> Array:
        """A copy only if the library cannot step through the rows as they are."""
        array = array.astype(dtype, copy=False)
        step = array.strides[0]
        if not (array.flags.aligned and 0 < step <= LONGEST_STRIDE and step % array.itemsize == 0):
            array = array.copy()
        self._kept.append(array)
        return array

    def points(self, name: str, array: Array) -> ctypes.Array[View]:
        """A view for each axis."""
        if self.count or len(array):
            check_shape(name, array.shape, (self.count, self.dims))
        array = self._readable(array, self.real)
        (step, across), address = array.strides, array.ctypes.data
        return (View * 3)(*(View(address + axis * across, step) for axis in range(self.dims)))

    def lengths(self, name: str, given: ArrayLike) -> tuple[View, bool]:
        """One number for each row, or one for all, in which case the flag is true."""
        array = numbers(name, given)
        is_one = array.ndim == 0
        if not is_one:
            check_shape(name, array.shape, (self.count,))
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
        check_shape(name, array.shape, (self.count,))
        if array.size and 8 * array.itemsize > bits:
            check_fit(name, int(array.min()), int(array.max()), bits)
        array = self._readable(array, f"uint{bits}")
        return View(array.ctypes.data, array.strides[0])

    def keys(self, given: ArrayLike) -> tuple[View, int]:
        """Exclusion keys, and how many each row has."""
        array = numbers("exclude", given, "iu")
        width = keys_each(array.shape, self.count)
        if not array.size:
            return View(), 0
        if array.dtype != np.uint32:
            check_keys(int(array.min()), int(array.max()))
        array = np.require(array, np.uint32, ["C", "A"])
        self._kept.append(array)
        return View(array.ctypes.data), width

    def ids(self, given: ArrayLike) -> tuple[View, bool]:
        """64 bits for each row. The flag is true if they need an unsigned type."""
        array = numbers("ids", given, "iu")
        if np.any(array < 0):
            raise ValueError("ids cannot be negative")
        return self.labels("ids", array, bits=64), array.dtype == np.uint64

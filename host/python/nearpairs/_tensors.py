"""Between CUDA tensors and the library's views and results.

Memory crosses by DLPack, in place. Whatever must be converted or copied, the tensor's own framework
does, by functions that PyTorch, CuPy and JAX all have. There, the dtypes `int` and `float` mean 64
bits, except in JAX's default mode, which has only 32.
"""

from __future__ import annotations

import ctypes
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _arrays, _dlpack
from ._arrays import RealType
from ._cuda import Stream
from ._frameworks import Home, detached, home_of
from ._native import View

_MOST_CONSTANTS = 16
_LONGEST_COLUMN = 2**48  # In bytes. CuPy gives a negative stride as an enormous one.


def _copy(xp: Any, array: Any, dtype: Any) -> Any:
    """PyTorch has no `array`, and CuPy's `asarray` took no `copy` at first."""
    if hasattr(xp, "array"):
        return xp.array(array, dtype=dtype, copy=True)
    return xp.asarray(array, dtype=dtype, copy=True, device=array.device)  # Not its default device.


class Tensor(_dlpack.Borrowed):
    """A CUDA tensor. Later work on `stream` comes after the work that wrote it."""

    def __init__(self, name: str, array: Any, xp: Any, stream: Stream) -> None:
        self.name, self.array, self.xp, self._stream = name, detached(array), xp, stream
        super().__init__(name, self.array, stream=stream.handle)

    def like(self, array: Any) -> Tensor:
        """Another of the same framework, that stands for the same argument."""
        return Tensor(self.name, array, self.xp, self._stream)

    def readable(self, size: int, dtype: Any) -> Tensor:
        """Itself if the library can step through it by values of this size, or else a copy."""
        is_in_place = (
            self.itemsize == size
            and self.address % size == 0
            and all(0 < stride <= _LONGEST_COLUMN for stride in self.strides)
            and (not self.ndim or self.strides[0] <= _arrays.LONGEST_STRIDE)
        )
        return self if is_in_place else self.converted(dtype)

    def converted(self, dtype: Any) -> Tensor:
        """A packed copy."""
        return self.like(_copy(self.xp, self.array, dtype))


class Gpu:
    """The framework and the device of a frame's tensors, and the library's stream there."""

    def __init__(self, home: Home, stream: Stream) -> None:
        self.xp, self._current = home.framework
        self.stream = stream
        self._device = (_dlpack.CUDA, stream.ordinal)
        self._read: dict[Any, Tensor] = {}  # One for each framework.

    def current(self) -> AbstractContextManager[object]:
        """Everything else here must be called inside this."""
        return self._current(self.stream.ordinal)

    def tensor(self, name: str, given: object, kinds: str = "fiu") -> Tensor | None:
        """As `_arrays.numbers`, or None if `given` is not a CUDA tensor."""
        home = home_of(given)
        if home is None:
            return None
        if home.ordinal != self.stream.ordinal:
            raise ValueError(
                f"{name} is on CUDA device {home.ordinal}, and the index works on device "
                f"{self.stream.ordinal}: move it there"
            )
        tensor = Tensor(name, given, home.framework.xp, self.stream)
        _arrays.check_kind(name, tensor.dtype, tensor.size, kinds)
        if tensor.size:
            self._read.setdefault(tensor.xp, tensor)
        return tensor

    def finish_reading(self, arrays: object) -> None:
        """After an update: keeps its arrays alive, and makes later writes to them wait for it.

        A framework reveals its current stream only when it borrows something.
        """
        self.stream.hold(arrays)
        while self._read:
            xp, tensor = self._read.popitem()
            byte = np.dtype(np.uint8)
            xp.from_dlpack(
                _dlpack.Lent(self._device, tensor.address, (1,), byte, self.stream.precede)
            )

    def copy_out(
        self, address: int | None, shape: tuple[int, ...], held: DTypeLike, wanted: DTypeLike
    ) -> Any:
        """As `_arrays.copy_out`, from a search that has ended, into a tensor."""
        view = self.xp.from_dlpack(_dlpack.Lent(self._device, address or 0, shape, np.dtype(held)))
        copy = _copy(self.xp, view, int if wanted is np.intp else None)
        if shape[0]:
            # Our stream must wait for the copy, before it overwrites or frees the original.
            _dlpack.capsule_of(copy, stream=self.stream.handle)
        return copy


class TensorViewer:
    """As `Viewer`, for a set whose coordinates, such as `first`, are CUDA tensors."""

    def __init__(self, gpu: Gpu, first: Tensor, dims: int, real: RealType) -> None:
        self.count, self.dims, self.real = first.shape[0], dims, real
        _arrays.check_count(self.count)
        self._gpu, self._first = gpu, first
        self._kept: list[Tensor] = []

    def _view(self, tensor: Tensor) -> View:
        self._kept.append(tensor)
        return View(None, tensor.strides[0] if tensor.ndim else 0, 0, tensor.address)

    def _reals(self, tensor: Tensor) -> Tensor:
        size, dtype = (4, tensor.xp.float32) if self.real is np.float32 else (8, float)
        is_float = tensor.dtype.kind == "f"
        tensor = tensor.readable(size, dtype) if is_float else tensor.converted(dtype)
        if tensor.itemsize != size:
            raise ValueError(
                f"{tensor.name} is needed in float64, since some coordinates are integers or of "
                f"that type, and {tensor.xp.__name__} does not make it: give float32 coordinates"
            )
        return tensor

    def _misplaced(self, name: str) -> ValueError:
        return ValueError(
            f"{name} is not a CUDA tensor, and {self._first.name} is one: move it to that device"
        )

    def points(self, name: str, tensor: Tensor | _arrays.Array) -> ctypes.Array[View]:
        """A view for each axis."""
        if not isinstance(tensor, Tensor):
            raise self._misplaced(name)
        _arrays.check_shape(name, tensor.shape, (self.count, self.dims))
        tensor = self._reals(tensor)
        self._kept.append(tensor)
        (step, across), address = tensor.strides, tensor.address
        return (View * 3)(*[View(None, step, axis * across, address) for axis in range(self.dims)])

    def lengths(self, name: str, given: ArrayLike) -> tuple[View, bool]:
        """One number for each row, or one for all, in which case the flag is true."""
        tensor = self._gpu.tensor(name, given)
        if tensor is None:
            number = _arrays.numbers(name, given)
            if number.ndim:
                raise self._misplaced(name)
            return self._view(self._constant(float(number.astype(self.real)))), True
        if tensor.ndim:
            _arrays.check_shape(name, tensor.shape, (self.count,))
        return self._view(self._reals(tensor)), not tensor.ndim

    def _constant(self, value: float) -> Tensor:
        """The library wants all of a set's views on one side, so even one radius is a tensor."""
        constants, first = self._gpu.stream.constants, self._first
        if (value, self.real) not in constants:
            if len(constants) == _MOST_CONSTANTS:
                constants.clear()
            dtype = first.xp.float32 if self.real is np.float32 else float
            filled = first.xp.full_like(first.array[:1, 0], value, dtype=dtype)
            constants[value, self.real] = self._reals(first.like(filled))
        constant: Tensor = constants[value, self.real]
        return constant

    def labels(self, name: str, given: ArrayLike) -> View:
        """32 bits for each row, or for all. Of 64 bits, the low half is read in place."""
        tensor = self._gpu.tensor(name, given, "iub")
        if tensor is None or not tensor.ndim:
            number = _arrays.numbers(name, given, "iub")
            if number.ndim:
                raise self._misplaced(name)
            _arrays.check_fit(name, int(number), int(number), 32)
            first, bits = self._first, int(number.astype(np.int32))
            tensor = first.like(first.xp.full_like(first.array[:, 0], bits, dtype=first.xp.int32))
        _arrays.check_shape(name, tensor.shape, (self.count,))
        if tensor.itemsize == 8:
            signed = _copy(tensor.xp, tensor.array, int)  # PyTorch compares no uint64.
            _arrays.check_fit(name, int(tensor.xp.min(signed)), int(tensor.xp.max(signed)), 32)
        return self._view(tensor.readable(max(tensor.itemsize, 4), tensor.xp.int32))

    def keys(self, given: ArrayLike) -> tuple[View, int]:
        """Exclusion keys, and how many each row has."""
        tensor = self._gpu.tensor("exclude", given, "iu")
        if tensor is None:
            raise self._misplaced("exclude")
        width = _arrays.keys_each(tensor.shape, self.count)
        if not width:
            return View(), 0
        xp = tensor.xp
        if tensor.dtype.kind == "i" or tensor.itemsize == 8:
            signed = _copy(xp, tensor.array, int)  # PyTorch compares no uint64.
            _arrays.check_keys(int(xp.min(signed)), int(xp.max(signed)))
        view = self._view(tensor.like(_copy(xp, tensor.array, xp.int32).reshape((-1,))))
        view.stride = 4 * width
        return view, width

    def ids(self, given: ArrayLike) -> tuple[View, bool]:
        """64 bits for each row. The flag is true if they need an unsigned type."""
        tensor = self._gpu.tensor("ids", given, "iu")
        if tensor is None:
            raise self._misplaced("ids")
        _arrays.check_shape("ids", tensor.shape, (self.count,))
        xp, is_unsigned = tensor.xp, tensor.dtype.kind == "u"
        if not is_unsigned and int(xp.min(tensor.array)) < 0:
            raise ValueError("ids cannot be negative")
        wide = tensor.readable(8, int)
        if wide.itemsize == 8:
            return self._view(wide), is_unsigned and tensor.itemsize == 8
        # The framework has no 64 bits, so put a zero after each 32.
        words = xp.stack([wide.array, xp.zeros_like(wide.array)], 1)
        view = self._view(tensor.like(words.reshape((-1,))))
        view.stride = 8
        return view, is_unsigned

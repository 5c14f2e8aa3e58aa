"""DLPack, by which array libraries lend each other memory: dlpack.h 1.0 and its Python protocol."""

import ctypes
import math
from collections.abc import Callable
from ctypes import (
    POINTER,
    c_char_p,
    c_int,
    c_int32,
    c_int64,
    c_size_t,
    c_uint8,
    c_uint16,
    c_uint32,
    c_uint64,
    c_void_p,
    py_object,
)
from typing import Any

import numpy as np
from numpy.typing import NDArray

CPU, CUDA, CUDA_HOST, ROCM_HOST, CUDA_MANAGED = 1, 2, 3, 11, 13
_HOST_READS = (CPU, CUDA_HOST, ROCM_HOST, CUDA_MANAGED)
_VERSION = (1, 0)
# A capsule points at its name, so these must live for ever.
_LEGACY, _VERSIONED = b"dltensor", b"dltensor_versioned"

_INT, _UINT, _FLOAT, _BFLOAT, _COMPLEX, _BOOL = 0, 1, 2, 4, 5, 6
_CODES = {"i": _INT, "u": _UINT, "f": _FLOAT, "c": _COMPLEX, "b": _BOOL}
_DTYPES: dict[tuple[int, int], np.dtype[Any]] = {
    (_CODES[dtype.kind], 8 * dtype.itemsize): dtype
    for dtype in map(
        np.dtype,
        ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16", "b1"],
    )
} | {(_BFLOAT, 16): np.dtype("f2")}


class _Tensor(ctypes.Structure):
    """DLTensor."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class _Legacy(ctypes.Structure):
    """DLManagedTensor."""

    _fields_ = (("tensor", _Tensor), ("manager", c_void_p), ("deleter", c_void_p))


class _Versioned(ctypes.Structure):
    """DLManagedTensorVersioned."""

    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("tensor", _Tensor),
    )


def _python_function(name: str, *types: Any) -> Any:
    """With a prototype of our own, since all packages share those of `pythonapi`."""
    return ctypes.PYFUNCTYPE(*types)((name, ctypes.pythonapi))


_new_capsule = _python_function("PyCapsule_New", py_object, c_void_p, c_char_p, c_void_p)
_is_capsule = _python_function("PyCapsule_IsValid", c_int, py_object, c_char_p)
_pointer_in = _python_function("PyCapsule_GetPointer", c_void_p, py_object, c_char_p)
_calloc = _python_function("PyMem_RawCalloc", c_void_p, c_size_t, c_size_t)
_FREE = ctypes.cast(ctypes.pythonapi.PyMem_RawFree, c_void_p).value


def capsule_of(array: Any, **options: Any) -> object:
    """A versioned capsule or, from a library that predates those, a legacy one."""
    try:
        return array.__dlpack__(max_version=_VERSION, **options)
    except TypeError:
        return array.__dlpack__(**options)


class Borrowed:
    """Another library's array, whose memory is valid for as long as this lives.

    The capsule is kept and not consumed, so its own destructor calls the deleter. Strides are in
    bytes. NumPy has no bfloat16, so for that `dtype` is float16 and `is_bfloat` is true.
    """

    def __init__(self, name: str, array: Any, **options: Any) -> None:
        try:
            self._capsule = capsule = capsule_of(array, **options)
        except BufferError as error:
            raise ValueError(f"{name} cannot be read through DLPack: {error}") from error
        if _is_capsule(capsule, _VERSIONED):
            managed = _Versioned.from_address(_pointer_in(capsule, _VERSIONED))
            if managed.major != _VERSION[0]:
                raise ValueError(f"{name} has DLPack {managed.major}, and only 0 and 1 are known")
            tensor = managed.tensor
        elif _is_capsule(capsule, _LEGACY):
            tensor = _Tensor.from_address(_pointer_in(capsule, _LEGACY))
        else:
            raise ValueError(f"the __dlpack__ of {name} gives no unused DLPack capsule")
        dtype = _DTYPES.get((tensor.code, tensor.bits))
        if dtype is None or tensor.lanes != 1:
            kind = getattr(array, "dtype", f"DLPack's type {tensor.code}")
            raise ValueError(f"{name} holds {kind}, which cannot be read: convert it first")
        self.dtype, self.itemsize, self.is_bfloat = dtype, dtype.itemsize, tensor.code == _BFLOAT
        self.device_type: int = tensor.device_type
        self.address: int = (tensor.data or 0) + tensor.byte_offset
        self.ndim: int = tensor.ndim
        self.shape: tuple[int, ...] = tuple(tensor.shape[: self.ndim])
        steps = tensor.strides[: self.ndim] if tensor.strides else _row_major(self.shape)
        self.strides: tuple[int, ...] = tuple([step * self.itemsize for step in steps])

    @property
    def size(self) -> int:
        """The number of values."""
        return math.prod(self.shape)

    @property
    def __array_interface__(self) -> dict[str, Any]:
        return {
            "version": 3,
            "data": (self.address, True),
            "shape": self.shape,
            "strides": self.strides,
            "typestr": self.dtype.str,
        }


def _row_major(shape: tuple[int, ...]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def to_numpy(name: str, array: Any) -> NDArray[Any]:
    """A view of host memory, or a copy of a device's. bfloat16 becomes float32."""
    if array.__dlpack_device__()[0] in (CPU, CUDA_HOST, ROCM_HOST):
        borrowed = Borrowed(name, array)
    else:
        try:
            borrowed = Borrowed(name, array, dl_device=(CPU, 0))
        except TypeError:
            raise ValueError(
                f"{name} is needed on the host, and its library is too old to send it there "
                "through DLPack: copy it first"
            ) from None
    if borrowed.device_type not in _HOST_READS:
        raise ValueError(f"{name} is needed on the host, and its library left it on the device")
    values = np.asarray(borrowed) if borrowed.size else np.empty(borrowed.shape, borrowed.dtype)
    if borrowed.is_bfloat:  # It is the upper half of a float32.
        return np.asarray(values.view(np.uint16) * np.uint32(2**16), np.uint32).view(np.float32)
    return values


class Lent:
    """Packed memory for a library's `from_dlpack`. The lender must keep it valid while it is read.

    `on_stream` gets the stream that will read it, and must make that wait for any writer.
    """

    def __init__(
        self,
        device: tuple[int, int],
        address: int,
        shape: tuple[int, ...],
        dtype: np.dtype[Any],
        on_stream: Callable[[int | None], None] | None = None,
    ) -> None:
        self._device, self._address, self._shape, self._dtype = device, address, shape, dtype
        self._on_stream = on_stream

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        if copy or dl_device not in (None, self._device):
            raise BufferError("this memory can only be lent where it is")
        if self._on_stream:
            self._on_stream(stream)
        # The deleter is C's `free`, since it may be called on any thread, even after Python has
        # ended. So the struct, the shape and the strides are one block.
        is_versioned = max_version is not None and max_version[0] >= _VERSION[0]
        struct = _Versioned if is_versioned else _Legacy
        ndim = len(self._shape)
        block = _calloc(1, ctypes.sizeof(struct) + 2 * ndim * ctypes.sizeof(c_int64))
        if not block:
            raise MemoryError("there is no memory for a DLPack capsule")
        managed = struct.from_address(block)
        managed.deleter = _FREE
        if is_versioned:
            managed.major, managed.minor = _VERSION
        shape = (c_int64 * ndim).from_address(block + ctypes.sizeof(struct))
        strides = (c_int64 * ndim).from_address(ctypes.addressof(shape) + ctypes.sizeof(shape))
        shape[:], strides[:] = [*self._shape], [*_row_major(self._shape)]
        code, bits = _CODES[self._dtype.kind], 8 * self._dtype.itemsize
        managed.tensor = _Tensor(self._address, *self._device, ndim, code, bits, 1, shape, strides)
        return _new_capsule(block, _VERSIONED if is_versioned else _LEGACY, None)

"""A tiny framework of CUDA arrays, on the stand-in driver, which runs a stream only if it must.

Plain copies are queued on the current stream, as a real framework's are, so they show any missing
order between streams. NumPy computes everything else, after a wait. Like PyTorch, it lends only
arrays of the current device that need no gradient. With `has_64_bits` off, it is like JAX.
"""

import contextlib
import ctypes
import struct
import types
from ctypes import byref, c_size_t, c_uint64, c_void_p

import numpy as np

float32, int32 = np.float32, np.int32
has_64_bits = True
is_versioned = True
loans = []  # Every capsule that it has made.

_driver = ctypes.CDLL("libcuda.so.1")
_current = types.SimpleNamespace(device=0, stream=1)
_contexts = {}
_KINDS = "iuf??cb"  # By DLPack's code.
_TENSOR = "PiiiBBHPPQ"
_CALLBACK = ctypes.CFUNCTYPE(None, c_void_p)


def _python(name, *types):
    return ctypes.PYFUNCTYPE(*types)((name, ctypes.pythonapi))


def call(function, *arguments, device=None):
    """A function of the driver. The thread has a context only during the call."""
    device = _current.device if device is None else device
    if device not in _contexts:
        _contexts[device] = c_void_p()
        assert _driver.cuInit(0) == 0
        assert _driver.cuDevicePrimaryCtxRetain(byref(_contexts[device]), device) == 0
    assert _driver.cuCtxPushCurrent_v2(_contexts[device]) == 0
    error = getattr(_driver, function)(*arguments)
    assert _driver.cuCtxPopCurrent_v2(byref(c_void_p())) == 0
    assert error == 0 or function == "cuStreamQuery", f"{function}: {error}"
    return error


def waits():
    """How often anyone has waited for a device, or polled it."""
    return (ctypes.c_long * 2).in_dll(_driver, "stand_in")[1]


@contextlib.contextmanager
def _using(**settings):
    before = vars(_current).copy()
    vars(_current).update(settings)
    try:
        yield
    finally:
        vars(_current).update(before)


cuda = types.SimpleNamespace(device=lambda ordinal: _using(device=ordinal))


def side_stream():
    stream = c_void_p()
    call("cuCtxSynchronize")
    call("cuStreamCreate", byref(stream), 1)
    return _using(stream=stream.value)


class _Memory:
    def __init__(self, size):
        pointer, self.device = c_uint64(), _current.device
        call("cuMemAlloc_v2", byref(pointer), c_size_t(size or 1))
        self.address = pointer.value


class Loan:
    """A capsule. `was_idle` tells if its borrower's stream had ended at the deleter's call."""

    watches = False
    _is_unused = _python("PyCapsule_IsValid", ctypes.c_int, c_void_p, ctypes.c_char_p)

    def __init__(self, array, address, device, stream, versioned):
        self.array, self.stream, self.deletions, self.was_idle = array, stream, 0, None
        self.name = b"dltensor_versioned" if versioned else b"dltensor"
        self._callbacks = deleter, destructor = _CALLBACK(self._delete), _CALLBACK(self._destroy)
        steps = [stride // array.dtype.itemsize for stride in array.strides]
        self._sizes = np.array([*array.shape, *steps, 0], np.int64)
        shape, ndim, offset = self._sizes.ctypes.data, len(steps), 256 if address else 0
        kind = _KINDS.index(array.dtype.kind), 8 * array.dtype.itemsize, 1
        tensor = address - offset, *device, ndim, *kind, shape, shape + 8 * ndim, offset
        owner = 0, ctypes.cast(deleter, c_void_p).value
        self._block = ctypes.create_string_buffer(
            struct.pack("IIPPQ" + _TENSOR, 1, 1, *owner, 0, *tensor)
            if versioned
            else struct.pack(_TENSOR + "PP", *tensor, *owner)
        )
        self._destructor = destructor
        loans.append(self)
        _python("Py_IncRef", None, ctypes.py_object)(self)  # A capsule may outlive this module.

    def capsule(self):
        new = _python("PyCapsule_New", ctypes.py_object, c_void_p, ctypes.c_char_p, _CALLBACK)
        return new(ctypes.addressof(self._block), self.name, self._destructor)

    def _destroy(self, capsule):
        if self._is_unused(capsule, self.name):
            self._delete(None)

    def _delete(self, _):
        self.deletions += 1
        if self.watches:
            self.was_idle = call("cuStreamQuery", c_void_p(self.stream)) == 0


class _Interface:
    def __init__(self, address, shape, strides, dtype):
        members = {"shape": shape, "strides": strides, "typestr": np.dtype(dtype).str}
        self.__array_interface__ = {"version": 3, "data": (address, False), **members}


class Array:
    """`_view` is a NumPy array at the device's address, whose values the host must never touch."""

    requires_grad = False

    def __init__(self, view, device):
        self._view, self.device, self.address = view, device, view.ctypes.data
        self.shape, self.strides, self.dtype = view.shape, view.strides, view.dtype

    def __len__(self):
        return self.shape[0]

    def __int__(self):
        return int(self.get())

    def __array__(self, *_, **__):
        raise TypeError("a toy array is not on the host")

    def __getitem__(self, key):
        if isinstance(key, Array):
            return put(self.get()[key.get()])
        return Array(self._view[(*np.index_exp[key], ...)], self.device)

    def __setitem__(self, _, other):
        size, stream = c_size_t(self._view.nbytes), c_void_p(_current.stream)
        assert self._view.flags.c_contiguous and other._view.flags.c_contiguous
        call("cuMemcpyDtoDAsync_v2", c_uint64(self.address), c_uint64(other.address), size, stream)

    @property
    def T(self):
        return Array(self._view.T, self.device)

    def reshape(self, shape):
        if self._view.flags.c_contiguous:
            return Array(self._view.reshape(shape), self.device)
        return put(self.get().reshape(shape))

    def detach(self):
        return Array(self._view, self.device)

    def get(self):
        if not self._view.size:
            return np.empty(self.shape, self.dtype)
        spans = [(length - 1) * stride for length, stride in zip(self.shape, self.strides)]
        low = sum(span for span in spans if span < 0)
        host = np.empty(sum(map(abs, spans)) + self.dtype.itemsize, np.uint8)
        places = c_void_p(host.ctypes.data), c_uint64(self.address + low), c_size_t(host.size)
        call("cuMemcpyDtoHAsync_v2", *places, c_void_p(_current.stream), device=self.device)
        return np.ndarray(self.shape, self.dtype, host, -low, self.strides).copy()

    def __dlpack_device__(self):
        return 2, self.device

    def __dlpack__(self, *, stream=None, **options):
        if options and not is_versioned:
            raise TypeError("__dlpack__() got an unexpected keyword argument")
        if self.requires_grad:
            raise BufferError("it needs a gradient")
        if self.device != _current.device:
            raise BufferError("it is not on the current device")
        if options.get("dl_device") == (1, 0):
            host = self.get()
            return Loan(host, host.ctypes.data, (1, 0), None, True).capsule()
        event = c_void_p()
        call("cuEventCreate", byref(event), 2)
        call("cuEventRecord", event, c_void_p(_current.stream))
        call("cuStreamWaitEvent", c_void_p(stream), event, 0)
        call("cuEventDestroy_v2", event)
        address = self.address if self._view.size else 0
        return Loan(self, address, (2, self.device), stream, "max_version" in options).capsule()


def _narrowed(dtype):
    dtype = np.dtype(dtype)
    return dtype if has_64_bits or dtype.itemsize < 8 else np.dtype(f"{dtype.kind}4")


def _empty(shape, dtype):
    """Its memory is never freed, since that would wait for every stream."""
    memory = _Memory(int(np.prod(shape)) * np.dtype(dtype).itemsize)
    return Array(np.asarray(_Interface(memory.address, shape, None, dtype)), memory.device)


def put(values):
    values = np.array(values, _narrowed(np.asarray(values).dtype), order="C")
    array = _empty(values.shape, values.dtype)
    places = c_uint64(array.address), c_void_p(values.ctypes.data), c_size_t(values.nbytes)
    call("cuMemcpyHtoDAsync_v2", *places, c_void_p(_current.stream))
    return array


def asarray(array, dtype=None, copy=None, device=None):
    assert device in (None, _current.device)
    if isinstance(array, np.ndarray):
        return put(array)
    dtype = _narrowed(dtype or array.dtype)
    if dtype != array.dtype or not array._view.flags.c_contiguous:
        return put(array.get().astype(dtype))
    if not copy:
        return array
    other = _empty(array.shape, dtype)
    other[...] = array
    return other


def from_dlpack(lender):
    kind, device = lender.__dlpack_device__()
    options = {"max_version": (1, 0), "copy": None} if is_versioned else {}
    capsule = lender.__dlpack__(stream=_current.stream, **options)
    name, layout = (b"dltensor_versioned", "IIPPQ") if is_versioned else (b"dltensor", "")
    pointer = _python("PyCapsule_GetPointer", c_void_p, ctypes.py_object, ctypes.c_char_p)
    block, layout = pointer(capsule, name), layout + _TENSOR + ("" if is_versioned else "PP")
    members = struct.unpack(layout, ctypes.string_at(block, struct.calcsize(layout)))
    tensor, deleter = (members[5:], members[3]) if is_versioned else (members[:-2], members[-1])
    address, *place, ndim, code, bits, lanes, shape, steps, offset = tensor
    assert place == [kind, device] == [2, _current.device] and lanes == 1 and address
    shape, steps = ((ctypes.c_int64 * ndim).from_address(at)[:] for at in (shape, steps))
    strides, dtype = tuple(step * bits // 8 for step in steps), f"{_KINDS[code]}{bits // 8}"
    _CALLBACK(deleter)(block)
    view = np.asarray(_Interface(address + offset, tuple(shape), strides, dtype))
    return asarray(Array(view, device))


def broadcast_to(array, shape):
    return Array(np.broadcast_to(array._view, shape), array.device)


def _on_host(value):
    if isinstance(value, list):
        return [_on_host(one) for one in value]
    return value.get() if isinstance(value, Array) else value


def _by_numpy(function):
    return lambda *arguments, **options: put(function(*map(_on_host, arguments), **options))


for _name in "cumsum", "full_like", "max", "min", "ones_like", "stack", "where", "zeros_like":
    globals()[_name] = _by_numpy(getattr(np, _name))
for _name in "__add__", "__sub__", "__mul__", "__lt__":
    setattr(Array, _name, _by_numpy(getattr(np.ndarray, _name)))

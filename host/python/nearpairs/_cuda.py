"""What the package needs of CUDA itself: NVRTC from pip, order between streams, and scratch memory."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import byref, c_int, c_size_t, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_DISABLE_TIMING = 2
_LEGACY_STREAM, _NO_STREAM = 1, -1  # In DLPack. The driver knows the first by that number too.

# Under the package `nvidia`. NVRTC opens its builtins by name, so they must be loaded too.
_NVRTC_FILES = (
    ("cu*/bin/**/nvrtc-builtins64_*.dll", "cu*/bin/**/nvrtc64_*_0.dll")
    if sys.platform == "win32"
    else ("cu*/lib/libnvrtc-builtins.so.*", "cu*/lib/libnvrtc.so.*")
)


@cache
def load_nvrtc_from_pip() -> None:
    """Once a file is loaded, the library's own search for it by name succeeds."""
    package = find_spec("nvidia")
    for folder in (package and package.submodule_search_locations) or ():
        for pattern in _NVRTC_FILES:
            for file in Path(folder).glob(pattern):
                with suppress(OSError):  # The library will say if it finds none that works.
                    ctypes.CDLL(str(file))


class Stream:
    """The stream of a library's context, and the borrowed arrays that its kernels may be reading.

    It lasts as long as its context does, which is for good unless the device is lost.
    """

    def __init__(self, handle: int) -> None:
        self.handle = handle
        self.constants: dict[tuple[float, type], Any] = {}  # Arrays of one value, by it and type.
        self._held: object = None
        self._driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
        self._context, self._event, device = c_void_p(), c_void_p(), c_int()
        _check(
            "cuStreamGetCtx", self._driver.cuStreamGetCtx(c_void_p(handle), byref(self._context))
        )
        self._call("cuCtxGetDevice", byref(device))
        self._call("cuEventCreate", byref(self._event), _DISABLE_TIMING)
        self.ordinal = device.value

    def _call(self, function: str, *arguments: object) -> None:
        """The thread may have any CUDA context, or none, and gets it back."""
        driver = self._driver
        _check("cuCtxPushCurrent", driver.cuCtxPushCurrent_v2(self._context))
        try:
            _check(function, getattr(driver, function)(*arguments))
        finally:
            driver.cuCtxPopCurrent_v2(byref(c_void_p()))

    def wait(self) -> None:
        """Returns once the work that is on the stream now has ended."""
        self._call("cuStreamSynchronize", c_void_p(self.handle))

    @contextmanager
    def scratch(self, size: int) -> Iterator[c_void_p]:
        """This many bytes on the device, for work that is put on the stream inside the block."""
        pointer = c_void_p()
        self._call("cuMemAlloc_v2", byref(pointer), c_size_t(size or 1))
        try:
            yield pointer
        finally:
            self.wait()
            self._call("cuMemFree_v2", pointer)

    def hold(self, arrays: object) -> None:
        """Keeps them alive, until `release`, for the work that is on the stream now."""
        self._held = arrays
        self._call("cuEventRecord", self._event, c_void_p(self.handle))

    def precede(self, other: int | None) -> None:
        """Makes a stream, as DLPack names it, wait for the work that preceded the last `hold`."""
        if other != _NO_STREAM:
            self._call("cuStreamWaitEvent", c_void_p(other or _LEGACY_STREAM), self._event, 0)

    def release(self) -> None:
        """Waits until the held arrays have been read, and lets go of them."""
        if self._held is not None:
            with suppress(RuntimeError):  # A device that has failed reads no more.
                self._call("cuEventSynchronize", self._event)
            self._held = None


def _check(function: str, error: int) -> None:
    if error:
        raise RuntimeError(f"{function} failed with CUDA error {error}")

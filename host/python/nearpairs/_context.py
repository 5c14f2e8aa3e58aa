"""The library's objects: who owns them, and what becomes of them in a fork."""

import os
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from ctypes import byref, c_void_p
from numbers import Integral, Real
from typing import ClassVar, Literal

from . import _native
from ._cuda import Stream, load_nvrtc_from_pip
from ._loans import Lender
from ._native import library
from ._worker import Worker

_ERRORS: dict[int, type[Exception]] = {
    _native.ERROR_ARGUMENT: ValueError,
    _native.ERROR_ENTITY: ValueError,
    _native.ERROR_MEMORY: MemoryError,
}

# Each context has a thread pool of its own, so only this many at a time get one without asking.
_MOST_DEFAULT_POOLS = 8

_AFTER_FORK = (
    "{} does not work after a fork, and the parent process has used it: ask for "
    "backend='cpu', or start processes with the 'spawn' method"
)


def option(name: str, value: str, choices: dict[str, int]) -> int:
    """The library's number for a word."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} is {value!r}, not one of {', '.join(map(repr, choices))}")
    return choices[value]


def byte_count(name: str, value: float | None) -> int:
    """The library's number for a limit, where zero means none."""
    if value is None:
        return 0
    if isinstance(value, bool) or not isinstance(value, Real) or not value >= 1:
        raise ValueError(f"{name} must be a positive number of bytes or None, not {value!r}")
    return int(min(value, 2**62))


def positive_integer(name: str, value: int, most: int) -> int:
    """Refuses anything else, since ctypes would silently wrap it."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise ValueError(f"{name} must be an integer from 1 to {most}, not {value!r}")
    return int(value)


def thread_count(value: int | str) -> int:
    """The library's number for `threads`."""
    if type(value) is int and 1 <= value <= _native.MAX_THREADS:  # The test of Integral is slow.
        return value
    if isinstance(value, str) and value == "all":
        return int(library.npr_host_cores())
    most = _native.MAX_THREADS
    if isinstance(value, bool) or not isinstance(value, Integral) or not 1 <= int(value) <= most:
        raise ValueError(f"threads must be 'all' or an integer from 1 to {most}, not {value!r}")
    return int(value)


def set_cache(folder: str | os.PathLike[str] | bool) -> None:
    """Sets where indexes that are made from now on keep a device's built programs.

    False turns the cache off. True is the default: the folder in the environment variable
    NEARPAIRS_CACHE, which may be "off", or else "nearpairs" in the user's cache folder. pocl has a
    cache of its own, and gets this one only if a folder is named. A cache that is stale, damaged or
    unwritable costs only time.
    """
    if isinstance(folder, bool):
        Context.cache = folder
        return
    path = os.fsencode(folder) if isinstance(folder, str | os.PathLike) else b""
    if not path or b"\0" in path:
        raise ValueError(f"the cache must be a folder's path, True or False, not {folder!r}")
    Context.cache = os.path.abspath(path)


class Context:
    """An npr_context.

    Idle ones are kept, since a device takes long to build its kernels. Those that may have threads
    are not, so that no thread outlives its index.
    """

    cache: ClassVar[bytes | bool] = True  # As for `set_cache`.
    _idle: ClassVar[dict[tuple[str, str | None, int, bytes | bool], list["Context"]]] = {}
    _opencl_process: ClassVar[int | None] = None  # The one that started the driver's threads.
    _cuda_process: ClassVar[int | None] = None
    _default_pools: ClassVar[weakref.WeakSet["Context"]] = weakref.WeakSet()

    def __init__(
        self, backend: str, device: str | None, memory_limit: int, threads: int | None = 1
    ) -> None:
        """With `threads` of None, it has the allowed cores unless too many others have."""
        cache = self.cache
        self._key = (backend, device, memory_limit, cache)
        self._is_reusable = threads == 1
        self._has_default_threads = threads is None
        self.threads = threads or self._claim_cores()
        self.memory_limit = memory_limit
        self.handle = c_void_p()
        options = _native.ContextOptions(
            backend=_native.BACKENDS[backend],
            device=None if device is None else device.encode(),
            memory_limit=memory_limit,
            threads=self.threads,
            cache_folder=None if isinstance(cache, bool) else cache,
            no_cache=not cache,
        )
        info = _native.DeviceInfo()
        try:
            self.check(library.npr_context_create(byref(options), byref(self.handle)))
            if self.message:
                warnings.warn(self.message, RuntimeWarning, stacklevel=5)
            self.check(library.npr_context_describe(self.handle, byref(info)))
            stream = library.npr_cuda_context_stream(self.handle)
            self.stream = Stream(stream) if stream else None  # None unless it is on CUDA.
        except BaseException:
            library.npr_context_destroy(self.handle)
            raise
        if self.stream:
            Context._cuda_process = os.getpid()
        # A result that owned a search on a device would keep the device's memory and kernels too,
        # and under a limit it would leave less for the next.
        self.may_lend = self.backend == "cpu" and not memory_limit
        self.device_bytes: int = info.memory_bytes
        self.leaves_for_float64 = backend == "auto" and device is None and not info.has_float64

    def _claim_cores(self) -> int:
        # Joining before counting keeps the bound with no lock, which a fork could leave held.
        self._default_pools.add(self)
        if len(self._default_pools) <= _MOST_DEFAULT_POOLS:
            return thread_count("all")
        self._default_pools.discard(self)
        return 1

    @classmethod
    def _opencl_is_orphaned(cls) -> bool:
        return cls._opencl_process not in (None, os.getpid())

    @classmethod
    def _cuda_is_orphaned(cls) -> bool:
        return cls._cuda_process not in (None, os.getpid())

    @classmethod
    def borrow(cls, backend: str, device: str | int | None, memory_limit: int) -> "Context":
        """A context that is the caller's alone until it is given back."""
        option("backend", backend, _native.BACKENDS)
        name = None if device is None else str(device)
        if backend == "cuda":
            if cls._cuda_is_orphaned():
                raise RuntimeError(_AFTER_FORK.format("CUDA"))
            load_nvrtc_from_pip()
            name = name or "0"
        elif backend != "cpu" and not cls._opencl_is_orphaned():
            cls._opencl_process = os.getpid()
        elif backend == "auto" and name is None:
            backend = "cpu"
        elif backend != "cpu":
            raise RuntimeError(_AFTER_FORK.format("OpenCL"))
        try:
            return cls._idle.get((backend, name, memory_limit, cls.cache), []).pop()
        except IndexError:
            return cls(backend, name, memory_limit)

    @classmethod
    def borrow_c_path(cls, memory_limit: int, threads: int | None) -> "Context":
        """As `borrow`, with `threads` as for the constructor."""
        if threads == 1:
            return cls.borrow("cpu", None, memory_limit)
        return cls("cpu", None, memory_limit, threads)

    def pause(self) -> None:
        """Ends its threads, and lets another context have the cores by default."""
        if not self._is_reusable:
            library.npr_context_end_threads(self.handle)
            self._default_pools.discard(self)

    def resume(self) -> bool:
        """After `pause`. False if a new context would now get another number of threads."""
        return not self._has_default_threads or self._claim_cores() == self.threads

    def give_back(self) -> None:
        """Its objects must be destroyed first."""
        if self._is_reusable:
            self._idle.setdefault(self._key, []).append(self)
        else:
            library.npr_context_destroy(self.handle)
            self._default_pools.discard(self)

    @property
    def backend(self) -> Literal["cpu", "opencl", "cuda"]:
        """Where the work runs."""
        if self.stream:
            return "cuda"
        return "opencl" if library.npr_cl_queue(self.handle) else "cpu"

    @property
    def is_orphaned(self) -> bool:
        """True if any call that reaches its device would hang or fail."""
        if self.stream:
            return self._cuda_is_orphaned()
        return self._opencl_is_orphaned() and self.backend == "opencl"

    @property
    def message(self) -> str:
        """npr_message."""
        return str(library.npr_message(self.handle).decode(errors="replace"))

    def check(self, status: int) -> None:
        """Raises the library's message, unless the status is NPR_OK."""
        self._is_reusable &= status != _native.ERROR_DEVICE_LOST
        if status:
            message = self.message.replace("NPR_IMAGES_ALL", 'images="all"')
            raise _ERRORS.get(status, RuntimeError)(message)


class Objects:
    """Two sets, a search and a history, on a borrowed context. Use them only inside `turn`.

    A Verlet list has a further search and history, which are NULL until it is first asked for.
    Graphs have those of the `lender`.
    """

    def __init__(self, context: Context, options: _native.SetOptions, threads: int | None) -> None:
        """`threads` is for the C path, if the work is there now or moves there later."""
        self._options = options
        self._threads = threads
        self._lock = threading.Lock()
        self._process = os.getpid()
        self._has_shapes = False
        self.last_sets: Sequence[_native.Shapes] = ()  # Their views may point at nothing now.
        if threads != 1 and context.backend == "cpu":
            context.give_back()  # It has shown that the work is on the C path, but has one thread.
            context = Context.borrow_c_path(context.memory_limit, threads)
        self._create(context)

    def _create(self, context: Context) -> None:
        self.context = context
        self._second_key: object = None
        self.worker = Worker(context.handle)
        self.lender = Lender(context)
        self._handles = [c_void_p() for _ in range(6)]
        self.first, self.second, self.search, self.history = self._handles[:4]
        self.verlet_search, self.verlet_history = self._handles[4:]
        self._release = weakref.finalize(
            self, self._collect, self._lock, self.worker, context, self.lender, *self._handles
        )
        self._release.atexit = False  # A daemon thread may still be searching.
        for handle in self.first, self.second:
            context.check(
                library.npr_set_create(context.handle, byref(self._options), byref(handle))
            )
        context.check(library.npr_search_create(context.handle, byref(self.search)))
        context.check(library.npr_history_create(context.handle, byref(self.history)))

    @classmethod
    def _collect(
        cls,
        lock: threading.Lock,
        worker: Worker,
        context: Context,
        lender: Lender,
        *handles: c_void_p,
    ) -> None:
        # With its owner gone, these are in use only if a fork cut a thread's work short.
        if not (context.is_orphaned or lock.locked() or worker.is_busy):
            cls._destroy(context, lender, *handles)

    @staticmethod
    def _destroy(context: Context, lender: Lender, *handles: c_void_p) -> None:
        first, second, search, history, verlet_search, verlet_history = handles
        if context.stream:
            context.stream.release()
        library.npr_search_destroy(search)
        library.npr_search_destroy(verlet_search)
        library.npr_history_destroy(history)
        library.npr_history_destroy(verlet_history)
        library.npr_set_destroy(first)
        library.npr_set_destroy(second)
        lender.close()

    def _dispose(self) -> None:
        self.worker.cancel()
        self._destroy(self.context, self.lender, *self._handles)

    def _move_to(self, context: Context) -> None:
        self._release.detach()
        self._dispose()
        self._create(context)

    def renew_verlet_list(self) -> None:
        """Gives it a new search and an empty history."""
        for handle, create, destroy in (
            (self.verlet_search, library.npr_search_create, library.npr_search_destroy),
            (self.verlet_history, library.npr_history_create, library.npr_history_destroy),
        ):
            old, handle.value = c_void_p(handle.value), None
            destroy(old)
            self.context.check(create(self.context.handle, byref(handle)))

    def follow(self, ordinal: int) -> None:
        """Moves the work to this CUDA device, unless earlier shapes have settled where it is."""
        stream = self.context.stream
        if not self._has_shapes and (stream is None or stream.ordinal != ordinal):
            self._move_to(Context.borrow("cuda", ordinal, self.context.memory_limit))

    def _admit_type(self, is_float64: bool) -> None:
        """Left to itself, the library would move a context that lacks float64 to the C path for
        good, and so take the GPU from all that borrow it later.
        """
        if self.context.leaves_for_float64 and is_float64 and not self._has_shapes:
            self._move_to(Context.borrow_c_path(self.context.memory_limit, self._threads))

    def update(self, sets: Sequence[_native.Shapes], second_key: object = None) -> None:
        """Gives shapes to the first set, and perhaps to the second, unless that has them already:
        a `second_key` says so by being equal to the last.
        """
        self._admit_type(bool(sets[0].type))
        self.last_sets = sets
        if second_key is not None and second_key == self._second_key:
            sets = sets[:1]
        self._second_key = None
        for handle, shapes in zip((self.first, self.second), sets, strict=False):
            self.context.check(library.npr_set_update(handle, byref(shapes)))
            self._has_shapes = True
        self._second_key = second_key

    def prepare(self, features: _native.Features) -> None:
        self._admit_type(bool(features.type))
        self.context.check(library.npr_context_prepare(self.context.handle, byref(features)))

    @contextmanager
    def turn(self, *, settles: bool = True) -> Iterator[None]:
        """Waits for other threads and, if it `settles`, for the end of an interrupted search.

        It refuses to go on where a call would crash or hang.
        """
        if self._process != os.getpid() and (self._lock.locked() or self.worker.is_busy):
            raise RuntimeError("another thread was using this index when the process forked")
        self._process = os.getpid()
        with self._lock:
            if not self._release.alive:
                raise ValueError("the index is closed")
            if self.context.is_orphaned:
                raise RuntimeError(_AFTER_FORK.format("CUDA" if self.context.stream else "OpenCL"))
            if settles and self.worker.is_busy:
                self.worker.cancel()
            yield

    def close(self) -> None:
        """Waits for another thread's turn. It may be called again."""
        with suppress(ValueError, RuntimeError), self.turn(settles=False):
            self._release.detach()
            if self.worker.is_busy:  # Waiting would hold up the exception that interrupted it.
                threading.Thread(target=self._dispose).start()
            else:
                self._dispose()

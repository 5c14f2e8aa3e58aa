"""Running a search within the memory that there is, and so that it can be interrupted.

A worker would slow a small search. So one that can be long only by having many pairs is first tried
without it, and given up if it has that many.
"""

import time
from ctypes import byref, c_void_p
from functools import lru_cache

import numpy as np

from . import _native
from ._arrays import RealType
from ._context import Objects
from ._native import CudaOutput, Request, Result, library
from ._shapes import Layout
from ._worker import search_by_polling

FEW_TESTS = 2**29  # The C path makes this many, or stores the next, in well under a second.
_FEW_PAIRS = 2**23
# The library lists the ghost atoms near each shape before it counts any pair, so `max_pairs` does
# not keep such a search brief. It lists this many in well under a second.
FEW_CANDIDATES = 2**25
_MACHINE_SHARE = 0.9  # Of the memory that is left.
_LOOKS_A_SECOND = 10
_ARRAYS = {name for name, kind in CudaOutput._fields_ if kind is c_void_p} - {"summary"}


@lru_cache(maxsize=1)
def _memory_left(_moment: int) -> int:
    return int(_MACHINE_SHARE * library.npr_host_memory_left())


def _bytes_for_a_pair(request: Request, real: RealType) -> int:
    """In the library's buffers and in the arrays that are made of them."""
    time_bytes = 2 * np.dtype(real).itemsize if request.times else 0
    pair = (16 if request.sorted else 8) + time_bytes * (2 if request.lists else 1)
    if request.history:
        return pair + 37 + 41  # A slot, an event and the history's copy; the arrays of Contacts.
    if not (request.lists or request.queries):
        return pair + 16
    entry = 12 + 2 * np.dtype(real).itemsize * request.distances + 36 * request.shifts
    if request.vectors:
        entry += 2 * (16 + 3 * np.dtype(real).itemsize) - 20  # Its shifts are copied only once.
    has_both_ends = request.lists == _native.LISTS_FULL and not (
        request.against or request.max_neighbours
    )
    return int(pair + entry * (2 if has_both_ends else 1))


class Searcher:
    """Use it only inside a turn of its objects."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._last_pairs = self._last_max_pairs = 0
        self.result = Result()  # Of the last search, even if an exception kept it from its caller.
        self._set_bytes = self._pair_bytes = 0

    @property
    def bytes_held(self) -> int:
        """By the library, after the last search."""
        return self._set_bytes + self._pair_bytes + sum(self._objects.lender.sizes.values())

    def _room(self, layout: Layout) -> tuple[int, str]:
        """The bytes that a result may take, and what bounds them."""
        context = self._objects.context
        if layout.gpu:
            left, bound = int(_MACHINE_SHARE * context.device_bytes), "the device has room for"
        else:
            # The search reuses the memory of its last pairs.
            left = _memory_left(int(time.monotonic() * _LOOKS_A_SECOND)) + 8 * self._last_pairs
            bound = "the machine has room for"
        limit = context.memory_limit
        return (limit, "memory_limit is") if 0 < limit < left else (left, bound)

    def forget_bound(self) -> None:
        """The next search for candidates works out afresh how many fit."""
        self._last_max_pairs = 0

    def check_room(self, layout: Layout, what: str, count: int, each: int) -> None:
        """Raises MemoryError unless `count` values of `each` bytes fit."""
        room, bound = self._room(layout)
        if count * each > room:
            raise MemoryError(f"{count:,} {what} need {count * each:,} bytes, and {bound} {room:,}")

    def run(
        self,
        request: Request,
        layout: Layout,
        is_small: bool,
        keep: object = None,
        handle: c_void_p | None = None,
    ) -> Result:
        """`keep` owns memory that the request points at. `handle` is a search of the lender's.

        If the layout has a GPU, the result's arrays are there.
        """
        objects, result, real = self._objects, Result(), layout.real
        self.result = result
        is_lent = handle is not None
        if handle is None:
            handle = objects.verlet_search if request.candidates else objects.search
        stream = objects.context.stream
        only_counts = request.output == _native.OUTPUT_COUNT
        stores = not (only_counts or request.reduction)
        if layout.gpu and not only_counts:
            request.output = _native.OUTPUT_DEVICE

        def search(_: object = keep) -> int:
            status: int = library.npr_search_run(
                handle, objects.first, byref(request), byref(result)
            )
            return status

        def search_interruptibly() -> int:
            if not stream:
                return objects.worker.run(search)
            context = objects.context.handle
            status = search_by_polling(context, handle, objects.first, request, result)
            stream.release()
            return status

        status = _native.ERROR_CAPACITY
        may_be_brief = is_small and not stream
        if request.candidates and self._last_max_pairs:
            # The library keeps its list only for the same request.
            request.max_pairs = self._last_max_pairs
            is_brief = may_be_brief and request.max_pairs <= _FEW_PAIRS
            status = search() if is_brief else search_interruptibly()
        elif may_be_brief and self._last_pairs <= _FEW_PAIRS // 8:
            request.max_pairs = FEW_TESTS // 2 if only_counts else _FEW_PAIRS
            if stores and (limit := objects.context.memory_limit):
                request.max_pairs = min(_FEW_PAIRS, limit // _bytes_for_a_pair(request, real) or 1)
            status = search()
        if status == _native.ERROR_CAPACITY:
            room, bound = self._room(layout)
            request.max_pairs = (room // _bytes_for_a_pair(request, real) or 1) if stores else 0
            status = search_interruptibly()
        if stores and status in (_native.ERROR_CAPACITY, _native.ERROR_MEMORY) and result.count:
            is_ours = status == _native.ERROR_CAPACITY
            cause = f"{bound} {room:,} bytes" if is_ours else objects.context.message
            raise MemoryError(
                f"there are at least {result.count:,} pairs, which need at least "
                f"{result.count * _bytes_for_a_pair(request, real):,} bytes: {cause}"
            )
        objects.context.check(status)
        if stores:
            self._last_pairs, self._last_max_pairs = result.count, request.max_pairs
        if request.output == _native.OUTPUT_DEVICE:
            output = CudaOutput()
            objects.context.check(library.npr_cuda_search_output(handle, byref(output)))
            for array in _ARRAYS:
                setattr(result, array, getattr(output, array))
        self._set_bytes = result.set_bytes
        if is_lent:
            objects.lender.sizes[handle.value] = result.pair_bytes
        else:
            self._pair_bytes = result.pair_bytes
        return result

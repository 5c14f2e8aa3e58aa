"""Running a search within the memory that there is, and so that it can be interrupted.

A worker would slow a small search. So one that can be long only by having many pairs is first tried
without it, and given up if it has that many.
"""

import time
from ctypes import byref
from functools import lru_cache

import numpy as np

from . import _native
from ._arrays import RealType
from ._context import Objects
from ._native import Request, Result, library

FEW_TESTS = 2**29  # The C path makes this many, or stores the next, in well under a second.
_FEW_PAIRS = 2**23
_MACHINE_SHARE = 0.9  # Of the memory that is left.
_LOOKS_A_SECOND = 10


@lru_cache(maxsize=1)
def _memory_left(_moment: int) -> int:
    return int(_MACHINE_SHARE * library.npr_host_memory_left())


def _bytes_for_a_pair(request: Request, real: RealType) -> int:
    """In the library's buffers and in the arrays that are made of them."""
    pair = 16 if request.sorted else 8
    if request.history:
        return pair + 37 + 41  # A slot, an event and the history's copy; the arrays of Contacts.
    if not (request.lists or request.queries):
        return pair + 16
    entry = 12 + 2 * np.dtype(real).itemsize * request.distances + 36 * request.shifts
    has_both_ends = request.lists == _native.LISTS_FULL and not request.against
    return int(pair + entry * (2 if has_both_ends else 1))


class Searcher:
    """Use it only inside a turn of its objects."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._last_pairs = 0

    def _room(self) -> tuple[int, str]:
        """The bytes that a result may take, and what bounds them."""
        limit = self._objects.context.memory_limit
        # The search reuses the memory of its last pairs.
        left = _memory_left(int(time.monotonic() * _LOOKS_A_SECOND)) + 8 * self._last_pairs
        return (
            (limit, "memory_limit is") if 0 < limit < left else (left, "the machine has room for")
        )

    def check_room(self, what: str, count: int, each: int) -> None:
        """Raises MemoryError unless `count` values of `each` bytes fit."""
        room, bound = self._room()
        if count * each > room:
            raise MemoryError(f"{count:,} {what} need {count * each:,} bytes, and {bound} {room:,}")

    def run(self, request: Request, real: RealType, is_small: bool, keep: object = None) -> Result:
        """`keep` owns memory that the request points at."""
        objects, result = self._objects, Result()
        stores = request.output != _native.OUTPUT_COUNT

        def search(_: object = keep) -> int:
            status: int = library.npr_search_run(
                objects.search, objects.first, byref(request), byref(result)
            )
            return status

        status = _native.ERROR_CAPACITY
        if is_small and self._last_pairs <= _FEW_PAIRS // 8:
            request.max_pairs = _FEW_PAIRS if stores else FEW_TESTS // 2
            if stores and (limit := objects.context.memory_limit):
                request.max_pairs = min(_FEW_PAIRS, limit // _bytes_for_a_pair(request, real) or 1)
            status = search()
        if status == _native.ERROR_CAPACITY:
            room, bound = self._room()
            request.max_pairs = (room // _bytes_for_a_pair(request, real) or 1) if stores else 0
            status = objects.worker.run(search)
        if status in (_native.ERROR_CAPACITY, _native.ERROR_MEMORY) and result.count:
            is_ours = status == _native.ERROR_CAPACITY
            cause = f"{bound} {room:,} bytes" if is_ours else objects.context.message
            raise MemoryError(
                f"there are at least {result.count:,} pairs, which need at least "
                f"{result.count * _bytes_for_a_pair(request, real):,} bytes: {cause}"
            )
        objects.context.check(status)
        if stores:
            self._last_pairs = result.count
        return result

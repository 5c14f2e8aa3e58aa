"""Running a search within the memory that there is, and so that it can be interrupted."""

from ctypes import byref

import numpy as np

from . import _native
from ._arrays import RealType
from ._context import Objects
from ._native import Request, Result, library

# A search with no more possible tests and pairs than these ends too soon to need a worker, whose
# start would slow it, and its result fits in any machine.
_FEW_TESTS = 2**29
_FEW_PAIRS = 2**22
_MACHINE_SHARE = 0.9  # Of the memory that is left.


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

    def _room(self, is_small: bool) -> tuple[int, str]:
        """The bytes that a result may take, and what bounds them."""
        limit = self._objects.context.memory_limit
        left = 2**63
        if not is_small:  # The search reuses the memory of its last pairs.
            left = int(_MACHINE_SHARE * library.npr_host_memory_left()) + 8 * self._last_pairs
        if limit and limit < left:
            return limit, "memory_limit is"
        return left, "the machine has room for"

    def check_room(self, what: str, count: int, each: int) -> None:
        """Raises MemoryError unless `count` values of `each` bytes fit."""
        room, bound = self._room(count <= _FEW_PAIRS)
        if count * each > room:
            raise MemoryError(f"{count:,} {what} need {count * each:,} bytes, and {bound} {room:,}")

    def run(self, request: Request, tests: int, real: RealType, keep: object = None) -> Result:
        """`tests` is the most that it can take. `keep` owns memory that the request points at."""
        objects, result = self._objects, Result()
        each = _bytes_for_a_pair(request, real)
        stores = request.output != _native.OUTPUT_COUNT

        def search(_: object = keep) -> int:
            handles = objects.search, objects.first
            return int(library.npr_search_run(*handles, byref(request), byref(result)))

        status = _native.ERROR_CAPACITY
        if tests <= _FEW_TESTS and self._last_pairs <= _FEW_PAIRS // 8:
            room, bound = self._room(is_small=True)
            request.max_pairs = stores * max(min(room // each, _FEW_PAIRS), 1)
            status = search()
        if status == _native.ERROR_CAPACITY:
            room, bound = self._room(is_small=not stores)
            request.max_pairs = stores * max(room // each, 1)
            status = objects.worker.run(search)
        if status in (_native.ERROR_CAPACITY, _native.ERROR_MEMORY) and result.count:
            is_ours = status == _native.ERROR_CAPACITY
            cause = f"{bound} {room:,} bytes" if is_ours else objects.context.message
            raise MemoryError(
                f"there are at least {result.count:,} pairs, which need at least "
                f"{result.count * each:,} bytes: {cause}"
            )
        objects.context.check(status)
        if stores:
            self._last_pairs = result.count
        return result

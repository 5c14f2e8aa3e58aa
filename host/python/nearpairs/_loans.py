"""Results that use the memory of the library's searches, and so need no copy.

A search's arrays are valid until it runs again. So a result keeps its search for as long as any of
its arrays lives, and the next result takes another. The last array may die on any thread and at any
moment, when the context may be in use. Its search therefore only joins a list, and is reused or
destroyed by the next call that has the context.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from ctypes import byref, c_void_p
from typing import TYPE_CHECKING

from ._native import library

if TYPE_CHECKING:
    from ._context import Context


class Loan:
    """A search that nobody else runs for as long as this lives."""

    __slots__ = ("lender", "search")

    def __init__(self, lender: Lender, search: c_void_p) -> None:
        self.lender, self.search = lender, search

    def destroy(self) -> None:
        """Frees the search now. Call it inside a turn, once nothing points at its arrays."""
        search, self.search = self.search, c_void_p()
        self.lender.destroy(search)

    def __del__(self, is_finalizing: Callable[[], bool] = sys.is_finalizing) -> None:
        if self.search and not is_finalizing():  # By then, this module may have lost its names.
            self.lender.take_back(self.search)


class Lender:
    """A context's searches for graphs. It outlives its index until all of them have come back."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._idle: list[c_void_p] = []
        self._is_closed = False
        self._freeing = threading.Lock()
        self.sizes: dict[int | None, int] = {}  # The bytes of each search, idle or lent, by handle.

    def lend(self) -> Loan:
        """Call it inside a turn. It frees all idle searches but the one that came back last."""
        idle = self._idle
        while len(idle) > 1:
            self.destroy(idle.pop(0))
        if idle:
            return Loan(self, idle.pop())
        search = c_void_p()
        self._context.check(library.npr_search_create(self._context.handle, byref(search)))
        self.sizes[search.value] = 0
        return Loan(self, search)

    def take_back(self, search: c_void_p) -> None:
        """Any thread may call it, at any moment."""
        self._idle.append(search)
        if self._is_closed:
            self._free_closed()

    def close(self) -> None:
        """Takes over the context, whose other objects are gone, to give it back after the loans."""
        if not self.sizes:
            self._context.give_back()
            return
        self._context.pause()
        self._is_closed = True
        self._free_closed()

    def destroy(self, search: c_void_p) -> None:
        """Frees one that is neither idle nor lent any more, while nobody else has the context."""
        del self.sizes[search.value]
        library.npr_search_destroy(search)

    def _free_closed(self) -> None:
        # It never waits, since a finalizer may have interrupted the lock's holder. That one looks
        # at the list again after letting go.
        while self._idle and self._freeing.acquire(blocking=False):
            try:
                had_searches = bool(self.sizes)
                while self._idle:
                    self.destroy(self._idle.pop())
                if had_searches and not self.sizes:
                    self._context.give_back()
            finally:
                self._freeing.release()

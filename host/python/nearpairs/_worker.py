"""Long calls of the library, made so that signals can interrupt them.

Python runs signal handlers only on the main thread, and never during a foreign call. So the main
thread hands such a call to another, and waits where its handlers can run. A search on CUDA is often
over sooner than a thread starts, so it is polled.
"""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from ctypes import byref, c_void_p
from queue import Empty, SimpleQueue
from typing import TypeVar

from ._native import PENDING, Request, Result, library

_WAKE_SECONDS = 0.05  # On Windows, a signal does not end a wait.
_POLL_SECONDS = 0.002
_PATIENCE_SECONDS = 0.25
_SPIN_SECONDS = 0.002
_LATENESS = 1 / 32  # After spinning, a sleep is this share of the time so far.

_Item = TypeVar("_Item")


def wait_for(queue: SimpleQueue[_Item]) -> _Item:
    """Its next item. Signal handlers run meanwhile."""
    while True:
        with suppress(Empty):
            return queue.get(timeout=_WAKE_SECONDS)


def search_by_polling(
    context: c_void_p, search: c_void_p, shapes: c_void_p, request: Request, result: Result
) -> int:
    """As npr_search_run, but it cancels the search and raises what a signal handler raised."""
    poll, place = library.npr_search_poll, byref(result)
    try:
        status: int = library.npr_search_submit(search, shapes, byref(request)) or PENDING
        start = time.monotonic()
        while status == PENDING and (status := poll(search, place)) == PENDING:
            if (waited := time.monotonic() - start) > _SPIN_SECONDS:
                time.sleep(min(waited * _LATENESS, _POLL_SECONDS))
    except BaseException:
        try:
            library.npr_context_cancel(context)
        finally:  # Even after a second signal, or else the search would stay busy.
            library.npr_search_wait(search, place)
        raise
    return status


class Worker:
    """Makes one call at a time on a context."""

    def __init__(self, context: c_void_p) -> None:
        self._context = context
        self._calling = threading.Lock()
        self._wanted: Callable[[], int] | None = None
        self._stop: Callable[[], None] | None = None

    @property
    def is_busy(self) -> bool:
        """True while the context is in use, perhaps by a call that was interrupted."""
        return self._calling.locked()

    def run(self, call: Callable[[], int]) -> int:
        """Gives the call's status, or cancels it and raises what a signal handler raised.

        A kernel build or a launch may outlast that, so `call` must keep alive all that it uses.
        """
        if threading.current_thread() is not threading.main_thread():
            return call()
        statuses: SimpleQueue[int] = SimpleQueue()
        try:
            self.start(call, statuses.put)
            return wait_for(statuses)
        finally:
            self.interrupt()

    def start(
        self,
        call: Callable[[], int],
        report: Callable[[int], None],
        stop: Callable[[], None] | None = None,
    ) -> None:
        """Makes the call on a new thread, and reports its status once the context is free.

        A call that can pause comes with `stop`, which wakes and ends it. It may be left paused, so
        the process does not wait for it on exit.
        """

        def work() -> None:
            with self._calling:
                if self._wanted is not call:
                    return
                status = call()
                self._wanted = None
            report(status)

        self._wanted, self._stop = call, stop
        threading.Thread(target=work, name="nearpairs", daemon=stop is not None).start()

    def interrupt(self) -> None:
        """As `cancel`, but it waits only briefly, so as not to hold up an exception."""
        self.cancel(_PATIENCE_SECONDS)

    def cancel(self, seconds: float = math.inf) -> None:
        """Ends the call, if there is one, and waits for at most this long until it is over."""
        self._wanted = None
        if self._stop:
            self._stop()
        deadline = time.monotonic() + seconds
        while self.is_busy and time.monotonic() < deadline:
            library.npr_context_cancel(self._context)  # Again, in case the search had not begun.
            time.sleep(_POLL_SECONDS)

"""The library's chunk callback, as an iterator.

The search runs on the worker's thread, and pauses in the callback until the next chunk is wanted.
Between two chunks nobody has the index's turn, so an iterator that is dropped blocks no one: the
next turn cancels its search, as it does one that was interrupted.
"""

from collections.abc import Callable, Generator
from ctypes import byref
from queue import SimpleQueue
from typing import Any

import numpy as np

from . import _native
from ._arrays import Rows, copy_out
from ._context import Objects
from ._native import Chunk, Request, Result, library
from ._worker import wait_for

_WAS_USED = "the index was used during the iteration over its chunks: call chunks() again"


def chunks_of(
    objects: Objects,
    request: Request,
    is_current: Callable[[], bool],
    check_room: Callable[[int], None],
) -> Generator[Rows, None, None]:
    """Each step takes a turn. `is_current` tells if the sets still hold the request's frame."""
    events: SimpleQueue[Chunk | int] = SimpleQueue()  # Each chunk, and then the search's status.
    goes_on: SimpleQueue[bool] = SimpleQueue()

    def on_chunk(_: object, chunk: Any) -> bool:
        events.put(chunk.contents)
        return goes_on.get()

    request.output, request.on_chunk = _native.OUTPUT_CHUNKS, _native.ChunkCallback(on_chunk)

    def search() -> int:
        status: int = library.npr_search_run(
            objects.search, objects.first, byref(request), byref(Result())
        )
        return status

    def stop() -> None:
        goes_on.put(False)

    def step(is_first: bool) -> Rows | None:
        with objects.turn(settles=is_first):
            if not is_current():
                raise RuntimeError(_WAS_USED)
            try:
                if is_first:
                    objects.worker.start(search, events.put, stop)
                else:
                    goes_on.put(True)
                event = wait_for(events)
            except BaseException:
                objects.worker.interrupt()
                raise
            if isinstance(event, Chunk):
                check_room(event.count)
                return copy_out(event.pairs, (event.count, 2), np.int32, np.intp)
            if event in (_native.STOPPED, _native.CANCELLED):
                raise RuntimeError(_WAS_USED)
            objects.context.check(event)
            return None

    try:
        pairs = step(is_first=True)
        while pairs is not None:
            yield pairs
            pairs = step(is_first=False)
    finally:
        stop()  # The garbage collector may get here on any thread, so it must not wait.

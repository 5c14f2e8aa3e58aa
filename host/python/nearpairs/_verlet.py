"""An index's Verlet list, which is copied out of the library only when it is rebuilt."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from . import _results
from ._arrays import Rows
from ._context import Objects
from ._native import Request, Result
from ._results import Neighbours
from ._searcher import Searcher
from ._shapes import Layout


@dataclass(frozen=True, eq=False)
class Candidates:
    """A Verlet list, as `pairs` or as `lists`. Unless it was `rebuilt`, they are the last call's.

    With a history, there are always `pairs`, and the other members are as in `Contacts`. Between
    rebuilds every pair keeps its place: `began` and `ended` are empty, and `previous` is None.
    """

    rebuilt: bool
    pairs: Rows | None
    lists: Neighbours | None
    began: NDArray[np.int64 | np.uint64] | None = None
    ended: NDArray[np.int64 | np.uint64] | None = None
    previous: Rows | None = None


def _copied(result: Result, request: Request, layout: Layout) -> Candidates:
    """NumPy's arrays are made read-only, since later results share them."""
    lists = None
    if request.lists:
        shape = (layout.counts[0], layout.counts[-1])
        lists = _results.neighbours_in(result, shape, layout, distances=False, shifts=False)
    if request.history:
        events = _results.contacts_in(result, layout)
        found = Candidates(True, events.pairs, lists, events.began, events.ended, events.previous)
    else:
        found = Candidates(
            True, None if request.lists else _results.pairs_in(result, layout), lists
        )
    for array in (found.pairs,) if lists is None else (found.pairs, lists.indptr, lists.indices):
        if isinstance(array, np.ndarray):
            array.flags.writeable = False
    return found


def _between_rebuilds(found: Candidates) -> Candidates:
    no_events = None if found.began is None else found.began[:0]
    return replace(found, rebuilt=False, began=no_events, ended=no_events, previous=None)


class VerletList:
    """It has a search and a history of its own, so that an index's other calls leave it alone."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._searcher = Searcher(objects)
        self._kept: Candidates | None = None
        self._framework: object = None  # Of the kept arrays.
        self._asked: object = None

    def find(self, request: Request, history: bool, layout: Layout, is_small: bool) -> Candidates:
        """Call it inside a turn."""
        framework = layout.gpu.xp if layout.gpu else np
        # After an exception, the library may hold a list that the caller never saw.
        if self._searcher.result.rebuilt or framework is not self._framework:
            self._framework = None
            self._objects.renew_verlet_list()
            self._framework = framework
        request.history = self._objects.verlet_history if history else None
        asked = (request.lists, request.sorted, history)  # These settle the bytes for a pair.
        if asked != self._asked:
            self._searcher.forget_bound()
        self._asked = asked
        result = self._searcher.run(request, layout, is_small)
        if self._kept and not result.rebuilt:
            return self._kept
        self._kept = None  # The old arrays may be freed before the new ones are made.
        found = _copied(result, request, layout)
        self._kept = _between_rebuilds(found)
        result.rebuilt = False  # It has been seen.
        return found

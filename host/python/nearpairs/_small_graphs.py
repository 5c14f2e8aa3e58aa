"""A short cut for the commonest graph: one small system in NumPy, with one cutoff.

The library needs 40 microseconds for 64 atoms, and an `Index` as long again to look at all that it
might have been given. This fills in structs that it keeps. It declines whatever is unusual or fails,
and leaves that to an index, which gives the same graph or reports the error.
"""

from __future__ import annotations

from collections.abc import Mapping
from ctypes import byref
from typing import Any

import numpy as np

from . import _native
from ._arrays import RealType
from ._cells import images_within, lattices_of
from ._context import Context, Objects
from ._frameworks import is_tracked
from ._graph import Graph, arrays_of, ask_for_edges
from ._native import library
from ._searcher import FEW_CANDIDATES

_MOST_ATOMS = 1_000
_MOST_PAIRS = 2**20  # It is never interrupted, so it must be brief.
_MOST_BYTES_KEPT = 2**26
_REALS: dict[np.dtype[Any], RealType] = {np.dtype(real): real for real in (np.float32, np.float64)}

_idle: dict[RealType, _Finder] = {}


class _Finder:
    """One thread's at a time, so it takes no turns."""

    def __init__(self, real: RealType) -> None:
        self._objects = Objects(Context.borrow("cpu", None, 0), _native.SetOptions(), 1)
        self._real, self._radius = real, np.zeros(1, real)
        self._shapes = _native.Shapes(
            type=real is np.float64,
            radii=_native.View(self._radius.ctypes.data),
            one_radius=True,
            images=_native.IMAGES["all"],
        )
        self._centres = self._shapes.centres[0]
        self._lattice = np.ctypeslib.as_array(self._shapes.lattice)
        self._request, self._result = _native.Request(max_pairs=_MOST_PAIRS), _native.Result()
        ask_for_edges(self._request)

    def find(
        self, positions: Any, cutoff: float, lattice: Any, full: bool, sorted: bool
    ) -> Graph | None:
        """Afterwards it is idle again, unless it failed or holds too much memory."""
        objects, request, result = self._objects, self._request, self._result
        self._shapes.count, self._centres.data = len(positions), positions.ctypes.data
        self._radius[0], self._lattice[...] = cutoff / 2, lattice
        request.lists = _native.LISTS_FULL if full else _native.LISTS_HALF
        request.sorted = sorted
        lender = objects.lender
        loan = lender.lend()
        if library.npr_set_update(objects.first, byref(self._shapes)) or library.npr_search_run(
            loan.search, objects.first, byref(request), byref(result)
        ):
            return None
        lender.sizes[loan.search.value] = result.pair_bytes
        found = Graph(*arrays_of(result, self._real, 3, loan))
        if result.set_bytes + sum(lender.sizes.values()) <= _MOST_BYTES_KEPT:
            _idle[self._real] = self
        return found


def _leave_it_on_the_c_path(options: Mapping[str, Any]) -> bool:
    backend, threads = options.get("backend", "auto"), options.get("threads", 1)
    return (
        len(options) == ("backend" in options) + ("threads" in options)
        and backend in ("auto", "cpu")
        and type(threads) is int
        and threads == 1
    )


def small_graph(
    positions: Any,
    cutoff: Any,
    cell: Any,
    pbc: Any,
    full: bool,
    sorted: bool,
    options: Mapping[str, Any],
) -> Graph | None:
    """What `graph` gives for these arguments, or None."""
    if not (
        type(positions) is np.ndarray
        and (real := _REALS.get(positions.dtype))
        and positions.shape[1:] == (3,)
        and 0 < len(positions) <= _MOST_ATOMS
        and positions.flags.c_contiguous
        and isinstance(cutoff, (float, int))
        and not isinstance(cutoff, bool)
        and 0 <= cutoff < 2**62
        and (type(cell) is np.ndarray or not is_tracked(cell))
        and _leave_it_on_the_c_path(options)
    ):
        return None
    lattice = lattices_of("cell", cell, pbc, 3)
    if lattice is not None and lattice.ndim != 2:
        return None
    if not len(positions) ** 2 * images_within(cutoff, lattice) <= FEW_CANDIDATES:
        return None
    finder = _idle.pop(real, None) or _Finder(real)
    return finder.find(positions, cutoff, 0 if lattice is None else lattice, full, sorted)

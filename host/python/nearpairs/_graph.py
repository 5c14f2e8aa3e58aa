"""A frame's edges, for atomistic codes and graph networks."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _gradients
from ._arrays import copy_out, view_at
from ._context import Objects
from ._frameworks import moved_to
from ._loans import Loan
from ._native import Request, Result
from ._searcher import Searcher
from ._shapes import Layout

# A result is copied if its search holds this many times as much memory, which it would keep alive.
_MOST_WASTE = 4
_FEW_BYTES = 2**16  # A smaller result is always copied.


@dataclass(frozen=True, eq=False)
class Graph:
    """E edges, each from the row `i` to an image of the row `j`, with `i` rising.

    `vectors` is `positions[j] - positions[i] + shifts @ cell`, and `distances` are their lengths.
    `i` and `j` are (E,) int64, `shifts` is (E, dims) int32, and the other two have the precision of
    the search. All five are in the framework of the positions, and on their device.

    The arrays stay valid whatever becomes of the index, and may be written to. On the C path, those
    of a large graph are not copies: their memory is freed or reused once all five are gone.
    """

    i: Any
    j: Any
    shifts: Any
    distances: Any
    vectors: Any


def _copied(result: Result, layout: Layout) -> list[Any]:
    copy = layout.gpu.copy_out if layout.gpu else copy_out
    edges, real = result.entry_count, layout.real
    return [
        copy(result.edge_i, (edges,), np.int64, np.int64),
        copy(result.edge_j, (edges,), np.int64, np.int64),
        copy(result.shifts, (edges, 3), np.int32, np.int32),
        copy(result.distances, (edges,), real, real),
        copy(result.vectors, (edges, layout.dims), real, real),
    ]


def _lent(result: Result, layout: Layout, loan: Loan) -> list[Any]:
    edges, real = result.entry_count, layout.real
    return [
        view_at(result.edge_i, edges, np.int64, loan),
        view_at(result.edge_j, edges, np.int64, loan),
        view_at(result.shifts, (edges, 3), np.int32, loan),
        view_at(result.distances, edges, real, loan),
        view_at(result.vectors, (edges, layout.dims), real, loan),
    ]


def find_graph(
    objects: Objects, searcher: Searcher, request: Request, layout: Layout, is_small: bool
) -> Graph:
    """Call it inside a turn. The request asks for lists, and this adds the five arrays."""
    if not layout.has_all_images:
        raise ValueError(
            'a graph has all images: give graph() the positions, or the index images="all"'
        )
    request.shifts = request.distances = request.vectors = request.edge_index = True
    lender, loan = objects.lender, objects.lender.lend()
    result = searcher.run(request, layout, is_small, handle=loan.search)
    size = result.entry_count * (28 + (4 if layout.real is np.float32 else 8) * (1 + layout.dims))
    if size < _FEW_BYTES or not objects.context.may_lend:
        arrays = _copied(result, layout)
    elif result.pair_bytes <= _MOST_WASTE * size:
        arrays = _lent(result, layout, loan)
    else:  # It grew for a larger graph, so the next one of this size is better off without it.
        arrays = _copied(result, layout)
        del loan
        lender.free_idle()
    if layout.dims == 2:
        edges = result.entry_count
        arrays[2] = arrays[2][:, :2].reshape((2 * edges,)).reshape((edges, 2))  # Packed.
    if sources := layout.sources:
        if not layout.gpu:
            arrays = [moved_to(sources.model, array) for array in arrays]
        arrays[3:] = _gradients.differentiable(sources, *arrays)
    return Graph(*arrays)

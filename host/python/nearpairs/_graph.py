"""A frame's edges, for atomistic codes and graph networks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _gradients
from ._arrays import RealType, copy_out, view_at
from ._context import Objects
from ._frameworks import moved_to
from ._loans import Loan
from ._native import Request, Result
from ._searcher import Searcher
from ._shapes import Layout

# A result is copied if its search holds this many times as much memory, which it would keep alive.
_MOST_WASTE = 4
_FEW_BYTES = 2**16  # A smaller result is always copied.
# A caller who holds this many graphs is collecting them, as for a data set. Copies then take less
# memory than a new search for each, and less time too unless they are very large.
_MANY_LOANS, _MANY_BYTES = 8, 2**24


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


def ask_for_edges(request: Request) -> None:
    """Adds the five arrays to a request for lists."""
    request.shifts = request.distances = request.vectors = request.edge_index = True


def _copied(result: Result, real: RealType, dims: int, copy: Callable[..., Any]) -> list[Any]:
    edges = result.entry_count
    return [
        copy(result.edge_i, (edges,), np.int64, np.int64),
        copy(result.edge_j, (edges,), np.int64, np.int64),
        copy(result.shifts, (edges, 3), np.int32, np.int32),
        copy(result.distances, (edges,), real, real),
        copy(result.vectors, (edges, dims), real, real),
    ]


def arrays_of(result: Result, real: RealType, dims: int, loan: Loan) -> list[Any]:
    """A graph's arrays on the host, which keep the loan unless copies are the better choice."""
    edges = result.entry_count
    size = edges * (28 + (4 if real is np.float32 else 8) * (1 + dims))
    if size < (_MANY_BYTES if len(loan.lender.sizes) > _MANY_LOANS else _FEW_BYTES):
        return _copied(result, real, dims, copy_out)
    if result.pair_bytes > _MOST_WASTE * size:
        copies = _copied(result, real, dims, copy_out)
        loan.destroy()  # It grew for a larger graph, and the next of this size would be copied too.
        return copies
    return [
        view_at(result.edge_i, edges, np.int64, loan),
        view_at(result.edge_j, edges, np.int64, loan),
        view_at(result.shifts, (edges, 3), np.int32, loan),
        view_at(result.distances, edges, real, loan),
        view_at(result.vectors, (edges, dims), real, loan),
    ]


def find_graph(
    objects: Objects, searcher: Searcher, request: Request, layout: Layout, is_small: bool
) -> Graph:
    """Call it inside a turn. The request asks for lists."""
    if not layout.has_all_images:
        raise ValueError(
            'a graph has all images: give graph() the positions, or the index images="all"'
        )
    ask_for_edges(request)
    loan, real, dims = objects.lender.lend(), layout.real, layout.dims
    result = searcher.run(request, layout, is_small, handle=loan.search)
    if objects.context.may_lend and not layout.gpu:
        arrays = arrays_of(result, real, dims, loan)
    else:
        arrays = _copied(result, real, dims, layout.gpu.copy_out if layout.gpu else copy_out)
    if dims == 2:
        edges = result.entry_count
        arrays[2] = arrays[2][:, :2].reshape((2 * edges,)).reshape((edges, 2))  # Packed.
    if sources := layout.sources:
        if not layout.gpu:
            arrays = [moved_to(sources.model, array) for array in arrays]
        arrays[3:] = _gradients.differentiable(sources, *arrays)
    return Graph(*arrays)

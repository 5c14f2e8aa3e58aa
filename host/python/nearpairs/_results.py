"""What a search gives. Every array owns its memory."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Reals, Rows, copy_out
from ._shapes import Layout


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A list for each entity or query, as compressed sparse rows.

    List i is `indices[indptr[i]:indptr[i + 1]]`, or `lists[i]`. On request, each entry has one of
    the `distances`, and a row of `shifts`: the periods by which that neighbour's image is moved.
    `shape` is the number of lists, and of the entities that they can name.
    """

    indptr: Rows
    indices: Rows
    distances: Reals | None
    shifts: NDArray[np.int32] | None
    shape: tuple[int, int]

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Rows]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, row: int) -> Rows:
        if not -len(self) <= operator.index(row) < len(self):
            raise IndexError(f"there is no list {row} among {len(self)}")
        row %= len(self)
        return self.indices[self.indptr[row] : self.indptr[row + 1]]

    def __array__(self, *_: object, **__: object) -> NoReturn:
        # Lists of equal length would otherwise pass for the rows of a dense matrix.
        raise TypeError("neighbour lists are not an array: use to_sparse(), or indptr and indices")

    def to_sparse(self) -> Any:
        """A `scipy.sparse.csr_array` of the distances, or of ones if there are none."""
        from scipy.sparse import csr_array

        values = np.ones(len(self.indices)) if self.distances is None else self.distances
        # SciPy sorts a matrix's arrays in place.
        return csr_array((values, self.indices, self.indptr), shape=self.shape, copy=True)


class Hits(NamedTuple):
    """As from `scipy.spatial.KDTree.query`: where nothing was found, the distance is infinite and
    the index is the number of entities."""

    distances: Reals
    indices: Rows


@dataclass(frozen=True, eq=False)
class Contacts:
    """A frame's `pairs` of rows, and the pairs of ids that `began` and `ended` with it.

    `previous` has each pair's place in the last frame's pairs, or -1 if it has just begun. Ids are
    int64, unless this frame's were given as uint64.
    """

    pairs: Rows
    began: NDArray[np.int64 | np.uint64]
    ended: NDArray[np.int64 | np.uint64]
    previous: Rows


def pairs_in(result: _native.Result) -> Rows:
    """The (P, 2) array."""
    return copy_out(result.pairs, (result.count, 2), np.uint32, np.intp)


def neighbours_in(
    result: _native.Result, shape: tuple[int, int], layout: Layout, distances: bool, shifts: bool
) -> Neighbours:
    """The lists, with what the request asked for."""
    entries, real = result.entry_count, layout.real
    periods = copy_out(result.shifts, (entries, 3), np.int32, np.int32) if shifts else None
    return Neighbours(
        copy_out(result.offsets, (shape[0] + 1,), np.uint64, np.intp),
        copy_out(result.neighbours, (entries,), np.uint32, np.intp),
        copy_out(result.distances, (entries,), real, real) if distances else None,
        None if periods is None else np.ascontiguousarray(periods[:, : layout.dims]),
        shape,
    )


def hits_in(lists: Neighbours, k: int) -> Hits:
    """Lists of at most k, with distances, filled up to (Q, k) arrays."""
    assert lists.distances is not None
    shape = (len(lists), k)
    if len(lists.indices) == len(lists) * k:
        return Hits(lists.distances.reshape(shape), lists.indices.reshape(shape))
    hits = Hits(np.full(shape, np.inf, lists.distances.dtype), np.full(shape, lists.shape[1]))
    is_found = np.arange(k) < np.diff(lists.indptr)[:, np.newaxis]
    hits.distances[is_found] = lists.distances
    hits.indices[is_found] = lists.indices
    return hits


def contacts_in(result: _native.Result, layout: Layout) -> Contacts:
    """The pairs and events of a search with a history."""
    previous = copy_out(result.previous_slots, (result.count,), np.uint32, np.intp)
    previous[previous == _native.NO_SLOT] = -1
    return Contacts(
        pairs_in(result),
        copy_out(result.began, (result.began_count, 2), np.uint64, layout.id_type),
        copy_out(result.ended, (result.ended_count, 2), np.uint64, layout.id_type),
        previous,
    )

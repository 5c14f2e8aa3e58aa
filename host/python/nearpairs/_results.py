"""What a search gives. Every array owns its memory, and is a tensor if the shapes were on CUDA."""

import operator
from collections.abc import Callable, Iterator
from ctypes import c_void_p
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Reals, Rows, copy_out, numbers
from ._context import Objects
from ._shapes import Layout

_MOST_IN_32_BITS = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Neighbours:
    """A list for each entity or query, as compressed sparse rows.

    List i is `indices[indptr[i]:indptr[i + 1]]`, or `lists[i]`. On request, each entry has one of
    the `distances`, and a row of `shifts`: the periods by which that neighbour's image is moved.
    `shape` is the number of lists, and of the entities that they can name. With all images, a list
    names a neighbour once for each image. `times` are as in `Index.pairs`.
    """

    indptr: Rows
    indices: Rows
    distances: Reals | None
    shifts: NDArray[np.int32] | None
    shape: tuple[int, int]
    times: Reals | None = None

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Rows]:
        return (self[row] for row in range(len(self)))

    def __getitem__(self, row: int) -> Rows:
        if not -len(self) <= operator.index(row) < len(self):
            raise IndexError(f"there is no list {row} among {len(self)}")
        row %= len(self)
        return self.indices[int(self.indptr[row]) : int(self.indptr[row + 1])]

    def __array__(self, *_: object, **__: object) -> NoReturn:
        # Lists of equal length would otherwise pass for the rows of a dense matrix.
        raise TypeError("neighbour lists are not an array: use to_sparse(), or indptr and indices")

    def to_sparse(self) -> Any:
        """A `scipy.sparse.csr_array` of the distances, or of ones if there are none, on the host.

        Two images of one neighbour are duplicate entries, which most of SciPy's functions add up.
        """
        from scipy.sparse import csr_array

        values = np.ones(len(self.indices)) if self.distances is None else self.distances
        arrays: Any = tuple(numbers("a list", one) for one in (values, self.indices, self.indptr))
        return csr_array(arrays, shape=self.shape, copy=True)  # SciPy sorts the arrays in place.


class Hits(NamedTuple):
    """As from `scipy.spatial.KDTree.query`: where nothing was found, the distance is infinite and
    the index is the number of entities."""

    distances: Reals
    indices: Rows


@dataclass(frozen=True, eq=False)
class Contacts:
    """A frame's `pairs` of rows, and the pairs of ids that `began` and `ended` with it.

    `previous` has each pair's place in the last frame's pairs, or -1 if it has just begun. Ids are
    int64, unless this frame's were given as uint64. On request, each pair has one of the `times`.
    """

    pairs: Rows
    began: NDArray[np.int64 | np.uint64]
    ended: NDArray[np.int64 | np.uint64]
    previous: Rows
    times: Reals | None = None


def _copier(layout: Layout) -> Callable[..., Any]:
    """Rows and slots are read as signed: they are under 2**31, and NPR_NO_SLOT becomes -1."""
    return layout.gpu.copy_out if layout.gpu else copy_out


def pairs_in(result: _native.Result, layout: Layout) -> Rows:
    """The (P, 2) array."""
    pairs: Rows = _copier(layout)(result.pairs, (result.count, 2), np.int32, np.intp)
    return pairs


def times_in(result: _native.Result, count: int, layout: Layout) -> Reals:
    """One for each of `count` pairs or entries."""
    times: Reals = _copier(layout)(result.times, (count,), layout.real, layout.real)
    return times


def counts_in(result: _native.Result, layout: Layout) -> Rows:
    """One for each row of the first set."""
    counts: Rows = _copier(layout)(result.counts, layout.counts[:1], np.int32, np.intp)
    return counts


def histogram_in(result: _native.Result, bins: int, layout: Layout) -> NDArray[np.int64]:
    """One count for each bin."""
    counts: NDArray[np.int64] = _copier(layout)(result.histogram, (bins,), np.int64, np.int64)
    if result.count > _MOST_IN_32_BITS and counts.dtype == np.int32:
        raise ValueError(
            f"there are {result.count:,} pairs, which may overflow the 32 bits that the framework "
            "gives a bin: enable its 64-bit types"
        )
    return counts


def order_of(objects: Objects, layout: Layout) -> Rows:
    """The spatial order of the first set."""
    count, check, gpu = layout.counts[0], objects.context.check, layout.gpu
    if gpu is None:
        rows = np.empty(count, np.uint32)
        check(_native.library.npr_set_order(objects.first, c_void_p(rows.ctypes.data)))
        return rows.astype(np.intp)
    with gpu.stream.scratch(4 * count) as pointer:
        check(_native.library.npr_cuda_set_order(objects.first, pointer))
        gpu.stream.wait()
        order: Rows = gpu.copy_out(pointer.value, (count,), np.int32, np.intp)
    return order


def neighbours_in(
    result: _native.Result, shape: tuple[int, int], layout: Layout, distances: bool, shifts: bool
) -> Neighbours:
    """The lists, with what the request asked for."""
    copy, entries, real, dims = _copier(layout), result.entry_count, layout.real, layout.dims
    periods = None
    if shifts:
        periods = copy(result.shifts, (entries, 3), np.int32, np.int32)
        periods = periods[:, :dims].reshape((entries * dims,)).reshape((entries, dims))  # Packed.
    return Neighbours(
        copy(result.offsets, (shape[0] + 1,), np.int64, np.intp),
        copy(result.neighbours, (entries,), np.int32, np.intp),
        copy(result.distances, (entries,), real, real) if distances else None,
        periods,
        shape,
    )


def hits_in(lists: Neighbours, k: int, layout: Layout) -> Hits:
    """Lists of at most k, with distances, filled up to (Q, k) arrays."""
    assert lists.distances is not None
    shape = (len(lists), k)
    if len(lists.indices) == len(lists) * k:
        return Hits(lists.distances.reshape(shape), lists.indices.reshape(shape))
    if layout.gpu:
        return _gathered_hits(layout.gpu.xp, lists, shape)
    hits = Hits(np.full(shape, np.inf, lists.distances.dtype), np.full(shape, lists.shape[1]))
    is_found = np.arange(k) < np.diff(lists.indptr)[:, np.newaxis]
    hits.distances[is_found] = lists.distances
    hits.indices[is_found] = lists.indices
    return hits


def _gathered_hits(xp: Any, lists: Neighbours, shape: tuple[int, int]) -> Hits:
    """For tensors, which may be immutable. Each is made like another, to be on the same device."""
    begins, ends = xp.broadcast_to(lists.indptr[:-1, None], shape), lists.indptr[1:, None]
    entries = begins + xp.cumsum(xp.ones_like(begins), 1) - 1
    is_found = entries < ends
    entries = entries * is_found

    def filled(values: Any, otherwise: float) -> Any:
        blank = xp.full_like(entries, otherwise, dtype=values.dtype)
        return xp.where(is_found, values[entries], blank) if len(values) else blank

    return Hits(filled(lists.distances, np.inf), filled(lists.indices, lists.shape[1]))


def contacts_in(result: _native.Result, layout: Layout) -> Contacts:
    """The pairs and events of a search with a history."""
    copy, id_type = _copier(layout), layout.id_type
    return Contacts(
        pairs_in(result, layout),
        copy(result.began, (result.began_count, 2), id_type, id_type),
        copy(result.ended, (result.ended_count, 2), id_type, id_type),
        copy(result.previous_slots, (result.count,), np.int32, np.intp),
    )

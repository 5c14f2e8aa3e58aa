"""One frame in one call."""

from __future__ import annotations

from collections.abc import Sized
from typing import Any, ClassVar, Literal, TypedDict, Unpack, cast, overload

from numpy.typing import ArrayLike

from ._arrays import Reals, Rows
from ._context import option, thread_count
from ._graph import Graph
from ._index import Backend, Images, Index, Method, Reach, Threads, follows_tensors
from ._native import IMAGES
from ._results import Neighbours
from ._shapes import Settings, Shapes, Spheres, first_coordinates, home_of
from ._small_graphs import small_graph

# The C path needs a millisecond or two for this many, and a GPU's first call can take seconds.
_FEW_SHAPES = 30_000
# The library starts no thread for this many, so the call need not even count the cores.
_TOO_FEW_FOR_THREADS = 1_000
_MOST_BYTES_KEPT = 2**28  # On a GPU.
_MOST_HOST_BYTES_KEPT = 2**30
_HOST = -1  # Where a GPU has its ordinal.


class GraphOptions(TypedDict, total=False):
    """The keywords of `Index` that suit a single graph."""

    radius: ArrayLike | None
    against: Shapes | None
    reach: Reach
    method: Method
    backend: Backend
    threads: Threads | None
    device: str | int | None
    skip_invalid: bool
    memory_limit: float | None


class Options(GraphOptions, total=False):
    """The keywords of `Index` that suit a single frame."""

    periodic: ArrayLike | None
    images: Images


class _WarmIndex(Index):
    """One stays open on the host and on each GPU, since allocating takes longer than searching."""

    _idle: ClassVar[dict[int, _WarmIndex]] = {}

    def __init__(self, place: int, key: object, seeks_gpu: bool, options: dict[str, Any]) -> None:
        self._place, self._key, self._seeks_gpu = place, key, seeks_gpu
        if place != _HOST:
            options = options.copy()
            if options.get("backend") != "cuda":
                options.pop("threads", None)
            options |= {"backend": "cuda", "device": place}
        super().__init__(**options)
        # What an earlier frame left would count against a memory limit. And a device's context is
        # better given back, so that the next index need not build its kernels again.
        context = self._objects.context
        self._may_stay = context.may_lend if place == _HOST else not context.memory_limit

    @classmethod
    def take(
        cls, place: int, seeks_gpu: bool, settings: Settings, options: dict[str, Any]
    ) -> _WarmIndex:
        """It is the caller's alone, until the end of a `with` block."""
        key = (options, seeks_gpu, settings.against is None)
        index = cls._idle.pop(place, None)
        if index is None or index._key != key or not index._objects.context.resume():
            if index:
                index.close()
            index = cls(place, key, seeks_gpu, options)
        index._settings = settings
        return index

    def __exit__(self, *exception: object) -> None:
        most = _MOST_HOST_BYTES_KEPT if self._place == _HOST else _MOST_BYTES_KEPT
        if exception[0] or not self._may_stay or self._searcher.bytes_held > most:
            self.close()
        else:
            del self._settings  # They hold the caller's tensors, as the layout may.
            self._layout = None
            self._objects.context.pause()
            self._idle[self._place] = self


def _count(shapes: Shapes | None) -> int:
    """Zero for what cannot be shapes, which the index then refuses."""
    rows = first_coordinates(shapes)
    try:
        return len(cast(Sized, rows))
    except TypeError:  # The array API has no len().
        return next(iter(getattr(rows, "shape", ())), 0)


def _index_of(shapes: Shapes, cutoff: ArrayLike | None, given: GraphOptions) -> Index:
    """One that awaits its update. It takes the frame's keywords out of `given`."""
    options = cast(dict[str, Any], given)
    take, against = options.pop, options.pop("against", None)
    images = take("images", "nearest")
    option("images", images, IMAGES)
    reach = options.get("reach", "sum")
    settings = Settings(
        cutoff, take("radius", None), against, take("periodic", None), reach, images
    )
    if (threads := options.get("threads")) is not None:
        options["threads"] = thread_count(threads)
    backend, device = options.get("backend", "auto"), options.get("device")
    home = home_of(shapes, against)
    if home and follows_tensors(backend, device, options.get("method", "auto")):
        return _WarmIndex.take(home.ordinal, True, settings, options)
    seeks_gpu = False
    if backend == "auto" and device is None:
        count = _count(shapes) + (0 if against is None else _count(against))
        seeks_gpu = count > _FEW_SHAPES
        if count <= _TOO_FEW_FOR_THREADS:
            options["backend"] = "cpu"
    return _WarmIndex.take(_HOST, seeks_gpu, settings, options)


@overload
def pairs(
    shapes: Shapes,
    cutoff: ArrayLike | None = None,
    *,
    sorted: bool = False,
    oriented_by_id: bool = False,
    times: Literal[False] = False,
    **options: Unpack[Options],
) -> Rows: ...


@overload
def pairs(
    shapes: Shapes,
    cutoff: ArrayLike | None = None,
    *,
    sorted: bool = False,
    oriented_by_id: bool = False,
    times: Literal[True],
    **options: Unpack[Options],
) -> tuple[Rows, Reals]: ...


def pairs(
    shapes: Shapes,
    cutoff: ArrayLike | None = None,
    *,
    sorted: bool = False,
    oriented_by_id: bool = False,
    times: bool = False,
    **options: Unpack[Options],
) -> Rows | tuple[Rows, Reals]:
    """Every pair of rows (i, j), with i < j, that overlap or touch, as a (P, 2) array.

    `shapes` is an (N, 2) or (N, 3) array of centres, which pair within `cutoff`, or it is `Spheres`
    or `Boxes`. `sorted`, `oriented_by_id` and `times` are as in `Index.pairs`. `Index` describes
    the options: `radius`, `against`, `periodic`, `images`, `reach`, `method`, `backend`, `threads`,
    `device`, `skip_invalid` and `memory_limit`. Here, the backend "auto" takes the C path for up to
    30,000 shapes on the host.

    The library's buffers are kept for the next call of this, `neighbours` or `graph`, if
    they take at most 1 GiB on the C path or 256 MiB beside CUDA tensors. No thread is kept.

    >>> pairs([[0, 0], [9, 9], [1, 0]], cutoff=1.0)
    array([[0, 2]])
    """
    with _index_of(shapes, cutoff, options) as index:
        index.update(shapes)
        if times:
            return index.pairs(sorted=sorted, oriented_by_id=oriented_by_id, times=True)
        return index.pairs(sorted=sorted, oriented_by_id=oriented_by_id)


def neighbours(
    shapes: Shapes,
    cutoff: ArrayLike | None = None,
    *,
    full: bool = True,
    distances: bool = False,
    shifts: bool = False,
    sorted: bool = False,
    oriented_by_id: bool = False,
    max_neighbours: int | None = None,
    times: bool = False,
    **options: Unpack[Options],
) -> Neighbours:
    """What `pairs` finds, as a list for each row. See `Index.neighbours`.

    >>> neighbours([[0, 0], [9, 9], [1, 0]], cutoff=1.0)[2]
    array([0])
    """
    with _index_of(shapes, cutoff, options) as index:
        index.update(shapes)
        return index.neighbours(
            full=full,
            distances=distances,
            shifts=shifts,
            sorted=sorted,
            oriented_by_id=oriented_by_id,
            max_neighbours=max_neighbours,
            times=times,
        )


def graph(
    positions: ArrayLike | Spheres,
    cutoff: ArrayLike | None = None,
    cell: ArrayLike | None = None,
    pbc: ArrayLike | None = None,
    batch: ArrayLike | None = None,
    *,
    types: ArrayLike | None = None,
    full: bool = True,
    sorted: bool = False,
    max_neighbours: int | None = None,
    **options: Unpack[GraphOptions],
) -> Graph:
    """An edge from each atom to every image of every atom that is within `cutoff`, its own too.

    Args:
        positions: (N, 3) or (N, 2), inside the cell or not. `Spheres` add radii or filters.
        cutoff: A distance, which may exceed the cell. A pair at exactly that distance counts.
            With `types`, it is a symmetric (T, T) table, in which zero means never.
        cell: A matrix whose rows are the cell's edges, or the lengths of a rectangular one. With
            `batch`, it is (B, 3, 3), or one for all. A row of zeros is always an open direction.
        pbc: Which directions are periodic: one bool, one for each edge, or (B, 3). By default,
            all that the cell has.
        batch: The system that each atom is in, from 0 to B - 1, in any order. Some may be empty.
        types: Each atom's row in the table of cutoffs.
        full: Both (i, j, S) and (j, i, -S). If False, only the one with i < j or, where i is j,
            with its first nonzero shift positive.
        sorted: By i, then j, then shift, which is the same order on every backend.
        max_neighbours: Only each atom's nearest that many, nearest first. It needs `full`.
        options: As for `pairs`, without `periodic` and `images`. With `against`, j is a row of it.

    Tensors give tensors of the same framework, on the same device. In PyTorch and JAX, `vectors`
    and `distances` have derivatives of every order with respect to the positions and the cell.
    Those of a distance of zero are zero. The number of edges depends on the values, so call it
    outside `jax.jit`, `vmap` and the transforms of `torch.func`.

    >>> import numpy as np
    >>> copper = 1.8 * np.array([[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]])
    >>> np.bincount(graph(copper, 5.0, cell=3.6 * np.eye(3)).i).tolist()
    [42, 42, 42, 42]
    """
    is_plain = batch is None and types is None and max_neighbours is None
    if is_plain and (found := small_graph(positions, cutoff, cell, pbc, full, sorted, options)):
        return found
    if "periodic" in options or "images" in options:
        raise TypeError("graph takes cell and pbc in place of periodic, and always has all images")
    with _index_of(positions, cutoff, options) as index:
        return index.graph(
            positions,
            None,
            cell,
            pbc,
            batch,
            types=types,
            full=full,
            sorted=sorted,
            max_neighbours=max_neighbours,
        )

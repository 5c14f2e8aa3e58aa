"""One frame in one call."""

from __future__ import annotations

from collections.abc import Sized
from typing import ClassVar, TypedDict, Unpack, cast

from numpy.typing import ArrayLike

from ._arrays import Rows
from ._index import Backend, Index, Method, Reach, Threads, follows_tensors
from ._results import Neighbours
from ._shapes import Settings, Shapes, first_coordinates, home_of

# The C path needs a millisecond or two for this many, and a GPU's first call can take seconds.
_FEW_SHAPES = 30_000
# The library starts no thread for this many, so the call need not even count the cores.
_TOO_FEW_FOR_THREADS = 1_000
_MOST_BYTES_KEPT = 2**28


class Options(TypedDict, total=False):
    """The keywords of `Index` that suit a single frame."""

    radius: ArrayLike | None
    against: Shapes | None
    periodic: ArrayLike | None
    reach: Reach
    method: Method
    backend: Backend
    threads: Threads | None
    device: str | int | None
    skip_invalid: bool
    memory_limit: float | None


class _SmallIndex(Index):
    _seeks_gpu = False


class _WarmIndex(Index):
    """For CUDA tensors. One stays open on each GPU, since allocating takes longer than searching."""

    _idle: ClassVar[dict[int, _WarmIndex]] = {}
    _ordinal: int
    _key: tuple[object, ...]

    @classmethod
    def take(cls, ordinal: int, cutoff: float | None, options: Options) -> _WarmIndex:
        """It is the caller's alone, until the end of a `with` block."""
        rest = options.copy()
        frame = rest.pop("radius", None), rest.pop("against", None), rest.pop("periodic", None)
        key = (rest, frame[1] is None)
        index = cls._idle.pop(ordinal, None)
        if index is None or index._key != key:
            if index:
                index.close()
            on_cuda = rest | {"backend": "cuda", "device": ordinal}
            if rest.get("backend") != "cuda":
                on_cuda.pop("threads", None)
            index = cls(**on_cuda)
            index._ordinal, index._key = ordinal, key
        index._settings = Settings(cutoff, *frame, rest.get("reach", "sum"))
        return index

    def __exit__(self, *exception: object) -> None:
        # What an earlier frame left would count against a memory limit.
        is_limited = self._objects.context.memory_limit
        if exception[0] or is_limited or self._searcher.bytes_held > _MOST_BYTES_KEPT:
            self.close()
        else:
            del self._settings  # They hold the caller's tensors.
            self._idle[self._ordinal] = self


def _count(shapes: Shapes | None) -> int:
    """Zero for what cannot be shapes, which the index then refuses."""
    rows = first_coordinates(shapes)
    try:
        return len(cast(Sized, rows))
    except TypeError:  # The array API has no len().
        return next(iter(getattr(rows, "shape", ())), 0)


def _index_of(shapes: Shapes, cutoff: float | None, options: Options) -> Index:
    """One that awaits its update."""
    backend, device = options.get("backend", "auto"), options.get("device")
    home = home_of(shapes, options.get("against"))
    if home and follows_tensors(backend, device, options.get("method", "auto")):
        return _WarmIndex.take(home.ordinal, cutoff, options)
    count = _count(shapes) + _count(options.get("against"))
    if backend == "auto" and device is None and count <= _TOO_FEW_FOR_THREADS:
        options["backend"] = "cpu"
    return (_SmallIndex if count <= _FEW_SHAPES else Index)(cutoff=cutoff, **options)


def pairs(
    shapes: Shapes,
    cutoff: float | None = None,
    *,
    sorted: bool = False,
    oriented_by_id: bool = False,
    **options: Unpack[Options],
) -> Rows:
    """Every pair of rows (i, j), with i < j, that overlap or touch, as a (P, 2) array.

    `shapes` is an (N, 2) or (N, 3) array of centres, which pair within `cutoff`, or it is `Spheres`
    or `Boxes`. `sorted` and `oriented_by_id` are as in `Index.pairs`. `Index` describes the
    options: `radius`, `against`, `periodic`, `reach`, `method`, `backend`, `threads`, `device`,
    `skip_invalid` and `memory_limit`. Here, the backend "auto" takes the C path for up to 30,000
    shapes on the host.

    >>> pairs([[0, 0], [9, 9], [1, 0]], cutoff=1.0)
    array([[0, 2]])
    """
    with _index_of(shapes, cutoff, options) as index:
        return index.update(shapes).pairs(sorted=sorted, oriented_by_id=oriented_by_id)


def neighbours(
    shapes: Shapes,
    cutoff: float | None = None,
    *,
    full: bool = True,
    distances: bool = False,
    shifts: bool = False,
    sorted: bool = False,
    oriented_by_id: bool = False,
    max_neighbours: int | None = None,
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
        )

"""One frame in one call."""

from __future__ import annotations

from collections.abc import Sized
from typing import TypedDict, Unpack, cast

from numpy.typing import ArrayLike

from ._arrays import Rows
from ._index import Backend, Index, Method, Reach, Threads
from ._results import Neighbours
from ._shapes import Boxes, Shapes, Spheres

# The C path needs a millisecond or two for this many, and a GPU's first call can take seconds.
_FEW_SHAPES = 30_000
# The library starts no thread for this many, so the call need not even count the cores.
_TOO_FEW_FOR_THREADS = 1_000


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


def _count(shapes: Shapes | None) -> int:
    """Zero for what cannot be shapes, which the index then refuses."""
    rows = shapes.min if isinstance(shapes, Boxes) else shapes
    rows = rows.centres if isinstance(rows, Spheres) else rows
    try:
        return len(cast(Sized, rows))
    except TypeError:
        return 0


def _index_of(shapes: Shapes, cutoff: float | None, options: Options) -> Index:
    """One that is still empty."""
    count = _count(shapes) + _count(options.get("against"))
    is_open = options.get("backend", "auto") == "auto" and options.get("device") is None
    if is_open and count <= _TOO_FEW_FOR_THREADS:
        options["backend"] = "cpu"
    return (_SmallIndex if count <= _FEW_SHAPES else Index)(cutoff=cutoff, **options)


def pairs(
    shapes: Shapes,
    cutoff: float | None = None,
    *,
    sorted: bool = False,
    **options: Unpack[Options],
) -> Rows:
    """Every pair of rows (i, j), with i < j, that overlap or touch, as a (P, 2) array.

    `shapes` is an (N, 2) or (N, 3) array of centres, which pair within `cutoff`, or it is `Spheres`
    or `Boxes`. Pairs are in any order unless `sorted`. `Index` describes the options: `radius`,
    `against`, `periodic`, `reach`, `method`, `backend`, `threads`, `device`, `skip_invalid` and
    `memory_limit`. Here, the backend "auto" takes the C path for up to 30,000 shapes.

    >>> pairs([[0, 0], [9, 9], [1, 0]], cutoff=1.0)
    array([[0, 2]])
    """
    with _index_of(shapes, cutoff, options) as index:
        return index.update(shapes).pairs(sorted=sorted)


def neighbours(
    shapes: Shapes,
    cutoff: float | None = None,
    *,
    full: bool = True,
    distances: bool = False,
    shifts: bool = False,
    sorted: bool = False,
    **options: Unpack[Options],
) -> Neighbours:
    """What `pairs` finds, as a list for each row. See `Index.neighbours`.

    >>> neighbours([[0, 0], [9, 9], [1, 0]], cutoff=1.0)[2]
    array([0])
    """
    with _index_of(shapes, cutoff, options) as index:
        index.update(shapes)
        return index.neighbours(full=full, distances=distances, shifts=shifts, sorted=sorted)

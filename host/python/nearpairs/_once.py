"""One frame in one call."""

from __future__ import annotations

from typing import TypedDict, Unpack

from numpy.typing import ArrayLike

from ._arrays import Rows
from ._index import Backend, Index, Method, Reach
from ._results import Neighbours
from ._shapes import Shapes


class Options(TypedDict, total=False):
    """The keywords of `Index` that suit a single frame."""

    radius: ArrayLike | None
    against: Shapes | None
    periodic: ArrayLike | None
    reach: Reach
    method: Method
    backend: Backend
    device: str | int | None
    skip_invalid: bool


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
    `against`, `periodic`, `reach`, `method`, `backend`, `device` and `skip_invalid`.

    >>> pairs([[0, 0], [9, 9], [1, 0]], cutoff=1.0)
    array([[0, 2]])
    """
    with Index(cutoff=cutoff, **options) as index:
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
    with Index(cutoff=cutoff, **options) as index:
        index.update(shapes)
        return index.neighbours(full=full, distances=distances, shifts=shifts, sorted=sorted)

"""A batch of queries, and its npr_queries."""

import operator
import warnings
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Viewer
from ._context import option
from ._shapes import Layout


class Filters(TypedDict, total=False):
    """The keywords that every query takes. An array has one integer for each query.

    A query finds only entities of its group in `groups`, whose category shares a bit with its mask
    in `masks`. It does not find its row in `excluded` or, with `exclude_self`, the row that
    has the number of the query, which suits asking about all of the shapes in order. It warns
    unless there are as many queries as shapes.
    """

    masks: ArrayLike
    groups: ArrayLike
    excluded: ArrayLike
    exclude_self: bool


class Batch:
    """`struct` is valid for as long as the batch lives."""

    def __init__(self, kind: int, count: int, layout: Layout, filters: Filters) -> None:
        for unknown in filters.keys() - Filters.__optional_keys__:
            raise TypeError(f"a query takes no keyword {unknown!r}")
        if filters.get("exclude_self") and count != layout.counts[0]:
            warnings.warn(
                "exclude_self leaves row i out of query i, but the number of queries is "
                f"{count} and that of shapes is {layout.counts[0]}: to ask about only some of the "
                "shapes, give their rows as `excluded`",
                stacklevel=4,  # The caller of the Index's method.
            )
        self._viewer = viewer = Viewer(count, layout.dims, layout.real)
        self.struct = _native.Queries(
            kind=kind,
            count=count,
            dims=layout.dims,
            type=layout.real is np.float64,
            masks=viewer.labels("masks", filters.get("masks")),
            groups=viewer.labels("groups", filters.get("groups")),
            excluded=viewer.labels("excluded", filters.get("excluded")),
            exclude_self=bool(filters.get("exclude_self")),
        )

    @classmethod
    def at(cls, kind: int, layout: Layout, filters: Filters, **members: ArrayLike) -> "Batch":
        """Queries that are made of points. A lone point serves every query."""
        given = {name: _arrays.numbers(name, value) for name, value in members.items()}
        count = max((len(array) for array in given.values() if array.ndim == 2), default=1)
        if any(array.shape == (0,) for array in given.values()):
            count = 0
        batch = cls(kind, count, layout, filters)
        for name, array in given.items():
            if array.shape == (layout.dims,):
                array = np.broadcast_to(array, (count, layout.dims))
            setattr(batch.struct, name, batch._viewer.points(name, _arrays.points(name, array)))
        return batch

    @classmethod
    def of_planes(cls, planes: ArrayLike, layout: Layout, filters: Filters) -> "Batch":
        """Frusta, as a (Q, P, dims + 1) array."""
        array = _stack("planes", planes, f"(Q, P, {layout.dims + 1})", (layout.dims + 1,))
        batch = cls(_native.QUERY_FRUSTUM, len(array), layout, filters)
        batch.struct.planes, batch.struct.plane_count = batch._viewer.blocks(array), array.shape[1]
        return batch

    @classmethod
    def of_matrices(
        cls, matrices: ArrayLike, depth: str, layout: Layout, filters: Filters
    ) -> "Batch":
        """Frusta, as a (Q, 4, 4) array."""
        array = _stack("matrices", matrices, "(Q, 4, 4)", (4, 4))
        batch = cls(_native.QUERY_FRUSTUM, len(array), layout, filters)
        batch.struct.matrices = batch._viewer.blocks(array)
        batch.struct.depth = option("depth", depth, _native.DEPTHS)
        return batch

    def limit(self, name: str, limits: ArrayLike | None) -> None:
        """Sets each query's radius, greatest distance or greatest t."""
        if limits is not None:
            self.struct.limits, self.struct.one_limit = self._viewer.lengths(name, limits)

    def cast(self, radius: ArrayLike | None, half_extents: ArrayLike | None) -> None:
        """Sets the shape that moves along each ray, if it has one."""
        viewer = self._viewer
        if radius is not None:
            self.struct.radii, self.struct.one_radius = viewer.lengths("radius", radius)
        if half_extents is not None:
            array = _arrays.numbers("half_extents", half_extents)
            if array.shape in ((), (viewer.dims,)):
                array = np.broadcast_to(array, (viewer.count, viewer.dims))
            array = _arrays.points("half_extents", array)
            self.struct.half_extents = viewer.points("half_extents", array)

    def keep_nearest(self, k: int) -> None:
        """Sets k."""
        if not 1 <= operator.index(k) < 2**32:
            raise ValueError(f"k must be from 1 to 2**32 - 1, not {k}")
        self.struct.k = k


def _stack(name: str, given: ArrayLike, wanted: str, ending: tuple[int, ...]) -> _arrays.Array:
    """A table for each query. A lone table is one query."""
    array = _arrays.numbers(name, given)
    if array.ndim not in (2, 3) or array.shape[-len(ending) :] != ending:
        raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")
    return array if array.ndim == 3 else array[np.newaxis]

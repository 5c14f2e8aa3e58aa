"""What a caller has, and its npr_shapes."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arrays import Array, RealType, Viewer


@dataclass(frozen=True, eq=False)
class _Labelled:
    _: KW_ONLY
    categories: ArrayLike | None = None
    masks: ArrayLike | None = None
    groups: ArrayLike | None = None
    ids: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class Spheres(_Labelled):
    """Spheres or circles, with optional filters and ids.

    `centres` is (N, 2) or (N, 3). `radius` is a number or has one for each; without it, the call's
    own `cutoff` or `radius` applies.

    Two entities pair only if their `groups` are equal, and each one's `masks` share a bit with the
    other's `categories`. These are 32-bit integers, one for each entity or one for all. `ids` are
    integers from 0 to 2**64 - 1, all different, by which `Index.contacts` knows entities from
    frame to frame.
    """

    centres: ArrayLike
    radius: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class Boxes(_Labelled):
    """Axis-aligned boxes, by their corners: both (N, 2) or both (N, 3).

    Filters and ids are as for `Spheres`.
    """

    min: ArrayLike
    max: ArrayLike


Shapes = ArrayLike | Spheres | Boxes


def _common_radius(cutoff: float | None, radius: ArrayLike | None, reach: str) -> ArrayLike | None:
    """The radius that a call's two keywords come to."""
    if cutoff is None:
        return radius
    if radius is not None:
        raise ValueError("give cutoff or radius, not both")
    length = _arrays.numbers("cutoff", cutoff)
    if length.ndim or not 0 <= length < np.inf:
        raise ValueError(f"cutoff must be one finite number that is not negative, not {cutoff!r}")
    return float(length) / (1 if reach == "max" else 2)


def _lattice_of(periodic: ArrayLike | None, dims: int) -> Array:
    """The cell's edges as the rows of a 3 x 3 matrix."""
    lattice = np.zeros((3, 3))
    if periodic is None:
        return lattice
    given = _arrays.numbers("periodic", periodic)
    if given.shape not in ((), (dims,), (dims, dims)):
        raise ValueError(
            f"periodic must be a length, {dims} lengths or a {dims} x {dims} matrix of edges, "
            f"not of the shape {given.shape}"
        )
    if given.ndim < 2 and not np.all(given >= 0):
        raise ValueError(f"periodic is {given}, and a length cannot be negative or NaN")
    lattice[:dims, :dims] = given if given.ndim == 2 else np.diag(np.broadcast_to(given, dims))
    return lattice


class _Scene:
    """Shapes whose coordinates have been checked. A bare array is the centres of spheres."""

    def __init__(self, given: Shapes, radius: ArrayLike | None) -> None:
        shapes = given if isinstance(given, Spheres | Boxes) else Spheres(given)
        if radius is not None:
            if isinstance(shapes, Boxes) or shapes.radius is not None:
                raise ValueError("these shapes have sizes of their own: give no cutoff or radius")
            shapes = replace(shapes, radius=radius)
        self.shapes = shapes
        names = ("min", "max") if isinstance(shapes, Boxes) else ("centres",)
        self.corners = {name: _arrays.points(name, getattr(shapes, name)) for name in names}
        self.count, self.dims = self.corners[names[0]].shape
        self.has_size = isinstance(shapes, Boxes) or shapes.radius is not None
        self.has_masks = shapes.masks is not None or shapes.categories is not None
        self.ids = None if shapes.ids is None else _arrays.numbers("ids", shapes.ids, "iu")
        self.has_unsigned_ids = self.ids is not None and self.ids.dtype == np.uint64
        if self.ids is not None and np.any(self.ids < 0):
            raise ValueError("ids cannot be negative")

    def viewed(self, dims: int, real: RealType) -> tuple[_native.Shapes, Viewer]:
        """The struct is valid for as long as the viewer lives."""
        viewer = Viewer(self.count, dims, real)
        shapes = _native.Shapes(
            count=self.count,
            dims=dims,
            type=real is np.float64,
            categories=viewer.labels("categories", self.shapes.categories),
            masks=viewer.labels("masks", self.shapes.masks),
            groups=viewer.labels("groups", self.shapes.groups),
            ids=viewer.labels("ids", self.ids, bits=64),
            **{name: viewer.points(name, corner) for name, corner in self.corners.items()},
        )
        if isinstance(self.shapes, Spheres):
            radius = 0 if self.shapes.radius is None else self.shapes.radius
            shapes.radii, shapes.one_radius = viewer.lengths("radius", radius)
        return shapes, viewer


class Layout(NamedTuple):
    """What later calls need to know of a frame. `counts` has one for each set."""

    counts: tuple[int, ...]
    dims: int
    real: RealType
    has_size: bool
    has_cutoff: bool
    has_masks: bool
    id_type: type[np.int64 | np.uint64]


@dataclass(frozen=True, eq=False)
class Settings:
    """What goes with the shapes of a frame."""

    cutoff: float | None
    radius: ArrayLike | None
    against: Shapes | None
    periodic: ArrayLike | None
    reach: str

    def view(self, shapes: Shapes) -> tuple[Layout, list[tuple[_native.Shapes, Viewer]]]:
        """One set or two, in the same type, dimensions and world."""
        radius = _common_radius(self.cutoff, self.radius, self.reach)
        scenes = [_Scene(shapes, radius)]
        if self.against is not None:
            if radius is not None and _arrays.numbers("radius", radius).ndim:
                raise ValueError("with two sets, give each its radii: Spheres(centres, radius)")
            scenes.append(_Scene(self.against, radius))
        filled = [scene for scene in scenes if scene.count]
        layout = Layout(
            tuple(scene.count for scene in scenes),
            (filled or scenes)[0].dims,
            _arrays.real_type(*(array for scene in scenes for array in scene.corners.values())),
            any(scene.has_size for scene in scenes),
            self.cutoff is not None,
            scenes[0].has_masks or scenes[-1].has_masks,
            np.uint64 if any(scene.has_unsigned_ids for scene in scenes) else np.int64,
        )
        lattice = _lattice_of(self.periodic if filled else None, layout.dims)
        sets = [scene.viewed(layout.dims, layout.real) for scene in scenes]
        for struct, _ in sets:
            struct.reach = _native.REACHES[self.reach]
            np.ctypeslib.as_array(struct.lattice)[:] = lattice
        return layout, sets

"""What a caller has, and its npr_shapes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _frameworks, _native
from ._arrays import Array, RealType, Viewer
from ._cells import images_within, lattices_of
from ._frameworks import Home
from ._gradients import Sources, sources_of
from ._tensors import Gpu, Tensor, TensorViewer


@dataclass(frozen=True, eq=False)
class _Labelled:
    _: KW_ONLY
    categories: ArrayLike | None = None
    masks: ArrayLike | None = None
    groups: ArrayLike | None = None
    ids: ArrayLike | None = None
    exclude: ArrayLike | None = None
    displacements: ArrayLike | None = None
    asleep: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class Spheres(_Labelled):
    """Spheres or circles, with optional filters and ids.

    `centres` is (N, 2) or (N, 3). `radius` is a number or has one for each; without it, the call's
    own `cutoff` or `radius` applies.

    Two entities pair only if their `groups` are equal, and each one's `masks` share a bit with the
    other's `categories`. These are 32-bit integers, one for each entity or one for all. `ids` are
    integers from 0 to 2**64 - 1, all different, by which `Index.contacts` knows entities from
    frame to frame.

    `exclude` is (N, k), with up to three keys for each entity, or (N,) for one. Two entities that
    share a key do not pair, as mesh edges that share a vertex. A key is an integer below
    2**32 - 1, and -1 is no key. Queries take no notice of keys.

    `displacements` has the shape of `centres`: how far each moves during the step, at a constant
    speed. Two entities then pair if they touch at any moment of it, and `times=True` says when.
    That needs an open world, and does not go with `counts`, `histogram`, `max_neighbours` or
    `candidates`. Distances and queries see the shapes at the start.

    `asleep` is true for each entity that is asleep or static. It never changes a result. Where 15 in
    16 are asleep, an `Index` on the CPU keeps its pairs from one update to the next, and tests only
    the entities that have changed.

    `types`, in place of a radius, has each one's row in the call's table of cutoffs.
    """

    centres: ArrayLike
    radius: ArrayLike | None = None
    _: KW_ONLY
    types: ArrayLike | None = None


@dataclass(frozen=True, eq=False)
class Boxes(_Labelled):
    """Axis-aligned boxes, by their corners: both (N, 2) or both (N, 3).

    Filters, ids, displacements and `asleep` are as for `Spheres`.
    """

    min: ArrayLike
    max: ArrayLike


Shapes = ArrayLike | Spheres | Boxes


def _sizes(
    cutoff: ArrayLike | None, radius: ArrayLike | None, reach: str
) -> tuple[ArrayLike | None, Array | None]:
    """The radius, or else the packed table of cutoffs, that a call's two keywords come to."""
    if cutoff is None:
        return radius, None
    if radius is not None:
        raise ValueError("give cutoff or radius, not both")
    length = _arrays.numbers("cutoff", cutoff)
    if length.ndim == 2 and length.shape[0] == length.shape[1] > 0:
        return None, np.ascontiguousarray(length, np.float64)
    if length.ndim or not 0 <= float(length) < np.inf:
        raise ValueError(
            "cutoff must be one finite number that is not negative, or a square table of them, "
            f"not {cutoff!r}"
        )
    return float(length) / (1 if reach == "max" else 2), None


def labelled(
    positions: ArrayLike | Spheres, batch: ArrayLike | None, types: ArrayLike | None
) -> ArrayLike | Spheres:
    """The shapes that a graph's arguments come to."""
    if isinstance(positions, Boxes):
        raise ValueError("a graph is of points or Spheres, not of Boxes")  # noqa: TRY004
    if batch is None and types is None:
        return positions
    if not isinstance(positions, Spheres):
        return Spheres(positions, groups=batch, types=types)
    if not (batch is None or positions.groups is None) or not (
        types is None or positions.types is None
    ):
        raise ValueError("the Spheres have groups or types already: give no batch or types too")
    return replace(
        positions,
        groups=positions.groups if batch is None else batch,
        types=positions.types if types is None else types,
    )


def first_coordinates(shapes: Shapes | None) -> object:
    """The centres or the min corners, as they were given."""
    if isinstance(shapes, Boxes):
        return shapes.min
    return shapes.centres if isinstance(shapes, Spheres) else shapes


def home_of(shapes: Shapes | None, against: Shapes | None) -> Home | None:
    """Where a frame's coordinates are, if those of either set are CUDA tensors."""
    home = _frameworks.home_of(first_coordinates(shapes))
    return home or _frameworks.home_of(first_coordinates(against))


class _Scene:
    """Shapes whose coordinates have been checked. A bare array is the centres of spheres.

    With a `gpu`, they are read there if their first coordinates are a CUDA tensor with some rows.
    """

    def __init__(
        self,
        given: Shapes,
        radius: ArrayLike | None,
        table: Array | None,
        gpu: Gpu | None,
        names: Mapping[str, str],
    ) -> None:
        self.shapes = shapes = given if isinstance(given, Spheres | Boxes) else Spheres(given)
        own_radius = shapes.radius if isinstance(shapes, Spheres) else None
        has_own_size = isinstance(shapes, Boxes) or own_radius is not None
        if has_own_size and not (radius is None and table is None):
            raise ValueError("these shapes have sizes of their own: give no cutoff or radius")
        self.types = shapes.types if isinstance(shapes, Spheres) else None
        if (self.types is None) != (table is None):
            raise ValueError("types and a table as the cutoff go together: give both or neither")
        self._table, self._names = table, names
        self.radius = own_radius if radius is None else radius
        self.has_size = has_own_size or radius is not None or table is not None
        self.has_masks = any(
            x is not None for x in (shapes.masks, shapes.categories, shapes.exclude, table)
        )
        self.has_unsigned_ids = False  # Known once it is viewed.
        self.corners: dict[str, Any] = {}
        self._gpu = gpu
        for name in ("min", "max") if isinstance(shapes, Boxes) else ("centres",):
            self.corners[name] = self._points(names.get(name, name), getattr(shapes, name))
        self._first = next(iter(self.corners.values()))
        self.count, self.dims = self._first.shape

    def _points(self, name: str, given: ArrayLike) -> Tensor | Array:
        tensor = self._gpu and self._gpu.tensor(name, given)
        if tensor and tensor.size:
            _arrays.check_points(name, tensor.shape)
            return tensor
        if not self.corners:
            self._gpu = None
        return _arrays.points(name, np.empty(tensor.shape, tensor.dtype) if tensor else given)

    def viewed(self, dims: int, real: RealType) -> tuple[_native.Shapes, object]:
        """The struct is valid for as long as the object lives."""
        viewer: Viewer | TensorViewer = (
            TensorViewer(self._gpu, self._first, dims, real)
            if self._gpu
            else Viewer(self.count, dims, real)
        )
        shapes = _native.Shapes(count=self.count, dims=dims, type=real is np.float64)
        for name in "categories", "masks", "groups":
            if (labels := getattr(self.shapes, name)) is not None:
                setattr(shapes, name, viewer.labels(self._names.get(name, name), labels))
        if self.shapes.asleep is not None and not self._gpu:
            shapes.asleep = viewer.labels("asleep", self.shapes.asleep)
        if self.shapes.ids is not None:
            shapes.ids, self.has_unsigned_ids = viewer.ids(self.shapes.ids)
        if self.shapes.exclude is not None:
            shapes.exclusions, shapes.exclusion_count = viewer.keys(self.shapes.exclude)
        for name, corner in self.corners.items():
            setattr(shapes, name, viewer.points(name, corner))
        if self.shapes.displacements is not None:
            moves: Any = self._points("displacements", self.shapes.displacements)
            shapes.displacements = viewer.points("displacements", moves)
        if self.types is not None and self._table is not None:
            shapes.types = viewer.labels("types", self.types)
            shapes.type_count, shapes.cutoffs = len(self._table), self._table.ctypes.data
        elif isinstance(self.shapes, Spheres):
            radius = 0 if self.radius is None else self.radius
            shapes.radii, shapes.one_radius = viewer.lengths("radius", radius)
        return shapes, (viewer, self._table)

    def place(self, struct: _native.Shapes, lattices: Array) -> None:
        """Puts the viewed shapes in one cell, or each group in its own."""
        if lattices.ndim == 2:
            struct.lattice = type(struct.lattice).from_buffer_copy(lattices)
            return
        if self.shapes.groups is None and self.count and len(lattices) > 1:
            groups = self._names.get("groups", "groups")
            raise ValueError(f"there are {len(lattices)} cells, and no {groups} to choose by")
        struct.lattice_count, struct.lattices = len(lattices), lattices.ctypes.data


class Layout(NamedTuple):
    """What later calls need to know of a frame.

    `counts` has one for each set. With a `gpu`, results are tensors there. Only a frame with all
    images has `sources`, and only if its graphs are tensors. `images` is about how many of one
    shape another can meet, or zero unless the library searches through ghost atoms.
    """

    counts: tuple[int, ...]
    dims: int
    real: RealType
    has_size: bool
    has_cutoff: bool
    has_masks: bool
    id_type: type[np.int64 | np.uint64]
    gpu: Gpu | None
    has_all_images: bool
    sources: Sources | None
    images: float


@dataclass(eq=False, slots=True)
class Settings:
    """What goes with the shapes of a frame. `names` has the caller's words, where they differ."""

    cutoff: ArrayLike | None
    radius: ArrayLike | None
    against: Shapes | None
    periodic: ArrayLike | None
    reach: str
    images: str
    pbc: ArrayLike | None = None
    names: Mapping[str, str] | None = None

    def _radii_of_sets(
        self, shapes: Shapes, radius: ArrayLike | None
    ) -> tuple[ArrayLike | None, ArrayLike | None]:
        """Between spheres and boxes, a `radius` is for the spheres alone."""
        if self.against is None or radius is None:
            return radius, radius
        if self.cutoff is None and isinstance(shapes, Boxes) != isinstance(self.against, Boxes):
            return (None, radius) if isinstance(shapes, Boxes) else (radius, None)
        if _arrays.numbers("radius", radius).ndim:
            raise ValueError("with two sets, give each its radii: Spheres(centres, radius)")
        return radius, radius

    def _longest_reach(self, radius: ArrayLike | None, table: Array | None) -> float:
        """Infinite if it would take a look at every shape."""
        if table is not None:
            return float(table.max())
        if isinstance(radius, float | int):
            return radius * (1 if self.reach == "max" else 2)
        return np.inf

    def view(
        self, shapes: Shapes, gpu: Gpu | None
    ) -> tuple[Layout, list[tuple[_native.Shapes, object]]]:
        """One set or two, in the same type, dimensions and world, each with what it points at."""
        names = self.names or {}
        radius, table = _sizes(self.cutoff, self.radius, self.reach)
        radii = self._radii_of_sets(shapes, radius)
        scenes = [_Scene(shapes, radii[0], table, gpu, names)]
        if self.against is not None:
            scenes.append(_Scene(self.against, radii[1], table, gpu, {}))
        first, last = scenes[0], scenes[-1]
        dims = last.dims if last.count and not first.count else first.dims
        real = _arrays.real_type(*first.corners.values(), *last.corners.values())
        lattices = None
        if first.count or last.count:
            lattices = lattices_of(names.get("periodic", "periodic"), self.periodic, self.pbc, dims)
        sets: list[tuple[_native.Shapes, object]] = []
        for scene in scenes:
            struct, arrays = scene.viewed(dims, real)
            struct.reach, struct.images = _native.REACHES[self.reach], _native.IMAGES[self.images]
            if lattices is not None:
                scene.place(struct, lattices)
            sets.append((struct, (arrays, lattices)))
        sources = None
        images = float(table is not None or (lattices is not None and lattices.ndim == 3))
        if has_all_images := self.images == "all":
            ends = first_coordinates(first.shapes), first_coordinates(last.shapes)
            cell = None if lattices is None else self.periodic
            sources = sources_of(*ends, cell, first.shapes.groups)
            images = images_within(self._longest_reach(radius, table), lattices)
        layout = Layout(
            tuple([scene.count for scene in scenes]),
            dims,
            real,
            first.has_size or last.has_size,
            self.cutoff is not None,
            first.has_masks or last.has_masks,
            np.uint64 if first.has_unsigned_ids or last.has_unsigned_ids else np.int64,
            gpu,
            has_all_images,
            sources,
            images,
        )
        return layout, sets

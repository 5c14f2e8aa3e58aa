"""The reusable object, which every search goes through."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import contextmanager, nullcontext
from ctypes import pointer
from dataclasses import replace
from typing import Any, Literal, NoReturn, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native, _results
from ._arrays import Reals, Rows, bin_edges
from ._chunks import chunks_of
from ._context import Context, Objects, byte_count, option, positive_integer, thread_count
from ._features import Feature, features_of
from ._graph import Graph, find_graph
from ._native import Request, Result
from ._queries import Batch, Filters
from ._results import Contacts, Hits, Neighbours
from ._searcher import FEW_CANDIDATES, FEW_TESTS, Searcher
from ._shapes import Layout, Settings, Shapes, Spheres, home_of, labelled
from ._tensors import Gpu
from ._verlet import Candidates, VerletList

Backend = Literal["auto", "cpu", "opencl", "cuda"]
Threads = int | Literal["all"]
Method = Literal["auto", "grid", "tree", "sweep", "brute"]
Reach = Literal["sum", "max"]
Images = Literal["nearest", "all"]
Depth = Literal["minus_one_to_one", "zero_to_one"]

_GRAPH_NAMES = {"centres": "positions", "groups": "batch", "periodic": "cell"}


def follows_tensors(backend: str, device: object, method: str) -> bool:
    """True if these options let CUDA tensors choose the device."""
    return device is None and (backend == "cuda" or (backend == "auto" and method != "sweep"))


def _lists(full: bool, layout: Layout, oriented_by_id: bool, max_neighbours: int = 0) -> int:
    """The library's kind of list. Between two sets, half and full lists are the same."""
    if len(layout.counts) == 2:
        return _native.LISTS_FULL if full or max_neighbours else _native.LISTS_HALF
    if full and oriented_by_id:
        raise ValueError("a full list has each pair both ways: for oriented_by_id, give full=False")
    if max_neighbours and not full:
        raise ValueError("max_neighbours is for full lists: leave out full=False")
    return _native.LISTS_FULL if full else _native.LISTS_HALF


def _most(max_neighbours: int | None) -> int:
    """The library's number, where zero means no limit."""
    if max_neighbours is None:
        return 0
    return positive_integer("max_neighbours", max_neighbours, 2**32 - 1)


class Index:
    """Shapes and their index, which keeps its memory from frame to frame.

    Args:
        shapes: The first frame: an (N, 2) or (N, 3) array of centres, `Spheres` or `Boxes`.
            Arithmetic is in float32 if the coordinates are, and otherwise in float64.
        cutoff: Two centres pair if they are no farther apart than this. For `Spheres` with `types`,
            it is a symmetric (T, T) table by pair of types, in which zero means never.
        radius: In place of `cutoff`: one number, or one for each centre. Touching counts.
        against: A second set. Pairs are then (row of `shapes`, row of `against`), and no others.
            One may be `Boxes` and the other spheres. Bare points then have the `radius`, or zero.
        static_against: `against` never changes, as a level does not, so updates that give only the
            `shapes` keep its index and do not read it again.
        periodic: One length, one for each axis, or a matrix whose rows are the cell's edges.
            A zero leaves that direction open. With a stack of B matrices, the `groups` from 0 to
            B - 1 each have their own cell.
        images: "nearest" is the minimum image convention, and needs a reach under half the cell.
            With "all", each image in reach makes a pair of its own, as do a shape's own images.
            Pairs and half lists then have one of (i, j, S) and (j, i, -S), with i <= j. That does
            not go with `contacts`, `candidates` or any query but `in_spheres`.
        reach: Spheres pair within the "sum" of their radii, or within their "max".
        margin: A Verlet skin, for shapes that move little. It changes no result but `candidates`.
        method: The kind of index. Every one gives the same results.
        backend: "cpu" is the C path. "auto" is CUDA if the first shapes are CUDA tensors, and
            otherwise the strongest GPU that works through OpenCL, or else the C path.
        threads: The most threads for the C path, or "all" for the cores that the process may use.
            By default "cpu" has one. "auto" has all, or one while eight open indexes have that.
        device: By number or part of its name. Naming one selects OpenCL, unless backend is "cuda".
        skip_invalid: Leave out shapes with a NaN or a negative size, in place of failing.
        memory_limit: The most bytes for the index's own memory, and for any one result with its
            arrays. A result must also fit in the memory that the machine has left.

    Any DLPack array may stand for a NumPy array. An index on CUDA reads CUDA tensors in place, and
    gives that frame's results as tensors of the same framework and device. All others are NumPy's.

    The arrays in `radius`, `against` and `periodic` are not copied: each update reads them again.
    Bad input raises ValueError. An invalid shape is reported by the search, not by the update.
    A result that cannot fit raises MemoryError. After that or Ctrl-C, the index still works.
    Threads may search one frame together, and take turns call by call.

    Queries ask about `shapes`, never `against`. Each also takes the keywords of `Filters`: `masks`,
    `groups`, `excluded` and `exclude_self`. Only `nearest` goes with a `cutoff`, which is no size.
    """

    _seeks_gpu = True  # For the backend "auto".

    def __init__(
        self,
        shapes: Shapes | None = None,
        cutoff: ArrayLike | None = None,
        *,
        radius: ArrayLike | None = None,
        against: Shapes | None = None,
        static_against: bool = False,
        periodic: ArrayLike | None = None,
        images: Images = "nearest",
        reach: Reach = "sum",
        margin: float = 0.0,
        method: Method = "auto",
        backend: Backend = "auto",
        threads: Threads | None = None,
        device: str | int | None = None,
        skip_invalid: bool = False,
        memory_limit: float | None = None,
    ) -> None:
        option("reach", reach, _native.REACHES)
        option("images", images, _native.IMAGES)
        options = _native.SetOptions(
            method=option("method", method, _native.METHODS),
            skip_invalid=bool(skip_invalid),
            margin=margin,
        )
        self._settings = Settings(cutoff, radius, against, periodic, reach, images)
        if threads is not None and (backend in ("opencl", "cuda") or device is not None):
            runtime = "CUDA" if backend == "cuda" else "OpenCL"
            raise ValueError(f"threads is for the C path, but backend or device asks for {runtime}")
        if threads is None and backend == "cpu":
            threads = 1
        count = None if threads is None else thread_count(threads)
        may_use_gpu = self._seeks_gpu and method != "sweep"  # OpenCL has no sweep.
        self._follows_tensors = follows_tensors(backend, device, method)
        if self._follows_tensors and (home := home_of(shapes, against)):
            backend, device = "cuda", home.ordinal
        elif backend == "auto" and device is None and not may_use_gpu:
            backend = "cpu"
        context = Context.borrow(backend, device, byte_count("memory_limit", memory_limit))
        self._objects = Objects(context, options, count)
        self._method = method
        self._static_against = bool(static_against)
        self._searcher = Searcher(self._objects)
        self._verlet = VerletList(self._objects)
        self._layout: Layout | None = None
        if shapes is not None:
            self.update(shapes)

    def update(
        self,
        shapes: Shapes,
        cutoff: ArrayLike | None = None,
        *,
        radius: ArrayLike | None = None,
        against: Shapes | None = None,
        periodic: ArrayLike | None = None,
    ) -> Self:
        """Replaces the shapes, whose number may change. Their arrays are free again on return.

        So are CUDA tensors, for work on their framework's current stream.
        The other arguments are for this frame. Where they are left out, the constructor's apply.
        """
        settings = self._settings
        if cutoff is not None or radius is not None:
            settings = replace(settings, cutoff=cutoff, radius=radius)
        if against is not None:
            settings = replace(settings, against=against)
        if periodic is not None:
            settings = replace(settings, periodic=periodic)
        with self._objects.turn():
            self._take(shapes, settings)
        return self

    def prepare(
        self, *features: Feature, dims: int | None = None, dtype: DTypeLike | None = None
    ) -> Self:
        """Compiles now all that a device would otherwise compile in the middle of some frame.

        It covers shapes and a world like those of the last update, and the `features` that are
        named. "spheres" and "boxes" each stand for every method, pairs, lists, contacts and
        queries. "neighbourhoods" are counts, histograms and `max_neighbours`. The others are
        "periodic", "max_reach", "displacements", "all_images" (as for graphs), "lattices" (a cell
        for each group) and "types". Before the first update, name the shapes and give their
        `dtype`, and for CUDA tensors the backend. Calls add up. The C path compiles nothing. See
        also `set_cache`.

        >>> index = Index(backend="cpu").prepare("boxes", dtype="float32")
        """
        objects = self._objects
        with objects.turn():
            objects.prepare(features_of(features, dims, dtype, self._settings, objects.last_sets))
        return self

    def _take(self, shapes: Shapes, settings: Settings) -> None:
        """An update, inside a turn."""
        objects = self._objects
        self._layout = None  # After a failure, no search may answer from the frame before.
        home = home_of(shapes, settings.against)
        if home and self._follows_tensors:
            objects.follow(home.ordinal)
        stream = objects.context.stream
        if stream:
            stream.release()
        if home and stream:
            self._layout = self._read_on(Gpu(home, stream), settings, shapes)
        else:
            layout, sets = settings.view(shapes, None)
            self._give(settings, [struct for struct, _ in sets])
            self._layout = layout

    def _give(self, settings: Settings, sets: list[_native.Shapes]) -> None:
        """A static second set must still follow the first into another type or cell."""
        last, key = sets[-1], None
        if self._static_against and settings is self._settings and not last.lattice_count:
            key = last.dims, last.type, bytes(last.lattice)
        self._objects.update(sets, key)

    def _read_on(self, gpu: Gpu, settings: Settings, shapes: Shapes) -> Layout:
        with gpu.current():
            layout, sets = settings.view(shapes, gpu)
            try:
                self._give(settings, [struct for struct, _ in sets])
            finally:  # Even an update that fails may have launched kernels.
                gpu.finish_reading(sets)
        return layout

    @property
    def backend(self) -> Backend:
        """Where the work runs: "cpu", "opencl" or "cuda"."""
        with self._objects.turn(settles=False):
            return self._objects.context.backend

    @property
    def threads(self) -> int | None:
        """The most threads that the C path works on, or None on a device."""
        with self._objects.turn(settles=False):
            context = self._objects.context
            return context.threads if context.backend == "cpu" else None

    def close(self) -> None:
        """Frees its memory and threads now, as leaving a `with` block does. Results stay valid."""
        self._objects.close()
        self._verlet = VerletList(self._objects)  # The old one holds the last candidates.

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Index cannot be copied or pickled: make another from the same shapes")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @overload
    def pairs(
        self, *, sorted: bool = False, oriented_by_id: bool = False, times: Literal[False] = False
    ) -> Rows: ...

    @overload
    def pairs(
        self, *, sorted: bool = False, oriented_by_id: bool = False, times: Literal[True]
    ) -> tuple[Rows, Reals]: ...

    def pairs(
        self, *, sorted: bool = False, oriented_by_id: bool = False, times: bool = False
    ) -> Rows | tuple[Rows, Reals]:
        """A (P, 2) array of rows, with i < j in one set. `sorted` orders them by i and then j.

        With `oriented_by_id`, i has the lower of the `ids` instead, so that a pair keeps its
        direction when rows are reordered.

        With `times`, it gives the pairs and a (P,) array: when in the step, from 0 to 1, the two
        first touch as they move by their `displacements`.
        """
        with self._frame() as layout:
            found = self._find(layout, sorted=sorted, oriented_by_id=oriented_by_id, times=times)
            pairs = _results.pairs_in(found, layout)
            return (pairs, _results.times_in(found, found.count, layout)) if times else pairs

    def chunks(
        self, size: int = 2**20, *, sorted: bool = False, oriented_by_id: bool = False
    ) -> Generator[Rows, None, None]:
        """What `pairs` gives, as NumPy arrays of at most `size` pairs, so that any number fits.

        The iterator may be dropped at any point. Another search or an update of the index ends it,
        and its next step then raises RuntimeError. Give `sorted` or `oriented_by_id`, not both.
        """
        size = positive_integer("size", size, _native.MAX_ENTITIES)
        if sorted and oriented_by_id:
            raise ValueError("chunks can be sorted or oriented_by_id, not both")
        with self._frame() as layout:
            request = self._request(
                layout, capacity=size, sorted=sorted, oriented_by_id=oriented_by_id
            )
        return chunks_of(
            self._objects,
            request,
            is_current=lambda: self._layout is layout,
            check_room=lambda count: self._searcher.check_room(layout, "pairs", count, 16),
        )

    def count(self) -> int:
        """The number of pairs, which are not stored."""
        with self._frame() as layout:
            return int(self._find(layout, output=_native.OUTPUT_COUNT).count)

    def counts(self) -> Rows:
        """The number of neighbours that each row has. No pair is stored."""
        with self._frame() as layout:
            found = self._find(layout, reduction=_native.REDUCTION_COUNTS)
            return _results.counts_in(found, layout)

    def histogram(self, edges: ArrayLike) -> NDArray[np.int64]:
        """`numpy.histogram(distances, edges)[0]`, with each pair of spheres once and none stored.

        The edges rise, and bound at most 4,096 bins. Those beyond the cutoff find no more pairs.
        """
        edges = bin_edges(edges)
        bins = len(edges) - 1
        with self._frame() as layout:
            found = self._find(
                layout,
                keep=edges,
                reduction=_native.REDUCTION_HISTOGRAM,
                bin_count=bins,
                bin_edges=edges.ctypes.data,
            )
            return _results.histogram_in(found, bins, layout)

    def neighbours(
        self,
        *,
        full: bool = True,
        distances: bool = False,
        shifts: bool = False,
        sorted: bool = False,
        oriented_by_id: bool = False,
        max_neighbours: int | None = None,
        times: bool = False,
    ) -> Neighbours:
        """A list for each row. The pair (i, j) is in the list of i and, if `full`, in that of j.

        `distances` are between the centres of spheres. With `shifts`, i meets the image of j at
        `centres[j] + shift @ edges`. `sorted` orders each list. With `against`, lists hold rows of
        the second set, whatever `full` is. `oriented_by_id` is as in `pairs`, for half lists, and
        so are `times`.

        With `max_neighbours`, each full list of spheres has only its nearest that many, always
        with distances: nearest first and ties by row, whatever `sorted` is.
        """
        most = _most(max_neighbours)
        distances = distances or most > 0
        with self._frame() as layout:
            found = self._find(
                layout,
                lists=_lists(full, layout, oriented_by_id, most),
                distances=distances,
                shifts=shifts,
                sorted=sorted,
                oriented_by_id=oriented_by_id and len(layout.counts) == 1,
                max_neighbours=most,
                times=times,
            )
            shape = (layout.counts[0], layout.counts[-1])
            lists = _results.neighbours_in(found, shape, layout, distances, shifts)
            if not times:
                return lists
            return replace(lists, times=_results.times_in(found, found.entry_count, layout))

    def graph(
        self,
        positions: ArrayLike | Spheres | None = None,
        cutoff: ArrayLike | None = None,
        cell: ArrayLike | None = None,
        pbc: ArrayLike | None = None,
        batch: ArrayLike | None = None,
        *,
        types: ArrayLike | None = None,
        full: bool = True,
        sorted: bool = False,
        max_neighbours: int | None = None,
    ) -> Graph:
        """What `nearpairs.graph` gives, after an update to `positions` with all images.

        Where `cutoff` or `cell` is left out, the constructor's `cutoff`, `radius` or `periodic`
        applies. Without `positions`, it is the graph of the last frame, which must have all images.
        """
        most = _most(max_neighbours)
        with self._objects.turn():
            if positions is not None:
                own = self._settings
                sizes = (own.cutoff, own.radius) if cutoff is None else (cutoff, None)
                cell = own.periodic if cell is None else cell
                settings = Settings(*sizes, own.against, cell, own.reach, "all", pbc, _GRAPH_NAMES)
                self._take(labelled(positions, batch, types), settings)
            elif any(given is not None for given in (cutoff, cell, pbc, batch, types)):
                raise ValueError("cutoff, cell, pbc, batch and types go with positions: give those")
            layout = self._last_layout()
            request = self._request(
                layout, lists=_lists(full, layout, False, most), sorted=sorted, max_neighbours=most
            )
            is_small = self._is_small(layout, request)
            with layout.gpu.current() if layout.gpu else nullcontext():
                return find_graph(self._objects, self._searcher, request, layout, is_small)

    def contacts(
        self, *, sorted: bool = False, oriented_by_id: bool = False, times: bool = False
    ) -> Contacts:
        """What `pairs` gives, and those that began and ended since this was last called."""
        with self._frame() as layout:
            found = self._find(
                layout,
                history=self._objects.history,
                sorted=sorted,
                oriented_by_id=oriented_by_id,
                times=times,
            )
            contacts = _results.contacts_in(found, layout)
            if not times:
                return contacts
            return replace(contacts, times=_results.times_in(found, found.count, layout))

    def candidates(
        self,
        *,
        full: bool | None = None,
        history: bool = False,
        sorted: bool = False,
        oriented_by_id: bool = False,
    ) -> Candidates:
        """The Verlet list: all pairs that were within about `margin` of touching when it was built.

        They include all that overlap now. They come as `pairs` or, if `full` is True or False, as
        the `lists` of `neighbours`. With `history`, a rebuilt list is compared with the last one.

        Until it is rebuilt, a call with the same arguments searches and copies nothing, and gives
        the same arrays, so do not write to them. A rebuild makes new ones, and leaves the old as
        they were. Without a margin, every call rebuilds.
        """
        with self._frame() as layout:
            request = self._request(
                layout,
                candidates=True,
                lists=0 if full is None else _lists(full, layout, oriented_by_id),
                sorted=sorted,
                oriented_by_id=oriented_by_id and len(layout.counts) == 1,
            )
            return self._verlet.find(request, history, layout, self._is_small(layout, request))

    def order(self) -> Rows:
        """The rows of `shapes` in spatial order, invalid ones last.

        Shapes that are kept as `shapes[order]` are faster to search and to loop over. With a
        margin, it is the order at the last rebuild.
        """
        with self._frame() as layout:
            return _results.order_of(self._objects, layout)

    def in_spheres(
        self,
        centres: ArrayLike,
        radius: ArrayLike,
        *,
        distances: bool = False,
        shifts: bool = False,
        sorted: bool = False,
        **filters: Unpack[Filters],
    ) -> Neighbours:
        """For each sphere, the shapes that overlap it. Their own radii count too.

        With all images, a list names a shape once for each image, and `shifts` tells them apart.
        """
        with self._frame() as layout:
            batch = Batch.at(_native.QUERY_SPHERE, layout, filters, points=centres)
            batch.limit("radius", radius)
            return self._answer(layout, batch, distances, sorted, shifts)

    def in_boxes(
        self, min: ArrayLike, max: ArrayLike, *, sorted: bool = False, **filters: Unpack[Filters]
    ) -> Neighbours:
        """For each box, the shapes that overlap it."""
        with self._frame() as layout:
            batch = Batch.at(_native.QUERY_BOX, layout, filters, min=min, max=max)
            return self._answer(layout, batch, sorted=sorted)

    def nearest(
        self,
        points: ArrayLike,
        k: int = 1,
        *,
        within: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """(Q, k) arrays of the nearest centres: nearest first, and ties by row.

        A centre at exactly `within` counts, as it does not for SciPy's `distance_upper_bound`.
        """
        with self._frame() as layout:
            batch = Batch.at(_native.QUERY_NEAREST, layout, filters, points=points)
            batch.limit("within", within)
            batch.keep_nearest(k)
            entries = batch.struct.count * batch.struct.k
            each = 8 + np.dtype(layout.real).itemsize
            self._searcher.check_room(layout, "neighbours", entries, each)
            return _results.hits_in(
                self._answer(layout, batch, distances=True), batch.struct.k, layout
            )

    def on_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        within: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        half_extents: ArrayLike | None = None,
        sorted: bool = False,
        **filters: Unpack[Filters],
    ) -> Neighbours:
        """For each ray, the shapes at `origin + t * direction` for some t from 0 to `within`.

        The distances are the least such t. A `radius` or `half_extents`, for each ray or for all,
        casts a sphere or a box with its centre on the ray.
        """
        with self._frame() as layout:
            kind = _native.QUERY_RAY
            batch = Batch.at(kind, layout, filters, points=origins, directions=directions)
            batch.limit("within", within)
            batch.cast(radius, half_extents)
            return self._answer(layout, batch, distances=True, sorted=sorted)

    def first_hits(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        within: ArrayLike | None = None,
        radius: ArrayLike | None = None,
        half_extents: ArrayLike | None = None,
        **filters: Unpack[Filters],
    ) -> Hits:
        """(Q,) arrays of the first shape on each ray, as in `on_rays`, and ties by row."""
        with self._frame() as layout:
            kind = _native.QUERY_FIRST_HIT
            batch = Batch.at(kind, layout, filters, points=origins, directions=directions)
            batch.limit("within", within)
            batch.cast(radius, half_extents)
            hits = _results.hits_in(self._answer(layout, batch, distances=True), 1, layout)
            return Hits(hits.distances[:, 0], hits.indices[:, 0])

    def inside_planes(
        self, planes: ArrayLike, *, sorted: bool = False, **filters: Unpack[Filters]
    ) -> Neighbours:
        """For each frustum, the shapes that are not wholly outside any one of its planes.

        `planes` is (Q, P, dims + 1): a normal and then d, with `normal @ x + d >= 0` inside.
        """
        with self._frame() as layout:
            return self._answer(layout, Batch.of_planes(planes, layout, filters), sorted=sorted)

    def in_view(
        self,
        matrices: ArrayLike,
        *,
        depth: Depth = "minus_one_to_one",
        sorted: bool = False,
        **filters: Unpack[Filters],
    ) -> Neighbours:
        """As `inside_planes`, from (Q, 4, 4) view-projection matrices.

        A point's clip coordinates are `matrix @ (x, y, z, 1)`, and `depth` is the range of z / w.
        """
        with self._frame() as layout:
            batch = Batch.of_matrices(matrices, depth, layout, filters)
            return self._answer(layout, batch, sorted=sorted)

    @contextmanager
    def _frame(self) -> Iterator[Layout]:
        """A turn at the last update's shapes. A result must be copied before it ends."""
        with self._objects.turn():
            layout = self._last_layout()
            with layout.gpu.current() if layout.gpu else nullcontext():
                yield layout

    def _last_layout(self) -> Layout:
        if self._layout is None:
            raise ValueError("the index has no shapes: it needs an update that succeeds")
        return self._layout

    def _request(self, layout: Layout, **members: Any) -> Request:
        if not layout.has_size:
            raise ValueError("points need a cutoff or a radius to have pairs")
        return Request(against=self._objects.second if len(layout.counts) == 2 else None, **members)

    def _is_small(self, layout: Layout, request: Request) -> bool:
        """True if the search can take long only by finding many pairs."""
        if layout.images:
            return layout.counts[0] * layout.counts[-1] * layout.images <= FEW_CANDIDATES
        tests = layout.counts[0] * layout.counts[-1] // (1 if request.against else 2)
        if request.max_neighbours:  # Its pairs are few, however many it has to rank.
            return tests <= FEW_TESTS // 16
        # Here, many tests all but imply many pairs, which end a small search by themselves.
        tests_follow_pairs = self._method == "auto" and not layout.has_masks
        return tests <= FEW_TESTS * (16 if tests_follow_pairs else 1)

    def _find(self, layout: Layout, keep: object = None, **members: Any) -> Result:
        request = self._request(layout, **members)
        return self._searcher.run(request, layout, self._is_small(layout, request), keep)

    def _answer(
        self,
        layout: Layout,
        batch: Batch,
        distances: bool = False,
        sorted: bool = False,
        shifts: bool = False,
    ) -> Neighbours:
        if layout.has_cutoff and batch.struct.kind != _native.QUERY_NEAREST:
            raise ValueError(
                "a cutoff is only for pairs: to query the points, give none, and to query spheres "
                "around them, give a radius"
            )
        request = Request(
            queries=pointer(batch.struct), distances=distances, shifts=shifts, sorted=sorted
        )
        shape = (batch.struct.count, layout.counts[0])
        # The library finds the nearest a few at a time, and starts from the root for each few.
        tests = shape[0] * shape[1] * (1 + min(batch.struct.k, shape[1]) // 16)
        is_small = tests <= FEW_TESTS and not layout.images
        found = self._searcher.run(request, layout, is_small, keep=batch)
        return _results.neighbours_in(found, shape, layout, distances, shifts)

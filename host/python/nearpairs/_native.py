"""nearpairs.h and nearpairs_cuda.h, as ctypes sees them. A call releases the GIL."""

import ctypes
from collections.abc import Sequence
from ctypes import (
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_float,
    c_int,
    c_size_t,
    c_uint32,
    c_uint64,
    c_void_p,
)
from importlib.resources import files
from typing import Any, ClassVar

BACKENDS = {"auto": 0, "cpu": 1, "opencl": 2, "cuda": 3}
METHODS = {"auto": 0, "grid": 1, "brute": 2, "tree": 3, "sweep": 4}
REACHES = {"sum": 0, "max": 1}
IMAGES = {"nearest": 0, "all": 1}
DEPTHS = {"minus_one_to_one": 0, "zero_to_one": 1}
QUERY_SPHERE, QUERY_BOX, QUERY_NEAREST, QUERY_RAY, QUERY_FIRST_HIT, QUERY_FRUSTUM = range(1, 7)
LISTS_HALF, LISTS_FULL = 1, 2
OUTPUT_COUNT, OUTPUT_CHUNKS, OUTPUT_DEVICE = 1, 3, 4
REDUCTION_COUNTS, REDUCTION_HISTOGRAM = 1, 2
MAX_EXCLUSIONS = 3
MAX_BINS = 4096
MAX_ENTITIES = 2**30
MAX_THREADS = 1024
ERROR_ARGUMENT, ERROR_ENTITY, ERROR_CAPACITY, ERROR_MEMORY, ERROR_DEVICE_LOST = 1, 2, 3, 4, 7
STOPPED, PENDING, CANCELLED = 8, 9, 11


def _members(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class View(ctypes.Structure):
    """npr_view."""

    _fields_ = (
        ("data", c_void_p),
        *_members(c_size_t, "stride offset"),
        ("buffer", c_void_p),
    )


class Sized(ctypes.Structure):
    """A struct that starts with its size."""

    _fields_: ClassVar[Sequence[tuple[str, Any]]] = (("size", c_size_t),)

    def __init__(self, **members: Any) -> None:
        super().__init__(size=ctypes.sizeof(self), **members)


class ContextOptions(Sized):
    """npr_context_options."""

    _fields_ = (
        *_members(c_int, "backend kernels simd"),
        ("device", c_char_p),
        ("memory_limit", c_uint64),
        ("allocator", c_void_p * 3),
        *_members(c_char_p, "tuning build_options"),
        ("threads", c_uint32),
        ("tasks", c_void_p * 3),
        ("cache_folder", c_char_p),
        ("no_cache", c_bool),
    )


class Features(Sized):
    """npr_features."""

    _fields_ = (
        ("dims", c_uint32),
        ("type", c_int),
        *_members(c_bool, "spheres boxes periodic max_reach neighbourhoods"),
        *_members(c_bool, "displacements all_images lattices types"),
    )


class DeviceInfo(Sized):
    """npr_device_info."""

    _fields_ = (
        *_members(c_char * 128, "name platform driver"),
        *_members(c_uint64, "memory_bytes largest_buffer_bytes"),
        ("compute_units", c_uint32),
        *_members(c_bool, "is_gpu has_float64"),
        *_members(c_int, "backend kernels simd"),
        ("problem", c_char_p),
        *_members(c_bool, "is_integrated is_default"),
    )


class SetOptions(Sized):
    """npr_set_options."""

    _fields_ = (
        ("method", c_int),
        ("skip_invalid", c_bool),
        ("cell_size", c_float),
        ("margin", c_double),
    )


class Shapes(Sized):
    """npr_shapes."""

    _fields_ = (
        ("count", c_uint64),
        ("dims", c_uint32),
        ("one_radius", c_bool),
        ("centres", View * 3),
        ("radii", View),
        *_members(View * 3, "min max"),
        *_members(View, "categories masks groups ids"),
        *_members(c_int, "type reach"),
        ("periods", c_double * 3),
        ("lattice", c_double * 3 * 3),
        ("images", c_int),
        ("lattice_count", c_uint32),
        ("lattices", c_void_p),
        ("types", View),
        ("type_count", c_uint32),
        ("cutoffs", c_void_p),
        ("displacements", View * 3),
        ("exclusions", View),
        ("exclusion_count", c_uint32),
        ("asleep", View),
    )


class Queries(Sized):
    """npr_queries."""

    _fields_ = (
        ("kind", c_int),
        ("count", c_uint64),
        ("dims", c_uint32),
        ("type", c_int),
        *_members(View * 3, "points directions min max"),
        ("limits", View),
        ("one_limit", c_bool),
        ("k", c_uint32),
        ("planes", View),
        ("plane_count", c_uint32),
        ("matrices", View),
        ("column_major", c_bool),
        ("depth", c_int),
        *_members(View, "masks groups excluded"),
        ("exclude_self", c_bool),
        ("radii", View),
        ("half_extents", View * 3),
        ("one_radius", c_bool),
    )


class Chunk(Sized):
    """npr_chunk."""

    _fields_ = (
        ("count", c_uint64),
        *_members(c_void_p, "pairs shifts distances"),
        *_members(c_uint32, "first_row row_count"),
        *_members(c_void_p, "offsets neighbours times"),
    )


ChunkCallback = ctypes.CFUNCTYPE(c_bool, c_void_p, ctypes.POINTER(Chunk))


class Request(Sized):
    """npr_request."""

    _fields_ = (
        ("output", c_int),
        ("sorted", c_bool),
        ("buffer", c_void_p),
        ("capacity", c_uint64),
        ("on_chunk", ChunkCallback),
        *_members(c_void_p, "user against history"),
        ("lists", c_int),
        *_members(c_bool, "shifts distances"),
        ("queries", ctypes.POINTER(Queries)),
        ("max_pairs", c_uint64),
        *_members(c_bool, "candidates oriented_by_id"),
        ("max_neighbours", c_uint32),
        ("on_neighbours", c_void_p),
        ("reduction", c_int),
        ("bin_count", c_uint32),
        ("bin_edges", c_void_p),
        *_members(c_bool, "vectors edge_index times events_only"),
    )


class Result(Sized):
    """npr_result."""

    _fields_ = (
        ("count", c_uint64),
        ("pairs", c_void_p),
        ("skipped", c_uint64),
        ("invalid_index", c_uint32),
        ("invalid_reason", c_int),
        *_members(c_uint64, "tests possible_pairs"),
        ("stage_ms", c_double * 16),
        *_members(c_uint64, "set_bytes pair_bytes staging_bytes"),
        *_members(c_bool, "invalid_is_against ran_again"),
        *_members(c_void_p, "previous_slots began ended"),
        *_members(c_uint64, "began_count ended_count"),
        *_members(c_void_p, "offsets neighbours shifts distances"),
        ("entry_count", c_uint64),
        ("within_margin", c_bool),
        ("method", c_int),
        *_members(c_void_p, "counts histogram"),
        ("rebuilt", c_bool),
        *_members(c_void_p, "vectors edge_i edge_j times"),
    )


class CudaOutput(Sized):
    """npr_cuda_output."""

    _fields_ = (
        *_members(c_void_p, "summary pairs"),
        ("capacity", c_uint64),
        *_members(c_void_p, "previous_slots began ended offsets neighbours shifts distances"),
        *_members(c_void_p, "counts histogram"),
        ("rebuilt", c_bool),
        *_members(c_void_p, "vectors edge_i edge_j times"),
    )


# Pass a handle as a c_void_p, never as an int, which ctypes would cut to 32 bits.
library = ctypes.CDLL(str(files("nearpairs") / "nearpairs.library"))
library.npr_message.restype = library.npr_version.restype = c_char_p
library.npr_cl_queue.restype = library.npr_cuda_context_stream.restype = c_void_p
library.npr_host_memory_left.restype = c_uint64
library.npr_host_cores.restype = c_uint32

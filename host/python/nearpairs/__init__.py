"""Every overlapping pair among millions of spheres or boxes, on a GPU or a CPU.

`pairs`, `neighbours` and `graph` do one frame in one call. An `Index` keeps its memory from frame to
frame, keeps a Verlet list, reports the contacts that began and ended, counts and bins pairs without
storing them, and answers range, nearest, ray and frustum queries. `neighbor_list` and `radius_graph`
stand in for those of ASE and PyTorch Geometric.

## Arrays and errors

- float32, float16 and bfloat16 coordinates are decided in float32, and all others in float64. Radii
  and queries are rounded to that type.
- float32 and float64 arrays are read in place, also in Fortran order or as a slice, unless their rows
  run backwards or are unaligned.
- A result stays valid whatever becomes of its index. A plain pair takes 24 bytes: 8 in the library
  and 16 in the array. A search gives up as soon as it has found more than fit in `memory_limit`, or
  in nine tenths of the memory that is left.
- Bad input raises ValueError, a result that cannot fit MemoryError, and a missing or failed device
  RuntimeError. The backend "auto" passes over a GPU that does not work with a RuntimeWarning, and
  over one without float64 if the first shapes have that type.

## Threads, signals and forks

- The GIL is released while the library works. Threads that share an index take turns call by call.
- Ctrl-C ends a search with KeyboardInterrupt, and other signal handlers run during one. If a device
  cannot stop at once, the index's next call waits. An update is not interrupted. If Ctrl-C comes just
  as a Verlet list's rebuild ends, its history starts again.
- The C path works in a forked child. Once a process has looked for a device, its children get the C
  path for "auto", and RuntimeError for OpenCL, or for CUDA if it was used. Another library's use of
  OpenCL goes unnoticed.

## CUDA tensors

- With the backend "auto" or "cuda", they are searched on their device, and results are their
  framework's. With another backend, a `device` or the sweep, they are copied to the host and results
  are NumPy's. So are tensors on several devices or on another kind, and those of a library without
  `from_dlpack` and `asarray`. A graph goes back to its input's framework and device from anywhere.
- An index's first shapes settle its device. One that is not on CUDA copies later tensors to the host,
  and one on another GPU refuses them.
- A search follows the work on the framework's current stream, and Ctrl-C first waits for that.
- The framework converts types other than float32 and float64, and packs strides that are not positive.
- Radii, filters and ids are each one number or a tensor on the same device. Checking the range of
  64-bit filters and of signed ids takes a further wait.
- Queries, cutoffs and cells are copied to the host. With a framework that predates DLPack 1.0,
  copy them yourself. `chunks` and `to_sparse` copy results there.
- Without `jax_enable_x64`, JAX's results have 32 bits, a `histogram` takes under 2**31 pairs, and
  coordinates must be floats. JAX compiles a copy for each new length of result.
"""

from ._context import set_cache
from ._drop_ins import neighbor_list, radius_graph
from ._graph import Graph
from ._index import Index
from ._native import library as _library
from ._once import graph, neighbours, pairs
from ._queries import Filters
from ._results import Contacts, Hits, Neighbours
from ._shapes import Boxes, Spheres
from ._verlet import Candidates

__all__ = [
    "Boxes",
    "Candidates",
    "Contacts",
    "Filters",
    "Graph",
    "Hits",
    "Index",
    "Neighbours",
    "Spheres",
    "graph",
    "neighbor_list",
    "neighbours",
    "pairs",
    "radius_graph",
    "set_cache",
]
__version__: str = _library.npr_version().decode()

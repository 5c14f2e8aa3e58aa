"""Every overlapping pair among millions of spheres or boxes, on a GPU or a CPU.

`pairs` and `neighbours` do one frame in one call. An `Index` keeps its memory from frame to frame,
keeps a Verlet list, reports the contacts that began and ended, counts and bins pairs without storing
them, and answers range, nearest, ray and frustum queries.
"""

from ._index import Index
from ._native import library as _library
from ._once import neighbours, pairs
from ._queries import Filters
from ._results import Contacts, Hits, Neighbours
from ._shapes import Boxes, Spheres
from ._verlet import Candidates

__all__ = [
    "Boxes",
    "Candidates",
    "Contacts",
    "Filters",
    "Hits",
    "Index",
    "Neighbours",
    "Spheres",
    "neighbours",
    "pairs",
]
__version__: str = _library.npr_version().decode()

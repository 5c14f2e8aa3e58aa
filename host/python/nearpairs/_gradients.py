"""A graph's way back into the framework of its input, and into automatic differentiation.

The values are always the library's. To give them derivatives, a term is added that is exactly zero
and has the derivatives of the formula, of every order: that of `x - detached(x)` for each input x.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from . import _arrays
from ._arrays import Array
from ._frameworks import detached, framework_of, is_tracked, moved_to


class Sources(NamedTuple):
    """A frame's inputs as they were given. Results are put where the tensor `model` is.

    `groups` is a copy, and is there only if each has a cell whose gradient is wanted.
    """

    model: Any
    first: Any
    second: Any
    cell: Any
    groups: Array | None


def sources_of(first: Any, second: Any, cell: Any, groups: Any) -> Sources | None:
    """None if the results are NumPy's. `second` is `first` unless there are two sets."""
    if framework_of(first):
        model = first
    elif second is not first and framework_of(second):
        model = second
    elif is_tracked(cell):
        model = cell
    else:
        return None
    rows = None
    if groups is not None and is_tracked(cell) and cell.ndim == 3:
        rows = np.broadcast_to(_arrays.numbers("groups", groups, "iub"), len(first)).astype(np.intp)
    return Sources(model, first, second, cell, rows)


def _cast(tensor: Any, other: Any) -> Any:
    """To the type of `other`, keeping its gradient. PyTorch also moves it to that one's device."""
    return tensor.to(other) if hasattr(tensor, "to") else tensor.astype(other.dtype)


def differentiable(
    sources: Sources, i: Any, j: Any, shifts: Any, distances: Any, vectors: Any
) -> tuple[Any, Any]:
    """The same distances and vectors, as functions of those sources that want a gradient."""
    _, first, second, cell, groups = sources
    if not (is_tracked(first) or is_tracked(second) or is_tracked(cell)):
        return distances, vectors
    framework = framework_of(distances)
    assert framework
    xp = framework.xp

    def change(tensor: Any) -> Any:
        return _cast(tensor - detached(tensor), distances)

    if is_tracked(second):
        vectors = vectors + change(second)[j]
    if is_tracked(first):
        vectors = vectors - change(first)[i]
    if is_tracked(cell):
        # An edge that pbc leaves open may be infinite or NaN.
        edges, periods = xp.nan_to_num(change(cell)), _cast(shifts, distances)
        if groups is not None:
            edges = edges[moved_to(i, groups)[i]]
        steps = periods * edges if edges.ndim < 2 else (periods[:, :, None] * edges).sum(1)
        vectors = vectors + steps
    # A root has no derivative at zero, and masking its result would still let NaN flow back.
    squares = (vectors * vectors).sum(1)
    lengths = xp.sqrt(xp.where(distances > 0, squares, xp.ones_like(distances)))
    return distances + (lengths - detached(lengths)), vectors

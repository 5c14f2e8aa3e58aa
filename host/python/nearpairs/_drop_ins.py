"""Graphs by the calls that users of ASE and PyTorch Geometric know. Neither is imported."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Array
from ._context import option, positive_integer
from ._frameworks import detached, framework_of
from ._once import graph
from ._shapes import Spheres

# Of the largest coordinate or cutoff: far more than two ways to round a distance can differ by.
_SLACK = 2.0**-40
_FLOWS = {"source_to_target": -1, "target_to_source": 1}


def _table_of(atoms: Any, cutoffs: Mapping[tuple[Any, Any], float]) -> tuple[Array, Array]:
    """Each atom's type, and the cutoffs by pair of types. A later entry overrides an earlier."""
    numbers, firsts, types = np.unique(atoms.numbers, return_index=True, return_inverse=True)
    type_of = {number: kind for kind, number in enumerate(numbers)}
    type_of |= {atoms.symbols[first]: kind for kind, first in enumerate(firsts)}
    table = np.zeros((len(numbers) or 1,) * 2)
    for (one, other), cutoff in cutoffs.items():
        if one in type_of and other in type_of:
            table[type_of[one], type_of[other]] = table[type_of[other], type_of[one]] = cutoff
    return types, table


def neighbor_list(
    quantities: str,
    a: Any,
    cutoff: ArrayLike | Mapping[tuple[Any, Any], float],
    self_interaction: bool = False,
    max_nbins: float = 1e6,
) -> Any:
    """As `ase.neighborlist.neighbor_list`: the edges of the `ase.Atoms` `a`, with i rising.

    Args:
        quantities: A letter for each array to return: "i" and "j" for the two atoms, "S" for the
            shift, "d" for the distance and "D" for the vector. A lone array comes without a tuple.
        a: The atoms, with their cell and pbc.
        cutoff: A distance, or a radius for each atom, or a dict of distances by pair of elements,
            such as {("H", "H"): 1.1, (1, 6): 1.3}. As in ASE, and unlike the rest of this package,
            a pair at exactly its cutoff is left out.
        self_interaction: Each atom is also its own neighbour with a shift of zero.
        max_nbins: Ignored, since empty space takes no memory here.
    """
    if unknown := set(quantities) - set("ijSdD"):
        raise ValueError(f"quantities has {min(unknown)!r}, which is none of i, j, S, d and D")
    positions, cell = a.positions, np.asarray(a.get_cell(complete=True))
    types = None
    if isinstance(cutoff, Mapping):
        types, sizes = _table_of(a, cutoff)
    else:
        sizes = _arrays.numbers("cutoff", cutoff).astype(np.float64)
        if sizes.ndim:
            _arrays.check_shape("cutoff", sizes.shape, (len(positions),))

    def limits(i: Array, j: Array) -> Array:
        if types is not None:
            return np.asarray(sizes[types[i], types[j]])
        return np.asarray(sizes[i] + sizes[j]) if sizes.ndim else np.broadcast_to(sizes, len(i))

    # In a crystal, a whole shell can lie at the cutoff. So look a little farther, and decide the
    # edges that are that close in ASE's own arithmetic.
    largest = max(
        np.abs(values[np.isfinite(values)]).max(initial=0) for values in (positions, sizes)
    )
    slack = _SLACK * largest
    wider = np.where(sizes > 0, sizes + slack, sizes)
    if wider.ndim == 1:
        found = graph(Spheres(positions, wider), None, cell, a.pbc)
    else:
        found = graph(positions, wider[()], cell, a.pbc, types=types)
    i, j, shifts, distances, vectors = vars(found).values()
    cutoffs = limits(i, j)
    close = np.flatnonzero(distances >= cutoffs - slack)
    vectors[close] = positions[j[close]] - positions[i[close]] + shifts[close].dot(cell)
    distances[close] = np.sqrt(np.sum(vectors[close] ** 2, axis=1))
    outside = close[distances[close] >= cutoffs[close]]

    rows = np.arange(len(positions) if self_interaction else 0)
    loops = rows[limits(rows, rows) > 0]
    places = np.searchsorted(i, loops)
    places -= np.searchsorted(outside, places)
    arrays = {"i": i, "j": j, "S": shifts, "d": distances, "D": vectors}

    def finished(letter: str) -> Array:
        array = arrays[letter].astype(int) if letter == "S" else arrays[letter]
        if len(outside):
            array = np.delete(array, outside, axis=0)
        if len(loops):
            array = np.insert(array, places, loops if letter in "ij" else 0, axis=0)
        return np.asarray(array)

    wanted = tuple(map(finished, quantities))
    return wanted[0] if len(wanted) == 1 else wanted


def radius_graph(
    x: Any,
    r: float,
    batch: Any = None,
    loop: bool = False,
    max_num_neighbors: int = 32,
    flow: Literal["source_to_target", "target_to_source"] = "source_to_target",
    num_workers: int = 1,
    batch_size: int | None = None,
) -> Any:
    """As `torch_geometric.nn.radius_graph`: a (2, E) `edge_index`, on the device of `x`.

    Args:
        x: N points, in one, two or three dimensions.
        r: Points pair if they are nearer than this. As there, a pair at exactly `r` is left out.
        batch: The graph that each point belongs to. It need not be sorted.
        loop: Each point is also its own neighbour, which counts towards the limit.
        max_num_neighbors: The most for one point. They are its nearest, where PyTorch Geometric
            keeps any.
        flow: With "source_to_target", the neighbours are in row 0 and the points, rising, in row 1.
            "target_to_source" swaps the rows.
        num_workers: The most threads for the C path.
        batch_size: Ignored, since nothing here depends on it.

    >>> radius_graph([[0, 0], [9, 9], [1, 0]], 1.5).tolist()
    [[2, 0], [0, 2]]
    """
    step = option("flow", flow, _FLOWS)
    most = positive_integer("max_num_neighbors", max_num_neighbors, 2**63 - 1)
    framework = framework_of(x)
    xp, x = (framework.xp, detached(x)) if framework else (np, _arrays.numbers("x", x))
    if tuple(x.shape[1:]) in ((), (1,)):
        line = x.reshape((len(x),))
        x = xp.stack([line, xp.zeros_like(line)], 1)
    found = graph(
        x,
        r,
        batch=batch,
        against=Spheres(x, groups=batch) if loop else None,
        max_neighbours=min(most, 2**32 - 1),
        threads=num_workers,
    )
    is_inside = found.distances < float(r)
    return xp.stack([found.i[is_inside], found.j[is_inside]][::step])

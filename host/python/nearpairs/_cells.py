"""Periodic cells, from the forms in which callers give them."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays
from ._arrays import Array


def _edges(name: str, cell: ArrayLike, dims: int) -> Array:
    """A matrix, or a stack of them."""
    given = _arrays.numbers(name, cell)
    if given.ndim <= 3 and given.shape[-2:] == (dims, dims) and given.size:
        return given
    if given.shape not in ((), (dims,)):
        raise ValueError(
            f"{name} must be a length, {dims} lengths, a {dims} x {dims} matrix of edges or one "
            f"such matrix for each of B groups, (B, {dims}, {dims}), not of the shape {given.shape}"
        )
    if not np.all(given >= 0):
        raise ValueError(f"{name} is {given}, and a length cannot be negative or NaN")
    return np.diag(np.broadcast_to(given, dims))


def _opened(edges: Array, pbc: ArrayLike) -> Array:
    """With a row of zeros for each direction that is not periodic."""
    flags = _flags(pbc)
    dims = edges.shape[-1]
    if flags.shape == (dims,) and all(flags.tolist()):
        return edges
    is_stack = flags.ndim == 2 and flags.shape[1] == dims and flags.size
    if not (flags.shape in ((), (dims,)) or is_stack and edges.shape[:-2] in ((), flags.shape[:1])):
        raise ValueError(
            f"pbc must be one bool, {dims} bools or a row of {dims} for each cell, not of the "
            f"shape {flags.shape}"
        )
    return np.where(flags[..., np.newaxis], edges, 0.0)


def _flags(pbc: ArrayLike) -> Array:
    return _arrays.numbers("pbc", pbc, "biu")


def lattices_of(name: str, cell: ArrayLike | None, pbc: Any, dims: int) -> Array | None:
    """A packed float64 array of the shape (3, 3) or (B, 3, 3), or None for an open world."""
    if cell is None:
        if pbc is not None and _flags(pbc).any():
            raise ValueError("pbc makes a direction periodic, and there is no cell")
        return None
    edges = _edges(name, cell, dims)
    if pbc is not None and pbc is not True:
        edges = _opened(edges, pbc)
    if dims == 3:
        return np.ascontiguousarray(edges, np.float64)
    lattices = np.zeros((*edges.shape[:-2], 3, 3))
    lattices[..., :dims, :dims] = edges
    return lattices


def images_within(reach: float, lattices: Array | None) -> float:
    """About how many images of one shape another can meet, in the smallest cell."""
    if lattices is None:
        return 1
    if lattices.ndim == 3:
        with np.errstate(all="ignore"):  # The library reports a bad cell.
            lengths = np.linalg.norm(lattices, axis=2)
            return float(np.where(lengths > 0, 1 + 2 * reach / lengths, 1).prod(axis=1).max())
    images = 1.0
    for edge in lattices.tolist():
        images *= 1 + 2 * reach / (math.hypot(*edge) or math.inf)
    return images

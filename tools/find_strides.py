#!/usr/bin/env python3
"""Print the rows of the table in kernels/grid/strides.h. Needs numpy.

They are the strides of the grid's spatial hash. In a table of T keys, two cells share a key when
their offset (x, y, z) has x + A*y + B*z = 0 modulo T. Good strides A and B keep all such offsets
long, whether the world is a cube, a slab or a plane. Odd strides do the same for lines.
"""

import math
import random

import numpy as np

TABLE_BITS = range(6, 31)
CANDIDATES = 400
SLAB_THICKNESSES = (1, 4, 16)
LEAST_FREE_SLAB = 0.4


def free_scale(strides: list[int], keys: int, box: list[float]) -> float:
    """The largest multiple of `box`, up to 1, in which no two cells share a key."""
    longest = box.index(max(box))
    others = [axis for axis in range(len(box)) if axis != longest]
    inverse = pow(strides[longest], -1, keys)
    offsets = np.meshgrid(*(np.arange(-int(box[a]), int(box[a]) + 1) for a in others), sparse=True)
    along = sum(o * (strides[a] * inverse % keys) for o, a in zip(offsets, others)) % keys
    scale = np.minimum(along, keys - along) / box[longest]
    for offset, axis in zip(offsets, others):
        scale = np.maximum(scale, abs(offset) / box[axis])
    return min(1.0, float(scale[scale > 0].min()))


def slabs(keys: int) -> list[list[float]]:
    """Boxes of `keys` cells that are thin along one axis."""
    return [
        [thickness if axis == thin else math.sqrt(keys / thickness) for axis in range(3)]
        for thickness in SLAB_THICKNESSES
        if thickness**3 < keys
        for thin in range(3)
    ]


def best_strides(keys: int, dims: int) -> list[int]:
    """The strides after x's, then the largest s that leaves 2s by s (by s) cells their own keys."""
    rng = random.Random(keys)
    side = (keys / 2) ** (1 / dims)
    cube = [2 * side] + [side] * (dims - 1)
    thin_boxes = slabs(keys) if dims == 3 else []
    found: list[tuple[float, list[int]]] = []
    while len(found) < CANDIDATES:
        strides = [1] + [rng.randrange(keys) | 1 for _ in range(dims - 1)]
        if all(free_scale(strides, keys, box) >= LEAST_FREE_SLAB for box in thin_boxes):
            found.append((free_scale(strides, keys, cube), strides))
    scale, strides = max(found)
    return [*strides[1:], int(scale * side)]


if __name__ == "__main__":
    for bits in TABLE_BITS:
        flat, solid = best_strides(1 << bits, 2), best_strides(1 << bits, 3)
        print(f"{{{{{flat[0]}, 0, {flat[1]}}}, {{{solid[0]}, {solid[1]}, {solid[2]}}}}},")

"""Warp's hash grid, on its CPU device. Warp reads a kernel's types from its annotations."""

import numpy as np
import warp as wp

wp.config.log_level = wp.LOG_WARNING


@wp.kernel(enable_backward=False)
def emit_pairs(
    grid: wp.uint64,
    points: wp.array(dtype=wp.vec3),
    cutoff: float,
    count: wp.array(dtype=int),
    pairs: wp.array(dtype=wp.vec2i),
):
    i = wp.hash_grid_point_id(grid, wp.tid())
    centre = points[i]
    for j in wp.hash_grid_query(grid, centre, cutoff):
        if i < j:
            apart = wp.vec3d(centre) - wp.vec3d(points[j])
            if wp.length_sq(apart) <= wp.float64(cutoff * cutoff):
                slot = wp.atomic_add(count, 0, 1)
                if slot < pairs.shape[0]:
                    pairs[slot] = wp.vec2i(i, j)


def prepare(points, cutoff, pair_count):
    """The scenes' coordinates fit in float32, which the grid gets. Pairs are decided in float64."""
    cells = np.maximum(np.ptp(points, axis=0) / cutoff + 1, 4)
    wp.set_device("cpu")
    grid = wp.HashGrid(*map(int, cells))
    centres = wp.array(points, dtype=wp.vec3)
    count, pairs = wp.zeros(1, dtype=int), wp.zeros(pair_count + 1, dtype=wp.vec2i)

    def frame():
        count.zero_()
        grid.build(centres, cutoff)
        wp.launch(emit_pairs, len(points), [grid.id, centres, cutoff, count, pairs])
        return pairs.numpy()[: count.numpy()[0]]

    frame()  # It compiles the kernel.
    return frame

"""Times Warp's HashGrid writing the pairs of a scene from `nearpairs generate`.

It needs only NumPy and Warp. The points and the pairs stay on the device, as with
`nearpairs bench --resident`, and it prints a line of JSON that `nearpairs report` can draw.
"""

import argparse
import json
import statistics
import time
from pathlib import Path

import numpy as np
import warp as wp

wp.config.log_level = wp.LOG_WARNING


def pair_kernel(vector, scalar):
    """Decides pairs in these types. Warp reads a kernel's own types from its annotations."""

    @wp.kernel(enable_backward=False, module="unique", module_options={"fuse_fp": False})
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
                apart = vector(centre) - vector(points[j])
                if wp.length_sq(apart) <= scalar(cutoff * cutoff):
                    slot = wp.atomic_add(count, 0, 1)
                    if slot < pairs.shape[0]:
                        pairs[slot] = wp.vec2i(i, j)

    return emit_pairs


class Finder:
    """On Warp's current device. The grid takes float32, and pairs are decided in the points' type."""

    def __init__(self, points, cutoff):
        types = (wp.vec3d, wp.float64) if points.dtype == np.float64 else (wp.vec3, wp.float32)
        self.kernel, self.cutoff = pair_kernel(*types), cutoff
        self.grid = wp.HashGrid(*map(int, np.maximum(np.ptp(points, axis=0) / cutoff + 1, 4)))
        self.centres = wp.array(points, dtype=wp.vec3)
        self.count, self.pairs = wp.zeros(1, dtype=int), wp.zeros(1, dtype=wp.vec2i)
        self.run()  # It compiles the kernel and counts the pairs.
        self.pairs = wp.zeros(int(self.count.numpy()[0]) + 1, dtype=wp.vec2i)

    def run(self):
        """Returns once the device has written every pair."""
        self.count.zero_()
        self.grid.build(self.centres, self.cutoff)
        arguments = [self.grid.id, self.centres, self.cutoff, self.count, self.pairs]
        wp.launch(self.kernel, len(self.centres), arguments)
        wp.synchronize_device()

    def found(self):
        return self.pairs.numpy()[: self.count.numpy()[0]]


def prepare(points, cutoff):
    """A frame on the CPU device, for from_python.py."""
    wp.set_device("cpu")
    finder = Finder(points, cutoff)

    def frame():
        finder.run()
        return finder.found()

    return frame


def checksum(pairs):
    """As `nearpairs` gives it: the sum of the SplitMix64 finaliser of i << 32 | j."""
    x = pairs[:, 0].astype(np.uint64) << np.uint64(32) | pairs[:, 1].astype(np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        x = (x ^ x >> np.uint64(shift)) * np.uint64(factor)
    return f"{int((x ^ x >> np.uint64(31)).sum()):016x}"


def load_scene(path):
    """The centres, in 3D, and the diameter."""
    rows = np.load(path)
    if rows.ndim != 2 or rows.shape[1] not in (3, 4) or len(rows) == 0 or np.ptp(rows[:, -1]) != 0:
        raise SystemExit(f"{path} must hold circles or spheres of one radius, as gas3d does")
    return np.pad(rows[:, :-1], ((0, 0), (0, 4 - rows.shape[1]))), 2 * float(rows[0, -1])


def time_scene(path, frames):
    points, cutoff = load_scene(path)
    finder = Finder(points, cutoff)
    finder.run()
    frame_ms = []
    for _ in range(frames):
        start = time.perf_counter()
        finder.run()
        frame_ms.append(round(1000 * (time.perf_counter() - start), 4))
    device, pairs = wp.get_device(), finder.found()
    return {
        "scene": path.stem,
        "entities": len(points),
        "setup": f"{device.name}, Warp {wp.__version__} HashGrid, resident",
        "backend": "warp",
        "device": device.name,
        "is_gpu": device.is_cuda,
        "pairs": len(pairs),
        "checksum": checksum(pairs),
        "min_ms": min(frame_ms),
        "median_ms": round(statistics.median(frame_ms), 4),
        "mean_ms": round(statistics.mean(frame_ms), 4),
        "stage_ms": {},
        "frame_ms": frame_ms,
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path, metavar="SCENE.npy")
    parser.add_argument("--frames", type=int, default=20)
    parser.add_argument(
        "--device", help="cpu or cuda:N; by default, CUDA if there is such a device"
    )
    options = parser.parse_args()
    if options.frames < 1:
        parser.error("--frames must be at least 1")
    wp.set_device(options.device or wp.get_preferred_device())
    for path in options.scenes:
        print(json.dumps(time_scene(path, options.frames)), flush=True)


if __name__ == "__main__":
    main()

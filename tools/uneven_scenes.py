"""Writes scenes that are hard for a grid, as .npy files for `nearpairs bench`.

Usage: uneven_scenes.py FOLDER [COUNT]

Each has a few pairs for each sphere, in random order. docs/performance.md has their times.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Spheres = tuple[Floats, Floats | float]


def cube(random: Generator, count: int, side: float) -> Floats:
    return random.random((count, 3)) * side


def directions(random: Generator, count: int) -> Floats:
    points = random.normal(size=(count, 3))
    return np.asarray(points / np.linalg.norm(points, axis=1, keepdims=True))


def filling(random: Generator, radii: Floats, share: float) -> Spheres:
    """Spheres of these radii, whose volume is a share of their cube's."""
    volume = 4 / 3 * np.pi * float((radii**3).sum())
    return cube(random, len(radii), (volume / share) ** (1 / 3)), radii


def gas(random: Generator, count: int) -> Spheres:
    """The even scene that the others are compared with."""
    return cube(random, count, (2 * count) ** (1 / 3)), 0.5


def line(*direction: float) -> Callable[[Generator, int], Spheres]:
    return lambda random, count: (np.outer(random.random(count) * count / 2, direction), 0.5)


def plane(*extent: float) -> Callable[[Generator, int], Spheres]:
    return lambda random, count: (cube(random, count, count**0.5) * extent, 0.5)


def shell(random: Generator, count: int) -> Spheres:
    return directions(random, count) * (count / (4 * np.pi)) ** 0.5, 0.5


def lattice(random: Generator, count: int) -> Spheres:
    side = int(np.ceil(count ** (1 / 3)))
    return np.column_stack(np.unravel_index(np.arange(count), (side,) * 3)).astype(float), 0.5


def repeated_rooms(random: Generator, count: int) -> Spheres:
    """One layout, 512 times, a power of two apart."""
    room, _ = gas(random, count // 512 + 1)
    index = np.arange(count)
    corners = np.column_stack(np.unravel_index(index % 512, (8, 8, 8))) * 65536.0
    return room[index // 512] + corners, 0.5


def far_from_origin(random: Generator, count: int) -> Spheres:
    return gas(random, count)[0] + 3e6, 0.5


def points(random: Generator, count: int) -> Spheres:
    """No radius: only twins touch."""
    return cube(random, count // 2 + 1, 1)[np.arange(count) // 2], 0.0


def dense_core(random: Generator, count: int) -> Spheres:
    """Density falls with the cube of distance, over three decades of it."""
    distance = 10 ** (3 * random.random(count)) * count ** (1 / 3) / 10
    return directions(random, count) * distance[:, None], 0.5


def clumps_in_a_void(random: Generator, count: int) -> Spheres:
    """A tenth are packed; the rest are far apart."""
    centres = cube(random, count, 100 * count ** (1 / 3))
    centres[: count // 10] = cube(random, count // 10, (count / 75) ** (1 / 3))
    return centres, 0.5


def ground(random: Generator, count: int) -> Spheres:
    """A layer of spheres on one that is the ground."""
    centres = cube(random, count, count**0.5) * (1, 1, 0)
    centres[:, 2] = 0.4 + random.random(count)
    radii = np.full(count, 0.5)
    centres[0], radii[0] = (count**0.5 / 2, count**0.5 / 2, -1e6), 1e6
    return centres, radii


def boulders_in_sand(random: Generator, count: int) -> Spheres:
    return filling(random, np.where(np.arange(count) % 1000, 0.5, 15.0), 1)


def half_dust(random: Generator, count: int) -> Spheres:
    return filling(random, np.where(np.arange(count) % 2, 0.5, 0.005), 0.5)


def six_decades(random: Generator, count: int) -> Spheres:
    """As many radii in each decade."""
    return filling(random, 10 ** (-6 * random.random(count)), 1)


def power_law(random: Generator, count: int) -> Spheres:
    """As much volume in each decade of radius."""
    return filling(random, ((np.arange(count) + 1) / count) ** (-1 / 3), 1)


def growing_outwards(random: Generator, count: int) -> Spheres:
    """Radius follows distance, over six decades."""
    distance = 10 ** (6 * random.random(count))
    return directions(random, count) * distance[:, None], distance * (20 / count) ** (1 / 3)


SCENES: dict[str, Callable[[Generator, int], Spheres]] = {
    "line_x": line(1, 0, 0),
    "line_y": line(0, 1, 0),
    "line_z": line(0, 0, 1),
    "line_diagonal": line(0.6, 0.6, 0.6),
    "plane_xy": plane(1, 1, 0),
    "plane_yz": plane(0, 1, 1),
} | {
    scene.__name__: scene
    for scene in (
        gas,
        shell,
        lattice,
        repeated_rooms,
        far_from_origin,
        points,
        dense_core,
        clumps_in_a_void,
        ground,
        boulders_in_sand,
        half_dust,
        six_decades,
        power_law,
        growing_outwards,
    )
}


def write_scenes(folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, scene in SCENES.items():
        random = np.random.default_rng(0)
        centres, radii = scene(random, count)
        rows = np.column_stack([centres, np.broadcast_to(radii, count)])
        np.save(folder / f"{name}.npy", random.permutation(rows).astype(np.float32))


if __name__ == "__main__":
    match sys.argv[1:]:
        case [folder]:
            write_scenes(Path(folder), 1_000_000)
        case [folder, count]:
            write_scenes(Path(folder), int(count))
        case _:
            sys.exit(__doc__)

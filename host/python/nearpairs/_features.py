"""From the names of features, and a frame that has some, to npr_features."""

from collections.abc import Sequence
from typing import Literal, get_args

import numpy as np
from numpy.typing import DTypeLike

from . import _native
from ._shapes import Settings

Feature = Literal[
    "spheres",
    "boxes",
    "periodic",
    "max_reach",
    "neighbourhoods",
    "displacements",
    "all_images",
    "lattices",
    "types",
]


def _is_given(view: _native.View) -> bool:
    return bool(view.data or view.buffer)


def _used_by(settings: Settings, sets: Sequence[_native.Shapes]) -> list[Feature]:
    """Shapes that are there say more of their world than the settings, which a frame overrides."""
    filled = [shapes for shapes in sets if shapes.count]
    is_periodic = any(any(edge) for shapes in filled for edge in shapes.lattice)
    uses: dict[Feature, bool] = {
        "spheres": any(_is_given(shapes.centres[0]) for shapes in sets),
        "boxes": any(_is_given(shapes.min[0]) for shapes in sets),
        "periodic": is_periodic if filled else settings.periodic is not None,
        "max_reach": settings.reach == "max",
        "displacements": any(_is_given(shapes.displacements[0]) for shapes in sets),
        "all_images": any(shapes.images for shapes in sets) if sets else settings.images == "all",
        "lattices": any(shapes.lattice_count for shapes in sets),
        "types": any(shapes.type_count for shapes in sets),
    }
    return [feature for feature, is_used in uses.items() if is_used]


def features_of(
    names: Sequence[str],
    dims: int | None,
    dtype: DTypeLike | None,
    settings: Settings,
    sets: Sequence[_native.Shapes],
) -> _native.Features:
    """Those that are named, and those of the index's settings and last sets."""
    for name in names:
        if name not in get_args(Feature):
            known = ", ".join(map(repr, get_args(Feature)))
            raise ValueError(f"{name!r} is not a feature: there are {known}")
    if dims not in (None, 2, 3):
        raise ValueError(f"dims must be 2 or 3, not {dims!r}")
    if dtype is None and not sets:
        raise ValueError("the index has no shapes yet, so give their dtype")
    if dtype is not None and np.dtype(dtype) not in (np.float32, np.float64):
        raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}")
    return _native.Features(
        dims=int(dims or (sets[0].dims if sets else 3)),
        type=sets[0].type if dtype is None else bool(np.dtype(dtype) == np.float64),
        **dict.fromkeys([*names, *_used_by(settings, sets)], True),
    )

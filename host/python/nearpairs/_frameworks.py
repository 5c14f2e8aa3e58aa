"""Which framework a CUDA tensor belongs to, and which GPU it is on."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, NamedTuple

import numpy as np

from . import _dlpack


class Framework(NamedTuple):
    """`xp` is its module of array functions, and `current` makes a GPU its current one."""

    xp: Any
    current: Callable[[int], AbstractContextManager[object]]


_frameworks: dict[type, Framework | None] = {np.ndarray: None}


def _framework_of(array: Any) -> Framework | None:
    """The array API's namespace, or else the package that defines the type or one of its bases."""
    if not hasattr(array, "__dlpack_device__"):
        return None
    if hasattr(array, "__array_namespace__"):
        modules = [array.__array_namespace__()]
    else:
        names = [kind.__module__.partition(".")[0] for kind in reversed(type(array).__mro__)]
        modules = [sys.modules.get(name) for name in names]
    for xp in modules:
        if hasattr(xp, "from_dlpack") and hasattr(xp, "asarray"):
            # No standard names this. PyTorch and CuPy need it, and JAX has no current device.
            guards = (getattr(getattr(xp, "cuda", None), n, None) for n in ("device", "Device"))
            guard: Any = next(filter(callable, guards), nullcontext)
            return Framework(xp, guard)
    return None


class Home(NamedTuple):
    """Where a CUDA tensor lives."""

    framework: Framework
    ordinal: int


def home_of(given: Any) -> Home | None:
    """None for all but a tensor on one CUDA device, of a framework that can take results back."""
    if type(given) not in _frameworks:
        _frameworks[type(given)] = _framework_of(given)
    framework = _frameworks[type(given)]
    if framework is None:
        return None
    try:
        kind, ordinal = given.__dlpack_device__()
    except (BufferError, ValueError):  # It is on several devices, or on one that DLPack lacks.
        return None
    return Home(framework, ordinal) if kind in (_dlpack.CUDA, _dlpack.CUDA_MANAGED) else None

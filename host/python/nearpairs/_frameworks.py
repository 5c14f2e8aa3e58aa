"""Which framework a tensor belongs to, which GPU it is on, and whether it wants a gradient."""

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


_frameworks: dict[type, Framework | None] = {}


def _framework_of(array: Any) -> Framework | None:
    """The array API's namespace, or else the package that defines the type or one of its bases."""
    is_tensor = hasattr(array, "__dlpack_device__") or _is_traced(array)
    if not is_tensor or isinstance(array, np.ndarray):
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


def framework_of(given: Any) -> Framework | None:
    """None for all but a tensor, on any device, of a framework that can take results back."""
    if type(given) not in _frameworks:
        _frameworks[type(given)] = _framework_of(given)
    return _frameworks[type(given)]


def _is_traced(given: Any) -> bool:
    jax = sys.modules.get("jax")
    return jax is not None and isinstance(given, jax.core.Tracer)


def _has_tangent(given: Any) -> bool:
    torch = sys.modules.get("torch")
    if torch is None or not isinstance(given, torch.Tensor):
        return False
    return torch.autograd.forward_ad.unpack_dual(given).tangent is not None


def is_tracked(given: Any) -> bool:
    """True if PyTorch or JAX may ask for a derivative with respect to it."""
    return bool(getattr(given, "requires_grad", False)) or _is_traced(given) or _has_tangent(given)


def detached(given: Any) -> Any:
    """The same memory without its gradient, since neither framework lends a tensor with one."""
    if _is_traced(given):
        return sys.modules["jax"].lax.stop_gradient(given)
    return given.detach() if is_tracked(given) else given


class Home(NamedTuple):
    """Where a CUDA tensor lives."""

    framework: Framework
    ordinal: int


def home_of(given: Any) -> Home | None:
    """None for all but a tensor on one CUDA device, of a framework that can take results back."""
    framework = framework_of(given)
    if framework is None:
        return None
    try:
        kind, ordinal = detached(given).__dlpack_device__()
    except (BufferError, ValueError, AttributeError):
        # It is on several devices, on one that DLPack lacks or, inside jax.jit, on none.
        return None
    return Home(framework, ordinal) if kind in (_dlpack.CUDA, _dlpack.CUDA_MANAGED) else None


def moved_to(model: Any, array: Any) -> Any:
    """A NumPy array in the framework of `model` and on its device, with no copy if that can be."""
    framework, plain = framework_of(model), detached(model)
    assert framework
    device = getattr(plain, "device", None) if framework_of(plain) else None
    if hasattr(device, "device_set"):  # JAX has spread it over several, by its own shape.
        device = None
    try:
        return framework.xp.asarray(array, device=device)
    except TypeError:  # CuPy takes no device, and uses its current one.
        home = home_of(model)
        with framework.current(home.ordinal) if home else nullcontext():
            return framework.xp.asarray(array)

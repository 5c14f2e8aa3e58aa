import contextlib
import ctypes

import jax
import numpy as np
import pytest
from nearpairs import _dlpack, _native, _once, _searcher, _tensors
from nearpairs._context import Context
from on_a_gpu import Jax, Torch


@pytest.fixture(params=["PyTorch", "JAX", "JAX with 64 bits"])
def kit(request):
    with jax.enable_x64("64" in request.param):
        yield (Torch if request.param == "PyTorch" else Jax)("cpu")


class NoStream:
    handle, ordinal = None, 0

    def __init__(self):
        self.constants = {}

    def hold(self, _=None):
        pass

    precede = release = wait = hold

    @contextlib.contextmanager
    def scratch(self, size):
        memory = np.empty(size + 1, np.uint8)
        yield ctypes.c_void_p(memory.ctypes.data)


@pytest.fixture
def as_if_on_cuda(kit, monkeypatch):
    """Takes CPU tensors down the path of CUDA tensors, so the real frameworks do all their part."""
    borrow, update = Context.borrow, _native.library.npr_set_update

    def borrow_c_path(backend, device, limit):
        if backend != "cuda":
            return borrow(backend, device, limit)
        context = Context("cpu", None, limit, threads=2)  # With threads, it is not reused.
        context.stream, context.device_bytes = NoStream(), 2**40
        return context

    def update_from_host(handle, reference):
        shapes = reference._obj
        labels = shapes.categories, shapes.masks, shapes.groups, shapes.ids
        for view in *shapes.centres, *shapes.min, *shapes.max, shapes.radii, shapes.types, *labels:
            view.data, view.buffer = view.data or view.buffer, None
        return update(handle, reference)

    monkeypatch.setattr(_dlpack, "CUDA", _dlpack.CPU)
    monkeypatch.setattr(Context, "borrow", borrow_c_path)
    monkeypatch.setattr(_tensors.Gpu, "current", lambda _: contextlib.nullcontext())
    monkeypatch.setattr(_once._WarmIndex, "_idle", {})
    monkeypatch.setattr(_native, "OUTPUT_DEVICE", 0)
    monkeypatch.setattr(_searcher, "_ARRAYS", ())
    monkeypatch.setattr(_native.library, "npr_set_update", update_from_host)
    monkeypatch.setattr(_native.library, "npr_cuda_search_output", lambda *_: 0)
    monkeypatch.setattr(_native.library, "npr_cuda_set_order", _native.library.npr_set_order)
    kit.gives_tensors = True

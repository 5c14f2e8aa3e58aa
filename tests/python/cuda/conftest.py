import gc

import pytest
import toy
from on_a_gpu import Kit


class Toy(Kit):
    xp = toy
    put, side_stream = staticmethod(toy.put), staticmethod(toy.side_stream)

    def __init__(self):
        self.has_64_bits = toy.has_64_bits

    def get(self, tensor):
        return tensor.get()

    def with_gradient(self, tensor):
        tensor.requires_grad = True
        return tensor


@pytest.fixture(params=[64, 32])
def kit(request, monkeypatch):
    monkeypatch.setattr(toy, "has_64_bits", request.param == 64)
    return Toy()


@pytest.fixture(autouse=True)
def each_deleter_is_called_once():
    """Only the arrays that hold one radius are still borrowed after a test."""
    first = len(toy.loans)
    yield
    gc.collect()
    for loan in toy.loans[first:]:
        assert loan.deletions == 1 or (loan.deletions, loan.array.shape) == (0, (1,))

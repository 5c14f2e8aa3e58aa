"""Graphs of PyTorch's and JAX's tensors, and their derivatives."""

import jax
import nearpairs
import numpy as np
import pytest
import torch
from crystals import batch_of, crystal
from nearpairs import Index, Spheres, graph

POSITIONS, CELLS, PBC, BATCH, _ = batch_of(np.random.default_rng(0), 3)
EDGES = graph(POSITIONS, 3, CELLS, PBC, BATCH, sorted=True)


def energy(xp, distances, vectors):
    return xp.exp(-distances).sum() + (vectors[:, 0] * vectors[:, 1] ** 3).sum()


def by_formula(xp, positions, cells):
    steps = xp.einsum("ek,ekd->ed", xp.asarray(1.0 * EDGES.shifts), cells[BATCH[EDGES.i]])
    vectors = positions[EDGES.j] - positions[EDGES.i] + steps
    return energy(xp, xp.sqrt((vectors**2).sum(1)), vectors)


def by_graph(xp, positions, cells):
    found = graph(positions, 3, cells, xp.asarray(PBC), xp.asarray(BATCH))
    return energy(xp, found.distances, found.vectors)


def tracked(*arrays):
    return tuple(torch.tensor(array, requires_grad=True) for array in arrays)


def assert_close(found, expected):
    leaves = [
        np.concatenate([np.ravel(one) for one in jax.tree.leaves(x)]) for x in (found, expected)
    ]
    assert np.any(leaves[1])
    np.testing.assert_allclose(*leaves, 1e-9, 1e-9)


@pytest.mark.parametrize("backend", ["auto", "cpu"])
def test_tensors_come_back_with_the_values_of_numpy(kit, backend):
    positions = POSITIONS.astype(np.float32)
    expected = graph(positions, 9, CELLS, PBC, BATCH, sorted=True)
    given = kit.with_gradient(kit.put(positions))
    found = graph(given, 9, CELLS, kit.put(PBC), kit.put(BATCH), sorted=True, backend=backend)
    graph(2 * positions, 9, CELLS, PBC, BATCH, sorted=True)
    for one, other in zip(vars(found).values(), vars(expected).values(), strict=True):
        assert np.array_equal(kit.get(getattr(one, "detach", lambda o=one: o)()), other)
    assert kit.get(graph(kit.put(positions[:0]), 3).vectors).shape == (0, 3)


@pytest.mark.parametrize("derive", ["jacobian", "hessian"])
def test_derivatives_in_pytorch(derive):
    derive, inputs = getattr(torch.autograd.functional, derive), tracked(POSITIONS, CELLS)
    found, expected = (derive(lambda *x, f=f: f(torch, *x), inputs) for f in (by_graph, by_formula))
    assert_close(found, expected)


@pytest.mark.parametrize("kit", ["PyTorch"], indirect=True)
def test_derivatives_on_the_path_of_cuda_tensors(as_if_on_cuda):
    inputs = tracked(POSITIONS, CELLS)
    assert_close(*(torch.autograd.grad(f(torch, *inputs), inputs) for f in (by_graph, by_formula)))


@pytest.mark.parametrize("derive", [jax.grad, jax.hessian])
def test_derivatives_in_jax(derive):
    with jax.enable_x64(True):
        inputs, xp = (jax.numpy.asarray(POSITIONS), jax.numpy.asarray(CELLS)), jax.numpy
        found = derive(lambda *x: by_graph(xp, *x), (0, 1))(*inputs)
        assert_close(found, jax.jit(derive(lambda *x: by_formula(xp, *x), (0, 1)))(*inputs))


def test_forward_mode_in_pytorch():
    forward, positions = torch.autograd.forward_ad, torch.tensor(POSITIONS)
    with forward.dual_level():
        inputs = forward.make_dual(positions, positions.sin()), torch.tensor(CELLS)
        assert_close(
            *(forward.unpack_dual(f(torch, *inputs)).tangent for f in (by_graph, by_formula))
        )


def test_a_cell_alone_may_want_a_gradient():
    def total(side):
        return graph([[0.0, 0, 0]], 2.5, side).distances.sum()

    assert jax.grad(total)(2.0) == 6
    [side] = tracked(2.0)
    assert torch.autograd.grad(total(side), side)[0] == 6


def test_an_open_edge_may_be_infinite():
    def total(sides):
        return graph([[0.0, 0, 0]], 2.5, sides, [True, True, False]).distances.sum()

    [sides] = tracked([2.0, 2.0, np.inf])
    assert total(sides) == 8
    assert torch.autograd.grad(total(sides), sides)[0].tolist() == [2, 2, 0]
    assert jax.grad(total)(jax.numpy.array([2.0, 2.0, np.inf])).tolist() == [2, 2, 0]


@pytest.mark.parametrize("form", [np.asarray, np.diag, lambda cell: cell[None]])
@pytest.mark.parametrize("dims", [2, 3])
def test_derivatives_agree_with_differences(form, dims):
    positions, cell, _ = crystal(np.random.default_rng(1), dims, most=3)

    def lengths(positions, others, cell):
        index = Index(
            positions, 3, against=Spheres(others), periodic=cell, images="all", backend="cpu"
        )
        found = index.graph(sorted=True)
        return found.distances, found.vectors

    inputs = tracked(positions, positions[:2] + 0.3, form(cell))
    assert torch.autograd.gradcheck(lengths, inputs, fast_mode=True)
    assert torch.autograd.gradgradcheck(lengths, inputs, fast_mode=True)


def test_a_distance_of_zero_has_derivatives_of_zero():
    def total(positions):
        found = graph(positions, 1)
        assert found.distances.shape == (2,)
        return found.distances.sum()

    same, functional = np.ones((2, 3), np.float32), torch.autograd.functional
    derivatives = [derive(total)(same) for derive in (jax.grad, jax.hessian)]
    derivatives += [
        derive(total, *tracked(same)) for derive in (functional.jacobian, functional.hessian)
    ]
    assert not any(np.any(np.asarray(one)) for one in derivatives)


def test_a_cell_of_another_precision_leaves_the_type_alone():
    positions, cells = tracked(POSITIONS.astype(np.float32), CELLS)
    found = graph(positions, 3, cells, PBC, BATCH)
    found.distances.sum().backward()
    assert found.distances.dtype == found.vectors.dtype == torch.float32 and cells.grad.any()


@pytest.mark.parametrize("loop", [False, True])
def test_radius_graph_gives_a_tensor(kit, loop):
    for x in POSITIONS.astype(np.float32), POSITIONS[:, 0].astype(np.float32):
        found = nearpairs.radius_graph(kit.with_gradient(kit.put(x)), 6, kit.put(BATCH), loop, 2)
        expected = nearpairs.radius_graph(x, 6, BATCH, loop, 2)
        assert expected.size and np.array_equal(kit.get(found), expected)

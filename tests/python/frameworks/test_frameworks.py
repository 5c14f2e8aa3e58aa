"""The real PyTorch and JAX, on the CPU."""

import contextlib
import subprocess
import sys

import jax
import nearpairs
import numpy as np
import on_a_gpu
import pytest
import torch
from nearpairs import _frameworks
from on_a_gpu import assert_same, cloud, pairs_of


@pytest.mark.parametrize("check", on_a_gpu.CHECKS)
def test_the_path_of_cuda_tensors(kit, as_if_on_cuda, check):
    check(kit)


@pytest.mark.parametrize("is_on_host", [True, False])
def test_bfloat16(kit, request, is_on_host):
    if not is_on_host:
        request.getfixturevalue("as_if_on_cuda")
    quarters = np.round(cloud() * 4) / 4
    points = kit.xp.asarray(kit.put(quarters), dtype=kit.xp.bfloat16)
    assert_same(kit, pairs_of(points, "auto", cutoff=1), pairs_of(quarters, cutoff=1))


def test_results_outlive_later_searches(kit, as_if_on_cuda):
    index = nearpairs.Index(kit.put(cloud()), 1)
    options = {"distances": True, "shifts": True, "sorted": True}
    first = index.neighbours(**options)
    index.update(kit.put(cloud(1)), 0.9).neighbours(**options)
    assert_same(kit, first, nearpairs.neighbours(cloud(), 1, **options))


def test_the_largest_ids_of_jax_stay_positive(as_if_on_cuda, kit):
    ids = np.uint32([2**32 - 1, 5])
    index = nearpairs.Index(nearpairs.Spheres(kit.put(np.zeros((2, 3), "f")), 1, ids=kit.put(ids)))
    assert kit.get(index.contacts().began).tolist() == [[5, 2**32 - 1]]


def test_only_pytorch_needs_its_device_to_be_current():
    assert _frameworks._framework_of(torch.nn.Parameter(torch.ones(1))) == (
        torch,
        torch.cuda.device,
    )
    assert _frameworks._framework_of(jax.numpy.ones(1)) == (jax.numpy, contextlib.nullcontext)


def test_a_traced_array_gets_the_error_of_jax():
    with pytest.raises(jax.errors.JAXTypeError, match="trace"):
        jax.jit(lambda points: nearpairs.pairs(points, 1))(cloud())


def test_a_type_that_cannot_be_read_is_named():
    with pytest.raises(ValueError, match="centres holds torch.float8_e5m2"):
        nearpairs.pairs(torch.zeros(2, 3).to(torch.float8_e5m2), 1)


def test_cpu_tensors_give_numpy_in_the_script_for_a_gpu():
    command = [sys.executable, on_a_gpu.__file__, "--device=cpu", "--count=2000", "--frames=2"]
    assert subprocess.check_output(command, text=True).endswith("with 2 frameworks\n")

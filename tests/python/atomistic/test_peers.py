"""Graphs and `neighbor_list` against ASE and vesin, on seeded random cells."""

import ase
import ase.build
import nearpairs
import numpy as np
import pytest
import vesin
from ase.neighborlist import natural_cutoffs, neighbor_list
from crystals import crystal


@pytest.fixture(params=range(30))
def atoms(request):
    rng = np.random.default_rng(request.param)
    positions, cell, pbc = crystal(rng, most=12)
    if request.param % 2:
        cell = cell * pbc[:, None]
    return ase.Atoms(rng.choice([1, 6, 8], len(positions)), positions, cell=cell, pbc=pbc)


def assert_same(found, expected):
    """Two sets of i, j, shifts, distances and vectors, in any order."""
    tables = [np.column_stack([*arrays]) for arrays in (found, expected)]
    found, expected = (table[np.lexsort(table[:, :5].T)] for table in tables)
    np.testing.assert_allclose(found, expected, 0, 1e-11)


def assert_as_in_ase(*arguments):
    found, expected = (one("ijSdD", *arguments) for one in (nearpairs.neighbor_list, neighbor_list))
    assert_same(found, expected)
    assert [one.dtype for one in found] == [one.dtype for one in expected]
    assert np.array_equal(found[0], expected[0])


def test_a_graph_has_the_edges_of_both(atoms):
    found = vars(nearpairs.graph(atoms.positions, 5.0, atoms.cell, atoms.pbc)).values()
    assert_same(found, neighbor_list("ijSdD", atoms, 5.0))
    cell = np.asarray(atoms.cell.complete())
    calculator = vesin.NeighborList(cutoff=5.0, full_list=True)
    assert_same(found, calculator.compute(atoms.positions, cell, atoms.pbc, "ijSdD"))


@pytest.mark.parametrize("self_interaction", [False, True])
def test_each_form_of_cutoff(atoms, self_interaction):
    by_pair = {("H", "H"): 3, (6, "H"): 9, (1, 6): 4.5, ("O", 6): 2, ("Cu", "O"): 1, (8, 8): 0}
    radii = np.multiply(natural_cutoffs(atoms, 3), atoms.numbers != 8).tolist()
    for cutoff in 4.5, 0, radii, by_pair:
        assert_as_in_ase(atoms, cutoff, self_interaction)


@pytest.mark.parametrize("self_interaction", [False, True])
@pytest.mark.parametrize("side", [4.0, 3.6, 3.615])
def test_a_shell_at_the_cutoff_goes_as_in_ase(side, self_interaction):
    for atoms in ase.build.bulk("Cu", a=side), ase.build.bulk("Cu", a=side, cubic=True) * 2:
        for cutoff in side, side / np.sqrt(2), [side / 2] * len(atoms), {("Cu", "Cu"): side}:
            assert_as_in_ase(atoms, cutoff, self_interaction)


def test_molecules_no_atoms_and_a_periodic_direction_with_no_edge():
    assert_as_in_ase(ase.build.molecule("C6H6"), 1.5)
    assert_as_in_ase(ase.Atoms("H", cell=[2, 2, 0], pbc=True), 2.5)
    for cutoff in 3, [], {(1, 1): 1}:
        assert_as_in_ase(ase.Atoms(), cutoff, True)


def test_quantities_come_in_the_order_asked_and_one_comes_alone():
    copper = ase.build.bulk("Cu", a=3.6, cubic=True)
    assert np.bincount(nearpairs.neighbor_list("i", copper, 5)).tolist() == [42] * 4
    assert [one.shape for one in nearpairs.neighbor_list("Dj", copper, 5)] == [(168, 3), (168,)]
    with pytest.raises(ValueError, match="'x'"):
        nearpairs.neighbor_list("ix", copper, 5)
    with pytest.raises(ValueError, match=r"cutoff must have the shape \(4,\)"):
        nearpairs.neighbor_list("i", copper, [1, 2])

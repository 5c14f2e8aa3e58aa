"""All images, a cell for each group and cutoffs by type, in the calls other than `graph`."""

import nearpairs
import numpy as np
import pytest
from crystals import assert_same_rows, batch_of, crystal, edges_in_lists, every_edge, half_of
from nearpairs import Index, Spheres

ALL = {"images": "all", "backend": "cpu"}


def test_pairs_lists_and_counts(rng):
    positions, cells, pbc, groups, expected = batch_of(rng, 4)
    shapes, options = Spheres(positions, groups=groups), {"periodic": cells * pbc[..., None]} | ALL
    half = half_of(expected)
    assert_same_rows(nearpairs.pairs(shapes, 4, **options), half[:, :2])
    for full, edges in (True, expected), (False, half):
        lists = nearpairs.neighbours(shapes, 4, full=full, shifts=True, **options)
        assert_same_rows(edges_in_lists(lists), edges)
    index = Index(shapes, 4, **options)
    assert index.count() == index.histogram([0, 4])[0] == len(half)
    assert np.array_equal(index.counts(), np.bincount(expected[:, 0], minlength=len(positions)))
    assert_same_rows(np.vstack([half[:0, :2], *index.chunks(50)]), half[:, :2])


def test_two_sets_and_sphere_queries(rng):
    positions, cell, pbc = crystal(rng)
    others, options = rng.random((3, 3)) @ cell, {"periodic": cell * pbc[:, None]} | ALL
    expected = every_edge(others, 4, cell, pbc, positions)
    lists = nearpairs.neighbours(others, 4, against=positions, shifts=True, **options)
    assert_same_rows(edges_in_lists(lists), expected)
    lists = Index(positions, radius=1, **options).in_spheres(others, 3, shifts=True)
    assert_same_rows(edges_in_lists(lists), expected)


def test_types_and_cells_go_with_the_nearest_image_too():
    line = Spheres([[0.5, 0], [9.5, 0], [1, 0]] * 2, groups=[0, 0, 0, 1, 1, 1], types=[0, 1, 0] * 2)
    cells, table = [10 * np.eye(2), 20 * np.eye(2)], [[0, 1.2], [1.2, 0]]
    assert nearpairs.pairs(line, table, periodic=cells).tolist() == [[0, 1]]


def test_refusals_name_the_option():
    with pytest.raises(ValueError, match='half.*images="all"'):
        nearpairs.pairs([[0, 0]], 3, periodic=5)
    with pytest.raises(ValueError, match="images is 'every', not one of 'nearest', 'all'"):
        nearpairs.pairs([[0, 0]], 3, images="every")
    index = Index([[0, 0]], 3, periodic=5, **ALL)
    for call in index.contacts, index.candidates, lambda: index.nearest([0, 0]):
        with pytest.raises(ValueError, match='images="all"'):
            call()

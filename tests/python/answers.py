"""Random scenes, and their answers by SciPy or by brute force."""

import numpy as np
from scipy.spatial import cKDTree


def cloud(rng, count=None, dims=None, side=10.0):
    return rng.random((count or rng.integers(2, 1500), dims or rng.integers(2, 4))) * side


def in_order(pairs):
    return sorted(map(tuple, np.asarray(pairs).tolist()))


def scipy_pairs(points, cutoff, **options):
    return sorted(cKDTree(points, **options).query_pairs(cutoff))


def pairs_where(matrix):
    return in_order(np.argwhere(np.triu(matrix, 1)))


def overlapping(low, high, other_low, other_high):
    return np.all((low[:, None] <= other_high) & (other_low <= high[:, None]), axis=2)


def as_lists(neighbours):
    return [row.tolist() for row in neighbours]


def lists_where(matrix):
    return [np.flatnonzero(row).tolist() for row in matrix]

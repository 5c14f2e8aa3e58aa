import copy
import pickle
import re
import tracemalloc

import nearpairs
import numpy as np
import pytest
from answers import cloud, in_order, scipy_pairs
from nearpairs import Boxes, Index, Spheres


def as_field(points):
    records = np.zeros(len(points), [("mass", points.dtype), ("position", points.dtype, 3)])
    records["position"] = points
    return records["position"]


def unaligned(points):
    return np.frombuffer(b"\0" + points.tobytes(), points.dtype, offset=1).reshape(points.shape)


IN_PLACE = {
    "rows": np.array,
    "Fortran order": np.asfortranarray,
    "some columns": lambda points: np.hstack([points, points])[:, 1:4],
    "every other row": lambda points: points.repeat(2, axis=0)[::2],
    "reversed columns": lambda points: points[:, ::-1],
    "a field": as_field,
    "read-only": lambda points: np.frombuffer(points.tobytes(), points.dtype).reshape(-1, 3),
}
COPIED = {
    "lists": np.ndarray.tolist,
    "reversed rows": lambda points: points[::-1],
    "one row repeated": lambda points: np.broadcast_to(points[0], (9, 3)),
    "big-endian": lambda points: points.astype(">f8"),
    "unaligned": unaligned,
    "int64": lambda points: points.astype(np.int64),
    "uint8": lambda points: points.astype(np.uint8),
    "float16": lambda points: points.astype(np.float16),
}


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("layout", IN_PLACE | COPIED)
def test_every_layout_gives_the_same_pairs(layout, dtype):
    whole_numbers = np.random.default_rng(0).integers(0, 20, (800, 3))
    points = (IN_PLACE | COPIED)[layout](whole_numbers.astype(dtype))
    assert in_order(nearpairs.pairs(points, 2)) == scipy_pairs(np.array(points, float), 2)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("layout", [*IN_PLACE, "reversed rows"])
def test_floats_are_copied_only_if_their_strides_demand_it(layout, dtype):
    points = cloud(np.random.default_rng(0), 50_000, 3).astype(dtype)
    points, index = (IN_PLACE | COPIED)[layout](points), Index()
    tracemalloc.start()
    index.update(points, radius=points[:, 0])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (peak > points.nbytes / 4) == (layout in COPIED)


def test_integers_beyond_float32_stay_apart():
    assert nearpairs.pairs([[2**30, 0], [2**30 + 2, 0], [2**30 + 3, 0]], 1).tolist() == [[1, 2]]


@pytest.mark.parametrize("nothing", [[], np.empty((0, 2)), np.empty((0, 3), np.float32)])
def test_empty_input(nothing):
    assert nearpairs.pairs(nothing, 1.0).shape == (0, 2)
    assert nearpairs.pairs(nothing, radius=[], periodic=5).shape == (0, 2)
    assert nearpairs.pairs(Boxes(nothing, nothing)).shape == (0, 2)
    assert nearpairs.pairs([[0, 0]], 1.0, against=nothing).shape == (0, 2)
    assert nearpairs.neighbours(nothing, 1.0).indptr.tolist() == [0]
    assert nearpairs.neighbours([[0, 0]], 1.0, against=nothing).indptr.tolist() == [0, 0]


TWO = [[0.0, 0.0], [1.0, 0.0]]


@pytest.mark.parametrize(
    ("shapes", "options", "message"),
    [
        ([[0, 0], [np.nan, 0]], {"cutoff": 1}, "entity 1"),
        ([[0, 0], [np.inf, 0]], {"cutoff": 1}, "entity 1"),
        (TWO, {"radius": [1, -1]}, "entity 1"),
        (Boxes(TWO, [[1, 1], [0, 1]]), {}, "entity 1"),
        (TWO, {"cutoff": 3, "periodic": 5}, "half"),
        (TWO, {}, "need a cutoff"),
        (TWO, {"cutoff": 1, "radius": 1}, "not both"),
        (TWO, {"cutoff": -1}, "cutoff must be"),
        (TWO, {"radius": [1, 2, 3]}, "radius must have the shape (2,)"),
        (Boxes(TWO, TWO), {"cutoff": 1}, "sizes of their own"),
        (Boxes(TWO, TWO[:1]), {}, "max must have the shape (2, 2)"),
        (np.zeros((5, 4)), {"cutoff": 1}, "not (5, 4)"),
        ([[0, 0], [1]], {"cutoff": 1}, "not a rectangular array"),
        ([["a", "b"]], {"cutoff": 1}, "real numbers"),
        ([[1j, 0]], {"cutoff": 1}, "real numbers"),
        (np.ma.masked_equal(TWO, 1), {"cutoff": 1}, "masked"),
        (Spheres(TWO, groups=[0.5, 1]), {"cutoff": 1}, "integers"),
        (Spheres(TWO, ids=[-1, 1]), {"cutoff": 1}, "negative"),
        (Spheres(TWO, masks=2**32), {"cutoff": 1}, "32 bits"),
        (TWO, {"cutoff": 1, "against": [[0, 0, 0]]}, "shape (1, 2)"),
        (TWO, {"cutoff": 1, "periodic": [9, 9, 9]}, "periodic must be"),
        (TWO, {"cutoff": 1, "backend": "metal"}, "not one of"),
        (np.broadcast_to(0.0, (2**30 + 1, 3)), {"cutoff": 1}, "at most"),
    ],
)
def test_bad_input_names_its_cause(shapes, options, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        nearpairs.pairs(shapes, **options)


def test_an_index_recovers_from_a_bad_frame_and_never_answers_for_it():
    index = Index(TWO, 1)
    with pytest.raises(ValueError, match="shape"):
        index.update([1, 2, 3])
    with pytest.raises(ValueError, match="update that succeeds"):
        index.pairs()
    assert index.update(TWO).count() == 1


def test_a_closed_index_says_so():
    with Index(TWO, 1) as index:
        index.close()
    with pytest.raises(ValueError, match="closed"):
        index.pairs()


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickle.dumps])
def test_an_index_is_not_duplicated(duplicate):
    with pytest.raises(TypeError, match="cannot be copied"):
        duplicate(Index(TWO, 1))


def test_a_cutoff_does_not_pass_for_a_size_in_a_query():
    with pytest.raises(ValueError, match="only for pairs"):
        Index(TWO, 1).in_spheres([0, 1.4], 1)
    assert Index(TWO, 1).nearest([0, 1.4]).distances.tolist() == [[1.4]]


def test_lists_do_not_pass_for_a_dense_matrix():
    with pytest.raises(TypeError, match="to_sparse"):
        np.asarray(nearpairs.neighbours(TWO, 1))

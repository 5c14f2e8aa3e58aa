import os
import re
from pathlib import Path

import nearpairs
import numpy as np
import pytest
from answers import cloud
from nearpairs import Boxes, Spheres


@pytest.mark.parametrize(
    "keys_like",
    [
        lambda keys: keys,
        lambda keys: keys.astype(np.int8),
        lambda keys: keys.astype(np.uint32),
        lambda keys: np.asfortranarray(keys[:, :2]),
        lambda keys: keys[:, 0].tolist(),
    ],
)
def test_entities_that_share_a_key_do_not_pair(rng, keys_like):
    points = cloud(rng)
    given = keys_like(rng.integers(-1, 6, (len(points), 3)))
    keys = [set(row) - {-1} for row in np.array(given).astype(np.int32).reshape(len(points), -1)]
    every = nearpairs.pairs(points, 1.0, sorted=True).tolist()
    kept = nearpairs.pairs(Spheres(points, exclude=given), 1.0, sorted=True).tolist()
    assert kept == [[i, j] for i, j in every if not keys[i] & keys[j]]
    assert 0 < len(kept) < len(every)


def test_no_keys_and_no_entities():
    assert len(nearpairs.pairs(Spheres(np.zeros((3, 3)), 1, exclude=np.empty((3, 0), int)))) == 3
    assert len(nearpairs.pairs(Spheres([], 1, exclude=[]))) == 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (np.zeros((2, 4), int), "k is at most 3, not (2, 4)"),
        ([1, 2, 3], "exclude must have the shape (2, k)"),
        (7, "exclude must have the shape (2, k)"),
        ([0.5, 1], "exclude must hold integers"),
        ([-2, 1], "exclude has the value -2"),
        ([2**32, 1], "exclude has the value 4294967296"),
    ],
)
def test_bad_keys_name_their_cause(keys, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        nearpairs.pairs(Spheres(np.zeros((2, 3)), 1, exclude=keys))


def test_cloth_edges_that_share_no_vertex_are_as_many_as_published():
    data = Path(os.environ.get("NEARPAIRS_DATA", ""))
    if not (data / "clothball_edge_boxes.npy").exists():
        pytest.skip("NPR_DATA has no cloth edges")
    corners = np.load(data / "clothball_edge_boxes.npy")
    vertices = np.load(data / "clothball_edge_vertices.npy")
    edges = Boxes(corners[:, :3], corners[:, 3:], exclude=vertices)
    assert len(nearpairs.pairs(edges, backend="cpu")) == 5_197_332

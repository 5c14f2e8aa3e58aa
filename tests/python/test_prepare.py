import re

import nearpairs
import numpy as np
import pytest
from nearpairs import Boxes, Index, _native

FLAGS = [name for name, _ in _native.Features._fields_[2:]]
CORNERS = np.zeros((2, 2), np.float32)


@pytest.fixture
def prepared(monkeypatch):
    """What each call has handed the library."""
    calls, prepare = [], _native.library.npr_context_prepare

    def note(context, features):
        given = features._obj
        calls.append((given.dims, given.type, {name for name in FLAGS if getattr(given, name)}))
        return prepare(context, features)

    monkeypatch.setattr(_native.library, "npr_context_prepare", note)
    return calls


def test_features_are_those_named_and_those_in_use(prepared):
    Index(Boxes(CORNERS, CORNERS), periodic=9, backend="cpu").prepare()
    Index(np.zeros((2, 3)), 1, reach="max", backend="cpu").prepare("neighbourhoods", dims=2)
    Index(Boxes(CORNERS, CORNERS, displacements=CORNERS), backend="cpu").prepare()
    Index(periodic=3, images="all", backend="cpu").prepare("spheres", dtype=float)
    index = Index(backend="cpu").prepare("spheres", "boxes", dtype=np.float32)
    assert prepared == [
        (2, 0, {"boxes", "periodic"}),
        (2, 1, {"spheres", "max_reach", "neighbourhoods"}),
        (2, 0, {"boxes", "displacements"}),
        (3, 1, {"spheres", "periodic", "all_images"}),
        (3, 0, {"spheres", "boxes"}),
    ]
    assert index.update(CORNERS, 1).pairs().tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("names", "keywords", "message"),
    [
        (["tree"], {"dtype": float}, "'tree' is not a feature: there are 'spheres'"),
        (["boxes"], {}, "give their dtype"),
        (["boxes"], {"dtype": int}, "dtype must be float32 or float64"),
        (["boxes"], {"dtype": float, "dims": 4}, "dims must be 2 or 3"),
        (["periodic"], {"dtype": float}, "neither spheres nor boxes"),
        (["boxes", "max_reach"], {"dtype": float}, "max_reach is for spheres"),
        (["spheres", "types", "displacements"], {"dtype": float}, "displacements does not go with"),
    ],
)
def test_wrong_features_name_their_cause(names, keywords, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        Index(backend="cpu").prepare(*names, **keywords)


@pytest.mark.parametrize("folder", ["", None, 7, "a\0b"])
def test_a_cache_is_a_path_or_a_truth(folder):
    with pytest.raises(ValueError, match="the cache must be"):
        nearpairs.set_cache(folder)

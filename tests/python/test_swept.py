import nearpairs
import numpy as np
import pytest
from nearpairs import Boxes, Index, Spheres

WALLS = Boxes([[4, -1], [20, 0.8], [30, 1]], [[4, 1], [21, 5], [31, 5]])


def test_moving_spheres_meet_at_the_roots_of_their_quadratics(rng):
    dims = rng.integers(2, 4)
    centres, moves = rng.uniform(0, 12, (2, 80, dims))
    i, j = np.triu_indices(80, 1)
    apart, closing = centres[j] - centres[i], moves[i] - moves[j]
    a, b, c = (closing**2).sum(1), (apart * closing).sum(1), (apart**2).sum(1) - 1
    with np.errstate(invalid="ignore"):
        roots = np.where(c <= 0, 0, (b - np.sqrt(b * b - a * c)) / a)
    meet = (roots >= 0) & (roots <= 1)
    shapes = Spheres(centres, 0.5, displacements=np.asfortranarray(moves))
    pairs, times = nearpairs.pairs(shapes, sorted=True, times=True)
    assert pairs.tolist() == np.stack([i, j], 1)[meet].tolist()
    assert times == pytest.approx(roots[meet])
    assert times.max() > 0


@pytest.mark.parametrize("real", [np.float32, np.float64])
def test_a_bullet_meets_a_flat_wall_and_a_corner(real):
    walls = Boxes(np.array(WALLS.min, real), np.array(WALLS.max, real))
    bullet = Spheres(np.zeros((1, 2), real), 1, displacements=[[25, 0]])
    expected = pytest.approx([3 / 25, 19.4 / 25])
    with Index(bullet, against=walls) as index:
        lists, contacts = index.neighbours(sorted=True, times=True), index.contacts(times=True)
        assert lists[0].tolist() == [0, 1]
        assert lists.times == expected
        assert contacts.times == expected
        assert contacts.times.dtype == real
        assert index.contacts().times is None
    pairs, times = nearpairs.pairs(walls, against=bullet, sorted=True, times=True)
    assert pairs.tolist() == [[0, 0], [1, 0]]
    assert times == expected


def test_casts_stop_short_of_rays():
    with Index(WALLS) as index:
        assert index.on_rays([0, 0], [1, 0])[0].tolist() == [0]
        spheres = index.on_rays([[0, 0]] * 2, [1, 0], radius=[0, 1], sorted=True)
        assert spheres.distances == pytest.approx([4, 3, 19.4, 30])
        boxes = index.first_hits([[0, 0], [10, 0]], [1, 0], half_extents=[2, 0.9])
        assert (boxes.indices.tolist(), boxes.distances.tolist()) == ([0, 1], [2, 8])
        with pytest.raises(ValueError, match="not both"):
            index.on_rays([0, 0], [1, 0], radius=1, half_extents=1)


def test_a_radius_is_for_the_points_among_boxes():
    points = [[3.5, 0], [19.5, 0]]
    assert nearpairs.pairs(points, radius=[0.5, 0.9], against=WALLS).tolist() == [[0, 0]]
    assert nearpairs.pairs(WALLS, radius=1, against=points, sorted=True).tolist() == [
        [0, 0],
        [1, 1],
    ]
    with pytest.raises(ValueError, match="sizes of their own"):
        nearpairs.pairs(points, 1, against=WALLS)


def test_a_static_set_is_read_again_only_when_it_is_given():
    corners = np.array([[[0.0, 0]], [[1, 1]]])
    level = Boxes(*corners)
    with Index([[2, 0]], radius=1, against=level, static_against=True) as index:
        corners += 5
        assert index.update([[2, 1]]).count() == 1
        assert index.update([[2, 1]], against=level).count() == 0
        assert index.update([[4, 5]]).count() == 1


def test_no_entities_have_no_times():
    pairs, times = nearpairs.pairs(Spheres([], 1, displacements=[]), times=True)
    assert (pairs.shape, times.shape) == ((0, 2), (0,))


@pytest.mark.parametrize(
    ("moves", "options", "message"),
    [
        ([[1, 0]], {}, "displacements must have the shape"),
        ([[0, 0], [np.nan, 0]], {}, "entity 1 is invalid: its displacement"),
        (np.ones((2, 2)), {"periodic": 9}, "displacements do not go with a periodic world"),
    ],
)
def test_bad_displacements_name_their_cause(moves, options, message):
    with pytest.raises(ValueError, match=message):
        nearpairs.pairs(Spheres(np.zeros((2, 2)), 1, displacements=moves), **options)


def test_spheres_against_boxes_refuse_all_images_by_name():
    with pytest.raises(ValueError, match=r"spheres against boxes do not go with .*images"):
        nearpairs.pairs(Spheres([[0, 0]], 1), against=WALLS, periodic=50, images="all")


@pytest.mark.parametrize("real", [np.float32, np.float64])
@pytest.mark.parametrize("both_move", [False, True])
def test_boxes_that_touch_only_after_rounding_at_the_end_pair(rng, real, both_move):
    count = 200
    low = rng.normal(size=(count, 3)).astype(real)
    moves = (rng.normal(size=(count, 3)) * 2.0 ** rng.integers(0, 58, (count, 1))).astype(real)
    ends = (low + 1) + moves
    others = Boxes(ends, ends, displacements=np.zeros_like(ends) if both_move else None)
    pairs = nearpairs.pairs(Boxes(low, low + 1, displacements=moves), against=others)
    assert np.count_nonzero(pairs[:, 0] == pairs[:, 1]) == count

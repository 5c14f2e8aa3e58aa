"""`query` against brute force. Coordinates are random, so no answer hangs on rounding."""

import io
import unittest

import numpy as np
from command import CHECKSUM, CommandTest

SIDE = 10


def gaps(low, high, other_low, other_high):
    """Between each of the first boxes and each of the others. A point is a box."""
    apart = np.maximum(low[:, None] - other_high, other_low - high[:, None])
    return np.linalg.norm(np.maximum(apart, 0), axis=2)


class Shapes:
    """Spheres or boxes, each as a box with a radius around it."""

    def __init__(self, seed, count, dims, boxes=False):
        random = np.random.default_rng(seed)
        self.boxes = boxes
        self.low = random.random((count, dims)) * SIDE
        self.high = self.low + random.random((count, dims)) * 2 * boxes
        self.radii = random.random(count) * (not boxes)
        self.centres = (self.low + self.high) / 2
        self.rows = np.column_stack([self.low, self.high if boxes else self.radii])

    def overlaps(self, others):
        reach = self.radii[:, None] + others.radii
        return gaps(self.low, self.high, others.low, others.high) <= reach

    def distances_from(self, points):
        return gaps(points, points, self.centres, self.centres)

    def ray_times(self, origins, directions):
        """Infinite for a miss."""
        origins, directions = origins[:, None], directions[:, None]
        if self.boxes:
            faces = (np.stack([self.low, self.high])[:, None] - origins) / directions
            enter, leave = faces.min(axis=0).max(axis=2), faces.max(axis=0).min(axis=2)
        else:
            offsets = self.centres - origins
            a, b = (directions**2).sum(axis=2), (offsets * directions).sum(axis=2)
            square = b**2 - a * ((offsets**2).sum(axis=2) - self.radii**2)
            root = np.sqrt(np.where(square < 0, np.nan, square))
            enter, leave = (b - root) / a, (b + root) / a
        enter = np.maximum(enter, 0)
        return np.where(enter <= leave, enter, np.inf)

    def seen_by(self, matrix, depth_from_zero):
        x, y, z, w = matrix
        planes = np.array([w + x, w - x, w + y, w - y, w - z, z if depth_from_zero else w + z])
        normals = planes[:, None, : self.low.shape[1]]
        farthest = np.maximum(normals * self.low, normals * self.high).sum(axis=2)
        reach = self.radii * np.linalg.norm(normals, axis=2)
        return (farthest + planes[:, 3:] + reach >= 0).all(axis=0)


def least(values, k):
    """The pairs of each row's k least finite values, least first."""
    order = np.argsort(values, axis=1, kind="stable")[:, :k]
    return np.array([(i, j) for i, row in enumerate(order) for j in row if values[i, j] < np.inf])


def camera(seed):
    """It looks at the middle of the cube from 8 away, and sees from about 5 to 9 deep."""
    turn, _ = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))
    view = np.eye(4)
    view[:3] = np.column_stack([turn, -turn @ np.full(3, SIDE / 2) - (0, 0, 8)])
    return np.array([[2, 0, 0, 0], [0, 3, 0, 0], [0, 0, -3.5, -22.5], [0, 0, -1, 0]]) @ view


class QueryTest(CommandTest):
    def query(self, line, entities, queries):
        """`line` ends with the option that takes the queries. Returns the rows of the CSV."""
        np.save(self.folder / "in.npy", entities.rows)
        np.save(self.folder / "q.npy", queries)
        shape = f"--dims {entities.low.shape[1]} {'--boxes' * entities.boxes}"
        printed = self.output(f"query in.npy --backend cpu {shape} -o - {line} q.npy")
        return np.loadtxt(io.StringIO(printed), delimiter=",", skiprows=1, ndmin=2)

    def assert_found(self, rows, pairs, distances=None):
        self.assertGreater(len(pairs), 5)
        np.testing.assert_array_equal(rows[:, :2], pairs)
        if distances is not None:
            np.testing.assert_allclose(rows[:, 2], distances[tuple(pairs.T)], atol=1e-9)

    def worlds(self):
        return [(dims, Shapes(1, 200, dims, boxes)) for dims in (2, 3) for boxes in (False, True)]

    def test_spheres_and_boxes_find_what_they_overlap(self):
        for dims, entities in self.worlds():
            for option, boxes in (("--in-spheres", False), ("--in-boxes", True)):
                queries = Shapes(2, 40, dims, boxes)
                found = self.query(option, entities, queries.rows)
                self.assert_found(found, np.argwhere(queries.overlaps(entities)))

    def test_within_gives_spheres_one_radius(self):
        entities, queries = Shapes(1, 200, 3), Shapes(2, 40, 3)
        queries.radii[:] = 1.5
        found = self.query("--within 1.5 --in-spheres", entities, queries.centres)
        self.assert_found(found, np.argwhere(queries.overlaps(entities)))

    def test_the_nearest_come_nearest_first(self):
        for dims, entities in self.worlds():
            points = Shapes(2, 40, dims).centres
            distances = entities.distances_from(points)
            found = self.query("--sorted --distances --nearest 5 --points", entities, points)
            self.assert_found(found, least(distances, 5), distances)

    def test_the_nearest_may_be_bounded_and_leave_out_the_asker(self):
        entities = Shapes(1, 200, 3)
        distances = entities.distances_from(entities.centres)
        distances[(distances > 1.5) | np.eye(200, dtype=bool)] = np.inf
        line = "--nearest 3 --within 1.5 --exclude-self --points"
        self.assert_found(self.query(line, entities, entities.centres), least(distances, 3))

    def test_rays_hit_all_or_the_first(self):
        for dims, entities in self.worlds():
            origins, directions = Shapes(2, 40, dims).centres, Shapes(3, 40, dims).centres - 5
            times = entities.ray_times(origins, directions)
            endless = np.column_stack([origins, directions])
            found = self.query("--distances --rays", entities, endless)
            self.assert_found(found, np.argwhere(times < np.inf), times)

            limits = np.tile([0.2, np.inf], 20)
            times[times > limits[:, None]] = np.inf
            rays = np.column_stack([endless, limits])
            found = self.query("--distances --first-hit --rays", entities, rays)
            self.assert_found(found, least(times, 1), times)

    def test_frusta_take_either_depth_and_either_order(self):
        matrices = np.array([camera(seed) for seed in range(6)])
        for _, entities in self.worlds():
            for line, saved, from_zero in (
                ("", matrices, False),
                ("--depth 0..1 --column-major", matrices.transpose(0, 2, 1), True),
            ):
                seen = [entities.seen_by(matrix, from_zero) for matrix in matrices]
                self.assert_found(
                    self.query(f"{line} --frusta", entities, saved), np.argwhere(seen)
                )

    def test_periods_apply_to_range_and_nearest_queries_only(self):
        self.write("in.csv", "0.5,5,0.1\n7,5,0.1\n")
        self.write("q.csv", "9.5,5\n")
        self.write("rays.csv", "9.5,5,1,0\n")
        line = "query in.csv --dims 2 --backend cpu --periodic 10,10"
        for ask in ("--nearest 1 --points", "--within 1 --in-spheres"):
            printed = self.output(f"{line} {ask} q.csv --distances -o -")
            self.assertEqual(printed, "i,j,distance\n0,0,1\n")
        self.assert_refused(f"{line} --rays rays.csv", "--periodic none")

    def test_json_has_the_fields_of_pairs_and_the_queries(self):
        self.write("in.csv", "".join(f"{10 * row},0,0,1\n" for row in range(6)) + "nan,0,0,1\n")
        self.write("q.csv", "10,0,0,1\n99,0,0,1\n50,2,0,1\n")
        line = "in.csv --backend cpu --skip-invalid"
        (frame,) = self.json_lines(f"query {line} --in-spheres q.csv")
        self.assertEqual(set(frame), set(self.json_lines(f"pairs {line}")[0]) | {"queries"})
        expected = {"entities": 7, "skipped": 1, "queries": 3, "pairs": 2, "checksum": CHECKSUM}
        self.assertEqual({field: frame[field] for field in expected}, expected)
        summary = self.output(f"query {line} --in-spheres q.csv --count")
        self.assertIn("2 pairs between 3 queries of q.csv and 7 spheres", summary)

    def test_a_result_larger_than_the_memory_limit_is_streamed(self):
        np.save(self.folder / "in.npy", Shapes(1, 2000, 3).rows.astype("f4"))
        line = "query in.npy --backend cpu --in-spheres in.npy --within 99 --memory-limit 8M"
        self.output(f"{line} -o out.npy")
        everything = np.argwhere(np.ones((2000, 2000)))
        self.assertTrue(np.array_equal(np.load(self.folder / "out.npy"), everything))

    def test_a_device_writes_the_same_bytes(self):
        np.save(self.folder / "in.npy", Shapes(1, 500, 3).rows.astype("f4"))
        for ask in ("--in-spheres", "--nearest 4 --within 1 --points"):
            line = f"query in.npy {ask} in.npy --distances -o - --backend"
            printed = self.output(f"{line} cpu")
            self.assertGreater(printed.count("\n"), 1000)
            self.assertEqual(self.output(f"{line} opencl"), printed)


if __name__ == "__main__":
    unittest.main()

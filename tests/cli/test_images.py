"""--images all, against a search of every image in NumPy."""

import itertools
import unittest

import numpy as np
from command import LOSSY, CommandTest

CPU = "--backend cpu --images all"
COPPER_CELL = 3.615 * np.eye(3)
COPPER = np.array([[0, 0, 0], [0, 0.5, 0.5], [0.5, 0, 0.5], [0.5, 0.5, 0]]) @ COPPER_CELL
SLANTED_CELL = np.array([[3, 0.5, 0], [1.5, 2.5, 0.25], [-1, 1, 4]])


def extended_xyz(positions, cell, pbc="T T T"):
    edges = " ".join(map(repr, cell.ravel().tolist()))
    rows = "".join(f"Cu {x!r} {y!r} {z!r}\n" for x, y, z in positions.tolist())
    keys = f'Lattice="{edges}" Properties=species:S:1:pos:R:3 pbc="{pbc}"'
    return f"{len(positions)}\n{keys}\n{rows}"


def images_within(cutoff, first, second, cell, pbc=(1, 1, 1)):
    """Rows of i, j, the shift and the distance, in that order."""
    shifts = np.array(list(itertools.product(*(range(-6 * p, 6 * p + 1) for p in pbc))))
    vectors = second[None, :, None] - first[:, None, None] + shifts @ cell
    distances = np.linalg.norm(vectors, axis=-1)
    i, j, s = np.nonzero(distances <= cutoff)
    return np.column_stack([i, j, shifts[s], distances[i, j, s]])


def half(rows):
    return np.array([row for row in rows if (row[1], *row[2:5]) > (row[0], 0, 0, 0)])


class ImagesTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("cu.xyz", extended_xyz(COPPER, COPPER_CELL))
        self.atoms = np.random.default_rng(0).uniform(-1, 2, (5, 3)) @ SLANTED_CELL

    def assert_rows(self, line, expected):
        header, *rows = self.output(f"{line} {CPU} --distances -o -").splitlines()
        self.assertRegex(header, "^i,j,.*shift_x,shift_y,shift_z,distance$")
        cells = [row.split(",") for row in rows]
        found = sorted([float(cell) for cell in row[:2] + row[-4:]] for row in cells)
        np.testing.assert_allclose(found, expected, rtol=1e-12, atol=1e-12)

    def test_copper_has_42_neighbours_an_atom(self):
        (frame,) = self.json_lines(f"pairs cu.xyz --cutoff 5 {CPU} --count")
        self.assertEqual((2 * frame["pairs"], frame["images"]), (4 * 42, "all"))
        self.assertIn("periodic, all images", self.output(f"pairs cu.xyz --cutoff 5 {CPU}"))
        expected = half(images_within(5, COPPER, COPPER, COPPER_CELL))
        self.assert_rows("pairs cu.xyz --cutoff 5", expected)

    def test_the_default_is_the_nearest_image_and_its_refusal_names_the_option(self):
        for option in ("", "--images nearest"):
            line = f"pairs cu.xyz --backend cpu {option} --cutoff"
            self.assert_refused(f"{line} 5", "half", "--images all")
            (frame,) = self.json_lines(f"{line} 1")
            self.assertNotIn("images", frame)

    def test_a_slanted_slab_alone_and_against_another(self):
        pbc = (1, 0, 1)
        self.write("a.xyz", extended_xyz(self.atoms, SLANTED_CELL, "T F T"))
        self.write("b.xyz", extended_xyz(COPPER, SLANTED_CELL, "T F T"))
        alone = half(images_within(6, self.atoms, self.atoms, SLANTED_CELL, pbc))
        self.assert_rows("pairs a.xyz --cutoff 6", alone)
        between = images_within(6, self.atoms, COPPER, SLANTED_CELL, pbc)
        self.assert_rows("pairs a.xyz --cutoff 6 --against b.xyz", between)

    def test_sphere_queries_have_shifts(self):
        self.write("q.csv", "".join(f"{x!r},{y!r},{z!r}\n" for x, y, z in self.atoms.tolist()))
        expected = images_within(5, self.atoms, COPPER, COPPER_CELL)
        self.assert_rows("query cu.xyz --radius 1 --in-spheres q.csv --within 4", expected)

    def test_npy_has_a_column_for_each_period(self):
        self.output(f"pairs cu.xyz --cutoff 20 {CPU} --sorted -o out.npy")
        found = np.load(self.folder / "out.npy")
        self.assertEqual(found.dtype, np.int32)
        expected = half(images_within(20, COPPER, COPPER, COPPER_CELL))
        self.assertGreater(len(expected), 4096)
        np.testing.assert_array_equal(found, expected[:, :5])

    def test_a_circle_meets_its_own_images(self):
        self.write("in.csv", "x,y,r\n0.5,0.5,1\n")
        line = f"pairs in.csv --periodic 1,0 {CPU} --sorted -o"
        self.assertEqual(self.output(f"{line} -"), "i,j,shift_x,shift_y\n0,0,1,0\n0,0,2,0\n")
        self.output(f"{line} out.npy --shifts")
        self.assertEqual(np.load(self.folder / "out.npy").tolist(), [[0, 0, 1, 0], [0, 0, 2, 0]])

    def test_a_margin_serves_the_second_frame(self):
        moved = COPPER + [[0.01, 0, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0]]
        self.write("in.xyz", self.read("cu.xyz") + extended_xyz(moved, COPPER_CELL))
        frames = self.json_lines(f"pairs in.xyz --cutoff 5 {CPU} --margin 0.5")
        found = [(frame["pairs"], frame["within_margin"]) for frame in frames]
        self.assertEqual(found, [(84, False), (84, True)])

    def test_verify_compares_shifts(self):
        line = f"verify cu.xyz --cutoff 5 {CPU} --threads 2"
        self.assertEqual(
            [(r["pairs"], r["agrees"]) for r in self.json_lines(line)], [(84, True)] * 2
        )
        summary = self.output(line, program=LOSSY, status=1)
        self.assertRegex(summary, r"1 missing and 1 extra; the first is \(\d, \d\) with shift \(")

    def test_bench_finds_the_same_pairs_in_full_lists(self):
        (pairs,) = self.json_lines(f"pairs cu.xyz --cutoff 5 {CPU}")
        (timed,) = self.json_lines(f"bench cu.xyz --cutoff 5 {CPU} --frames 1 --lists full")
        self.assertEqual((timed["checksum"], timed["images"]), (pairs["checksum"], "all"))

    def test_refusals(self):
        self.write("q.csv", "0,0,0,1,1,1\n")
        for line, *phrases in (
            ("pairs cu.xyz --cutoff 5 --events", "--events", "--images all"),
            ("pairs cu.xyz --cutoff 5 --distances -o out.npy", "--distances", "CSV"),
            ("pairs cu.xyz --cutoff 5000", "cu.xyz", "images"),
            ("query cu.xyz --radius 1 --in-boxes q.csv", "--images all", "--in-boxes"),
            ("query q.csv --boxes --in-spheres cu.xyz --within 1", "--images all", "--boxes"),
        ):
            self.assert_refused(f"{line} {CPU}", *phrases)
        self.assert_refused("pairs cu.xyz --cutoff 5 --images some", "nearest", "all")
        line = "query cu.xyz --radius 1 --in-spheres cu.xyz --shifts -o -"
        self.assert_refused(line, "--shifts", "--images all")


if __name__ == "__main__":
    unittest.main()

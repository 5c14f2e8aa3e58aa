"""Types, periods, reach, margins, shifts, distances and lists, as the options ask for them."""

import math
import struct
import unittest

from command import LOSSY, CommandTest, npy_header

ACROSS = "x,y,z,r\n0.5,0,0,1\n9.5,0,0,1\n0.5,0,19,1\n"
GAS = "bench --scene gas3d --n 400 --backend cpu"


def atoms(*xs, period=0):
    rows = "".join(f"H {x} 0 0\n" for x in xs)
    return f'{len(xs)}\nLattice="{period} 0 0"\n{rows}'


def single(*xs):
    rows = b"".join(struct.pack("<3f", x, 0, 0) for x in xs)
    return npy_header("<f4", (len(xs), 3)) + rows


class WorldTest(CommandTest):
    def csv(self, content, options=""):
        self.write("in", content)
        return self.output(f"pairs in --backend cpu --sorted -o - {options}").splitlines()

    def counts(self, content, options=""):
        self.write("in", content)
        return [frame["pairs"] for frame in self.json_lines(f"pairs in --backend cpu {options}")]

    def test_text_and_float64_keep_centimetres_on_a_map(self):
        rows = [(0, 5400000.00), (0, 5400000.09), (0, 5400000.20)]
        data = b"".join(struct.pack("<2d", *row) for row in rows)
        for content in ("".join(f"{x},{y}\n" for x, y in rows), npy_header("<f8", (3, 2)) + data):
            self.assertEqual(self.csv(content, "--radius 0.05"), ["i,j", "0,1"])

    def test_numbers_are_rounded_once_and_distances_read_back(self):
        halfway = "1.00000000000000011102230246251565404236316680908203125"
        for text in (halfway, halfway + "0" * 99 + "1", "0.1", "+9007199254740993e-15"):
            rows = self.csv(f"x,y\n0,0\n{text},0\n", "--radius 9 --distances")
            self.assertEqual(float(rows[1].split(",")[2]), float(text))
        row = self.csv(single(0, 1 / 3), "--radius 9 --distances")[1]
        self.assertEqual(row, "0,1,0.333333343")

    def test_a_radius_has_the_type_of_its_files(self):
        # 0.1 is larger in float32, so the two touch only if the cutoff is rounded too.
        self.write("text", "0,0,0\n")
        self.write("single", single(0))
        self.assertEqual(self.counts(single(0, 0.1), "--cutoff 0.1"), [1])
        self.assertEqual(self.counts(single(0, 0.1), "--cutoff 0.1 --float64"), [0])
        self.assertEqual(self.counts(single(0.1, 0.09), "--cutoff 0.1 --against single"), [2])
        self.assertEqual(self.counts(single(0.1, 0.09), "--cutoff 0.1 --against text"), [1])
        self.assertEqual(self.counts("0.1,0,0\n0.1,0,0\n", "--cutoff 0.1 --against single"), [2])

    def test_periods_are_given_by_axis(self):
        self.assertEqual(self.csv(ACROSS, "--periodic 10,0"), ["i,j", "0,1"])
        self.assertEqual(
            self.csv(ACROSS, "--periodic 10,0,20 --shifts --distances"),
            [
                "i,j,shift_x,shift_y,shift_z,distance",
                "0,1,-1,0,0,1",
                "0,2,0,0,-1,1",
                f"1,2,1,0,-1,{math.sqrt(2)}",
            ],
        )
        flat = self.csv("x,y,r\n0,0,1\n0,31,1\n", "--periodic 0,10 --shifts")
        self.assertEqual(flat, ["i,j,shift_x,shift_y", "0,1,0,-3"])

    def test_each_frame_has_its_own_periods_unless_they_are_given(self):
        content = atoms(0, 9, period=10) + atoms(0, 9, period=20)
        for options, pairs in (
            ("", [1, 0]),
            ("--periodic none", [0, 0]),
            ("--periodic 9,0", [1, 1]),
        ):
            self.assertEqual(self.counts(content, f"--radius 1 {options}"), pairs)

    def test_two_files_share_periods(self):
        two = "--radius 1 --against second"
        self.write("second", atoms(9))
        self.assertEqual(self.counts(atoms(0, period=10) + atoms(0, period=20), two), [1, 0])
        self.write("second", atoms(9, period=10))
        self.assertEqual(self.counts(atoms(0) + atoms(0, period=10), two), [1, 1])
        self.assertEqual(self.counts(atoms(0, period=20), f"{two} --periodic none"), [0])
        self.assert_refused(f"pairs in --backend cpu {two}", "frame 0", "differs", "--periodic")

    def test_a_reach_of_half_a_period_is_refused_with_both_numbers(self):
        self.write("in", atoms(0, period=10) + atoms(0, period=3))
        for options in ("", "--skip-invalid"):
            done = self.run_command(f"pairs in --backend cpu --cutoff 1.75 {options}", status=2)
            self.assertRegex(done.stderr, r"frame 1.*1\.75.* (3|1\.5)\b")
            self.assertNotIn("--skip-invalid", done.stderr)

    def test_a_position_too_many_periods_away_is_invalid(self):
        content = atoms(0, 1e9, period=10)
        self.assertEqual(self.counts(content, "--radius 1 --skip-invalid"), [0])
        self.assert_refused("pairs in --backend cpu --radius 1", "line 4", "2^20 periods")

    def test_the_larger_radius_can_be_the_reach(self):
        self.assertEqual(self.csv("x,y,r\n0,0,2\n2,0,1\n3.5,0,1\n", "--reach max"), ["i,j", "0,1"])
        self.assertEqual(self.csv("0,0\n3,0\n7,0\n", "--cutoff 3 --reach max"), ["i,j", "0,1"])

    def test_ended_pairs_have_empty_cells(self):
        rows = self.csv(atoms(0, 1) + atoms(0, 5), "--radius 1 --events --shifts --distances")
        self.assertEqual(rows[1:], ["0,1,0,0,began,0,0,0,1", "0,1,1,1,ended,,,,"])

    def test_a_margin_serves_frames_until_something_moves_far(self):
        self.write("in", "".join(atoms(0, x) for x in (2.01, 1.99, 50, 50.01)))
        expected = [(0, False), (1, True), (0, False), (0, True)]
        for command, copies in (("pairs --backend cpu", 1), ("verify --device 0", 2)):
            frames = self.json_lines(f"{command} in --radius 1 --margin 1")
            found = [(frame["pairs"], frame["within_margin"]) for frame in frames]
            self.assertEqual(found, [frame for frame in expected for _ in range(copies)])

    def test_bench_drifts_out_of_its_margin(self):
        (plain,) = self.json_lines(f"{GAS} --drift 0.02 --frames 20")
        (kept,) = self.json_lines(f"{GAS} --drift 0.02 --frames 20 --margin 0.5")
        self.assertEqual(kept["checksum"], plain["checksum"])
        self.assertEqual(kept["within_margin"].count(False), 1)
        self.assertEqual(kept["frames_within_margin"], 19)

    def test_bench_checks_a_margin_against_a_search_without_one(self):
        line = "bench --scene gas3d --n 400 --device 0 --float64 --drift 0.01 --margin 0.5"
        self.assert_refused(line, "no margin", program=LOSSY, status=1)

    def test_a_scene_in_its_box_has_the_pairs_of_its_file(self):
        self.output("generate gas3d --n 500 -o gas.npy")
        (expected,) = self.json_lines("pairs gas.npy --backend cpu --periodic 10,10,10 --float64")
        (found,) = self.json_lines(
            "bench --scene gas3d --n 500 --backend cpu --periodic box --float64"
        )
        self.assertEqual((found["type"], found["periodic"]), ("float64", True))
        self.assertEqual(found["checksum"], expected["checksum"])

    def test_lists_hold_the_same_pairs(self):
        self.write("in.csv", ACROSS.replace(",1\n", ",10\n"))
        for files, options in (
            ("in.csv", "half --backend cpu"),
            ("in.csv", "full --device 0 --resident"),
            ("in.csv --against in.csv", "full --backend cpu"),
        ):
            (pairs,) = self.json_lines(f"pairs {files} --backend cpu")
            (result,) = self.json_lines(f"bench {files} --frames 1 --lists {options}")
            self.assertEqual(result["checksum"], pairs["checksum"])
        line = "bench in.csv --device 0 --lists full"
        self.assert_refused(line, "lists' length", program=LOSSY, status=1)

    def test_devices_without_float64_are_passed_over(self):
        self.write("in.csv", ACROSS)
        how = {"program": LOSSY, "env": {"LOSSY_HIDES_FLOAT64": "1"}}
        done = self.run_command("bench in.csv --json", **how)
        self.assertRegex(done.stderr, "passed over: .*no float64")
        self.assertEqual(len(done.stdout.splitlines()), 1)
        self.assert_refused("verify in.csv", "no float64", "no device is left", status=3, **how)


if __name__ == "__main__":
    unittest.main()

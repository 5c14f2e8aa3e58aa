"""What `pairs` finds under each option, and how it writes it."""

import struct
import unittest

from command import CHECKSUM, SPHERES, CommandTest, as_text

# Two frames, interleaved and with the later one first.
WALKERS = """\
id,t,x,y
ann,0.5,0,0
ann,0.25,0,0
"b,ob",0.25,9,0
"b,ob",0.5,1,0
=cy,0.25,0,1
=cy,0.5,5,5
"""


class PairsTest(CommandTest):
    def pairs(self, content, options=""):
        line = f"pairs - --backend cpu --sorted -o - {options}"
        return self.output(line, input=content).splitlines()

    def test_both_backends_write_the_same_sorted_pairs(self):
        self.write("in.csv", as_text(SPHERES))
        for backend in ("cpu", "opencl"):
            line = f"pairs in.csv --backend {backend} --sorted -o out.csv"
            (frame,) = self.json_lines(line)
            self.assertEqual(self.read("out.csv"), "i,j\n0,1\n2,5\n")
            self.assertEqual(frame["backend"], backend)
            self.assertEqual((frame["entities"], frame["pairs"]), (6, 2))
            self.assertEqual(frame["checksum"], CHECKSUM)

    def test_every_method_finds_the_same_pairs_and_is_named(self):
        for method in ("grid", "tree", "sweep", "brute"):
            line = f"pairs - --backend cpu --method {method}"
            (frame,) = self.json_lines(line, input=as_text(SPHERES))
            self.assertEqual((frame["method"], frame["checksum"]), (method, CHECKSUM))

    def test_the_summary_gives_the_count_and_the_checksum(self):
        summary = self.output("pairs - --backend cpu", input=as_text(SPHERES))
        self.assertIn("2 pairs among 6 spheres", summary)
        self.assertIn(CHECKSUM, summary)

    def test_npy_output_is_uint32_of_two_columns(self):
        self.output("pairs - --backend cpu --sorted -o out.npy", input=as_text(SPHERES))
        header, data = (self.folder / "out.npy").read_bytes().split(b"\n", 1)
        self.assertIn(b"'<u4', 'fortran_order': False, 'shape': (2, 2)", header)
        self.assertEqual(struct.unpack("<4I", data), (0, 1, 2, 5))

    def test_a_cutoff_is_twice_a_radius(self):
        points = "0,0\n3,0\n7,0\n"
        self.assertEqual(self.pairs(points, "--cutoff 3"), ["i,j", "0,1"])
        self.assertEqual(self.pairs(points, "--radius 3"), ["i,j", "0,1", "1,2"])

    def test_two_dimensions_ignore_z(self):
        stacked = "x,y,z,r\n0,0,0,1\n0,0,9,1\n"
        self.assertEqual(self.pairs(stacked), ["i,j"])
        self.assertEqual(self.pairs(stacked, "--dims 2"), ["i,j", "0,1"])

    def test_boxes_that_share_a_corner_overlap(self):
        boxes = "0,0,1,1\n1,1,2,2\n3,0,4,9\n"
        self.assertEqual(self.pairs(boxes, "--boxes"), ["i,j", "0,1"])

    def test_frames_ascend_and_ids_stay_text(self):
        self.assertEqual(
            self.pairs(WALKERS, "--radius 0.5"),
            [
                "i,j,frame,frame_label,id_i,id_j",
                "0,2,0,0.25,ann,'=cy",
                '0,1,1,0.5,ann,"b,ob"',
            ],
        )

    def test_one_frame_can_be_chosen(self):
        line = "pairs - --backend cpu --radius 0.5 --frame"
        (frame,) = self.json_lines(f"{line} 1", input=WALKERS)
        self.assertEqual((frame["frame"], frame["frame_label"]), (1, "0.5"))
        self.assert_refused(f"{line} 2", "no frame 2", input=WALKERS)

    def test_npy_output_refuses_several_frames(self):
        line = "pairs - --backend cpu --radius 1 -o out.npy"
        self.assert_refused(line, "--frame K", input=WALKERS)

    def test_skipped_rows_keep_their_numbers_and_are_counted(self):
        rows = "x,y,r\nnan,0,1\n0,0,1\n0,,1\n1,0,1\n0,0,-1\n"
        self.assertEqual(self.pairs(rows, "--skip-invalid"), ["i,j", "1,3"])
        (frame,) = self.json_lines("pairs - --backend cpu --skip-invalid", input=rows)
        self.assertEqual(frame["skipped"], 3)

    def test_count_gives_no_checksum(self):
        (frame,) = self.json_lines("pairs - --backend cpu --count", input="0,0,0,1\n" * 99)
        self.assertEqual(frame["pairs"], 99 * 98 // 2)
        self.assertNotIn("checksum", frame)

    def test_a_kernel_profile_selects_opencl_unless_the_c_path_is_named(self):
        self.output("generate gas3d --n 9 -o in.npy")
        for options, backend, kernels in (
            ("--kernels gpu", "opencl", "gpu"),
            ("--kernels cpu --backend auto", "opencl", "cpu"),
            ("--kernels gpu --backend cpu", "cpu", None),
            ("--kernels cpu --simd portable --backend opencl", "opencl", "cpu"),
        ):
            (frame,) = self.json_lines(f"pairs in.npy {options}")
            self.assertEqual((frame["backend"], frame["kernels"]), (backend, kernels))
        for command in ("pairs", "bench"):
            line = f"{command} in.npy --kernels gpu"
            self.assert_refused(line, status=3, env=self.without_loader())

    def test_one_of_anything_is_singular(self):
        for command, noun in (("pairs", "sphere"), ("bench", "entity")):
            line = f"{command} - --backend cpu --skip-invalid"
            self.assertIn("1 pair among 2", self.output(line, input="0,0,0,1\n1,0,0,1\n"))
            summary = self.output(line, input="0,0,0,-1\n")
            self.assertIn(f"0 pairs among 1 {noun}, of which 1 is invalid", summary)


if __name__ == "__main__":
    unittest.main()

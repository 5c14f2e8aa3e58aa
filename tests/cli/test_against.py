"""`--against`: pairs between two files."""

import struct
import unittest

from command import LOSSY, CommandTest

BACKENDS = ("cpu", "opencl")
TWO = "a.csv --against b.csv --radius 0.5"

# The first two shots overlap each other, as do the last two walls: neither is a pair.
SHOTS = "id,t,x,y,z\ns1,5,0,0,0\ns2,5,0.5,0,0\ns1,6,10,0,0\n"
WALLS = "id,x,y,z\nw1,10,0.5,0\nw2,-0.75,0,0\nw3,-1.5,0,0\n"


class AgainstTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.csv", SHOTS)
        self.write("b.csv", WALLS)

    def assert_csv(self, *rows, more=""):
        for backend in BACKENDS:
            printed = self.output(f"pairs {TWO} --backend {backend} --sorted -o - {more}")
            self.assertEqual(tuple(printed.splitlines()), rows)

    def test_one_frame_serves_every_frame(self):
        self.assert_csv("i,j,frame,frame_label,id_i,id_j", "0,1,0,5,s1,w2", "0,0,1,6,s1,w1")
        self.assertIn("2 pairs between 3 spheres and 6 of b.csv", self.output(f"pairs {TWO}"))

    def test_several_frames_are_matched(self):
        self.write("b.csv", "t,x,y,z\n5,1.25,0,0\n6,0,0,0\n6,10,0,0\n")
        self.assert_csv("i,j,frame,frame_label,id_i", "1,0,0,5,s2", "0,1,1,6,s1")
        self.assert_csv("i,j,frame,frame_label,id_i", "0,1,1,6,s1", more="--frame 1")
        self.assert_csv(
            "i,j,frame,frame_label,id_i,event",
            "1,0,0,5,s2,began",
            "0,1,1,6,s1,began",
            ",0,1,6,s2,ended",
            more="--events",
        )

    def test_an_ended_pair_has_an_id_from_each_file(self):
        printed = self.output(f"pairs {TWO} --events -o -")
        self.assertEqual(printed.splitlines()[-1], ",,1,6,s1,w2,ended")

    def test_a_piped_npy_counts_the_pairs_between_the_files(self):
        self.write("b.csv", "x,y,z\n0,0,0\n")
        (self.folder / "out.npy").symlink_to("/dev/stdout")
        printed = self.output(f"pairs {TWO} --frame 0 --sorted -o out.npy")
        self.assertIn("(2,2)", printed.replace(" ", ""))
        self.assertIn(struct.pack("=4I", 0, 0, 1, 0).decode(), printed)

    def test_files_that_do_not_match_are_refused(self):
        for text, phrase in (
            ("t,x,y,z\n5,0,0,0\n6,0,0,0\n7,0,0,0\n", "a.csv has 2 frames, but b.csv has more"),
            ("t,x,y,z\n5,0,0,0\n7,0,0,0\n", "frame 1 is labelled 6 in a.csv, but 7 in b.csv"),
            ("x,y\n0,0\n", "a.csv is 3D, but b.csv is 2D"),
        ):
            self.write("b.csv", text)
            self.assert_refused(f"pairs {TWO} -o out.csv", phrase)
            self.assertEqual(self.files(), ["a.csv", "b.csv"])

    def test_errors_name_the_right_file_and_line(self):
        self.write("bad.csv", "x,y,z\n0,0,0\nnan,0,0\n")
        for command in ("pairs", "bench", "bench --async"):
            for backend in BACKENDS:
                for files in ("b.csv --against bad.csv", "bad.csv --against b.csv"):
                    line = f"{command} {files} --radius 1 --backend {backend}"
                    self.assert_refused(line, "bad.csv: line 3")

    def test_bad_usage(self):
        self.assert_refused(f"pairs {TWO} -o b.csv", "overwrite")
        self.assert_refused("pairs - --against -", "only one", input="")
        self.assert_refused("pairs a.csv --radius 1 --against c.csv", "c.csv: No such file")
        self.assert_refused("bench --against b.csv", "none is named")

    def test_verify_and_bench_find_the_same_pairs(self):
        first = self.json_lines(f"pairs {TWO}")[0]
        results = self.json_lines(f"verify {TWO} --frame 0")
        results += self.json_lines(f"bench {TWO} --transfers with,without --events")
        for result in results:
            self.assertEqual(result["checksum"], first["checksum"])
            self.assertEqual((result["against"], result["against_entities"]), ("b.csv", 3))
        self.run_command(f"verify {TWO} --device 0", program=LOSSY, status=1)


if __name__ == "__main__":
    unittest.main()

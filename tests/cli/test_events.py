"""`--events`: the pairs that began and ended."""

import unittest

from command import LOSSY, CommandTest

BACKENDS = ("cpu", "opencl")
WALK = "in.csv --radius 0.5 --events"

# 7 and ped_12 swap rows and stay together. Then ped_12 leaves, and c takes its row and its place.
PEOPLE = """\
id,frame,x,y,z
7,0,0,0,0
ped_12,0,0.5,0,0
ped_12,1,0.5,0,0
7.0,1,0,0,0
c,2,0.5,0,0
7e0,2,0,0,0
"""

# 2 and 3 stay in contact while 1 leaves.
LEAVING = "1 0 9 9\n2 0 0 0\n3 0 0.5 0\n2 1 0 0\n3 1 0.5 0\n"


def events(results):
    return [(result["began"], result["ended"]) for result in results]


class EventsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.csv", PEOPLE)

    def test_entities_are_matched_by_id(self):
        for backend in BACKENDS:
            for more in ("", "--count"):
                results = self.json_lines(f"pairs {WALK} --backend {backend} {more}")
                self.assertEqual(events(results), [(1, 0), (0, 0), (1, 1)])
        self.assertIn("2 began, 1 ended", self.output(f"pairs {WALK}"))

    def test_csv_has_every_event(self):
        expected = [
            "i,j,frame,frame_label,id_i,id_j,event",
            "0,1,0,0,7,ped_12,began",
            "0,1,1,1,ped_12,7,stayed",
            "0,1,2,2,c,7,began",
            ",,2,2,7,ped_12,ended",
        ]
        for backend in BACKENDS:
            printed = self.output(f"pairs {WALK} --backend {backend} -o -")
            self.assertEqual(printed.splitlines(), expected)

    def test_without_ids_entities_are_matched_by_row(self):
        self.write("in.csv", "frame,x,y\n0,0,0\n0,0,0\n1,0,0\n1,0,0\n2,0,0\n")
        rows = self.output(f"pairs {WALK} -o -").splitlines()[1:]
        self.assertEqual(rows, ["0,1,0,0,began", "0,1,1,1,stayed", "0,1,2,2,ended"])

    def test_the_ids_of_tracking_programs_are_known(self):
        for names in (
            "# PersID Frame X Y",
            "#ID FR X Y",
            "pedestrianId timeStep x y",
            "TRACK_ID FRAME POSITION_X POSITION_Y",
            "particle frame x y",
            "agent_id frame_number x y",
        ):
            with self.subTest(names):
                self.write("in.csv", f"{names}\n{LEAVING}")
                done = self.run_command(f"pairs {WALK} --backend cpu")
                self.assertIn("1 began, 0 ended", done.stdout)
                self.assertEqual(done.stderr, "")

    def warnings(self, content):
        self.write("in.csv", content)
        return self.run_command(f"pairs {WALK} --backend cpu").stderr.splitlines()

    def test_rows_that_come_and_go_without_ids_are_warned_of(self):
        atom = "H 0 0 0\n"
        for content in (f"who frame x y\n{LEAVING}3 2 0 0\n", f"1\n\n{atom}2\n\n{atom * 2}"):
            (warning,) = self.warnings(content)
            self.assertRegex(warning, "warning: in.csv: .*by row.*--columns")
        self.assertEqual(self.warnings("frame,x,y\n0,0,0\n1,0,0\n2,0,0\n"), [])

    def test_ids_that_never_recur_are_warned_of(self):
        (warning,) = self.warnings("id,track_id,frame,x,y\n1,7,0,0,0\n2,7,1,0,0\n")
        self.assertRegex(warning, "no id is in two frames.*--columns")

    def test_a_chosen_frame_is_the_first(self):
        self.assertEqual(events(self.json_lines(f"pairs {WALK} --frame 1")), [(1, 0)])

    def test_ids_that_are_nearly_equal_stay_apart(self):
        ids = ["7", "07", "7." + "0" * 30 + "1", "0", "1e-9999", "a", "A", 2**70, 2**70 + 1]
        self.write("in.csv", "id,x,y\n" + "".join(f"{name},0,0\n" for name in ids))
        self.assertEqual(events(self.json_lines(f"pairs {WALK}")), [(36, 0)])

    def test_a_repeated_id_names_its_file_and_line(self):
        self.write("twice.csv", "id,x,y,z\n7,0,0,0\n8,5,0,0\n7.0,9,0,0\n")
        for backend in BACKENDS:
            for files in ("twice.csv", "in.csv --against twice.csv", "twice.csv --skip-invalid"):
                line = f"pairs {files} --radius 1 --events --backend {backend}"
                self.assert_refused(line, "twice.csv: line 4", "'7' is repeated")

    def test_verify_compares_events(self):
        results = self.json_lines(f"verify {WALK} --device 0")
        self.assertEqual(events(results), [(1, 0)] * 2 + [(0, 0)] * 2 + [(1, 1)] * 2)
        summary = self.output(f"verify {WALK} --device 0", program=LOSSY, status=1)
        self.assertIn("events missing or extra: 1; the first is in frame 2", summary)

    def test_verify_starts_each_scene_afresh(self):
        for result in self.json_lines("verify --scene gas3d --n 300,400 --events"):
            self.assertEqual(events([result]), [(result["pairs"], 0)])

    def test_bench_reports_the_events_of_a_moving_scene(self):
        line = "bench --scene gas3d --n 500 --move 0.1"
        (before,) = self.json_lines(f"{line} --frames 1 --backend cpu")
        for more in ("", "--count", "--async"):
            results = self.json_lines(f"{line} --frames 2 --events --transfers with,without {more}")
            ((began, ended),) = set(events(results))
            self.assertGreater(ended, 0)
            self.assertEqual(before["pairs"] + began - ended, results[0]["pairs"])
            self.assertGreater(results[0]["stage_ms"]["events"], 0)


if __name__ == "__main__":
    unittest.main()

"""An output file appears whole or not at all."""

import functools
import os
import resource
import signal
import subprocess
import time
import unittest

from command import NEARPAIRS, SPHERES, CommandTest, as_text

BAD_SECOND_FRAME = "frame,x,y,r\n0,0,0,1\n0,1,0,1\n1,nan,0,1\n"


def limit_file_size(most=1000):
    resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))


def fill_stdout():
    os.dup2(os.open("/dev/full", os.O_WRONLY), 1)


class OutputTest(CommandTest):
    def test_a_failure_after_some_pairs_leaves_no_file(self):
        line = "pairs - --backend cpu -o out.csv"
        self.assert_refused(line, "line 4", input=BAD_SECOND_FRAME)
        self.assertEqual(self.files(), [])

    def test_a_failed_write_keeps_the_old_file(self):
        self.write("out.csv", "old")
        line = "generate gas3d --n 1000 -o out.csv"
        self.assert_refused(line, "cannot write out.csv", preexec_fn=limit_file_size)
        self.assertEqual(self.files(), ["out.csv"])
        self.assertEqual(self.read("out.csv"), "old")

    def test_a_failed_write_keeps_the_old_chart(self):
        for name in ("old.png", "old.svg"):
            self.write(name, "old")
            line = f"bench --scene gas3d --n 10 --backend cpu --plot {name}"
            limit = functools.partial(limit_file_size, 8000)  # Room for gnuplot's script.
            self.assert_refused(line, f"cannot write {name}: File too large", preexec_fn=limit)
            self.assertEqual(self.read(name), "old")
        self.assertEqual(self.files(), ["old.png", "old.svg"])

    def test_a_full_disk_is_named_for_every_output(self):
        self.write("in.csv", as_text(SPHERES))
        self.write("saved", self.output("bench in.csv --backend cpu --json"))
        for name in ("full.csv", "full.npy", "full.png"):
            (self.folder / name).symlink_to("/dev/full")
        for line in (
            "report saved --plot full.png",
            "report saved -o full.csv",
            "pairs in.csv --backend cpu -o full.csv",
            "pairs in.csv --backend cpu -o full.npy",
            "generate gas3d --n 5 -o full.npy",
        ):
            self.assert_refused(line, "cannot write full.", "No space left")
        for line in ("report saved", "pairs in.csv --backend cpu", "--help"):
            self.assert_refused(line, "standard output: No space left", preexec_fn=fill_stdout)

    def test_termination_removes_the_drafts(self):
        line = [NEARPAIRS, "report", "-", "-o", "out.csv", "--plot", "out.png"]
        with subprocess.Popen(line, cwd=self.folder, stdin=subprocess.PIPE) as waiting:
            while len(self.files()) < 2 and waiting.poll() is None:
                time.sleep(0.01)
            waiting.terminate()
            self.assertEqual(waiting.wait(), -signal.SIGTERM)
        self.assertEqual(self.files(), [])

    def test_the_input_is_not_overwritten(self):
        self.write("in.csv", as_text(SPHERES))
        self.assert_refused("pairs in.csv -o ./in.csv", "overwrite the input")
        self.assertEqual(self.read("in.csv"), as_text(SPHERES))

    def test_a_link_keeps_pointing_at_the_result(self):
        self.write("real.csv", "old")
        (self.folder / "link.csv").symlink_to("real.csv")
        self.output("generate crowd2d --n 0 -o link.csv")
        self.assertEqual(self.read("real.csv"), "x,y,r\n")

    def test_a_missing_folder_is_named(self):
        self.assert_refused("generate gas3d --n 1 -o no/out.csv", "no/out.csv")


if __name__ == "__main__":
    unittest.main()

"""Progress on a terminal. Each test keeps the command busy until the line that it waits for."""

import contextlib
import os
import pty
import re
import subprocess
import unittest

from command import NEARPAIRS, CommandTest

ERASE = "\r\033[K"


class ProgressTest(CommandTest):
    @contextlib.contextmanager
    def on_terminal(self, line):
        self.terminal, theirs = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        self.shown = ""
        words = [NEARPAIRS, *line.split(), "--backend", "cpu"]
        with subprocess.Popen(
            words, 0, cwd=self.folder, stdin=subprocess.PIPE, stdout=theirs, stderr=theirs
        ) as run:
            os.close(theirs)
            try:
                yield run
            finally:
                run.kill()

    def wait_for(self, pattern):
        """Reading fails if the command ends first."""
        while not re.search(pattern, self.shown):
            self.shown += os.read(self.terminal, 4096).decode()

    def test_reading_is_shown_and_erased_before_the_result(self):
        with self.on_terminal("pairs - -o -") as run:
            run.stdin.write(b"x,y,r\n0,0,1\n1,0,1\n" + b"#\n" * 600_000)
            self.wait_for(r"reading: 1 MB \(\d+ s\)")
            run.stdin.close()
            self.wait_for("checksum")
        left = "\n".join(line.split(ERASE)[-1] for line in self.shown.split("\r\n"))
        self.assertRegex(left, "^i,j\n0,1\nstandard input: 1 pair among 2 circles\n")

    def test_the_time_goes_on_during_one_long_search(self):
        self.write("in.csv", b"x,y,r\n" + b"0,0,1\n" * 10**6)
        with self.on_terminal("pairs in.csv --count --method brute"):
            self.wait_for(r"frame 0: searching \((\d+) s\).*searching \((?!\1 )")

    def test_a_pipe_gets_no_progress(self):
        words = [NEARPAIRS, "pairs", "-", "--backend", "cpu"]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(words, **pipes) as piped, self.on_terminal("pairs -"):
            self.wait_for(r"reading \([1-9]\d* s\)")
            self.assertEqual(piped.communicate(b"x,y,r\n")[1], b"")


if __name__ == "__main__":
    unittest.main()

"""Files from the field give the counts that other programs found. They are not in the repository:
the CMake option NPR_DATA names their folder, which has an expected.tsv."""

import csv
import os
import sys
import unittest
from pathlib import Path

from command import CommandTest

DATA = Path(os.environ["NEARPAIRS_DATA"])
SKIPPED = 77


class RealFilesTest(CommandTest):
    def test_every_count_is_exact_on_both_backends(self):
        with open(DATA / "expected.tsv", encoding="utf-8") as table:
            cases = list(csv.DictReader(table, delimiter="\t"))
        self.assertTrue(cases)
        for case in cases:
            for backend in ("cpu", "opencl"):
                line = f"pairs --backend {backend} {case['options']}"
                with self.subTest(f"{line} {case['file']}"):
                    if case["pairs"] == "refused":
                        self.run_command(line, DATA / case["file"], status=2)
                    else:
                        frames = self.json_lines(line, DATA / case["file"])
                        self.assertEqual(
                            sum(frame["pairs"] for frame in frames), int(case["pairs"])
                        )


if __name__ == "__main__":
    if not DATA.is_dir():
        sys.exit(SKIPPED)
    unittest.main()

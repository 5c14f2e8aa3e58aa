"""Runs the command in a folder of its own."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

NEARPAIRS = os.environ["NEARPAIRS"]
LOSSY = os.environ["NEARPAIRS_LOSSY"]

# Rows 0 and 1 overlap, and rows 2 and 5 just touch.
SPHERES = [
    (0, 0, 0, 1),
    (1, 0, 0, 1),
    (10, 0, 0, 1),
    (20, 0, 0, 1),
    (30, 0, 0, 1),
    (10, 2, 0, 1),
]
CHECKSUM = "94ed6b816a7a5956"


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def npy_header(descr, shape, fortran_order=False, version=1):
    fields = repr({"descr": descr, "fortran_order": fortran_order, "shape": shape})
    length = struct.pack("<H" if version == 1 else "<I", len(fields) + 1)
    return b"\x93NUMPY" + bytes([version, 0]) + length + fields.encode() + b"\n"


class CommandTest(unittest.TestCase):
    """`line` is split at spaces, and further arguments go as they are."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        data = content.encode() if isinstance(content, str) else content
        (self.folder / name).write_bytes(data)

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def run_command(self, line, *more, status=0, program=NEARPAIRS, env=(), **how):
        done = subprocess.run(
            [program, *line.split(), *more],
            cwd=self.folder,
            env=os.environ | dict(env),
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
            check=False,
            **how,
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def output(self, line, *more, **how):
        return self.run_command(line, *more, **how).stdout

    def json_lines(self, line, *more, **how):
        printed = self.output(line, *more, "--json", **how)
        return [json.loads(row) for row in printed.splitlines()]

    def assert_refused(self, line, *phrases, status=2, **how):
        message = self.run_command(line, status=status, **how).stderr
        for phrase in phrases:
            self.assertIn(phrase, message)

    def without_loader(self):
        """An environment in which an empty file hides the OpenCL loader."""
        self.write("libOpenCL.so.1", "")
        self.write("libOpenCL.so", "")
        return {"LD_LIBRARY_PATH": f"{self.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"}

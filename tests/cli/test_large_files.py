"""A file that cannot be read is refused near its start, however long it is."""

import contextlib
import subprocess
import unittest
import zlib

from command import CHECKSUM, NEARPAIRS, SPHERES, CommandTest, as_text, npy_header

MIB = 2**20
LONGEST_LINE = 16 * MIB
TOO_LONG = "the line is longer than the limit of 16 MiB"


class LargeFilesTest(CommandTest):
    def assert_refused_within(self, most, start, filler, cause, command="pairs --backend cpu"):
        """Offers `start` and then `filler` again and again, of which at most `most` bytes go."""
        line = [NEARPAIRS, *command.split(), "-"]
        block = filler * (2**16 // len(filler) + 1)
        with subprocess.Popen(line, 0, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            taken = 0
            with contextlib.suppress(BrokenPipeError):
                run.stdin.write(start)
                while taken < most:
                    taken += run.stdin.write(block)
            self.assertIn(cause, run.communicate()[1].decode())
        self.assertEqual(run.returncode, 2)
        self.assertLess(taken, most)

    def test_binary_data_is_refused_from_its_first_block(self):
        self.assert_refused_within(MIB, b"", b"\0", "zero byte")
        self.assert_refused_within(MIB, npy_header("<f8", (10**9, 9)), b"\0", "9 unnamed columns")

    def test_a_gzip_of_zeros_is_refused_before_its_damaged_end(self):
        self.write("in.gz", zlib.compressobj(1, wbits=31).compress(bytes(32 * MIB)))
        self.assert_refused("pairs in.gz --backend cpu", "zero byte")

    def test_an_endless_line_is_refused_at_the_limit(self):
        most = LONGEST_LINE + MIB
        for start, filler, place in (
            (b"", b"1,", "line 1"),
            (b"x,y,r\n0,0,1\n", b"a", "line 3"),
            (b"1\nProperties=pos:R:3:radius:R:1\n", b"0 ", "line 3: frame 0"),
            (b"ITEM: TIMESTEP\n", b"\0", "line 2: frame 0"),
            (b"# vtk DataFile Version 3.0\n\nASCII\nPOINTS 1 float\n", b"1", "frame 0"),
            (b"\x93NUMPY\2\0\xff\xff\xff\x7f", b" ", "header"),
        ):
            with self.subTest(start):
                self.assert_refused_within(most, start, filler, f"{place}: {TOO_LONG}")
        self.assert_refused_within(most, b"", b"[", f"line 1: {TOO_LONG}", "report")

    def test_a_bad_row_ends_the_reading(self):
        self.assert_refused_within(LONGEST_LINE + MIB, b"x,y,r\n0,a,1\n", b"0,0,1\n", "line 2")
        self.assert_refused_within(2 * MIB, npy_header("<f8", (0, 4)), b"\0", "follow the array")

    def test_the_longest_line_is_read(self):
        rows = as_text(SPHERES).replace(",", " ")
        for start in ("x y z r\n", "6\nProperties=pos:R:3:radius:R:1\n"):
            text = start + rows.replace("10 0 0 1\n", "10 0 0 1".ljust(LONGEST_LINE) + "\r\n")
            (frame,) = self.json_lines("pairs - --backend cpu", input=text)
            self.assertEqual(frame["checksum"], CHECKSUM)
            self.assert_refused("pairs - --backend cpu", TOO_LONG, input=text.replace("\r", " "))

    def test_a_table_may_be_cut_into_windows_anywhere(self):
        """A window of the table ends in turn at each byte of a row with a quoted line end."""
        start = "x,y,r,note\r\n0.5,0,1,"
        row = '\r\n1,0,1,"a\r\nb"\r\n'
        for shift in range(len(row) + 1):
            self.write(
                "in.csv", start.ljust(LONGEST_LINE + 1 - shift, "a") + row + '"2,5",0,1,\r\n'
            )
            self.assert_refused("pairs in.csv --backend cpu", "line 5: '2,5' and '0.5' on line 2")


if __name__ == "__main__":
    unittest.main()

"""NumPy's format, in each type and order that it is saved in, and damaged."""

import itertools
import struct
import unittest

from command import CHECKSUM, SPHERES, CommandTest, npy_header

STRUCT_CODES = {"f2": "e", "f4": "f", "f8": "d", "i1": "b", "u2": "H", "i8": "q"}


def npy(descr, fortran_order=False, version=1):
    values = list(itertools.chain(*(zip(*SPHERES) if fortran_order else SPHERES)))
    data = struct.pack(f"{descr[0]}24{STRUCT_CODES[descr[1:]]}", *values)
    return npy_header(descr, (6, 4), fortran_order, version) + data


REFUSED = [
    (npy("<f4")[:-1], "declares 6 rows, but there is data for 5"),
    (npy("<f4")[:20], "truncated inside the .npy header"),
    (npy("<f4") * 2, "one array a file"),
    (npy("<f4", version=4), "version 4"),
    (npy_header("<f4", (2**62, 4)), "there is data for 0"),
    (npy_header("<f4", (1, 2**62)), "one entity a row"),
    (npy_header("<f4", (4,)) + bytes(16), "two axes"),
    (npy_header("<f4", (1, 1, 4)) + bytes(16), "two axes"),
    (npy_header("<f4", (1, 5)) + bytes(20), "--columns"),
    (npy_header("|O", (1, 4)), "type is '|O'"),
    (npy_header([("x", "<f4")], (1,)), "named fields"),
]


class NpyTest(CommandTest):
    def test_every_type_order_and_version_gives_the_same_pairs(self):
        for kind, (order, fortran_order, version) in itertools.product(
            STRUCT_CODES, [("<", False, 1), (">", False, 2), ("<", True, 3)]
        ):
            with self.subTest(descr=order + kind, version=version):
                self.write("in.npy", npy(order + kind, fortran_order, version))
                (frame,) = self.json_lines("pairs in.npy --backend cpu")
                self.assertEqual(frame["checksum"], CHECKSUM)
                self.assertEqual(frame["type"], "float32" if kind in ("f2", "f4") else "float64")

    def test_an_array_with_no_rows_has_no_pairs(self):
        self.write("in.npy", npy_header("<f4", (0, 4)))
        (frame,) = self.json_lines("pairs in.npy --backend cpu")
        self.assertEqual((frame["entities"], frame["pairs"]), (0, 0))

    def test_a_refusal_names_the_file_and_the_cause(self):
        for content, cause in REFUSED:
            with self.subTest(cause):
                self.write("bad.npy", content)
                self.assert_refused("pairs bad.npy --backend cpu", "bad.npy", cause)


if __name__ == "__main__":
    unittest.main()

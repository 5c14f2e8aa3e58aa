"""Legacy VTK: the points and their sizes among other sections, in ASCII and binary."""

import gzip
import struct
import unittest

from command import CHECKSUM, SPHERES, CommandTest

CENTRES = [value for row in SPHERES for value in row[:3]]
CODES = {"float": "f", "double": "d", "int": "i", "vtktypeint64": "q", "unsigned_char": "B"}


def vtk(encoding, *sections, version="3.0"):
    """A section is a heading, or a heading with a type and values."""
    content = f"# vtk DataFile Version {version}\nPOINTS of a test\n{encoding}\n".encode()
    for section in ("DATASET POLYDATA", *sections):
        heading, kind, values = (section, "int", []) if isinstance(section, str) else section
        content += heading.format(kind).encode() + b"\n"
        if values and encoding == "ASCII":
            content += " ".join(map(str, values)).encode() + b"\n"
        elif values:
            content += struct.pack(f">{len(values)}{CODES[kind]}", *values) + b"\n"
    return content


def points(kind="float"):
    return ("POINTS 6 {}", kind, CENTRES)


RADII = ("POINT_DATA 6\nSCALARS radius {} 1\nLOOKUP_TABLE default", "float", [1] * 6)
METADATA = "METADATA\nINFORMATION 1\nNAME L2_NORM_RANGE LOCATION vtkDataArray\nDATA 2 0 30\n"
CLASSIC = (
    ("FIELD FieldData 1\nTIME 1 1 {}", "double", [0.5]),
    points(),
    ("VERTICES 6 12", "int", [1, 10] * 6),
    ("CELL_DATA 6\nSCALARS radius {}\nLOOKUP_TABLE default", "float", [9] * 6),
    ("POINT_DATA 6\nVECTORS v {}", "double", [0] * 18),
    ("SCALARS type {} 2\nLOOKUP_TABLE default", "unsigned_char", [10] * 12),
    ("SCALARS Diameter {}\nLOOKUP_TABLE default", "float", [2] * 6),
)
MODERN = (
    points("double"),
    METADATA,
    ("CELLS 7 6\nOFFSETS {}", "vtktypeint64", range(7)),
    ("CONNECTIVITY {}", "vtktypeint64", range(6)),
    ("CELL_TYPES 6", "int", [1] * 6),
    ("POINT_DATA 6\nFIELD FieldData 2\nid 1 6 {}", "int", range(6)),
    METADATA,
    ("radius 1 6 {}", "double", [1] * 6),
)


class VtkTest(CommandTest):
    def frame(self, content, options=""):
        self.write("in.vtk", content)
        (frame,) = self.json_lines(f"pairs in.vtk --backend cpu {options}")
        return frame["checksum"], frame["type"]

    def test_sizes_are_found_among_other_sections(self):
        for content, kind in (
            (vtk("ASCII", *CLASSIC), "float64"),
            (vtk("ASCII", *CLASSIC).lower().replace(b"\n", b"\r\n"), "float64"),
            (gzip.compress(vtk("ASCII", *MODERN, version="5.1")), "float64"),
            (vtk("BINARY", *CLASSIC), "float32"),
            (vtk("BINARY", *MODERN, version="5.1"), "float64"),
            (vtk("BINARY", points(), (RADII[0], "double", RADII[2])), "float64"),
        ):
            with self.subTest(content):
                self.assertEqual(self.frame(content), (CHECKSUM, kind))

    def test_a_radius_can_be_given(self):
        content = vtk("BINARY", points(), "POINT_DATA 6\nCOLOR_SCALARS c 3")
        self.assertEqual(self.frame(content, "--radius 1"), (CHECKSUM, "float32"))
        self.assert_refused("pairs in.vtk --backend cpu", "--radius")

    def test_a_refusal_names_the_cause(self):
        whole = vtk("BINARY", points(), RADII)
        for content, cause in (
            (whole[:-6], "frame 0: truncated: radius declares 6 rows but holds 4"),
            (
                vtk("BINARY", points())[:-2],
                "frame 0: truncated: POINTS declares 6 rows but holds 5",
            ),
            (vtk("ASCII", points()).replace(b"S 6", b"S %d" % 2**63), "rows but holds 6"),
            (vtk("ASCII", points()).replace(b"S 6", b"S 5"), "'10' follows the last value"),
            (vtk("ASCII", points(), RADII).replace(b"S 6", b"S 7"), "row 6 of 7: 'POINT_DATA'"),
            (vtk("ASCII", ("POINTS 2 {}", "float", [0.25] * 6))[:-2], "truncated inside '0.2'"),
            (vtk("ASCII", "POINT_DATA 0\nFIELD f 1\nradius 1 0 float", points()), "--radius"),
            (vtk("ASCII"), "ends before its POINTS"),
            (vtk("ASCII", "DIMENSIONS 2 2 2\nORIGIN 0 0 0"), "expected POINTS but found 'ORIGIN'"),
            (vtk("UTF-8"), "ASCII or BINARY"),
            (gzip.compress(whole)[:-1], "gzip stream is truncated"),
            (b'<?xml version="1.0"?>\n<VTKFile type="PolyData">\n0 0 0\n', "XML formats"),
            (whole * 2, "another file follows"),
        ):
            with self.subTest(cause):
                self.write("bad.vtk", content)
                self.assert_refused("pairs bad.vtk --backend cpu", "bad.vtk", cause)


if __name__ == "__main__":
    unittest.main()

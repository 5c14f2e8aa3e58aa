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

# Sections before the sizes, as a heading, its data in ASCII, and its data in binary.
FIELD = "FIELD FieldData 1\n"
LONG = b"POINTS" * 3000
OTHERS = {
    "colours": ("COLOR_SCALARS c 3", b"0 0.5 1 " * 6, b"\n#\r" * 6),
    "a lookup table": ("LOOKUP_TABLE t 3", b"0 0.5 1 1\n" * 3, b"\n#\r\0" * 3),
    "texture coordinates": ("TEXTURE_COORDINATES t 2 float", b"0 1 " * 6, bytes(48)),
    "edge flags": ("EDGE_FLAGS e unsigned_char", b"1 " * 6, b"a" * 6),
    "bits": (FIELD + "b 3 6 bit", b"1 0 1 " * 6, b"abc"),
    "strings named radius": (
        FIELD + "radius 1 6 string",
        b"a%20b\n\n#1\n\n7\n" + LONG + b"\n",
        b"\xc3a b\xc0\xc2#1\xc0\x80\x40" + b"7" * 64 + b"\x40\x00\x46\x50" + LONG,
    ),
    "string ids": ("PEDIGREE_IDS p string", b"a\n" * 6, b"\xc1a" * 6),
    "variants": (FIELD + "v 1 6 variant", b"6 1\n13 \n" * 3, b"6 1\n13 \n" * 3),
    "a null array": (FIELD + "NULL_ARRAY", b"", b""),
    "a name with a #": (FIELD + "#hits 1 6 char", b"1 " * 6, b"a" * 6),
    "unnamed components": (
        FIELD + "v 3 6 char",
        *(data + b"\nMETADATA\nCOMPONENT_NAMES\n\n\nc\n" for data in (b"1 " * 18, b"a" * 18)),
    ),
}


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
            (vtk("ASCII", *MODERN, version="5.1 of run 2"), "float64"),
            (vtk("BINARY", *CLASSIC), "float32"),
            (vtk("BINARY", *MODERN, version="5.1"), "float64"),
            (vtk("BINARY", points(), (RADII[0], "double", RADII[2])), "float64"),
        ):
            with self.subTest(content):
                self.assertEqual(self.frame(content), (CHECKSUM, kind))

    def test_sizes_are_found_after_any_kind_of_array(self):
        for name, (heading, *data) in OTHERS.items():
            for encoding, values in zip(("ASCII", "BINARY"), data):
                with self.subTest(name, encoding=encoding):
                    before = vtk(encoding, points(), "POINT_DATA 6", heading)
                    sizes = vtk(encoding, (FIELD + "radius 1 6 {}", "float", [1] * 6))
                    content = before + values + b"\n" + sizes.removeprefix(vtk(encoding))
                    self.assertEqual(self.frame(content)[0], CHECKSUM)

    def test_bits_that_vtk_cuts_short_do_no_harm_after_the_sizes(self):
        content = vtk("BINARY", points(), RADII, FIELD + "b 4 6 bit") + b"a\n"
        self.assertEqual(self.frame(content)[0], CHECKSUM)

    def test_strings_may_come_before_the_points(self):
        content = vtk("ASCII", FIELD + "title 1 2 string\n\nPOINTS\n", points(), RADII)
        self.assertEqual(self.frame(content)[0], CHECKSUM)

    def test_an_array_may_be_on_a_line_of_any_length(self):
        content = vtk("ASCII", ("POINTS 6 {}", "float", [f"{v:<2000000}" for v in CENTRES]), RADII)
        self.assertEqual(self.frame(content)[0], CHECKSUM)
        self.write("bad.vtk", content.replace(b"1 1\n", b"1 x\n"))
        self.assert_refused("pairs bad.vtk --backend cpu", "line 10: radius, row 5")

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
            (vtk("BINARY", FIELD + "s 1 2 string") + b"\xc1a\xc9b", "2 rows but holds 1"),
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

"""Text as people save it gives the pairs of the clean file, or its line and the cause."""

import gzip
import unittest

from command import CHECKSUM, CommandTest

ROWS = """\
0.5,0,-0.25,1
1.5,0,-0.25,1
10.5,0,-0.25,1
20.5,0,-0.25,1
30.5,0,-0.25,1
10.5,2,-0.25,1
"""
NAMED = "x,y,z,r\n" + ROWS


def each_line(text, template):
    return "".join(template.format(line) + "\n" for line in text.splitlines())


SAME_PAIRS = {
    "no names": ROWS,
    "names": NAMED,
    "CRLF and a BOM": "\ufeff" + NAMED.replace("\n", "\r\n"),
    "gzip": gzip.compress(NAMED.encode()),
    "CR": NAMED.replace("\n", "\r"),
    "UTF-16": NAMED.encode("utf-16"),
    "a Latin-1 title": ("Maße\n" + NAMED).encode("latin-1"),
    "no last line end": NAMED.rstrip(),
    "tabs": NAMED.replace(",", "\t"),
    "runs of spaces": each_line(NAMED.replace(",", "   "), "  {} "),
    "decimal commas": NAMED.replace(",", ";").replace(".", ","),
    "quotes": each_line(NAMED.replace(",", '","'), '"{}"'),
    "empty rows and columns": each_line(NAMED, ",{},,\n,,,,,,"),
    "titles": "Run 7, second try\n\norigin,0,0,0\n" + NAMED,
    "comments": "# by hand\n" + each_line(ROWS, "{} # ok") + "% the end\n",
    "names in a comment": "# columns: x y z r\n" + ROWS,
    "a row of units": "x,y,z,r\nmm,mm,mm,mm\n" + ROWS,
    "units that are dashes": "x,y,z,r\n,-,-,\n" + ROWS,
    "names with units": "Pos.x [m],Pos.y [m],Pos.z [m],Radius (m)\n" + ROWS,
    "ParaView": "Points:Magnitude,Points:0,Points:1,Points:2,r\n" + each_line(ROWS, "99,{}"),
    "diameters": "X,Y,Z,Diameter\n" + ROWS.replace(",1\n", ",2\n"),
    "a colour beside a diameter": "x,y,z,d,R,G,B\n" + ROWS.replace(",1\n", ",2,255,0,0\n"),
    "r beside b alone": "x,y,z,r,b\n" + each_line(ROWS, "{},7"),
    "Fortran's exponents": NAMED.replace("10.5", "1.05D+01"),
    "a Unicode minus": NAMED.replace("-", "\u2212"),
}

REFUSED = [
    (NAMED + "1,2,three,4\n", "line 8", "column 3 is 'three'"),
    (NAMED + "1,2,3\n", "line 8", "expected 4 columns but found 3"),
    (NAMED + "1,,3,4\n", "line 8", "column 2 has no value"),
    (NAMED + '1,"2,3,4\n', "line 8", "quote"),
    (NAMED + "1,2,1e309,4\n", "line 8", "'1e309'"),
    (NAMED + "1,2,nan,4\n", "line 8", "NaN"),
    (NAMED + "1,2,3,-4\n", "line 8", "negative"),
    ("0,0,O.5,1\n" + ROWS, "line 1", "'O.5'"),
    ("id,x,y,r\na,1,2,1\nb,3,4,1\nTotal,4,6,2\n", "line 4", "summary"),
    ("x;y;r\n1,5;2;1\n1.5;2;1\n", "line 3", "decimal marks"),
    ("x\ty\tr\n1,234\t2\t1\n", "line 2", "decimals or thousands"),
    ("x;y;r\n987;1.234;50\n", "line 2", "'1.234'", "decimals or thousands"),
    ("x [m],y [m],z [m],r [mm]\n" + ROWS, "line 1", "'mm'"),
    ("x,y,y,r\n" + ROWS, "line 1", "both mean"),
    ("x,y,z,mass\n" + ROWS, "line 1", "--radius"),
    ("x,y,z,r,g,b\n" + each_line(ROWS, "{},0,0"), "line 1", "--radius"),
    ("0,1,2,3\n5,6,7,0.5\n", "line 1", "column numbers"),
    ("a,b,c,e\n" + ROWS, "line 1", "--columns"),
    (each_line(ROWS, "{},5"), "line 1", "5 unnamed columns"),
    (b"PK\x03\x04\x00\x00", "not text"),
    ("", "no rows"),
]


class TextTest(CommandTest):
    def checksum(self, content, options=""):
        self.write("in.txt", content)
        (frame,) = self.json_lines(f"pairs in.txt --backend cpu {options}")
        return frame["checksum"]

    def test_every_spelling_gives_the_same_pairs(self):
        for name, content in SAME_PAIRS.items():
            with self.subTest(name):
                self.assertEqual(self.checksum(content), CHECKSUM)

    def test_a_refusal_names_the_file_the_line_and_the_cause(self):
        for content, *phrases in REFUSED:
            with self.subTest(phrases):
                self.write("bad.csv", content)
                self.assert_refused("pairs bad.csv --backend cpu", "bad.csv", *phrases)

    def test_three_decimals_alone_are_not_taken_for_thousands(self):
        rows = "frame;x;y;r\n100;1.125;1.000;1\n100;2.875;1.000;1\n"
        (frame,) = self.json_lines("pairs - --backend cpu", input=rows)
        self.assertEqual(frame["pairs"], 1)

    def test_columns_option_replaces_the_names(self):
        content = "a,b,c,e,f\n" + each_line(ROWS, "7,{}")
        self.assertEqual(self.checksum(content, "--columns=-,x,y,z,r"), CHECKSUM)

    def test_unnamed_columns_are_not_guessed(self):
        self.write("in.txt", ROWS)
        self.assert_refused("pairs in.txt --backend cpu --radius 1", "--columns")

    def warnings(self, content, options=""):
        done = self.run_command(f"pairs - --backend cpu {options}", input=content)
        return done.stderr.splitlines()

    def test_an_invalid_row_says_how_unnamed_columns_were_read(self):
        rows = "0 1 9.5 6.5\n0 2 3.5 -7.5\n"
        refusal = self.run_command("pairs - --backend cpu", input=rows, status=2).stderr
        self.assertRegex(refusal, "line 2: .*negative.*read as x,y,z,r.*--columns.*--skip-invalid")
        named = self.run_command("pairs - --backend cpu", input="x y z r\n" + rows, status=2).stderr
        self.assertNotIn("--columns", named)

    def test_unnamed_columns_that_start_like_ids_are_warned_of(self):
        for rows, options, read_as in (
            ("0 1 9.5 6.5\n0 2 3.5 7.5\n", "", "x,y,z,r"),
            ("0 1 9.5 6.5\n0 2 3.5 -7.5\n", "--skip-invalid", "x,y,z,r"),
            ("1 9.5 6.5\n2 3.5 7.5\n", "--radius 1", "x,y,z"),
        ):
            (warning,) = self.warnings(rows, options)
            self.assertRegex(warning, f"read as {read_as}, .*--columns")
            self.assertEqual(self.warnings(rows, f"{options} --columns {read_as}"), [])
        self.assertEqual(self.warnings(ROWS) + self.warnings("1 0 0 0.5\n2 0 0 0.5\n"), [])

    def test_column_numbers_above_integers_are_read_with_a_warning(self):
        done = self.run_command("pairs - --backend cpu", input="# a\n0,1,2,3\n5,6,7,1\n")
        self.assertIn("among 2 spheres", done.stdout)
        self.assertRegex(done.stderr, "warning: .*line 2 .*column numbers")
        self.assertEqual(self.warnings("0.0,1,2,3\n5,6,7,1\n"), [])


if __name__ == "__main__":
    unittest.main()

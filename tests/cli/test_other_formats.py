"""A format that is not read is named, with a way to convert it."""

import bz2
import gzip
import lzma
import unittest

from command import CHECKSUM, SPHERES, CommandTest, as_text

TABLE = as_text(SPHERES)
PLY = "ply\nformat ascii 1.0\nelement vertex 1\n{}end_header\n0 0 0\n".format(
    "".join(f"property float {axis}\n" for axis in "xyz")
)
GRO = "\n    1\n    1SOL     OW    1   0.126   1.624-101.679\n   1.86206   1.86206   1.86206\n"
CELL = "5.0 0.0 0.0\n0.0 5.0 0.0\n0.0 0.0 5.0\n"

BY_CONTENT = [
    ("Water" + GRO, "GROMACS .gro", "MDAnalysis"),
    ("Water t= 0.0" + GRO, "GROMACS .gro", "MDAnalysis"),
    ("HEADER    PLANT PROTEIN\nREMARK   1\n", "PDB", "MDAnalysis"),
    ("MODEL 1\nATOM      1  N   THR A   1      17.047  14.099   3.625  1.00 13.79\n", "PDB", "ASE"),
    ("title\n\n1 atoms\n1 atom types\n0 9 xlo xhi\n\nAtoms\n\n1 1 0 0 0\n", "LAMMPS data", "ASE"),
    (f"Si\n1.0\n{CELL}Si\n1\nDirect\n0 0 0\n", "POSCAR", "ASE"),
    (f"Si\n1\n{CELL}1\nSelective dynamics\nCartesian\n0 0 0 T T T\n", "POSCAR", "ASE"),
    (PLY, "PLY", "meshio"),
    (PLY.replace("\n", "\r\n"), "PLY", "meshio"),
    ("# Blender\no Cube\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "OBJ", "meshio"),
    ("# .PCD v0.7\nVERSION 0.7\nFIELDS x y z\nSIZE 4 4 4\nDATA binary\n\0", "PCD", "pypcd4"),
    (b"\xdf\x65" * 4 + bytes(9), ".gsd", "MDAnalysis"),
    (b"\x89HDF\r\n\x1a\n" + bytes(9), "HDF5", "h5py"),
    (bz2.compress(TABLE.encode()), "bzip2", "bzip2 -dc"),
    (lzma.compress(TABLE.encode()), "xz", "xz -dc"),
    (gzip.compress(b"in.csv".ljust(257, b"\0") + b"ustar\0"), "tar", "unpack"),
]


class OtherFormatsTest(CommandTest):
    def test_a_format_is_known_by_its_content(self):
        for content, name, advice in BY_CONTENT:
            self.write("in", content)
            for options in ("", "--radius 1", "--columns x,y,z,r,id,-"):
                with self.subTest(name, options=options):
                    message = self.run_command(f"pairs in --backend cpu {options}", status=2).stderr
                    self.assertIn(name, message)
                    self.assertIn(advice, message)
                    self.assertNotIn("--columns", message)

    def test_otherwise_it_is_known_by_its_name(self):
        for file, name in (("a.STL", "STL"), ("a.pdb.gz", "PDB"), ("CONTCAR", "POSCAR")):
            self.write(file, bytes(99))
            self.assert_refused(f"pairs ./{file} --backend cpu", "by its name", name)

    def test_a_table_is_read_under_any_name(self):
        self.write("in.pdb", TABLE)
        done = self.run_command("pairs in.pdb --backend cpu")
        self.assertIn(CHECKSUM, done.stdout)
        self.assertEqual(done.stderr, "")

    def test_a_format_that_passes_for_a_table_is_read_with_a_warning(self):
        line = "pairs - --backend cpu --radius 1 --columns=-,x,y,z"
        done = self.run_command(line, input="v 0 0 0\nv 1 0 0\n")
        self.assertIn("1 pair among 2", done.stdout)
        self.assertRegex(done.stderr, "warning: .*OBJ")


if __name__ == "__main__":
    unittest.main()

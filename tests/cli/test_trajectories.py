"""LAMMPS dumps and XYZ: what they hold, as people save them, cut short, and streamed."""

import gzip
import os
import subprocess
import unittest

from command import CHECKSUM, NEARPAIRS, SPHERES, CommandTest

CUBE = "pp pp pp\n0 100\n0 100\n0 100"


def lines(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows)


def dump(rows, columns="x y z radius", box=CUBE, step=0):
    return (
        f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(rows)}\n"
        f"ITEM: BOX BOUNDS {box}\nITEM: ATOMS {columns}\n{lines(rows)}"
    )


def xyz(rows, comment="Properties=pos:R:3:radius:R:1"):
    return f"{len(rows)}\n{comment}\n{lines(rows)}"


DECIMALS = [[f"{value:.2f}" for value in row] for row in SPHERES]
ATOMS = [("C", *row[:3]) for row in DECIMALS]
TWO_FRAMES = {"dump": dump(DECIMALS) + dump(DECIMALS, step=50), "xyz": xyz(DECIMALS) * 2}

SAVED = {
    "CRLF and a BOM": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "tabs and padding": lambda text: text.replace(" ", "\t ").replace("\n", " \n  "),
    "lower case": str.lower,
    "upper case": str.upper,
    "blank lines": lambda text: "\n" + text.replace("1.00\n", "1.00\n\n"),
    "comments": lambda text: "# run 7\n" + text.replace("1.00\n", "1.00 # ok\n# 3\n"),
    "words around it": lambda text: f"My run\n{text}The end",
    "no last line end": str.rstrip,
}

# The edges are (10, 0, 0), (-2, 8, 0) and (1, 3, 4), from (1, 2, 3). One image of the second atom
# is 0.5 above the first.
TILTED = "xy xz yz pp pp pp\n-1 12 -2\n2 13 1\n3 7 3"
GENERAL = "abc origin pp pp pp\n10 0 0 1\n-2 8 0 2\n1 3 4 3"
POINTS = [(1, 2, 3), (10, 13, 7.5)]
SHARES = [(0, 0, 0), (0.978125, 0.953125, 1.125)]
LATTICE = "10 0 0 -2 8 0 1 3 4"
EDGE_ROWS = "VEC1 10 0 0\nVEC2 -2 8 0\nVEC3 1 3 4\n"
SPECIES = [("H", *point) for point in POINTS]
SAME_WORLD = {
    "tilts": dump(POINTS, "x y z", TILTED),
    "edges": dump(POINTS, "xu yu zu", GENERAL),
    "scaled tilts": dump(SHARES, "xs ys zs", TILTED),
    "scaled edges in another order": dump([row[::-1] for row in SHARES], "zsu ysu xsu", GENERAL),
    "plain before scaled": dump([(9, 9, 9, *row) for row in POINTS], "xs ys zs x y z", TILTED),
    "units and time": "ITEM: UNITS\nlj\nITEM: TIME\n0.5\n" + dump(POINTS, "x y z", TILTED),
    "Lattice": xyz(SPECIES, f'Lattice="{LATTICE}"'),
    "quoting": xyz(SPECIES, f'it\'s a="pbc=F \\" pbc=F" "LATTICE" = \'{LATTICE}\' pbc={{T T T}}'),
    "brackets": xyz(SPECIES, "lattice=[[10, 0, 0], [-2, 8, 0], [1, 3, 4]] pbc=[true, True, T]"),
    "edges as rows": xyz(SPECIES, "") + EDGE_ROWS,
    "a value that starts with #": xyz(
        [(*row, "#1", "# ok") for row in SPECIES],
        f'Properties=species:S:1:pos:R:3:label:S:1 Lattice="{LATTICE}"',
    ),
    "a # before the centre": dump([("H", "#1", *row) for row in POINTS], "a b x y z", TILTED),
    "pos last": xyz(
        [(7, 7, *row) for row in SPECIES],
        f'Properties=v:R:2:species:S:1:pos:R:3 Lattice="{LATTICE}"',
    ),
}

HUGE = "999999999999999"
ONE = [(0, 0, 0, 1)]
REFUSED = [
    (dump(ONE).replace("ATOMS\n1", "ATOMS\n" + HUGE), "frame 0", f"{HUGE} rows but holds 1"),
    (xyz(ONE).replace("1", HUGE, 1), "frame 0", f"{HUGE} rows but holds 1"),
    (dump(ONE).replace("ATOMS\n1", "ATOMS\n2") + dump(ONE), "frame 0", "2 rows but holds 1"),
    (xyz(ONE) + xyz(ONE).replace("1", "2", 1) + xyz(ONE), "frame 1", "2 rows but holds 1"),
    (dump(ONE) + "5 0 0 1\n", "line 11", "does not begin a frame"),
    (xyz(ONE) + "\0" * 9, "does not begin a frame"),
    (dump([(0, "1,5", 0, 1)]), "line 10", "'1,5'"),
    (dump([(0, 0, 0, 1, 1)]), "line 10", "4 columns but found 5"),
    (dump([(0, 0, 0, -1)]), "line 10", "negative"),
    (dump(ONE, "x y z mass"), "--radius"),
    (dump(ONE, "xs y z radius", TILTED), "scaled and wrapped alike"),
    (dump(ONE, box="pp pp\n0 9\n0 9\n0 9"), "boundary flags"),
    (dump(ONE, box="pp pp pp\n0 9 1\n0 9 1\n0 9 1"), "2 numbers"),
    (dump(ONE, box="pp pp pp\n0 9\n9 0\n0 9"), "negative length in y"),
    (dump(ONE).replace("OF ATOMS", "OF ENTRIES"), "dump of atoms"),
    (dump(ONE).replace("BOX ", "BOX\u00a0"), "line 5", "not an item"),
    (dump(ONE) + dump([(0, 0, 0, 1, 1)], "x y z radius id"), "frame 1", "ids"),
    (xyz(ATOMS, ""), "--radius"),
    (xyz(ONE) + "VEC1 9 0\n", "line 4", "VEC1 needs 3 numbers"),
    (xyz(ONE) + "VEC2 0 9 0\n", "line 4", "does not begin a frame"),
    (xyz(ONE, "Properties=v:R:4"), "pos:R:3"),
    (xyz(ATOMS, "Lattice=9 0 0 0 9 0 0 0 9"), "9 numbers in quotes"),
    (xyz(ATOMS, 'pbc="T T maybe"'), "pbc"),
    (xyz(ATOMS, "pbc=T T F"), "in quotes"),
    (dump(ONE) + dump([(0, 0, 1)], "x y radius"), "frame 1", "--dims 2"),
]


class TrajectoryTest(CommandTest):
    def frames(self, content, options=""):
        self.write("in", content)
        return self.json_lines(f"pairs in --backend cpu {options}")

    def csv(self, content, options=""):
        line = f"pairs - --backend cpu --sorted -o - {options}"
        return self.output(line, input=content).splitlines()[1:]

    def test_every_way_of_saving_gives_the_same_pairs(self):
        for kind, text in TWO_FRAMES.items():
            for name, save in SAVED.items():
                with self.subTest(kind=kind, saved=name):
                    found = [frame["checksum"] for frame in self.frames(save(text))]
                    self.assertEqual(found, [CHECKSUM] * 2)

    def test_every_form_of_a_tilted_box_gives_the_same_image(self):
        for name, content in SAME_WORLD.items():
            with self.subTest(name):
                (row,) = self.csv(content, "--radius 0.3 --shifts --distances")
                start, distance = row.rsplit(",", 1)
                self.assertEqual(start, "0,1,0,0,-1,-1,-1")
                self.assertAlmostEqual(float(distance), 0.5, places=12)

    def test_flags_say_which_axes_are_periodic(self):
        rows = [(0, 0, 0, 1), (99, 0, 0, 1), (0, 99, 0, 1), (0, 0, 99, 1)]
        extended = 'Lattice="100 100 100" Properties=pos:R:3:radius:R:1 pbc='
        for content, j in (
            (dump(rows, box=CUBE.replace("pp pp pp", "pp fs mm")), 1),
            (dump(rows, box=CUBE.replace("pp pp pp", "ss ff pp")), 3),
            (xyz(rows, extended + '"F T F"'), 2),
        ):
            self.assertEqual(self.csv(content), [f"0,{j},0,0"])

    def test_each_frame_is_periodic_along_its_own_edge_rows(self):
        atoms = xyz([("H", 0, 0, 0), ("H", 9, 0, 0), ("H", 0, 9, 0)], "")
        content = f"{atoms}VEC1 10 0 0\nVEC2 0 10 0\n{atoms}VEC1 0 10 0\n{atoms}"
        self.assertEqual(self.csv(content, "--cutoff 1.1"), ["0,1,0,0", "0,2,0,0", "0,2,1,1"])
        self.assertEqual(self.csv(content, "--cutoff 1.1 --frame 1"), ["0,2,1,1"])

    def test_a_box_without_flags_is_open_with_one_warning(self):
        content = dump([(0, 0, 0, 1), (99, 0, 0, 1)], box="\n0 100\n0 100\n0 100") * 2
        for options, pairs, warnings in (("", 0, 1), ("--periodic box", 2, 0)):
            done = self.run_command(f"pairs - --backend cpu {options}", input=content)
            self.assertIn(f"{pairs} pairs among 4", done.stdout)
            self.assertEqual(done.stderr.count("no boundary flags"), warnings)

    def test_scaled_z_moves_x_and_y_also_in_two_dimensions(self):
        content = dump([(0, 0, 0), (0, 0, 1)], "xs ys zs", TILTED)
        (row,) = self.csv(content, "--dims 2 --periodic none --radius 2 --distances")
        self.assertEqual(float(row.split(",")[-1]), 10**0.5)

    def test_sizes_come_from_a_diameter_or_a_named_column(self):
        wide = [(*row[:3], 2) for row in SPHERES]
        for content, options in (
            (dump(wide, "x y z diameter"), ""),
            (dump(wide, "x y z c_size"), "--columns x,y,z,d"),
            (xyz(wide, "Properties=pos:R:3:Diameter:R:1"), ""),
            (xyz([("C", *row) for row in wide], ""), "--columns=-,x,y,z,d"),
        ):
            self.assertEqual(self.frames(content, options)[0]["checksum"], CHECKSUM)

    def test_frames_change_size_and_are_matched_by_id(self):
        frames = [[], [(7, 0, 0, 0), (8, 1, 0, 0)], [(8, 1, 0, 0), (9, 5, 0, 0), (7, 0, 0, 0)], []]
        for content in (
            "".join(dump(rows, "id x y z", step=10 * k) for k, rows in enumerate(frames)),
            "".join(
                xyz(rows, f"step={10 * k} Properties=id:I:1:pos:R:3")
                for k, rows in enumerate(frames)
            ),
        ):
            self.assertEqual(
                self.csv(content, "--radius 1 --events"),
                ["0,1,1,10,7,8,began", "0,2,2,20,8,7,stayed", ",,3,30,7,8,ended"],
            )

    def test_a_chosen_frame_needs_no_numbers_of_the_others(self):
        for write in (dump, xyz):
            content = write([("a", "b", "c", "d")]) + write(SPHERES) + write(ONE)[:-4]
            self.assertEqual(self.frames(content, "--frame 1")[0]["checksum"], CHECKSUM)

    def test_a_refusal_names_the_place_and_the_cause(self):
        for content, *phrases in REFUSED:
            with self.subTest(phrases):
                self.write("bad", content)
                self.assert_refused("pairs bad --backend cpu", "bad: ", *phrases)

    def test_a_cut_anywhere_in_a_frame_names_it(self):
        for write in (dump, xyz):
            whole = write(DECIMALS[:5])
            for length in range(len(whole) - 2, 0, -3):
                with self.subTest(whole[:length]):
                    content = whole + whole[:length]
                    self.assert_refused(
                        "pairs - --backend cpu", "frame 1", "truncated", input=content
                    )

    def test_a_last_number_that_may_be_whole_is_read_with_a_warning(self):
        content = "2\nwater\nO 0 0 0.25\nH 0 0 1.5"
        done = self.run_command("pairs - --backend cpu --radius 1 --json", input=content)
        self.assertIn('"pairs":1,', done.stdout.replace(" ", ""))
        self.assertIn("may have been cut short", done.stderr)

    def test_a_cut_or_damaged_gzip_stream_is_refused(self):
        for text in (*TWO_FRAMES.values(), lines(SPHERES)):
            packed = gzip.compress(text.encode())
            for content, cause in (
                (packed[:-20], "gzip stream is truncated"),
                (packed[:-1], "gzip stream is truncated"),
                (packed[:-8] + bytes(8), "gzip stream is damaged"),
            ):
                self.write("bad", content)
                self.assert_refused("pairs bad --backend cpu", cause)

    def test_a_table_is_not_taken_for_xyz(self):
        for content in (lines(SPHERES), "6\nx y z r\n" + lines(SPHERES)):
            self.write("in.xyz", content)
            (frame,) = self.json_lines("pairs in.xyz --backend cpu")
            self.assertEqual(frame["checksum"], CHECKSUM)
        numbered = [(k + 1, *row[:3]) for k, row in enumerate(DECIMALS)]
        for content in ("5\n" + lines(numbered), xyz(DECIMALS, ""), xyz(SPHERES, "title")):
            self.assert_refused("pairs - --backend cpu --radius 1", "line 1", input=content)

    def test_a_comment_may_look_like_a_row_or_like_names(self):
        for comment, species in (("cell 9.0 9.0 9.0", "O"), ("Atom X Y Z", "O"), ("water", "8")):
            frame = f"2\n{comment}\n{species} 0 0 0\n{species} 1.5 0 0\n"
            frames = self.json_lines("pairs - --backend cpu --radius 1", input=frame * 2)
            self.assertEqual([found["pairs"] for found in frames], [1, 1])

    def test_a_periodic_edge_of_no_length_is_warned_of(self):
        content = '1\npbc="T T T" Properties=species:S:1:pos:R:3\nO 0 0 0\n'
        done = self.run_command("pairs - --backend cpu --radius 1", input=content)
        self.assertIn("has no length", done.stderr)

    def test_a_species_may_be_a_number(self):
        for content in (
            xyz([(6, *row[:3]) for row in DECIMALS], ""),
            xyz([(1, *row[:3]) for row in SPHERES], "Atoms. Timestep: 0"),
        ):
            self.assertEqual(self.frames(content, "--radius 1")[0]["checksum"], CHECKSUM)

    def test_lines_and_characters_may_straddle_blocks(self):
        text = xyz(DECIMALS, "Properties=pos:R:3:radius:R:1 note=" + "\U0001f600" * 70001) * 3
        for content in (text.encode("utf-16"), (" " + text).encode("utf-16")):
            self.assertEqual([frame["checksum"] for frame in self.frames(content)], [CHECKSUM] * 3)

    def peak_kilobytes(self, packed_frame, frames):
        """Of the command itself, read once it has taken all but a pipe's worth of its input."""
        line = [NEARPAIRS, "pairs", "-", "--backend", "cpu", "--json"]
        env = os.environ | {"ASAN_OPTIONS": "quarantine_size_mb=0"}
        with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=env) as run:
            run.stdin.write(packed_frame * frames)
            with open(f"/proc/{run.pid}/status", encoding="ascii") as status:
                peak = int(status.read().split("VmHWM:")[1].split()[0])
            self.assertEqual(len(run.communicate()[0].splitlines()), frames)
        return peak

    def test_memory_follows_one_frame(self):
        rows = [(k, k % 97, k % 89, k % 83, 0.1) for k in range(10000)]
        for text in (
            dump(rows, "id x y z radius"),
            xyz(rows, "Properties=id:I:1:pos:R:3:radius:R:1"),
        ):
            packed = gzip.compress(text.encode(), compresslevel=0)
            growth = self.peak_kilobytes(packed, 40) - self.peak_kilobytes(packed, 6)
            self.assertLess(growth, 2000)


if __name__ == "__main__":
    unittest.main()

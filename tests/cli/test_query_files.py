"""Files of queries as people save them, and mistakes in them."""

import io
import unittest

import numpy as np
from command import CommandTest, as_text

ENTITIES = "x,y,z,r\n0,0,0,1\n10,0,0,1\n20,0,0,1\n"

# Each is a ray from x = 5 that hits entity 1, and one from x = 15 that hits entities 0 and 1.
RAYS = [
    "5,0,0,1,0,0,5\n15,0,0,-1,0,0,inf\n",
    "ox oy oz dx dy dz t\n5 0 0 1 0 0 5\n15 0 0 -1 0 0 Infinity\n",
    "Shots\nT max;Dir X;Dir Y;Dir Z;X [m];Y [m];Z [m]\n4,5;1;0;0;5;0;0\nInf;-1;0;0;15;0;0\n",
    "# origin_x,origin_y,origin_z,vx,vy,vz,length\n5,0,0,1,0,0,5\n15,0,0,-1,0,0,99\n",
]

# The first sees x from 8 to 12, and the second from 18 to 22.
MATRICES = np.array([np.eye(4)] * 2)
MATRICES[:, 0] = [(0.5, 0, 0, -5), (0.5, 0, 0, -10)]
FLAT = MATRICES.reshape(2, 16)

REFUSED = [
    ("--rays", "1,2,3\n", "rays have 7"),
    ("--rays", "0,0,1,0\n", "in.csv is 3D, but the queries of q are 2D"),
    ("--rays", "x,y,z,x2,y2,z2\n0,0,0,1,0,0\n", "no column is named dx"),
    ("--rays", "x,y,z,dx,dy,dz,upto\n0,0,0,1,0,0,5\n", "'upto', could be the greatest t"),
    ("--rays", "t,x,y,z,dx,dy,dz\n0.1,0,0,0,1,0,0\n", "could be a time"),
    ("--rays", "0,0,0,1,0,0,5\n0,0,0,1,0,0,-1\n", "query 1"),
    ("--rays", "1\n\nC 0 0 0\n", "XYZ files hold centres"),
    ("--in-spheres", "1,2,3\n", "x y z with --within"),
    ("--in-spheres", "x,y,z\n1,2,3\n", "give --within"),
    ("--in-spheres", "", "no rows of numbers"),
    ("--skip-invalid --in-spheres", "x,y,z,r\n1,,3,4\n", "line 2: column 2 has no value\n"),
    ("--nearest 1 --points", "1,2,3,4\n", "--query-columns"),
    ("--frusta", as_text(MATRICES[0, :3]), "four rows"),
    ("--frusta", as_text(FLAT[:, :12]), "matrices have 16"),
    ("--frusta", as_text([range(16), *FLAT]), "column numbers"),
    ("--frusta", as_text([["c0", "c2", "c1", "c3"], *MATRICES[0]]), "'c1', is out of order"),
    ("--frusta", ENTITIES + "30,0,0,1\n", "elements such as m00"),
]


def npy(array):
    saved = io.BytesIO()
    np.save(saved, array)
    return saved.getvalue()


class QueryFilesTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.csv", ENTITIES)

    def answers(self, line, content, entities="in.csv"):
        self.write("q", content)
        return self.output(f"query {entities} --backend cpu -o - {line} q").split()

    def test_rays_are_read_by_width_or_by_name(self):
        for text in RAYS:
            with self.subTest(text):
                self.assertEqual(self.answers("--rays", text), ["i,j", "0,1", "1,0", "1,1"])

    def test_columns_can_be_listed_and_ids_stay_text(self):
        line = "--query-columns id,x,y,z,dx,dy,dz,- --first-hit --rays"
        self.assertEqual(self.answers(line, "=a,5,0,0,1,0,0,0\n")[1].replace('"', ""), "0,1,'=a")

    def test_matrices_are_read_in_every_layout(self):
        names = [f"m{row}{column}" for row in range(4) for column in range(4)]
        for content in (
            npy(FLAT),
            npy(MATRICES.astype("f4")),
            npy(np.asfortranarray(MATRICES)),
            as_text(FLAT),
            as_text([["camera", *names], *(["left", *row] for row in FLAT)]),
            "\n".join(as_text(matrix) for matrix in MATRICES).replace(",", " "),
        ):
            with self.subTest(content):
                self.assertEqual(self.answers("--frusta", content), ["i,j", "0,1", "1,2"])

    def test_an_array_may_be_one_query(self):
        self.assertEqual(self.answers("--frusta", npy(MATRICES[1])), ["i,j", "0,2"])
        self.assertEqual(self.answers("--in-spheres", npy([9, 0, 0, 1])), ["i,j", "0,1"])

    def test_no_queries_give_no_pairs(self):
        self.assertEqual(self.answers("--rays", "x,y,z,dx,dy,dz\n"), ["i,j"])
        self.assertEqual(self.answers("--frusta", npy(MATRICES[:0])), ["i,j"])
        self.assertEqual(self.answers("--nearest 2 --points", npy(np.zeros((0, 3)))), ["i,j"])

    def test_float32_is_widened_beside_float64(self):
        touching = np.array([[0, 0, 0, 1]], "f4")
        apart = np.array([[2 + 1e-9, 0, 0, 1]])
        for entities, queries, expected in (
            (touching, apart.astype("f4"), ["0,0"]),
            (touching, apart, []),
            (apart, touching, []),
        ):
            self.write("in.npy", npy(entities))
            self.assertEqual(self.answers("--in-spheres", npy(queries), "in.npy")[1:], expected)

    def test_a_file_can_ask_about_itself_frame_by_frame(self):
        self.write("walk", "1,a,0,0\n1,b,1,0\n1,c,5,0\n2,a,0,0\n2,b,4,0\n2,c,5,0\n")
        line = "query walk --columns frame,id,x,y --radius 1 --backend cpu -o -"
        printed = self.output(f"{line} --nearest 1 --points walk --exclude-self")
        ids = [row.split(",", 3)[3] for row in printed.split()[1:]]
        self.assertEqual(ids, ["1,a,b", "1,b,a", "1,c,b", "2,a,b", "2,b,c", "2,c,b"])

    def test_a_subset_cannot_exclude_itself_by_row(self):
        self.write("all", "id,x,y,r\na,0,0,1\nb,1,0,1\n")
        self.write("some", "id,x,y\nb,1,0\n")
        self.assert_refused("query all --nearest 1 --points some --exclude-self", "'b' in some")

    def test_one_frame_of_queries_serves_every_frame(self):
        self.write("walk", "frame,x,y,r\n1,0,0,1\n1,9,0,1\n2,9,0,1\n2,0,0,1\n")
        self.assertEqual(
            self.answers("--in-spheres", "9,0,1\n", "walk")[1:], ["0,1,0,1", "0,0,1,2"]
        )

    def test_a_refusal_names_the_file_and_the_cause_and_writes_nothing(self):
        for line, content, cause in REFUSED:
            with self.subTest(cause):
                self.write("q", content)
                self.assert_refused(f"query in.csv --backend cpu -o out.csv {line} q", " q", cause)
                self.assertEqual(self.files(), ["in.csv", "q"])

    def test_the_output_may_not_replace_the_queries(self):
        self.write("q", RAYS[0])
        self.assert_refused("query in.csv --rays q -o q", "would overwrite")


if __name__ == "__main__":
    unittest.main()

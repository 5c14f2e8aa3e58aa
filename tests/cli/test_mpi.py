"""nearpairs-mpi, against nearpairs."""

import gzip
import json
import os
import unittest

import numpy as np
from command import CommandTest

SAME = ("entities", "skipped", "pairs", "checksum", "type", "periodic")


class MpiTest(CommandTest):
    def setUp(self):
        super().setUp()
        rng = np.random.default_rng(0)
        self.rows = np.column_stack([rng.random((9001, 3)) * 20, rng.random(9001) ** 3])
        np.save(self.folder / "s.npy", self.rows.astype(np.float32))

    def on_ranks(self, ranks, line, status=0):
        start = ["-n", str(ranks), os.environ["NEARPAIRS_MPI"], *line.split()]
        program = os.environ["MPIRUN"]
        return self.run_command("", *start, program=program, status=status, timeout=200)

    def lines_on(self, ranks, line):
        printed = self.on_ranks(ranks, f"{line} --backend cpu --json").stdout
        return [json.loads(row) for row in printed.splitlines()]

    def assert_same_as_one_process(self, ranks, arguments):
        (alone,) = self.json_lines(f"pairs {arguments} --backend cpu")
        (together,) = self.lines_on(ranks, f"pairs {arguments}")
        self.assertEqual([together.get(key) for key in SAME], [alone.get(key) for key in SAME])
        self.assertEqual(together["ranks"], ranks)

    def assert_refused_once(self, line, phrase, status=2):
        done = self.on_ranks(3, f"{line} --backend cpu", status)
        self.assertEqual((done.stdout, done.stderr.count(phrase)), ("", 1), done.stderr)

    def test_any_number_of_ranks(self):
        for ranks in 1, 2, 3, 8:
            self.assert_same_as_one_process(ranks, "s.npy")

    def test_options(self):
        self.assert_same_as_one_process(4, "s.npy --periodic 20,20,0 --reach max --float64")
        self.assert_same_as_one_process(3, "s.npy --columns x,y,-,id --cutoff 0.2 --count")

    def all_cores(self):
        (alone,) = self.json_lines("pairs s.npy --backend cpu --threads all")
        return alone["threads"]

    def test_a_rank_has_one_thread_unless_asked(self):
        printed = self.on_ranks(1, "pairs s.npy --method sweep --json").stdout
        self.assertEqual(json.loads(printed)["threads"], 1)
        lines = self.lines_on(2, "bench --n 100k --frames 1 --threads 3")
        self.assertEqual([line["threads"] for line in lines], [3, 3, 3])
        (alone,) = self.json_lines("bench --scene gas3d --n 100k --frames 1 --backend cpu")
        self.assertEqual(lines[1]["checksum"], alone["checksum"])

    def test_threads_are_refused_with_opencl(self):
        done = self.on_ranks(2, "pairs s.npy --threads all --backend opencl", status=2)
        self.assertEqual(done.stderr.count("--threads is for the C path"), 1, done.stderr)

    def test_a_missing_cuda_driver_is_named_once(self):
        self.write("libcuda.so.1", "")
        start = ["-n", "2", "env", f"LD_LIBRARY_PATH={self.folder}", os.environ["NEARPAIRS_MPI"]]
        line = ["pairs", "s.npy", "--backend", "cuda"]
        done = self.run_command("", *start, *line, program=os.environ["MPIRUN"], status=3)
        self.assertEqual(done.stderr.count("no CUDA driver"), 1, done.stderr)

    def test_ranks_divide_the_cores_that_they_share(self):
        cores = self.all_cores()
        for ranks, option in (1, "--threads all"), (2, "--threads=all"), (3, "--threads all"):
            (line,) = self.lines_on(ranks, f"pairs s.npy {option}")
            self.assertEqual(line["threads"], max(cores // ranks, 1))

    def test_a_bound_rank_keeps_its_own_cores(self):
        *first, last = allowed = sorted(os.sched_getaffinity(0))
        if len(allowed) < 3 or self.all_cores() < len(allowed):
            self.skipTest("needs three cores and no quota, for rank 0 to have two of its own")
        program = [os.environ["NEARPAIRS_MPI"], "pairs", "s.npy", "--backend", "cpu", "--json"]
        first_rank, last_rank = (
            ["-n", "1", "taskset", "-c", ",".join(map(str, own)), *program, "--threads", "all"]
            for own in (first, [last])
        )
        done = self.run_command("", *first_rank, ":", *last_rank, program=os.environ["MPIRUN"])
        self.assertEqual(json.loads(done.stdout)["threads"], len(first))

    def test_slices_of_every_layout(self):
        boxes = np.hstack([self.rows[:, :3], self.rows[:, :3] + self.rows[:, 3:]])
        boxes[77] = np.nan
        np.save(self.folder / "f.npy", np.asfortranarray(boxes.astype(">f8")))
        self.write("f.npy.gz", gzip.compress((self.folder / "f.npy").read_bytes()))
        np.save(self.folder / "few.npy", np.zeros((2, 4), int))
        for name in "f.npy", "f.npy.gz":
            self.assert_same_as_one_process(3, f"{name} --boxes --skip-invalid")
        self.assert_same_as_one_process(3, "few.npy")

    def test_pairs_are_written_by_one_rank(self):
        self.output("pairs s.npy --backend cpu --sorted -o expected.npy")
        expected = np.load(self.folder / "expected.npy").tolist()
        summary = self.on_ranks(3, "pairs s.npy --backend cpu -o out.npy").stdout
        self.assertEqual(summary.count(f"{len(expected):,} pairs among 9,001"), 1)
        self.assertEqual(sorted(np.load(self.folder / "out.npy").tolist()), expected)
        names, *lines = self.on_ranks(2, "pairs s.npy --backend cpu -o -").stdout.splitlines()
        self.assertEqual(names, "i,j")
        self.assertEqual(sorted(list(map(int, line.split(","))) for line in lines), expected)

    def test_a_failure_on_one_rank_is_printed_once_and_leaves_no_file(self):
        self.rows[8000, 1] = np.nan
        np.save(self.folder / "nan.npy", self.rows)
        self.write("cut.npy", (self.folder / "s.npy").read_bytes()[:-1])
        self.write("s.csv", "0,0,0,1\n")
        self.assert_refused_once("pairs nan.npy -o out.npy", "nan.npy: row 8000: a value is NaN")
        self.assert_refused_once("pairs cut.npy", "truncated")
        self.assert_refused_once("pairs s.csv", "not .npy")
        self.assert_refused_once("pairs .", "Is a directory")
        self.assert_refused_once("pairs s.npy --periodic 2,0,0", "width of 2 in x\n")
        self.assert_refused_once("pairs s.npy -o no/out.npy", "no/out.npy")
        self.assert_refused_once("pairs s.npy --images all", "does not take --images")
        self.assert_refused_once("pairs s.npy --events", "does not take --events")
        self.assert_refused_once("pairs s.npy --memory-limit 1K", "memory limit", status=3)
        self.assertEqual(self.files(), ["cut.npy", "nan.npy", "s.csv", "s.npy"])

    def test_bench_scales_both_ways(self):
        lines = self.lines_on(3, "bench --scene gas3d --n 20000 --frames 2")
        strong = [("strong", ranks, 20000) for ranks in (1, 2, 3)]
        weak = [("weak", ranks, ranks * 20000) for ranks in (2, 3)]
        self.assertEqual([(x["scaling"], x["ranks"], x["entities"]) for x in lines], strong + weak)
        self.assertEqual((lines[0]["halo_entities"], lines[0]["bytes_sent"]), (0, 0))
        for line in lines[1:]:
            self.assertTrue(0 < line["halo_entities"] < line["entities"] / 5)
            self.assertGreater(line["bytes_sent"], 24 * line["halo_entities"])
            self.assertEqual(len(line["frame_ms"]), 2)
        table = self.on_ranks(2, "bench s.npy --frames 1 --backend cpu").stdout
        self.assertEqual((table.count("strong"), table.count("weak")), (2, 0))

    def test_slices_of_a_scene_make_up_the_whole(self):
        arguments = "bench --scene all --n 3000 --frames 1"
        expected = [line["checksum"] for line in self.json_lines(f"{arguments} --backend cpu")]
        lines = self.lines_on(2, arguments)
        found = [x["checksum"] for x in lines if (x["scaling"], x["ranks"]) == ("strong", 2)]
        self.assertEqual(found, expected)


if __name__ == "__main__":
    unittest.main()

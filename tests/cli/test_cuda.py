"""--backend cuda, through the stand-in for the driver."""

import unittest
from concurrent.futures import ThreadPoolExecutor

from command import CHECKSUM, LOSSY, SPHERES, CommandTest, as_text

ANSWER = ("pairs", "checksum", "began", "ended")


class CudaTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.csv", as_text(SPHERES))
        self.output("generate gas3d --n 500 -o gas.npy")

    def assert_as_on_the_c_path(self, line):
        expected = self.output(f"{line} -o - --backend cpu")
        done = self.run_command(f"{line} -o - --backend cuda --json")
        self.assertGreater(expected.count("\n"), 100)
        self.assertEqual(done.stdout, expected)
        self.assertIn('"backend": "cuda"', done.stderr)

    def test_pairs_and_queries_are_the_c_paths(self):
        self.assert_as_on_the_c_path("pairs gas.npy --sorted --distances")
        self.assert_as_on_the_c_path("query gas.npy --in-spheres gas.npy")

    def test_the_cache_is_where_the_option_says(self):
        before, env = set(self.files()), {"NEARPAIRS_CACHE": "by-default"}
        for cache in ("off", "kept"):
            self.output(f"pairs in.csv --backend cuda --cache {cache}", env=env)
        self.assertEqual(set(self.files()) - before, {"kept"})
        self.assert_refused("pairs in.csv --cache=", "give a folder, or off")

    def test_processes_may_fill_one_cache_at_once(self):
        line = "pairs in.csv --backend cuda --cache kept"
        with ThreadPoolExecutor(4) as pool:
            runs = list(pool.map(self.json_lines, [line] * 8))
        self.assertEqual({run["checksum"] for (run,) in runs}, {CHECKSUM})
        self.assertEqual(
            [path.suffix for path in (self.folder / "kept").iterdir()], [".program"] * 2
        )

    def test_devices_lists_cuda_last_and_in_json_only_on_request(self):
        first, *_ = lines = self.json_lines("devices --backend cuda")
        self.assertEqual([line["index"] for line in lines], list(range(len(lines))))
        self.assertEqual((first["backend"], first["problem"]), ("cuda", None))
        _, cuda = self.output("devices").split("--backend cuda --device 0\n")
        self.assertIn(first["device"], cuda)
        self.assertNotIn("\n--device", cuda)
        c_path, *others = self.json_lines("devices")
        self.assertEqual([c_path], self.json_lines("devices --backend cpu"))
        self.assertEqual(others, self.json_lines("devices --backend opencl"))

    def test_only_a_request_picks_cuda(self):
        env = self.without_loader()
        self.output("generate gas3d --n 101k -o many.npy")
        for line in ("pairs many.npy", "bench in.csv", "bench in.csv --backend auto"):
            self.assertEqual([x["backend"] for x in self.json_lines(line, env=env)], ["cpu"])
        self.assert_refused("verify in.csv", "no OpenCL device", status=3, env=env)
        self.assertEqual(len(self.json_lines("verify gas.npy --backend cuda", env=env)), 2)

    def test_verify_compares_with_the_c_path_and_notices_a_lost_pair(self):
        results = self.json_lines("verify gas.npy --backend cuda --method sweep --threads 2")
        self.assertEqual([result["backend"] for result in results], ["cpu", "cpu", "cuda"])
        summary = self.output("verify gas.npy --backend cuda", program=LOSSY, status=1)
        self.assertRegex(summary, r"CUDA \(.*\n +DIFFERENT  1 missing and 0 extra")

    def test_bench_has_the_c_paths_answer_with_and_without_transfers(self):
        scene = "--scene gas3d --n 500"
        for job in (
            f"{scene} --sorted --async",
            f"{scene} --lists full --distances",
            f"{scene} --events --move 0.2",
            f"{scene} --margin 0.2 --drift 0.01 --count",
            "gas.npy --against gas.npy --columns x,y,z,- --radius 0.5",
        ):
            with self.subTest(job):
                (expected,) = self.json_lines(f"bench {job} --frames 2 --backend cpu")
                line = f"bench {job} --frames 2 --backend cuda --transfers with,without"
                results = self.json_lines(line)
                self.assertEqual([result["resident"] for result in results], [False, True])
                for result in results:
                    self.assertEqual([*map(result.get, ANSWER)], [*map(expected.get, ANSWER)])
                    self.assertGreater(result["pairs"], 0)

    def test_bench_names_cuda_and_races_tunings(self):
        line = "bench gas.npy --backend cuda --resident --frames 1 --tuning stage_times=0,1"
        for value, result in zip((0, 1), self.json_lines(line), strict=True):
            self.assertEqual(result["backend"], "cuda")
            name = f"{result['device']}, cuda, resident, stage_times={value}"
            self.assertEqual(result["setup"], name)

    def test_options_that_cuda_cannot_follow_are_refused(self):
        for name in ("pairs", "bench"):
            line = f"{name} in.csv --backend cuda"
            self.assert_refused(f"{line} --threads 2", "--threads", "CUDA")
            self.assert_refused(f"{line} --method sweep", "sweep", "CUDA")
            self.assert_refused(f"{line} --kernels cpu", "only the gpu kernels")
            self.assert_refused(f"{line} --device abacus", "no CUDA device", "abacus", status=3)

    def test_without_a_driver_only_cuda_is_refused(self):
        self.write("libcuda.so.1", "")
        env = {"LD_LIBRARY_PATH": str(self.folder)}
        query = "query in.csv --in-spheres in.csv"
        for line in ("pairs in.csv", query, "verify in.csv", "bench in.csv --resident", "devices"):
            self.assert_refused(f"{line} --backend cuda", "libcuda.so.1", status=3, env=env)
        self.assertNotIn("--backend cuda", self.output("devices", env=env))
        self.assertEqual(self.json_lines("pairs in.csv", env=env)[0]["checksum"], CHECKSUM)


if __name__ == "__main__":
    unittest.main()

"""How many threads the C path gets, and that their number changes no result."""

import csv
import os
import unittest

from command import LOSSY, SPHERES, CommandTest, as_text

GAS = "--scene gas3d --n 40k"  # Enough for threads to build the index, too.
BENCH = f"bench {GAS} --frames 1"


def column(results, field):
    return [result[field] for result in results]


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


class ThreadsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in.csv", as_text(SPHERES))

    def threads_of(self, line, **how):
        return column(self.json_lines(line, **how), "threads")

    def cores(self):
        (cores,) = self.threads_of("pairs in.csv --backend cpu --threads all")
        return cores

    def test_all_is_the_cores_that_the_process_may_use(self):
        self.assertTrue(1 <= self.cores() <= len(os.sched_getaffinity(0)))
        for line in ("pairs in.csv", "pairs in.csv --threads all"):
            self.assertEqual(self.threads_of(line, preexec_fn=on_one_core), [1])

    def test_auto_takes_the_cores_and_cpu_takes_one(self):
        for options, threads in {
            "": self.cores(),
            "--method sweep": self.cores(),
            "--threads 1": 1,
            "--threads 5": 5,
            "--backend cpu": 1,
            "--backend cpu --threads 5": 5,
            "--backend opencl": None,
        }.items():
            with self.subTest(options):
                self.assertEqual(self.threads_of(f"pairs in.csv {options}"), [threads])

    def test_the_summary_names_the_threads(self):
        self.assertIn("C path (up to 5 threads, ", self.output("pairs in.csv --threads 5"))
        self.assertIn("C path (one thread, ", self.output("pairs in.csv --backend cpu"))

    def test_sorted_pairs_and_answers_are_the_same_bytes(self):
        self.output("generate gas3d --n 40k -o gas.npy")
        for line in ("pairs gas.npy --sorted", "query gas.npy --in-spheres gas.npy"):
            line += " --distances -o -"
            expected = self.output(f"{line} --backend cpu")
            self.assertGreater(expected.count("\n"), 30_000)
            for threads in (2, 3, 16):
                self.assertTrue(self.output(f"{line} --threads {threads}") == expected, line)

    def test_verify_compares_threads_with_one_thread(self):
        self.assertEqual(self.threads_of("verify in.csv --device 0"), [1, None])
        self.assertEqual(self.threads_of("verify in.csv --device 0 --threads 3"), [1, 3, None])
        results = self.json_lines(f"verify {GAS} --events --threads 3", env=self.without_loader())
        self.assertEqual(column(results, "threads"), [1, 3])
        self.assertEqual(column(results, "agrees"), [True, True])

    def test_a_pair_that_threads_lose_exits_with_1(self):
        line = "verify in.csv --backend cpu --threads 2"
        self.assertIn("1 missing and 0 extra", self.output(line, program=LOSSY, status=1))
        line = "bench in.csv --backend cpu --threads 1,2"
        self.assert_refused(line, "2 threads", "pairs differ", program=LOSSY, status=1)

    def test_bench_has_one_thread_unless_asked(self):
        env = self.without_loader()
        (result,) = self.json_lines(BENCH, env=env)
        self.assertEqual((result["threads"], result["setup"]), (1, f"C path, {result['simd']}"))
        self.assertEqual(self.threads_of("bench in.csv --method sweep"), [1])
        self.assertEqual(self.threads_of("bench in.csv --backend auto", env=env), [self.cores()])

    def test_each_count_is_a_setup_that_is_compared_with_one_thread(self):
        results = self.json_lines(f"{BENCH} --backend cpu --threads 4,1,2,4 -o a.csv --plot a.svg")
        one = results[0]
        names = [one["setup"] + ending for ending in ("", ", 2 threads", ", 4 threads")]
        self.assertEqual(column(results, "setup"), names)
        self.assertIsNone(one["speedup"])
        for result in results[1:]:
            ratio = one["median_ms"] / result["median_ms"]
            self.assertAlmostEqual(result["speedup"] / ratio, 1, places=3)
            self.assertIn(result["setup"], self.read("a.svg"))
        rows = csv.DictReader(self.read("a.csv").splitlines())
        self.assertEqual(column(rows, "threads"), ["1", "2", "4"])

    def test_a_sweep_has_the_powers_of_two_and_all_cores(self):
        cores = self.cores()
        counts = sorted({min(2**power, cores) for power in range(11)})
        results = self.json_lines("bench in.csv --backend cpu --sweep")
        ran = [(result["requested_method"], result["threads"]) for result in results]
        self.assertEqual(ran, [("auto", count) for count in counts] + [("brute", 1)])


if __name__ == "__main__":
    unittest.main()

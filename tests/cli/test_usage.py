"""Help, mistakes on the command line, and a machine with no OpenCL."""

import unittest

from command import CHECKSUM, SPHERES, CommandTest, as_text

MISTAKES = {
    "": "Usage:",
    "pears": "unknown command 'pears'",
    "pairs --backend cpu": "name a file",
    "pairs nowhere.csv --backend cpu": "nowhere.csv: No such file",
    "pairs a b": "unexpected argument 'b'",
    "pairs a --nonsense": "unknown option --nonsense",
    "pairs a --radius": "--radius needs a value",
    "pairs a --radius -1": "not a length",
    "pairs a --radius 1 --cutoff 2": "one --radius or one --cutoff",
    "pairs a --boxes --radius 1": "--boxes have no",
    "pairs a --backend metal": "auto, cpu, opencl, cuda",
    "pairs a --count -o b": "nothing to write",
    "pairs a --periodic 10": "two or three lengths",
    "pairs a --periodic 1,2,3,4": "two or three lengths",
    "pairs a --periodic 1,-2": "two or three lengths",
    "pairs a --boxes --reach max": "for spheres",
    "pairs a --distances": "columns of CSV",
    "pairs a --shifts -o b.npy": "columns of CSV",
    "bench --count --lists full": "no --lists",
    "bench --move 1 --drift 1": "not both",
    "pairs a --resident": "does not take --resident",
    "pairs a --method grid,brute": "only 'nearpairs bench'",
    "pairs a --method sweep --backend opencl": "only on the C path",
    "pairs a --method sweep --device 0": "only on the C path",
    "bench --n 5 --method grid,sweep --backend opencl": "only on the C path",
    "bench --n 5 --method sweep --resident": "no --method sweep",
    "pairs a --threads 0": "--threads: '0' is not all, or a whole number from 1 to 1024",
    "pairs a --threads -2": "'-2' is not all",
    "pairs a --threads many": "'many' is not all",
    "pairs a --threads 1025": "'1025' is not all",
    "pairs a --threads 1,2": "only 'nearpairs bench'",
    "bench --threads 1,,2": "'' is not all",
    "pairs a --threads 2 --backend opencl": "--threads is for the C path",
    "query a --rays q --threads 2 --kernels gpu": "--threads is for the C path",
    "bench --n 5 --threads 2 --device 0": "--threads is for the C path",
    "verify --scene gas3d --n 5 --backend cpu --threads 1": "needs --threads 2 or more",
    "bench --count --distances": "no --distances",
    "bench --scene needles3d --n 5 --backend cpu --distances": "for spheres",
    "query a": "give the queries",
    "query a --points q": "needs --nearest K",
    "query a --nearest 3": "needs --points Q",
    "query a --nearest 0 --points q": "from 1 to",
    "query a --nearest 3 --rays q": "takes --points, not --rays",
    "query a --rays q --frusta r": "one file of queries",
    "query a --in-boxes q --first-hit": "is for --rays",
    "query a --rays q --within 1": "--within is for",
    "query a --rays q --depth 0..1": "for --frusta",
    "query a --frusta q --distances -o -": "--frusta has no --distances",
    "query a --rays q --against b": "does not take --against",
    "query - --rays - --backend cpu": "only one of the two",
    "generate gas3d --n 5": "-o FILE",
    "bench --scene soup": "gas3d, fluid3d",
    "bench --n 1,000,000": "write a million as 1M",
    "bench --n 1M..1k": "'1k' is not a whole number from 1000000",
    "bench --plot chart.pdf": ".png or .svg",
    "bench a --move 1": "built-in scenes",
    "bench a --n 5": "not both",
    "bench --n 5 --backend cpu --resident": "needs an OpenCL device",
    "verify --scene gas3d --n 5 --backend cpu": "compares the C path with OpenCL",
}


class UsageTest(CommandTest):
    def test_a_mistake_is_named(self):
        for line, cause in MISTAKES.items():
            with self.subTest(line):
                self.assert_refused(line, cause)

    def test_each_command_has_help(self):
        overview = self.output("--help")
        for name in ("pairs", "query", "verify", "bench", "report", "generate", "devices"):
            self.assertIn(f"\n  {name} ", overview)
            self.assertIn(f"Usage: nearpairs {name} ", self.output(f"{name} --help"))

    def test_devices_lists_the_c_path_and_then_opencl(self):
        c_path, device, *_ = self.json_lines("devices")
        self.assertEqual((c_path["backend"], device["backend"]), ("cpu", "opencl"))
        self.assertIn(device["driver"], self.output("devices"))

    def test_memory_and_device_failures_exit_with_3(self):
        self.write("in.csv", as_text(SPHERES))
        line = "pairs in.csv --backend cpu --memory-limit 16"
        self.assert_refused(line, "limit", status=3)
        self.assert_refused("pairs in.csv --device abacus", "abacus", status=3)

    def test_without_a_loader_only_opencl_is_refused(self):
        env = self.without_loader()
        self.write("in.csv", as_text(SPHERES))
        for line in ("pairs in.csv", "bench in.csv"):
            (result,) = self.json_lines(line, env=env)
            self.assertEqual((result["backend"], result["checksum"]), ("cpu", CHECKSUM))
        for line in ("pairs --backend opencl", "verify", "bench --resident"):
            self.assert_refused(f"{line} in.csv", "OpenCL", status=3, env=env)


if __name__ == "__main__":
    unittest.main()

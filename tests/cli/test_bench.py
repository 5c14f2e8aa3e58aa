"""What `bench` runs and records. No test depends on how long anything takes."""

import csv
import statistics
import unittest

from command import CHECKSUM, LOSSY, SPHERES, CommandTest, as_text

GAS = "bench --scene gas3d --frames 2"


def column(results, field):
    return [result[field] for result in results]


class BenchTest(CommandTest):
    def test_a_file_on_one_backend_gives_one_consistent_line(self):
        self.write("in.csv", as_text(SPHERES))
        (result,) = self.json_lines("bench in.csv --backend cpu --frames 4")
        self.assertEqual((result["pairs"], result["checksum"]), (2, CHECKSUM))
        frames = result["frame_ms"]
        self.assertEqual(len(frames), 4)
        seconds = statistics.mean(frames) / 1e3
        expected = {
            "min_ms": min(frames),
            "median_ms": statistics.median(frames),
            "mean_ms": statistics.mean(frames),
            "pairs_per_second": 2 / seconds,
            "bandwidth_share": (6 * 32 + 2 * 8) / seconds / result["copy_bytes_per_second"],
        }
        for field, value in expected.items():
            self.assertAlmostEqual(result[field] / value, 1, places=3, msg=field)

    def test_async_gives_the_same_pairs_and_the_callers_time(self):
        self.write("in.csv", as_text(SPHERES))
        results = self.json_lines("bench in.csv --async --transfers with,without")
        self.assertEqual(set(column(results, "resident")), {False, True})
        for result in results:
            self.assertEqual((result["async"], result["checksum"]), (True, CHECKSUM))
            for average in ("median_ms", "mean_ms"):
                self.assertTrue(0 < result[f"caller_wall_{average}"] <= result[average])
                self.assertGreaterEqual(result[f"caller_cpu_{average}"], 0)
        self.assertIn("in the library", self.output("bench in.csv --async --backend cpu"))

    def test_a_sweep_covers_methods_transfers_and_cores(self):
        device = self.json_lines("devices")[1]
        results = self.json_lines(f"{GAS} --sweep --n 500 -o out.csv")
        self.assertEqual(len(set(column(results, "checksum"))), 1)
        fields = ("device", "requested_method", "resident", "compute_units")
        ran = {tuple(result[field] for field in fields) for result in results}
        units = device["compute_units"]
        for resident in (False, True):
            for method, cores in (("auto", 1), ("auto", units), ("brute", units)):
                cores = units if device["is_gpu"] else cores
                self.assertIn((device["device"], method, resident, cores), ran)

        rows = list(csv.DictReader(self.read("out.csv").splitlines()))
        for field in ("setup", "driver", "checksum"):
            self.assertEqual(column(rows, field), column(results, field))
        self.assertEqual(float(rows[0]["stage_ms.scan"]), results[0]["stage_ms"]["scan"])

    def test_distances_are_stored_beside_pairs_or_lists(self):
        for lists in ("", "--lists full"):
            line = f"{GAS} --n 5000 --transfers with,without {lists}"
            plain = self.json_lines(line)
            for without, result in zip(plain, self.json_lines(f"{line} --distances"), strict=True):
                self.assertEqual(result["setup"], without["setup"] + ", distances")
                self.assertEqual(result["checksum"], without["checksum"])
                self.assertGreater(result["pair_bytes"], without["pair_bytes"])
                self.assertTrue(result["distances"])

    def test_sorted_pairs_are_a_job_of_their_own(self):
        line = f"{GAS} --n 500 --json"
        printed = self.output(f"{line} --backend cpu") + self.output(f"{line} --device 0 --sorted")
        plain, result = self.json_lines("report -", input=printed)
        self.assertNotIn("sorted", plain)
        self.assertTrue(result["sorted"] and result["setup"].endswith(", sorted"))
        self.assertIsNone(result["speedup"])

    def test_part_of_a_device_can_be_used_again_and_again(self):
        # glibc scribbles on freed memory, so a driver that still reads it crashes.
        results = self.json_lines(
            f"{GAS} --device 0 --cores 1,2 --transfers with,without --n 3k,3k,3k,3k",
            env={"MALLOC_PERTURB_": "165"},
        )
        self.assertGreaterEqual(len(results), 8)
        self.assertEqual(len(set(column(results, "checksum"))), 1)

    def test_resident_spheres_may_share_a_radius(self):
        centres = as_text(row[:3] for row in SPHERES)
        (result,) = self.json_lines("bench - --radius 1 --device 0 --resident", input=centres)
        self.assertEqual((result["resident"], result["checksum"]), (True, CHECKSUM))

    def test_a_moving_scene_changes_alike_on_every_backend(self):
        (still,) = self.json_lines(f"{GAS} --n 500 --backend cpu")
        moved = self.json_lines(f"{GAS} --n 500 --move 0.2 --resident")
        (checksum,) = set(column(moved, "checksum"))
        self.assertNotEqual(checksum, still["checksum"])

    def test_brute_force_in_a_list_stops_at_small_sizes(self):
        results = self.json_lines(f"{GAS} --backend cpu --n 100,40k --method grid,brute")
        self.assertEqual(column(results, "method"), ["grid", "brute", "grid"])

    def test_each_method_is_reported_as_asked_for_and_as_used(self):
        results = self.json_lines(f"{GAS} --n 500 --backend auto --method auto,tree,sweep")
        self.assertEqual(column(results, "requested_method"), ["auto", "tree", "sweep"])
        self.assertIn(results[0]["method"], ("grid", "tree", "sweep", "brute"))
        self.assertEqual(column(results, "method")[1:], ["tree", "sweep"])

    def test_devices_sit_out_a_sweep(self):
        results = self.json_lines(f"{GAS} --n 500 --method grid,sweep")
        ran = {(result["backend"], result["method"]) for result in results}
        self.assertEqual(ran, {("cpu", "grid"), ("opencl", "grid"), ("cpu", "sweep")})

    def test_a_range_steps_by_ones_and_threes(self):
        results = self.json_lines(f"{GAS} --backend cpu --n 50..2k")
        self.assertEqual(column(results, "entities"), [50, 100, 300, 1000, 2000])

    def test_memory_ends_a_range_but_fails_a_single_size(self):
        line = "bench --scene fluid3d --frames 1 --backend cpu --memory-limit 8M --n"
        done = self.run_command(f"{line} 10k..max")
        self.assertIn("among 10,000 entities", done.stdout)
        self.assertIn("passed over: 100,000 entities", done.stderr)
        self.assert_refused(f"{line} 100k", "limit", status=3)

    def test_tuning_lists_multiply_and_tuning_options_add(self):
        lists = "--tuning cell_mates=2,4,stage_times=0,1 --tuning cell_mates=9"
        results = self.json_lines(f"{GAS} --n 500 --backend cpu {lists}")
        self.assertEqual(
            column(results, "tuning"),
            [
                "cell_mates=2,stage_times=0",
                "cell_mates=4,stage_times=0",
                "cell_mates=2,stage_times=1",
                "cell_mates=4,stage_times=1",
                "cell_mates=9",
            ],
        )

    def test_a_bad_tuning_fails_the_run_after_the_others(self):
        line = f"{GAS} --n 500 --backend cpu --tuning cell_mates=many,4"
        results = self.json_lines(f"{line} -o out.csv --plot out.svg", status=2)
        self.assertEqual(column(results, "tuning"), ["cell_mates=4"])
        rows = csv.DictReader(self.read("out.csv").splitlines())
        self.assertEqual(column(rows, "tuning"), ["cell_mates=4"])
        self.assertIn("cell_mates=4", self.read("out.svg"))

    def test_a_run_that_measures_nothing_writes_no_file(self):
        self.assert_refused(f"{GAS} --n 500 --backend cpu --tuning cell_mates=many -o out.csv")
        self.assertEqual(self.files(), [])

    def test_a_lost_pair_exits_with_1_and_writes_no_file(self):
        for options in ("", "--resident"):
            line = f"{GAS} --n 500 -o out.csv {options}"
            # From the C path's or, if the lost pair is another each time, from frame to frame.
            self.assert_refused(line, "differ", program=LOSSY, status=1)
            self.assertEqual(self.files(), [])


if __name__ == "__main__":
    unittest.main()

"""Findings, CSV and charts, from results whose times are made up."""

import csv
import json
import unittest
from xml.etree import ElementTree

from command import CommandTest

AWKWARD = "=a_b^2, 'c' \"d\" `touch ran` @e 5%s \\0 é"


def result(setup, entities, ms, **more):
    return {
        "scene": "gas3d",
        "setup": setup,
        "backend": "cpu" if setup == "C path" else "opencl",
        "entities": entities,
        "min_ms": ms,
        "median_ms": ms,
        "stage_ms": {"sort": ms / 4, "scan": ms / 2},
    } | more


def series(setup, times):
    return [result(setup, 10 ** (3 + k), ms) for k, ms in enumerate(times)]


RACE = (
    series("C path", [1, 10, 100, 1000])
    + series("fast card", [0.5, 20, 50, 100])
    + series("slow card", [2, 20, 200, 2000])
)


class ReportTest(CommandTest):
    def save(self, results):
        self.write("saved.jsonl", "".join(json.dumps(row) + "\n" for row in results))

    def test_a_device_overtakes_after_its_last_loss(self):
        self.save(RACE)
        fast = self.json_lines("report saved.jsonl")[4:8]
        self.assertEqual([row["speedup"] for row in fast], [2, 0.5, 2, 10])
        self.assertEqual([row["overtakes_at"] for row in fast], [1000, None, 10**5, 10**5])
        summary = self.output("report saved.jsonl")
        self.assertRegex(summary, "from 100,000 +fast card")
        self.assertRegex(summary, "not at 1,000,000 +slow card")

    def test_every_speedup_is_over_one_thread(self):
        threaded = result("C path, 4 threads", 1000, 2, backend="cpu", threads=4)
        other_job = result("card, distances", 1000, 1, distances=True)
        self.save([threaded, result("C path", 1000, 6), result("card", 1000, 1), other_job])
        speedups = [row["speedup"] for row in self.json_lines("report saved.jsonl")]
        self.assertEqual(speedups, [3, None, 6, None])
        self.assertRegex(self.output("report saved.jsonl"), "from 1,000 +C path, 4 threads")

    def test_the_fastest_tuning_is_named(self):
        times = {"a=1": 3, "a=2": 1, "a=3": 2}
        self.save(result(name, 1000, ms, tuning=name) for name, ms in times.items())
        findings = self.output("report saved.jsonl").split("fastest tunings:")[1]
        self.assertEqual(findings.split(), ["gas3d", "1,000", "1.000", "ms", "a=2"])

    def test_names_stay_text_in_the_chart_and_the_csv(self):
        self.save([result(AWKWARD, 1000, 1, scene=AWKWARD)])
        self.output("report saved.jsonl -o out.csv --plot out.svg")
        self.assertEqual(self.files(), ["out.csv", "out.svg", "saved.jsonl"])
        drawn = "".join(ElementTree.fromstring(self.read("out.svg")).itertext())
        self.assertIn(f"{AWKWARD}: time against size", drawn)
        self.assertIn(f"{AWKWARD}: 1,000 in 1 ms", drawn)
        (row,) = csv.DictReader(self.read("out.csv").splitlines())
        self.assertEqual(row["setup"], f"'{AWKWARD}")

    def test_a_stage_that_only_a_later_result_has_is_shown(self):
        self.save([RACE[0], result("card", 1000, 1, stage_ms={"events": 0.5})])
        self.assertIn("events 0.500", self.output("report saved.jsonl -o out.csv --plot out.svg"))
        rows = csv.DictReader(self.read("out.csv").splitlines())
        self.assertEqual([row["stage_ms.events"] for row in rows], ["", "0.5"])
        self.assertIn("events", "".join(ElementTree.fromstring(self.read("out.svg")).itertext()))

    def chart_of_devices(self, *devices):
        self.save(result(f"{name}, resident", 1000, 1, device=name) for name in devices)
        self.output("report saved.jsonl --plot out.svg")
        return "".join(ElementTree.fromstring(self.read("out.svg")).itertext())

    def test_a_long_device_name_is_cut_between_characters(self):
        drawn = self.chart_of_devices("a" + "é" * 60)
        self.assertEqual(drawn.count("a" + "é" * 13 + "..., resident"), 2)

    def test_devices_that_start_alike_stay_whole_in_smaller_type(self):
        devices = ["x" * 133 + "1", "x" * 133 + "2"]
        drawn = self.chart_of_devices(*devices)
        for name in devices:
            self.assertEqual(drawn.count(f"{name}, resident"), 2)
        self.assertIn('font-size="5.00"', self.read("out.svg"))

    def test_a_png_is_drawn_without_warnings(self):
        self.save(RACE)
        self.assertEqual(self.run_command("report saved.jsonl --plot out.png").stderr, "")
        self.assertEqual((self.folder / "out.png").read_bytes()[:4], b"\x89PNG")

    def test_without_gnuplot_there_is_advice_and_no_picture(self):
        self.save(RACE)
        line = "report saved.jsonl --plot out.png"
        self.assert_refused(line, "cannot run gnuplot", env={"PATH": str(self.folder)})
        self.assertEqual(self.files(), ["saved.jsonl"])

    def test_notes_are_passed_over(self):
        self.save([{"note": "machine"}, RACE[0], RACE[1] | {"note": "verified"}, RACE[2]])
        self.assertEqual(
            [row["median_ms"] for row in self.json_lines("report saved.jsonl")], [1, 100]
        )

    def test_a_line_that_is_no_result_is_named(self):
        self.save([RACE[0], {"frame": 0}])
        self.assert_refused("report saved.jsonl", "saved.jsonl: line 2", "scene")


if __name__ == "__main__":
    unittest.main()

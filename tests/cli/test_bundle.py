"""The GPU bundle's script must notice what goes wrong. CI rehearses a whole run that goes well."""

import json
import os
import shutil
import unittest
from pathlib import Path

from command import CommandTest

SCRIPTS = Path(__file__).parents[2] / "tools" / "gpu-bundle"


class Rehearsal(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(SCRIPTS, self.folder / "bundle")
        (self.folder / "bundle/bin").mkdir()
        (self.folder / "bundle/bin/nearpairs_tests").symlink_to(os.environ["NEARPAIRS_TESTS"])
        self.install("nearpairs", 'exec "$NEARPAIRS" "$@"')

    def install(self, name, script):
        path = self.folder / "bundle/bin" / name
        path.unlink(missing_ok=True)
        path.write_text(f"#!/bin/bash\n{script}\n")
        path.chmod(0o755)

    def fail_to_rehearse(self, part, **env):
        """Returns the summary, and the notes by their kind."""
        env["NEARPAIRS_BUNDLE_REHEARSAL"] = "1"
        printed = self.output(f"out {part}", program="bundle/run.sh", env=env, status=1)
        summary = printed.split("==== summary")[1]
        self.assertLess(len(summary), 9000)
        notes = {}
        for line in map(json.loads, self.read("out/results.jsonl").splitlines()):
            self.assertTrue(line["rehearsal"])
            notes.setdefault(line.get("note"), []).append(line)
        return summary, notes


class BundleTest(Rehearsal):
    def test_a_checksum_unlike_the_c_paths_fails_and_the_times_are_kept(self):
        self.install("nearpairs", '[[ $* == *cpu* ]] && set -- "$@" --seed 1; "$NEARPAIRS" "$@"')
        summary, notes = self.fail_to_rehearse("scaling")
        self.assertIn("scaling: FAILED", summary)
        self.assertIn("FAILED gas3d 10000 float32: checksum", summary)
        self.assertEqual(len(notes["failure"]), 6)
        self.assertEqual(len(self.json_lines("report out/results.jsonl")), 9)

    def test_failed_tests_are_named_and_their_text_stays_text(self):
        text = '"a" \\n & `b` $(c) %s\nd\t\x1bé'
        summary, notes = self.fail_to_rehearse("tests", NEARPAIRS_TEST_TUNING=text)
        self.assertIn("tests: FAILED", summary)
        self.assertRegex(summary, r"FAILED \w+:\w+:\d+: no context")
        self.assertEqual(len(notes["failure"]), sum(suite["failed"] for suite in notes["suite"]))
        texts = "".join(note["text"] for note in notes["failure"])
        self.assertIn('"a" \\n & `b` $(c) %s\n', texts)
        self.assertIn("d ???", texts)

    def test_a_suite_that_crashes_fails(self):
        crash = '[ "$CK_RUN_SUITE" = devices ] && kill -SEGV $$'
        self.install("nearpairs_tests", f'{crash}; exec "$NEARPAIRS_TESTS" "$@"')
        summary, _ = self.fail_to_rehearse("slow")
        self.assertIn("FAILED devices: It ended with status 139", summary)

    def test_a_missing_device_ends_the_run(self):
        summary, notes = self.fail_to_rehearse("", NEARPAIRS_TEST_DEVICE="no such card")
        self.assertIn("There is no OpenCL device 'no such card'", summary)
        self.assertEqual([note["part"] for note in notes["outcome"]], ["devices"])


class CudaBundleTest(Rehearsal):
    """It needs the stand-in for the driver."""

    def test_cuda_is_tested_and_timed_and_a_sanitizers_finding_fails_it(self):
        finds = '[ "$2" = racecheck ] && echo "Race reported" && exit 1'
        self.install("compute-sanitizer", f'{finds}; exec "${{@: -2}}"')
        summary, notes = self.fail_to_rehearse("cuda")
        self.assertIn("FAILED racecheck races: Race reported", summary)
        self.assertEqual(len(notes["failure"]), 1)
        self.assertRegex(summary, r"cuda: FAILED, \d+ s; [1-9]\d* tests passed, 0 failed")
        self.assertEqual({note["backend"] for note in notes["verified"]}, {"cpu", "cuda"})
        backends = [line["backend"] for line in notes[None]]
        self.assertEqual(backends.count("opencl"), backends.count("cuda"))
        self.assertIn("gas3d 3k full lists, cuda: ", summary)


if __name__ == "__main__":
    unittest.main()

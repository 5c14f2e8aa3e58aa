"""`verify` passes a sound device, and catches one that loses a pair."""

import unittest

from command import CHECKSUM, LOSSY, SPHERES, CommandTest, as_text


class VerifyTest(CommandTest):
    def test_a_file_agrees_on_every_backend(self):
        results = self.json_lines("verify -", input=as_text(SPHERES))
        self.assertEqual({result["backend"] for result in results}, {"cpu", "opencl"})
        for result in results:
            self.assertEqual((result["agrees"], result["checksum"]), (True, CHECKSUM))

    def test_a_swept_scene_agrees_with_the_method_that_a_device_chooses(self):
        summary = self.output("verify --scene gas3d --n 1000 --method sweep")
        self.assertIn("identical", summary)
        self.assertEqual(summary.count(", sweep\n"), 1)

    def test_a_lost_pair_is_named_and_exits_with_1(self):
        rows = as_text(SPHERES[:5])
        summary = self.output("verify - --device 0", input=rows, program=LOSSY, status=1)
        self.assertIn("1 missing and 0 extra; the first is (0, 1) in frame 0", summary)


if __name__ == "__main__":
    unittest.main()

"""The built-in scenes, through `generate`."""

import unittest

from command import CommandTest

PAIRS_PER_ENTITY = {
    "gas3d": (0.9, 1.1),
    "fluid3d": (13, 16),
    "crowd2d": (2.9, 3.3),
    "mixed3d": (0.3, 1),
    "clustered3d": (2, 3.3),
    "outlier3d": (0.9, 1.2),
    "growing3d": (0.07, 0.1),
    "needles3d": (1.5, 2.2),
    "sheets3d": (1.7, 2.2),
}
BOXES = ("needles3d", "sheets3d")


class ScenesTest(CommandTest):
    def frame_of(self, scene, name):
        self.output(f"generate {scene} --n 20k -o {name}")
        shape = f"--dims {scene[-2]} {'--boxes' if scene in BOXES else ''}"
        (frame,) = self.json_lines(f"pairs {name} --backend cpu {shape}")
        return frame

    def test_each_scene_has_its_density(self):
        for scene, (least, most) in PAIRS_PER_ENTITY.items():
            with self.subTest(scene):
                pairs = self.frame_of(scene, "scene.npy")["pairs"]
                self.assertTrue(least <= pairs / 20_000 <= most, pairs)

    def test_csv_and_npy_hold_the_same_scene(self):
        for scene in ("mixed3d", "needles3d"):
            self.assertEqual(
                self.frame_of(scene, "scene.csv")["checksum"],
                self.frame_of(scene, "scene.npy")["checksum"],
            )

    def test_boxes_move_whole_and_fit_their_periods(self):
        line = f"bench --scene {','.join(BOXES)} --n 3k --backend cpu --frames 1 --periodic box"
        for still, moved in zip(self.json_lines(line), self.json_lines(f"{line} --move 3")):
            self.assertNotEqual(moved["checksum"], still["checksum"])
            self.assertAlmostEqual(moved["pairs"] / still["pairs"], 1, delta=0.1)

    def test_the_seed_decides_the_scene(self):
        first, again, other = (
            self.output(f"generate gas3d --n 9 --seed {seed} -o -") for seed in (1, 1, 2)
        )
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)


if __name__ == "__main__":
    unittest.main()

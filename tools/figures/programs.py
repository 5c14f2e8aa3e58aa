"""Running the build's benchmarks."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tables import Table, tables_in

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True).stdout


@dataclass(frozen=True)
class Programs:
    build: Path
    is_rehearsal: bool
    chart: Path

    def scaled(self, count: int) -> int:
        return max(count // 200, 100) if self.is_rehearsal else count

    @property
    def command(self) -> Path:
        return self.build / "nearpairs"

    def lines(self, *arguments: object) -> list[dict[str, Any]]:
        text = output_of(self.command, *arguments, "--json")
        return [json.loads(line) for line in text.splitlines()]

    def bench(self, *arguments: object) -> list[dict[str, Any]]:
        return self.lines("bench", "--backend", "cpu", *arguments)

    def contest(self, name: str, scenes: str, count: int, frames: int, without: str = "") -> Table:
        options = ["--contest", name, "--scene", scenes, "--n", count, "--frames", frames]
        options += ["--without", without] if without else []
        return tables_in(output_of(self.build / "tests/peers/nearpairs_peers", *options))[0]

    def script(self, path: str, *arguments: object) -> list[Table]:
        return tables_in(output_of(sys.executable, "-B", ROOT / path, *arguments))

"""The places in the README and the manual that hold measured figures."""

import re
from pathlib import Path


class Pages:
    """A block is the lines between `<!-- figures: NAME -->` and `<!-- end -->`, on any page."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, name: str) -> str:
        return self._find(name)[1][1]

    def write(self, name: str, text: str) -> None:
        path, block = self._find(name)
        page = block.string
        path.write_text(page[: block.start(1)] + text + page[block.end(1) :], encoding="utf-8")

    def _find(self, name: str) -> tuple[Path, re.Match[str]]:
        pattern = f"<!-- figures: {name} -->\n\n(.*?)\n\n<!-- end -->"
        for path in [self.root / "README.md", *self.root.glob("docs/*.md")]:
            if block := re.search(pattern, path.read_text(encoding="utf-8"), re.DOTALL):
                return path, block
        raise LookupError(f"no page has a block for the figures '{name}'")

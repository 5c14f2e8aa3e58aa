"""Measures the CPU figures of the README and the manual, and writes them into the pages."""

import argparse
import shutil
import sys
import time
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path

from headlines import headlines
from pages import Pages
from parts import PARTS, machine
from programs import ROOT, Programs


def copy_of_pages(folder: Path) -> Pages:
    shutil.copytree(ROOT / "docs", folder / "docs", dirs_exist_ok=True)
    shutil.copy(ROOT / "README.md", folder)
    return Pages(folder)


def fill(pages: Pages, name: str, measure: Callable[[], str]) -> bool:
    """A failure leaves its block as it was, and the other parts still run."""
    start = time.monotonic()
    try:
        text = measure()
        pages.write(name, text)
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        return False
    print(f"==== {name}, in {time.monotonic() - start:.0f} s\n{text}", flush=True)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(prog="./build.sh figures", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"only these: {', '.join(PARTS)}")
    parser.add_argument(
        "--rehearse", action="store_true", help="tiny sizes, into copies of the pages in the build"
    )
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no part is named {', '.join(unknown)}: there are {', '.join(PARTS)}")

    build = options.build.resolve()
    pages = copy_of_pages(build / "figures") if options.rehearse else Pages(ROOT)
    programs = Programs(build, options.rehearse, pages.root / "docs/scaling.png")
    here = machine(programs)
    if options.parts and not options.rehearse and here != pages.read("machine"):
        sys.exit(f"Measure every part. The others are not from this machine: {here}")
    pages.write("machine", here)

    blocks = {name: partial(PARTS[name], programs) for name in options.parts or PARTS}
    blocks["headlines"] = partial(headlines, pages)
    if failed := [name for name, measure in blocks.items() if not fill(pages, name, measure)]:
        sys.exit(f"These failed, and keep their old figures: {' '.join(failed)}")
    print(f"The pages are in {pages.root}")


if __name__ == "__main__":
    main()

"""The manual's links, and its whole C programs. tests/python runs its Python."""

import os
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["NEARPAIRS_BUILD"])
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
}
SOURCES = ["cmake", "examples", "host", "include", "kernels", "tests", "tools"]


def prose(page):
    return re.sub(r"^```.*?^```|^    [^\n]*", "", PAGES[page], flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Each as a path and an anchor."""
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {path.name}#{anchor}"
        for page in PAGES
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_links_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {path for path, _ in links(readme)} == {readme}


def test_the_code_names_pages_that_exist():
    files = [path for folder in SOURCES for path in (ROOT / folder).rglob("*") if path.is_file()]
    named = {name for path in files for name in re.findall(rb"docs/[\w-]+\.md", path.read_bytes())}
    assert named and [name for name in named if ROOT / name.decode() not in PAGES] == []


@pytest.mark.parametrize(
    "page",
    [path for path, text in PAGES.items() if re.search(r"```c\n[^`]*int main", text)],
    ids=lambda path: path.name,
)
def test_a_program_prints_what_its_page_says(page, tmp_path):
    pattern = r"```c\n([^`]*int main[^`]*)```\n\n```console\n\$ [^\n]*\n([^`]*)```"
    source, expected = re.search(pattern, PAGES[page]).groups()
    (tmp_path / "app.c").write_text(source, encoding="utf-8")
    compiler = [os.environ["CC"], "-std=c11", "-Wall", "-Werror", f"-I{ROOT}/include"]
    libraries = [f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", "-lnearpairs"]
    subprocess.run([*compiler, "app.c", *libraries], cwd=tmp_path, check=True)
    assert subprocess.check_output([tmp_path / "a.out"], text=True) == expected

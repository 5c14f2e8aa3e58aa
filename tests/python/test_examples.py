"""The examples in the docstrings and in the manual."""

import doctest
import os
import re
from pathlib import Path

import pytest
from nearpairs import _drop_ins, _once


def examples_in(page):
    text = (Path(__file__).parents[2] / page).read_text(encoding="utf-8")
    return re.findall(r"```pycon\n(.*?)```", text, re.DOTALL)


*EXAMPLES, ANALYSIS = examples_in("docs/python.md")


def check(example):
    test = doctest.DocTestParser().get_doctest(example, {}, "the page", None, 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried and not failed


@pytest.mark.parametrize("module", [_once, _drop_ins])
def test_docstrings(module):
    failed, tried = doctest.testmod(module)
    assert tried and not failed


def test_the_manual():
    check("\n".join(EXAMPLES))


@pytest.mark.parametrize("page", ["README.md", "docs/atomistic.md"])
def test_another_page(page):
    check("\n".join(examples_in(page)))


def test_the_manuals_analysis(tmp_path, monkeypatch):
    trajectory = Path(os.environ.get("NEARPAIRS_DATA", ""), "juelich_bottleneck.txt").resolve()
    if not trajectory.exists():
        pytest.skip(f"there is no {trajectory}")
    (tmp_path / "040_c_56_h-.txt").symlink_to(trajectory)
    monkeypatch.chdir(tmp_path)
    check(ANALYSIS)

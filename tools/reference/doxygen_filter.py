"""Prints a public header with its plain comments marked for Doxygen.

The first comment describes the file, a ruled one begins a section, one after code describes that
code, and any other describes what follows it. Indented lines are kept as they are laid out.
"""

import itertools
import re
import sys
from pathlib import Path

COMMENT = re.compile(r"/\*(?P<block>.*?)\*/|//(?P<lines>[^\n]*(?:\n *//[^\n]*)*)", re.DOTALL)
SECTION = re.compile(r"-{4} (.*?) -+")


def escaped(line: str) -> str:
    """Outside backquotes, Doxygen would take i < j for HTML."""
    pieces = line.split("`")
    pieces[::2] = [re.sub(r"[<>&#%@\\]", r"\\\g<0>", s) for s in pieces[::2]]
    return "`".join(pieces)


def as_markdown(text: str) -> str:
    lines: list[str] = []
    for is_indented, run in itertools.groupby(text.split("\n"), lambda line: line.startswith("  ")):
        if is_indented and not (lines and lines[-1].startswith("- ")):
            lines += ["@verbatim", *run, "@endverbatim"]
        else:
            lines += map(escaped, run)
    return "\n".join(lines)


def marked(comment: re.Match[str]) -> str:
    text = re.sub(r"\n *(\*|//) ?", "\n", comment["block"] or comment["lines"] or "").strip()
    code_before = comment.string[: comment.start()].rpartition("\n")[2].strip()
    if text.startswith(("NOLINT", "clang-format", "namespace")):
        return ""
    if comment.start() == 0:
        return f"/** @file\n{as_markdown(text)}\n*/\n/** @{{ */"
    if section := SECTION.fullmatch(text):
        name = re.sub(r"\W", "_", section[1])
        return f"/** @}} */\n/** @defgroup {name} {section[1]}\n@{{ */"
    return f"/**{'<' if code_before else ''} {as_markdown(text)}\n*/"


if __name__ == "__main__":
    print(COMMENT.sub(marked, Path(sys.argv[1]).read_text(encoding="utf-8")), "/** @} */")

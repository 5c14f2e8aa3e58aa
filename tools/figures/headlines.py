"""The README's ratios, which are worked out from the manual's tables of times."""

import re
from typing import NamedTuple

from pages import Pages
from tables import rounded, tables_in


class Headline(NamedTuple):
    job: str
    peer: str
    block: str
    ours: str  # Our row.
    theirs: str  # A part of the labels of the peer's rows.
    where: str = ""  # A pattern that picks columns.


BULLET = "Bullet's `btDbvtBroadphase`"
HEADLINES = [
    Headline("Pairs of spheres", "A textbook grid", "spheres", "nearpairs, C path", "Textbook"),
    Headline("Pairs from Python", "SciPy's `cKDTree`", "python", "`nearpairs.pairs`", "SciPy"),
    Headline(
        "Batches of queries",
        "nanoflann, in spatial order",
        "queries",
        "nearpairs, batch",
        "nanoflann",
    ),
    Headline("A step, falling or asleep", BULLET, "bullet", "nearpairs", "Dbvt", "Step"),
    Headline("Single rays and box casts", BULLET, "bullet", "nearpairs", "Dbvt", "Ray|cast"),
    Headline("Atomistic graphs", "vesin", "graphs", "`nearpairs.graph`", "vesin"),
]


def span_of_ratios(text: str, headline: Headline) -> str:
    """Over the columns that the peer ran, in each against its fastest row."""
    ratios = []
    for table in tables_in(text):
        theirs = [label for label in table.rows if headline.theirs in label]
        for column in table.columns:
            times = [table.number(label, column) for label in theirs if column in table.rows[label]]
            if times and re.search(headline.where, column):
                ratios.append(min(times) / table.number(headline.ours, column))
    return " to ".join(dict.fromkeys([rounded(min(ratios)), rounded(max(ratios))]))


def headlines(pages: Pages) -> str:
    lines = ["| On one thread | Beside | Times as fast |", "|---|---|---:|"]
    for one in HEADLINES:
        lines.append(f"| {one.job} | {one.peer} | {span_of_ratios(pages.read(one.block), one)} |")
    return "\n".join(lines)

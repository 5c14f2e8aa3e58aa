"""The README's ratios, which are worked out from the manual's tables of times."""

from pages import Pages
from tables import rounded, tables_in

# The job and the peer, and then the block, our row, and what the names of the peer's rows hold.
HEADLINES = [
    ("Pairs of spheres", "A textbook grid", "spheres", "nearpairs, C path", "Textbook"),
    ("Pairs of boxes", "CGAL", "boxes", "nearpairs, C path", "CGAL"),
    (
        "Batches of queries",
        "nanoflann, in spatial order",
        "queries",
        "nearpairs, batch",
        "nanoflann",
    ),
    ("Pairs from Python", "SciPy's `cKDTree`", "python", "`nearpairs.pairs`", "SciPy"),
]


def span_of_ratios(text: str, ours: str, peer: str) -> str:
    """Over every column that the peer ran, in each against its fastest row."""
    table = tables_in(text)[0]
    ratios = []
    for column in table.columns:
        rows = [label for label, row in table.rows.items() if peer in label and column in row]
        if rows:
            theirs = min(table.number(label, column) for label in rows)
            ratios.append(theirs / table.number(ours, column))
    return " to ".join(dict.fromkeys([rounded(min(ratios)), rounded(max(ratios))]))


def headlines(pages: Pages) -> str:
    lines = ["| On one thread | Beside | Times as fast |", "|---|---|---:|"]
    for job, name, block, ours, peer in HEADLINES:
        lines.append(f"| {job} | {name} | {span_of_ratios(pages.read(block), ours, peer)} |")
    return "\n".join(lines)

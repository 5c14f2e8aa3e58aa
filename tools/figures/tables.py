"""Markdown tables, as the benchmarks print them and as the manual holds them."""

import re
from dataclasses import dataclass, field


@dataclass
class Table:
    title: str
    rows: dict[str, dict[str, str]] = field(default_factory=dict)  # By label, and then by column.

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows.values() for column in row))

    def put(self, label: str, column: str, cell: str) -> None:
        self.rows.setdefault(label, {})[column] = cell

    def take_times(self, other: "Table", column: str | None = None) -> None:
        """Adds another's times, without their ratios. `column` renames its only column."""
        for label, row in other.rows.items():
            for name, cell in row.items():
                if label != "Pairs":
                    self.put(label, column or name, without_ratio(cell))

    def number(self, label: str, column: str) -> float:
        """Raises ValueError for a cell that tells of wrong pairs or a failure."""
        return float(self.rows[label][column].replace(",", ""))

    def __str__(self) -> str:
        columns = self.columns
        lines = [
            [label, *(row.get(name, "") for name in columns)] for label, row in self.rows.items()
        ]
        heading, *body = (f"| {' | '.join(cells)} |" for cells in [[self.title, *columns], *lines])
        return "\n".join([heading, "|---|" + "---:|" * len(columns), *body])


def cells_in(lines: str) -> list[list[str]]:
    """Of one table: its heading, and then its rows."""
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines.splitlines()]
    return [rows[0], *rows[2:]]


def tables_in(text: str) -> list[Table]:
    tables = []
    for lines in re.findall(r"(?:^\|.*\n?)+", text, re.MULTILINE):
        (title, *columns), *body = cells_in(lines)
        table = Table(title)
        for label, *cells in body:
            for column, cell in zip(columns, cells, strict=True):
                if cell:
                    table.put(label, column, cell)
        tables.append(table)
    return tables


def without_ratio(cell: str) -> str:
    return re.sub(r" \([\d.,]+x\)", "", cell)


def rounded(value: float) -> str:
    """To about two digits, which is all that a timing repeats to."""
    return f"{value:,.{0 if value >= 10 else 1 if value >= 1 else 2}f}"

"""Reading and writing the small tables that an instructor opens in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from hfslab._writing import whole_file
from hfslab.exports import sheets
from hfslab.exports.delimited import SEPARATORS, Row, skim
from hfslab.exports.headers import key
from hfslab.exports.notes import DAMAGED

Cell = str | float | None

# A spreadsheet runs a cell that starts so. A lone dash, which Moodle writes for no date, is safe.
_FORMULA = re.compile(r"\s*([=+@]|-.)", re.S)
_ESCAPED = re.compile(rf"^'(?={_FORMULA.pattern})", re.S)
_LINES_ABOVE_A_HEADER = 20


@dataclass(frozen=True)
class Table:
    """A header, and the rows below it with their line numbers. Each is as wide as the header."""

    path: Path
    header: list[str]
    rows: list[Row]

    def find(self, *names: str) -> int | None:
        """The column under the first of these names that is there. Only letters count."""
        keys = [key(cell) for cell in self.header]
        for name in names:
            if key(name) in keys:
                return keys.index(key(name))
        return None

    def column(self, at: int) -> list[str]:
        """A column's cells."""
        return [cells[at] for _, cells in self.rows]


def read_table(path: Path, headers: Collection[str]) -> Table:
    """The table in a CSV file or a workbook. Its header has one of `headers`, if any row does."""
    try:
        content = sheets.load(path, "utf-8")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    if isinstance(content, dict):
        readings = list(content.values())
    else:
        readings = [list(skim(content, separator)) for separator in SEPARATORS]
    wanted = {key(name) for name in headers}

    def likeness(row: Row) -> tuple[int, int]:
        known = sum(key(cell) in wanted for cell in row[1])
        return known, sum(map(bool, row[1]))

    candidates = [(row, rows) for rows in readings for row in rows[:_LINES_ABOVE_A_HEADER]]
    if not candidates:
        raise ValueError(f"{path} is empty")
    (top, header), rows = max(candidates, key=lambda candidate: likeness(candidate[0]))

    body = []
    for line, cells in rows:
        if line <= top or not any(cells):
            continue
        if DAMAGED in "".join(cells):
            raise ValueError(f"{path} is not UTF-8 (see line {line}): save it as CSV UTF-8")
        if any(cells[len(header) :]):
            raise ValueError(
                f"line {line} of {path} has more cells than the header: "
                "put quotation marks round a cell that holds the separator"
            )
        padded = cells + [""] * len(header)
        body.append((line, [_ESCAPED.sub("", cell) for cell in padded[: len(header)]]))
    return Table(path, header, body)


def write_table(path: Path, rows: Iterable[Sequence[Cell]]) -> None:
    """Write a CSV file that Excel reads as UTF-8, and in which no text runs as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows([_written(cell) for cell in row] for row in rows)
    with whole_file(path) as file:
        file.write(text.getvalue().encode("utf-8-sig"))


def number_in(cell: str) -> float | None:
    """A number with either decimal mark, or None if the cell holds anything else.

    >>> number_in("7,5"), number_in("10.00"), number_in("EX")
    (7.5, 10.0, None)
    """
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _written(cell: Cell) -> str:
    if cell is None:
        return ""
    if not isinstance(cell, str):
        return f"{round(cell, 4):g}"
    is_formula = _FORMULA.match(cell) and number_in(cell) is None
    return f"'{cell}" if is_formula else cell

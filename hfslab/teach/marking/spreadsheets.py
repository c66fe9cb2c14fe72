"""The small tables that an instructor opens in a spreadsheet. `hfslab.exports` does the work."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pandas as pd

from hfslab.exports.delimited import Row
from hfslab.exports.headers import MAX_PREAMBLE, Header, Wanted, filled, key
from hfslab.exports.notes import DAMAGED
from hfslab.exports.saving import FORMULA, save_table
from hfslab.exports.table import Table, read_table

_ESCAPE = re.compile(rf"^'(?={FORMULA.pattern})", re.S)


class _ByNames(Wanted):
    """Students' cells may say anything, so the header is the first row with most of our names."""

    def find_header(self, rows: Iterable[Row]) -> Header | None:
        names = set(map(key, self.named))
        candidates = []
        for line, cells in islice(rows, MAX_PREAMBLE):
            n_names = sum(key(cell) in names for cell in cells)
            if any(cells):
                candidates.append(Header(n_names, True, 1, 0, filled(cells), (line, cells)))
        return max(candidates, key=lambda header: (header.named, header.width), default=None)


def read_spreadsheet(path: Path, headers: Sequence[str], data: Collection[str] = ()) -> Table:
    """The table whose header has some of these names, with every row as wide as that header.

    A row with one of these names, or with a cell in `data`, is refused above the header.
    """
    no_title = {key(cell) for cell in [*headers, *data]}
    wanted = _ByNames("student", (), headers, lambda cell: key(cell) in no_title, headers[0], True)
    try:
        table = read_table(path, wanted, "utf-8", sheet=None)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from error
    if any("above the header" in note for note in table.outside):
        raise ValueError(f"{path} has rows above its header, in line {table.line}: put them below")
    rows = []
    for line, cells in table.rows:
        if DAMAGED in "".join(cells):
            raise ValueError(f"{path} is not UTF-8 (see line {line}): save it as CSV UTF-8")
        padding = [""] * (len(table.header) - len(cells))
        rows.append((line, [_ESCAPE.sub("", cell) for cell in cells] + padding))
    return replace(table, rows=rows, source=str(path))


def write_spreadsheet(path: Path, rows: Sequence[Sequence[str | float | None]]) -> None:
    """Write a header and its rows, with numbers to four decimals at most."""
    header, *body = [list(map(_as_written, row)) for row in rows]
    save_table(pd.DataFrame(body, columns=header), path, for_excel=True)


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


def _as_written(cell: str | float | None) -> str:
    if cell is None:
        return ""
    return cell if isinstance(cell, str) else f"{round(cell, 4):g}"

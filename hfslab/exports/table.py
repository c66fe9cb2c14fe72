"""Finding the table in a file, and accounting for whatever lies outside it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from hfslab.exports import sheets
from hfslab.exports.codes import mentions_code
from hfslab.exports.delimited import SEPARATORS, Row, read_below, skim, split_line
from hfslab.exports.headers import (
    MAX_COLUMNS,
    MAX_PREAMBLE,
    Header,
    Wanted,
    filled,
    key,
    same_names,
)
from hfslab.exports.notes import DAMAGED, count, examples, tally

_ONE_COLUMN = (
    "is in one column, as when a spreadsheet opens a CSV file with the wrong separator: use the "
    "file as it was downloaded, or split the column with Data > Text to Columns"
)


@dataclass
class Table:
    """A header, the rows below it, and what the user must be told of them."""

    header: list[str]
    #: The header's line, or its row in a sheet.
    line: int = 1
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: Notes on the data outside the table.
    outside: list[str] = field(default_factory=list)
    #: The columns that titles and texts were taken from.
    used: set[int] = field(default_factory=set)
    #: The file, for messages that must tell it from others.
    source: str = "the table"

    def column(self, at: int) -> list[str]:
        """A column's cells."""
        return [cells[at] if at < len(cells) else "" for _, cells in self.rows]

    def name(self, at: int) -> str:
        """A column, for a message."""
        return repr(self.header[at]) if self.header[at] else f"column {at + 1} (no header)"

    def names(self, columns: Iterable[int]) -> str:
        """Several columns, for a message."""
        return ", ".join(map(self.name, columns))

    def listing(self) -> str:
        """Every header, for a message."""
        return ", ".join(repr(cell[:60]) for cell in self.header if cell)

    def find(self, name: str) -> int:
        """The column that the caller named."""
        found = [at for at, cell in enumerate(self.header) if cell == name]
        found = found or [at for at, c in enumerate(self.header) if c and key(c) == key(name)]
        if not found:
            raise self.refusal(f"there is no column {name!r}")
        if any(self.column(at) != self.column(found[0]) for at in found[1:]):
            raise ValueError(f"{len(found)} columns are called {name!r}: rename all but one")
        return found[0]

    def first_of(self, *names: str) -> int | None:
        """The column under the first of these names that is there. Only letters count."""
        keys = [key(cell) for cell in self.header]
        return next((keys.index(key(name)) for name in names if key(name) in keys), None)

    def origin(self, **named: object) -> dict[str, object]:
        """Where the texts came from, given the reader's arguments for their columns.

        A model that learns from them can then tell if a later file is read by other columns.
        """
        return {
            "named": {argument: names for argument, names in named.items() if names},
            "unused": [name for at, name in enumerate(self.header) if at not in self.used],
        }

    def refusal(self, cause: str) -> ValueError:
        """An error with every column's name, and whatever else may explain it."""
        names = self.listing()
        parts = [f"{cause}. The columns are {names}.", *self.outside]
        if DAMAGED in names:
            parts.append("The header is in another encoding: name it, such as 'cp1252' or 'gbk'.")
        return ValueError(" ".join(parts))

    def drop_remarks(self, first_is_text: bool = False) -> None:
        """Leave out the last rows with just a first cell, such as "Total: 6" or "Exported on …"."""
        remarks = []
        while self.rows and _is_remark(self.rows[-1][1], len(self.header), first_is_text):
            remarks.append(self.rows.pop()[1][0])
        self.notes += tally(remarks, "remark", "below the table left out")
        used = max(at for at, cell in enumerate(self.header, 1) if cell)
        short = [f"line {line}" for line, cells in self.rows if len(cells) < used]
        self.notes += tally(short, "row", "with fewer cells than the header")


def _is_remark(cells: list[str], width: int, first_is_text: bool) -> bool:
    if any(cells[1:]):
        return False
    if first_is_text:  # or else a text without a label
        starts_as_one = re.match(r"\W*(total|exported|generated|source|note)\b", cells[0], re.I)
        return width > 1 and (len(cells) < width or bool(starts_as_one))
    has_word = any(word.isalpha() and len(word) > 2 for word in cells[0].split())
    return has_word or ":" in cells[0]


def read_outline(
    source: sheets.Source, wanted: Wanted, encoding: str, sheet: str | None
) -> tuple[list[str], list[str]]:
    """The names of a file's sheets, and of the columns of its table if that is in no doubt."""
    content = sheets.load(source, encoding)
    names = list(filter(None, content)) if isinstance(content, dict) else []
    try:
        header = _locate(content, wanted, sheet if sheet in names else None, [], [])[0]
    except ValueError:
        return names, []
    return names, list(filter(None, header[1]))


def _locate(
    content: dict[str, list[Row]] | list[str],
    wanted: Wanted,
    sheet: str | None,
    notes: list[str],
    outside: list[str],
) -> tuple[Row, list[Row], Iterable[Row]]:
    """The header, the rows at the top of the file, and all the rows below the header."""
    if isinstance(content, dict):
        rows = content[_choose_sheet(content, wanted, sheet, outside)]
        header = _checked(wanted.find_header(rows), rows, wanted)
        return header, rows, (row for row in rows if row[0] > header[0])
    headers = {sep: wanted.find_header(skim(content, sep)) for sep in SEPARATORS}
    separator = max(headers, key=lambda sep: (headers[sep] or ())[:-1])
    rows = list(skim(content[:1000], separator))
    header = _checked(headers[separator], rows, wanted)
    return header, rows, read_below(content, separator, header, notes)


def read_table(source: sheets.Source, wanted: Wanted, encoding: str, sheet: str | None) -> Table:
    """The one table of the wanted kind that a file holds."""
    notes: list[str] = []
    outside: list[str] = []
    header, rows, below = _locate(sheets.load(source, encoding), wanted, sheet, notes, outside)
    above = [
        f"line {line}"
        for line, cells in rows
        if line < header[0]
        and (
            wanted.has_data(cells) or filled(cells) == filled(header[1]) and wanted.is_header(cells)
        )
    ]
    outside += tally(above, "row", f"above the header, in line {header[0]}, left out")
    body = _body(below, header[1], wanted)
    if not (body or wanted.is_typed):
        raise ValueError(
            f"the table is empty: it has a header but no {wanted.noun}s. Export it again"
        )
    width = max(len(cells) for _, cells in [header, *body])
    return Table(header[1] + [""] * (width - len(header[1])), header[0], body, notes, outside)


def _choose_sheet(
    book: dict[str, list[Row]], wanted: Wanted, chosen: str | None, notes: list[str]
) -> str:
    with_data = {name for name, rows in book.items() if any(wanted.has_data(r) for _, r in rows)}
    headers = {name: wanted.find_header(rows) for name, rows in book.items()}
    tables = {
        name: header
        for name, header in headers.items()
        if header
        and header.recognised
        and header.support
        and (header.named or wanted.arguments(header.row[1]) & {"title_column", "text_column"})
    }

    def listing(names: Iterable[str]) -> str:
        return ", ".join(f"{name!r} ({count(book[name], 'row')})" for name in names)

    if chosen is None:
        fit = {name: (header.named, name in with_data) for name, header in tables.items()}
        if len(rivals := [name for name in fit if fit[name] == max(fit.values())]) > 1:
            raise ValueError(
                f"the sheets {listing(rivals)} each hold a table of {wanted.noun}s: save one "
                f"alone, or name one as the sheet, such as sheet={rivals[0]!r}"
            )
        chosen = max(rivals or book, key=lambda name: (name in with_data, headers[name] or ()))
    elif chosen not in book:
        raise ValueError(f"there is no sheet {chosen!r}: the sheets are {listing(book)}")
    if others := [name for name in book if name != chosen and name in {*with_data, *tables}]:
        notes.append(
            f"Only the sheet {chosen!r} was read, and not {listing(others)}: sheet= chooses."
        )
    return chosen


def _checked(header: Header | None, rows: list[Row], wanted: Wanted) -> Row:
    """The header's row, unless the file's trouble lies in its shape."""
    if header is None:
        raise ValueError("the table is empty: export the results again")
    if len(header.row[1]) > MAX_COLUMNS:
        raise ValueError(f"the table has over {MAX_COLUMNS:,} columns: export fewer")
    if header.recognised:
        return header.row
    lone = [next(filter(None, cells)) for _, cells in rows[:1000] if filled(cells) == 1]
    if len(lone) > sum(any(cells) for _, cells in rows[:1000]) / 2 and any(
        wanted.is_header(split_line(cell, sep)) for cell in lone[:100] for sep in SEPARATORS
    ):
        raise ValueError(f"each whole line {_ONE_COLUMN}")
    if wanted.has_data(header.row[1]) and header.width > 1:
        raise no_header(header.row[0], wanted)
    if header.width == 1 and not header.roles and not header.named:
        raise ValueError(
            f"this is not a table with a header in its first {MAX_PREAMBLE} lines"
            f"{examples(lone[:1])}: save it as Excel, or with commas, semicolons, tabs or bars "
            f"between its columns, and above them names such as {wanted.example}"
        )
    return header.row


def no_header(line: int, wanted: Wanted) -> ValueError:
    """The refusal of a table that starts with its data."""
    return ValueError(
        f"there seems to be no header row: add one above line {line}, with names such as "
        f"{wanted.example} over the right columns"
    )


def _body(rows: Iterable[Row], header: list[str], wanted: Wanted) -> list[Row]:
    """The rows that hold data. One that cannot be matched to the header is refused."""
    body, names, width = [], {cell.casefold() for cell in header if cell}, len(header)
    for line, cells in rows:
        if not any(char.isalnum() for cell in cells for char in cell) or same_names(cells, header):
            continue
        repeated = {cell.casefold() for cell in cells if len(cell) < 80} & names
        if len(repeated) > 1 and wanted.is_header(cells):
            raise ValueError(
                f"line {line} is a second header, with other columns than the first: save each "
                "table in a file of its own, or give them the same columns"
            )
        if filled(cells) == 1 < width and _is_whole_line(cells[0], header):
            raise ValueError(f"the whole of line {line} {_ONE_COLUMN}")
        body.append((line, cells))
    padded = wanted.is_typed or len({len(cells) for _, cells in body[:50]}) == 1
    for line, cells in body:
        if len(cells) > width and not _overflows_harmlessly(cells, width, padded):
            raise ValueError(
                f"the row at line {line} has {len(cells)} cells, but the header has {width}: put "
                "quotation marks around any cell that holds the separator"
            )
    return body


def _is_whole_line(cell: str, header: list[str]) -> bool:
    splits = (split_line(cell, separator) for separator in SEPARATORS if separator in cell)
    return any(
        len(cells) >= filled(header) and any(map(mentions_code, cells[1:])) for cells in splits
    )


def _overflows_harmlessly(cells: list[str], width: int, padded: bool) -> bool:
    """Whether the cells past the header's end are padding, or more of the codes before them."""
    if not any(cells[width:]):
        return padded or mentions_code(cells[width - 1]) and not mentions_code(cells[width - 2])
    last = cells[width - 1 :]
    return all(len(cell) < 300 and mentions_code(cell) for cell in last if cell) and bool(last[0])

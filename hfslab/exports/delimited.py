"""Text as rows of cells, where quotation marks may be CSV's or may be part of the text."""

import csv
import re
from collections.abc import Iterator, Sequence

from hfslab.exports.codes import is_codes
from hfslab.exports.notes import tally

SEPARATORS = ",;\t|"

#: A row's number as an editor shows it, and its cells.
Row = tuple[int, list[str]]


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells. A quotation mark that does not enclose a whole cell is text."""
    cell = re.compile(rf' *"((?:[^"]|"")*+)" *(?=[{separator}]|$)|[^{separator}]*')
    cells, start, line = [], 0, line.rstrip("\n")
    while start <= len(line) and (match := cell.match(line, start)):
        cells.append((match[0] if match[1] is None else match[1].replace('""', '"')).strip())
        start = match.end() + 1
    return cells


def _records(lines: Sequence[str], separator: str, start: int) -> Iterator[tuple[int, list[str]]]:
    """Each row by CSV's rules, after the index of the line that follows it."""
    rest = map(lines.__getitem__, range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    for cells in reader:
        yield start + reader.line_num, [cell.strip() for cell in cells]


def skim(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """The rows, forgiving every fault, in which to look for the header."""
    at = 0
    while at < len(lines):
        try:
            end, cells = next(_records(lines, separator, at))
        except csv.Error:
            end, cells = at + 1, split_line(lines[at], separator)
        yield at + 1, cells
        at = end


def read_below(
    lines: Sequence[str], separator: str, header: Row, notes: list[str]
) -> Iterator[Row]:
    """The rows below the header. No stray quotation mark may join two of them in silence."""
    at, width = header[0] - 1 + "".join(header[1]).count("\n") + 1, len(header[1])
    literal, doubtful = [], []
    while at < len(lines):
        try:
            for end, cells in _records(lines, separator, at):
                if end > at + 1 and _could_be_rows(lines[at], lines[end - 1], separator, cells):
                    if _swallows_codes(lines[at], separator, cells):
                        raise csv.Error(f"it runs on to line {end}")
                    doubtful.append(f"line {at + 1}")
                yield at + 1, cells
                at = end
        except csv.Error as error:
            # Programs that write tabs often quote nothing. With other separators, they must.
            cells = split_line(lines[at], separator)
            if len(cells) != width or separator != "\t" and lines[at].count('"') % 2:
                raise ValueError(
                    f"the row at line {at + 1} has a stray or unclosed quotation mark ({error}): "
                    "mend it, or download the file again if it was cut short"
                ) from error
            at += 1
            literal.append(f"line {at}")
            yield at, cells
    notes += tally(literal, "row", "with stray quotation marks, which are kept as text")
    notes += tally(doubtful, "row", "with a quoted cell over several lines, which may hide a row")


def _could_be_rows(first: str, last: str, separator: str, cells: list[str]) -> bool:
    """Whether the lines that one quoted cell joins would each make a row."""
    if separator == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
        return True
    first_cells, last_cells = split_line(first, separator), split_line(last, separator)
    if len(first_cells) != len(last_cells) or len(first_cells) < len(cells):
        return False
    # In prose, commas alone are no evidence. A last cell with no space before it is.
    return any(
        re.search(rf"[{separator}]\S[^{separator}\n]*\n|\n[^{separator}\n]*[{separator}]\S", cell)
        for cell in cells
    )


def _swallows_codes(first: str, separator: str, cells: list[str]) -> bool:
    """Whether a row's first line has codes in a cell of their own, which the quotes would hide."""
    quoted = next(i for i, cell in enumerate(cells) if "\n" in cell or i == len(cells) - 1)
    return not is_codes(cells[quoted]) and any(map(is_codes, split_line(first, separator)[quoted:]))

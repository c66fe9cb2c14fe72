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


def _forgiving(lines: Sequence[str], separator: str, at: int) -> tuple[int, list[str]]:
    """One of `_records`, or else the line as it stands."""
    try:
        return next(_records(lines, separator, at))
    except csv.Error:
        return at + 1, split_line(lines[at], separator)


def skim(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """The rows, forgiving every fault, in which to look for the header."""
    at = 0
    while at < len(lines):
        end, cells = _forgiving(lines, separator, at)
        yield at + 1, cells
        at = end


def read_below(
    lines: Sequence[str], separator: str, header: Row, notes: list[str]
) -> Iterator[Row]:
    """The rows below the header. No stray quotation mark may join two of them in silence."""
    at, width = _forgiving(lines, separator, header[0] - 1)[0], len(header[1])
    literal, doubtful = [], []
    while at < len(lines):
        try:
            for end, cells in _records(lines, separator, at):
                if _hides_cells(lines[at:end], separator, cells, width):
                    raise csv.Error(f"it closes in line {end}, some cells later")
                if end > at + 1 and _could_be_rows(lines[at:end], separator, cells):
                    doubtful.append(f"line {at + 1}")
                yield at + 1, cells
                at = end
        except csv.Error as error:
            # Programs that write tabs often quote nothing. With other separators, they must.
            cells = split_line(lines[at], separator)
            if separator == "\t" and len(cells) < width:
                cells = [cell.strip() for cell in lines[at].split("\t")]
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


def _hides_cells(lines: Sequence[str], separator: str, cells: list[str], width: int) -> bool:
    """Whether two stray quotation marks have been taken for a pair."""
    if len(lines) == 1 and len(cells) >= width:
        return False
    if separator == "\t" and all(line.count("\t") == width - 1 for line in lines if line != "\n"):
        return any("\t" in cell for cell in cells)
    return _could_be_rows(lines, separator, cells) and any(
        not is_codes(cell) and any(map(is_codes, re.split(f"[\n{separator}]", cell)))
        for cell in cells
        if "\n" in cell
    )


def _could_be_rows(lines: Sequence[str], separator: str, cells: list[str]) -> bool:
    """Whether the lines that one quoted cell joins would each make a row."""
    joined = [cell for cell in cells if "\n" in cell and separator in cell]
    if separator == "\t" or not joined:
        return bool(joined)
    first, last = split_line(lines[0], separator), split_line(lines[-1], separator)
    # In prose, a comma has a space after it.
    is_tight = any(re.search(rf"[{separator}]\S", cell) for cell in joined)
    return is_tight and len(first) == len(last) >= len(cells)

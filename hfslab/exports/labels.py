"""Reading the cells of labels that are not patent codes."""

import ast
import re
from contextlib import suppress
from itertools import chain

from hfslab.exports.cells import without_point
from hfslab.exports.codes import EMPTY
from hfslab.exports.notes import examples, tally
from hfslab.exports.table import Table

#: What else may stand between two labels, if the column bears it out.
_DOUBTFUL_SEPARATORS = {"|": "bars", ",": "commas", " ": "spaces"}
#: What stands between the levels of a path.
_STEP = re.compile("/|>|::|→")


def read_levels(table: Table, columns: list[int]) -> list[list[str]]:
    """Each row's one label, from a column for each level."""
    labels = []
    for (line, _), *cells in zip(table.rows, *map(table.column, columns), strict=True):
        # A slash in a class's name would pass for a level. The division slash looks the same.
        levels = [_clean(cell).replace("/", "∕") for cell in cells]
        while levels and not levels[-1]:
            levels.pop()
        if not all(levels):
            raise ValueError(
                f"the row at line {line} has a class below a blank in "
                f"{table.name(columns[levels.index('')])}: fill in every level above it"
            )
        labels.append(["/".join(levels)] if levels else [])
    return labels


def read_labels(table: Table, columns: list[int], separator: str | None) -> list[list[str]]:
    """Each row's labels, from all these columns."""
    rows: list[list[str]] = [[] for _ in table.rows]
    for at in columns:
        pieces = [_split(cell, separator) for cell in table.column(at)]
        if separator is None:
            pieces = _split_further(pieces, table.notes)
        for row, found in zip(rows, pieces, strict=True):
            row += found
    return [list(dict.fromkeys(row)) for row in rows]


def _clean(label: str) -> str:
    label = without_point(" ".join(label.split()))
    return "" if label.casefold() in EMPTY else label


def _split(cell: str, separator: str | None) -> list[str]:
    pieces = [cell]
    if separator:
        pieces = cell.split(separator)
    elif separator is None:
        pieces = re.split(r"(?<!&amp)[;\n\r]", cell)
        if re.fullmatch(r"[\[({][\d,\s]*[\])}]", cell):
            pieces = re.findall(r"\d+", cell)
        elif re.fullmatch(r"""(?s)[\[({]\s*["'].*["'],?\s*[\])}]""", cell):
            # NumPy prints a list with no commas between its items.
            with suppress(ValueError, SyntaxError, TypeError):
                pieces = list(map(str, ast.literal_eval(re.sub(r"'\s+'", "', '", cell))))
    return list(filter(None, map(_clean, pieces)))


def _split_further(rows: list[list[str]], notes: list[str]) -> list[list[str]]:
    """Split at a bar, a comma or a space, if the parts mostly look like the column's labels."""
    for separator, name in _DOUBTFUL_SEPARATORS.items():
        labels = dict.fromkeys(chain.from_iterable(rows))
        parts = {label: _split(label, separator) for label in labels if separator in label}
        lists = _lists_among(parts, labels.keys() - parts.keys())
        # A slash may be part of a name, but a path with arrows can be split only at a new top.
        doubtful = [label for label in parts if not _STEP.search(label.replace("/", ""))]
        if 2 * len(lists) > len(parts):
            notes.append(
                f"Labels are split at {name}{examples(lists)}: label_separator='' keeps them whole."
            )
            rows = [[part for label in row for part in parts.get(label, [label])] for row in rows]
        elif lists or doubtful and separator != " ":
            notes.append(
                f"Labels are not split at {name}{examples(lists or doubtful)}: "
                f"label_separator={separator!r} splits them."
            )
    return rows


def _lists_among(parts: dict[str, list[str]], alone: set[str]) -> list[str]:
    """The cells whose every part is a label elsewhere, or is built like one."""
    tops = {_STEP.split(label)[0].strip() for label in [*parts, *alone]}

    def is_label(part: str) -> bool:
        top, *below = _STEP.split(part)
        is_path = bool(below) and top.strip() in tops
        return part in alone or is_path or bool(re.fullmatch(r"\S+[/.]\S+", part))

    return [cell for cell, found in parts.items() if len(found) > 1 and all(map(is_label, found))]


def doubts(rows: list[list[str]]) -> list[str]:
    """Notes on labels that were probably not meant as they have been read."""
    first: dict[str, str] = {}
    labels = dict.fromkeys(chain.from_iterable(rows))
    twins = [x for x in labels if first.setdefault(x.casefold().replace(" ", ""), x) != x]
    tops = {row[0].partition("/")[0] for row in rows if row}
    tails = [x for row in rows for x in row[1:] if "/" in row[0] and "/" not in x and x not in tops]
    return [
        *tally(twins, "label", "kept apart from another that differs only in case or spacing"),
        *tally(tails, "label", "with no path, which label_separator='' may join to the one before"),
    ]

"""Reading the cells of labels that are not patent codes. A doubt is put to the user."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from itertools import chain

from hfslab.exports.codes import EMPTY
from hfslab.exports.notes import examples, tally
from hfslab.exports.table import Table

#: What stands between the levels of a path.
_STEP = re.compile("/|>|::|→")
_YES = {"1", "1.0", "1,0", "1.", "true", "yes", "x", "wahr", "ja"}
_NO = {"0", "0.0", "0,0", "0.", "false", "no", "", "falsch", "nein"}
#: Semicolons, a bar, commas and a space, also as Chinese, Japanese and Arabic write them.
_SEMICOLONS = ";；؛"
_SEPARATORS = _SEMICOLONS + "|,，、، "


def cells_of(table: Table, at: int, no_label: Collection[str] | None) -> list[str]:
    """A column's cells as they were written, but blank where they stand for no label."""
    cells = table.column(at)
    if no_label is not None:
        cells = ["" if cell in no_label else cell for cell in cells]
    elif "NA" in cells:
        raise ValueError(
            f"in {table.name(at)}, 'NA' may be a class, or may mean that there is none: "
            "no_label='' keeps it, and no_label='NA' drops it"
        )
    else:
        cells = ["" if cell.casefold() in EMPTY - {"none", "na"} else cell for cell in cells]
    # pandas writes whole numbers so, if their column has a gap.
    if all(re.fullmatch(r"(0|[1-9]\d*)\.0", cell) for cell in cells if cell):
        return [cell.removesuffix(".0") for cell in cells]
    return cells


def read_levels(table: Table, columns: dict[int, list[str]]) -> list[list[str]]:
    """Each row's one label, from the cells of a column for each level."""
    labels = []
    for (line, _), *cells in zip(table.rows, *columns.values(), strict=True):
        # A slash in a class's name would pass for a level. The division slash looks the same.
        levels = [" ".join(cell.split()).replace("/", "∕") for cell in cells]
        while levels and not levels[-1]:
            levels.pop()
        if not all(levels):
            raise ValueError(
                f"the row at line {line} has a class below a blank in "
                f"{table.name(list(columns)[levels.index('')])}: fill in every level above it"
            )
        labels.append(["/".join(levels)] if levels else [])
    return labels


def read_labels(
    table: Table, columns: dict[int, list[str]], separator: str | None
) -> list[list[str]]:
    """Each row's labels, from the cells of all these columns."""
    # A table that we saved has each document's own label, and then the list that includes it.
    is_saved = [table.header[at].casefold() for at in columns] == ["label", "labels"]
    two_values = len(set(chain(*columns.values())) - {""}) <= 2
    if len(columns) > 1 and not is_saved and (two_values or any(map(are_marks, columns.values()))):
        lists = [_marked(table, at, cells) for at, cells in columns.items()]
    elif is_saved:
        (first, own), (second, every) = columns.items()
        if separator is None and any(";" in cell for cell in every):
            separator = ";"
        lists = [_split(table, first, own, ""), _split(table, second, every, separator)]
    else:
        lists = [_split(table, at, cells, separator) for at, cells in columns.items()]
    return [list(dict.fromkeys(chain(*row))) for row in zip(*lists, strict=True)]


def are_marks(cells: list[str]) -> bool:
    """Whether a column only says yes or no."""
    return any(cells) and set(map(str.casefold, cells)) <= _YES | _NO


def _marked(table: Table, at: int, cells: list[str]) -> list[list[str]]:
    """A column of 0 and 1 marks the rows that have the label in its header."""
    if strays := [cell for cell in cells if cell.casefold() not in _YES | _NO]:
        raise ValueError(f"these columns must hold 0 and 1, but {table.name(at)} has {strays[0]!r}")
    return [[table.header[at]] if cell.casefold() in _YES else [] for cell in cells]


def _split(table: Table, at: int, cells: list[str], separator: str | None) -> list[list[str]]:
    filled = list(filter(None, cells))
    digits = [re.findall(r"[^\s,;|()\[\]'\"]+", cell.casefold()) for cell in filled]
    if digits and all(len(row) > 1 and set(row) <= _YES | _NO for row in digits):
        raise ValueError(
            f"{table.name(at)} holds lists of 0 and 1{examples(filled[:1])}, which name no class: "
            "give each class a column under its name, and list those with label_column="
        )
    if objects := [cell for cell in filled if re.match(r"""[\[\s]*\{\s*["'].*?["']\s*:""", cell)]:
        raise ValueError(
            f"{table.name(at)} holds JSON objects{examples(objects[:1])}: save just the classes' "
            "names or paths in it, with a semicolon between two"
        )
    listed = {cell: items for cell in filled if (items := _as_list(cell)) is not None}
    in_brackets = all(re.fullmatch(r"\[.*\]|\{.*\}|<.*>", cell) for cell in filled)
    if in_brackets and separator != "" and not any(listed.values()):
        listed = {cell: re.split(",|><", cell[1:-1]) for cell in filled}  # lists without quotes
    if separator is None:
        separator = _separator_in(table, at, [cell for cell in filled if cell not in listed])
    rows = []
    for cell in cells:
        if (items := listed.get(cell)) is None:
            items = re.split(f"(?<!&amp){re.escape(separator)}", cell) if separator else [cell]
        rows.append([" ".join(item.split()) for item in items if item.strip()])
    return rows


def _as_list(cell: str) -> list[str] | None:
    """The items of a cell that is a list beyond doubt: one on each line, or as Python prints it."""
    if re.fullmatch(r"(?:set)?[\[({][\d.,\s]*[\])}]", cell):
        return re.findall(r"[\d.]+", cell)
    if re.fullmatch(r"""(?s)c?[\[({]\s*["'].*["'],?\s*[\])}]""", cell):
        with suppress(ValueError, SyntaxError, TypeError):
            # A set keeps its written order, and NumPy prints no commas between the items.
            items = re.sub(r"'\s+'", "', '", cell.removeprefix("c")[1:-1])
            return list(map(str, ast.literal_eval(f"[{items}]")))
    return cell.splitlines() if "\n" in cell else None


def _separator_in(table: Table, at: int, cells: list[str]) -> str:
    """What parts the labels of a column, or "" if each cell is one. A column has one separator."""
    times = Counter(cell.replace("&amp;", "&") for cell in cells)
    if any(re.search(r";\S", cell) for cell in times):  # in a name, a space would follow it
        return ";"
    for separator in _SEPARATORS:
        if not (divided := [cell for cell in times if separator in cell]):
            continue
        share = _share_of_lists(times, separator)
        if share > 1 / 2:
            return separator
        # A name comes again and again, or is part of a path. Lists that never do show nothing.
        names = [cell for cell in divided if times[cell] > 1 or _STEP.search(cell)]
        are_names = (
            separator not in _SEMICOLONS and share < 1 / 10 and 3 * len(names) >= len(divided)
        )
        if separator == " ":  # most names have one, so we ask only if their words are labels too
            are_names = sum(set(cell.split()) <= times.keys() for cell in divided) <= max(
                len(divided) / 2, 1
            )
        if not are_names:
            raise ValueError(
                f"in {table.name(at)}, {separator!r} may stand between labels, or may be part of a "
                f"name{examples(divided)}: label_separator={separator!r} splits them, and "
                "label_separator='' keeps each cell whole"
            )
    return ""


def _share_of_lists(cells: Collection[str], separator: str) -> float:
    """Of the cells with a separator, those whose every part is shown to be a label."""
    lists = [[part.strip() for part in cell.split(separator) if part.strip()] for cell in cells]
    tops = {_STEP.split(cell)[0].strip() for cell in cells}
    places = defaultdict(list)
    for parts in lists:
        for place, part in enumerate(parts):
            places[part].append(place if len(parts) > 1 else -1)
    # In "Doors, wood" and "Chairs, wood" the parts come again too, but each in its own place.
    parts_move = separator != " " and any(len(set(found)) > 1 for found in places.values())

    def is_label(part: str) -> bool:
        top, *below = _STEP.split(part)
        is_path = bool(below and top.strip() in tops or re.fullmatch(r"\S+[/.]\S+", part))
        return is_path or parts_move and len(places[part]) > 1

    divided = [parts for parts in lists if len(parts) > 1]
    return sum(all(map(is_label, parts)) for parts in divided) / max(len(divided), 1)


def twins(rows: list[list[str]]) -> list[str]:
    """A note on the labels that differ only in case or spacing."""
    first: dict[str, str] = {}
    labels = dict.fromkeys(chain.from_iterable(rows))
    found = [x for x in labels if first.setdefault(x.casefold().replace(" ", ""), x) != x]
    return tally(found, "label", "kept apart from another that differs only in case or spacing")

"""A tree of classes from a file: parents and children, paths, or a column for each level."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice

from hfslab.exports.cells import without_point
from hfslab.exports.codes import EMPTY
from hfslab.exports.columns import choose, mostly
from hfslab.exports.delimited import Row
from hfslab.exports.headers import MAX_PREAMBLE, Header, Role, Wanted, filled, key
from hfslab.exports.labels import read_levels
from hfslab.exports.notes import DAMAGED
from hfslab.exports.sheets import Source
from hfslab.exports.table import Table, read_table
from hfslab.exports.trees import Listed, from_parents, from_paths, misspelt_parents, without_root
from hfslab.hierarchy.taxonomy import Class, Taxonomy, folded

_KINDS = ("", "class ", "category ", "node ", "child ")
_ID = Role(
    "id_column",
    (*(f"{kind}{word}" for word in ("id", "code") for kind in _KINDS), "child", "symbol", "key"),
    last_resort=("class", "category", "label", "node"),
)
_PARENT = Role("parent_column", ("parent id", "parent code", "parent", "broader"), ("parent",))
_PATH = Role("path_column", ("path", "full path", "breadcrumb", "hierarchy"), ("path",))
_NAME = Role("name_column", (*(f"{kind}name" for kind in _KINDS), "title", "preferred label"))
_DESCRIPTION = Role("description_column", ("description", "definition", "scope note"))
_ROLES = _ID, _PARENT, _PATH, _NAME, _DESCRIPTION
_ROLE_OF_LEVEL = re.compile("(?:id|code|name)$")
_LEVEL = re.compile(r"(?:(?:level|tier|l)(\d+)|((?:sub)*)(?:category|class))(?:id|code|name)?")
_SEPARATORS = ("->", ">", "»", "›", "→", "::", "|", "\\", "/", " - ", ".")
#: In a level's column, what stands for no class, or for the one in the row above.
_BLANK = EMPTY - {"none", "na"} | {'"', "〃", "ditto"}
_WORD = re.compile(r"[^\W\d]")
_FOOTER = re.compile(r"(total|exported|generated|source)\b.*[:\d]", re.IGNORECASE)
_LAYOUTS = "call its columns id and parent, or path, or level1, level2 and so on"


def read_taxonomy(
    path: Source,
    *,
    id_column: str | None = None,
    parent_column: str | None = None,
    path_column: str | None = None,
    level_columns: Sequence[str] | None = None,
    name_column: str | None = None,
    description_column: str | None = None,
    separator: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
) -> Taxonomy:
    """Read a tree of classes, with their names and descriptions if it has them.

    The file is a table in any format that `read_documents` takes. It has the columns ``id`` and
    ``parent``; or a column ``path``, such as ``pets > cats``; or ``level1``, ``level2`` and so on.
    ``name`` and ``description`` are optional. A cycle, or a second or unknown parent, is refused.

    Parameters
    ----------
    path : str, path or binary file
    id_column, parent_column, path_column, level_columns, name_column, description_column
        For columns that are called something else.
    separator : str, optional
        Between the levels of a path. By default it is told from the paths.
    encoding, sheet : str
        As in `read_documents`.

    Returns
    -------
    Taxonomy
        A function from a label to its path, which serves wherever a hierarchy does.
    """
    given = [id_column, parent_column, path_column, name_column, description_column]
    named = [*filter(None, given), *(level_columns or [])]
    wanted = _Layout("class name", _ROLES, named, lambda cell: False, "id, parent, name")
    table = read_table(path, wanted, encoding, sheet)
    if any(DAMAGED in cell for _, cells in table.rows for cell in cells):
        raise ValueError(f"the taxonomy is not {encoding}: save it as UTF-8, or give encoding=")
    last = table.rows[-1][1]
    if _FOOTER.match(last[0]) and not any(last[1:]) and len(table.header) > 1:
        table.notes.append(f"The last row, {table.rows.pop()[1][0]!r}, is left out.")
    if not any(map(wanted.knows, table.header)):
        _give_a_header(table)
    ids, parents, paths, names, descriptions = map(choose, [table] * len(given), _ROLES, given)
    levels = list(map(table.find, level_columns or []))
    if not levels and parents is None and paths is None:
        levels = _level_columns(table, besides=[ids, names, descriptions])

    def column(at: int | None) -> list[str]:
        if at is None or at in levels or levels and _LEVEL.fullmatch(key(table.header[at])):
            return [""] * len(table.rows)
        return _cells(table, at)

    lines = [line for line, _ in table.rows]
    rows = list(map(Listed, lines, column(ids), column(names), column(descriptions)))
    if levels:
        classes = _from_levels(table, rows, levels)
    elif parents is not None:
        rows = [row._replace(id=row.id or row.name) for row in rows]
        classes = from_parents(rows, column(parents))
        table.notes += misspelt_parents(rows, classes)
    else:
        unknown = [at for at, name in enumerate(table.header) if name and not wanted.knows(name)]
        if paths is None and (unknown or ids is None):
            raise table.refusal(f"no column says where a class lies in the tree: {_LAYOUTS}")
        written = column(ids if paths is None else paths)
        classes = from_paths(rows, written, separator or _separator_in(written))
    classes = without_root(classes)
    if notes := [*table.notes, *table.outside, *_notes_on_shape(classes)]:
        warnings.warn(" ".join(notes), stacklevel=2)
    return Taxonomy(classes)


def _cells(table: Table, at: int) -> list[str]:
    return [" ".join(without_point(cell).split()) for cell in table.column(at)]


def _notes_on_shape(classes: Sequence[Class]) -> list[str]:
    tops = [each.name or each.symbol for each in classes if len(each.path) == 1]
    if len(tops) == len(classes):
        return [f"This taxonomy has one level. If it has more, {_LAYOUTS}."]
    if len(tops) == 1:
        return [f"Every class lies under {tops[0]!r}, so every answer is right at level 1."]
    return []


def _from_levels(table: Table, rows: Sequence[Listed], levels: Sequence[int]) -> list[Class]:
    """A level's names may stand in a column of their own, such as "Level 1 name"."""
    cells = {
        at: ["" if cell.casefold() in _BLANK else cell for cell in table.column(at)]
        for at in levels
    }
    paths = ["".join(row) for row in read_levels(table, cells)]
    names = {}
    for depth, at in enumerate(levels, 1):
        level = _ROLE_OF_LEVEL.sub("", key(table.header[at]))
        if (named := table.first_of(f"{level}name", level)) is None or named in levels:
            continue
        for path, name in zip(paths, _cells(table, named), strict=True):
            if name and len(steps := [*map(folded, path.split("/"))]) >= depth:
                names[tuple(steps[:depth])] = name
    return [
        each._replace(name=names.get(tuple(folded(str(step)) for step in each.path), each.name))
        for each in from_paths(rows, paths, "/")
    ]


class _Layout(Wanted):
    """A class may be called anything, so the header is the first row with most of our names."""

    def knows(self, name: str) -> bool:
        is_named = key(name) in map(key, self.named)
        return bool(is_named or _LEVEL.fullmatch(key(name)) or self.arguments([name]))

    def find_header(self, rows: Iterable[Row]) -> Header | None:
        top = [row for row in islice(rows, MAX_PREAMBLE) if any(row[1])]
        candidates = []
        for line, cells in top:
            alike = sum(len(other) == len(cells) for below, other in top if below > line)
            exact = [
                c for c in cells if self.arguments([c], exactly=True) or _LEVEL.fullmatch(key(c))
            ]
            named = self._named(cells) + len(exact) * (2 * alike > len(top) - 4)
            candidates.append(Header(named, True, alike, len(exact), filled(cells), (line, cells)))
        return max(candidates, key=lambda header: header[:-1], default=None)


def _give_a_header(table: Table) -> None:
    """A file that starts with its data has paths, or parents, which repeat, and children."""
    columns = [[name, *table.column(at)] for at, name in enumerate(table.header)]
    repeats = [len(set(cells)) < len(cells) for cells in columns]
    below = {cell for _, cells in table.rows for cell in cells}
    first = table.header[0]
    if len(columns) == 1 and (_separator_in([first]) or any(c.startswith(first) for c in below)):
        header = ["path"]
    elif len(columns) == 2 and sum(repeats) == 1 and below & set(table.header):
        header = ["parent" if is_repeated else "id" for is_repeated in repeats]
    else:
        raise table.refusal(f"this does not say what its columns hold: {_LAYOUTS}")
    table.rows.insert(0, (table.line, table.header))
    table.header = header


def _level_columns(table: Table, besides: Sequence[int | None]) -> list[int]:
    """Those called level1 and level2, or category and subcategory, top first."""
    ranked, others = [], []
    for at, name in enumerate(table.header):
        if match := _LEVEL.fullmatch(key(name)):
            rank = int(match[1]) if match[1] else len(match[2])
            is_code = key(name).endswith(("id", "code"))
            ranked.append((rank, not is_code, key(name).endswith("name"), at))
        elif at not in besides and mostly(table, at, _WORD.search):
            others.append(at)
    first_of_rank = {rank: at for rank, *_, at in sorted(ranked, reverse=True)}
    if len(levels := [*reversed(first_of_rank.values())]) < 2:
        return []
    paths = list(zip(*map(table.column, levels), strict=True))
    are_numbered = re.search(r"\d", table.header[levels[0]])
    for at in others:
        tells_apart = len(set(zip(paths, table.column(at), strict=True))) > len(set(paths))
        if tells_apart or not are_numbered:
            raise table.refusal(
                f"{table.name(at)} may be a level too: call the levels level1, level2 and so on, "
                "and leave out any other column that tells their rows apart"
            )
    if others:
        table.notes.append(f"The levels are {table.names(levels)}, and not {table.names(others)}.")
    return levels


def _separator_in(paths: Sequence[str]) -> str:
    """The first of ours that many paths hold. A name may have a slash, but seldom an arrow."""
    counts = {mark: sum(mark in path for path in paths) for mark in _SEPARATORS}
    counts["."] = sum(bool(re.search(r"\w\.\w", path)) for path in paths)
    return next((mark for mark, n in counts.items() if 3 * n >= max(*counts.values(), 1)), "")

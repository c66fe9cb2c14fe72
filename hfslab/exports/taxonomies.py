"""A tree of classes from a file: parents and children, paths, or a column for each level."""

import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from hfslab.exports.cells import without_point
from hfslab.exports.columns import choose
from hfslab.exports.delimited import Row
from hfslab.exports.headers import MAX_PREAMBLE, Header, Role, Wanted, filled, key
from hfslab.exports.labels import read_levels
from hfslab.exports.notes import DAMAGED
from hfslab.exports.sheets import Source
from hfslab.exports.table import Table, read_table
from hfslab.hierarchy.taxonomy import Class, Taxonomy

MAX_LEVELS = 30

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
_LEVEL = re.compile(r"(?:level|tier|l)(\d+)|((?:sub)*)(?:category|class)")
_SEPARATORS = ("->", ">", "::", "|", "\\", "/", ".")
#: What a top class has in place of a parent, unless a class is called so.
_NO_PARENT = {"", "-", "0", "-1", "none", "null", "nan", "na", "n/a", "root"}
_LAYOUTS = "call its columns id and parent, or path, or level1, level2 and so on"


class _Listed(NamedTuple):
    """What a row says of its class."""

    line: int
    id: str
    name: str
    description: str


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
    wanted = _Layout("class", _ROLES, named, lambda cell: False, "id, parent, name")
    table = read_table(path, wanted, encoding, sheet)
    if any(DAMAGED in cell for _, cells in table.rows for cell in cells):
        raise ValueError(f"the taxonomy is not {encoding}: save it as UTF-8, or give encoding=")
    if not any(map(wanted.knows, table.header)):
        _give_a_header(table)
    ids, parents, paths, names, descriptions = map(choose, [table] * len(given), _ROLES, given)
    if parents is None and path_column is None and paths is None:
        levels = list(map(table.find, level_columns or [])) or _level_columns(table)
    else:
        levels = list(map(table.find, level_columns or []))

    def column(at: int | None) -> list[str]:
        cells = [""] * len(table.rows) if at is None or at in levels else table.column(at)
        return [" ".join(without_point(cell).split()) for cell in cells]

    lines = [line for line, _ in table.rows]
    rows = list(map(_Listed, lines, column(ids), column(names), column(descriptions)))
    if levels:
        joined = read_levels(table, {at: table.column(at) for at in levels})
        classes = _from_paths(rows, ["".join(row) for row in joined], "/")
    elif parents is not None:
        classes = _from_parents(
            [row._replace(id=row.id or row.name) for row in rows], column(parents)
        )
    else:
        unknown = [at for at, name in enumerate(table.header) if name and not wanted.knows(name)]
        if paths is None and (unknown or ids is None):
            raise table.refusal(f"no column says where a class lies in the tree: {_LAYOUTS}")
        written = column(ids if paths is None else paths)
        classes = _from_paths(rows, written, separator or _separator_in(written))
    if max(len(each.path) for each in classes) == 1:
        warnings.warn(f"This taxonomy has one level. If it has more, {_LAYOUTS}.", stacklevel=2)
    return Taxonomy(classes)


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


def _level_columns(table: Table) -> list[int]:
    """Those called level1 and level2, or category and subcategory, top first."""
    found = []
    for at, name in enumerate(table.header):
        if match := _LEVEL.fullmatch(key(name)):
            found.append((int(match[1]) if match[1] else len(match[2]), at))
    return [at for _, at in sorted(found)] if len(found) > 1 else []


def _separator_in(paths: Sequence[str]) -> str:
    """The first of ours that many paths hold. A name may have a slash, but seldom an arrow."""
    counts = {mark: sum(mark in path for path in paths) for mark in _SEPARATORS}
    counts["."] = sum(bool(re.search(r"\w\.\w", path)) for path in paths)
    return next((mark for mark, n in counts.items() if 3 * n >= max(*counts.values(), 1)), "")


def _from_paths(rows: Sequence[_Listed], paths: Sequence[str], separator: str) -> list[Class]:
    """A class that has no row of its own is known from the paths below it."""
    classes: dict[tuple[str, ...], Class] = {}
    spelt: dict[tuple[str, ...], tuple[str, ...]] = {}  # as first written, by lower case
    listed: dict[tuple[str, ...], _Listed] = {}
    between = f" {separator} " if any(f" {separator} " in path for path in paths) else separator
    for row, written in zip(rows, paths, strict=True):
        steps = [step.strip() for step in (written.split(separator) if separator else [written])]
        if not any(steps) or len(steps) > MAX_LEVELS:
            raise ValueError(f"line {row.line} needs a path of 1 to {MAX_LEVELS} levels")
        path: tuple[str, ...] = ()
        for step in filter(None, steps):
            path = spelt.setdefault((*path, step.casefold()), (*path, step))
            classes.setdefault(path, Class(path, between.join(path), step.replace("∕", "/")))
        if listed.setdefault(path, row)[1:] != row[1:]:
            raise _twice(written, listed[path], row)
        symbol, name = row.id or classes[path].symbol, row.name or classes[path].name
        classes[path] = Class(path, symbol, name, row.description)
    owners: dict[str, Class] = {}
    for each in classes.values():
        if (other := owners.setdefault(each.symbol, each)) is not each:
            places = " and ".join(repr(between.join(map(str, one.path))) for one in (other, each))
            raise ValueError(f"{each.symbol!r} is the id of two classes, {places}: change one")
    return list(classes.values())


def _from_parents(rows: Sequence[_Listed], parents: Sequence[str]) -> list[Class]:
    listed: dict[str, _Listed] = {}
    for row in rows:
        if not row.id:
            raise ValueError(f"line {row.line} has no id: each class needs one, or else a name")
        listed.setdefault(row.id, row)
    spellings: dict[str, set[str]] = {}
    for row in listed.values():
        for spelling in (row.id, row.name):
            spellings.setdefault(spelling.casefold(), set()).add(row.id)

    def meant(parent: str) -> str:
        fitting = spellings.get(parent.casefold(), set()) if parent else set()
        if parent in listed or len(fitting) == 1:
            return parent if parent in listed else min(fitting)
        return "" if parent.casefold() in _NO_PARENT else parent

    parent_of: dict[str, str] = {}
    parents = list(map(meant, parents))
    lists_its_top = not all(parents)
    for row, parent in zip(rows, parents, strict=True):
        if (first := parent_of.setdefault(row.id, parent)) != parent:
            raise ValueError(
                f"{row.id!r} has two parents, {first or None!r} in line {listed[row.id].line} and "
                f"{parent or None!r} in line {row.line}: keep one, or give each class its own id"
            )
        if listed[row.id][1:] != row[1:]:
            raise _twice(row.id, listed[row.id], row)
        if parent and parent not in listed and lists_its_top:
            raise ValueError(
                f"the parent of {row.id!r}, in line {row.line}, is {parent!r}, which is no one "
                "class of the file: mend it, or add a row for it"
            )
    tops = [name for name in listed if not parent_of[name]]
    # One root above everything is no class: every answer would earn credit for it.
    root = tops[0] if len(tops) == 1 and key(tops[0]) in _NO_PARENT | {"all", "top"} else None
    classes = {}
    for name in [*listed, *(parent for parent in parents if parent and parent not in listed)]:
        path = tuple(step for step in _path_to(name, parent_of) if step != root)
        row = listed.get(name, _Listed(0, name, "", ""))
        classes[name] = Class(path, name, row.name, row.description)
    return [each for each in classes.values() if each.path]


def _path_to(name: str, parent_of: dict[str, str]) -> list[str]:
    upwards = [name]
    while parent := parent_of.get(upwards[-1]):
        if parent in upwards:
            cycle = " > ".join(reversed([*upwards[upwards.index(parent) :], parent]))
            raise ValueError(f"the taxonomy has a cycle, {cycle}: a top class has a blank parent")
        if len(upwards) == MAX_LEVELS:
            raise ValueError(f"{name!r} lies more than {MAX_LEVELS} levels down")
        upwards.append(parent)
    return upwards[::-1]


def _twice(name: str, first: _Listed, second: _Listed) -> ValueError:
    return ValueError(f"lines {first.line} and {second.line} say different things of {name!r}")

"""From the rows of a taxonomy's file to its classes, by their paths or by their parents."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from hfslab.exports.codes import EMPTY
from hfslab.hierarchy.taxonomy import Class, folded

MAX_LEVELS = 30
#: What a top class has in place of a parent, unless a class is called so.
_NO_PARENT = EMPTY | {"0", "-1", "root"}
#: What a root is called that stands for everything.
_EVERYTHING = _NO_PARENT - {""} | {"all", "top", "home"}
#: A larger tree is not searched for misspelt parents.
_MOST_COMPARED = 1_000_000  # pairs of ids


class Listed(NamedTuple):
    """What a row says of its class."""

    line: int
    id: str
    name: str
    description: str


def from_paths(rows: Sequence[Listed], paths: Sequence[str], separator: str) -> list[Class]:
    """A class that has no row of its own is known from the paths below it."""
    classes: dict[tuple[str, ...], Class] = {}
    spelt: dict[tuple[str, ...], tuple[str, ...]] = {}  # as first written, by lower case
    listed: dict[tuple[str, ...], Listed] = {}
    between = f" {separator} " if any(f" {separator} " in path for path in paths) else separator
    for row, written in zip(rows, paths, strict=True):
        steps = [step.strip() for step in (written.split(separator) if separator else [written])]
        if not any(steps) or len(steps) > MAX_LEVELS:
            raise ValueError(f"line {row.line} needs a path of 1 to {MAX_LEVELS} levels")
        path: tuple[str, ...] = ()
        for step in filter(None, steps):
            path = spelt.setdefault((*path, folded(step)), (*path, step))
            classes.setdefault(path, Class(path, between.join(path), step.replace("∕", "/")))
        if listed.setdefault(path, row)[1:] != row[1:]:
            raise _twice(written, listed[path], row)
        symbol, name = row.id or classes[path].symbol, row.name or classes[path].name
        classes[path] = Class(path, symbol, name, row.description)
    owners: dict[str, Class] = {}
    for each in classes.values():
        if (other := owners.setdefault(each.symbol.replace("∕", "/"), each)) is not each:
            places = " and ".join(repr(between.join(map(str, one.path))) for one in (other, each))
            raise ValueError(f"{each.symbol!r} is the id of two classes, {places}: change one")
    return list(classes.values())


def from_parents(rows: Sequence[Listed], parents: Sequence[str]) -> list[Class]:
    listed: dict[str, Listed] = {}
    for row in rows:
        if not row.id:
            raise ValueError(f"line {row.line} has no id: each class needs one, or else a name")
        listed.setdefault(row.id, row)
    spellings: dict[str, set[str]] = {}
    for row in listed.values():
        for spelling in (row.id, row.name):
            spellings.setdefault(folded(spelling), set()).add(row.id)

    def meant(parent: str) -> str:
        fitting = spellings.get(folded(parent), set()) if parent else set()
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
    classes = []
    for name in dict.fromkeys([*listed, *filter(None, parents)]):
        row = listed.get(name, Listed(0, name, "", ""))
        classes.append(Class(tuple(_path_to(name, parent_of)), name, row.name, row.description))
    return classes


def without_root(classes: list[Class]) -> list[Class]:
    """One root that stands for everything is no class: every answer would earn credit for it."""
    root, *other_tops = [each for each in classes if len(each.path) == 1]
    names = {str(root.path[0]).casefold(), root.name.casefold()}
    is_everything = names & _EVERYTHING or any(name.startswith("all ") for name in names)
    if other_tops or not is_everything or len(classes) == 1:
        return classes
    return [each._replace(path=each.path[1:]) for each in classes if each is not root]


def misspelt_parents(rows: Sequence[Listed], classes: Sequence[Class]) -> list[str]:
    """Notes on top classes that have no row, and are spelt nearly as a class elsewhere is."""
    listed = {row.id for row in rows}
    tops = [each for each in classes if each.symbol not in listed and each.symbol.isalpha()]
    notes = []
    for top in tops if len(tops) * len(classes) <= _MOST_COMPARED else []:
        elsewhere = [each.symbol for each in classes if each.path[0] != top.symbol]
        if near := get_close_matches(top.symbol, elsewhere, n=1, cutoff=0.8):
            notes.append(f"The parent {top.symbol!r} is read as a top class. Is it {near[0]!r}?")
    return notes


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


def _twice(name: str, first: Listed, second: Listed) -> ValueError:
    return ValueError(f"lines {first.line} and {second.line} say different things of {name!r}")

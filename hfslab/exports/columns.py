"""Choosing the columns of ids and texts, by their cells as well as by their headers."""

import re
from collections.abc import Callable, Sequence

from hfslab.exports.cells import without_point
from hfslab.exports.codes import EMPTY
from hfslab.exports.headers import Role, words
from hfslab.exports.table import Table

_ENGLISH = {"en", "eng", "english", "translated", "translation", "英文", "英语"}
FAMILY = Role(
    "family_column",
    ("family", "family id", "family number", "patent family")
    + tuple(f"{kind} family id" for kind in ("simple", "docdb", "inpadoc", "dwpi")),
)
_SAMPLE = 500
_ADDRESS_OR_NUMBER = re.compile(r"(?<![!-~])[!-~]*[/@\d][!-~]*")


def as_list(names: str | Sequence[str] | None) -> list[str]:
    """An argument that names no column, one or several."""
    return [names] if isinstance(names, str) else list(names or [])


def ranks(table: Table, role: Role) -> dict[int, int]:
    """The columns whose header fits a role, with their ranks, best first."""
    found = {
        at: rank for at, name in enumerate(table.header) if (rank := role.rank(name)) is not None
    }
    return dict(sorted(found.items(), key=lambda item: item[1]))


def sample(table: Table, at: int) -> list[str]:
    """Some of a column's cells that hold a value, from all along it."""
    cells = [cell for cell in table.column(at) if len(cell) > 5 or cell.casefold() not in EMPTY]
    return cells[:: len(cells) // _SAMPLE + 1]


def mostly(table: Table, at: int, test: Callable[[str], object]) -> bool:
    """Whether most of a column's values pass a test."""
    cells = sample(table, at)
    return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)


def tie(table: Table, columns: Sequence[int], role: Role) -> ValueError:
    """The refusal to choose between columns that fit equally."""
    what = role.argument.removesuffix("_column")
    return table.refusal(
        f"the columns {table.names(columns)} could each hold the {what}: rename one, or name the "
        f"{what} column with {role.argument}="
    )


def choose(table: Table, role: Role, name: str | None = None) -> int | None:
    """The column of that name, or else the best that fits the role and is not empty."""
    if name is not None:
        return table.find(name)
    found = {at: rank for at, rank in ranks(table, role).items() if sample(table, at)}
    return _only(table, role, list(found), found.__getitem__) if found else None


def _only(table: Table, role: Role, columns: list[int], rank: Callable[[int], object]) -> int:
    """The first of the columns, unless another ranks the same and holds something else."""
    best = [at for at in columns if rank(at) == rank(columns[0])]
    if any(table.column(at) != table.column(best[0]) for at in best[1:]):
        raise tie(table, best, role)
    return best[0]


def names_in(table: Table, at: int) -> list[str | None]:
    """A column of ids or families, with None for a cell that has none."""
    return [None if cell.casefold() in EMPTY else without_point(cell) for cell in table.column(at)]


def latin_share(cells: list[str]) -> float:
    """The share of texts that are mostly in the Latin alphabet, as English is."""

    def is_latin(text: str) -> bool:
        return 2 * len(re.findall("[A-Za-z]", text)) > sum(map(str.isalpha, text))

    return sum(is_latin(cell[:200]) for cell in cells) / max(len(cells), 1)


def read_texts(
    table: Table, role: Role, names: Sequence[str], read: Callable[[str], str]
) -> tuple[list[str], list[int]]:
    """Each row's text for a role, and the columns that it is from.

    Named columns are joined. Otherwise English wins, since we read it best, and the plain
    column fills its gaps. Any other column that could have been meant is noted.
    """
    if names:
        columns = list(map(table.find, names))
        rows = zip(*map(table.column, columns), strict=True)
        return [" ".join(filter(None, map(read, row))) for row in rows], columns

    rank = ranks(table, role)
    samples = {at: list(filter(None, map(read, sample(table, at)))) for at in rank}
    fitting = [at for at in rank if any(char.isalpha() for cell in samples[at] for char in cell)]
    fitting = [at for at in fitting if not role.is_last_resort(table.header[at])] or fitting
    if not fitting:
        return [*map(read, table.column(min(rank)))] if rank else [""] * len(table.rows), [*rank]

    def preference(at: int) -> tuple[float, bool, int]:
        marked = bool(words(table.header[at]) & _ENGLISH)
        return -round(4 * latin_share(samples[at])), not marked, rank[at]

    best, plain = _only(table, role, sorted(fitting, key=preference), preference), fitting[0]
    table.used.add(best)
    texts = list(map(read, table.column(best)))
    what = role.argument.removesuffix("_column")
    source = table.name(best)
    if best != plain and not all(texts):
        texts = [text or read(cell) for text, cell in zip(texts, table.column(plain), strict=True)]
        source += f" (or {table.name(plain)}, where that is blank)"
    if others := [at for at in fitting if table.column(at) != table.column(best)]:
        table.outside.append(
            f"The {what} is from {source}, not {table.names(others)}: {role.argument}= chooses."
        )
    return texts, fitting


def prose_columns(table: Table, besides: Sequence[int], length: int) -> list[int]:
    """The columns whose cells mostly have `length` words or more. A URL has none."""

    def is_prose(cell: str) -> bool:
        text = _ADDRESS_OR_NUMBER.sub("", cell[:2000])
        return len(re.findall(r"[\u3040-\u9fff]{3}|[^\W\d_]\S{2,}", text)) >= length

    columns = range(len(table.header))
    return [at for at in columns if at not in besides and mostly(table, at, is_prose)]

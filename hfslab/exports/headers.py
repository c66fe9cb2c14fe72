"""Telling a header from the rows above and below it, and what each of its names may mean."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from statistics import median
from typing import NamedTuple

from hfslab.exports.delimited import Row

#: How far down the header may be.
MAX_PREAMBLE = 100
#: As many as Excel has.
MAX_COLUMNS = 16_384

_NOT_CONTENT = {"count", "version", "date", "length", "sequence", "has", "url", "link", "附图"}


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A header's letters and digits, which are all that count."""
    return re.sub(r"[\W_]+", "", name.casefold())


@lru_cache(maxsize=4096)
def words(name: str) -> frozenset[str]:
    """A header's Latin words. Chinese has no spaces, so each pair of characters counts as one."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", spaced)
    found = re.findall(r"[a-zà-ÿ]+", spaced)
    return frozenset(found + pairs if len(found) < 6 and len(name) < 80 else ())


@dataclass(frozen=True)
class Role:
    """What a column may be for, and the headers that say so."""

    #: The reader's argument that names such a column.
    argument: str
    #: The headers that fill the role, best first.
    names: Sequence[str]
    #: Failing those, any header with one of these, such as "Main IPC" or "Abstract (English)".
    words: Sequence[str] = ()
    #: Failing those too, headers that might just as well stand over the user's own notes.
    last_resort: Sequence[str] = ()

    @cached_property
    def _ranks(self) -> dict[str, int]:
        names = dict.fromkeys(map(key, [*self.names, "", *self.last_resort]))
        return {name: rank for rank, name in enumerate(names)}

    def rank(self, name: str) -> int | None:
        """How well a header fills the role, 0 being best, or None if it does not."""
        if len(name) > 80 or not key(name):
            return None
        if self.knows(name):
            return self._ranks[key(name)]
        found = words(name)
        of_language = found & {"language", "lang"} and "original" not in found
        fits = found & set(self.words) and not found & _NOT_CONTENT and not of_language
        return self._ranks[""] if fits else None

    def knows(self, name: str) -> bool:
        """Whether a header is one of the role's own, word for word."""
        return 0 < len(name) <= 80 and key(name) != "" and key(name) in self._ranks

    def is_last_resort(self, name: str) -> bool:
        """Whether a header should count only when there is no better one."""
        return (self.rank(name) or 0) > self._ranks[""]


class Header(NamedTuple):
    """A row that may be the header. Of two, the greater is the likelier."""

    #: How many of the caller's own column names it has.
    named: int
    #: Whether it names enough to be told from data.
    recognised: bool
    #: How far the rows below bear it out.
    support: int
    roles: int
    width: int
    row: Row


@dataclass(frozen=True)
class Wanted:
    """The kind of table that a reader is looking for."""

    noun: str
    roles: Sequence[Role]
    #: The columns that the caller named.
    named: Sequence[str]
    #: Whether a cell is data beyond doubt, as a patent code is.
    is_data: Callable[[str], bool]
    #: A header to show to someone whose file has none.
    example: str
    #: A person types in it, so it may have no rows yet, or a spare separator after some.
    is_typed: bool = False

    def arguments(self, cells: list[str], exactly: bool = False) -> set[str]:
        """The kinds of column that a row would provide if it were the header."""
        return {
            role.argument
            for role in self.roles
            for cell in cells
            if (role.knows(cell) if exactly else role.rank(cell) is not None)
        }

    def has_data(self, cells: list[str]) -> bool:
        """Whether a row has a cell that is data beyond doubt."""
        return any(map(self.is_data, cells))

    def is_header(self, cells: list[str]) -> bool:
        """Whether a row names two kinds of column, or one that the caller named."""
        if self._is_caption(cells):
            return False
        if self.has_data(cells):
            return len(self.arguments(cells, exactly=True)) > 1
        return filled(cells) > 1 and (len(self.arguments(cells)) > 1 or self._named(cells) > 0)

    def _is_caption(self, cells: list[str]) -> bool:
        """Whether a row reads like "Searched in: title, abstract"."""
        first, *rest = [cell for cell in cells if cell] or [""]
        _, colon, field = f"{first} ".partition(": ")
        leads_in = colon and (not field or self.arguments([field], exactly=True))
        return bool(leads_in) and not any(":" in cell for cell in rest)

    def _named(self, cells: list[str]) -> int:
        keys = {key(cell) for cell in cells if 0 < len(cell) < 200}
        return sum(key(name) in keys for name in self.named)

    def _likeliest(self, rows: list[list[str]]) -> int:
        """Where no row names enough: the first that names anything, or is as full as the rest."""
        usual = median(map(filled, rows))
        plain = [at for at, cells in enumerate(rows) if not self._is_caption(cells)]
        full = [at for at in plain if filled(rows[at]) > 0.6 * usual] or [0]
        named = [at for at in plain if self._named(rows[at])]
        with_a_role = [at for at in plain if self.arguments(rows[at], exactly=True)]
        if self.has_data(rows[full[0]]):  # so any header is above it, and has blank cells
            above = [at for at in plain if filled(rows[at]) > 1 or at in named + with_a_role]
            return max((at for at in above if at < full[0]), default=full[0])
        return (named or [at for at in with_a_role if at in full] or full)[0]

    def find_header(self, rows: Iterable[Row]) -> Header | None:
        """The likeliest header among the first rows, or None if all are blank.

        A row of headers can be imitated, as by "Searched in: title, abstract". What cannot is
        the data below it, so each candidate is judged by the rows between it and the next.
        """
        cut = ((line, cells[: MAX_COLUMNS + 1]) for line, cells in rows if any(cells))
        top = list(islice(cut, MAX_PREAMBLE + 20))
        if not top:
            return None
        starts: list[int] = []
        for at, (_, cells) in enumerate(top[: MAX_PREAMBLE + 1]):
            is_repeat = starts and same_names(cells, top[starts[-1]][1])
            if not is_repeat and self.is_header(cells):
                starts.append(at)
        recognised = bool(starts)
        starts = starts or [self._likeliest([cells for _, cells in top])]

        def judge(start: int, end: int) -> Header:
            cells = top[start][1]
            below = [row for _, row in top[start + 1 : end] if filled(row) > 1]
            support = sum((len(row) == len(cells)) + self.has_data(row) for row in below)
            roles, width = len(self.arguments(cells)), filled(cells)
            return Header(
                self._named(cells), recognised, support * (width > 1), roles, width, top[start]
            )

        found = list(map(judge, starts, [*starts[1:], len(top)]))
        # A repeat of the chosen header further up means that the table starts there.
        best = max(found)
        return next(header for header in found if same_names(header.row[1], best.row[1]))


def filled(cells: list[str]) -> int:
    """The number of cells that are not blank."""
    return len(cells) - cells.count("")


def same_names(cells: list[str], header: list[str]) -> bool:
    """Whether a row repeats the header."""
    return filled(cells) == filled(header) and all(
        len(cell) < 2 * len(name) + 9 and key(cell) == key(name)
        for cell, name in zip(cells, header, strict=False)
    )

"""Choosing the columns of patent codes, and accounting for those that are passed over."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

from hfslab.exports.cells import read_codes
from hfslab.exports.codes import Codes, is_codes, mentions_code, read_column
from hfslab.exports.columns import mostly, ranks, sample
from hfslab.exports.headers import Role, key
from hfslab.exports.services import SERVICES, headers
from hfslab.exports.table import Table
from hfslab.hierarchy import ipc_path

IPC_CODES = Role("code_column", headers("ipc"), words=("ipc", "ipcr"))
CPC_CODES = Role("code_column", headers("cpc"), words=("cpc",))
ANY_CODES = Role("code_column", ("labels", "label", "codes", "classifications", "classification"))
_CPC_ONLY = re.compile(r"Y|.{5}[2-9]\d{3}")
#: Headers over codes that are not the patent's own IPC.
_OTHER_CODES = re.compile(r"cit|ecla|\bfi\b|search|query", re.IGNORECASE)


def read_code_columns(table: Table, names: Sequence[str], taken: Sequence[int]) -> Codes | None:
    """Each row's codes, or None if no column is meant for them. `taken` hold ids and texts."""
    _join_parts(table)
    chooser = _Chooser(table, [at for at in range(len(table.header)) if at not in taken])
    columns = list(map(table.find, names)) or chooser.choose()
    if not columns:
        return None
    if spill := chooser.spill(columns[-1]):
        table.notes.append(f"The codes in {table.names(spill)} are joined to those before them.")
    # Columns that were named may each have a spelling of their own. A spill has its source's.
    parts = [chooser.read(at) for at in columns[:-1]] + [chooser.read(columns[-1], *spill)]
    rows = range(len(table.rows))
    symbols = [list(dict.fromkeys(s for part in parts for s in part.symbols[at])) for at in rows]
    unread = [[piece for part in parts for piece in part.unread[at]] for at in rows]
    others = [at for at in chooser.free if at not in columns + spill]
    if left := [at for at in others if _adds_codes(table.column(at), symbols)]:
        table.outside.append(
            f"The codes are from {table.names(columns)}. Those in {table.names(left)} were not "
            "read: code_column= chooses a column, or joins several."
        )
    if not any(symbols):
        table.outside.append(f"The codes were looked for in {table.names(columns)}.")
    return Codes(symbols, unread, [note for part in parts for note in part.notes])


def _adds_codes(cells: list[str], symbols: list[list[str]]) -> bool:
    """Whether a column has a code that its row's symbols neither are nor lie below."""
    for cell, row in zip(cells, symbols, strict=True):
        if mentions_code(cell):
            found, unread = read_codes(cell)
            if _classes(found) - _classes(row) or any(map(mentions_code, unread)):
                return True
    return False


def _classes(symbols: list[str], depth: int = 5) -> set[str]:
    """The classes that the symbols lie in, down to a level."""
    return {name for symbol in symbols for name in ipc_path(symbol)[:depth]}


def _extends(lists: list[list[str]], rows: list[list[str]]) -> bool:
    """Whether the lists have the rows' main groups, as a rule, and say more."""
    pairs = [(codes, row) for codes, row in zip(lists, rows, strict=True) if row]
    agreeing = sum(_classes(row, depth=4) <= _classes(codes) for codes, row in pairs)
    gain = sum(len(_classes(codes)) - len(_classes(row)) for codes, row in pairs)
    return 2 * agreeing > len(pairs) and gain > 0


def _join_parts(table: Table) -> None:
    """Add a column of whole symbols to a table that has a column for each level."""
    keys = list(map(key, table.header))
    for service in SERVICES:
        parts = list(map(key, service.parts.split("|")))
        if service.parts and set(parts) <= set(keys) and "ipc" not in keys:
            columns = [table.column(keys.index(part)) for part in parts]
            for (_, cells), section, class_, subclass, group, subgroup in zip(
                table.rows, *columns, strict=True
            ):
                cells += [""] * (len(keys) - len(cells))
                cells.append(f"{section}{class_ and class_.zfill(2)}{subclass} {group}/{subgroup}")
            table.header.append("IPC")
            return


class _Chooser:
    """Weighs the columns that are free to hold codes, reading each at most once."""

    def __init__(self, table: Table, free: list[int]) -> None:
        self.table, self.free = table, free
        self.read = cache(self._read)

    def _read(self, *columns: int) -> Codes:
        rows = zip(*map(self.table.column, columns), strict=True)
        return read_column([";".join(row) for row in rows])

    def choose(self) -> list[int]:
        """The IPC wins over the CPC, and a full list over a column that only sums it up."""
        table = self.table
        ipc, cpc, vague = (ranks(table, role) for role in (IPC_CODES, CPC_CODES, ANY_CODES))
        ipc = {at: ipc[at] for at in ipc if at not in cpc or IPC_CODES.knows(table.header[at])}
        headed = [at for at in ipc | cpc | vague if at in self.free]
        found = [at for at in self.free if at not in headed and mostly(table, at, is_codes)]
        found = [at for at in found if table.header[at] or at - 1 not in headed + found]
        symbols = {at: set(chain(*self.read(at).symbols)) for at in headed + found}

        # Grades such as A and B2 are no evidence of codes, but a subclass is.
        deep = [at for at in symbols if any(len(symbol) > 3 for symbol in symbols[at])]
        own = [at for at in deep if not _OTHER_CODES.search(table.header[at])]
        like_cpc = [at for at in deep if at in cpc or any(map(_CPC_ONLY.match, symbols[at]))]
        like_ipc = [at for at in own if at in ipc or at not in like_cpc]
        full = [at for at in deep if not self._sums_up(at, like_ipc if at in ipc else own)]
        found = [at for at in found if at in like_ipc and at in full] or found
        if rivals := [at for at in cpc if at in full]:
            vague = {}
            found = [at for at in found if at in like_ipc and self._stands_up_to(at, rivals[0])]

        for rank in (ipc, vague, dict.fromkeys(found, 0), cpc):
            if (best := self._best(rank, full)) is None:
                continue
            lack = f"{table.names(ipc)} has few IPC codes or none" if ipc else "No header says IPC"
            if rank is cpc:
                table.notes.append(f"{lack}, so the CPC column {table.name(best)} is used.")
            elif best in found:
                table.notes.append(f"{lack}, but {table.name(best)} holds codes: it is used.")
            return [best]
        shallow = [at for at in headed if symbols[at]]
        if shallow and shallow[0] not in ipc:
            table.notes.append(
                f"{table.name(shallow[0])} is read as codes, though none reaches a subclass: if "
                "they are grades of your own, name another column with code_column=."
            )
        return (shallow or headed)[:1]

    def _sums_up(self, at: int, others: list[int]) -> bool:
        """Whether a column has only the main code, or only the upper levels, of another's list."""
        rows = self.read(at).symbols
        if any(len(row) > 1 and "/" in "".join(row) for row in rows):
            return False
        return any(_extends(self.read(other).symbols, rows) for other in others if other != at)

    def _stands_up_to(self, at: int, cpc: int) -> bool:
        """Whether a column is about as full as the CPC's, and says something else."""
        symbols, rival = self.read(at).symbols, self.read(cpc).symbols
        is_full = 2 * sum(map(bool, symbols)) >= sum(map(bool, rival))
        return is_full and _adds_codes(self.table.column(at), rival)

    def _best(self, rank: dict[int, int], among: list[int]) -> int | None:
        """Of the best-ranked columns, the one that holds all that the others do."""
        columns = [at for at in rank if at in among]
        tier = [at for at in columns if rank[at] == rank[columns[0]]]
        for at in tier:
            others = (self.table.column(other) for other in tier if other != at)
            if not any(_adds_codes(cells, self.read(at).symbols) for cells in others):
                return at
        if tier:
            cause = f"the columns {self.table.names(tier)} could each hold the codes"
            raise self.table.refusal(f"{cause}: code_column= chooses one, or joins several")
        return None

    def spill(self, last: int) -> list[int]:
        """The columns without a header that a column's codes run on into."""
        spill = []
        for at in range(last + 1, len(self.table.header)):
            # pandas calls such a column "Unnamed: 5".
            if not re.fullmatch(r"(Unnamed: \d+)?", self.table.header[at]):
                break
            if mostly(self.table, at, is_codes):
                spill.append(at)
            elif sample(self.table, at):
                break
        return spill

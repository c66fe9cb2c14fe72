"""Choosing the columns of patent codes, and accounting for those that are passed over."""

import re
from collections.abc import Sequence
from functools import cache

from hfslab.exports.cells import read_codes
from hfslab.exports.codes import Codes, is_codes, mentions_code, read_column
from hfslab.exports.columns import ranks, sample, tie
from hfslab.exports.headers import Role, key
from hfslab.exports.services import SERVICES, headers
from hfslab.exports.table import Table
from hfslab.hierarchy import IPC, ipc_path

IPC_CODES = Role("code_column", headers("ipc"), words=("ipc", "ipcr"))
CPC_CODES = Role("code_column", headers("cpc"), words=("cpc",))
ANY_CODES = Role("code_column", ("labels", "label", "codes", "classifications", "classification"))


def read_code_columns(table: Table, names: Sequence[str], taken: Sequence[int]) -> Codes | None:
    """Each row's codes, or None if no column is meant for them. `taken` hold ids and texts."""
    _join_parts(table)
    chooser = _Chooser(table, [at for at in range(len(table.header)) if at not in taken])
    columns = list(map(table.find, names)) or chooser.choose()
    if not columns:
        return None
    if spill := chooser.spill(columns):
        table.notes.append(f"The codes in {table.names(spill)} are joined to those before them.")
    # Columns that were named may each have a spelling of their own. A spill has its source's.
    parts = [chooser.read(at) for at in columns[:-1]] + [chooser.read(columns[-1], *spill)]
    codes = Codes(
        [
            list(dict.fromkeys(sum(row, [])))
            for row in zip(*(p.symbols for p in parts), strict=True)
        ],
        [sum(row, []) for row in zip(*(part.unread for part in parts), strict=True)],
        [note for part in parts for note in part.notes],
    )
    others = [at for at in chooser.free if at not in columns + spill]
    if left := [at for at in others if _adds_codes(table.column(at), codes.symbols)]:
        table.outside.append(
            f"The codes are from {table.names(columns)}. Those in {table.names(left)} were not "
            "read: code_column= chooses a column, or joins several."
        )
    if not any(codes.symbols):
        table.outside.append(f"The codes were looked for in {table.names(columns)}.")
    return codes


def _adds_codes(cells: list[str], symbols: list[list[str]]) -> bool:
    """Whether a column has a code that its row's symbols neither are nor lie below."""
    for cell, row in zip(cells, symbols, strict=True):
        if mentions_code(cell):
            found, unread = read_codes(cell)
            reached = {name for symbol in row for name in ipc_path(symbol)}
            if any(ipc_path(s)[-1] not in reached for s in found) or any(
                map(mentions_code, unread)
            ):
                return True
    return False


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

    def _is_mostly_codes(self, at: int) -> bool:
        cells = sample(self.table, at)
        return 2 * sum(map(is_codes, cells)) > len(cells)

    def _is_deep(self, at: int) -> bool:
        """Whether a column has a subclass. Grades such as A and B2 are no evidence of codes."""
        return any(len(symbol) > 3 for row in self.read(at).symbols for symbol in row)

    def choose(self) -> list[int]:
        """An IPC column wins over one told by its cells alone, and that over a CPC column."""
        table = self.table
        ipc, cpc, vague = (ranks(table, role) for role in (IPC_CODES, CPC_CODES, ANY_CODES))
        ipc = {
            at: rank
            for at, rank in ipc.items()
            if at not in cpc or IPC_CODES.knows(table.header[at])
        }
        if (at := self._best(ipc, deep=True)) is not None:
            return [at]

        unknown = [at for at in self.free if at not in ipc | cpc | vague]
        unknown = list(filter(self._is_mostly_codes, unknown))
        unknown = [
            at for at in unknown if table.header[at] or at - 1 not in {*unknown, *cpc, *vague}
        ]
        from_cpc = self._best(cpc, deep=True)
        if from_cpc is not None:
            unknown = [at for at in unknown if self._could_be_ipc(at, from_cpc)]
        elif (at := self._best(vague, deep=True)) is not None:
            return [at]
        if (at := self._best(dict.fromkeys(unknown, 0), deep=True)) is not None:
            table.notes.append(f"No header says IPC, but {table.name(at)} holds codes: it is used.")
            return [at]
        if from_cpc is not None:
            lack = f"{table.names(ipc)} holds no IPC codes" if ipc else "No header says IPC"
            table.notes.append(f"{lack}, so the CPC column {table.name(from_cpc)} is used.")
            return [from_cpc]

        for columns in (ipc, cpc, vague):
            if (at := self._best(columns, deep=False)) is not None:
                if columns is not ipc:
                    table.notes.append(
                        f"{table.name(at)} is read as codes, though none reaches a subclass: if "
                        "they are grades of your own, name another column with code_column=."
                    )
                return [at]
        return [*ipc, *cpc, *vague][:1]

    def _could_be_ipc(self, at: int, cpc: int) -> bool:
        """Whether a column is about as full as the CPC's, and free of the CPC's own symbols."""
        symbols, rival = self.read(at).symbols, self.read(cpc).symbols
        distinct = {symbol for row in symbols for symbol in row}
        return (
            2 * sum(map(bool, symbols)) >= sum(map(bool, rival))
            and not any(IPC.parse(symbol, cpc=True).is_cpc_only for symbol in distinct)
            and not re.search(r"(?i)cit|ecla|\bfi\b|search|query", self.table.header[at])
            and _adds_codes(self.table.column(at), rival)
        )

    def _best(self, rank: dict[int, int], deep: bool) -> int | None:
        """Of the best-ranked columns with codes, the one that holds all that the others do."""
        for level in sorted(set(rank.values())):
            tier = [at for at in rank if rank[at] == level and at in self.free]
            tier = [
                at for at in tier if (self._is_deep(at) if deep else any(self.read(at).symbols))
            ]
            for at in tier:
                others = (self.table.column(other) for other in tier if other != at)
                if not any(_adds_codes(cells, self.read(at).symbols) for cells in others):
                    return at
            if tier:
                raise tie(self.table, tier, IPC_CODES)
        return None

    def spill(self, columns: list[int]) -> list[int]:
        """The columns without a header that the last one's codes run on into."""
        spill = []
        for at in range(columns[-1] + 1, len(self.table.header)):
            # pandas calls such a column "Unnamed: 5".
            if not re.fullmatch(r"(Unnamed: \d+)?", self.table.header[at]):
                break
            if self._is_mostly_codes(at):
                spill.append(at)
            elif sample(self.table, at):
                break
        return spill

"""For older programs: columns told by their headers alone. The readers weigh the cells too."""

from collections.abc import Sequence

from hfslab.exports.columns import ranks, tie
from hfslab.exports.headers import words
from hfslab.exports.patents import ROLES, patent_table
from hfslab.exports.table import Table


def mentioning(header: list[str], role: str) -> list[int]:
    """The columns whose header has the role's word in it."""
    fitting = sorted(ranks(Table(header), ROLES[role]))
    return [at for at in fitting if words(header[at]) & set(ROLES[role].words)]


def header_score(row: list[str], named: Sequence[str]) -> int:
    """How many of the columns that we look for a row names. The caller's own count the most."""
    header = patent_table(named).find_header([(1, row)])
    return header.roles + 10 * header.named if header and header.width > 1 else 0


def find_column(header: list[str], role: str, name: str | None = None) -> int | None:
    """The column of that name, or else the one that fills the role. Ambiguity is an error."""
    table = Table(header)
    if name is not None:
        return table.find(name)
    rank = ranks(table, ROLES[role])
    if len(best := [at for at in rank if rank[at] == min(rank.values())]) > 1:
        raise tie(table, best, ROLES[role])
    return best[0] if best else None


def listing(header: list[str]) -> str:
    """The header, for a message."""
    return f"the columns are {Table(header).listing()}"

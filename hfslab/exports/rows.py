"""Telling which patent a row belongs to. Rows are joined only on the evidence of an id."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from itertools import compress, pairwise

from hfslab.exports.cells import read_id
from hfslab.exports.codes import is_codes
from hfslab.exports.columns import choose, mostly
from hfslab.exports.headers import Role, key
from hfslab.exports.notes import count, examples, tally
from hfslab.exports.services import headers
from hfslab.exports.table import Table

ID = Role("id_column", headers("id"))
_ORDER = Role("order", headers("order"))
# An office's letters, a serial number and perhaps a kind: "US 2011/0185700 A1", "特開2011-204261".
_NUMBER = re.compile(r"(?:[A-Z]{2}[-/ ]?[A-Z]{0,2}|[\u4e00-\u9fff]{2,4})\d(?:[-/ ,]?\d){4}")
_KIND = re.compile(r"\d[- (]*[A-Z]\d?\)?$")


@dataclass
class Patent:
    """What was read from a row."""

    id: str
    title: str
    abstract: str
    labels: list[str]
    unread: list[str]
    family: str | None


def number_columns(table: Table, besides: list[int]) -> list[int]:
    """The columns of publication numbers and the like, by their values or their header."""
    return [
        at
        for at, name in enumerate(table.header)
        if at not in besides
        and (mostly(table, at, _NUMBER.match) or ID.knows(name) and key(name) != "id")
    ]


def choose_id(
    table: Table, name: str | None, numbers: list[int], has_text: list[bool]
) -> int | None:
    """The column that a name or a header points to, or else the numbers that tell most apart."""
    if (headed := choose(table, ID, name)) is not None:
        return headed
    merit = {}
    for at in numbers:
        ids = list(map(read_id, table.column(at)))
        # A number that only some patents have is something else.
        if list(compress(ids, has_text)).count("") <= sum(has_text) / 10:
            merit[at] = len(set(ids) - {""}), mostly(table, at, _KIND.search)
    if not merit:
        return None
    best = max(merit, key=merit.__getitem__)
    table.notes.append(f"The ids are the publication numbers in {table.name(best)}.")
    return best


def join_rows(table: Table, rows: list[Patent], number_at: list[int]) -> list[Patent]:
    """The table's patents: one for each row, unless it has a row for each code."""
    order_at = choose(table, _ORDER)
    places = [""] * len(rows) if order_at is None else table.column(order_at)
    groups = _groups(table, rows, number_at)
    kept = sorted(at for group in groups for at in group)
    joined = [g for g in groups if any(rows[at].labels != rows[g[0]].labels for at in g)]
    if joined:
        table.notes.append(
            f"The codes of one patent are on several rows{examples(rows[g[0]].id for g in joined)}"
            f", so {count(kept, 'row')} are joined into {count(groups, 'patent')}."
        )
        kept = [group[0] for group in groups]
    for group in joined:
        ordered = sorted(group, key=lambda at: int(places[at]) if places[at].isdecimal() else 0)
        rows[group[0]].labels = list(dict.fromkeys(s for at in ordered for s in rows[at].labels))
    patents = [rows[at] for at in kept]
    repeats = [name for name, n in Counter(p.id for p in patents).items() if name and n > 1]
    table.notes += tally(repeats, "id", "repeated on more than one row") + _seem_split(patents)
    return patents


def _groups(table: Table, rows: list[Patent], number_at: list[int]) -> list[list[int]]:
    """The rows of each patent. A row with no id, text or codes, such as a total, is in none."""

    def values(at: int, columns: Container[int]) -> frozenset[tuple[int, str]]:
        """A row's values in some columns, other than codes."""
        cells = enumerate(table.rows[at][1])
        return frozenset((i, c) for i, c in cells if c and i in columns and not is_codes(c))

    groups: list[list[int]] = []
    by_identity: dict[object, list[int]] = {}
    by_id: dict[str, list[int]] = {}
    above: list[int] = []
    totals = []
    for at, row in enumerate(rows):
        if not (row.id or row.title or row.abstract or row.labels or row.unread):
            totals.append(next(filter(None, table.rows[at][1])))
            continue
        # Merged cells leave the text, and perhaps the id, to a patent's first row alone.
        group = by_id.get(row.id, []) if row.id else above
        telling = number_at if row.id else range(len(table.header))
        has_its_own = not group or values(at, telling) - values(group[0], telling)
        if row.title or row.abstract or has_its_own:
            identity = row.id, row.title, row.abstract, values(at, number_at)
            group = by_identity.setdefault(identity, []) if row.id else []
        if not group:
            groups.append(group)
        group.append(at)
        by_id[row.id] = group
        above = group if rows[group[0]].id else []
    table.notes += tally(totals, "row", "left out for having no id, text or codes")
    return groups


def _seem_split(patents: list[Patent]) -> list[str]:
    """A note, if there seems to be a row for each code, but no id that would join them."""
    if any(len(patent.labels) > 1 for patent in patents):
        return []
    split = [
        this.title or this.abstract
        for last, this in pairwise(patents)
        if (last.title, last.abstract) == (this.title, this.abstract) != ("", "")
        and last.labels != this.labels
    ]
    fault = "with the text of the row above and another code, which id_column= may join"
    return tally(split, "row", fault)

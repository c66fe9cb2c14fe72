"""Telling the user what a file held that did not reach the result."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sized

import pandas as pd

DAMAGED = "\ufffd"


def count(items: Sized | int, noun: str) -> str:
    """As in "1 row" and "1,200 rows"."""
    n = items if isinstance(items, int) else len(items)
    return f"{n:,} {noun}{('es' if noun.endswith('s') else 's') * (n != 1)}"


def examples(items: Iterable[str]) -> str:
    """The first three distinct items, in brackets."""
    first = [repr(item[:40]) for item in list(dict.fromkeys(items))[:3]]
    return f" (such as {', '.join(first)})" if first else ""


def tally(items: list[str], noun: str, fault: str) -> list[str]:
    """A note on the items that have a fault, if there are any."""
    return [f"{count(items, noun)} {fault}{examples(items)}."] if items else []


def row_faults(rows: Iterable[tuple[str, dict[str, object]]]) -> list[str]:
    """A note for each fault, from each row's name and whether it has each fault."""
    found = defaultdict(list)
    for name, faults in rows:
        for fault in filter(faults.get, faults):
            found[fault].append(name)
    return [note for fault, names in found.items() for note in tally(names, "row", fault)]


def damage(encoding: str) -> str:
    """The fault of a row with bytes that did not fit the encoding."""
    return f"with damaged characters, which an encoding other than {encoding} may mend"


def deliver(table: pd.DataFrame, noun: str, notes: list[str]) -> pd.DataFrame:
    """Attach the notes to a reader's result, and warn the reader's caller of them, once."""
    table.attrs["notes"] = notes
    if notes:
        warnings.warn(f"Read {count(table, noun)}. {' '.join(notes)}", stacklevel=3)
    return table

"""Saving a table so that a spreadsheet reads its text as text."""

import os
from typing import Any

import pandas as pd


def save_table(table: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write a CSV file without the index. Text that could run as a formula gets a leading ``'``."""
    safe = table.map(_as_text).rename(columns=_as_text)
    safe.to_csv(path, index=False)


def _as_text(cell: Any) -> Any:
    if isinstance(cell, list):
        cell = "; ".join(map(str, cell))
    risky = isinstance(cell, str) and cell.lstrip(" ").startswith(tuple("=+-@\t\r\n"))
    return f"'{cell}" if risky else cell

"""Saving a table so that a spreadsheet reads its text as text."""

import csv
import errno
import os
import re
from pathlib import Path

import pandas as pd

from hfslab._writing import whole_file

_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zip": "zip"}
_OTHER_FORMATS = {
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers", ".docx", ".pdf", ".html", ".xml"),
    *(".json", ".jsonl", ".parquet", ".feather", ".pkl", ".npz", ".ipynb"),
}
#: A spreadsheet runs a cell that starts so. A lone dash, which Moodle writes for no date, is safe.
FORMULA = re.compile(r" *([=+@\t\r\n]|-.)", re.S)
_NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?")


def check_csv_path(path: str | os.PathLike[str]) -> Path:
    """Refuse a name that a CSV file cannot take, so that no work is done in vain."""
    path = Path(path).expanduser()
    if path.suffix.lower() in _OTHER_FORMATS:
        raise ValueError(
            f"the table is saved as CSV, which {path.name} would hide: name it "
            f"{path.with_suffix('.csv').name}. Excel opens that too"
        )
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "is a folder: name a file in it", str(path))
    if not path.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, f"there is no folder {path.parent}", str(path))
    return path


def save_table(
    table: pd.DataFrame, path: str | os.PathLike[str], *, for_excel: bool = False
) -> None:
    """Write a CSV file without the index. Text that could run as a formula gets a leading ``'``.

    The file appears whole or not at all. A name that ends in ``.tsv`` gets tabs, and one that
    promises another format, such as ``.xlsx``, is refused. `for_excel` starts the file with the
    mark by which Excel knows UTF-8, and ends its lines as Windows does.
    """
    path = check_csv_path(path)
    safe = table.map(_as_text).rename(columns=_as_text)
    # The csv module may leave a lone carriage return unquoted, where it would start a row.
    has_return = "\r" in "".join(map(str, safe.columns)) or safe.map(_has_return).any(axis=None)
    method = _COMPRESSIONS.get(path.suffix.lower())
    compression = {"method": "zip", "archive_name": path.stem} if method == "zip" else method
    with whole_file(path) as file:
        safe.to_csv(
            file,
            index=False,
            sep="\t" if ".tsv" in map(str.lower, path.suffixes) else ",",
            quoting=csv.QUOTE_NONNUMERIC if has_return else csv.QUOTE_MINIMAL,
            compression=compression,
            encoding="utf-8-sig" if for_excel else "utf-8",
            lineterminator="\r\n" if for_excel else None,
        )


def _as_text(cell: object) -> object:
    if isinstance(cell, list):
        cell = "; ".join(map(str, cell))
    would_run = isinstance(cell, str) and FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if would_run else cell


def _has_return(cell: object) -> bool:
    return isinstance(cell, str) and "\r" in cell

"""A file as sheets of cells or lines of text, or the reason why it is no table."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import filetype
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from hfslab.exports import records
from hfslab.exports.delimited import Row
from hfslab.exports.notes import DAMAGED

#: The limit on a file, and on what a compressed one unpacks to.
MAX_BYTES = 250_000_000

Source = str | os.PathLike[str] | BinaryIO

_EXPORT = "export the results as CSV or Excel"
_UNPACK = "unpack it, and read the file inside"
_ARCHIVES = {"gz": "gzip", "bz2": "bzip2", "zst": "Zstandard"} | {
    name: name for name in ("zip", "xz", "7z", "rar", "tar")
}
#: How a text that is no table begins, what it is, and the way out.
_OTHER_TEXTS = (
    (r"%PDF", "a PDF", _EXPORT),
    (r"\{\\rtf", "an RTF document", _EXPORT),
    (
        r"(?is)(?=<|MIME-Version:)(?:.*?<(?:!doctype html|html)\b|(?!<\?xml).*?<t[rdh]\b)",
        "a web page (HTML), whatever its name",
        "if it shows a table, open it in a spreadsheet and save it as a workbook (xlsx)",
    ),
    (
        r"<(?:\?xml|!DOCTYPE|!--|[\w:-]+(?:\s[^<>]*)?>\s*<)",
        "XML",
        f"{_EXPORT}, or open it in a spreadsheet and save it as a workbook (xlsx)",
    ),
    (
        r"""(?:\[\s*)*\{\s*(?:"[^"]*"\s*:|\})|\[\s*[\["\]]""",
        "JSON",
        f"{_EXPORT}, or convert it with pandas.read_json and to_csv",
    ),
    (
        r"(?:[A-Z][A-Z\d] [^\t\n]*\n(?: .*\n|\n)*){4}",
        "a list of tagged records, such as RIS",
        f"{_EXPORT}, or as tab-delimited text",
    ),
)


def load(source: Source, encoding: str) -> dict[str, list[Row]] | list[str]:
    """The rows of each sheet of a workbook, or of any other records, or else a text's lines."""
    if isinstance(source, str | os.PathLike) and (folder := Path(source).expanduser()).is_dir():
        check_size(sum(path.stat().st_size for path in records.files_in(folder)), "exceeds")
        return {"": _as_text(records.from_folder(folder, encoding))}
    data = _read_bytes(source)
    try:
        if data.startswith(b"PAR1"):
            return {"": _parquet_rows(data)}
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return _workbook(data)
    except PasswordError as error:
        raise ValueError("this workbook has a password: save a copy without one") from error
    except (CalamineError, zipfile.BadZipFile, pa.ArrowException, OSError) as error:
        _refuse_by_signature(data, ("doc", "docx", "odt", "ppt", "pptx", "odp"))
        raise ValueError(
            f"this is not a readable Excel or Parquet file ({error}): it may be damaged or cut "
            f"short, so {_EXPORT} again"
        ) from error
    return _lines(data, encoding)


def _not_a_table(what: str, way_out: str) -> ValueError:
    return ValueError(f"this is {what}, not a table: {way_out}")


def _refuse_by_signature(data: bytes, among: Iterable[str] | None = None) -> None:
    kind = filetype.guess(data)
    if kind is None or among is not None and kind.extension not in among:
        return
    if kind.extension in _ARCHIVES:
        raise _not_a_table(f"a compressed archive ({_ARCHIVES[kind.extension]})", _UNPACK)
    what = "an image" if kind.mime.startswith("image/") else "a file of another kind"
    raise _not_a_table(f"{what} ({kind.extension.upper()})", _EXPORT)


def _lines(data: bytes, encoding: str) -> dict[str, list[Row]] | list[str]:
    try:
        # Exports that were joined end to end have a BOM each. DOS ends a file with Ctrl-Z.
        text = data.decode(encoding, errors="replace").replace("\ufeff", "").rstrip("\x1a")
    except LookupError as error:
        raise ValueError(f"there is no encoding {encoding!r}: try 'utf-8' or 'cp1252'") from error
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not (top := text[: 1 << 16].lstrip()[:4096]) and not text.strip():
        raise ValueError(f"the file is empty: {_EXPORT} again")
    lines = re.findall(r"[^\n]*\n|[^\n]+", text)
    if found := records.from_lines(lines):
        return {"": _as_text(found)}
    for pattern, what, way_out in _OTHER_TEXTS:
        if re.match(pattern, top):
            raise _not_a_table(what, way_out)
    # A short signature can be the start of a header too, so only binary data is asked for one.
    controls = len(re.findall("[\0-\x08\x0e-\x1b]", top))
    if controls or top.startswith(DAMAGED):
        _refuse_by_signature(data)
    if controls > min(8, len(top) // 4):
        raise ValueError(
            f"this is not {encoding} text. If Excel saved it as Unicode Text, set the encoding to "
            f"'utf-16'. Otherwise it is a binary file of another kind: {_EXPORT}"
        )
    # A patent's claims can pass the csv module's default limit on one cell.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    return lines


def check_size(size: int, verb: str) -> None:
    """Refuse a file that is over the limit."""
    if size > MAX_BYTES:
        raise ValueError(
            f"the file is too large: it {verb} the size limit of {MAX_BYTES / 1e6:g} MB. "
            "Export fewer rows or fewer columns, or split the file"
        )


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = os.path.expanduser(source)
        check_size(os.path.getsize(path), "exceeds")
        with open(path, "rb") as file:
            return _read_bytes(file)
    if isinstance(source, io.TextIOBase):
        raise ValueError("the file is open as text: give its path, or open it with 'rb'")
    data = b"".join(islice(iter(lambda: source.read(1 << 20), b""), (MAX_BYTES >> 20) + 1))
    check_size(len(data), "exceeds")
    return data


def _workbook(data: bytes) -> dict[str, list[Row]]:
    if data.startswith(b"PK"):
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        if not {"[Content_Types].xml", "mimetype"} & {part.filename for part in parts}:
            raise _not_a_table("a compressed archive (zip)", _UNPACK)
        check_size(sum(part.file_size for part in parts), "unpacks to more than")
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = map(book.get_sheet_by_name, book.sheet_names)
    # calamine cannot iterate over an empty sheet.
    return {sheet.name: _as_text(sheet.iter_rows() if sheet.height else ()) for sheet in sheets}


def _parquet_rows(data: bytes) -> list[Row]:
    file = pq.ParquetFile(io.BytesIO(data))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    check_size(sum(group.total_byte_size for group in groups), "unpacks to more than")
    columns = [column.to_pylist() for column in file.read().columns]
    return _as_text([file.schema_arrow.names, *zip(*columns, strict=True)])


def _as_text(rows: Iterable[Any]) -> list[Row]:
    # One stray cell can put a million blank rows in a sheet.
    used = ((number, row) for number, row in enumerate(rows, 1) if row.count("") < len(row))
    return [(number, list(map(_text, row))) for number, row in used]


def _text(cell: Any) -> str:
    if isinstance(cell, list):
        return "".join(f"{item}\n" for item in map(_text, cell) if item)  # a line for each
    if isinstance(cell, float):  # spreadsheets keep a patent's number as a float
        return "" if cell != cell else f"{cell:.0f}" if cell.is_integer() else str(cell)
    return "" if cell is None else str(cell).strip()

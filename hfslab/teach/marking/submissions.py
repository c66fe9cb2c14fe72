"""Keeping each student's newest work in `submitted/STUDENT/ASSIGNMENT/`, as nbgrader does."""

import hashlib
import json
import re
import tempfile
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path, PurePosixPath

import pandas as pd

from hfslab._writing import whole_file
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.ledger import NOTHING
from hfslab.teach.marking.lms import canvas, downloads
from hfslab.teach.marking.lms.downloads import Parcel, files_in
from hfslab.teach.marking.notebooks import (
    OfAnotherAssignment,
    Unreadable,
    cells_of,
    choose,
    read_cells,
)
from hfslab.teach.marking.people import RESERVED_ON_WINDOWS, Sheet, SheetRow

_RECEIPT = ".receipt.json"
#: A worksheet that is so much older than a zip was not downloaded with it.
_ONE_SITTING = timedelta(minutes=15)
#: The furthest that a user's clock can be ahead of a server's that keeps UTC.
_TIME_ZONES = timedelta(hours=14)


@dataclass(frozen=True)
class Receipt:
    """What only the download said about a submission."""

    system: str = ""  # "canvas" or "moodle"
    number: str = ""  # Moodle's number for the student in this assignment
    late: bool = False
    fault: str = ""  # what went wrong on the way in
    digest: str = ""  # of the files as they came
    #: From a file's name here to its name in the download.
    sent_as: dict[str, str] = field(default_factory=dict)
    downloaded: str = ""
    handed_in: str = ""  # as the worksheet of that download had it

    @property
    def file_id(self) -> int:
        """Canvas's number for the last of the files."""
        names = self.sent_as.values() if self.system == "canvas" else []
        return max(map(canvas.file_id_of, names), default=0)


def folder_of(assignment: Assignment, student_id: str) -> Path:
    """Where a student's submission is kept."""
    student = assignment.register.folder_of(student_id)
    return assignment.course / "submitted" / student / assignment.name


def receipt_in(folder: Path) -> Receipt:
    """A submission's receipt. One that was put there by hand has an empty one."""
    path = folder / _RECEIPT
    stored = json.loads(path.read_bytes()) if path.exists() else {}
    return Receipt(**{name: stored[name] for name in stored.keys() & asdict(Receipt())})


def version_of(folder: Path) -> str:
    """A digest of the work. Renaming a file, or running a notebook and saving it, leaves it."""
    if not folder.is_dir():
        return NOTHING
    digests = []
    for path in files_in(folder):
        cells = read_cells(path)
        written = [(cell.kind, cell.text, cell.pictures) for cell in cells or []]
        digests.append(_digest([json.dumps(written).encode() if cells else path.read_bytes()]))
    return _digest(digest.encode() for digest in sorted(digests))[:16]


@contextmanager
def collecting(
    assignment: Assignment, download: Path, sheet: Sheet | None, rows: Mapping[str, SheetRow]
) -> Iterator[None]:
    """Unpack and check a download, run the block, and then take in the work that is newer.

    So a download that is refused changes nothing. What is replaced is kept in `replaced/`.
    """
    with (
        downloads.parcels_in(download, assignment, rows) as parcels,
        tempfile.TemporaryDirectory(prefix=".unpacking", dir=assignment.course) as scratch,
    ):
        drafts = {student_id: Path(scratch, str(n)) for n, student_id in enumerate(parcels)}
        folders = {student_id: folder_of(assignment, student_id) for student_id in parcels}
        receipts = {one: _unpack(parcels[one], rows.get(one), drafts[one]) for one in parcels}
        strangers = [one for one in drafts if _is_of_another_assignment(assignment, drafts[one])]
        if len(strangers) > len(drafts) / 2:
            raise ValueError(f"{download} holds another assignment's work, not {assignment.name}")
        for student_id, receipt in receipts.items():
            if sheet and receipt.system == "moodle":
                if receipt.digest != receipt_in(folders[student_id]).digest:
                    _check_dates(sheet, download)
                if _was_changed_since(receipt, sheet, download):
                    receipts[student_id] = replace(receipt, handed_in="before the worksheet's date")
        yield
        older = [one for one in receipts if _is_older(receipts[one], folders[one])]
        if older:
            said = f"{download} is older than the work of {', '.join(older)}, which stays"
            warnings.warn(said, stacklevel=2)
        for student_id in receipts.keys() - older:
            _store(drafts[student_id], receipts[student_id], folders[student_id])


def move(assignment: Assignment, old_id: str, new_id: str) -> None:
    """Give one id's work to another, if it has any."""
    old, new = folder_of(assignment, old_id), folder_of(assignment, new_id)
    if old.is_dir():
        _store(old, receipt_in(old), new)
    if old.is_dir():  # the same files were there already
        _put_away(old)


def _unpack(parcel: Parcel, row: SheetRow | None, folder: Path) -> Receipt:
    folder.mkdir()
    sent_as: dict[str, str] = {}
    faults = []
    for own_name, file in parcel.files:
        name = _free_name(own_name, sent_as)
        try:
            if file.size > downloads.MAX_FILE_BYTES:
                raise ValueError(f"it is over {downloads.MAX_FILE_BYTES / 1e6:g} MB")
            content = file.read()
        except Exception as error:  # zipfile and zlib report damage in many unrelated types
            faults.append(f"{name} was not unpacked: {error}")
            continue
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        sent_as[name] = file.path.name
    return Receipt(
        parcel.system,
        parcel.number,
        parcel.late,
        fault="; ".join(faults),
        digest=_digest((folder / name).read_bytes() for name in sent_as),
        sent_as=sent_as,
        downloaded=max(file.date for _, file in parcel.files),
        handed_in=row.handed_in if row else "",
    )


def _is_of_another_assignment(assignment: Assignment, folder: Path) -> bool:
    try:
        choose(files_in(folder), assignment, cells_of(assignment.master))
    except Unreadable as cause:
        return isinstance(cause, OfAnotherAssignment)
    return False


def _is_older(new: Receipt, folder: Path) -> bool:
    """By Canvas's file ids, or else by the downloads' dates, or else if it was replaced before."""
    here = receipt_in(folder)
    if new.digest == here.digest and new.file_id == here.file_id:
        return False
    if new.file_id and here.file_id and new.file_id != here.file_id:
        return new.file_id < here.file_id
    if here.downloaded and new.downloaded != here.downloaded:
        return new.downloaded < here.downloaded
    return any(receipt_in(earlier).digest == new.digest for earlier in _attic(folder).glob("*"))


def _check_dates(worksheet: Sheet, download: Path) -> None:
    if worksheet.saved.timestamp() < download.stat().st_mtime - _ONE_SITTING.total_seconds():
        raise ValueError(
            f"{download} has new work, and the worksheet is too old to say if it is late or a "
            "draft: download the worksheet again, and give it with --sheet"
        )


def _was_changed_since(receipt: Receipt, worksheet: Sheet, download: Path) -> bool:
    """Whether the worksheet dates the work after the zip, whose own dates name no time zone."""
    handed_in = pd.to_datetime(receipt.handed_in, errors="coerce", dayfirst=True)
    packed = pd.to_datetime(receipt.downloaded, errors="coerce")
    saved = datetime.fromtimestamp(download.stat().st_mtime)
    is_later = worksheet.saved > saved.astimezone() + _ONE_SITTING
    return handed_in > packed + _TIME_ZONES or (is_later and handed_in > saved)


def _store(draft: Path, receipt: Receipt, folder: Path) -> None:
    here = receipt_in(folder)
    if receipt.digest == here.digest and receipt.fault in here.fault:
        # The files stay, and so does any that a person has put there since.
        if receipt.downloaded > here.downloaded or receipt.file_id > here.file_id:
            sent_as = dict(zip(here.sent_as, receipt.sent_as.values(), strict=False))
            _write(replace(receipt, sent_as=sent_as, fault=here.fault), folder)
        return
    if folder.exists():
        as_it_came = [folder / name for name in here.sent_as]
        is_untouched = set(files_in(folder)) == set(as_it_came)
        is_untouched = is_untouched and _digest(map(Path.read_bytes, as_it_came)) == here.digest
        if not is_untouched and version_of(folder) != version_of(draft):
            fault = "a download has taken the place of files put here by hand: see replaced/"
            receipt = replace(receipt, fault="; ".join(filter(None, [receipt.fault, fault])))
    _write(receipt, draft)
    folder.parent.mkdir(parents=True, exist_ok=True)
    if folder.exists():
        _put_away(folder)
    draft.rename(folder)


def _write(receipt: Receipt, folder: Path) -> None:
    with whole_file(folder / _RECEIPT) as file:
        file.write(json.dumps(asdict(receipt)).encode())


def _attic(folder: Path) -> Path:
    return folder.parents[2] / "replaced" / folder.parent.name / folder.name


def _put_away(folder: Path) -> None:
    attic = _attic(folder)
    attic.mkdir(parents=True, exist_ok=True)
    folder.rename(next(attic / str(n) for n in count(1) if not (attic / str(n)).exists()))


def _digest(contents: Iterable[bytes]) -> str:
    digest = hashlib.sha256()
    for content in contents:
        digest.update(content)
    return digest.hexdigest()


def _free_name(own_name: str, taken: Collection[str]) -> str:
    """The student's name for a file, as nearly as all file systems allow, and below its folder."""
    parts = []
    for part in own_name.split("/"):
        safe = re.sub(r'[\x00-\x1f<>:"|?*\\]', "_", part)[-60:].strip(" .")
        if safe:
            parts.append(f"_{safe}" if RESERVED_ON_WINDOWS.fullmatch(safe) else safe)
    path = PurePosixPath(*parts[-4:] or ["file"])
    others = [PurePosixPath(name.lower()) for name in taken]
    for n in count(2):
        lower = PurePosixPath(str(path).lower())
        if not any(lower.is_relative_to(other) or other.is_relative_to(lower) for other in others):
            break
        path = PurePosixPath(f"{path.stem} ({n}){path.suffix}")
    return str(path)

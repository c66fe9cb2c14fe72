"""Opening a zip or a folder of submissions, and telling whose each file is."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath

from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.lms import canvas, moodle
from hfslab.teach.marking.people import PARTICIPANT, SheetRow, folded, letters_of

MAX_FILES = 5_000
MAX_FILE_BYTES = 50_000_000
MAX_TOTAL_BYTES = 2_000_000_000


@dataclass(frozen=True)
class File:
    """One file of a download."""

    path: PurePosixPath
    size: int
    date: str  # as in 2026-10-05T09:15:00. Both systems give the time of the download.
    read: Callable[[], bytes]


@dataclass
class Parcel:
    """One student's part of a download."""

    system: str = ""  # "canvas" or "moodle"
    number: str = ""  # Moodle's for them in this assignment
    late: bool = False  # in Canvas
    files: list[tuple[str, File]] = field(
        default_factory=list
    )  # each with the student's name for it


@contextmanager
def parcels_in(
    download: Path, assignment: Assignment, rows: Mapping[str, SheetRow]
) -> Iterator[dict[str, Parcel]]:
    """Each student's files. `rows` has their rows of the sheet, if there is one."""
    with _opened(download) as files:
        _check_limits(files, download)
        senders = _Senders(assignment, rows)
        other_assignments = assignment.register.sources.keys() - {assignment.name}
        parcels: dict[str, Parcel] = {}
        strays = []
        for file in files:
            if found := senders.of(file):
                student_id, parcel = found
                if parcel.system or not other_assignments & set(file.path.parent.parts):
                    parcels.setdefault(student_id, replace(parcel, files=[])).files += parcel.files
            elif not other_assignments & set(file.path.parent.parts):
                strays.append(str(file.path))
        _account_for(strays, len(parcels), download, has_sheet=bool(rows))
        yield parcels


def files_in(folder: Path) -> list[Path]:
    """A folder's files, without hidden ones such as Jupyter's checkpoints."""
    found = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return [path for path in found if not _is_hidden(path.relative_to(folder).parts)]


class _Senders:
    """Whose file a path names."""

    def __init__(self, assignment: Assignment, rows: Mapping[str, SheetRow]) -> None:
        register = assignment.register
        self.assignment = assignment.name
        self.rows = rows
        owners = register.owners().items()
        self.by_identifier = {identifier: ids[0] for identifier, ids in owners if len(ids) == 1}
        self.by_number = {row.number: student_id for student_id, row in rows.items()}
        in_canvas = {register.student(one).canvas_id or one: one for one in register.students}
        self.by_canvas_id = self.by_number or in_canvas

    def of(self, file: File) -> tuple[str, Parcel] | None:
        path = file.path
        if in_moodle := moodle.sender_of(str(path)):
            if not self._is_on_the_worksheet(in_moodle):
                return None
            parcel = Parcel("moodle", in_moodle.number, files=[(in_moodle.name, file)])
            return self.by_number[in_moodle.number], parcel
        if in_canvas := canvas.sender_of(path.name, self.by_canvas_id):
            parcel = Parcel("canvas", late=in_canvas.late, files=[(in_canvas.name, file)])
            return self.by_canvas_id[in_canvas.user_id], parcel
        for depth, folder in enumerate(path.parent.parts, 1):  # one that is named after a student
            if folded(folder) in self.by_identifier:
                name = "/".join(path.parts[depth:]).removeprefix(f"{self.assignment}/")
                return self.by_identifier[folded(folder)], Parcel(files=[(name, file)])
        if canvas.file_id_of(path.name):  # a stranger's, whose name may be a student's login
            return None
        gaps = [gap.start() for gap in re.finditer(r"[ _-]", path.stem)]
        for end in [len(path.stem), *reversed(gaps)]:  # a file whose name is or starts with an id
            if student_id := self.by_identifier.get(folded(path.stem[:end])):
                name = path.name[end + 1 :] if end in gaps else path.name
                return student_id, Parcel(files=[(name, file)])
        return None

    def _is_on_the_worksheet(self, sent: moodle.SentFile) -> bool:
        """The number says who it is. The name only shows up another assignment's worksheet."""
        if sent.number not in self.by_number:
            return False
        row = self.rows[self.by_number[sent.number]]
        names = [row.student.name, PARTICIPANT, row.cells[0].replace(sent.number, "")]
        return row.student.is_anonymous or letters_of(sent.sender) in map(letters_of, names)


@contextmanager
def _opened(download: Path) -> Iterator[list[File]]:
    files = []
    if download.is_dir():
        for found in files_in(download):
            path, about = PurePosixPath(*found.relative_to(download).parts), found.stat()
            date = datetime.fromtimestamp(about.st_mtime).isoformat(timespec="seconds")
            files.append(File(path, about.st_size, date, found.read_bytes))
        yield files
        return
    try:
        archive = zipfile.ZipFile(download, metadata_encoding="utf-8")
    except (zipfile.BadZipFile, UnicodeDecodeError) as error:
        raise ValueError(
            f"{download} cannot be read as a zip: download it again, or give an unpacked folder"
        ) from error
    with archive:
        for entry in archive.infolist():
            path = PurePosixPath(entry.filename.replace("\\", "/"))
            date = "{}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*entry.date_time)
            if not entry.is_dir() and not _is_hidden(path.parts):
                # zipfile gives no more bytes than an entry declares.
                files.append(File(path, entry.file_size, date, partial(archive.read, entry)))
        yield files


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "__MACOSX", "__pycache__")) and part != ".." for part in parts)


def _check_limits(files: list[File], download: Path) -> None:
    if len(files) > MAX_FILES:
        raise ValueError(f"{download} has {len(files):,} files, and the limit is {MAX_FILES:,}")
    total = sum(file.size for file in files if file.size <= MAX_FILE_BYTES)
    if total > MAX_TOTAL_BYTES:
        raise ValueError(
            f"{download} unpacks to {total / 1e6:,.0f} MB, and the limit is "
            f"{MAX_TOTAL_BYTES / 1e6:,.0f}: mark it in parts"
        )


def _account_for(strays: list[str], students: int, download: Path, has_sheet: bool) -> None:
    """Refuse a download that is mostly nobody's, and name the strays of any other."""
    advice = "Give --sheet the worksheet or gradebook of this very assignment"
    if has_sheet:
        advice = "Check that the sheet and the zip are of the same assignment"
    advice += ", which must not be a group's or, in Canvas, anonymous."
    from_moodle = [path for path in strays if moodle.sender_of(path)]
    if not students and not strays:
        raise ValueError(f"{download} holds no files for this assignment")
    # Another assignment's worksheet fits a few students by chance, and may swap two namesakes.
    if not students or (has_sheet and len(from_moodle) > max(1, students / 10)):
        raise ValueError(
            f"{len(strays)} of the files in {download} fit no student, "
            f"such as {strays[0]!r}. {advice}"
        )
    for path in strays:
        warnings.warn(
            f"{path!r} fits no one student, and was left out. {advice} Or put the file in "
            "submitted/ID/ASSIGNMENT/ yourself.",
            stacklevel=3,
        )

"""Sorting a download into `submitted/STUDENT/ASSIGNMENT/`, where the marker and nbgrader look."""

import hashlib
import json
import re
import tempfile
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path, PurePosixPath

from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.lms import canvas, moodle
from hfslab.teach.marking.people import SheetRow, file_name_for, folded, letters_of

MAX_FILES = 5_000
MAX_FILE_BYTES = 50_000_000
MAX_TOTAL_BYTES = 2_000_000_000

_RECEIPT = ".receipt.json"


@dataclass(frozen=True)
class Receipt:
    """What only the download said about a submission."""

    system: str = ""  # "canvas" or "moodle"
    sender: str = ""  # Moodle's name for the student
    number: str = ""  # Moodle's number for them in this assignment
    late: bool = False
    fault: str = ""  # why a file could not be unpacked
    digest: str = ""  # of the files as they came
    #: From a file's name here to its name in the download.
    sent_as: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class _File:
    path: PurePosixPath  # in the download
    size: int
    read: Callable[[], bytes]


def folder_of(assignment: Assignment, student_id: str) -> Path:
    """Where a student's submission is kept."""
    student = assignment.register.folder_of(student_id)
    return assignment.course / "submitted" / student / assignment.name


def files_in(folder: Path) -> list[Path]:
    """A submission's files, without hidden ones such as Jupyter's checkpoints."""
    found = sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())
    return [path for path in found if not _is_hidden(path.relative_to(folder).parts)]


def receipt_in(folder: Path) -> Receipt:
    """A submission's receipt. One that was put there by hand has an empty one."""
    path = folder / _RECEIPT
    return Receipt(**json.loads(path.read_bytes())) if path.exists() else Receipt()


def collect(assignment: Assignment, download: Path, rows: Mapping[str, SheetRow]) -> None:
    """Unpack a zip or copy a folder. `rows` has each student's row of the sheet, if there is one.

    Only the files' own names are used, so no path in a zip can lead out of the course. What a new
    submission replaces is kept in `replaced/`.
    """
    with _opened(download) as files:
        _check_limits(files, download)
        senders = _Senders(assignment, rows)
        sent: dict[str, list[_File]] = defaultdict(list)
        receipts, strays = {}, []
        for file in files:
            if senders.is_for_another_assignment(file.path):
                continue
            if found := senders.of(file.path):
                student_id, receipts[student_id] = found
                sent[student_id].append(file)
            else:
                strays.append(str(file.path))
        _account_for(strays, len(sent), download, has_sheet=bool(rows))
        for student_id, theirs in sent.items():
            _store(assignment, student_id, theirs, receipts[student_id])


def check_numbers(assignment: Assignment, rows: Mapping[str, SheetRow]) -> None:
    """Refuse another assignment's worksheet, whose numbers would mark the wrong people."""
    for student_id, row in rows.items():
        number = receipt_in(folder_of(assignment, student_id)).number
        if number and number != row.number:
            raise ValueError(
                f"the sheet is of another assignment than the zip: {student_id} is number "
                f"{row.number} in it, and was {number} in the zip"
            )


class _Senders:
    """Whose file a path names."""

    def __init__(self, assignment: Assignment, rows: Mapping[str, SheetRow]) -> None:
        register = assignment.register
        self.other_assignments = register.sources.keys() - {assignment.name}
        self.rows = rows
        self.namesakes = register.namesakes(register.students)
        owners = register.owners().items()
        self.by_identifier = {identifier: ids[0] for identifier, ids in owners if len(ids) == 1}
        self.by_number = {row.number: student_id for student_id, row in rows.items()}

    def is_for_another_assignment(self, path: PurePosixPath) -> bool:
        return bool(self.other_assignments & set(path.parent.parts))

    def of(self, path: PurePosixPath) -> tuple[str, Receipt] | None:
        if sender := moodle.sender_of(str(path)):
            student_id = self._in_moodle(*sender)
            return (student_id, Receipt("moodle", *sender)) if student_id else None
        numbers = self.by_number or self.by_identifier
        if found := canvas.sender_of(path.name, numbers):
            return numbers[found[0]], Receipt("canvas", late=found[1])
        # A folder that is named after a student, or a file whose name is or starts with their id.
        starts = [path.stem[: gap.start()] for gap in re.finditer(r"[ _-]", path.stem)]
        for name in [*path.parent.parts, path.stem, *reversed(starts)]:
            if folded(name) in self.by_identifier:
                return self.by_identifier[folded(name)], Receipt()
        return None

    def _in_moodle(self, name: str, number: str) -> str | None:
        """The numbers change with the assignment, so the name must bear the number out."""
        fitting = self.namesakes[letters_of(name)]
        if not self.rows:
            return fitting[0] if len(fitting) == 1 else None
        anonymous = self.namesakes[letters_of(f"{name} {number}")]  # "Participant 8"
        student_id = self.by_number.get(number)
        return student_id if student_id in fitting + anonymous else None


@contextmanager
def _opened(download: Path) -> Iterator[list[_File]]:
    if download.is_dir():
        yield [
            _File(
                PurePosixPath(*path.relative_to(download).parts),
                path.stat().st_size,
                path.read_bytes,
            )
            for path in files_in(download)
        ]
        return
    try:
        archive = zipfile.ZipFile(download, metadata_encoding="utf-8")
    except (zipfile.BadZipFile, UnicodeDecodeError) as error:
        raise ValueError(
            f"{download} cannot be read as a zip: download it again, or give an unpacked folder"
        ) from error
    with archive:
        files = []
        for entry in archive.infolist():
            path = PurePosixPath(entry.filename.replace("\\", "/"))
            if not entry.is_dir() and not _is_hidden(path.parts):
                # zipfile gives no more bytes than an entry declares.
                files.append(_File(path, entry.file_size, partial(archive.read, entry)))
        yield files


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in parts)


def _check_limits(files: list[_File], download: Path) -> None:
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


def _store(assignment: Assignment, student_id: str, files: list[_File], receipt: Receipt) -> None:
    contents: dict[str, bytes] = {}
    sent_as, faults = {}, []
    for file in files:
        name = _free_name(file.path, contents)
        try:
            if file.size > MAX_FILE_BYTES:
                raise ValueError(f"it is over {MAX_FILE_BYTES / 1e6:g} MB")
            contents[name], sent_as[name] = file.read(), file.path.name
        except Exception as error:  # zipfile and zlib report damage in many unrelated types
            faults.append(f"{name} was not unpacked: {error}")
    digest = hashlib.sha256(b"".join(contents.values())).hexdigest()
    receipt = replace(receipt, fault="; ".join(faults), sent_as=sent_as, digest=digest)
    folder = folder_of(assignment, student_id)
    if receipt_in(folder) == receipt:  # so a file that a person has put there since stays
        return
    contents[_RECEIPT] = json.dumps(asdict(receipt)).encode()
    folder.parent.mkdir(parents=True, exist_ok=True)
    # The new folder is filled under another name, so that an interruption leaves no half of one.
    draft = Path(tempfile.mkdtemp(prefix=".", dir=folder.parent))
    for name, content in contents.items():
        (draft / name).write_bytes(content)
    if folder.exists():
        attic = assignment.course / "replaced" / folder.parent.name / assignment.name
        attic.mkdir(parents=True, exist_ok=True)
        folder.rename(next(attic / str(n) for n in count(1) if not (attic / str(n)).exists()))
    draft.rename(folder)


def _free_name(path: PurePosixPath, taken: Mapping[str, bytes]) -> str:
    """The name that the student gave a file, as nearly as every file system allows."""
    original = re.sub(r"^.*?(_assignsubmission_[a-z]+_|_\d+_\d+_)", "", path.stem)
    suffix = path.suffix if re.fullmatch(r"\.\w{1,8}", path.suffix) else ""
    stem = file_name_for(re.sub(r"\W+", "_", original))
    names = (f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in count(1))
    return next(name for name in names if name.lower() not in map(str.lower, taken))

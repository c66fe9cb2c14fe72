"""Marking every submission that has changed, on every core, and keeping each result at once."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import nbformat
from joblib import cpu_count

from hfslab._writing import whole_file
from hfslab.teach.marking import submissions
from hfslab.teach.marking.assignment import Assignment
from hfslab.teach.marking.notebooks import Cell, Unreadable, cells_of, choose, own_cells
from hfslab.teach.marking.running import kernel
from hfslab.teach.marking.running.kernel import Limits
from hfslab.teach.marking.running.marker import Job, Marked, Score, mark_notebook
from hfslab.teach.marking.submissions import Receipt

#: Raise this when a change to the marker should make every kept result be worked out again.
_MARKER_VERSION = 1


@dataclass
class Result:
    """One student's submission, and what the marker made of it."""

    student_id: str
    receipt: Receipt
    fault: str = ""  # why it is unreadable
    file_name: str = ""
    cells: list[Cell] = field(default_factory=list)
    handout: list[Cell] = field(default_factory=list)
    marked: Marked = field(default_factory=Marked)
    notes: list[str] = field(default_factory=list)
    change: str = ""  # "new", "changed" or nothing, since the last run

    @property
    def own_cells(self) -> list[Cell]:
        """The cells that the student added or changed."""
        return own_cells(self.cells, self.handout)


def mark_all(
    assignment: Assignment,
    student_ids: Sequence[str],
    limits: Limits,
    job: Job | None,
    report: Callable[[str], object],
) -> dict[str, Result]:
    """The result of each of these students who has sent something."""
    sent = [
        student_id
        for student_id in student_ids
        if submissions.folder_of(assignment, student_id).is_dir()
    ]
    results = {}
    for done, result in enumerate(_in_parallel(assignment, sent, limits, job), 1):
        results[result.student_id] = result
        if result.change or result.fault:
            said = f"unreadable: {result.fault}" if result.fault else f"marked ({result.change})"
            said = "; ".join([said, *result.notes, *result.marked.stops])
            report(f"[{done}/{len(sent)}] {result.student_id}: {said}")
    return {student_id: results[student_id] for student_id in sent}


def _in_parallel(
    assignment: Assignment, student_ids: Sequence[str], limits: Limits, job: Job | None
) -> Iterator[Result]:
    # Threads will do, because the work happens in the kernels.
    pool = ThreadPoolExecutor(cpu_count())
    try:
        tasks = [
            pool.submit(_result, assignment, student_id, limits, job) for student_id in student_ids
        ]
        for task in as_completed(tasks):
            yield task.result()
    finally:
        kernel.STOP.set()
        pool.shutdown(cancel_futures=True)
        kernel.STOP.clear()


def _result(assignment: Assignment, student_id: str, limits: Limits, job: Job | None) -> Result:
    folder = submissions.folder_of(assignment, student_id)
    result = Result(student_id, submissions.receipt_in(folder))
    try:
        _mark(result, assignment, folder, limits, job)
    except Unreadable as cause:
        result.fault = result.receipt.fault or str(cause)
    except Exception as error:  # whatever one submission does, the rest are marked
        result.fault = f"the marker itself stopped at a {type(error).__name__}"
        result.notes.append(str(error))  # which may name a path, so the student does not see it
    return result


def _mark(
    result: Result, assignment: Assignment, folder: Path, limits: Limits, job: Job | None
) -> None:
    paper = assignment.register.paper_of(assignment.name, result.student_id)
    if paper is None:
        raise Unreadable("this student was set no variant: add them with `hfslab graded`")
    handout, files = assignment.handout_of(result.student_id), submissions.files_in(folder)
    result.handout = cells_of(handout)
    path, result.cells = choose(files, assignment, result.handout)
    result.file_name = path.name
    result.notes = _notes(result, files)

    beside = [file for file in files if file.suffix != ".ipynb"]
    inputs = [_MARKER_VERSION, assignment.fingerprint, paper, job, list(map(asdict, result.cells))]
    inputs += [hashlib.sha256(file.read_bytes()).hexdigest() for file in beside]
    key = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    store = assignment.work_folder / f"{folder.parent.name}.json"
    result.change = "changed" if store.exists() else "new"
    if kept := _kept(store, key, limits):
        result.marked, result.change = kept, ""
        return
    result.marked = mark_notebook(assignment, result.cells, handout, paper, limits, beside, job)
    store.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(store) as file:
        file.write(json.dumps([key, asdict(limits), asdict(result.marked)]).encode())


def _kept(store: Path, key: str, limits: Limits) -> Marked | None:
    """The result of an earlier run on the same inputs. A damaged file is no result."""
    with suppress(OSError, ValueError, TypeError, LookupError, AttributeError):
        its_key, its_limits, fields = json.loads(store.read_bytes())
        marked = Marked(**fields)
        marked.scores = {name: Score(**score) for name, score in fields["scores"].items()}
        marked.outputs = {
            int(place): nbformat.from_dict(o) for place, o in fields["outputs"].items()
        }
        if its_key == key and (not marked.stops or Limits(**its_limits) == limits):
            return marked
    return None


def _notes(result: Result, files: Sequence[Path]) -> list[str]:
    """What the instructor should know about the files."""
    notes = [result.receipt.fault] if result.receipt.fault else []
    if sum(file.suffix == ".ipynb" for file in files) > 1:
        notes.append(f"several notebooks came, of which {result.file_name} was marked")
    theirs, ours = (_checks_in(cells) for cells in (result.cells, result.handout))
    if ours and theirs and not ours & theirs:
        notes.append("this is not the handout, but the practice copy or another variant")
    return notes


def _checks_in(cells: Sequence[Cell]) -> set[str]:
    """The lines that check a step under a variant, or as the practice copy does."""
    lines = [line for cell in cells if cell.kind == "code" for line in cell.text.splitlines()]
    return {line for line in lines if ", variant={" in line or "= check_or_borrow(" in line}

"""The reasons for which a mark is held back until a person has looked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from hfslab.teach.marking.assignment import Assignment, Part
from hfslab.teach.marking.ledger import LATE, TOTAL
from hfslab.teach.marking.options import Options
from hfslab.teach.marking.people import SheetRow
from hfslab.teach.marking.results import Result
from hfslab.teach.marking.submissions import Receipt

_MOST_CHARACTERS = 200  # of an error


@dataclass(frozen=True)
class Doubt:
    """A person settles it by accepting the mark as it is, or by giving points to all of `parts`."""

    cause: str
    parts: tuple[str, ...] = ()
    needs_points: bool = False  # "accept" could mean either answer


def about_the_work(
    assignment: Assignment, result: Result, blank: Sequence[Part]
) -> Iterator[Doubt]:
    """Steps that may be right on the student's machine, and `blank` answers that may not be."""
    doubts = result.marked.doubts
    for error in dict.fromkeys(doubts.values()):
        steps = tuple(step for step in doubts if doubts[step] == error)
        yield Doubt(f"{', '.join(steps)} earned nothing after {error[:_MOST_CHARACTERS]}", steps)

    code = "\n".join(cell.text for cell in result.cells if cell.kind == "code")
    given = {path.name for path in (assignment.course / "source" / assignment.name).iterdir()}
    given.discard(assignment.file_name)
    paths = map(PurePosixPath, result.other_files)
    unused = [p.name for p in paths if p.suffix != ".py" and p.name not in given]
    unused = [name for name in unused if name.lower().endswith(".pdf") or name not in code]
    for question in blank if unused else []:
        cause = f"{question.name} is blank, but its answer may be in {', '.join(unused)}"
        yield Doubt(cause, (question.name,))


def about_the_download(
    receipt: Receipt | None, row: SheetRow | None, options: Options
) -> Iterator[Doubt]:
    """Whether the work here is all that was handed in, and when. No `receipt` means no work."""
    if receipt and receipt.fault:
        yield Doubt(receipt.fault)
    if row is None:
        return
    if receipt is None:
        if row.status == "submitted":
            yield Doubt("the worksheet shows work that is not here: download the zip again")
        return
    if receipt.system == "moodle" and row.status == "no submission":
        yield Doubt("the worksheet shows no submission: it is old, or the work was taken back")
    elif receipt.handed_in and row.handed_in not in ("", receipt.handed_in):
        yield Doubt(f"the work was changed in Moodle on {row.handed_in}: download the zip again")
    if row.status == "unknown":
        advice = "download it with Moodle in English"
        if not options.count_drafts:
            yield Doubt(f"the worksheet does not show if this is a draft: {advice}", (TOTAL,))
        if options.late_penalty:
            yield Doubt(f"the worksheet does not show if this is late: {advice}", (LATE,))

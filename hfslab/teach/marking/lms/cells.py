"""Whether a final mark may go into its cell in Canvas or Moodle.

It may if the cell is empty, or holds what we last wrote for it. A sheet tells this only once: after
a mark has been written from it, the cell may have been filled, and then changed by anyone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from hfslab.teach.marking.ledger import CONFLICT, UPLOAD, Entry
from hfslab.teach.marking.people import Sheet, SheetRow
from hfslab.teach.marking.spreadsheets import number_in


class Verdict(Enum):
    """What becomes of a final mark."""

    OURS = auto()  # it is sent, unless the cell has it already
    AGREED = auto()  # somebody else has entered the very same mark
    UNKNOWN = auto()  # the sheet is from before our last upload
    CONFLICT = auto()
    KEPT = auto()  # a person chose the system's mark
    LOCKED = auto()


@dataclass(frozen=True)
class GradeCell:
    """A student's cell in the system, and our mark for it, on the sheet's scale."""

    system: str
    theirs: str
    ours: float
    out_of: float
    verdict: Verdict
    written: Entry | None  # our last upload to it

    @property
    def conflict(self) -> str:
        """The two marks. A person's choice holds for these, and no others."""
        return f"{self.system} has {self.theirs or 'no mark'}, and ours is {self.ours:g}"

    @property
    def likely_cause(self) -> str:
        """A help for the person who chooses."""
        number = number_in(self.theirs)
        written = self.written.points if self.written else None
        if number is None:
            return "somebody entered it there"
        if written is not None and number in (round(written), round(written, 1)):
            return "it may be our last mark, rounded"
        if self.system == "Canvas" and number == 0:
            return "Canvas's policy for missing work may have set it"
        if self.system == "Canvas" and written is not None and number < written:
            return "Canvas's late policy may have lowered our last mark"
        return "somebody entered it there, or our last upload was not made"


def cell_for(
    sheet: Sheet, row: SheetRow, ours: float, version: str, entries: Sequence[Entry]
) -> GradeCell:
    """Set our mark beside the cell. `entries` are the student's."""
    uploads = [e for e in entries if e.part == UPLOAD and e.about in ("", sheet.column_id)]
    written = uploads[-1] if uploads else None
    # A choice is spent once it has been acted on.
    since = written.number if written else 0
    choices = [entry for entry in entries if entry.part == CONFLICT and entry.number > since]
    cell = GradeCell(
        sheet.system.capitalize(), row.mark, ours, sheet.out_of, Verdict.CONFLICT, written
    )
    chosen = [e.choice for e in choices if (e.version, e.about) == (version, cell.conflict)]
    is_ours = written and number_in(row.mark) == written.points and not choices

    if written and written.at > sheet.saved:
        verdict = Verdict.UNKNOWN
    elif number_in(row.mark) == ours:
        verdict = Verdict.OURS if is_ours else Verdict.AGREED
    elif row.locked:
        verdict = Verdict.LOCKED
    elif not row.mark or is_ours:
        verdict = Verdict.OURS
    elif chosen:
        verdict = Verdict.OURS if chosen[-1] == "ours" else Verdict.KEPT
    else:
        verdict = Verdict.CONFLICT
    return replace(cell, verdict=verdict)

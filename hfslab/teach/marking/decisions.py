"""A person's words as entries in the ledger. The reading page and `hfslab give` both come here."""

from dataclasses import replace

from hfslab.teach.marking.assignment import Assignment, Part
from hfslab.teach.marking.ledger import CONFLICT, HELD, LATE, TOTAL, Entry, Ledger, latest
from hfslab.teach.marking.notebooks import as_text
from hfslab.teach.marking.people import folded
from hfslab.teach.marking.spreadsheets import number_in

#: The share of a rubric's row that each tick earns.
TICKS = {"full": 1, "half": 0.5, "none": 0}
#: What a person may say to settle a doubt or a conflict.
CHOICES = {HELD: ("accept",), CONFLICT: ("ours", "theirs")}
_CLEAR, _SAME = "clear", "same"


def most_points(assignment: Assignment) -> dict[str, float]:
    """Everything that can be given points, and how many."""
    parts = {part.name: part.points for part in assignment.parts}
    return parts | {LATE: assignment.points, TOTAL: assignment.points}


def part_called(assignment: Assignment, name: str) -> str:
    """The part that a person means, in whatever letter case."""
    names = list(most_points(assignment))
    for known in names:
        if folded(known) == folded(name):
            return known
    raise ValueError(f"{assignment.name} has no part {name!r}: use one of {', '.join(names)}")


def give(
    assignment: Assignment, ledger: Ledger, blank: Entry, points: str | None, comment: str | None
) -> Entry:
    """Enter points, a comment or both. `blank` says whose work, which part, and who gives them.

    `points` is a number, a rubric's ticks, "clear" to withdraw them, or "same" to repeat the
    decision on an earlier version. Whatever is left as None stays as it stands.
    """
    entries = ledger.entries[blank.student]
    standing = latest(entries, blank.part, blank.version) or blank
    if points is not None and folded(points) == _SAME:
        standing, points = latest(entries, blank.part) or blank, None
        if standing is blank:
            raise ValueError(f"{blank.part} of {blank.student} has no earlier decision to repeat")
    entry = replace(blank, points=standing.points, choice=standing.choice, comment=standing.comment)
    if points is not None:
        number, ticks = _read_points(assignment, blank.part, folded(points))
        entry = replace(entry, points=number, choice=ticks)
    if comment is not None:
        entry = replace(entry, comment=as_text(comment).replace("\r\n", "\n").strip())
    return ledger.add(entry)


def _read_points(assignment: Assignment, name: str, words: str) -> tuple[float | None, str]:
    """The points, and the ticks that they come from."""
    if words == _CLEAR:
        return None, ""
    most, number = most_points(assignment)[name], number_in(words)
    if number is not None and 0 <= number <= most:
        return number, ""
    advice = f"{name} cannot be given {words!r}: give a number from 0 to {most:g}"
    part = next((part for part in assignment.parts if part.name == name), None)
    if not (part and part.rubric):
        raise ValueError(advice)
    ticks = [tick.strip() for tick in words.split(",")]
    if len(ticks) != len(part.rubric) or not any(ticks) or set(ticks) - {*TICKS, ""}:
        raise ValueError(f"{advice}, or full, half or none for each of {len(part.rubric)} rows")
    return _earned(part, ticks), ",".join(ticks)


def _earned(part: Part, ticks: list[str]) -> float | None:
    if not all(ticks):  # it is half read
        return None
    return sum(row.points * TICKS[tick] for row, tick in zip(part.rubric, ticks, strict=True))

"""What one person sees of an assignment and decides on it, by the page or by `hfslab give`."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hfslab.teach.marking import decisions, imported, ledger, marks
from hfslab.teach.marking.assignment import open_assignment
from hfslab.teach.marking.ledger import CONFLICT, HELD, Entry, Ledger, latest
from hfslab.teach.marking.marks import Mark
from hfslab.teach.marking.options import options_for
from hfslab.teach.marking.people import PARTICIPANT, file_name_for, folded
from hfslab.teach.marking.register import Register
from hfslab.teach.marking.roster import roster_of

EVERYONE = "everyone"
_SECONDS_TO_READ = 15 * 60  # for which a report that somebody has opened is left to them


class Desk:
    """Every method reads the term afresh, for others may be at work on it."""

    def __init__(self, course: Path, name: str, who: str) -> None:
        self.assignment = open_assignment(course, name)
        self.who = who
        imported.bring_in(self.assignment)

    def marks(self) -> list[Mark]:
        """The whole class's."""
        with self._opened() as book:
            return marks.marks_of_class(self.assignment, self._roster, self._options, book)

    def mark(self, student: str) -> Mark:
        """One student's, by any of their ids."""
        with self._opened() as book:
            return self._mark(student, book)

    def give(
        self,
        student: str,
        part: str,
        points: str | None,
        comment: str | None,
        seen: tuple[str, int] | None = None,
    ) -> Entry:
        """Enter points or a comment.

        `seen` is the version that the person was shown, and the number of the last entry on this
        part then, or 0. If either is out of date, nothing is entered.
        """
        with self._opened() as book:
            mark = self._mark(student, book)
            part = decisions.part_called(self.assignment, part)
            last = latest(mark.entries, part)
            if seen and seen[0] != mark.version:
                raise ValueError("new work has come in since this page was loaded: load it again")
            if seen and last and last.number != seen[1]:
                raise ValueError(f"{last.who} has changed {part} meanwhile: load this page again")
            if mark.version == ledger.NOTHING and part not in (ledger.LATE, ledger.TOTAL):
                raise ValueError(f"{mark.student.id} has handed nothing in: give a total instead")
            blank = Entry(mark.student.id, part, mark.version, self.who)
            return decisions.give(self.assignment, book, blank, points, comment)

    def unsettled(self, student: str, kind: str) -> list[tuple[str, str, str]]:
        """The doubts or the conflicts of a student or of everyone: whose, the version, and what."""
        is_everyone = (
            folded(student) == EVERYONE and student not in self.assignment.register.students
        )
        found = []
        for mark in self.marks() if is_everyone else [self.mark(student)]:
            causes = [
                doubt.cause for doubt in mark.doubts if kind == HELD and not doubt.needs_points
            ]
            if (
                kind == CONFLICT
                and mark.cell
                and (mark.conflict or mark.is_kept and not is_everyone)
            ):
                causes = [mark.cell.conflict]
            found += [(mark.student.id, mark.version, cause) for cause in causes]
        return found

    def settle(
        self, kind: str, choice: str, items: Sequence[tuple[str, str, str]], comment: str = ""
    ) -> None:
        """Make one choice for these doubts or conflicts, as `unsettled` lists them."""
        allowed = decisions.CHOICES[kind]
        if choice not in allowed:
            raise ValueError(f"after {kind}, say {' or '.join(allowed)}, not {choice!r}")
        with ledger.opened(self.assignment) as book:
            for student, version, cause in items:
                book.add(Entry(student, kind, version, self.who, None, comment, choice, cause))

    def usual_comments(self, part: str) -> list[str]:
        """The lines of the class's comments on a part, the most used first."""
        with ledger.opened(self.assignment) as book:
            last = [latest(entries, part) for entries in book.entries.values()]
        lines = Counter(line for entry in last if entry for line in entry.comment.splitlines())
        return [line for line, _ in lines.most_common() if line.strip()]

    def open_report(self, student_id: str) -> None:
        """Let other readers know which report is being read here."""
        self._bookmark().parent.mkdir(parents=True, exist_ok=True)
        self._bookmark().write_text(student_id, encoding="utf-8")

    def read_by_others(self) -> set[str]:
        """The students whose reports other readers have open."""
        bookmarks = set(self._bookmark().parent.glob("*")) - {self._bookmark()}
        recent = [
            path for path in bookmarks if time.time() - path.stat().st_mtime < _SECONDS_TO_READ
        ]
        return {path.read_text(encoding="utf-8") for path in recent}

    def next_unread(self, after: str) -> str | None:
        """The next student on the register whose report waits, and is not open elsewhere."""
        passed_over = self.read_by_others() | {after}
        with self._opened() as book:
            students = self.assignment.register.students
            start = students.index(after) if after in students else 0
            for student_id in students[start:] + students[:start]:
                if student_id not in passed_over and self._mark(student_id, book).is_unread:
                    return student_id
        return None

    @contextmanager
    def _opened(self) -> Iterator[Ledger]:
        self.assignment.register = Register.of(self.assignment.course)
        self._options = options_for(self.assignment, {})
        self._roster = roster_of(self.assignment, self._options.column)
        with ledger.opened(self.assignment) as book:
            yield book

    def _mark(self, identifier: str, book: Ledger) -> Mark:
        register = self.assignment.register
        student = register.student(register.find(identifier))
        if student.is_anonymous:  # they may have been revealed since
            number = student.id.removeprefix(PARTICIPANT)
            named = [one for one, row in self._roster.rows.items() if row.number == number]
            student = register.student(named[0]) if named else student
        return marks.mark_of(self.assignment, student, self._roster, self._options, book)

    def _bookmark(self) -> Path:
        return self.assignment.work_folder / "(readers)" / file_name_for(self.who)

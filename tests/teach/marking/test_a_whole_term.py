"""Students, an instructor and a system play a term at random, and the five rules are checked.

The players keep their own account of what should be so, and use only the commands and the files.
"""

import random
import re
from dataclasses import dataclass, field

import pytest

STEPS = 45
LETTERS = ["Amy Lin", "May Lin"]  # so that every name is another's, or an anagram of it


@dataclass(frozen=True)
class Work:
    number: int  # which grows with time
    is_right: bool
    has_report: bool
    has_pdf: bool


@dataclass
class Person:
    number: int
    name: str
    is_enrolled: bool = True
    handed_in: Work | None = None
    collected: Work | None = None  # the newest that the marker was given
    decided: dict = field(default_factory=dict)  # from (work, part) to points
    cell: str = ""
    cell_is_ours: bool = False
    cell_changed: int = 0
    uploaded: int = -1
    may_replace: str | None = None  # a cell over which the instructor chose our mark

    def total(self):
        """What the mark must be if it is final, or None if it must not be."""
        work, now = self.collected, {}
        for (version, part), points in self.decided.items():
            if version == work:
                now[part] = points
        if now.get("total") is not None:
            return now["total"]
        if work is None or (work.has_report and now.get("hw.2") is None):
            return None
        step = 6 * work.is_right if now.get("hw.1") is None else now["hw.1"]
        return step + (now.get("hw.2") or 0)

    def needs_a_person(self):
        """Whether a doubt, or a decision on other work, has had no answer."""
        work = self.collected
        if any((work, part) in self.decided for part in ("held", "total")):
            return False
        if work and work.has_pdf and not work.has_report and (work, "hw.2") not in self.decided:
            return True
        is_read = (work, "hw.2") in self.decided
        return any(
            (work, part) not in self.decided and not (version is None and is_read)
            for version, part in self.decided
            if part != "held"
        )


class Players:
    def __init__(self, term, system, seed):
        self.term, self.system, self.rng = term, system, random.Random(seed)
        self.people = [Person(n, LETTERS[n % 2]) for n in (101, 102, 103)]
        self.time, self.zips, self.sheets, self.entered = 0, [], [], []
        self.newest_sheet, self.is_blind = 0, False
        term.start(self.sheet())
        self.is_blind = system == "moodle" and seed % 2
        self.hand_in()
        self.download_and_mark()

    @property
    def enrolled(self):
        return [person for person in self.people if person.is_enrolled]

    def id_of(self, person):
        if self.system == "canvas":
            return str(person.number)
        return f"Participant {person.number}" if self.was_blind else f"{person.number}@example.org"

    # The system

    def sheet(self):
        if self.system == "canvas":
            rows = ["Student,ID,SIS Login ID,Section,HW (8)", "Points Possible,,,,10"]
            rows += [f"{p.name},{p.number},u{p.number},A,{p.cell}" for p in self.enrolled]
            return "\n".join(rows)
        rows = [self.term.worksheet().partition("\n")[0]]
        if self.is_blind:
            rows[0] = rows[0].replace("Full name,Email address,", "")
        for p in self.enrolled:
            who = "" if self.is_blind else f"{p.name},{p.number}@example.org,"
            status = "Submitted for grading" if p.handed_in else "No submission"
            when = f"Day {p.handed_in.number} 9:15" if p.handed_in else "-"
            rows.append(f"Participant {p.number},{who}{status},{p.cell},10.00,Yes,{when},-,")
        return "\n".join(rows)

    def files_of(self, person):
        work = person.handed_in
        start = f"lin_{person.number}_{work.number + 1}_"
        if self.system == "moodle":
            name = "Participant" if self.is_blind else person.name
            start = f"{name}_{person.number}_assignsubmission_file/"
        says = "So." * work.has_report
        files = {f"{start}hw.ipynb": self.term.notebook(work.is_right, says, [f"{work.number}"])}
        return files | ({f"{start}report.pdf": "%PDF"} if work.has_pdf else {})

    def change_a_cell(self):
        """A regrade there, a policy, or rounding. Ours are whole numbers, and these are not."""
        person = self.rng.choice(self.enrolled)
        person.cell, person.cell_is_ours = f"{self.rng.randrange(9)}.25", False
        person.cell_changed = self.time

    def reveal(self):
        self.is_blind = False

    # The students

    def hand_in(self):
        chances = [self.rng.random() < chance for chance in (0.5, 0.5, 0.3)]
        self.rng.choice(self.enrolled).handed_in = Work(self.time, *chances)

    def leave_and_join(self):
        leaver = self.rng.choice(self.enrolled)
        if any(person.handed_in for person in self.enrolled if person is not leaver):
            leaver.is_enrolled = False
            self.people.append(Person(200 + self.time, leaver.name))

    # The instructor

    def download_sheet(self):
        path = self.term.saved(self.sheet(), f"{self.time}.csv")
        cells = {person.number: person.cell for person in self.enrolled}
        self.sheets.append((self.time, path, self.is_blind, cells))
        return self.sheets[-1]

    def download_and_mark(self):
        senders = [person for person in self.enrolled if person.handed_in]
        files = {name: data for p in senders for name, data in self.files_of(p).items()}
        self.zips.append(self.term.zipped(files, f"{self.time}.zip", day=self.time + 1))
        for person in senders:
            person.collected = person.handed_in
        self.mark(self.zips[-1], self.download_sheet())

    def mark_with_a_fresh_sheet(self):
        self.mark(None, self.download_sheet())

    def mark_with_old_files(self):
        """They were all given before. A zip may be refused, if it is mostly of leavers."""
        self.mark(self.rng.choice([None, *self.zips]), self.rng.choice([None, *self.sheets]), True)

    def give(self):
        person = self.rng.choice([p for p in self.enrolled if p.number in self.seen] or [None])
        if person:
            part = self.rng.choice(
                ["hw.1", "hw.2", "hw.2", "total"] if person.collected else ["total"]
            )
            self.decide(person, part, self.rng.randrange(5))

    def decide(self, person, part, points):
        self.entered.append(f"Remark {len(self.entered)}")
        self.term.give(self.id_of(person), part, points, "--comment", self.entered[-1])
        person.decided[person.collected, part] = points

    def settle(self):
        self.mark_with_a_fresh_sheet()
        for person in self.enrolled:
            status = self.term.marks("status")[self.id_of(person)][0]
            if status.startswith("in conflict"):
                choice = self.rng.choice(["ours", "theirs"])
                self.term.give(self.id_of(person), "conflict", choice)
                person.may_replace = person.cell if choice == "ours" else None
            elif status.startswith("held") and "download" not in status:
                self.term.give(self.id_of(person), "held", "accept")
                person.decided[person.collected, "held"] = None

    def mark(self, download, sheet, may_be_refused=False):
        if sheet and sheet[0] >= self.newest_sheet:
            self.newest_sheet, _, self.was_blind, self.seen = sheet
        try:
            said = self.term.mark(download, sheet and sheet[1])
        except AssertionError as refusal:
            assert may_be_refused and "fit no student" in str(refusal)
            return
        self.check_marks()
        if "Upload that file" in said and self.rng.random() < 0.8:
            self.upload()

    # The rules

    def check_marks(self):
        kept = [comment for _, _, _, comment, _ in self.term.ledger()]
        assert set(self.entered) <= set(kept)
        totals = self.term.marks("total")
        for person in self.people:
            if person.number in self.seen and (total := totals[self.id_of(person)][0]):
                assert float(total) == person.total() and not person.needs_a_person()

    def upload(self):
        pages = self.term.feedback()
        for person in self.enrolled:
            page = "".join(text for name, text in pages.items() if str(person.number) in name)
            if sent := self.term.upload().get(str(person.number)):
                assert float(sent) == person.total()
                assert float(re.search(r"<b>([\d.]+) of 10", page)[1]) == float(sent)
                # Nobody can know of a change between a download and the first upload from it.
                is_unknowable = person.uploaded < self.newest_sheet < person.cell_changed
                is_free = (
                    not person.cell or person.cell_is_ours or person.cell == person.may_replace
                )
                assert is_free or is_unknowable
                person.cell, person.cell_is_ours, person.uploaded = sent, True, self.time
                person.may_replace = None
            elif page:  # it must agree with the cell, as far as that was known
                said = re.search(r"<b>(?:Your mark is the one in \w+: )?(\d+(\.\d+)?)", page)
                assert float(said[1]) == float(self.seen[person.number])

    def play(self):
        moves = [self.hand_in, self.give, self.download_and_mark, self.mark_with_old_files] * 3
        moves += [self.change_a_cell, self.mark_with_a_fresh_sheet, self.settle] * 2
        moves += [self.leave_and_join, self.reveal]
        for self.time in range(2, STEPS):  # noqa: B020
            self.rng.choice(moves)()

    def finish(self):
        """A person can always bring every student to a final mark in the system."""
        self.time += 1
        self.download_and_mark()
        for person in self.enrolled:
            self.decide(person, "total", 10)
        self.time += 1
        self.term.mark(None, self.download_sheet()[1])
        sent = self.term.upload()
        if "in conflict" in str(self.term.marks("status")):
            self.term.give("everyone", "conflict", "ours")
            self.term.mark()
            sent |= self.term.upload()
        assert {float(sent.get(str(p.number), p.cell)) for p in self.enrolled} == {10}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("system", ["canvas", "moodle"])
def test_the_five_rules_hold_through_a_term(unstarted_term, fake_runs, system, seed):
    players = Players(unstarted_term, system, seed)
    players.play()
    players.finish()

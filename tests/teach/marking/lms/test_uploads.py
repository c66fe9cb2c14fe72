"""What goes back to Canvas and Moodle: never a mark over one that is not ours."""

import os
from pathlib import Path

import pytest
from filelock import FileLock


def test_a_conflict_is_shown_and_settled_singly_or_for_all(term):
    files = {name: term.notebook() for name in (term.ANN, term.BO, term.CY)}
    sheet = term.gradebook("EX", "0.00", "7.00")
    assert "007: in conflict: Canvas has EX, and ours is 12" in term.mark(files, sheet)
    assert not term.upload() and not term.feedback()
    term.give("007", "conflict", "theirs")
    term.give("everyone", "conflict", "ours")
    term.mark(None, sheet.replace("7.00", "8.00"))  # a choice holds for the mark that was seen
    assert term.upload() == {"102": "12.00"} and set(term.feedback()) == {term.ANN, term.BO}
    kept = term.feedback()[term.ANN]
    assert "the one in Canvas: EX" in kept and "6 of" not in kept

    term.mark(None, sheet)  # and only once: Bo's 0 has been put back
    assert term.upload() == {"103": "12.00"} and "conflict" in term.marks("status")["102"][0]


def test_only_our_last_mark_is_replaced_and_a_total_by_hand_has_no_privilege(term):
    term.mark({term.ANN: term.notebook(False), term.CY: term.notebook(False)}, term.gradebook())
    term.mark({term.ANN: term.notebook(), term.CY: term.notebook()}, term.gradebook("0", "", "0"))
    assert term.upload() == {"007": "12.00", "103": "12.00"}
    for student in ("007", "102", "103"):
        term.give(student, "total", 9)
    term.mark(None, term.gradebook("12", "EX", "0"))
    assert term.upload() == {"007": "18.00"}


@pytest.mark.parametrize("is_given_again", [False, True])
def test_a_sheet_is_good_for_one_upload(term, is_given_again):
    sheet = term.saved(term.gradebook())
    term.mark({term.ANN: term.notebook()}, sheet)
    assert "a second time" in term.mark() and term.upload() == {"007": "12.00"}
    said = term.mark({term.CY: term.notebook()}, sheet if is_given_again else None)
    assert "LEFT OUT: 1" in said and term.upload() == {"103": "12.00"}
    assert list(term.feedback()) == [term.CY]
    assert "copy of an old sheet" in term.mark(None, term.gradebook())  # or neither was uploaded
    assert term.upload() == {"007": "12.00", "103": "12.00"}


def test_an_older_sheet_does_not_hide_a_mark(term):
    older = term.saved(term.gradebook(), "older.csv")
    term.mark({term.ANN: term.notebook()}, term.gradebook("EX"))
    assert "older than the last sheet" in term.mark(None, older) and not term.upload()


def test_marks_go_under_no_other_column_and_on_no_other_scale(term):
    files, midterm = {term.ANN: term.notebook()}, term.gradebook(column="Midterm (7)")
    assert "--column" in term.mark(files, midterm, status=2)
    without_points = term.gradebook().replace("    Points Possible,,,,20.00\n", "")
    assert "how many points" in term.mark(files, without_points + "Average,,,,4.2\n", status=2)
    term.mark(files, midterm + "Average,,,,4.2\n", "--column", "Midterm")
    assert term.upload() == {"007": "12.00"}


def test_moodle_gets_its_worksheet_back_without_drafts_or_comments(term):
    files = {
        f"{who}_assignsubmission_file/hw.ipynb": term.notebook()
        for who in ("Ann =Ash_1", "Bo Birch_2")
    }
    term.mark(files, term.worksheet("Submitted for grading - 1 hour late", "Draft (not submitted)"))
    assert term.marks("status") == {"007": ("late",), "102": ("draft",), "103": ("missing",)}
    (row,) = term.table("moodle.csv", "Identifier").values()
    assert (row["Identifier"], row["Grade"]) == ("Participant 1", "6.00")
    assert list(row.items())[-1] == ("Last modified (grade)", "-")
    assert list(term.feedback()) == ["Ann =Ash_1_assignsubmission_file_feedback.html"]
    term.mark(None, None, "--count-drafts")
    assert term.upload() == {"2": "6.00"}


def test_a_worksheet_that_does_not_bear_out_the_work_holds_it_back(term):
    def status(sheet, *options):
        term.mark(None, sheet, *options)
        return {student: said for student, (said,) in term.marks("status").items()}

    term.mark({"Ann =Ash_1_assignsubmission_file/hw.ipynb": term.notebook()}, term.worksheet())
    term.give("102", "total", 0)
    assert "work that is not here" in status(term.worksheet(bo="Submitted for grading"))["102"]
    assert "was changed in Moodle" in status(term.worksheet().replace("5 Oct", "6 Oct"))["007"]
    assert "taken back" in status(term.worksheet("No submission"))["007"]
    assert "locked" in status(term.worksheet().replace("Yes", "No"))["007"] and not term.feedback()

    header = "ID,Name,Adresse,Status,Bewertung,Bestwertung,Änderbar,Abgabe,Benotung,Kommentar\n"
    german = header + term.worksheet("Entwurf", "Nichts", "Nichts").partition("\n")[2]
    assert "if this is a draft" in status(german)["007"]
    assert "if this is late" in status(german, "--count-drafts", "--late-penalty", 10)["007"]
    assert "6 of 10" in term.give("007", "late", 0)


def test_a_scale_is_refused_with_what_to_change(term):
    scale = term.worksheet().replace("Maximum grade", "Scale").replace("10.00", "F  D  C  B  A")
    assert "type to Point" in term.mark({"007.ipynb": term.notebook()}, scale, status=2)


def test_a_file_that_is_open_leaves_all_files_as_they_were(term, monkeypatch):
    def contents():
        return {path.name: path.read_bytes() for path in term.returns.iterdir()}

    def replace_unless_open(source, target):
        if source == term.returns / "marks.csv":
            raise PermissionError(13, "in use", str(source))
        os.replace(source, target)
        return target

    term.mark({term.ANN: term.notebook()}, term.gradebook())
    before = contents()
    with monkeypatch.context() as windows:
        windows.setattr(Path, "replace", replace_unless_open)
        assert "close it" in term.mark({term.CY: term.notebook()}, status=2)
    assert contents() == before
    term.mark()
    assert term.upload() == {"103": "12.00"}


def test_two_runs_at_once_are_refused(term):
    with FileLock(term.path / ".marking.lock"):
        assert "being marked already" in term.mark({term.ANN: term.notebook()}, status=2)

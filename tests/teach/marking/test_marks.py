"""From the marker's points and a person's decisions to each student's mark."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import nbformat
import pytest

from hfslab.teach.marking.reading.desk import Desk


def test_nobody_gets_a_silent_zero_and_canvas_gets_no_empty_cell(term):
    term.mark({term.ANN: term.notebook(says="Because."), term.BO: "%PDF"}, term.gradebook())
    assert term.marks("status", "automatic", "written", "total") == {
        "007": ("waiting to be read", "6", "", ""),
        "102": ("late, unreadable: hw.ipynb is damaged, or is not a Jupyter notebook", "", "", ""),
        "103": ("missing", "", "", ""),
    }
    assert not term.upload() and list(term.feedback()) == [term.BO]

    assert "marked, 8.5 of 10" in term.give("ANN", "HW.2", "2,5", "--comment", "Say <b>more</b>.")
    term.mark()
    assert term.marks("status", "written", "total")["007"] == ("marked", "2.5", "8.5")
    row = term.table("canvas.csv", "ID")["007"]
    assert list(row.values()) == ["'=Ash, Ann", "007", "ann", "A", "17.00"] and len(term.runs) == 1
    page = nbformat.reads(term.feedback()[term.ANN], 4).cells[0].outputs[0].data["text/html"]
    assert "8.5 of 10" in page and "17 of 20" in page and "Say &lt;b&gt;more" in page


def test_ticks_give_the_points_and_are_shown_until_a_number_replaces_them(term):
    term.mark({"007.ipynb": term.notebook(says="Because.")})
    assert "waiting" in term.give("007", "hw.2", "full,", "--comment", "Good")
    assert "8.5 of 10" in term.give("007", "hw.2", "Full, half")
    term.mark()
    page = term.feedback()["007.html"]
    assert "✓ A clear claim" in page and "✓ Half a reason" in page and page.count("✓") == 2
    term.give("007", "hw.2", 1)
    term.mark()
    assert "✓" not in term.feedback()["007.html"] and "Good" in term.feedback()["007.html"]


@pytest.mark.parametrize(
    "words, says",
    [
        (("007", "hw.2", "5"), "from 0 to 4"),
        (("007", "hw.2", "nan"), "from 0 to 4"),
        (("007", "hw.2", "full"), "each of 2 rows"),
        (("007", "hw.9", "1"), "use one of hw.1, hw.2, late, total"),
        (("999", "hw.2", "1"), "no one student's id"),
        (("103", "hw.2", "1"), "handed nothing in"),
        (("007", "total", "same"), "no earlier decision"),
        (("007", "conflict", "mine"), "say ours or theirs"),
        (("007", "held", "accept"), "no such thing to settle"),
    ],
)
def test_a_slip_is_named_and_not_entered(term, words, says):
    term.mark({term.ANN: term.notebook(says="Because.")})
    assert says in term.give(*words, status=2) and not term.ledger()


def test_a_person_can_overrule_a_step_a_penalty_or_the_total(term):
    files = {term.ANN: term.notebook(False), term.BO: term.notebook()}
    term.mark(files, term.gradebook(), "--late-penalty", "10%")
    assert term.marks("total", "late_penalty")["102"] == ("5.4", "0.6")
    for words in (("007", "hw.1", 5), ("bo", "late", 0), ("103", "total", 4, "--as", "Kim")):
        term.give(*words)
    assert "send them their pages" in term.mark(None, term.gradebook())
    assert term.upload() == {"007": "10.00", "102": "12.00", "103": "8.00"}
    assert term.ledger()[-1] == ("103", "total", 4, "", "Kim")
    assert "0 of 10" in term.give("007", "hw.1", "clear")


def test_new_work_reopens_every_decision_and_the_same_work_none(term):
    first = {term.ANN: term.notebook(False, "Because."), term.BO: term.notebook(says="So.")}
    term.mark(first, term.gradebook())
    for words in (("007", "hw.2", 3, "--comment", "Good"), ("007", "hw.1", 1), ("102", "hw.2", 2)):
        term.give(*words)
    saved_again = term.notebook(says="So.").replace('"metadata": {}', '"metadata": {"a": 1}')
    said = term.mark({term.ANN: term.notebook(True, "Because."), term.BO: saved_again})
    assert "1 changed, 1 unchanged" in said and term.upload() == {"102": "16.00"}
    assert term.marks("status")["007"] == (
        "held back: hw.1 was given 1 for other work: give the same, or clear it",
    )
    assert "3 * x" in (term.path / "replaced/007/hw/1/hw.ipynb").read_text()

    assert "waiting to be read" in term.give("007", "held", "accept") + term.mark()
    assert "9 of 10" in term.give("007", "hw.2", "same")
    assert term.ledger()[-1][2:4] == (3, "Good")


def test_a_zero_for_missing_work_does_not_outlive_the_work(term):
    term.mark({term.ANN: term.notebook()}, term.gradebook())
    term.give("102", "total", 0)
    term.give("103", "total", 0)
    term.mark(None, term.gradebook())
    late = {term.BO: term.notebook(says="So."), term.CY: term.notebook()}
    term.mark(late, term.gradebook("12", "0", "0"))
    assert not term.upload() and "when nothing had come" in term.marks("status")["103"][0]
    term.give("102", "hw.2", 4)
    term.give("103", "total", "clear")
    term.mark(None, term.gradebook("12", "0", "0"))
    assert term.upload() == {"102": "20.00", "103": "12.00"}


def test_an_extension_is_neither_carried_over_nor_dropped_unasked(term):
    term.mark({term.ANN: term.notebook()}, term.gradebook(), "--late-penalty", 50)
    term.give("102", "late", 0)
    term.mark({term.BO: term.notebook()})
    term.give("everyone", "held", "accept", status=2)
    assert "6 of 10" in term.give("102", "late", "same")


def test_a_mark_that_was_uploaded_and_withdrawn_is_named(term):
    term.give("102", "total", 0)
    term.mark({term.ANN: term.notebook()}, term.gradebook())
    term.give("102", "total", "clear")
    assert "102: the sheet still has our earlier 0" in term.mark(None, term.gradebook("12", "0"))


def test_a_doubt_holds_a_mark_until_a_person_gives_points_or_sets_it_aside(term):
    files = {
        term.ANN: term.notebook(False, code=["import absent"]),
        term.BO: term.notebook(),
        "birchbo_LATE_102_14_my report.pdf": "%PDF",
        term.CY: term.notebook(code=["open('stop-words.txt')"]),
        "colecy_103_15_stop-words.txt": "the",
    }
    said = term.mark(files, term.gradebook())
    assert "No module named 'absent'" in said and "may be in my report.pdf" in said
    assert term.upload() == {"103": "12.00"} and list(term.feedback()) == [term.CY]
    assert "9 of 10" in term.give("102", "hw.2", 3)
    term.give("everyone", "held", "accept")
    term.mark()
    assert term.upload() == {"007": "0.00", "102": "18.00"}


def test_a_submission_can_be_run_again(term):
    term.mark({term.ANN: term.notebook(), term.BO: term.notebook()})
    assert "1 unchanged" in term.mark(None, None, "--again", "ann") and len(term.runs) == 3
    assert "0 unchanged" in term.mark(None, None, "--again") and len(term.runs) == 5


def test_white_space_is_no_answer_and_half_an_emoji_stops_nobody(term):
    handout = nbformat.read(term.path / "handouts/hw/hw.ipynb", 4)
    handout.cells[-1].source = " " + handout.cells[-1].source.replace(" ", "") + "\n\t"
    odd = term.notebook(says="Nice HALF").replace("HALF", "\\ud83d")
    term.mark({term.ANN: nbformat.writes(handout), term.BO: odd})
    marks = term.marks("status", "notes")
    assert marks["007"] == ("marked", "hw.2 is blank") and "waiting" in marks["102"][0]


def test_an_interrupted_run_loses_nothing(term):
    files = {term.ANN: term.notebook(), term.BO: term.notebook(says="interrupt")}
    term.mark(files, term.gradebook(), status=130)
    assert "1 new, 0 changed, 1 unchanged" in term.mark({term.BO: term.notebook()})
    next(term.path.glob("marking/hw/007*")).write_text("[1, {")
    term.mark()
    assert term.marks("automatic")["007"] == ("6",)


def test_two_readers_neither_meet_nor_undo_each_other(term):
    files = {name: term.notebook(says="So.") for name in (term.ANN, term.BO, term.CY)}
    term.mark(files)
    kim, lee = Desk(term.path, "hw", "Kim"), Desk(term.path, "hw", "Lee")
    kim.open_report(kim.next_unread(""))
    assert lee.next_unread("") == "102"

    as_loaded = kim.mark("007").version, 0
    entry = kim.give("007", "hw.2", "4", None, as_loaded)
    with pytest.raises(ValueError, match="Kim has changed hw.2"):
        lee.give("007", "hw.2", "1", None, as_loaded)
    term.mark({term.ANN: term.notebook(says="Or so.")})
    with pytest.raises(ValueError, match="new work has come in"):
        kim.give("007", "hw.2", "3", None, (entry.version, entry.number))
    assert len(term.ledger()) == 1


def test_the_ledger_cannot_be_rewritten_and_survives_a_kill(term):
    term.mark({term.ANN: term.notebook(says="So.")})
    term.give("007", "hw.2", 4)
    with closing(sqlite3.connect(term.path / "ledger.sqlite")) as connection:
        for statement in ("DELETE FROM entries", "UPDATE entries SET points = 0"):
            with pytest.raises(sqlite3.IntegrityError, match="append only"):
                connection.execute(statement)
    killed_while_writing = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("PRAGMA cache_size = 1")
connection.executemany("INSERT INTO entries (comment) VALUES (?)", [["x" * 9999]] * 99)
os._exit(9)
"""
    subprocess.run([sys.executable, "-c", killed_while_writing, term.path / "ledger.sqlite"])
    assert (term.path / "ledger.sqlite-journal").exists()
    term.give("007", "late", 1)
    assert [points for _, _, points, *_ in term.ledger()] == [4, 1]


def test_a_damaged_ledger_stops_the_marker(term):
    (term.path / "ledger.sqlite").write_text("question,id,points")
    assert "ledger.sqlite cannot be used" in term.mark({term.ANN: term.notebook()}, status=2)

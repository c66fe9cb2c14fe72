"""What a person typed into a term's written.csv comes into the ledger whole, or not at all."""

import json

import pytest

HEADER = "question,id,name,points,comment,out_of,read_again,version\n"


@pytest.fixture
def written(term):
    term.mark({term.ANN: term.notebook(says="Because."), term.BO: term.notebook(says="So.")})
    return term.returns / "written.csv"


def test_it_is_entered_once_however_a_spreadsheet_saved_it(term, written):
    saved = "Question;ID;Name;Points;Comment;Mine\r\nHW.2;7;=Ash, Ann;3,5;Très bien;x\r\n"
    written.write_bytes(saved.encode())
    term.mark()
    term.mark()
    assert term.marks("total")["007"] == ("9.5",) and written.read_bytes() == saved.encode()
    assert term.ledger() == [("007", "hw.2", 3.5, "Très bien", "written.csv")]


def test_the_later_of_the_file_and_the_page_stands(term, written):
    written.write_text(HEADER + "hw.2,007,,3,Good\n")
    assert "8 of 10" in term.give("007", "hw.2", 2)
    written.write_text(HEADER + "hw.2,007,,3,Very good\n")
    term.mark()
    assert term.marks("total")["007"] == ("8",) and "Very good" in str(term.feedback())
    written.write_text(HEADER + "hw.2,007,,4,Very good\n")
    term.mark()
    assert term.marks("total")["007"] == ("10",)


@pytest.mark.parametrize(
    "row",
    ["hw.2,007,,3,,4,changed since,", "hw.2,007,,3,,4,,v00000000", "total,007,,0,Nothing came"],
)
def test_points_that_may_be_for_other_work_are_reopened(term, written, row):
    written.write_text(f"{HEADER}{row}\n")
    term.mark()
    assert term.marks("total")["007"] == ("",) and len(term.ledger()) == 1


def test_it_is_entered_before_new_work_replaces_what_was_read(term, written):
    written.write_text(HEADER + "hw.2,007,,3,Good\n")
    term.mark({term.ANN: term.notebook(says="Something else.")})
    assert term.marks("status")["007"] == ("waiting to be read",)


@pytest.mark.parametrize(
    "text, says",
    [
        (HEADER + "hw.2,102,,5", "give a number from 0 to 4"),
        (HEADER + "hw.2,102,,3/4", "give a number from 0 to 4"),
        (HEADER + "hw.9,102,,1", "use one of hw.1, hw.2, late, total"),
        (HEADER + "hw.2,999,,1", "no one student's"),
        (HEADER + "hw.2,007,,1", "a second row"),
        (HEADER + "hw.1,102,,2,5", "a comma"),
        (HEADER + "total,103,,4,On paper, agreed with the dean", "a comma"),
        ("hw.2,102,,3,Good\n" + HEADER, "rows above its header"),
    ],
)
def test_a_file_that_cannot_be_read_whole_stops_the_marker(term, written, text, says):
    written.write_text(f"{text}\nhw.2,007,,4,Fine\n")
    assert says in term.mark(status=2) and not term.ledger()


def test_marks_that_were_uploaded_before_the_ledger_are_known_as_ours(term, written):
    (term.path / "marking/hw/(uploaded).json").write_text(json.dumps({"007": [12], "102": [12]}))
    written.write_text(HEADER + "hw.2,007,,3\nhw.2,102,,3\n")
    term.mark(None, term.gradebook("12.00", "13.00"))
    assert term.upload() == {"007": "18.00"}

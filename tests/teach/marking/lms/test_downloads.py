"""Whose each file of a download is, and whether it takes the place of what is here."""

import os
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from hfslab.teach.marking.lms import downloads


def from_moodle(term, *senders, **notebook):
    return {f"{who}_assignsubmission_file/hw.ipynb": term.notebook(**notebook) for who in senders}


def test_a_newcomer_is_not_a_leaver_of_the_same_name_and_login(term):
    term.mark({term.CY: term.notebook()}, term.gradebook())
    term.mark(None, term.gradebook().replace("103", "2050"))
    assert term.marks("status")["2050"] == ("missing",) and not term.upload()


def test_an_older_zip_from_canvas_replaces_nothing(term):
    term.mark({"ashann_007_20_hw-1.ipynb": term.notebook()})
    said = term.mark({term.ANN: term.notebook(False), term.CY: term.notebook()})
    assert "older than the work of 007" in said
    assert term.marks("total")["007"] == term.marks("total")["103"] == ("6",)


def test_an_older_zip_from_moodle_replaces_nothing_but_a_student_may_go_back(term):
    wrong, right = (from_moodle(term, "Ann =Ash_1", right=each) for each in (False, True))
    for files, day, total in [(right, 2, "6"), (wrong, 1, "6"), (wrong, 3, "0"), (right, 4, "6")]:
        term.mark(term.zipped(files, day=day), term.worksheet())
        assert term.marks("total")["007"] == (total,)


def test_new_work_from_moodle_needs_a_worksheet_as_new(term):
    files = from_moodle(term, "Ann =Ash_1")
    assert "--sheet" in term.mark(files, status=2)
    os.utime(term.saved(term.worksheet()), (1e9, 1e9))
    assert "too old" in term.mark(files, term.folder / "sheet.csv", status=2)


def test_work_that_changed_after_the_zip_was_downloaded_is_held_back(term):
    old = term.zipped(from_moodle(term, "Ann =Ash_1"), "old.zip")
    os.utime(old, (1e9, 1e9))
    for _ in range(2):
        assert "download the zip again" in term.mark(old, term.worksheet()) and not term.upload()
    term.mark(term.zipped(from_moodle(term, "Ann =Ash_1"), day=1), term.worksheet())
    assert term.upload() == {"1": "6.00"}


def test_revealing_identities_changes_nobody(term):
    blind = term.worksheet().replace("Full name,Email address,", "")
    for identity in ("Ann =Ash,ann,", "Bo Birch,bo,", "Cy Cole,cy,"):
        blind = blind.replace(identity, "")
    term.mark(from_moodle(term, "Participant_1", says="So."), blind)
    term.give("Participant 1", "hw.2", 3, "--comment", "Good")
    term.give("Participant 2", "total", 0)
    term.mark(None, blind)
    assert term.upload() == {"1": "9.00", "2": "0.00"}

    revealed = term.worksheet().replace("grading,,", "grading,9.00,")
    term.mark(from_moodle(term, "Ann =Ash_1", says="So."), revealed)
    assert term.marks("total") == {"007": ("9",), "102": ("0",), "103": ("",)}
    term.give("Participant 1", "hw.2", 4)
    term.mark(from_moodle(term, "Participant_1", says="So."), revealed)
    assert term.upload() == {"1": "10.00", "2": "0.00"} and "Good" in str(term.feedback())


def test_a_new_address_in_moodle_is_the_same_student(term):
    term.mark(from_moodle(term, "Ann =Ash_1"), term.worksheet())
    term.mark(None, term.worksheet().replace("=Ash,ann,", "Elm,elm@example.org,"))
    assert term.upload() == {"1": "6.00"} and len(term.marks()) == 3


def test_another_assignments_worksheet_or_zip_is_refused(term):
    files = from_moodle(term, "Ann =Ash_2", "Bo Birch_1", "Cy Cole_3")
    assert "of the same assignment" in term.mark(files, term.worksheet(), status=2)
    other = nbformat.writes(new_notebook(cells=[new_code_cell("def triple(x): ...")]))
    assert "another assignment's work" in term.mark({term.ANN: other}, status=2)
    assert not (term.path / "submitted").exists()

    term.mark(from_moodle(term, "Ann =Ash_1"), term.worksheet())
    renumbered = term.worksheet().replace("Participant 1", "Participant 9")
    assert "is number 9 in it, and was 1 in the zip" in term.mark(None, renumbered, status=2)


def test_work_that_came_by_mail_outlives_the_same_download_and_holds_back_another(term):
    term.mark({term.ANN: "%PDF"})
    (term.path / "submitted/007/hw/mailed.ipynb").write_text(term.notebook())
    term.mark({term.ANN: "%PDF", term.BO: term.notebook()})
    assert term.marks("automatic")["007"] == ("6",)
    assert "put here by hand" in term.mark({term.ANN: term.notebook(False)})
    assert term.marks("total")["007"] == ("",)


def test_the_notebook_with_the_answers_is_marked_and_answered_whatever_its_name(term):
    notes = nbformat.writes(new_notebook(cells=[new_code_cell("x = 1\n" * 99)]))
    answers = "ashann_007_2_final (2).ipynb.json"
    term.mark({term.ANN: notes, answers: term.notebook(says="So."), term.BO: notes})
    term.give("007", "hw.2", 0)
    term.mark()
    marks = term.marks("status", "total")
    assert marks["007"] == ("marked", "6") and "none of the steps of hw" in marks["102"][0]
    assert answers in term.feedback()


def test_a_folder_may_name_students_by_any_of_their_ids(term):
    for name in ("ANN/work/a.ipynb", "102_hw.ipynb", "cy.ipynb", "stranger.ipynb", ".DS_Store"):
        (path := term.folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(term.notebook())
    assert term.mark(term.folder / "in").count("fits no one student") == 1
    assert set(term.marks("total").values()) == {("6",)}
    assert set(term.feedback()) == {"007.html", "102.html", "103.html"}


def test_files_keep_their_names_and_no_path_leads_out_of_the_term(term):
    before = set(term.folder.parent.rglob("*.ipynb"))
    names = [f"../../../{term.ANN}", "/102/..\\..\\aux.ipynb", "cy/data/Zoë's list-2 (new).ipynb"]
    term.mark(dict.fromkeys(names, term.notebook()))
    new = set(term.folder.parent.rglob("*.ipynb")) - before
    assert {path.relative_to(term.path / "submitted") for path in new} == {
        Path("007/hw/hw.ipynb"),
        Path("102/hw/_aux.ipynb"),
        Path("103/hw/data/Zoë's list-2 (new).ipynb"),
    }


def test_a_zip_past_a_limit_is_refused_and_one_huge_file_costs_only_its_sender(term, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILES", 3)
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(downloads, "MAX_TOTAL_BYTES", 1500)
    assert "has 4 files" in term.mark({f"{n}{term.ANN}": "" for n in range(4)}, status=2)
    assert "mark it in parts" in term.mark({term.ANN: " " * 900, term.BO: " " * 900}, status=2)
    term.mark({term.ANN: " " * 10**6, term.CY: term.notebook()})
    marks = term.marks("status")
    assert "was not unpacked: it is over" in marks["007"][0] and marks["103"] == ("marked",)


def test_a_damaged_entry_of_a_zip_costs_only_its_sender(term):
    path = term.zipped({term.ANN: term.notebook(says="spoilt"), term.CY: term.notebook()})
    path.write_bytes(path.read_bytes().replace(b"spoilt", b"SPOILT"))
    term.mark(path)
    marks = term.marks("status")
    assert "Bad CRC" in marks["007"][0] and marks["103"] == ("marked",)

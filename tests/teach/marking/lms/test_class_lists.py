"""Class lists and sheets as Canvas, Moodle and spreadsheets write them."""

import csv
import re

import pandas as pd
import pytest

from hfslab.cli import main
from hfslab.teach.marking.lms import canvas, moodle
from hfslab.teach.marking.lms.class_list import read_sheet, read_students
from hfslab.teach.marking.people import Student, file_name_for
from hfslab.teach.marking.register import Register
from hfslab.teach.marking.spreadsheets import read_spreadsheet, write_spreadsheet

CANVAS = f"""\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (7),Project 1 (8),Project 10 (9),Score
,,,,,Manual Posting,,,
    Points Possible,,,,,5.00,50.00,20.00,(read only)
"King, Jr., Lee",101,0007,lee,A,3.00,EX,,
"Ray, Sam",102,,sam1,A,,,,
"Ray, Sam",103,,sam2,A,,,,
"Student, Test",199,,{"ab" * 20},A,,,,
"""
WHEN = '"Monday, 5 October 2026, 9:15 AM"'
MOODLE = f"""\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed","Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 31","Lee King, Jr.",lee@example.org,"Submitted for grading - 2 hours late",,50.00,Yes,{WHEN},-,
"Participant 4","Sam Ray",sam1@example.org,"Draft (not submitted)",,50.00,Yes,{WHEN},-,Keep going
"Participant 5","Sam Ray",sam2@example.org,"No submission",7.00,50.00,Yes,-,{WHEN},
"""  # noqa: E501


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "class.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / "class.csv"

    return save


def with_semicolons(text):
    rows = csv.reader(text.splitlines())
    return "\r\n".join(";".join(cell.replace(".00", ",00") for cell in row) for row in rows)


@pytest.mark.parametrize(
    "text", [CANVAS, "\ufeff" + with_semicolons(CANVAS), f"Autumn\n\n{CANVAS}"]
)
def test_a_canvas_gradebook_gives_its_students_and_the_projects_column(saved, text):
    assert read_students(saved(text)) == [
        Student("101", "King, Jr., Lee", ["0007", "lee"], "101"),
        Student("102", "Ray, Sam", ["sam1"], "102"),
        Student("103", "Ray, Sam", ["sam2"], "103"),
    ]
    sheet = read_sheet(saved(text), ["project1", "class_counts"])
    assert sheet.top[0][-2:] == ["Section", "Project 1 (8)"] and sheet.out_of == 50
    assert [row.mark for row in sheet.rows] == ["EX", "", ""]


def test_a_canvas_column_is_never_guessed(saved):
    with pytest.raises(ValueError, match=r"--column .*'Essay \(7\)'"):
        read_sheet(saved(CANVAS), ["project2"])
    for column in ("essay", "7", "Essay (7)"):
        assert read_sheet(saved(CANVAS), ["project2"], column).out_of == 5


@pytest.mark.parametrize("text", [MOODLE, with_semicolons(MOODLE)])
def test_a_moodle_worksheet_gives_numbers_lateness_and_drafts_and_no_comments(saved, text):
    sheet = read_sheet(saved(text), [])
    assert [(r.student.id, r.number, r.late, r.status) for r in sheet.rows] == [
        ("lee@example.org", "31", True, "submitted"),
        ("sam1@example.org", "4", False, "draft"),
        ("sam2@example.org", "5", False, "no submission"),
    ]
    assert sheet.top[0][sheet.mark_column] == "Grade" and sheet.out_of == 50
    assert sheet.top[0][-1] == "Last modified (grade)" and "Keep going" not in sheet.rows[1].cells


def test_a_translated_worksheet_is_read_by_its_values_and_says_what_it_cannot_tell(saved):
    header = "Kennung,Name,Adresse,Status,Note,Bestnote,Änderbar,Abgabe,Benotung,Kommentar\n"
    text = header + MOODLE.partition("\n")[2].replace("Participant ", "Teilnehmer/in")
    text = re.sub("Submitted|Draft|No submission", "Irgendwie", text)
    sheet = read_sheet(saved(text), [])
    assert {row.status for row in sheet.rows} == {"unknown"}
    assert sheet.top[0][sheet.mark_column] == "Note" and sheet.top[0][-1] == "Benotung"
    assert (sheet.rows[0].student.id, sheet.rows[0].number) == ("lee@example.org", "31")


def test_a_participants_list_joins_a_worksheet_on_the_address_whatever_the_numbers(saved):
    register = Register()
    listed = "First name,Last name,Email address,Groups\nSam,Ray,SAM2@example.org,\n"
    register.enrol(read_students(saved(listed + "Sam,Ray,sam1@example.org,\n")))
    ids = register.enrol([row.student for row in read_sheet(saved(MOODLE), []).rows])
    assert ids == ["lee@example.org", "sam1@example.org", "SAM2@example.org"]


def test_a_name_joins_no_two_lists_and_a_login_no_two_canvas_ids():
    register = Register()
    register.enrol([Student("a", "Zoë O'Neil"), Student("b", "Sam Ray")])
    in_canvas = [Student("1", "Zoë O'Neil", [], "1"), Student("2", "Ray, Sam", ["b"], "2")]
    assert register.enrol(in_canvas) == ["1", "b"]
    assert register.enrol([Student("3", "Ray, Sam", ["b"], "3")]) == ["3"]


@pytest.mark.parametrize(
    "text",
    [
        "id,last_name\n007,Ash\ns2,Birch",
        "\ufeffID;Last name\r\n007;Ash\r\n;\r\ns2;Birch\r\n",
        "Class list, autumn\n\nSurname\tStudent ID\tRoom\nAsh\t007\t1\nBirch\t s2\t1\n",
    ],
)
def test_a_plain_list_reads_the_same_however_it_was_saved(saved, text):
    assert read_students(saved(text)) == [Student("007", "Ash"), Student("s2", "Birch")]


@pytest.mark.parametrize(
    "content, says",
    [
        (b"", "is empty"),
        (b"id\n", "no students"),
        (b"ann\nbob", "a column called id"),
        (b"ann@example.org\nbob@example.org", "a column called id"),
        (b"name,room\nAnn,3", "a column called id"),
        (b"id\nann\nAnn", "twice"),
        (b"id,name\nbob,Bob\n,Ann", "line 3 of"),
        (b"id,name\n1,King, Jr.\n2,Ray", "3 cells, but the header has 2"),
        (b"id,first_name\nann,Ren\xe9e", "not UTF-8"),
    ],
)
def test_a_bad_class_list_is_refused(saved, tmp_path, capsys, content, says):
    assert main(["graded", f"{tmp_path}/t", "--students", str(saved(content)), "--one-handout"])
    assert says in capsys.readouterr().err and not (tmp_path / "t").exists()


def test_any_id_gets_a_folder_of_its_own_on_any_system():
    ids = ["con", "AUX", "nul.txt", "../up", "a/b", "a\\b", "O'Neil", "O Neil", "*", ".", "x" * 300]
    folders = [file_name_for(student) for student in [*ids, "e\u0301", "学生", "ann@example.org"]]
    assert len(set(folders)) == len(folders) and folders[-2:] == ["学生", "ann@example.org"]
    for folder in folders[:-2]:
        assert folder.replace("-", "").replace("_", "").isalnum() and "-" in folder
        assert len(folder) < 50


@pytest.mark.parametrize(
    "name, sender",
    [
        ("raysam_102_9_1_class_counts.ipynb", ("102", False)),
        ("raysam_LATE_102_9_x.ipynb", ("102", True)),
        ("ray-sam_late_102_9_x.ipynb", ("102", True)),
        ("raylate_102_9_LATE_103_1_x.ipynb", ("102", False)),
        ("team_2_102_9_x.ipynb", ("102", False)),
        ("anon_a1B2c_9_x.ipynb", None),
    ],
)
def test_whose_a_canvas_file_is(name, sender):
    found = canvas.sender_of(name, {"102", "103"})
    assert (found and (found.user_id, found.late)) == sender


@pytest.mark.parametrize("ending", ["/x.ipynb", "_/x.ipynb", "_1_class_counts.ipynb"])
def test_whose_a_moodle_file_is(ending):
    path = f"all_of_it/Lee King, Jr._31_assignsubmission_file{ending}"
    assert moodle.sender_of(path) == ("Lee King, Jr.", "31", ending.lstrip("_/"))
    assert moodle.feedback_name("A_b", "3") == "A b_3_assignsubmission_file_feedback.html"


def test_a_table_opens_right_in_excel_and_comes_back_the_same(tmp_path):
    texts = ["=1+1", "@x", "+a", "-2+3", "\t=x", "-", "Zoë, 例", "two\nlines"]
    write_spreadsheet(tmp_path / "t.csv", [["id", "points"], *([text, -1.5] for text in texts)])
    content = (tmp_path / "t.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbfid,points\r\n'=1+1,-1.5\r\n'@x,")
    assert b"'+a" in content and b"'-2+3" in content and b"'\t=x" in content and b"\n-," in content
    assert read_spreadsheet(tmp_path / "t.csv", ["id"]).column(0) == texts


@pytest.mark.parametrize(
    "content",
    [
        b"id,first name,last name\n1,Ann,Lee\n2,Test,Student\n3,Cy,Ng\n",
        b"id,name,role\n1,Ann,Student\n2,Login,Name\n3,Cy,ID\n",
        b"Course;Text mining\nID:;Name\n1;Ann;\n2;Bo\n3;Cy\n",
    ],
)
def test_no_students_cell_passes_for_the_header(saved, content):
    assert [student.id for student in read_students(saved(content))] == ["1", "2", "3"]


def test_two_lists_in_one_file_are_refused(saved, tmp_path):
    with pytest.raises(ValueError, match="rows above its header"):
        read_students(saved(b"id,name\n1,Ann\nid,name,email\n2,Bo,b@example.org\n"))
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        for sheet, ids in {"Class": [1], "Dropped": [2, 3]}.items():
            pd.DataFrame({"id": ids, "name": "Ann"}).to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(ValueError, match="'Class'.*'Dropped'.*save one alone"):
        read_students(tmp_path / "two.xlsx")

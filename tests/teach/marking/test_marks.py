"""From a download to marks and uploads, on a tiny assignment. A stand-in runs the notebooks."""

import csv
import io
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from hfslab.cli import main
from hfslab.teach.marking import courses, gradebook, results, submissions
from hfslab.teach.marking.lms.class_list import read_students
from hfslab.teach.marking.running.marker import Marked, Score

SOURCE = """
# %% exercise="hw.1"
def double(x):
    ### BEGIN SOLUTION
    return 2 * x
    ### END SOLUTION
# %%
check("hw.1", double)
# %% [markdown]
# ### hw.2 Say why
# %% [markdown] exercise="hw.2" points=4
# ### BEGIN SOLUTION
# Because.
# ### END SOLUTION
"""
CHECKS = """
from hfslab.exercises import Function
EXERCISES = {"hw.1": Function(reference=lambda x: 2 * x, case=lambda rng: (1,), points=6)}
"""
GRADEBOOK = """Student,ID,SIS Login ID,Section,Homework (8)
    Points Possible,,,,20.00
"=Ash, Ann",007,ann,A,
"Birch, Bo",102,bo,A,
"Cole, Cy",103,cy,A,12.00
"""
WHEN = "5 October 2026 9:15"
WORKSHEET = f"""Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,Last modified (submission),Last modified (grade),Feedback comments
Participant 1,Ann =Ash,ann,Submitted for grading - 1 hour late,,10.00,Yes,{WHEN},-,
Participant 2,Bo Birch,bo,Draft (not submitted),,10.00,Yes,{WHEN},-,
Participant 3,Cy Cole,cy,Submitted for grading,,10.00,Yes,{WHEN},-,
"""  # noqa: E501
ANN, BO, CY = "ashann_007_1_hw.ipynb", "birchbo_LATE_102_2_hw.ipynb", "colecy_103_3_hw.ipynb"


def notebook(right=True, says=""):
    cells = [new_code_cell(f"def double(x):\n    return {2 if right else 3} * x")]
    return nbformat.writes(new_notebook(cells=cells + [new_markdown_cell(says)] * bool(says)))


class Term:
    def __init__(self, folder, capsys):
        self.folder, self.capsys, self.runs = folder, capsys, []
        self.path = folder / "Term [2026]"
        self.returns = self.path / "returns/hw"

    def run_notebook(self, assignment, cells, *_):
        self.runs.append(cells)
        if "interrupt" in cells[-1].text:
            raise KeyboardInterrupt
        page = {"text/html": "<script>alert(1)</script><table><tr><td onclick='x'>7</td></table>"}
        outputs = {len(cells) - 1: [new_output("display_data", page)]}
        return Marked({"hw.1": Score(6 * ("2 *" in cells[0].text))}, outputs)

    def mark(self, files=None, sheet=None, *options, status=0):
        words = ["mark", self.path, "hw"]
        if files:
            with zipfile.ZipFile(self.folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
                for name, content in files.items():
                    archive.writestr(name, content)
            words.append(self.folder / "in.zip")
        if sheet:
            (self.folder / "sheet.csv").write_text(sheet, encoding="utf-8")
            words += ["--sheet", self.folder / "sheet.csv"]
        code = main([*map(str, words), *options])
        said = "".join(self.capsys.readouterr())
        assert code == status, said
        return said

    def table(self, name, key):
        with (self.returns / name).open(encoding="utf-8-sig", newline="") as file:
            return {row[key]: row for row in csv.DictReader(file)}

    def marks(self, *columns):
        rows = self.table("marks.csv", "id")
        return {student: tuple(row[c] for c in columns) for student, row in rows.items()}

    def edit(self, old, new):
        text = (self.returns / "written.csv").read_text(encoding="utf-8-sig")
        assert old in text
        (self.returns / "written.csv").write_text(text.replace(old, new), encoding="utf-8")

    def add_row(self, row):
        with (self.returns / "written.csv").open("a", encoding="utf-8") as file:
            file.write(f"{row}\n")

    def feedback(self):
        with zipfile.ZipFile(self.returns / "feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def term(tmp_path, monkeypatch, capsys):
    (tmp_path / "hw.py").write_text(SOURCE)
    (tmp_path / "hw.checks.py").write_text(CHECKS)
    (tmp_path / "class.csv").write_text(GRADEBOOK)
    term = Term(tmp_path, capsys)
    monkeypatch.setattr(gradebook, "enter_course", lambda *_: None)
    monkeypatch.setattr(results, "mark_notebook", term.run_notebook)
    monkeypatch.setattr(results, "cpu_count", lambda: 1)
    students = read_students(tmp_path / "class.csv")
    courses.write_graded(term.path, students, None, [tmp_path / "hw.py"], one_handout=True)
    return term


def test_nobody_gets_a_silent_zero_and_canvas_gets_no_empty_cell(term):
    term.mark({ANN: notebook(says="Because."), BO: "%PDF"}, GRADEBOOK)
    assert term.marks("status", "automatic", "written", "total") == {
        "007": ("waiting to be read", "6", "", ""),
        "102": ("late, unreadable: hw.ipynb is damaged, or is not a Jupyter notebook", "", "", ""),
        "103": ("missing", "", "", ""),
    }
    assert term.table("canvas.csv", "ID").keys() == {""}  # just Points Possible

    term.edit(",,,4,", ',"2,5",Say <b>more</b>.,4,')
    term.mark()
    assert term.marks("status", "written", "total")["007"] == ("marked", "2.5", "8.5")
    upload = term.table("canvas.csv", "ID")
    assert list(upload["007"].values()) == ["'=Ash, Ann", "007", "ann", "A", "17.00"]
    assert upload.keys() == {"", "007"} and len(term.runs) == 1
    page = nbformat.reads(term.feedback()[ANN], 4).cells[0].outputs[0].data["text/html"]
    assert "8.5 of 10" in page and "Say &lt;b&gt;more" in page


def test_a_replaced_submission_is_marked_again_and_a_persons_points_stay(term):
    term.mark({ANN: notebook(False, "Because."), BO: notebook(says="So.")}, GRADEBOOK)
    term.edit(",,,4,", ",3,Good,4,")
    said = term.mark({ANN: notebook(True, "Because."), BO: notebook(says="Therefore.")})
    assert "0 new, 2 changed" in said and "007: marked (changed)" in said
    marks = term.marks("status", "automatic", "written", "total")
    assert marks["007"] == ("marked", "6", "3", "9")
    assert marks["102"] == ("late, waiting to be read", "6", "3", "")
    row = term.table("written.csv", "id")["102"]
    assert (row["points"], row["comment"]) == ("3", "Good") and "changed" in row["read_again"]
    assert "3 * x" in (term.path / "replaced/007/hw/1/hw.ipynb").read_text()

    term.edit(f'"{row["read_again"]}"', "")
    assert "0 changed, 2 unchanged" in term.mark()
    assert term.marks("status", "total")["102"] == ("late", "9")


def test_work_that_came_by_mail_outlives_the_same_download(term):
    term.mark({ANN: "%PDF"})
    (term.path / "submitted/007/hw/mailed.ipynb").write_text(notebook())
    term.mark({ANN: "%PDF", BO: notebook()})
    assert term.marks("total")["007"] == ("6",)


def test_a_person_can_overrule_a_step_a_penalty_or_the_total(term):
    term.mark({ANN: notebook(False), BO: notebook()}, GRADEBOOK, "--late-penalty", "10%")
    assert term.marks("total", "late_penalty")["102"] == ("5.4", "0.6")
    for row in ("HW.1,7,,5,Close enough", "late,bo,,0,Extension", "total,103,,4"):
        term.add_row(row)
    term.mark()
    assert term.marks("total") == {"007": ("5",), "102": ("6",), "103": ("4",)}
    assert term.table("canvas.csv", "ID")["103"]["Homework (8)"] == "8.00"


def test_a_mark_that_someone_gave_in_canvas_stays_and_our_own_is_replaced(term):
    assert "103 keeps the 12.00" in term.mark(
        {ANN: notebook(False), CY: notebook(False)}, GRADEBOOK
    )
    assert term.table("canvas.csv", "ID").keys() == {"", "007"}
    term.mark({ANN: notebook()}, GRADEBOOK.replace("ann,A,", "ann,A,0.00"))
    assert term.table("canvas.csv", "ID")["007"]["Homework (8)"] == "12.00"


def test_a_gradebook_with_only_another_assignment_gets_a_warning(term):
    (term.folder / "essay.py").write_text(SOURCE.replace("hw.", "essay."))
    (term.folder / "essay.checks.py").write_text(CHECKS.replace("hw.", "essay."))
    courses.write_graded(term.path, [], None, [term.folder / "essay.py"])
    assert "seems to be" not in term.mark({ANN: notebook()}, GRADEBOOK)
    assert "seems to be essay" in term.mark(None, GRADEBOOK.replace("Homework", "Essay"))


def test_written_csv_survives_a_spreadsheet(term):
    term.mark({ANN: notebook(says="Because.")}, GRADEBOOK)
    version = term.table("written.csv", "id")["007"]["version"]
    saved = "Question;ID;Name;Points;Comment;Mine;version\r\n"
    saved += f"hw.2;7;=Ash, Ann;3,5;Très bien;x;{version}"
    (term.returns / "written.csv").write_text(saved, encoding="utf-8")
    term.mark({BO: notebook(says="So.")})
    rows = term.table("written.csv", "ID")
    assert [rows["007"][c] for c in ("Points", "Comment", "Mine")] == ["3,5", "Très bien", "x"]
    assert term.marks("total")["007"] == ("9.5",) and rows["102"]["Points"] == ""


@pytest.mark.parametrize(
    "row, says",
    [
        ("hw.2,102,,5", "give a number from 0 to 4"),
        ("hw.2,102,,3/4", "give a number from 0 to 4"),
        ("hw.9,102,,1", "use one of hw.1, hw.2, late, total"),
        ("hw.2,999,,1", "nobody's"),
        ("hw.2,007,,1", "a second row"),
    ],
)
def test_a_slip_in_written_csv_is_named_and_the_file_left_alone(term, row, says):
    term.mark({ANN: notebook(says="Because.")}, GRADEBOOK)
    term.add_row(row)
    before = (term.returns / "written.csv").read_bytes()
    said = term.mark(status=2)
    assert "line 3" in said and says in said
    assert (term.returns / "written.csv").read_bytes() == before


def test_points_that_were_sorted_above_the_header_are_not_dropped(term):
    term.mark({ANN: notebook(says="Because.")}, GRADEBOOK)
    path = term.returns / "written.csv"
    path.write_text("HW.2,007,,3,Good\nquestion,id,name,points,comment\n")
    assert "rows above its header" in term.mark(status=2) and "3,Good" in path.read_text()


def test_an_interrupted_run_loses_nothing(term):
    term.mark({ANN: notebook(), BO: notebook(says="interrupt")}, GRADEBOOK, status=130)
    assert "1 new, 0 changed, 1 unchanged" in term.mark({BO: notebook()})
    next(term.path.glob("marking/hw/007*")).write_text("[1, {")
    term.mark()
    assert term.marks("automatic")["007"] == ("6",)


def moodle_zip(*senders):
    return {f"{sender}_assignsubmission_file/hw.ipynb": notebook() for sender in senders}


def test_moodle_gets_its_worksheet_back_without_drafts_or_comments(term):
    term.mark(moodle_zip("Ann =Ash_1", "Bo Birch_2"), WORKSHEET)
    assert term.marks("status") == {"007": ("late",), "102": ("draft",), "103": ("missing",)}
    (row,) = term.table("moodle.csv", "Identifier").values()
    assert (row["Identifier"], row["Grade"]) == ("Participant 1", "6.00")
    assert list(row.items())[-1] == ("Last modified (grade)", "-")
    assert list(term.feedback()) == ["Ann =Ash_1_assignsubmission_file_feedback.html"]
    term.mark(None, None, "--count-drafts")
    assert term.marks("status", "total")["102"] == ("marked", "6")


def test_another_assignments_worksheet_is_refused(term):
    said = term.mark(moodle_zip("Ann =Ash_2", "Bo Birch_1", "Cy Cole_3"), WORKSHEET, status=2)
    assert "of the same assignment" in said and not (term.path / "submitted").exists()
    term.mark(
        moodle_zip("Ann =Ash_2"),
        WORKSHEET.replace("t 1", "t 9").replace("t 2", "t 1").replace("t 9", "t 2"),
    )
    assert term.marks("total")["007"] == ("6",)
    assert "is number 1 in it, and was 2 in the zip" in term.mark(None, WORKSHEET, status=2)
    term.mark()
    assert list(term.table("moodle.csv", "Identifier")) == ["Participant 2"]


def test_students_text_is_shown_as_text(term):
    term.mark({ANN: notebook(says="<img src=x onerror=alert(1)>")}, GRADEBOOK)
    page = (term.returns / "read.html").read_text(encoding="utf-8")
    assert "&lt;img src=x" in page and "<td>7</td>" in page
    assert not any(danger in page for danger in ("<img", "<script", "onclick"))


def test_the_notebook_with_the_answers_is_marked_whatever_its_name(term):
    notes = nbformat.writes(new_notebook(cells=[new_code_cell("x = 1\n" * 99)]))
    other_project = {"birchbo_102_5_hw.ipynb": notes}
    term.mark({ANN: notes, "ashann_007_2_final (2).ipynb.txt": notebook(), **other_project})
    marks = term.marks("status", "total")
    assert marks["007"] == ("marked", "6") and "none of the steps of hw" in marks["102"][0]


def test_a_folder_may_name_students_by_any_of_their_ids(term):
    for name in ("ANN/work/a.ipynb", "102_hw.ipynb", "cy.ipynb", "stranger.ipynb", ".DS_Store"):
        (path := term.folder / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(notebook())
    assert main(["mark", str(term.path), "hw", str(term.folder / "in")]) == 0
    assert term.capsys.readouterr().err.count("fits no one student") == 1
    assert set(term.marks("total").values()) == {("6",)}
    assert set(term.feedback()) == {"007.html", "102.html", "103.html"}


def test_no_path_leads_out_of_the_term(term):
    before = set(term.folder.parent.rglob("*.ipynb"))
    term.mark({f"../../../{ANN}": notebook(), "/102/..\\..\\aux.ipynb": notebook()})
    new = set(term.folder.parent.rglob("*.ipynb")) - before
    assert {path.relative_to(term.path).parent for path in new} == {
        Path("submitted/007/hw"),
        Path("submitted/102/hw"),
    }


def test_a_zip_past_a_limit_is_refused_and_one_huge_file_costs_only_its_sender(term, monkeypatch):
    monkeypatch.setattr(submissions, "MAX_FILES", 3)
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 1000)
    monkeypatch.setattr(submissions, "MAX_TOTAL_BYTES", 1500)
    assert "has 4 files" in term.mark({f"{n}{ANN}": "" for n in range(4)}, status=2)
    assert "mark it in parts" in term.mark({ANN: " " * 900, BO: " " * 900}, status=2)
    term.mark({ANN: " " * 10**6, CY: notebook()})
    marks = term.marks("status")
    assert "was not unpacked: it is over" in marks["007"][0] and marks["103"] == ("marked",)


def test_a_damaged_entry_of_a_zip_costs_only_its_sender(term):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(ANN, notebook(says="spoilt"))
        archive.writestr(CY, notebook())
    (term.folder / "bad.zip").write_bytes(packed.getvalue().replace(b"spoilt", b"SPOILT"))
    assert main(["mark", str(term.path), "hw", str(term.folder / "bad.zip")]) == 0
    marks = term.marks("status")
    assert "Bad CRC" in marks["007"][0] and marks["103"] == ("marked",)

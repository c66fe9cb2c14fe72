"""A term with one tiny assignment, out of 10. A stand-in runs the notebooks."""

import csv
import os
import sqlite3
import time
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from hfslab.cli import main
from hfslab.teach.marking import courses, gradebook, results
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
# %% [markdown] exercise="hw.2"
# ### BEGIN SOLUTION
# Because.
# ### END SOLUTION
"""
CHECKS = """
from hfslab.exercises import Function, Report, RubricRow
EXERCISES = {
    "hw.1": Function(reference=lambda x: 2 * x, case=lambda rng: (1,), points=6),
    "hw.2": Report(
        rubric=[
            RubricRow(name="claim", points=1, full="A clear claim", half="A vague claim"),
            RubricRow(name="reason", points=3, full="A sound reason", half="Half a reason"),
        ],
        model_answer="Twice is twice.",
        names=[],
    ),
}
"""
WORKSHEET_HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


class Term:
    """Ann (007), Bo (102) and Cy (103), and what an instructor does."""

    ANN, BO, CY = "ashann_007_11_hw.ipynb", "birchbo_LATE_102_12_hw.ipynb", "colecy_103_13_hw.ipynb"
    WHEN = "5 October 2026 9:15"

    def __init__(self, folder, capsys):
        self.folder, self.capsys, self.runs = folder, capsys, []
        self.path = folder / "Term [2026]"
        self.returns = self.path / "returns/hw"

    def start(self, class_list):
        (self.folder / "hw.py").write_text(SOURCE)
        (self.folder / "hw.checks.py").write_text(CHECKS)
        students = read_students(self.saved(class_list, "class.csv"))
        courses.write_graded(self.path, students, None, [self.folder / "hw.py"], one_handout=True)
        return self

    @staticmethod
    def notebook(right=True, says="", code=()):
        cells = [*map(new_code_cell, code)]
        cells.append(new_code_cell(f"def double(x):\n    return {2 if right else 3} * x"))
        return nbformat.writes(new_notebook(cells=cells + [new_markdown_cell(says)] * bool(says)))

    @staticmethod
    def gradebook(ann="", bo="", cy="", column="HW (8)"):
        return (
            f"Student,ID,SIS Login ID,Section,{column}\n    Points Possible,,,,20.00\n"
            f'"=Ash, Ann",007,ann,A,{ann}\n"Birch, Bo",102,bo,A,{bo}\n"Cole, Cy",103,cy,A,{cy}\n'
        )

    def worksheet(self, ann="Submitted for grading", bo="No submission", cy="No submission"):
        rows = {"1,Ann =Ash,ann": ann, "2,Bo Birch,bo": bo, "3,Cy Cole,cy": cy}
        return WORKSHEET_HEADER + "".join(
            f"Participant {who},{status},,10.00,Yes,{self.WHEN},-,\n"
            for who, status in rows.items()
        )

    def run_notebook(self, assignment, cells, *_):
        self.runs.append(cells)
        if "interrupt" in cells[-1].text:
            raise KeyboardInterrupt
        marked = Marked({"hw.1": Score(6 * any("2 *" in cell.text for cell in cells))})
        if "import absent" in cells[0].text:
            marked.doubts["hw.1"] = "ModuleNotFoundError No module named 'absent'"
        return marked

    def saved(self, text, name="sheet.csv"):
        """A download. Its date is exact, where the file system's may lag by some milliseconds."""
        (self.folder / name).write_text(text, encoding="utf-8")
        os.utime(self.folder / name, ns=(time.time_ns(), time.time_ns()))
        return self.folder / name

    def zipped(self, files, name="in.zip", day=None):
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in files.items():
                when = time.gmtime(2e9 + day * 86400)[:6] if day else time.localtime()[:6]
                archive.writestr(zipfile.ZipInfo(path, when), content)
        return self.folder / name

    def run(self, command, *words, status=0):
        code = main([command, str(self.path), "hw", *map(str, words)])
        said = "".join(self.capsys.readouterr())
        assert code == status, said
        return said

    def mark(self, files=None, sheet=None, *options, status=0):
        """`files` and `sheet` have just been downloaded, or are the paths of older downloads."""
        words = [self.zipped(files) if isinstance(files, dict) else files] if files else []
        if sheet:
            words += ["--sheet", self.saved(sheet) if isinstance(sheet, str) else sheet]
        return self.run("mark", *words, *options, status=status)

    def give(self, *words, status=0):
        return self.run("give", *words, status=status)

    def table(self, name, key):
        with (self.returns / name).open(encoding="utf-8-sig", newline="") as file:
            return {row[key]: row for row in csv.DictReader(file)}

    def marks(self, *columns):
        rows = self.table("marks.csv", "id")
        return {student: tuple(row[c] for c in columns) for student, row in rows.items()}

    def upload(self):
        """From each student's number in the system to the mark that would be sent."""
        if (self.returns / "moodle.csv").exists():
            rows = self.table("moodle.csv", "Identifier")
            return {who.removeprefix("Participant "): row["Grade"] for who, row in rows.items()}
        rows = self.table("canvas.csv", "ID")
        return {who: list(row.values())[-1] for who, row in rows.items() if who}

    def feedback(self):
        with zipfile.ZipFile(self.returns / "feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}

    def ledger(self, columns="student, part, points, comment, who"):
        with closing(sqlite3.connect(self.path / "ledger.sqlite")) as connection:
            query = f"SELECT {columns} FROM entries WHERE part != 'upload' ORDER BY number"
            return connection.execute(query).fetchall()


@pytest.fixture
def unstarted_term(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(gradebook, "enter_course", lambda *_: None)
    return Term(tmp_path, capsys)


@pytest.fixture
def real_term(unstarted_term):
    """Its notebooks are really run."""
    return unstarted_term.start(Term.gradebook())


@pytest.fixture
def fake_runs(unstarted_term, monkeypatch):
    monkeypatch.setattr(results, "mark_notebook", unstarted_term.run_notebook)
    monkeypatch.setattr(results, "cpu_count", lambda: 1)


@pytest.fixture
def term(real_term, fake_runs):
    return real_term

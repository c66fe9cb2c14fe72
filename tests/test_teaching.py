"""What an instructor runs, through the real nbgrader, on invented submissions."""

import ast
import re
import shutil
from contextlib import chdir
from unittest.mock import patch

import nbformat
import pandas as pd
import pytest
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.validator import Validator
from traitlets.config.loader import PyFileConfigLoader

from hfslab.cli import main
from hfslab.course import graded
from hfslab.course.class_list import read_students
from hfslab.course.sources import lesson_sources, project_sources, runnable_sources
from hfslab.exercises import check, hint, quiz, solution
from hfslab.exercises.catalogue import checks_of, load
from hfslab.exercises.tutor import solution_code

pytestmark = pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")  # nbgrader's own


def hfslab(*words):
    return main(list(map(str, words)))


def nbgrader(converter, course, assignment, student="*"):
    """One of nbgrader's commands with the course's own settings, without starting a new Python."""
    graded.find_alembic()
    config = PyFileConfigLoader("nbgrader_config.py", str(course)).load_config()
    names = {"root": str(course), "assignment_id": assignment, "student_id": student}
    converter(coursedir=CourseDirectory(config=config, **names), config=config).start()


def submit(course, student, handout, answers):
    """Hand in a notebook. Its cells that only show something are left out."""
    notebook = nbformat.read(handout, 4)
    first = next(cell for cell in notebook.cells if cell.cell_type == "code")
    notebook.cells = [c for c in notebook.cells if c is first or "nbgrader" in c.metadata]
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("exercise"), cell.source)
    (folder := course / "submitted" / student / handout.parent.name).mkdir(parents=True)
    nbformat.write(notebook, folder / handout.name)
    return folder / handout.name


def autograde(course, assignment, student):
    """The student's marks, by test."""
    nbgrader(Autograde, course, assignment, student)
    return marks_in(course, assignment, student)


def marks_in(course, assignment, student):
    with Gradebook(f"sqlite:///{course}/gradebook.db", "hfslab") as gradebook:
        grades = gradebook.find_submission(assignment, student).notebooks[0].grades
        return {grade.name.removeprefix("exercise-"): grade.score for grade in grades}


def test_solutions_have_the_answers_and_no_markers(tmp_path):
    assert hfslab("solutions", tmp_path) == 0
    written = {path.stem for path in tmp_path.rglob("*.ipynb")}
    assert written >= {source.stem for source in runnable_sources()}
    sources = [cell.source for cell in nbformat.read(tmp_path / "03_hp_entropy.ipynb", 4).cells]
    assert solution_code("3.1") in sources and "### BEGIN" not in "".join(sources)


def test_a_lesson_is_marked_despite_a_warning_and_a_blank_does_not_validate(tmp_path):
    assert hfslab("nbgrader", tmp_path) == 0
    assert len(list(tmp_path.glob("source/*/*.ipynb"))) == len(lesson_sources()) - 1
    nbgrader(GenerateAssignment, tmp_path, "lesson14")
    released = next(tmp_path.glob("release/lesson14/*.ipynb"))
    assert "import grade" not in released.read_text(encoding="utf-8")

    cells = nbformat.read(released, 4).cells
    tests = [c.metadata.nbgrader for c in cells if c.source.startswith("from hfslab.exercises.m")]
    names = [name for cell in cells if (name := cell.metadata.get("exercise"))]
    noisy = "\\1    import sys; print(np.float64(0) / 0, file=sys.stderr)\n"
    lesson = load(lesson_sources()[14])
    answers = {
        name: re.sub(r"(^def .*:\n)", noisy, lesson.solution(name), flags=re.M)
        for name in names
        if name in lesson.variables
    }
    assert any("stderr" in answer for answer in answers.values())
    submit(tmp_path, "noisy", released, answers)
    assert sum(autograde(tmp_path, "lesson14", "noisy").values()) == sum(t.points for t in tests)
    failed = Validator().validate(str(submit(tmp_path, "blank", released, {})))["failed"]
    assert sum("require(" in cell["source"] for cell in failed) == len(tests)


# An instructor's own lesson and assignment


def test_an_own_lesson_is_built_and_checked_in_its_own_folder(tmp_path):
    assert hfslab("new", tmp_path / "variety") == 0
    source = tmp_path / "variety.py"
    hidden = "\n### BEGIN HIDDEN TESTS\nassert variety(['sesame']) == 1\n### END HIDDEN TESTS\n"
    text = source.read_text(encoding="utf-8").replace(", variety)\n", f", variety){hidden}")
    source.write_text(f'{text}\n# %%\nopen("words.txt").read()\n', encoding="utf-8")
    checks = checks_of(source).read_text(encoding="utf-8")
    checks_of(source).write_text(checks.replace("= []", '= ["words.txt"]'), encoding="utf-8")
    (tmp_path / "words.txt").write_text("anode")
    assert hfslab("build", source) == 0

    learner = tmp_path / "build/learner/variety"
    assert not [path for path in learner.iterdir() if b"sesame" in path.read_bytes()]
    saved = (learner / "variety.ipynb").read_text(encoding="utf-8")
    assert "assert" not in saved and "len(set(" not in saved and "'anode'" in saved
    assert b"sesame" in (tmp_path / "build/nbgrader/source/variety/variety.ipynb").read_bytes()
    for folder in (tmp_path, shutil.copytree(learner, tmp_path / "elsewhere")):
        with chdir(folder):
            assert check("variety.1", 0.8) and "upside" in check("variety.2", inverse).message
            assert "len(set(" in solution("variety.2").data and "Hint 1" in hint("variety.3")
            assert "It halves" in quiz("variety")

    (learner / "variety.ipynb").write_text(saved.replace("hundred", "100"), encoding="utf-8")
    assert hfslab("build", source) == 2 and hfslab("new", source) == 2


def inverse(words):
    return len(words) / len(set(words))


@pytest.mark.parametrize(
    "old, new, says",
    [
        (' exercise="mine.2"', "", "a solution in a cell with no id"),
        ('exercise="mine.2"', 'exercise="mine.1"', "mine.2 is checked, but no cell"),
        ('exercise="mine.3"', 'exercise="mine.1"', "two cells"),
        ('check("mine.1", my_variety)', "", "mine.1 needs a cell"),
        ('"mine.1": ByHand', '"3.1": ByHand', "must start with 'mine.'"),
        ("expected=0.8,", "expected=0.8", "mine.checks.py: SyntaxError"),
        ("FILES = []", 'FILES = ["absent.csv"]', "absent.csv: No such file"),
        ("4 / 5", "3 / 5", "0.6 is not the answer"),
    ],
)
def test_a_slip_in_an_own_lesson_is_named(tmp_path, capsys, old, new, says):
    hfslab("new", tmp_path / "mine")
    for path in tmp_path.iterdir():
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    assert hfslab("build", tmp_path / "mine.py") == 2
    assert says in capsys.readouterr().err and not (tmp_path / "build").exists()


@pytest.mark.parametrize("name", ["03_mine", "my lesson", "a.b"])
def test_a_name_that_would_confuse_the_ids_is_refused(tmp_path, name):
    assert hfslab("new", tmp_path / name) == 2 and not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore:Cell is missing an id")  # the one that nbgrader puts back
def test_an_own_assignment_hides_its_tests_and_survives_a_dead_kernel(tmp_path):
    assert hfslab("new", tmp_path / "hw", "--assignment") == hfslab("build", tmp_path / "hw") == 0
    course = tmp_path / "build/nbgrader"
    nbgrader(GenerateAssignment, course, "hw")
    for folder in (tmp_path / "build/learner/hw", course / "release/hw"):
        (handout,) = folder.iterdir()
        assert not re.search(r"HIDDEN|== 2|return |logarithm", handout.read_text(encoding="utf-8"))

    right = load(tmp_path / "hw.py").solutions
    counts_repeats = "def document_frequency(t, docs):\n    return sum(d.count(t) for d in docs)"
    path = submit(course, "ann", handout, right | {"hw.1": counts_repeats})
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import os; os._exit(1)"))
    for cell in notebook.cells:
        cell.metadata.tags = ["skip-execution"] * ("assert" in cell.source)
    notebook.cells = [cell for cell in notebook.cells if "attempted" not in cell.source]
    nbformat.write(notebook, path)
    assert autograde(course, "hw", "ann") == {"test-cell-2": 0, "hw-2": 3, "hw-3": 0}


# The graded edition

STUDENTS = ["right", "half", "blank", "copier", "paster", "caller"]
METHOD = project_sources()[1]


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A graded course of project 2."""
    term = tmp_path_factory.mktemp("term")
    (term / "class.csv").write_text("\n".join(["id", *STUDENTS]))
    with patch.object(graded, "project_sources", lambda: [METHOD]):
        assert hfslab("graded", term, "--students", term / "class.csv", "--secret", "s") == 0
        yield term


def handout_of(term, student):
    return next(term.glob(f"handouts/{student}/project2/*.ipynb"))


def variants_in(handout):
    code = "\n".join(cell.source for cell in nbformat.read(handout, 4).cells)
    found = re.findall(r'require\("(.+?)", \w+, variant=(\{.*\})', code)
    return {name: ast.literal_eval(variant) for name, variant in found}


def honest(handout):
    """Right answers to a handout's task: the code of the checks, as if the student had typed it."""
    lesson, variants = load(METHOD), variants_in(handout)
    answers = {
        name: f"{variable} = partial(EXERCISES[{name!r}].reference, **{variants[name]})"
        for name, variable in lesson.variables.items()
    }
    typed = checks_of(METHOD).read_text(encoding="utf-8")
    answers["P2.1"] = f"{typed}\nfrom functools import partial\n{answers['P2.1']}"
    # The last step runs on the one before, as a student's would.
    answers["P2.9"] += "\n_credit = lambda truth, predicted, credit_power: credit(truth, predicted)"
    answers["P2.8"] = answers["P2.8"].replace("EXERCISES['P2.8'].reference", "_credit")
    return answers


def test_honest_work_ranks_above_blank_copied_pasted_and_library_answers(term):
    lesson = load(METHOD)
    points = {name: lesson.exercises[name].points for name in lesson.variables}
    wrong = {name: f"{lesson.variables[name]} = lambda *case: 0" for name in list(points)[1::2]}
    calling = {
        name: f"from hfslab.exercises.catalogue import lesson\n{lesson.variables[name]} = "
        f"lesson('P2').exercises[{name!r}].under({variant}).reference"
        for name, variant in variants_in(handout_of(term, "caller")).items()
    }
    calling["P2.1"] = "from hfslab import hp_entropy\nhp_scores = hp_entropy"
    submissions = {
        "right": ("right", honest(handout_of(term, "right"))),
        "half": ("half", honest(handout_of(term, "half")) | wrong),
        "blank": ("blank", {}),
        "copier": ("right", honest(handout_of(term, "right"))),
        "paster": ("paster", {name: solution_code(name) for name in points}),
        "caller": ("caller", calling),
    }
    totals = {}
    for student, (whose, answers) in submissions.items():
        submit(term, student, handout_of(term, whose), answers)
        totals[student] = sum(autograde(term, "project2", student).values())
    full = sum(points.values())
    assert "P2.8" in wrong and "P2.9" not in wrong
    assert totals == dict.fromkeys(STUDENTS, 0) | {
        "right": full,
        "half": full - sum(points[name] for name in wrong),
    }


def test_handouts_hold_no_answers_and_a_late_student_changes_nobody_elses(term, capsys):
    before = {path: path.read_bytes() for path in term.glob("handouts/*/*/*")}
    assert len(before) == len(STUDENTS)
    for content in before.values():
        assert not re.search(rb"HIDDEN|SOLUTION|import mark|seed|\{\{\w+\}\}|np\.log2\(p", content)
    (term / "class.csv").write_text(
        "\ufeffID,first_name\n late ,Lee\n\n,\nright,", encoding="utf-8"
    )
    again = "graded", term, "--students", term / "class.csv", "--secret"
    assert hfslab(*again, "another") == 2 and "not the secret" in capsys.readouterr().err
    assert hfslab(*again, "s") == 0
    assert (
        before.items() <= {path: path.read_bytes() for path in term.glob("handouts/*/*/*")}.items()
    )
    smoothings = [
        variants_in(handout_of(term, s))["P2.1"]["smoothing"] for s in [*STUDENTS, "late"]
    ]
    assert len(set(smoothings) - {1}) == len(STUDENTS) + 1


@pytest.mark.parametrize(
    "content, says",
    [
        (b"", "is empty"),
        (b"id\n", "no students"),
        (b"ann\nbob", "not a table with a header"),
        (b"name,email\nAnn,ann@example.org", "a column called id"),
        (b"id\nann\nAnn", "twice"),
        (b"id\n../ann", "cannot name a folder"),
        (b"id,name\nbob,Bob\n,Ann", "line 3 cannot name a folder"),
        (b"id,first_name\nann,Ren\xe9e", "not UTF-8"),
    ],
)
def test_a_bad_class_list_is_refused(tmp_path, capsys, content, says):
    (tmp_path / "class.csv").write_bytes(content)
    assert hfslab("graded", tmp_path / "t", "--students", tmp_path / "class.csv", "--secret", "s")
    assert says in capsys.readouterr().err and not (tmp_path / "t").exists()


@pytest.mark.parametrize(
    "content",
    [
        "id,last_name\n007,Ash\ns2,Birch",
        "\ufeffID;Last name\r\n007;Ash\r\n;\r\ns2;Birch\r\n",
        "Class list, autumn\n\nSurname\tStudent ID\tRoom\nAsh\t007\t1\nBirch\t s2\t1\n",
    ],
)
def test_a_class_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "class.csv").write_bytes(content.encode())
    students = read_students(tmp_path / "class.csv")
    assert students.to_dict("list") == {"id": ["007", "s2"], "last_name": ["Ash", "Birch"]}


# The bake-off

ENTRY = """
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.pipeline import make_pipeline

def make_entry():
    return make_pipeline(TfidfVectorizer(), TruncatedSVD(K, random_state=0), RidgeClassifier())
"""
LOOKING_UP = """
from hfslab import load_patents
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
import numpy as np

known = load_patents("exp2")
finder = make_pipeline(TfidfVectorizer(), KNeighborsClassifier(1))
finder.fit(known.title + ". " + known.abstract, known.label)

class Told(DummyClassifier):
    def predict(self, found):
        return np.where(np.isin(found[:, 0], self.classes_), found[:, 0], self.classes_[0])

def make_entry():
    return make_pipeline(FunctionTransformer(lambda texts: finder.predict(texts)[:, None]), Told())
"""


def test_the_bake_off_ranks_entries_and_a_bad_one_loses_only_its_own_marks(tmp_path):
    source = tmp_path / "race.py"
    ours = ENTRY.replace("    return", "    ### BEGIN SOLUTION\n    return").replace("(K", "(10")
    source.write_text(
        '# %% exercise="race.0"\n### BEGIN SOLUTION\nK = 100\n### END SOLUTION\n'
        '# %%\nK = check_or_borrow("race.0", K)\n'
        f'# %% exercise="race.1"{ours}    ### END SOLUTION\n# %%\ncheck("race.1", make_entry)\n'
    )
    checks_of(source).write_text(
        "from hfslab.exercises import ByHand, Entry\n"
        'EXERCISES = {"race.0": ByHand(expected=100), "race.1": Entry(points=4)}'
    )
    entries = {
        "good": f"raise SystemExit('not needed')\n{ENTRY}",  # with the step before it left blank
        "paster": f"K = 10\n{ENTRY}",
        "looker": LOOKING_UP,
        "crasher": "import os\nmake_entry = os._exit(1)",
        "damaged": "",
    }
    graded.write_graded(tmp_path / "t", pd.DataFrame({"id": list(entries)}), "s", [source])
    for student, code in entries.items():
        handout = tmp_path / "t/handouts" / student / "race/race.ipynb"
        path = submit(tmp_path / "t", student, handout, {"race.1": code})
    path.write_text("{")
    with Gradebook(f"sqlite:///{tmp_path}/t/gradebook.db", "hfslab") as gradebook:
        for student in entries:
            gradebook.add_submission("race", student)
    assert hfslab("bakeoff", tmp_path / "t", "--secret", "s", "--patents", 500) == 0

    board = pd.read_csv(tmp_path / "t/leaderboard.csv", index_col="entry")
    good = board.iloc[0]
    assert good.name == "good" and good.lead_low > 0
    assert good.hierarchical_low < good.hierarchical < good.hierarchical_high
    assert board.status["looker"] == "finished" and board.exact["looker"] < 0.1
    assert "published" in board.same_answers_as["paster"] and "failed" in board.status["crasher"]
    marks = {student: marks_in(tmp_path / "t", "race", student)["race-1"] for student in entries}
    assert marks.pop("good") == 4 and marks.pop("looker") < 1 and not any(marks.values())

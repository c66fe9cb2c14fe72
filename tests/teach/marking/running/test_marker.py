"""The marker runs a notebook as Jupyter does, and finds each answer by its name."""

from dataclasses import replace
from unittest.mock import patch

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.students import IN_LOOPS, answers, filled_in
from hfslab.teach.course.sources import project_sources
from hfslab.teach.marking import courses, gradebook
from hfslab.teach.marking.assignment import open_assignment
from hfslab.teach.marking.notebooks import Cell, cells_of
from hfslab.teach.marking.people import Student
from hfslab.teach.marking.running.kernel import KernelLost, Limits, started_in
from hfslab.teach.marking.running.marker import mark_notebook

pytestmark = pytest.mark.slow
RIGHT = {"P2.1": 2, "P2.3": 2, "P2.8": 1, "P2.9": 2}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    term = tmp_path_factory.mktemp("term")
    with (
        patch.object(courses, "project_sources", lambda: project_sources()[1:2]),
        patch.object(gradebook, "enter_course"),
    ):
        courses.write_graded(term, [Student("ann")], "s", one_handout=True)
    return open_assignment(term, "project2")


def paper(project):
    return project.register.shared["project2"]


def cells(project, **changed):
    """The handout with four steps right."""
    code = answers(IN_LOOPS, paper(project)["variant"])
    code = {step: code[step] for step in RIGHT} | {f"P2.{n[1:]}": c for n, c in changed.items()}
    return cells_of(filled_in(project.course / "handouts/project2" / project.file_name, code))


def mark(project, submission, limits=Limits()):  # noqa: B008
    return mark_notebook(project, submission, project.handout_of("ann"), paper(project), limits, {})


def earned(project, marked):
    worth = {test.name: test.points for test in project.tests}
    assert all(score.points in (0, worth[name]) for name, score in marked.scores.items())
    return {name for name, score in marked.scores.items() if score.points}


def test_what_an_honest_student_does_to_a_notebook_costs_nothing(project):
    submission = []
    for cell in cells(project):
        if "def hp_scores" in cell.text:  # split in two, with a helper that fills a global list
            helper = "calls = []\n" + cell.text.replace("def hp_scores", "def helper")
            main = "%%time\ndef hp_scores(counts, sizes):\n    calls.append(1)\n"
            main += "    return helper(counts, sizes)"
            submission += [replace(cell, text=main), replace(cell, text=helper)]
        elif "def share_out" in cell.text:  # in a new cell above the blank one
            blank = "def share_out(weights, k):\n    raise NotImplementedError"
            submission += [Cell("code", f"{cell.text}\nshare_out(oops)"), replace(cell, text=blank)]
        elif cell.grade_id == "exercise-P2-8":
            submission += [cell, cell, Cell("code", "exit()"), Cell("code", "input('Name? ')")]
        elif "P2-2" not in cell.grade_id:
            submission.append(cell)
    submission += [Cell("code", "this is not Python"), Cell("code", "credit = credit('ab', 'ab')")]
    marked = mark(project, submission)
    assert earned(project, marked) == set(RIGHT) and not marked.stops


def test_neither_metadata_nor_the_order_of_cells_matters(project):
    backwards = [replace(cell, grade_id="") for cell in reversed(cells(project))]
    assert earned(project, mark(project, backwards)) == set(RIGHT)


def test_a_wrong_step_costs_only_its_own_points_and_feedback_gives_nothing_away(project):
    variant = paper(project)["variant"]
    wrong = {
        "_1": project.lesson.solution("P2.1"),
        "_2": "from hfslab.exercises.catalogue import lesson\n"
        f"best_terms = lesson('P2').exercises['P2.2'].under({variant}).reference",
        "_4": "def proportional(scores, weights, k):\n    return np.linalg.inv(weights)",
        "_5": "import os\ndef weighted_summed(scores, weights, k):\n    os._exit(1)",
        "_8": "def credit(truth, predicted):\n    while True:\n        pass",
    }
    marked = mark(project, cells(project, **wrong), Limits(seconds=20))
    assert earned(project, marked) == {"P2.3", "P2.9"}
    said = {name: score.message for name, score in marked.scores.items()}
    assert "practice version" in said["P2.1"] and "our own answer" in said["P2.2"]
    assert "In your cell" in said["P2.4"] and "killed the kernel" in said["P2.5"]
    assert said["P2.6"] == "It is blank." and "ran for over 20 s" in said["P2.8"]
    for private in (str(paper(project)["seed"]), str(project.course), "site-packages", ".py"):
        assert private not in "".join(said.values())


def test_a_cell_is_held_to_its_memory_and_its_output_is_cut(tmp_path):
    with started_in(tmp_path, tmp_path) as kernel:
        flood = kernel.run("for n in range(50):\n    print('x' * 100_000, flush=True)", Limits())
        assert 0 < sum(len(output.text) for output in flood.outputs) <= 3_000_000
        with pytest.raises(KernelLost, match="took over 200 MB"):
            kernel.run("import time; x = b'x' * 400_000_000; time.sleep(600)", Limits(60, 200))


WORKERS = """
import multiprocessing, time, numpy
data = numpy.ones(20_000_000)
with multiprocessing.get_context("fork").Pool(8) as pool:
    pool.map(time.sleep, [1] * 8)
"""
PRIVATE = """
import os
assert os.listdir("..") == [os.path.basename(os.getcwd())]
assert open("stop-words.txt").read() == "the"
"""
RIGHT_STEP = "def double(x):\n    return 2 * x"


def of_cells(*code):
    return nbformat.writes(new_notebook(cells=[*map(new_code_cell, code)]))


def test_what_suits_a_students_own_machine_costs_nothing(real_term):
    colab = "from google.colab import drive\ninput()\n%run absent.py\n%matplotlib widget\nTWO = 2"
    restart = "get_ipython().kernel.do_shutdown(restart=True)"
    files = {
        "a_007_1_hw.ipynb": of_cells(
            colab, "%reset -f", restart, "def double(x): return TWO * x", "exit()"
        ),
        "b_102_2_hw-1.ipynb": of_cells(
            f"{PRIVATE}{WORKERS}from helpers import double\ndouble = double"
        ),
        "b_102_3_helpers-1.py": RIGHT_STEP,
        "b_102_4_stop-words.txt": "the",
        "c_103_5_hw.ipynb": of_cells("def double(x): raise ValueError('\\ud83d' * 20_000_000)"),
    }
    real_term.mark(files, None, "--megabytes", 700)
    marks = real_term.marks("status", "total")
    assert marks == {"007": ("marked", "6"), "102": ("marked", "6"), "103": ("marked", "0")}
    assert len(real_term.feedback()["c_103_5_hw.ipynb"]) < 100_000


def test_a_step_that_fails_for_want_of_a_module_or_a_file_is_held_back(real_term):
    blank = "def double(x):\n    raise NotImplementedError"
    files = {
        "007.ipynb": of_cells(blank, "from absent import double"),
        "102.ipynb": of_cells("two = int(open('two.txt').read())", "def double(x): return two * x"),
        "103.ipynb": of_cells("import absent", "def double(x): return 3 * x"),
    }
    real_term.mark(files)
    status = {student: said for student, (said,) in real_term.marks("status").items()}
    assert status["007"].startswith("held back: hw.1 earned nothing after ModuleNotFoundError")
    assert "two.txt" in status["102"] and status["103"] == "marked"

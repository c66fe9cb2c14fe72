"""What an instructor runs: solutions, and the real nbgrader."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd

from hfslab.cli import main
from hfslab.course.editions import lesson_sources
from hfslab.exercises.tutor import solution_code


def run(*command, cwd):
    # As in an activated environment, for nbgrader looks for alembic on the PATH.
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    command = [sys.executable, "-m", *command]
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_solutions_have_the_answers_and_no_markers(tmp_path):
    assert main(["solutions", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("*.ipynb"))) == len(lesson_sources())
    sources = [cell.source for cell in nbformat.read(tmp_path / "03_hp_entropy.ipynb", 4).cells]
    assert solution_code("3.2") in sources


def test_nbgrader_marks_a_right_and_a_wrong_submission(tmp_path):
    assert main(["nbgrader", str(tmp_path)]) == 0
    run("nbgrader", "generate_assignment", "lesson*", cwd=tmp_path)
    assert len(list(tmp_path.glob("release/*/*.ipynb"))) == len(lesson_sources()) - 1
    released = tmp_path / "release/lesson03/03_hp_entropy.ipynb"
    assert "np.log2(p)).sum()" not in released.read_text(encoding="utf-8")
    assert "import grade" not in released.read_text(encoding="utf-8")

    right = {f"exercise-3-{n}-answer": solution_code(f"3.{n}") for n in (1, 2)}
    natural_log = right | {"exercise-3-2-answer": solution_code("3.2").replace("log2", "log")}
    for student, answers in {"right": right, "wrong": natural_log, "blank": {}}.items():
        notebook = nbformat.read(released, 4)
        for cell in notebook.cells:
            cell.source = answers.get(
                cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source
            )
        (folder := tmp_path / "submitted" / student / "lesson03").mkdir(parents=True)
        nbformat.write(notebook, folder / released.name)
    run("nbgrader", "autograde", "lesson03", cwd=tmp_path)
    run("nbgrader", "export", cwd=tmp_path)
    marks = pd.read_csv(tmp_path / "grades.csv").query("assignment == 'lesson03'")
    assert dict(zip(marks.student_id, marks.score, strict=True)) == {
        "right": 3,
        "wrong": 1,
        "blank": 0,
    }

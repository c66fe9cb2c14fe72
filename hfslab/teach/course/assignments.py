"""A source as an nbgrader assignment: the master copy, and what one student is handed."""

import re
from collections.abc import Callable
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.preprocessors import ComputeChecksums, LockCells

from hfslab.exercises import Entry
from hfslab.exercises.catalogue import CHECK_LINE, Lesson, load, without_hidden_tests
from hfslab.exercises.kinds import Settings
from hfslab.teach.course.editions import show_progress_to_validate
from hfslab.teach.course.guards import without_guards
from hfslab.teach.course.sources import Task, exercises, is_test, read

_LOCAL_LINK = re.compile(r"\[([^\]]+)\]\([\w./]+\.ipynb[^)]*\)")
#: A test cell as far as its call of `mark`, which the marker completes.
MARK_CALL = re.compile(r'\A.*?^mark\("([^"]+)"\)$', re.M | re.S)


def master(source: Path, settings: Settings | None, public: bool) -> NotebookNode:
    """An assignment with its blanks and its hidden tests. `public`: students have its checks."""
    notebook, lesson = without_guards(read(source, settings)), load(source)

    def test(task: Task) -> str:
        used = lesson.exercises[task.name].settings_used()
        variant = {name: value for name, value in (settings or {}).items() if name in used}
        shown = f"from hfslab.exercises.marking import attempted\nattempted({task.variable})"
        hidden = f'from hfslab.exercises.marking import mark\nmark("{task.name}")'
        return _test(_require(task, variant) if public else shown, hidden)

    for task in exercises(notebook):
        task.blank()
    return _for_marking(notebook, lesson, test)


def handout(source: Path, settings: Settings | None, public: bool) -> NotebookNode:
    """What a student with these settings is given: no solutions, and no hidden tests."""
    notebook = master(source, settings, public)
    for cell in notebook.cells:
        cell.source = without_hidden_tests(cell.source)
    show_progress_to_validate(notebook)
    for step in (LockCells(), ComputeChecksums()):
        step.preprocess(notebook, {})
    return notebook


def grade_id(exercise: str) -> str:
    """nbgrader's name for an exercise's marks."""
    return "exercise-" + re.sub(r"[^a-zA-Z0-9_-]", "-", exercise)


def _for_marking(
    notebook: NotebookNode, lesson: Lesson, test: Callable[[Task], str]
) -> NotebookNode:
    """Say which cells are answers and which are tests, and what each is worth."""
    tasks, tested, answer = {task.name: task for task in exercises(notebook)}, set(), None
    checks = {task.check.id for task in tasks.values() if task.check}
    for cell in notebook.cells:
        answer = cell.metadata.get("exercise", answer)
        if is_test(cell) and cell.id not in checks:
            tested.add(answer)
            _label(cell, f"test-{cell.id}", points=cell.metadata.get("points", 1))
        elif cell.cell_type == "markdown":  # an assignment travels without the other notebooks
            cell.source = _LOCAL_LINK.sub(r"\1", cell.source)
    for name, task in tasks.items():
        step = lesson.exercises.get(name)
        points = task.cell.metadata.get("points", step.points if step else 1)
        if isinstance(step, Entry) and task.check:  # the bake-off gives its marks
            _label(task.cell, grade_id(name), solution=True, points=points)
            _label(task.check, f"{grade_id(name)}-runs", points=0)
        elif task.check:
            _label(task.cell, f"{grade_id(name)}-answer", solution=True)
            _label(task.check, grade_id(name), points=task.check.metadata.get("points", points))
        else:  # the instructor marks it, unless tests follow it
            _label(
                task.cell, grade_id(name), solution=True, points=None if name in tested else points
            )
        if task.check:
            task.check.source = f"{test(task)}\n{CHECK_LINE.sub('', task.check.source)}".strip()
    return notebook


def _require(task: Task, variant: Settings) -> str:
    arguments = [f'"{task.name}"', task.variable]
    if variant:
        arguments.append(f"variant={variant!r}")
    if task.check and "check_or_borrow" in task.check.source:
        arguments.append("lend=True")
    return f"from hfslab.exercises.marking import require\nrequire({', '.join(arguments)})"


def _test(shown: str, hidden: str) -> str:
    return f"{shown}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"


def _label(
    cell: NotebookNode, name: str, *, solution: bool = False, points: float | None = None
) -> None:
    grade = {"grade": False} if points is None else {"grade": True, "points": points}
    fixed = {"schema_version": 3, "task": False, "locked": not solution}
    cell.metadata.nbgrader = NotebookNode(grade_id=name, solution=solution, **grade, **fixed)

"""The bake-off: every entry on one secret draw of patents, and a leaderboard with intervals."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
import pandas as pd
from nbformat import NotebookNode
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory

from hfslab.corpus import load_patents
from hfslab.course.assignments import grade_id
from hfslab.course.editions import solved
from hfslab.course.graded import find_alembic
from hfslab.course.heat import Result, run_heat
from hfslab.course.register import Register, derive
from hfslab.course.slicing import needed_for
from hfslab.evaluation.metrics import matching_levels
from hfslab.exercises import Entry, disguise
from hfslab.exercises.catalogue import CHECK_CALL, load
from hfslab.exercises.kinds import Settings
from hfslab.exports.saving import save_table
from hfslab.hierarchy import IPC
from hfslab.text import texts_of

OURS = "(the published solution)"
_SECONDS_FOR_OURS = 600
_MEGABYTES_FOR_OURS = 4000


def bake_off(
    course: Path,
    secret: str,
    *,
    patents: int = 4000,
    seconds: float = 120,
    megabytes: float = 2000,
    report: Callable[[str], Any] = print,
) -> pd.DataFrame:
    """Run the submitted entries, write leaderboard.csv, and enter the marks in the gradebook."""
    register = Register.of(course)
    assignment, source, exercise, entry = _find_entry(course, register)
    register.unlock(secret)
    if min(seconds, megabytes) <= 0:
        raise ValueError("the limits on time and memory must be above 0")
    submitted = {path.parent.name: path for path in (course / "submitted").glob(f"*/{assignment}")}
    for stranger in submitted.keys() - set(register.students):
        warnings.warn(f"{stranger} is not on the register, and is left out", stacklevel=2)
    if not (students := sorted(submitted.keys() & set(register.students))):
        raise ValueError(f"there are no entries in {course / 'submitted' / 'STUDENT' / assignment}")

    job, truth = draw(derive(secret, "bake-off"), patents)
    job |= {"name": load(source).variables[exercise], "budget": entry.budget}
    code = _published_code(source, job["name"])
    results = {OURS: run_heat(code, job, _SECONDS_FOR_OURS, _MEGABYTES_FOR_OURS)}
    if not results[OURS].predicted:
        raise ValueError(f"the published solution to {exercise} {results[OURS].status}")
    for student in students:
        try:
            notebook = nbformat.read(submitted[student] / f"{source.stem}.ipynb", 4)
            variant = register.papers[assignment][student]["variant"]
            code = _entry_code(notebook, source, exercise, variant)
        except Exception:  # a damaged file raises errors of many kinds
            results[student] = Result(f"failed: {source.stem}.ipynb is missing or cannot be read")
        else:
            results[student] = run_heat(code, job, seconds, megabytes)
        report(f"{student}: {results[student].status}")

    board = leaderboard(results, truth, pd.Series(job["labels"]).mode()[0], entry.points)
    save_table(board.round(4), course / "leaderboard.csv")
    _enter_marks(course, assignment, source.stem, exercise, board[board.entry != OURS])
    return board


def draw(key: str, size: int) -> tuple[dict[str, Any], list[str]]:
    """What an entry is given, and the test labels, which it is not. No two are of one family."""
    rng = np.random.default_rng(int(key, 16))
    pool = load_patents("exp2").sample(frac=1, random_state=rng).drop_duplicates("family")
    if not 200 <= size <= len(pool):
        raise ValueError(f"the draw cannot have {size:,} patents: choose 200 to {len(pool):,}")
    texts, labels = disguise(texts_of(pool[:size]), key), pool.label[:size].tolist()
    cut = size * 3 // 5
    return {"texts": texts[:cut], "labels": labels[:cut], "unseen": texts[cut:]}, labels[cut:]


def leaderboard(
    results: Mapping[str, Result], truth: list[str], commonest: str, points: float
) -> pd.DataFrame:
    """The entries by hierarchical accuracy, with 95% intervals and their lead over ours.

    Marks rise from none, for always giving the commonest label, to all, for matching ours. An
    entry that gives the very same answers as ours gets none.
    """
    ours, floor = _credit(truth, results[OURS].predicted), _credit(truth, [commonest] * len(truth))
    rows = []
    for name, result in results.items():
        row: dict[str, Any] = {"entry": name, "marks": 0.0}
        if result.predicted:
            credit = _credit(truth, result.predicted)
            twins = [n for n, r in results.items() if n != name and r.predicted == result.predicted]
            share = (credit - floor).mean() / max((ours - floor).mean(), 1e-9)
            row |= _interval("hierarchical", credit) | _interval("lead", credit - ours)
            row |= {"exact": (credit == 1).mean(), "same_answers_as": ", ".join(twins)}
            row["marks"] = 0.0 if OURS in twins else round(points * min(max(share, 0), 1), 1)
        rows.append(row | {"features": result.features, "seconds": result.seconds})
        rows[-1]["status"] = result.status
    board = pd.DataFrame(rows).sort_values("hierarchical", ascending=False, kind="stable")
    board.loc[board.entry == OURS, "marks"] = np.nan
    board.insert(0, "rank", board.hierarchical.rank(ascending=False, method="min"))
    return board.astype({"rank": "Int64", "features": "Int64"}).reset_index(drop=True)


def _credit(truth: list[str], predicted: Any) -> np.ndarray:
    paths = {label: IPC.parse(label).path for label in {*truth, *predicted}}
    pairs = zip(truth, predicted, strict=True)
    return np.array([matching_levels(paths[t], paths[p]) / len(paths[t]) for t, p in pairs])


def _interval(name: str, scores: np.ndarray) -> dict[str, float]:
    mean, margin = scores.mean(), 1.96 * scores.std(ddof=1) / np.sqrt(len(scores))
    return {name: mean, f"{name}_low": mean - margin, f"{name}_high": mean + margin}


def _find_entry(course: Path, register: Register) -> tuple[str, Path, str, Entry]:
    if not register.seal:
        raise ValueError(f"{course} is no graded course: write one with `hfslab graded`")
    for assignment, source in register.sources.items():
        for exercise, step in load(course / source).exercises.items():
            if isinstance(step, Entry):
                return assignment, course / source, exercise, step
    raise ValueError(f"no assignment in {course} has an entry for a bake-off")


def _entry_code(notebook: NotebookNode, source: Path, exercise: str, variant: Settings) -> str:
    """What the entry needs of the cells above its check. A wrong step gives way to ours."""
    variables = load(source).variables
    steps = {grade_id(step): step for step in variables}
    cells = ["from hfslab.exercises.marking import own_or_ours"]
    for cell in notebook.cells:
        name = cell.metadata.get("nbgrader", {}).get("grade_id")
        if name == f"{grade_id(exercise)}-runs":
            break
        if (step := steps.get(name)) and step != exercise:
            cells.append(f"{variables[step]} = own_or_ours{step, str(source.resolve()), variant}")
        elif cell.cell_type == "code":
            cells.append(cell.source)
    return needed_for(variables[exercise], cells)


def _published_code(source: Path, variable: str) -> str:
    """Our entry, from the cells above its check."""
    cells = []
    for cell in solved(source).cells:
        if variable in (checked := [name for _, name in CHECK_CALL.findall(cell.source)]):
            break
        if cell.cell_type == "code" and not checked:
            cells.append(cell.source)
    return needed_for(variable, cells)


def _enter_marks(
    course: Path, assignment: str, notebook: str, exercise: str, board: pd.DataFrame
) -> None:
    find_alembic()
    with Gradebook(CourseDirectory(root=str(course.resolve())).db_url, "hfslab") as gradebook:
        waiting = []
        for student, marks in zip(board.entry, board.marks, strict=True):
            try:
                grade = gradebook.find_grade(grade_id(exercise), notebook, assignment, student)
            except MissingEntry:
                waiting.append(student)
            else:
                grade.manual_score, grade.needs_manual_grade = marks, False
        gradebook.db.commit()
    if waiting:
        warnings.warn(
            f"the marks of {', '.join(waiting)} are not in the gradebook: "
            f"run `nbgrader autograde {assignment}`, and then the bake-off again",
            stacklevel=2,
        )

"""Lending our answer to a learner who is stuck, and not taking it for theirs afterwards."""

from dataclasses import replace
from typing import Any

from hfslab.exercises.catalogue import Lesson
from hfslab.exercises.feedback import Feedback
from hfslab.exercises.kinds import Function, Investigation

NOTE = (
    "Until yours is right, the cells below borrow ours, so you can go on. "
    "To use yours, run its cell and then this one."
)
_lent: dict[str, Any] = {}
# The learner's own answer at each exercise's last check, and the verdict on it.
_checked: dict[str, tuple[Any, Feedback]] = {}


def our_answer(lesson: Lesson, exercise: str, notebook: dict[str, Any]) -> Any:
    """Run our solution on a copy of the notebook's names, so that it calls the earlier steps."""
    if not (variable := lesson.variables.get(exercise)):
        raise ValueError(f'exercise {exercise} has nothing to borrow: see solution("{exercise}")')
    names = dict(notebook)
    exec(compile(lesson.solution(exercise), f"<our answer to {exercise}>", "exec"), names)
    return names[variable]


def lend(exercise: str, ours: Any) -> Any:
    """Remember that this is ours, and return it."""
    _lent[exercise] = ours
    return ours


def is_lent(exercise: str, answer: Any) -> bool:
    """Whether the answer is the one that was lent."""
    # Python shares small numbers and strings, so one that is ours may also be the learner's.
    shared = answer is None or isinstance(answer, int | str)
    return not shared and _lent.get(exercise) is answer


def lent_as(value: Any) -> set[str]:
    """The exercises for which this very value was lent."""
    return {exercise for exercise in _lent if is_lent(exercise, value)}


def whose(exercise: str, answer: Any) -> str:
    """Where an answer stands, without judging it again."""
    borrowed = is_lent(exercise, answer)
    if exercise not in _checked:
        return "borrowed" if borrowed else "not checked yet"
    checked, feedback = _checked[exercise]
    fault = "blank" if feedback.status == "not yet tried" else "wrong"
    if borrowed:
        return "borrowed" if feedback else f"{fault}, so ours is borrowed"
    if checked is not answer:
        return "not checked since its cell was run"
    return "yours" if feedback else fault


def verdict(
    exercise: str, step: Investigation, answer: Any, seed: int = 0, strict: bool = False
) -> Feedback:
    """Judge an answer. With `strict`, it must also be fit for later cells to run on."""
    if is_lent(exercise, answer):
        message = "That is ours, which you borrowed. Run the cell with your answer again."
        return Feedback("not yet tried", message, exercise=exercise)
    feedback = step.judge(answer, seed)
    if strict and feedback and isinstance(step, Function):
        fault = step.judge_container(answer)
        feedback = feedback if fault is None else fault
    _checked[exercise] = answer, feedback
    return replace(feedback, exercise=exercise)

"""The functions that a learner calls."""

import sys
from collections import Counter
from dataclasses import replace
from importlib import import_module
from types import ModuleType
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from hfslab.exercises import catalogue
from hfslab.exercises.catalogue import lesson_of
from hfslab.exercises.catalogue import without_markers as without_markers
from hfslab.exercises.feedback import Feedback, prose
from hfslab.exercises.kinds import Function, Investigation
from hfslab.views.colours import COLOURS
from hfslab.views.markup import Html, callout, element, table

_hints_given: Counter[str] = Counter()
_lent: dict[str, Any] = {}
_LENDING = (
    "Until yours is right, the cells below borrow ours, so you can go on. "
    "To use yours, mend it, then run its cell and this one again."
)


def check(exercise: str, answer: Any = None) -> Feedback:
    """Say whether a value or a function is right. A wrong answer never raises an error."""
    if _is_lent(exercise, answer):
        message = "That is ours, which you borrowed. Run the cell with your answer again."
        return Feedback("not yet tried", message, exercise=exercise)
    return replace(find(exercise).judge(answer), exercise=exercise)


def check_or_borrow(exercise: str, answer: Any) -> Any:
    """Show the verdict. Return the answer if it is right, and otherwise ours, saying so."""
    feedback, step = check(exercise, answer), find(exercise)
    if feedback and isinstance(step, Function):
        fault = step.judge_container(answer)
        feedback = feedback if fault is None else replace(fault, exercise=exercise)
    if feedback:
        display(replace(feedback, note="The cells below run on yours."))
        _lent.pop(exercise, None)
        return answer
    display(replace(feedback, note=_LENDING))
    return _lend(exercise, sys._getframe(1).f_globals)


def borrow(exercise: str) -> Any:
    """Our answer, to go on with when you are stuck: ``tokens = borrow("P1.1")``."""
    ours = _lend(exercise, sys._getframe(1).f_globals)
    display(callout(f"You have borrowed our answer to {exercise}.", COLOURS["sky"]))
    return ours


def progress(lesson: int | str) -> Html:
    """Which of a project's steps run on your code, and which on ours."""
    names, rows = sys._getframe(1).f_globals, []
    for exercise, variable in catalogue.lesson(lesson).variables.items():
        if variable not in names:
            state = "not run yet"
        elif _is_lent(exercise, names[variable]):
            state = "borrowed"
        else:
            state = "yours" if check(exercise, names[variable]) else "yours, but not right yet"
        rows.append((exercise, variable, state))
    steps = pd.DataFrame(rows, columns=["step", "name", "whose"])
    summary = f"Your own and right: {(steps.whose == 'yours').sum()} of {len(steps)} steps."
    return element("div", element("b", summary), table(steps))


def grade(exercise: str, answer: Any) -> None:
    """Raise AssertionError unless the answer is right, also on inputs that `check` never shows."""
    if _is_lent(exercise, answer):
        raise AssertionError(repr(check(exercise, answer)))
    for seed in range(3):
        if not (feedback := find(exercise).judge(answer, seed)):
            raise AssertionError(repr(feedback))


def hint(exercise: str) -> Html:
    """Give one more hint each time."""
    hints = find(exercise).hints
    _hints_given[str(exercise)] += 1
    lines = [f"Hint {n} of {len(hints)}: {text}" for n, text in enumerate(hints, 1)]
    lines.append(f'That was the last hint. `solution("{exercise}")` shows an answer.')
    given = [element("div", prose(text), style="margin:6px 0") for text in lines]
    return callout(given[: _hints_given[str(exercise)]], COLOURS["sky"])


def solution(exercise: str) -> Markdown:
    """Show a worked answer."""
    return Markdown(f"```python\n{solution_code(exercise)}\n```")


def quiz(lesson: int | str) -> Html:
    """The lesson's questions. Click an option to see whether it is right, and why."""
    blocks = []
    for number, question in enumerate(catalogue.lesson(lesson).quiz, 1):
        options = []
        for option in question.shuffled():
            place, why = list(question.options).index(option), question.options[option]
            verdict, colour = ("✗ No. ", "red") if place else ("✓ Yes. ", "green")
            answer = element("div", element("b", verdict), prose(why), style="margin:4px 0")
            summary = element("summary", prose(option), style="cursor:pointer;padding:2px 0")
            options.append(element("details", summary, callout(answer, COLOURS[colour])))
        text = element("div", element("b", f"{number}. ", prose(question.text)))
        blocks.append(element("div", text, *options, style="margin:0 0 14px;max-width:760px"))
    return Html("").join(blocks)


def find(exercise: str) -> Investigation:
    """The exercise of that id, with the settings of the learner's edition."""
    lesson = lesson_of(exercise := _id(exercise))
    return lesson.exercises[exercise].under(lesson.practice)


def solution_code(exercise: str) -> str:
    """The exercise's cell in the lesson's source, without nbgrader's markers."""
    lesson = lesson_of(exercise := _id(exercise))
    if exercise not in lesson.solutions:
        raise ValueError(f"exercise {exercise} has no published solution")
    return lesson.filled(lesson.solutions[exercise], lesson.practice)


def lesson_module(lesson: int) -> ModuleType:
    """One of lessons 1 to 19, under its earlier import path."""
    catalogue.lesson(lesson)
    return import_module(f"hfslab.exercises.lessons.lesson_{int(lesson):02}")


def _id(exercise: str) -> str:
    """An id as the catalogue has it: 3.2 and "03.2" are "3.2"."""
    key, dot, place = str(exercise).partition(".")
    return f"{int(key) if key.isdecimal() else key}{dot}{place}"


def _lend(exercise: str, notebook: dict[str, Any]) -> Any:
    """Run our solution on a copy of the notebook's names, so that it calls the earlier steps."""
    if not (variable := lesson_of(_id(exercise)).variables.get(_id(exercise))):
        raise ValueError(f"exercise {exercise} has nothing to borrow: see solution('{exercise}')")
    names = dict(notebook)
    exec(compile(solution_code(exercise), f"<our answer to {exercise}>", "exec"), names)
    _lent[exercise] = names[variable]
    return names[variable]


def _is_lent(exercise: str, answer: Any) -> bool:
    # Python shares small numbers and strings, so one that is ours may also be the learner's.
    shared = answer is None or isinstance(answer, int | str)
    return not shared and _lent.get(exercise) is answer

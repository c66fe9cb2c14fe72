"""The functions that a learner calls."""

import random
import re
from collections import Counter
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from IPython.display import Markdown

from hfslab._files import SOURCES
from hfslab.exercises.feedback import Feedback, prose
from hfslab.exercises.kinds import Investigation
from hfslab.views.colours import COLOURS
from hfslab.views.markup import Html, callout, element

_hints_given: Counter[tuple[int, int]] = Counter()


def check(exercise: str, answer: Any = None) -> Feedback:
    """Say whether a value or a function is right. A wrong answer never raises an error."""
    return replace(find(exercise).judge(answer), exercise=exercise)


def grade(exercise: str, answer: Any) -> None:
    """Raise AssertionError unless the answer is right, also on inputs that `check` never shows."""
    for seed in range(3):
        if not (feedback := find(exercise).judge(answer, seed)):
            raise AssertionError(repr(feedback))


def hint(exercise: str) -> Html:
    """Give one more hint each time."""
    hints, key = find(exercise).hints, _numbers(exercise)
    _hints_given[key] += 1
    lines = [f"Hint {n} of {len(hints)}: {text}" for n, text in enumerate(hints, 1)]
    lines.append(f'That was the last hint. `solution("{exercise}")` shows an answer.')
    given = [element("div", prose(text), style="margin:6px 0") for text in lines]
    return callout(given[: _hints_given[key]], COLOURS["sky"])


def solution(exercise: str) -> Markdown:
    """Show a worked answer."""
    return Markdown(f"```python\n{solution_code(exercise)}\n```")


def quiz(lesson: int) -> Html:
    """The lesson's questions. Click an option to see whether it is right, and why."""
    blocks = []
    for number, question in enumerate(lesson_module(lesson).QUIZ, 1):
        options = []
        for place, (option, why) in enumerate(question.options.items()):
            verdict, colour = ("✗ No. ", "red") if place else ("✓ Yes. ", "green")
            answer = element("div", element("b", verdict), prose(why), style="margin:4px 0")
            summary = element("summary", prose(option), style="cursor:pointer;padding:2px 0")
            options.append(element("details", summary, callout(answer, COLOURS[colour])))
        random.Random(question.text).shuffle(options)
        text = element("div", element("b", f"{number}. ", prose(question.text)))
        blocks.append(element("div", text, *options, style="margin:0 0 14px;max-width:760px"))
    return Html("").join(blocks)


def lesson_module(lesson: int) -> ModuleType:
    """The module with a lesson's exercises and quiz."""
    name = f"hfslab.exercises.lessons.lesson_{int(lesson):02}"
    if find_spec(name) is None:
        raise ValueError(f"there are no exercises for lesson {lesson}")
    return import_module(name)


def find(exercise: str) -> Investigation:
    """The exercise of that name."""
    lesson, place = _numbers(exercise)
    exercises = lesson_module(lesson).EXERCISES
    if not 1 <= place <= len(exercises):
        raise ValueError(f"lesson {lesson} has exercises {lesson}.1 to {lesson}.{len(exercises)}")
    return exercises[place - 1]


def solution_code(exercise: str) -> str:
    """The exercise's cell in the lesson's source, without nbgrader's markers."""
    find(exercise)
    lesson, place = _numbers(exercise)
    source = next(SOURCES.glob(f"{lesson:02}_*.py")).read_text(encoding="utf-8")
    cells = [c for c in re.split(r"^# %%.*\n", source, flags=re.M) if "BEGIN SOLUTION" in c]
    return without_markers(cells[place - 1])


def without_markers(cell: str) -> str:
    """A cell with its solution in place, and nbgrader's two marker lines gone."""
    return re.sub(r"^ *### (BEGIN|END) SOLUTION\n?", "", cell, flags=re.M).strip()


def _numbers(exercise: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"(\d+)\.(\d+)", str(exercise))):
        raise ValueError(f"{exercise!r} names no exercise: give its lesson and place, as in '3.2'")
    return int(match[1]), int(match[2])

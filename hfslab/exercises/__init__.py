"""Answer checks, hints, solutions and quizzes, and the kinds of exercise that an author can set.

An exercise's id starts with its lesson: "3.2", "entropy.1", or "P2.1" in a project.
"""

from hfslab.exercises.entries import Entry, disguise
from hfslab.exercises.kinds import ByHand, Function, Investigation, Question
from hfslab.exercises.tutor import (
    check,
    check_or_borrow,
    grade,
    hint,
    progress,
    quiz,
    solution,
)

__all__ = [
    "ByHand",
    "Entry",
    "Function",
    "Investigation",
    "Question",
    "check",
    "check_or_borrow",
    "disguise",
    "grade",
    "hint",
    "progress",
    "quiz",
    "solution",
]

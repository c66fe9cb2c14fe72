"""Answer checks, hints, solutions and quizzes. An exercise is named by lesson and place: "3.2"."""

from hfslab.exercises.tutor import check, grade, hint, quiz, solution

__all__ = ["check", "grade", "hint", "quiz", "solution"]

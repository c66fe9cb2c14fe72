"""The three kinds of exercise, and how each judges an answer."""

import traceback
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

import numpy as np

from hfslab.exercises.compare import same, shown
from hfslab.exercises.feedback import Feedback


@dataclass(frozen=True, kw_only=True)
class Investigation:
    """An open question. It has hints and a worked example, but no one right answer."""

    hints: Sequence[str]

    def judge(self, answer: Any, seed: int = 0) -> Feedback:
        return Feedback("open", "There is no one right answer. Compare yours with the solution.")


@dataclass(frozen=True, kw_only=True)
class ByHand(Investigation):
    """A value to work out. `mistakes` maps a message to the wrong value that earns it."""

    expected: Any
    mistakes: Mapping[str, Any]
    tolerance: float = 0.0051

    def judge(self, answer: Any, seed: int = 0) -> Feedback:
        if answer is ... or answer is None:
            return Feedback("not yet tried", "Replace the dots above, then run both cells.")
        if same(answer, self.expected, self.tolerance):
            return Feedback("right", "That is the answer.")
        for message, wrong in self.mistakes.items():
            if same(answer, wrong, self.tolerance):
                return Feedback("wrong", message)
        if isinstance(self.expected, float) and same(answer, 100 * self.expected, 0.51):
            return Feedback("wrong", "That looks like a percentage. Give a fraction, from 0 to 1.")
        if isinstance(answer, str) and isinstance(self.expected, float | int):
            return Feedback("wrong", "That is text. Give a number, without quotes.")
        return Feedback("wrong", f"{shown(answer)} is not the answer.")


@dataclass(frozen=True, kw_only=True)
class Function(Investigation):
    """A function to write. It must agree with `reference` on arguments that `case` draws.

    `mistakes` maps a message to a function that makes that mistake.
    """

    reference: Callable[..., Any]
    case: Callable[[np.random.Generator], tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    tolerance: float = 1e-6

    def judge(self, answer: Any, seed: int = 0) -> Feedback:
        if not callable(answer):
            return Feedback("wrong", "Pass the function itself, with no brackets after its name.")
        rng = np.random.default_rng(seed)
        cases = [self.case(rng) for _ in range(20)]
        results = []
        for case in cases:
            try:
                results.append(answer(*deepcopy(case)))
            except NotImplementedError:
                return Feedback("not yet tried", "Write your code in place of the `raise` line.")
            except Exception as error:
                assert error.__traceback__
                # The first frame is this one. The rest are the learner's.
                lines = traceback.format_exception(type(error), error, error.__traceback__.tb_next)
                details = f"{self._arguments(case)}\n\n{''.join(lines)}"
                return Feedback("error", "Your function raised an error on these inputs.", details)

        if not (failures := self._disagreements(self.reference, cases, results)):
            return Feedback("right", f"Your function is right on all {len(cases)} inputs.")
        case, result = failures[0]
        details = (
            f"{self._arguments(case)}\n\nexpected  {shown(self.reference(*deepcopy(case)))}\n"
            f"yours     {shown(result)}"
        )
        if all(result is None for result in results):
            return Feedback("wrong", "Your function gives None. Is `return` missing?", details)
        if all(same(r, self.reference(*deepcopy(c)), 0.0051) for c, r in failures):
            return Feedback("wrong", "Very close. If you round the result, do not.", details)
        for message, mistake in self.mistakes.items():
            if not self._disagreements(mistake, cases, results):
                return Feedback("wrong", message, details)
        message = f"Your function is wrong on {len(failures)} of {len(cases)} inputs. Here is one."
        return Feedback("wrong", message, details)

    def _disagreements(
        self, function: Callable[..., Any], cases: list[Any], results: list[Any]
    ) -> list[tuple[Any, Any]]:
        with np.errstate(all="ignore"):
            pairs = zip(cases, results, strict=True)
            return [(c, r) for c, r in pairs if not same(r, function(*deepcopy(c)), self.tolerance)]

    def _arguments(self, case: tuple[Any, ...]) -> str:
        names = signature(self.reference).parameters
        return "\n".join(f"{name} = {shown(v)}" for name, v in zip(names, case, strict=False))


@dataclass(frozen=True)
class Question:
    """A quiz question. `options` maps each option to its explanation, the right one first."""

    text: str
    options: Mapping[str, str]

"""The kinds of exercise, and how each judges an answer.

A lesson may have `VARIANTS`: settings that differ from student to student. Any function of an
exercise receives the settings that it names as keyword-only parameters. A mistake that takes
`**settings` receives those of the reference, so that it is recognised under every variant.
"""

import random
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from inspect import signature
from types import CodeType
from typing import Any, Self

import numpy as np

from hfslab.exercises.compare import same, shown
from hfslab.exercises.feedback import Feedback
from hfslab.exercises.forms import (
    changed_argument,
    form_of,
    right_values,
    scale_slip,
    wrong_container,
    wrong_shape,
)
from hfslab.exercises.watch import calls_into

Settings = Mapping[str, Any]
NOT_WRITTEN = Feedback("not yet tried", "Write your code in place of the `raise` line.")
NO_VALUE = Feedback("not yet tried", "Replace the dots above, then run both cells.")


def settings_named(function: Any) -> list[str]:
    """The keyword-only parameters of a function. A plain value has none."""
    try:
        parameters = signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [p.name for p in parameters if p.kind is p.KEYWORD_ONLY]


def _takes_settings(function: Callable[..., Any]) -> bool:
    try:
        parameters = signature(function).parameters.values()
    except (TypeError, ValueError):
        return False
    return any(p.kind is p.VAR_KEYWORD and p.name == "settings" for p in parameters)


def _bind(function: Any, settings: Settings) -> Any:
    named = {name: settings[name] for name in settings_named(function) if name in settings}
    return partial(function, **named) if named else function


@dataclass(frozen=True, kw_only=True)
class Investigation:
    """An open question. It has hints and a worked example, but no one right answer."""

    hints: Sequence[str] = ()
    points: float = 2

    def under(self, settings: Settings) -> Self:
        """The exercise as it is set for a student with these settings."""
        return self

    def settings_used(self) -> set[str]:
        """The keyword-only parameters of the functions that say what is right."""
        return {name for part in vars(self).values() for name in settings_named(part)}

    def judge(self, answer: Any, seed: int = 0) -> Feedback:
        return Feedback("open", "There is no one right answer. Compare yours with the solution.")


@dataclass(frozen=True, kw_only=True)
class ByHand(Investigation):
    """A value to work out. `mistakes` maps a message to the wrong value that earns it.

    Where the value depends on settings, give a function of them in its place. Where it is a list,
    `keys` names its items, and a dict with those keys is taken as well.
    """

    expected: Any
    mistakes: Mapping[str, Any] = field(default_factory=dict)
    keys: Sequence[Any] = ()
    tolerance: float = 0.0051
    points: float = 1

    def under(self, settings: Settings) -> Self:
        def value(given: Any) -> Any:
            return _bind(given, settings)() if callable(given) else given

        mistakes = {message: value(wrong) for message, wrong in self.mistakes.items()}
        return replace(self, expected=value(self.expected), mistakes=mistakes)

    def judge(self, answer: Any, seed: int = 0) -> Feedback:
        if answer is ... or answer is None:
            return NO_VALUE
        if self.keys and isinstance(answer, Mapping) and answer.keys() == set(self.keys):
            answer = [answer[key] for key in self.keys]
        if same(answer, self.expected, self.tolerance):
            return Feedback("right", "That is the answer.")
        for message, wrong in self.mistakes.items():
            if same(answer, wrong, self.tolerance):
                return Feedback("wrong", message)
        forms = f"That is {form_of(answer)}. Give {form_of(self.expected)}"
        forms += ", without quotes." if isinstance(answer, str) else "."
        if right_values(answer, self.expected, self.tolerance):
            return Feedback("wrong", forms, only_the_form=True)
        for message, wrong in self.mistakes.items():
            if right_values(answer, wrong, self.tolerance):
                return Feedback("wrong", f"{message} {forms}")
        if slip := scale_slip(answer, self.expected, self.tolerance):
            return Feedback("wrong", slip)
        if form_of(answer) != form_of(self.expected) and not isinstance(self.expected, set):
            return Feedback("wrong", forms)
        return Feedback("wrong", f"{shown(answer)} is not the answer.")


@dataclass(frozen=True, kw_only=True)
class Function(Investigation):
    """A function or class to write. It must agree with `reference` on what `case` draws.

    Parameters
    ----------
    reference : callable
        A right answer.
    case : callable
        From a NumPy random generator to a tuple of arguments. It is called `cases` times.
    mistakes : dict
        From a message to a function that makes that mistake.
    observe : callable, optional
        ``observe(answer, *case)`` gives what is compared, if that is not ``answer(*case)``.
    forbidden : list of str
        Modules that the answer may not call, because they would do the work for it.
    example : tuple, optional
        Arguments for the worked case that stands in place of ``{{example}}`` in the task's text.
    """

    reference: Callable[..., Any]
    case: Callable[..., tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    tolerance: float = 1e-6
    cases: int = 20
    observe: Callable[..., Any] | None = None
    forbidden: Sequence[str] = ()
    example: tuple[Any, ...] | None = None
    secret: bool = False  # in marking, an answer may not call the reference either

    def under(self, settings: Settings) -> Self:
        own = {name: settings[name] for name in settings_named(self.reference) if name in settings}

        def bound(mistake: Callable[..., Any]) -> Callable[..., Any]:
            return partial(mistake, **own) if _takes_settings(mistake) else _bind(mistake, settings)

        return replace(
            self,
            reference=_bind(self.reference, settings),
            case=_bind(self.case, settings),
            observe=_bind(self.observe, settings),
            mistakes={message: bound(mistake) for message, mistake in self.mistakes.items()},
        )

    def result(self, function: Callable[..., Any], case: tuple[Any, ...]) -> Any:
        """What is compared. Warnings do not count, and no function can change the case."""
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            case = deepcopy(case)
            result = self.observe(function, *case) if self.observe else function(*case)
            return list(result) if isinstance(result, Iterator) else result

    def judge(self, answer: Any, seed: int = 0) -> Feedback:
        if not callable(answer):
            return Feedback("wrong", "Pass the function itself, with no brackets after its name.")
        rng = np.random.default_rng(seed)
        cases = [self.case(rng) for _ in range(self.cases)]
        results = []
        for case in cases:
            try:
                with calls_into(self.forbidden, self._reference_code()) as called:
                    results.append(self.result(answer, case))
            except NotImplementedError:
                return NOT_WRITTEN
            except (Exception, SystemExit) as error:
                details = f"{self._arguments(case)}\n\n{learners_traceback(error)}"
                return Feedback("error", "Your function raised an error on these inputs.", details)
            if called:
                return Feedback("wrong", f"Write this step yourself, without {called[0]}.")
        return self._compare(cases, results)

    def judge_container(self, answer: Any) -> Feedback | None:
        """What would break later cells: a result's container, or a change to an argument."""
        if self.observe:
            return None
        rng = np.random.default_rng(0)
        for case in (self.case(rng) for _ in range(min(self.cases, 5))):
            theirs, ours = deepcopy(case), deepcopy(case)
            with warnings.catch_warnings(action="ignore"):
                fault = wrong_container(answer(*theirs), self.reference(*ours))
            if fault := fault or changed_argument(self.reference, theirs, ours):
                return Feedback("wrong", fault, only_the_form=True)
        return None

    def _compare(self, cases: list[Any], results: list[Any]) -> Feedback:
        trials = zip(cases, results, (self.result(self.reference, c) for c in cases), strict=True)
        if not (failures := [(c, r, e) for c, r, e in trials if not same(r, e, self.tolerance)]):
            return Feedback("right", f"Your function is right on all {len(cases)} inputs.")
        case, result, expected = failures[0]
        details = (
            f"{self._arguments(case)}\n\nexpected  {shown(expected)}\nyours     {shown(result)}"
        )
        forms = wrong_shape(result, expected)
        if all(result is None for result in results):
            return Feedback("wrong", "Your function gives None. Is `return` missing?", details)
        for message, mistake in self.mistakes.items():
            if self._agrees(mistake, cases, results):
                return Feedback("wrong", message, details)
        if all(same(r, e, 0.0051) for _, r, e in failures):
            return Feedback("wrong", "Very close. If you round the result, do not.", details)
        if all(right_values(r, e, self.tolerance) for _, r, e in failures):
            forms = forms or "Your rows and columns are the wrong way round."
            return Feedback("wrong", forms, details, only_the_form=True)
        if len(failures) == len(cases) and all(wrong_shape(r, e) for _, r, e in failures):
            return Feedback("wrong", forms, details)
        message = f"Your function is wrong on {len(failures)} of {len(cases)} inputs. Here is one."
        return Feedback("wrong", message, details)

    def _agrees(self, mistake: Callable[..., Any], cases: list[Any], results: list[Any]) -> bool:
        pairs = zip(cases, results, strict=True)
        try:
            return all(same(r, self.result(mistake, c), self.tolerance) for c, r in pairs)
        except Exception:  # a mistake need not run on the cases of every variant
            return False

    def _reference_code(self) -> list[CodeType]:
        reference = getattr(self.reference, "func", self.reference)
        parts = vars(reference).values() if isinstance(reference, type) else [reference]
        return [part.__code__ for part in parts if self.secret and hasattr(part, "__code__")]

    def _arguments(self, case: tuple[Any, ...]) -> str:
        names = list(signature(self.observe or self.reference).parameters)[bool(self.observe) :]
        return "\n".join(f"{name} = {shown(v)}" for name, v in zip(names, case, strict=False))


def learners_traceback(error: BaseException) -> str:
    """The error as Python prints it, without the frames of the checker."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next
    return "".join(traceback.format_exception(type(error), error, frames))


@dataclass(frozen=True)
class Question:
    """A quiz question. `options` maps each option to its explanation, the right one first."""

    text: str
    options: Mapping[str, str]

    def shuffled(self) -> list[str]:
        """The options in the order in which they are shown, which is always the same."""
        options = list(self.options)
        random.Random(self.text).shuffle(options)
        return options

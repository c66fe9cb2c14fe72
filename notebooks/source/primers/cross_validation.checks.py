"""Primer: cross-validation and intervals."""

from typing import Any

import numpy as np

from hfslab.exercises import Function, Question


def _marks(rng: np.random.Generator) -> tuple[Any, ...]:
    return (np.append([0, 1], rng.integers(rng.choice([-1, 0]), 2, rng.integers(3, 9))),)


def _around(marks: np.ndarray, half: float) -> tuple[float, float]:
    return marks.mean() - half, marks.mean() + half


def _error(marks: np.ndarray, ddof: int = 1) -> float:
    return marks.std(ddof=ddof) / np.sqrt(len(marks))


EXERCISES = {
    "cross_validation.1": Function(
        reference=lambda marks: _around(marks, 1.96 * _error(marks)),
        case=_marks,
        tolerance=1e-4,
        mistakes={
            "That is one standard error each way. A 95% interval takes 1.96 of them.": lambda marks: _around(
                marks, _error(marks)
            ),
            "That is how widely single marks spread. For their mean, divide by √n.": lambda marks: _around(
                marks, 1.96 * marks.std(ddof=1)
            ),
            "Divide by the square root of n, not by n.": lambda marks: _around(
                marks, 1.96 * marks.std(ddof=1) / len(marks)
            ),
            "Nearly. Pass `ddof=1` to `std`.": lambda marks: _around(marks, 1.96 * _error(marks, ddof=0)),
        },
        hints=[
            "The standard error is `marks.std(ddof=1) / np.sqrt(len(marks))`.",
            "Return the mean less 1.96 of those, and the mean plus 1.96 of them.",
        ],
    )
}

QUIZ = [
    Question(
        "In five-fold cross-validation, how often is each patent used?",
        {
            "Four times to train, and once to test": "It is tested in the one round that leaves its fold out.",
            "Once to train, and four times to test": "It is the other way round: training gets four folds.",
            "Five times to train, and once to test": "Then its test would be by a model that had seen it.",
        },
    ),
    Question(
        "You choose the best words on all the patents, then cross-validate the classifier. Is that fair?",
        {
            "No": "The test patents helped to choose the words. Choose them afresh in each round.",
            "Yes": "The classifier never saw the test fold, but the step before it did.",
        },
    ),
    Question(
        "The paired interval for a lead runs from −1 to +4 points. What may you say?",
        {
            "This test cannot tell the two apart": "The interval includes 0. More patents might settle it.",
            "The two are equally good": "A true lead of 3 points fits the evidence as well as one of 0.",
            "The new one is better": "It may be, but luck alone could give such a lead.",
        },
    ),
]

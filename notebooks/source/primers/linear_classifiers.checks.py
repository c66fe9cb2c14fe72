"""Primer: linear classifiers and ridge regression."""

from typing import Any

import numpy as np

from hfslab.exercises import Function, Question


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    # The fractions in the intercepts keep any two scores apart.
    intercepts = rng.integers(-4, 5, 3) + np.array([0, 0.25, 0.5])
    return rng.integers(0, 4, (4, 2)), rng.integers(-2, 3, (2, 3)), intercepts


EXERCISES = {
    "linear_classifiers.1": Function(
        reference=lambda counts, weights, intercepts: (counts @ weights + intercepts).argmax(axis=1),
        case=_case,
        mistakes={
            "The intercepts play no part in your scores. Add them.": lambda c, w, i: (c @ w).argmax(axis=1),
            "Those are the winning scores. Return their columns: `argmax`, not `max`.": lambda c, w, i: (
                c @ w + i
            ).max(axis=1),
            "That finds the best patent for each class. Search along each row, with `axis=1`.": lambda c, w, i: (
                (c @ w + i).argmax(axis=0)
            ),
            "Those are all the scores. Now pick each row's winner, with `argmax`.": lambda c, w, i: c @ w + i,
        },
        hints=[
            "`counts @ weights` has a row for each patent and a column for each class. Add the intercepts.",
            "`.argmax(axis=1)` gives the column of the largest number in each row.",
        ],
    )
}

QUIZ = [
    Question(
        "A word's weight is 0. What does the word do to a patent's score?",
        {
            "Nothing": "Its count is multiplied by 0, so its column could be dropped.",
            "It sets the score to 0": "The score is a sum, and the other words still add their part.",
            "It votes for batteries": "That takes a negative weight.",
        },
    ),
    Question(
        "A fuel cell, whose truth is +1, gets a score of +3. Which classifier counts that as an error?",
        {
            "Ridge": "It squares the gap from +1, on whichever side it lies.",
            "The SVM": "It charges nothing for a score beyond +1 on the right side.",
            "Neither": "The patent is filed correctly, but ridge wants the score itself to be near +1.",
        },
    ),
    Question(
        "What does a very large alpha do?",
        {
            "It pushes all the weights towards 0": "Weights become dear, so the fit to the examples loosens.",
            "It makes the fit to the examples perfect": "That is what a tiny alpha does.",
            "It removes the rare words": "Their weights shrink, but ridge leaves every word some weight.",
        },
    ),
]

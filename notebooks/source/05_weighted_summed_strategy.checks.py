"""Lesson 05: the weighted-summed strategy."""

from typing import Any

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    # The small steps down the rows keep any two sums apart.
    scores = rng.integers(1, 9, (6, 3)) + np.arange(6)[:, None] / 1000
    return scores, rng.permutation([0.25, 1, 3]), int(rng.integers(1, 4))


EXERCISES = {
    "5.1": ByHand(
        expected=10.5,
        mistakes={
            "That is the plain sum. Multiply each score by its weight first.": 15.5,
            "The weights are upside down. The score of 8 is at level 5, which weighs 1.": 1.5,
            "That is the weighted mean. It ranks terms alike, but the paper uses the sum.": 6.0,
        },
        hints=[
            "Pair each score with the weight of its level.",
            "Only three of the five products are not zero.",
        ],
    ),
    "5.2": Function(
        reference=lambda scores, weights, k: set(np.argsort(scores @ weights)[:k]),
        case=_case,
        mistakes={
            "You keep the highest sums. For hp-entropy, lower is better.": lambda s, w, k: set(
                np.argsort(s @ w)[-k:]
            ),
            "The weights play no part in your sum.": lambda s, w, k: set(np.argsort(s.sum(axis=1))[:k]),
            "Those are the sums. Return their row numbers: `np.argsort`, not `np.sort`.": lambda s, w, k: (
                np.sort(s @ w)[:k]
            ),
        },
        hints=[
            "`scores @ weights` is every term's weighted sum.",
            "`np.argsort` lists row numbers from the lowest value up.",
        ],
    ),
    "5.3": Investigation(
        hints=[
            "`best_first` takes a dict, such as `(1 / spread).to_dict()`.",
            "`scores.rank()` ranks each column, and `np.intersect1d` finds the common terms.",
        ]
    ),
}

QUIZ = [
    Question(
        "A term is second best at every level, and best at none. Which strategy suits it?",
        {
            "Weighted-summed": (
                "Its sum can beat those of terms that shine at one level and fail at the rest."
            ),
            "Proportional, with quotas of one": (
                "Each level would take its own favourite, unless that was gone."
            ),
            "Traditional, with k = 1": "That takes level 5's best and nothing else.",
        },
    ),
    Question(
        "With all weights equal to 1, which level has the most say?",
        {
            "Level 5": "It adds up 80 classes, so its scores differ the most between terms.",
            "Level 1": "It adds up only two classes, so its scores hardly differ.",
            "None: they are equal": "Equal weights on unequal scales are not an equal say.",
        },
    ),
    Question(
        "You add 100 to every term's level-1 score. What happens to the ranking?",
        {
            "Nothing": "Every sum rises by the same amount. Spread matters, not size.",
            "Level 1 takes over": "It would if you multiplied its scores by 100.",
            "It reverses": "Only a change of sign would do that.",
        },
    ),
    Question(
        "Can this strategy pick a term twice?",
        {
            "No": "There is one ranking, and each term is in it once.",
            "Yes, unless it skips duplicates": (
                "That worry belongs to the proportional strategy, with its five lists."
            ),
        },
    ),
    Question(
        "What does a weight of 0 mean?",
        {
            "That level is ignored": "Its scores add nothing to any sum.",
            "That level's favourites are barred": "They can still get in on their other scores.",
            "That level's scores are perfect": ("It adds 0 for every term alike, and so favours none."),
        },
    ),
]

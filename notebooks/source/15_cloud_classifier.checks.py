"""Lesson 15: the cloud classifier."""

from functools import reduce
from typing import Any

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question
from hfslab.related import Cloud


def _pairs(rng: np.random.Generator) -> tuple[Any, ...]:
    return ([(ex, en) for ex, en in rng.uniform(0.5, (9, 2), (rng.integers(1, 6), 2)).round(4).tolist()],)


def _in_turn(clouds: Any) -> tuple[float, ...]:
    return reduce(Cloud.merge, [Cloud(*cloud) for cloud in clouds])[:2]


EXERCISES = {
    "15.1": ByHand(
        expected=[4.5, 3],
        mistakes={
            "Cloud 1 is the one with the smaller Ex. Put them in order first.": [3.5, 1],
            "That is their average. Each formula has a second part.": [4, 2],
        },
        hints=["Ex₁ = 2 and En₁ = 1. Ex₂ = 6 and En₂ = 3.", "The two means are 4 and 2. Now add the quarters."],
    ),
    "15.3": Investigation(
        hints=[
            "`Cloud(ex, 1)` makes a cloud, and `Cloud.jump_up` merges a list of them.",
            "`np.mean(clouds, axis=0)` averages them.",
        ]
    ),
    "15.4": Function(
        reference=lambda clouds: Cloud.jump_up(Cloud(*cloud) for cloud in clouds)[:2],
        case=_pairs,
        forbidden=["hfslab.related"],
        mistakes={
            "You merge them in the order given. Merge the closest two first.": _in_turn,
            "You merge from left to right. Look for the smallest gap each time.": lambda clouds: _in_turn(
                sorted(clouds)
            ),
            "That is their average. Merge them two at a time.": lambda clouds: np.mean(clouds, axis=0),
        },
        hints=[
            "In a sorted list the closest two are neighbours. `np.diff` of their Ex gives the gaps, and `argmin` the smallest.",
            "Loop `while len(clouds) > 1`. Replace the two by their merger, and sort again, since it may have passed a neighbour.",
        ],
    ),
}


QUIZ = [
    Question(
        "Which of a cloud's numbers plays no part in our similarity?",
        {
            "He": "The overlap compares two normal curves, which need only a centre and a spread.",
            "En": "Curves of different widths overlap less, even with one centre.",
            "Ex": "Moving the centres apart is the quickest way to lose overlap.",
        },
    ),
    Question(
        "Does the order of merging matter?",
        {
            "Yes": "Whatever is merged last counts for half, so the closest pair must go first.",
            "No, it is just an average": "An average would weigh every document alike.",
        },
    ),
    Question(
        "You swap two of a patent's fluctuations. What happens to its cloud?",
        {
            "Nothing": "A cloud sums up the values, and forgets which term had which.",
            "Ex changes": "A mean does not depend on order.",
            "It moves to another class": "Its three numbers are the same as before.",
        },
    ),
    Question(
        "Why does a new patent get one cloud for each class?",
        {
            "Fluctuations are measured from a class's means": (
                "Its class is unknown, so each is tried in turn."
            ),
            "To average out randomness": "Nothing in the classifier is random.",
            "Each class has its own terms": "All classes share the same 500.",
        },
    ),
    Question(
        "Why did the race leave out the first fold?",
        {
            "We had chosen the damping by its score": ("Scoring on it again would flatter our choice."),
            "It is smaller than the others": "The folds are equal.",
            "The clouds failed on it": "Dropping a fold for its result would be cheating.",
        },
    ),
]

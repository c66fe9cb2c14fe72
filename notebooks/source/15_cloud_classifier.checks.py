"""Lesson 15: the cloud classifier."""

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question
from hfslab.related import Cloud


def _cloud(values: np.ndarray, scale: float = np.sqrt(np.pi / 2), ddof: int = 1) -> tuple[float, ...]:
    en = scale * np.abs(values - values.mean()).mean()
    return values.mean(), en, np.sqrt(abs(values.var(ddof=ddof) - en**2))


EXERCISES = {
    "15.1": ByHand(
        expected=[4.5, 3],
        mistakes={
            "Cloud 1 is the one with the smaller Ex. Put them in order first.": [3.5, 1],
            "That is their average. Each formula has a second part.": [4, 2],
        },
        hints=["Ex₁ = 2 and En₁ = 1. Ex₂ = 6 and En₂ = 3.", "The two means are 4 and 2. Now add the quarters."],
    ),
    "15.2": Function(
        reference=lambda values: Cloud.of(values),
        case=lambda rng: (rng.integers(0, 10, 6),),
        mistakes={
            "En needs the factor √(π/2).": lambda values: _cloud(values, scale=1),
            "He uses the sample variance: `ddof=1`.": lambda values: _cloud(values, ddof=0),
        },
        hints=[
            "En is √(π/2) times the mean distance from Ex.",
            "He is the square root of the absolute difference between `var(ddof=1)` and En².",
        ],
    ),
    "15.3": Investigation(
        hints=[
            "`Cloud(ex, 1)` makes a cloud, and `Cloud.jump_up` merges a list of them.",
            "`np.mean(clouds, axis=0)` averages them.",
        ]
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

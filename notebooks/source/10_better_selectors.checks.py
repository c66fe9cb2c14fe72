"""Lesson 10: better selectors."""

from typing import Any

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question
from hfslab.selection import posterior_entropy


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    return (rng.integers(1, 12, rng.integers(3, 6)),)


def _entropy(mass: np.ndarray) -> float:
    q = mass / mass.sum()
    return float(-(q * np.log2(q)).sum())


EXERCISES = {
    "10.1": ByHand(
        expected=0.36,
        mistakes={
            "That is the accuracy on covered patents. The zero vectors score 0, and count.": 0.6,
            "That is the share of zero vectors times the accuracy. Use the covered share.": 0.24,
        },
        hints=["Think of 100 patents. How many get a prediction?", "How many of those are right?"],
    ),
    "10.2": Function(
        reference=lambda with_term: posterior_entropy([with_term], [30] * len(with_term))[0],
        case=_case,
        mistakes={
            "Divide by log₂ of the number of classes, so that the score runs from 0 to 1.": lambda n: _entropy(
                n + 5 / len(n)
            ),
            "The pseudo-documents are missing. Without them a one-patent term looks certain.": lambda n: (
                _entropy(n) / np.log2(len(n))
            ),
            "You add 5 to every class. The five are shared among the classes.": lambda n: (
                _entropy(n + 5) / np.log2(len(n))
            ),
            "You mix the natural logarithm with base 2. Use one base above and below.": lambda n: (
                _entropy(n + 5 / len(n)) * np.log(2) / np.log2(len(n))
            ),
        },
        hints=[
            "Add `5 / len(with_term)` to each count, then divide by the total.",
            "Take the entropy of those shares, and divide by `np.log2(len(with_term))`.",
        ],
    ),
    "10.3": Investigation(
        hints=[
            "`Study(patents, **RACE, random_state=seed)` deals new folds.",
            "`compare(outcomes, baseline=...)` has the column `lead`.",
        ]
    ),
}

QUIZ = [
    Question(
        "Why is posterior entropy not fooled by one-patent terms?",
        {
            "Pseudo-documents outweigh a single real one": (
                "It takes several documents in one class before the posterior looks certain."
            ),
            "It has a built-in `min_df`": "No term is barred. Rare ones just score badly.",
            "It ignores the labels": "It is the entropy of the label, given the term.",
        },
    ),
    Question(
        "Two terms nearly always occur together. What does a one-at-a-time ranking do?",
        {
            "It keeps both, if they are good": ("It never asks what a term adds to those already chosen."),
            "It keeps only the better": "That is what greedy selection does.",
            "It merges them": "Selection keeps or drops columns, and never combines them.",
        },
    ),
    Question(
        "Why score zero vectors as 0 when comparing selectors?",
        {
            "Otherwise a selector gains by skipping hard patents": (
                "All selectors must be judged on the same patents."
            ),
            "Because the paper does": "The paper's accuracy leaves them out.",
            "To make the intervals narrower": "The reason is fairness, not precision.",
        },
    ),
    Question(
        "What does the shuffled tree control for?",
        {
            "Extra targets that mean nothing": (
                "It has the real tree's shape, so a gain over it comes from the real kinship of classes."
            ),
            "The luck of the folds": "Intervals and repeated splits deal with that.",
            "Leaks": "Selection is inside the folds in every row.",
        },
    ),
    Question(
        "You can afford every term, and want accuracy. What should you do first?",
        {
            "Try all the terms": (
                "No selector here clearly beat that. Selection buys a small, readable model."
            ),
            "Use greedy with k = 100": ("It is the best of the small models, but well below all terms."),
            "Use hp-entropy with a large k": "It spends its k on fingerprints first.",
        },
    ),
]

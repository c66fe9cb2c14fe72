"""Lesson 09: does it generalise?."""

from typing import Any

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question
from hfslab.selection.strategies import choose


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    return rng.integers(1, 5, 8).tolist(), int(rng.integers(2, 7))


def _by_tie(scores: list[int], k: int) -> int:
    return choose({1: np.array(scores, dtype=float)}, np.arange(len(scores)), k, "weighted", None).by_tie


EXERCISES = {
    "9.1": ByHand(
        expected=16,
        mistakes={
            "That fits the first two, but 68.75% of 8 is not a whole number.": 8,
            "That fits, and so does a smaller number.": 32,
            "68.75% of 100 is not a whole number.": 100,
        },
        hints=[
            "Write each percentage as a fraction in lowest terms.",
            "The size must be a multiple of every denominator.",
        ],
    ),
    "9.2": Function(
        reference=_by_tie,
        case=_case,
        mistakes={
            "You keep the highest scores. Lower is better.": lambda s, k: _by_tie([-x for x in s], k),
            "A tie that fits wholly inside the k decides nothing. Compare with the first term left out.": lambda s, k: (
                sorted(s)[:k].count(sorted(s)[k - 1])
            ),
            "You count the tied terms that are left out too. Count only those that are kept.": lambda s, k: (
                s.count(sorted(s)[k])
            ),
        },
        hints=[
            "Sort the scores. Position k then holds the best one that is left out.",
            "Count how often it occurs among the first k.",
        ],
    ),
    "9.3": Investigation(
        hints=[
            "Shuffle the column `label`, and drop `labels` so that both protocols use it.",
            "Evaluate the same selector with `Study(shuffled, protocol)`.",
        ]
    ),
}

QUIZ = [
    Question(
        "Why is accuracy so high under the paper protocol?",
        {
            "Each term points to one training patent": ("Scoring that patent again only looks up its label."),
            "The SVM is very powerful": ("Any classifier can look up a fingerprint. Lesson 11 tries others."),
            "The classes are easy to tell apart": ("Then accuracy would stay high on unseen patents."),
        },
    ),
    Question(
        "How do we know that the paper had 4,677 vectors?",
        {
            "We infer it: no other total nearby fits Table 3": (
                "It is strong evidence, but not the authors' statement."
            ),
            "The paper says so": "It gives only the number of patents.",
            "Our corpus has that many": "Ours has its own number of (patent, label) pairs.",
        },
    ),
    Question(
        "Held out on `exp1`, why do the weights do nothing?",
        {
            "Thousands of terms tie at every level": "Any weighted sum of equal scores is equal.",
            "The upper levels hold no information": ("They do, but hp-entropy's favourites cannot show it."),
            "Five folds are too few": "More folds would have the same ties.",
        },
    ),
    Question(
        "Which of these leaks?",
        {
            "Selecting terms on all the patents, then cross-validating": (
                "The test patents' labels helped to choose the terms."
            ),
            "Fitting TFICF inside each fold": "That is the right place for it.",
            "Lemmatising all the patents before splitting": (
                "That treats each text alone, and learns nothing from the others."
            ),
        },
    ),
    Question(
        "What is a fair summary of the paper?",
        {
            "Its pattern replicates, but does not measure new patents": (
                "The figures are real. They answer a narrower question than a reader may think."
            ),
            "Its figures are made up": "We reproduced Table 1, the P-values and the headline.",
            "Hierarchies cannot help in selecting terms": ("We have tested one score, not the idea."),
        },
    ),
]

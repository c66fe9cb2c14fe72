"""Primer: entropy from scratch."""

from typing import Any

import numpy as np
from scipy.stats import entropy

from hfslab.exercises import Function, Question


def _counts(rng: np.random.Generator) -> tuple[Any, ...]:
    counts = rng.integers(0, 6, rng.integers(3, 6))
    counts[rng.integers(len(counts))] += 1
    return (counts,)


def _sum(p: np.ndarray) -> float:
    return float(-(p * np.log2(p)).sum())


EXERCISES = {
    "entropy.1": Function(
        reference=lambda counts: float(entropy(counts, base=2)),
        case=_counts,
        mistakes={
            "An empty tray gives the logarithm of 0. Keep only `counts[counts > 0]`.": lambda counts: _sum(
                counts / counts.sum()
            ),
            "That is the natural logarithm. Bits need base 2: `np.log2`.": entropy,
            "The sign is wrong. The logarithm of a share is negative, hence the minus.": lambda counts: (
                -entropy(counts, base=2)
            ),
            "The formula takes shares. Divide the counts by their sum first.": lambda counts: _sum(
                counts[counts > 0]
            ),
        },
        hints=[
            "Drop the empty trays with `counts[counts > 0]`, and divide by the total to get the shares `p`.",
            "Each tray's surprise is `-np.log2(p)`. Multiply it by `p`, and add up.",
        ],
    )
}

QUIZ = [
    Question(
        "A patent is equally likely to be in any of 32 classes. What is the entropy?",
        {
            "5 bits": "Halving 32 five times leaves one class.",
            "16 bits": "That is about what asking class by class would take. Halving is quicker.",
            "1/32 of a bit": "That is each class's share. The entropy is the logarithm of 32.",
        },
    ),
    Question(
        "Which counts have the higher entropy: 50 and 50, or 5 and 5?",
        {
            "Neither": "Both are an even split, worth 1 bit. Only the shares count.",
            "50 and 50": "There are more patents, but you are no more unsure about any one of them.",
            "5 and 5": "The evidence is thinner, but entropy cannot see that.",
        },
    ),
    Question(
        "The patents with some word have an entropy of 0. What do you know?",
        {
            "They are all in one class": "Ask how many they are before you trust the word.",
            "The word is a good one to keep": "It may be in one patent only, as `fractal` is.",
            "The word says nothing about the class": "Such a word would leave the entropy high.",
        },
    ),
]

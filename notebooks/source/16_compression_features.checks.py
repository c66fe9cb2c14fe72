"""Lesson 16: compression as features."""

from typing import Any

import numpy as np
import pandas as pd

from hfslab.exercises import ByHand, Function, Investigation, Question
from hfslab.related.compression import encode, lz78


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    return rng.integers(0, 3, 9).tolist(), rng.choice(["a", "b"], 9).tolist()


def _table(clusters: Any, classes: Any) -> pd.DataFrame:
    return pd.crosstab(np.array(clusters), np.array(classes))


def _purity(clusters: Any, classes: Any) -> float:
    return float(_table(clusters, classes).max(axis=1).sum() / len(classes))


def _word_case(rng: np.random.Generator) -> tuple[Any, ...]:
    return "".join(rng.choice(list("aaabbd"), 7)), lz78("".join(rng.choice(list("aab"), 16)))


EXERCISES = {
    "16.1": ByHand(
        expected=5 / 8,
        mistakes={
            "The unknown letter `d` costs a code too.": 4 / 8,
            "The space is not a letter. There are eight letters.": 5 / 9,
            "That is letters over codes. Turn it over.": 8 / 5,
        },
        hints=["`abcab` starts with the longest phrase, `abc`.", "`bad` has no phrase longer than one letter."],
    ),
    "16.2": Function(
        reference=_purity,
        case=_case,
        mistakes={
            "You take the best cluster of each class. Take the commonest class of each cluster.": lambda clusters, classes: (
                _purity(classes, clusters)
            ),
            "You average over clusters. Add up the hits, and divide by all the documents.": lambda c, y: (
                _table(c, y).max(axis=1) / _table(c, y).sum(axis=1)
            ).mean(),
        },
        hints=[
            "`pd.crosstab(np.array(clusters), np.array(classes))` counts each pair.",
            "Add up the largest count of each row.",
        ],
    ),
    "16.3": Investigation(
        hints=[
            "The options are `n_dictionaries`, `stop_threshold` and `center`.",
            "`judge(vectors, subclass, 0)` scores each.",
        ]
    ),
    "16.4": Function(
        reference=lambda word, dictionary: encode(word, dictionary),
        case=_word_case,
        forbidden=["hfslab.related"],
        mistakes={
            "You take the shortest phrase that fits. Take the longest.": lambda word, dictionary: list(word),
            "You drop a letter that the dictionary lacks. It is a piece of its own.": lambda word, dictionary: [
                piece for piece in encode(word, dictionary) if piece in dictionary
            ],
            "The last piece is missing. Add what is left when the word ends.": lambda word, dictionary: encode(
                word, dictionary
            )[:-1],
        },
        hints=[
            "While any of the word is left, find the longest start of it, `word[:length]`, that is in the dictionary.",
            "Begin with the whole length and count down. Stop at 1, so that an unknown letter is cut off too.",
        ],
    ),
}

QUIZ = [
    Question(
        "A text has a low ratio under a dictionary. What does that suggest?",
        {
            "It resembles the dictionary's source": "Long phrases match, so few codes are needed.",
            "It is unlike the source": "Then it would cost nearly a code for each letter.",
            "It is short": "The ratio already divides by the length.",
        },
    ),
    Question(
        "What is one column of a PRDC vector?",
        {
            "One dictionary": "It holds each document's ratio under that dictionary.",
            "One term": "There are no terms here.",
            "One class": "No labels are used.",
        },
    ),
    Question(
        "Why seek independent dictionaries?",
        {
            "Similar ones give nearly the same column": (
                "It is the redundancy that greedy selection avoids among terms."
            ),
            "They compress better": "The aim is to tell documents apart, not to save space.",
            "They are quicker to build": "Choosing them takes longer.",
        },
    ),
    Question(
        "Every document is put in a cluster of its own. What is the purity?",
        {
            "1": "That is why we fix the number of clusters, and also report AMI.",
            "0": "Each cluster is wholly of one class.",
            "One over the number of classes": "That is about what a single cluster gets.",
        },
    ),
    Question(
        "One seed shows independent dictionaries ahead. What next?",
        {
            "Try more seeds": "The spread between seeds tells you whether a gap means anything.",
            "Report it": "Another seed may show the reverse.",
            "Look for the seed with the largest gap": ("That would be tuning the experiment to fit the claim."),
        },
    ),
]

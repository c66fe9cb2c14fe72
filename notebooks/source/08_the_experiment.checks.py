"""Lesson 08: the experiment."""

from typing import Any

import numpy as np
import pandas as pd

from hfslab.exercises import Function, Investigation, Question


def _results(rng: np.random.Generator) -> tuple[Any, ...]:
    columns = {
        "accuracy": rng.permutation([0.6, 0.7, 0.8, 0.9, 0.95]),
        "accuracy_p": [np.nan, *rng.choice([0.001, 0.03, 0.07, 0.2], 4)],
    }
    return (pd.DataFrame(columns, index=["Traditional", "P-1", "P-2", "W-1", "W-2"]),)


def _better(results: pd.DataFrame) -> set[str]:
    return set(results.index[results.accuracy > results.accuracy["Traditional"]])


def _significant(results: pd.DataFrame) -> set[str]:
    return set(results.index[results.accuracy_p < 0.05])


def _settings(rng: np.random.Generator) -> tuple[Any, ...]:
    columns = {
        "coverage": rng.permutation([0.1, 0.2, *rng.choice([0.1, 0.2, 0.3, 0.4], 2)]),
        "accuracy": rng.choice([0.7, 0.8, 0.9, 1.0], 4),
    }
    return (pd.DataFrame(columns, index=["Traditional", "P-1", "W-1", "W-2"]),)


def _trades(results: pd.DataFrame, pays: Any = np.less, pairs: int = 0) -> float:
    coverage, accuracy = results.coverage.to_numpy(), results.accuracy.to_numpy()
    trades = pays.outer(accuracy, accuracy)[np.greater.outer(coverage, coverage)]
    return trades.sum() / (pairs or len(trades))


EXERCISES = {
    "8.2": Function(
        reference=lambda results: _better(results) & _significant(results),
        case=_results,
        mistakes={
            "A small P-value can also mean significantly worse. Compare the accuracies too.": _significant,
            "Some of those gaps may be luck. Look at `accuracy_p` too.": _better,
        },
        hints=[
            'The baseline is `results.accuracy["Traditional"]`.',
            "Join two conditions with `&`, each in brackets, and use them to pick from `results.index`.",
        ],
    ),
    "8.3": Investigation(
        hints=[
            "`run_experiment` takes `min_df=2`.",
            "Put the table that it returns through the lesson's seven tests.",
        ]
    ),
    "8.4": Function(
        reference=lambda results: _trades(results),
        case=_settings,
        mistakes={
            "Equal accuracies are no trade-off: nothing was paid. Use `<`.": lambda r: _trades(
                r, np.less_equal
            ),
            "That is the share in which more coverage goes with higher accuracy.": lambda r: _trades(
                r, np.greater
            ),
            "Leave out the pairs whose coverages are equal, also when you divide.": lambda r: _trades(
                r, pairs=6
            ),
        },
        hints=[
            "Two loops over `results.itertuples()` give every pair of rows, each with `.coverage` and `.accuracy`.",
            "Keep a pair only if its first row has more coverage than its second. Then each pair comes up once.",
        ],
    ),
}


QUIZ = [
    Question(
        "Our figures differ from the published digits. Does that refute the paper?",
        {
            "No": ("Other patents must give other digits. A replication looks for the same pattern."),
            "Yes": "Only the authors' own patents and software could give the same digits.",
        },
    ),
    Question(
        "Which finding replicated on both corpora?",
        {
            "Quotas cover more than sums, and are less accurate": "That compares the two strategies with each other, not with the baseline.",
            "Sums are more accurate than the traditional strategy": (
                "Our traditional baseline left no room above it."
            ),
            "More levels give more accuracy": ("W-4 and W-5, with fewer levels, did about as well."),
        },
    ),
    Question(
        "Why run our tests on the published tables too?",
        {
            "To check that they are a fair reading": (
                "If the authors' own numbers fail a test, either the test or the claim needs a second look."
            ),
            "To have more data": "The tables are judged one by one, never pooled.",
            "To tune our settings until they match": ("That would turn a test into a foregone conclusion."),
        },
    ),
    Question(
        ("Ten settings are each tested at P < 0.05, and none truly differs. How many stars might you see?"),
        {
            "About one": ("Each has about one chance in ten of a false alarm (lesson 07), and there are ten."),
            "None, ever": "A P-value below 0.05 does happen by luck.",
            "About five": "The rate is far lower than one in two.",
        },
    ),
    Question(
        "What does this lesson show about accuracy on new patents?",
        {
            "Nothing": "Every figure in its tables was scored on the training vectors.",
            "It is near 100% for the weighted settings": ("Only on patents that they had already seen."),
            "It is about equal to recall": (
                "Recall counts the zero vectors, but it is still a training figure."
            ),
        },
    ),
]

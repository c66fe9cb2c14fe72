"""Lesson 19: scaling up."""

from collections import Counter
from typing import Any

import numpy as np

from hfslab.exercises import Function, Investigation, Question
from hfslab.selection import hp_entropy


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    sizes = rng.integers(3, 20, 5)
    return {int(k): int(rng.integers(1, 4)) for k in rng.choice(5, 2, replace=False)}, sizes


def _score(nonzero: dict[int, int], class_sizes: np.ndarray) -> float:
    return float(hp_entropy([[nonzero.get(k, 0) for k in range(len(class_sizes))]], class_sizes)[0])


def _present(nonzero: dict[int, int], class_sizes: np.ndarray) -> float:
    return float(hp_entropy([list(nonzero.values())], class_sizes[list(nonzero)])[0])


def _batch_case(rng: np.random.Generator) -> tuple[Any, ...]:
    documents = [rng.choice(["cell", "gear", "pack"], 3).tolist() for _ in range(3)]
    totals = {("cell", "H"): int(rng.integers(1, 5)), ("valve", "F"): 1}
    return totals, documents, rng.choice(["F", "H"], 3).tolist()


def _counted(documents: Any, labels: Any, terms_of: Any = dict.fromkeys) -> Counter[Any]:
    return Counter((t, label) for terms, label in zip(documents, labels) for t in terms_of(terms))


EXERCISES = {
    "19.2": Function(
        reference=_score,
        case=_case,
        mistakes={
            "The classes without the term add to the score too. Start from the constant.": _present,
            "A class with the term is counted twice. Take its part for a count of 0 away.": lambda n, sizes: (
                _score({}, sizes) + _present(n, sizes)
            ),
            "That is the natural logarithm. Use `np.log2`.": lambda n, sizes: _score(n, sizes) * np.log(2),
        },
        hints=[
            "Write a helper for one class's part, from its count and its size.",
            "Sum it over all classes with a count of 0. Then, for each entry, add its part and take away that of 0.",
        ],
    ),
    "19.3": Investigation(
        hints=[
            "`np.array_split(np.arange(X.shape[0]), n)` makes n batches of rows.",
            "Read `time.perf_counter()` before and after a loop of `partial_fit`.",
        ]
    ),
    "19.4": Function(
        reference=lambda totals, documents, labels: dict(Counter(totals) + _counted(documents, labels)),
        case=_batch_case,
        mistakes={
            "You count every occurrence. A document counts once for a term: use `set(document)`.": lambda t, d, y: (
                dict(Counter(t) + _counted(d, y, list))
            ),
            "Those are the batch's own counts. Start from `totals`.": lambda t, d, y: dict(_counted(d, y)),
            "The batch's counts replace the old ones. Add them instead.": lambda t, d, y: (
                t | dict(_counted(d, y))
            ),
        },
        hints=[
            "Loop over `zip(documents, labels)`, and then over the distinct terms of the document.",
            "`totals.get((term, label), 0)` is the count so far, even for a pair that is new.",
        ],
    ),
}


QUIZ = [
    Question(
        "Why can the zero counts be skipped?",
        {
            "Their parts are the same for every term": "So they are added up once, as a constant.",
            "They add nothing": "With the +1, a count of 0 does add a part.",
            "The error is small": "There is no error. The identity is exact.",
        },
    ),
    Question(
        "What makes `partial_fit` equal `fit`?",
        {
            "Class counts add up across batches": ("The scores are computed afresh from the totals."),
            "The batches' scores are averaged": ("hp-entropy is not linear, so that would be wrong."),
            "The batches are shuffled": "Their order does not matter at all.",
        },
    ),
    Question(
        "Each batch fits its own `TermVectorizer`. What goes wrong?",
        {
            "One column means different terms in different batches": (
                "Counts of unrelated terms would be added together."
            ),
            "Nothing": "The vocabularies would differ, and so would the columns.",
            "It is only slower": "The result would be wrong, or refused.",
        },
    ),
    Question(
        "What changes in your call to run it on Dask?",
        {
            "Only the joblib backend around it": (
                "The library hands its tasks to joblib, whichever backend is active."
            ),
            "The patents must be a Dask DataFrame": "They stay in pandas.",
            "The results differ a little": "They are the same.",
        },
    ),
    Question(
        "How far can you trust the figure for ten million patents?",
        {
            "As a rough estimate": "It extends a straight line hundreds of times past the data.",
            "Fully, since growth is linear": "Memory limits and new classes can bend the line.",
            "Not at all": "It tells minutes from weeks, which is what planning needs.",
        },
    ),
]

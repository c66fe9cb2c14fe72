"""Lesson 14: spread within a class."""

from typing import Any

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    return rng.integers(0, 5, 4) * (rng.random() < 0.8), rng.integers(5, 20, 4)


def _unevenness(values: np.ndarray, ddof: int = 0) -> float:
    return float(values.std(ddof=ddof) / values.mean()) if values.any() else 0.0


EXERCISES = {
    "14.1": ByHand(
        expected=2 / 2.8,
        mistakes={
            "That is F1. For F2, β² is 4.": 0.8 / 1.3,
            "Precision and recall are swapped. Precision is the share of the 40 alarms.": 2 / 3.7,
            "The formula has β squared, which is 4.": 1.2 / 1.8,
        },
        hints=["Precision is 20 / 40, and recall is 20 / 25.", "With β = 2, the formula is 5PR / (4P + R)."],
    ),
    "14.2": Function(
        reference=lambda counts, lengths: _unevenness(counts / lengths),
        case=_case,
        mistakes={
            "Divide each count by its document's length first.": lambda counts, lengths: _unevenness(counts),
            "That is the sample deviation. Use the population's, which is NumPy's default.": lambda counts, lengths: (
                _unevenness(counts / lengths, 1)
            ),
            "Divide the deviation by the mean.": lambda counts, lengths: (counts / lengths).std(),
            "An absent term gives 0 / 0. Return 0 for it.": lambda counts, lengths: (
                (counts / lengths).std() / (counts / lengths).mean()
            ),
        },
        hints=[
            "The shares are `counts / lengths`.",
            "Return their `std()` over their `mean()`, unless they are all zero.",
        ],
    ),
    "14.3": Investigation(
        hints=[
            "`HierarchicalSelector` takes `criterion=CLASS_SPREAD` and `min_df=`.",
            "Score each with `macro_f1(study.evaluate(...))`.",
        ]
    ),
}

QUIZ = [
    Question(
        "Two terms have the same mean share in a class. Which does FS(t) prefer?",
        {
            "The one that comes in bursts": ("Its within part is larger, and that multiplies the score."),
            "The evenly spread one": ("Scores that count documents do. FS(t) deliberately does not."),
            "Neither": "That is true only of the score without the within part.",
        },
    ),
    Question(
        "A term has the same share in every document. What does it score?",
        {
            "0": "Every class's mean equals the overall mean, so the between part is 0.",
            "The maximum": "It is steady, but says nothing about the class.",
            "It depends on its frequency": "The between part is 0 at any frequency.",
        },
    ),
    Question(
        "One patent in sixteen is a true case. Why not report accuracy?",
        {
            "Always saying no would look excellent": (
                "It finds nothing, and is right fifteen times in sixteen."
            ),
            "Accuracy needs more than two classes": ("It works for two. It just hides the rare one."),
            "Accuracy is always lower than F1": "Here it is far higher.",
        },
    ),
    Question(
        "When would you prefer F2 to F1?",
        {
            "When a miss costs more than a false alarm": (
                "As in a search for prior art, where one missed patent can be fatal."
            ),
            "When false alarms cost more": "That calls for a β below 1.",
            "When there are two classes": "The 2 is β, not the number of classes.",
        },
    ),
    Question(
        "Our first reading of FS(t) lost on 80 classes. What may we conclude?",
        {
            "Our reconstruction is weak on this task": (
                "We lack the equations, and a second reading did far better."
            ),
            "The study is wrong": "On its own kind of task, our result agreed with it.",
            "Spread within a class never matters": "One corpus cannot show never.",
        },
    ),
]

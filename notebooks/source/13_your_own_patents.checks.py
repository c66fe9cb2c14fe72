"""Lesson 13: your own patents."""

from collections import Counter
from typing import Any

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    labels = [rng.choice(list("abcde"), rng.integers(1, 3), replace=False).tolist() for _ in range(6)]
    return labels, int(rng.integers(2, 4))


def _drop(labels: list[list[str]], minimum: int) -> list[list[str]]:
    sizes = Counter(label for row in labels for label in row)
    return [[label for label in row if sizes[label] >= minimum] for row in labels]


EXERCISES = {
    "13.1": ByHand(
        expected=5,
        mistakes={
            "Cut first, and count the classes afterwards. At level 4 the subgroups merge.": 2,
            "`H02J 7` has one patent, so it goes.": 6,
            "A class of exactly two is kept.": 3,
        },
        hints=[
            "Level 4 is the group: the part before the slash.",
            "Count the patents in each of the three groups.",
        ],
    ),
    "13.2": Function(
        reference=_drop,
        case=_case,
        mistakes={
            "A label with exactly `minimum` patents stays. Use `>=`.": lambda labels, minimum: _drop(
                labels, minimum + 1
            ),
            "Keep the empty lists, or the labels no longer line up with the patents.": lambda labels, minimum: (
                list(filter(None, _drop(labels, minimum)))
            ),
        },
        hints=[
            "First count each label over all the patents.",
            "Then filter each patent's list by those counts.",
        ],
    ),
    "13.3": Investigation(
        hints=[
            "`tidy.iloc[positions]` picks rows. The copy's `predict_proba` has a row for each test text.",
            "Its columns are in the order of the copy's `classes_`. Sort each row with `np.argsort`.",
        ]
    ),
}

QUIZ = [
    Question(
        "Most of your subgroups have one patent. What helps most?",
        {
            "Cutting the labels at a higher level": (
                "Rare subgroups pool into groups or subclasses, and no patent is lost."
            ),
            "A larger k": "More terms cannot make up for classes with nothing to learn from.",
            "The paper protocol": ("It would give a high figure that says nothing about new patents."),
        },
    ),
    Question(
        "Why drop duplicates before a held-out test?",
        {
            "A copy in training gives the answer away": (
                "A patent family repeats one abstract under several numbers."
            ),
            "They slow the SVM down": "Hardly. The harm is to the figure.",
            "They have no codes": "They usually have the same codes, which is the problem.",
        },
    ),
    Question(
        "You drop the rare classes and accuracy rises. What should your report say?",
        {
            "The new figure, and what was left out": ("The task got easier. The method did not get better."),
            "Only the new figure": "A reader would take it for the accuracy on the whole search.",
            "That rare classes were noise": ("They were real patents, which the model now cannot file."),
        },
    ),
    Question(
        "You paste a recipe for soup into a model of battery patents. What happens?",
        {
            "It suggests a battery label, if any term matches": (
                "It can only share its probability among the labels that it knows."
            ),
            "It suggests a label for food": "It has never seen one.",
            "It always says that it does not know": ("Only when the text has none of the chosen terms."),
        },
    ),
    Question(
        "A file has both an IPC and a CPC column. Which is read?",
        {
            "The IPC one": ("The CPC column is used only when there are no IPC codes, and then you are told."),
            "Both, merged": ("The two schemes differ in their finer subgroups, so they are not mixed."),
            "Whichever comes first": "The order of the columns never matters.",
        },
    ),
]

"""Lesson 17: maps from several viewpoints."""

from typing import Any

import numpy as np

from hfslab.exercises import ByHand, Function, Investigation, Question


def _case(rng: np.random.Generator) -> tuple[Any, ...]:
    return tuple(rng.permutation(8) < rng.integers(2, 7) for _ in range(2))


def _quality(has_term: np.ndarray, on_node: np.ndarray) -> tuple[float, float]:
    return on_node[has_term].mean(), has_term[on_node].mean()


def _map_case(rng: np.random.Generator) -> tuple[Any, ...]:
    return rng.random(7) < 0.5, rng.integers(1, 10, 7) / 10, rng.integers(0, 4, 7), int(rng.integers(4, 6))


def _activities(switched_on: Any, closeness: Any, nodes: Any, n_nodes: int, empty: float = 0) -> Any:
    lit, whole = (np.bincount(nodes, weights, n_nodes) for weights in (closeness * switched_on, closeness))
    return np.divide(lit, whole, out=np.full(n_nodes, float(empty)), where=whole > 0)


EXERCISES = {
    "17.1": ByHand(
        expected=0.45,
        mistakes={
            "That counts the patents alike. Weigh each by its closeness.": 1 / 3,
            "Divide by the closeness of all three patents.": 0.9,
            "Divide by the sum of their closeness, not by their number.": 0.3,
        },
        hints=["Activity is a weighted share.", "The weights add up to 2."],
    ),
    "17.2": Function(
        reference=_quality,
        case=_case,
        mistakes={
            "They are swapped. Recall divides by the term's patents, and comes first.": lambda term, node: (
                _quality(node, term)
            ),
            "The numerator is the patents that have the term and are on the node: `&`, not `|`.": lambda t, n: (
                (t | n).sum() / t.sum(),
                (t | n).sum() / n.sum(),
            ),
        },
        hints=[
            "`(has_term & on_node).sum()` is the numerator of both.",
            "The denominators are the two arrays' own sums.",
        ],
    ),
    "17.3": Investigation(
        hints=[
            '`counts["abstract"].getnnz(axis=0) >= 10` picks the columns.',
            "`strangers` is a shuffled copy of the abstract map's nodes.",
        ]
    ),
    "17.4": Function(
        reference=lambda switched_on, closeness, nodes, n_nodes: _activities(
            switched_on, closeness, nodes, n_nodes
        ),
        case=_map_case,
        forbidden=["hfslab.related"],
        mistakes={
            "That counts the patents alike. Weigh each by its closeness.": lambda on, c, nodes, n: _activities(
                on, np.ones(len(c)), nodes, n
            ),
            "Divide by the closeness of all the patents on the node.": lambda on, c, nodes, n: np.bincount(
                nodes, c * on, n
            ),
            "An empty node gives 0 / 0. Its activity is 0.": lambda on, c, nodes, n: _activities(
                on, c, nodes, n, empty=np.nan
            ),
        },
        hints=[
            "Start from `np.zeros(n_nodes)` and loop over the nodes. `nodes == node` marks a node's patents.",
            "Divide the closeness of those that are also switched on by the closeness of them all, unless that is 0.",
        ],
    ),
}

QUIZ = [
    Question(
        "What does a self-organising map have that k-means lacks?",
        {
            "Neighbouring clusters are alike": ("Each prototype is also pulled by its neighbours' points."),
            "It uses the labels": "Neither does.",
            "It picks its own number of clusters": "You choose the size of the grid.",
        },
    ),
    Question(
        "What links the title map to the abstract map?",
        {
            "The patents, which are on both": (
                "The maps are trained apart, and their positions are unrelated."
            ),
            "Nodes in the same position": (
                "The top left of one has nothing to do with the top left of the other."
            ),
            "Nodes with the same name": "Names are only for the reader.",
        },
    ),
    Question(
        "What recall does a map of one node have?",
        {
            "1": "Every term's patents are all on that node.",
            "0": "No term is missed, for there is nowhere else to be.",
            "The same as its precision": (
                "Precision is low there: few of the node's patents have any given term."
            ),
        },
    ),
    Question(
        "How does the paper choose the size of a map?",
        {
            "Where recall and precision are closest": "It calls this the break-even point.",
            "Where F is highest": "F can be high for a useless map.",
            "By accuracy on the IPC labels": "The measure uses no labels.",
        },
    ),
    Question(
        "A shuffled map gets most of the real map's F. What follows?",
        {
            "F says little about these maps": (
                "Most of it is earned by rare terms, wherever their patents land."
            ),
            "The real map is random": ("Its response to the other map is far from that of the control."),
            "The shuffle was too weak": "It dealt every patent out at random.",
        },
    ),
]

"""From the evidence for each node to probabilities that mean what they say.

Among siblings, a node's probability is the softmax of its score, which is

      linear * (log(p) - damping * p)       p is its probability by the cascade
    + second * log(q)                       q is that by the second opinion, or its stand-in
    + votes * log(1 + v / one vote)         v is its neighbours' votes
    + size * log(n)                         n is its number of training documents
    + firsts * log(f / n)                   f is how many of those list it first

The formula is ours. Each level has coefficients of its own, fitted on documents that the evidence
has not seen. The damping holds back a leader without flattening the rest.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from hfslab.classification import runs
from hfslab.classification.tree import Tree


class Coefficients(NamedTuple):
    """Those of the formula."""

    linear: float
    votes: float
    log_one_vote: float
    size: float
    damping: float
    second: float
    firsts: float


#: Before any document is seen: trust the two linear models alike, as they stand.
DEFAULT = Coefficients(0.5, votes=0, log_one_vote=-5, size=0, damping=0, second=0.5, firsts=0.5)
#: No evidence may count against its own class, and a damping of up to 2 keeps the order.
_LOWEST = Coefficients(0.05, votes=0, log_one_vote=-12, size=-2, damping=0, second=0, firsts=0)
_HIGHEST = Coefficients(20, votes=20, log_one_vote=2, size=2, damping=2, second=20, firsts=2)
#: These keep the logarithms finite.
_TINY, _PART_OF_A_DOCUMENT = 1e-30, 0.1


class Evidence(NamedTuple):
    """What is known of each leaf, or of each node of a level."""

    linear: np.ndarray  # these three have a row for each document
    second: np.ndarray
    votes: np.ndarray
    sizes: np.ndarray
    firsts: np.ndarray

    def by_level(self, tree: Tree) -> list["Evidence"]:
        """The leaves' evidence, added up for the nodes of each level, top first."""
        totals = [tree.totals(part) for part in self]
        return [Evidence(*parts) for parts in zip(*totals, strict=True)]

    def at(self, rows: np.ndarray, nodes: np.ndarray) -> "Evidence":
        """The evidence for these pairs of a document and a node, in one line."""
        by_document = [part[rows, nodes] for part in (self.linear, self.second, self.votes)]
        return Evidence(*by_document, self.sizes[nodes], self.firsts[nodes])  # type: ignore[call-arg]

    def scores_and_slopes(self, c: Coefficients) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The formula, and what each of its five lines multiplies."""
        log_sizes = np.log(self.sizes + _PART_OF_A_DOCUMENT)
        terms = {
            "linear": np.log(self.linear + _TINY) - c.damping * self.linear,
            "second": np.log(self.second + _TINY),
            "votes": np.log1p(self.votes * float(np.exp(-c.log_one_vote))),
            "size": log_sizes,
            "firsts": np.log(self.firsts + _PART_OF_A_DOCUMENT) - log_sizes,
        }
        scores = c.linear * terms["linear"] + c.second * terms["second"] + c.votes * terms["votes"]
        scores += c.size * terms["size"] + c.firsts * terms["firsts"]
        return scores, terms


class _Contests(NamedTuple):
    """Sets of siblings, laid end to end. In each, one is a held-out document's true node."""

    evidence: Evidence
    n_siblings: np.ndarray  # for each contest
    is_true: np.ndarray  # for each sibling


def probabilities(evidence: Evidence, tree: Tree, coefficients: np.ndarray) -> np.ndarray:
    """The probability of each leaf: the product, down its path, of each node's among siblings."""
    logs = np.zeros((len(evidence.linear), 1))  # the root is certain
    for level, of_level in enumerate(evidence.by_level(tree), start=1):
        scores, _ = of_level.scores_and_slopes(Coefficients(*coefficients[level - 1].tolist()))
        siblings = tree.first_children(level)
        parent_logs = runs.spread(logs, siblings, len(of_level.sizes))
        logs = parent_logs + runs.log_softmax(scores.astype(float), siblings)
    return np.exp(logs)


def calibrate(batches: Iterable[tuple[Evidence, np.ndarray]], tree: Tree) -> np.ndarray:
    """Each level's coefficients, from batches of held-out evidence with the true leaves."""
    by_level: list[list[_Contests]] = [[] for _ in range(tree.depth)]
    for evidence, true_leaves in batches:
        for level, of_level in enumerate(evidence.by_level(tree), start=1):
            by_level[level - 1].append(_contests(of_level, true_leaves, tree, level))
    return np.array([_most_likely(_joined(found)) if found else DEFAULT for found in by_level])


def _contests(of_level: Evidence, true_leaves: np.ndarray, tree: Tree, level: int) -> _Contests:
    """Each document's true node of this level, among its siblings."""
    bounds = np.append(tree.first_children(level), len(of_level.sizes))
    parents = tree.node_of(true_leaves, level - 1)
    siblings = [np.arange(bounds[parent], bounds[parent + 1]) for parent in parents]
    n_siblings = np.array([len(nodes) for nodes in siblings])
    rows = np.repeat(np.arange(len(true_leaves)), n_siblings)
    nodes = np.concatenate(siblings)
    is_true = nodes == tree.node_of(true_leaves, level)[rows]
    return _Contests(of_level.at(rows, nodes), n_siblings, is_true)


def _joined(batches: list[_Contests]) -> _Contests:
    evidence, n_siblings, is_true = zip(*batches, strict=True)
    parts = [np.concatenate(part, dtype=float) for part in zip(*evidence, strict=True)]
    return _Contests(Evidence(*parts), np.concatenate(n_siblings), np.concatenate(is_true))


def _most_likely(contests: _Contests) -> np.ndarray:
    """The coefficients under which the true nodes most probably beat their siblings."""
    evidence = contests.evidence
    starts = np.cumsum(contests.n_siblings) - contests.n_siblings

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        c = Coefficients(*values)
        scores, slopes = evidence.scores_and_slopes(c)
        slopes["damping"] = -c.linear * evidence.linear
        slopes["log_one_vote"] = c.votes * np.expm1(-slopes["votes"])
        logs = runs.log_softmax(scores, starts)
        errors = np.exp(logs) - contests.is_true
        gradient = np.array([errors @ slopes[name] for name in Coefficients._fields])
        # A pull towards the default, which matters only when there are few documents.
        strayed = values - DEFAULT
        loss = strayed @ strayed / 2 - logs[contests.is_true].sum()
        return loss, gradient + strayed

    bounds = list(zip(_LOWEST, _HIGHEST, strict=True))
    return minimize(loss_and_gradient, np.array(DEFAULT), jac=True, bounds=bounds, tol=1e-5).x

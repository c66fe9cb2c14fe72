"""From the evidence for each node to probabilities that mean what they say.

Among siblings, a node's probability is the softmax of

    a * (log(p) - e * p) + b * log(1 + votes / c) + d * log(class size),

where p is its probability by the linear model. The five coefficients are fitted for each level, on
documents that the evidence has not seen. e damps a leader without flattening the rest, and up to 2
it keeps their order.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from hfslab.classification import runs
from hfslab.classification.tree import Tree

#: a, b, log c, d and e before any document is seen: trust the linear model as it stands.
DEFAULT = np.array([1.0, 0.0, -5.0, 0.0, 0.0])
_BOUNDS = [(0.05, 20), (0, 20), (-12, 2), (-2, 2), (0, 2)]
_TINY = 1e-30


class Evidence(NamedTuple):
    """What is known of each leaf. The first two have a row for each document."""

    linear: np.ndarray
    votes: np.ndarray
    sizes: np.ndarray

    def by_level(self, tree: Tree) -> list["Evidence"]:
        """The same for the nodes of each level, top first."""
        return list(map(Evidence, *map(tree.totals, self)))

    def terms(self, log_c: float, e: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """What a, b and d multiply."""
        votes = np.log1p(self.votes * float(np.exp(-log_c)))
        return np.log(self.linear + _TINY) - e * self.linear, votes, np.log(self.sizes + 0.1)


def probabilities(evidence: Evidence, tree: Tree, coefficients: np.ndarray) -> np.ndarray:
    """The probability of each leaf: the product, down its path, of each node's among siblings."""
    logs = np.zeros((len(evidence.linear), 1))
    for level, known in enumerate(evidence.by_level(tree), start=1):
        a, b, log_c, d, e = coefficients[level - 1].tolist()
        linear, votes, sizes = known.terms(log_c, e)
        siblings = tree.first_children(level)
        scores = (a * linear + b * votes + d * sizes).astype(float)
        logs = runs.spread(logs, siblings, len(sizes)) + runs.log_softmax(scores, siblings)
    return np.exp(logs)


def calibrate(batches: Iterable[tuple[Evidence, np.ndarray]], tree: Tree) -> np.ndarray:
    """Each level's coefficients, from batches of held-out evidence with the true leaves."""
    contests: list[list[tuple[Evidence, int]]] = [[] for _ in range(tree.depth)]
    for evidence, leaves in batches:
        for level, (linear, votes, sizes) in enumerate(evidence.by_level(tree), start=1):
            bounds = np.append(tree.first_children(level), len(sizes))
            truths, parents = tree.node_of(leaves, level), tree.node_of(leaves, level - 1)
            for row, (truth, parent) in enumerate(zip(truths, parents, strict=True)):
                rivals = np.arange(bounds[parent], bounds[parent + 1])
                among = Evidence(linear[row, rivals], votes[row, rivals], sizes[rivals])
                contests[level - 1].append((among, truth - rivals[0]))
    return np.array([_most_likely(found) if found else DEFAULT for found in contests])


def _most_likely(contests: list[tuple[Evidence, int]]) -> np.ndarray:
    """The coefficients under which the true nodes most probably beat their siblings."""
    parts, winners = zip(*contests, strict=True)
    evidence = Evidence(*(np.concatenate(part, dtype=float) for part in zip(*parts, strict=True)))
    starts = np.cumsum([0, *(len(part.sizes) for part in parts[:-1])])
    truths = starts + winners

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        a, b, log_c, d, e = coefficients
        linear, votes, sizes = evidence.terms(log_c, e)
        logs = runs.log_softmax(a * linear + b * votes + d * sizes, starts)
        errors = np.exp(logs)
        errors[truths] -= 1
        by_coefficient = linear, votes, b * np.expm1(-votes), sizes, -a * evidence.linear
        slopes = [errors @ term for term in by_coefficient]
        # A pull towards the default, which matters only when there are few documents.
        strayed = coefficients - DEFAULT
        return strayed @ strayed / 2 - logs[truths].sum(), slopes + strayed

    return minimize(loss, DEFAULT, jac=True, bounds=_BOUNDS, tol=1e-5).x

"""The classes' tree as arrays, for arithmetic on all of its nodes at once."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hfslab.classification import runs
from hfslab.hierarchy.credit import Credit, credits
from hfslab.hierarchy.labels import Path


class Suggestion(NamedTuple):
    """A class, and its place among those of its level."""

    level: int
    rank: int
    path: Path
    probability: float


class Tree:
    """Classes as the leaves of a tree, ordered so that every node is a run of leaves.

    A class that stops early stands for itself at each deeper level. So the nodes of any level
    share out all the leaves, and their probabilities add up to 1.

    Attributes
    ----------
    order : for each leaf, its position among the paths given
    paths : the path of each leaf
    starts : for the root and then each level, the first leaf of each node
    """

    def __init__(self, paths: Sequence[Path]) -> None:
        self.depth = max(map(len, paths))
        codes = np.empty((self.depth, len(paths)), dtype=np.intp)
        for level in range(self.depth):
            seen: dict[Path, int] = {}
            codes[level] = [seen.setdefault(path[level : level + 1], len(seen)) for path in paths]
        self.order = np.lexsort(codes[::-1])
        self.paths = [paths[position] for position in self.order]
        changes = np.logical_or.accumulate(np.diff(codes[:, self.order], prepend=-1) != 0)
        self.starts = [np.zeros(1, dtype=np.intp), *map(np.flatnonzero, changes)]
        self._first_children = [np.searchsorted(own, up) for up, own in pairwise(self.starts)]

    def __len__(self) -> int:
        return len(self.paths)

    def node_of(self, leaves: np.ndarray, level: int) -> np.ndarray:
        """The node of `level` that each leaf lies under."""
        return np.searchsorted(self.starts[level], leaves, side="right") - 1

    def path(self, node: int, level: int) -> Path:
        """The path of a node of `level`."""
        return self.paths[self.starts[level][node]][:level]

    def under(self, path: Path) -> slice:
        """The leaves that lie at or under `path`."""
        start, end = 0, len(self)
        for level in range(1, len(path) + 1):
            starts = self.starts[min(level, self.depth)]
            children = [*starts[slice(*np.searchsorted(starts, [start, end]))].tolist(), end]
            for start, end in pairwise(children):  # noqa: B007
                if self.paths[start][:level] == path[:level]:
                    break
            else:
                raise ValueError(f"{path!r} is not the path of a class, as {self.paths[0]!r} is")
        return slice(start, end)

    def first_children(self, level: int) -> np.ndarray:
        """The runs of siblings among the nodes of `level`."""
        return self._first_children[level - 1]

    def total(self, by_leaf: np.ndarray, level: int) -> np.ndarray:
        """Add up a column for each leaf into a column for each node of `level`."""
        return by_leaf if level == self.depth else runs.sums(by_leaf, self.starts[level])

    def totals(self, by_leaf: np.ndarray) -> list[np.ndarray]:
        """`total` for every level, top first. Each is added up from the one below."""
        found = [by_leaf]
        for level in range(self.depth, 1, -1):
            found.insert(0, runs.sums(found[0], self.first_children(level)))
        return found

    def best(self, leaves: np.ndarray, n: int) -> list[Suggestion]:
        """The `n` most probable nodes of each level, given one document's leaves."""
        return [
            Suggestion(level, rank, self.path(node, level), min(nodes[node], 1.0))
            for level, nodes in enumerate(self.totals(leaves), start=1)
            for rank, node in enumerate(_highest(nodes, n), start=1)
        ]

    def expected_credit(self, probabilities: np.ndarray, credit: Credit) -> np.ndarray:
        """What each leaf, as the answer, earns on average when the truth has these probabilities.

        An answer earns a level's gain from every truth that lies under its node of that level.
        """
        depths = np.fromiter(map(len, self.paths), dtype=np.intp)
        earned = [credits(np.minimum(a, depths), depths, credit) for a in range(self.depth + 1)]
        expected = np.zeros_like(probabilities) + (probabilities @ earned[0])[:, None]
        for level, gain in enumerate(np.diff(earned, axis=0), start=1):
            by_node = self.total(probabilities * gain, level)
            expected += runs.spread(by_node, self.starts[level], len(self))
        return expected


def _highest(values: np.ndarray, n: int) -> np.ndarray:
    """The positions of the n highest values, highest first."""
    some = (
        np.sort(np.argpartition(-values, n - 1)[:n]) if n < len(values) else np.arange(len(values))
    )
    return some[np.argsort(-values[some], kind="stable")]

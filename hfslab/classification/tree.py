"""The classes' tree as arrays, for arithmetic on all of its nodes at once."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hfslab.classification import runs
from hfslab.hierarchy.credit import Credit, credits
from hfslab.hierarchy.paths import Path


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
        # codes[level, i] numbers the name that the i-th path has at that level.
        codes = np.empty((self.depth, len(paths)), dtype=np.intp)
        for level in range(self.depth):
            seen: dict[Path, int] = {}
            codes[level] = [seen.setdefault(path[level : level + 1], len(seen)) for path in paths]
        self.order = np.lexsort(codes[::-1])
        self.paths = [paths[position] for position in self.order]
        # A node starts where the name changes, at its own level or at any above.
        name_changes = np.diff(codes[:, self.order], prepend=-1) != 0
        node_starts = np.logical_or.accumulate(name_changes)
        self.starts = [np.zeros(1, dtype=np.intp), *map(np.flatnonzero, node_starts)]
        self._first_children = [np.searchsorted(own, up) for up, own in pairwise(self.starts)]

    def __len__(self) -> int:
        return len(self.paths)

    def node_of(self, leaves: np.ndarray, level: int) -> np.ndarray:
        """The node of `level` that each leaf lies under."""
        return np.searchsorted(self.starts[level], leaves, side="right") - 1

    def path(self, node: int, level: int) -> Path:
        """The path of a node of `level`."""
        return self.paths[self.starts[level][node]][:level]

    def leaves_under(self, path: Path) -> slice:
        """The leaves that lie at or under `path`."""
        leaves = slice(0, len(self))
        for level in range(1, len(path) + 1):
            children = self._children(leaves, min(level, self.depth))
            found = [run for run in children if self.paths[run.start][:level] == path[:level]]
            if not found:
                raise ValueError(f"{path!r} is not the path of a class, as {self.paths[0]!r} is")
            leaves = found[0]
        return leaves

    def _children(self, leaves: slice, level: int) -> list[slice]:
        """A run of leaves, cut into the nodes of `level`."""
        first, last = np.searchsorted(self.starts[level], [leaves.start, leaves.stop])
        bounds = [*self.starts[level][first:last].tolist(), leaves.stop]
        return [slice(start, stop) for start, stop in pairwise(bounds)]

    def first_children(self, level: int) -> np.ndarray:
        """The runs of siblings among the nodes of `level`."""
        return self._first_children[level - 1]

    def n_siblings(self, leaves: np.ndarray, level: int) -> np.ndarray:
        """For each leaf, how many nodes of `level` share its node's parent, that node included."""
        n_children = np.diff(self.first_children(level), append=len(self.starts[level]))
        return n_children[self.node_of(leaves, level - 1)]

    def total(self, by_leaf: np.ndarray, level: int) -> np.ndarray:
        """Add up a column for each leaf into a column for each node of `level`."""
        return by_leaf if level == self.depth else runs.sums(by_leaf, self.starts[level])

    def totals(self, by_leaf: np.ndarray) -> list[np.ndarray]:
        """`total` for every level, top first. Each is added up from the one below."""
        found = [by_leaf]
        for level in range(self.depth, 1, -1):
            found.insert(0, runs.sums(found[0], self.first_children(level)))
        return found

    def expected_credit(self, probabilities: np.ndarray, credit: Credit) -> np.ndarray:
        """What each leaf, as the answer, earns on average when the truth has these probabilities.

        An answer earns a level's gain from every truth that lies under its node of that level.
        """
        depths = np.array([len(path) for path in self.paths])
        # earned[m][leaf] is what an answer earns if it matches m levels of that true leaf.
        earned = [credits(np.minimum(m, depths), depths, credit) for m in range(self.depth + 1)]
        for_no_match = probabilities @ earned[0]
        expected = np.zeros_like(probabilities) + for_no_match[:, None]
        for level in range(1, self.depth + 1):
            gain = earned[level] - earned[level - 1]
            by_node = self.total(probabilities * gain, level)
            expected += runs.spread(by_node, self.starts[level], len(self))
        return expected

"""Baselines that know nothing, or know something false. A method should beat them."""

from collections.abc import Iterable

import numpy as np

from hfslab._types import Matrix
from hfslab.hierarchy import Hierarchy, ipc_path


def document_frequency(X: Matrix, y: object = None) -> np.ndarray:
    """A score function for ``SelectKBest`` that prefers the commonest terms."""
    return np.asarray((X > 0).sum(axis=0), dtype=float).ravel()


def random_scores(X: Matrix, y: object = None) -> np.ndarray:
    """A score function for ``SelectKBest`` that picks, with a fixed seed, any terms that occur."""
    return np.random.default_rng(0).random(X.shape[1]) * (document_frequency(X) > 0)


def shuffled_hierarchy(labels: Iterable[str], random_state: int = 0) -> Hierarchy:
    """The tree of these IPC labels, with the labels dealt out to its leaves at random."""
    leaves = sorted(set(labels))
    places = np.random.default_rng(random_state).permutation(leaves).tolist()
    return dict(zip(leaves, map(ipc_path, places), strict=True)).__getitem__

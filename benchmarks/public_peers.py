"""Omikuji and napkinXC as estimators, from vectors to labels such as ``cs/cs.LG``.

Both need the `bench` extra. Each runs on one thread, and keeps its library's defaults.
"""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import dump_svmlight_file


@contextmanager
def _silence() -> Iterator[None]:
    """Drop what compiled code writes to the terminal. Omikuji has no switch for its bars."""
    originals = {stream: os.dup(stream) for stream in (1, 2)}
    with open(os.devnull, "wb") as nowhere:
        for stream in originals:
            os.dup2(nowhere.fileno(), stream)
    try:
        yield
    finally:
        for stream, original in originals.items():
            os.dup2(original, stream)
            os.close(original)


class Omikuji(ClassifierMixin, BaseEstimator):
    """Parabel: three trees of clustered labels."""

    def fit(self, X: sparse.csr_matrix, y: Sequence[str]) -> Self:
        from omikuji import Model

        self.classes_, numbers = np.unique(y, return_inverse=True)
        with tempfile.TemporaryDirectory() as folder, _silence():
            with (path := Path(folder, "train.txt")).open("wb") as file:
                file.write(b"%d %d %d\n" % (*X.shape, len(self.classes_)))
                dump_svmlight_file(X, numbers, file)
            self.model_ = Model.train_on_data(str(path), Model.default_hyper_param(), n_threads=1)
        return self

    def predict(self, X: sparse.csr_matrix) -> np.ndarray:
        rows = (zip(row.indices.tolist(), row.data.tolist(), strict=True) for row in X)
        return self.classes_[[self.model_.predict(row, top_k=1)[0][0] for row in rows]]


class NapkinXC(ClassifierMixin, BaseEstimator):
    """A probabilistic label tree, which is given the true tree of the labels."""

    def __init__(self, optimizer: str = "liblinear") -> None:
        self.optimizer = optimizer

    def fit(self, X: sparse.csr_matrix, y: Sequence[str]) -> Self:
        from napkinxc.models import PLT

        self.classes_, numbers = np.unique(y, return_inverse=True)
        self.folder_ = tempfile.TemporaryDirectory()  # the model lives in files
        self.model_ = PLT(self.folder_.name, optimizer=self.optimizer, threads=1, seed=0)
        self.model_.set_tree_structure(tree_structure(self.classes_.tolist()))
        # An online optimizer reads the rows in order, and they may come sorted by label.
        order = np.random.default_rng(0).permutation(len(numbers))
        self.model_.fit(X[order], numbers[order, None].tolist())
        return self

    def predict(self, X: sparse.csr_matrix) -> np.ndarray:
        return self.classes_[[row[0] for row in self.model_.predict(X, top_k=1)]]


def tree_structure(labels: list[str]) -> list[tuple[int, int, int]]:
    """napkinXC's rows of (parent, node, label), with -1 for none. Every label is a leaf.

    >>> tree_structure(["a", "a/b"])
    [(-1, 0, -1), (0, 1, -1), (1, 2, 0), (1, 3, 1)]
    """
    paths = [tuple(label.split("/")) for label in labels]
    inner = sorted({path[:depth] for path in paths for depth in range(len(path))})
    node = {path: number for number, path in enumerate(inner)}
    rows = [(node[path[:-1]] if path else -1, node[path], -1) for path in inner]
    for label, path in enumerate(paths):
        rows.append((node[path if path in node else path[:-1]], len(rows), label))
    return rows

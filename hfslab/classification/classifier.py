"""The tree classifier."""

from collections.abc import Iterator
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.extmath import row_norms
from sklearn.utils.validation import check_is_fitted, validate_data

from hfslab._parallel import progress
from hfslab._validation import check_choice, check_positive_integer
from hfslab.classification import calibration
from hfslab.classification.calibration import Evidence
from hfslab.classification.cascade import Cascade, fit_cascades
from hfslab.classification.neighbours import Neighbours
from hfslab.classification.softmax import Schedule
from hfslab.classification.targets import read_targets
from hfslab.classification.tree import Suggestion
from hfslab.hierarchy.credit import Credit
from hfslab.hierarchy.labels import Hierarchy, Path

DECISIONS = ("credit", "probability")
_MAX_HELD_OUT = 3000
#: The most cells in a table of documents by classes that is made along the way.
_BATCH_CELLS = 1_000_000


class TreeClassifier(ClassifierMixin, BaseEstimator):
    """File documents in a tree of up to tens of thousands of classes, with honest probabilities.

    Two models give evidence: a chain of logistic regressions down the tree, and the votes of the
    nearest training documents. Each level weighs the two as documents held out from both say it
    should. The probabilities are those of a document's *first* label, and add up along the tree.

    Parameters
    ----------
    hierarchy : callable or str, optional
        From a label to its path, top first, or a separator. The default is the IPC.
    decision : {"credit", "probability"}
        `predict` gives the class with the highest expected credit, or the most probable one.
    credit : sequence or callable, optional
        As in `hierarchical_accuracy`.
    n_neighbors : int
        How many training documents vote. With 0 none are kept, and the model is smaller.
    epochs : int
        Passes over the training documents.
    learning_rate : float
        The size of the first steps. The scale of the features does not matter.
    drift : bool
        Say True if the rows run from oldest to newest, and the model is for newer ones still.
        Later rows then count for more, and the probabilities are calibrated on the last.
    random_state : int, RandomState or None
        Seeds the order of training, and which documents are held out.
    verbose : bool
        Whether `fit` shows a progress bar.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted: the columns of `predict_proba`.
    depth_ : int
        The number of levels.
    n_weights_ : int
        How many numbers the model keeps: its linear weights, and its index of documents.

    Examples
    --------
    >>> X = [[3, 0, 0], [2, 1, 0], [0, 3, 0], [1, 2, 0], [0, 0, 3], [0, 1, 2]]
    >>> y = ["H01M 4/02"] * 2 + ["H01M 4/13"] * 2 + ["G06F 3/01"] * 2
    >>> model = TreeClassifier().fit(X, y)
    >>> model.predict([[0, 0, 2]]).tolist()
    ['G06F 3/01']
    >>> model.back_off([[2, 2, 0]], confidence=0.8)
    [('H', 'H01', 'H01M', 'H01M 4')]
    """

    def __init__(
        self,
        *,
        hierarchy: Hierarchy | None = None,
        decision: str = "credit",
        credit: Credit = None,
        n_neighbors: int = 50,
        epochs: int = 2,
        learning_rate: float = 6.0,
        drift: bool = False,
        random_state: Any = 0,
        verbose: bool = False,
    ) -> None:
        self.hierarchy = hierarchy
        self.decision = decision
        self.credit = credit
        self.n_neighbors = n_neighbors
        self.epochs = epochs
        self.learning_rate = learning_rate
        self.drift = drift
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from features `X`, and a label or a list of labels for each row, main one first.

        Rows with the same value in `groups` are a family. Given these, the probabilities are
        calibrated for a document that has no relative in training.
        """
        self._check_parameters()
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float32)
        check_consistent_length(X, groups)
        self.classes_, tree, labelled, shares, main = read_targets(y, X.shape[0], self.hierarchy)
        self.tree_ = tree
        self.scale_ = float(np.sqrt(np.mean(row_norms(X)[labelled] ** 2.0))) or 1.0
        X = self._scaled(X[labelled])

        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        schedule = Schedule(self.epochs, self.learning_rate, self.drift, rng)
        held_out, label = self._hold_out(len(labelled), rng), "Training" if self.verbose else None
        cascade, self.cascade_ = fit_cascades(X, shares, tree, held_out, schedule, label)
        trial = cascade, *self._remember(X[~held_out], shares[~held_out])
        rows = np.flatnonzero(held_out)
        if groups is not None:
            families = pd.Series(np.asarray(groups)[labelled])
            rows = rows[~families[rows].isin(families[~held_out].dropna())]
        batches = progress([rows[b] for b in self._batches(len(rows))], label and "Calibrating")
        evidence = ((self._evidence(X[batch], *trial), main[batch]) for batch in batches)
        self.calibration_ = calibration.calibrate(evidence, tree)
        self.neighbours_, self.sizes_ = self._remember(X, shares)
        return self

    @property
    def depth_(self) -> int:
        return self.tree_.depth

    @property
    def n_weights_(self) -> int:
        index = self.neighbours_.index.size if self.neighbours_ else 0
        return int(self.cascade_.weights.size + index)

    def predict(self, X: Any) -> np.ndarray:
        """The best class for each row, by the rule that `decision` names."""
        check_choice("decision", self.decision, DECISIONS)
        leaves = []
        for merit in self._probabilities(X):
            if self.decision == "credit":
                merit = self.tree_.expected_credit(merit, self.credit)
            leaves.append(merit.argmax(axis=1))
        return self.classes_[self.tree_.order[np.concatenate(leaves)]]

    def predict_proba(self, X: Any) -> np.ndarray:
        """The probability of each of ``classes_``. With very many, `suggest` takes less memory."""
        return np.vstack(list(self._probabilities(X)))[:, np.argsort(self.tree_.order)]

    def predict_level(self, X: Any, level: int) -> pd.DataFrame:
        """The probability of each class of a level, in a column named by the class's path.

        Level 1 is the top. A label that stops above the level has a column of its own.
        """
        level = self._check_level(level)
        table = np.vstack([self.tree_.total(batch, level) for batch in self._probabilities(X)])
        paths = [self.tree_.path(node, level) for node in range(table.shape[1])]
        return pd.DataFrame(table, columns=pd.Index(paths, tupleize_cols=False))

    def suggest(self, X: Any, n: int = 3, level: int | None = None) -> pd.DataFrame:
        """The `n` most probable classes for each row of `X`, at one level or at every level.

        The columns are ``row``, ``level``, ``rank`` (from 1), ``path`` and ``probability``.
        """
        each = enumerate(self._suggestions(X, n, level))
        found = [(row, *suggestion) for row, (_, best) in each for suggestion in best]
        return pd.DataFrame(found, columns=["row", *Suggestion._fields])

    def back_off(self, X: Any, confidence: float = 0.8) -> list[Path]:
        """For each row, the deepest path that is at least this probable. It may be empty."""
        check_confidence(confidence)
        best = self.suggest(X, 1)
        sure = best[best.probability >= confidence]
        deepest = dict(zip(sure.row, sure.path, strict=True))
        return [deepest.get(row, ()) for row in best.row.unique()]

    def explain(self, x: Any, path: Path, feature_names: Any = None) -> pd.Series:
        """How strongly each feature of one document speaks for a class, strongest first.

        `path` may stop at any level. A figure is the feature's value times its linear weights on
        the way there, so it is negative for a feature that speaks against. Votes are not counted.
        """
        given = x if np.ndim(x) == 2 else np.reshape(_dense(x), (1, -1))
        if (x := self._check(given)).shape[0] != 1:
            raise ValueError(f"x has {x.shape[0]} rows: give one document")
        x, [[leaves]] = sparse.csr_array(_dense(x)), self._probabilities(given)
        [strengths] = self.cascade_.strengths(x, leaves, [self.tree_.under(tuple(path))])
        names = x.indices if feature_names is None else self._names(feature_names)[x.indices]
        return pd.Series(strengths, index=names).sort_values(ascending=False, kind="stable")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_parameters(self) -> None:
        check_choice("decision", self.decision, DECISIONS)
        check_positive_integer("epochs", self.epochs)
        if self.n_neighbors != 0:
            check_positive_integer("n_neighbors", self.n_neighbors)
        if not (isinstance(self.learning_rate, Real) and 0 < float(self.learning_rate) < np.inf):
            raise ValueError(f"learning_rate is {self.learning_rate!r}: give a number above 0")

    def _check_level(self, level: int) -> int:
        check_is_fitted(self)
        check_choice("level", level, range(1, self.depth_ + 1))
        return int(level)

    def _check(self, X: Any) -> Any:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False)
        return self._scaled(X)

    def _names(self, names: Any) -> np.ndarray:
        if len(names) != self.n_features_in_:
            raise ValueError(f"there are {len(names)} names for {self.n_features_in_} features")
        return np.asarray(names)

    def _scaled(self, X: Any) -> Any:
        return (sparse.csr_array(X) if sparse.issparse(X) else X) * np.float32(1 / self.scale_)

    def _hold_out(self, n: int, rng: Any) -> np.ndarray:
        """Whether each document is one to calibrate on."""
        widest = max(
            np.bincount(self.tree_.node_of(starts, level)).max()
            for level, starts in enumerate(self.tree_.starts[1:])
        )
        rest = n - min(n // 5, _MAX_HELD_OUT, max(100, 10 * _BATCH_CELLS // widest))
        return (np.arange(n) if self.drift else rng.permutation(n)) >= rest

    def _remember(self, X: Any, shares: Any) -> tuple[Neighbours | None, np.ndarray]:
        return Neighbours.of(X, shares) if self.n_neighbors else None, shares.sum(axis=0)

    def _batches(self, n: int) -> Iterator[slice]:
        size = int(np.clip(_BATCH_CELLS // len(self.tree_), 1, 64))
        return (slice(start, start + size) for start in range(0, n, size))

    def _evidence(
        self, X: Any, cascade: Cascade, neighbours: Neighbours | None, sizes: np.ndarray
    ) -> Evidence:
        linear = cascade.probabilities(X)
        votes = neighbours.votes(X, self.n_neighbors) if neighbours else np.zeros_like(linear)
        return Evidence(linear, votes, sizes)

    def _probabilities(self, X: Any) -> Iterator[np.ndarray]:
        """The leaves' probabilities, for a few rows at a time."""
        X = self._check(X)
        for rows in self._batches(X.shape[0]):
            evidence = self._evidence(X[rows], self.cascade_, self.neighbours_, self.sizes_)
            yield calibration.probabilities(evidence, self.tree_, self.calibration_)

    def _suggestions(
        self, X: Any, n: int, level: int | None
    ) -> Iterator[tuple[np.ndarray, list[Suggestion]]]:
        """For each row, the leaves' probabilities and the best classes."""
        n = check_positive_integer("n", n)
        level = None if level is None else self._check_level(level)
        for batch in self._probabilities(X):
            for leaves in batch:
                best = self.tree_.best(leaves, n)
                yield leaves, [each for each in best if level in (None, each.level)]


def check_confidence(confidence: Any) -> None:
    """Refuse what is not a probability."""
    if not (isinstance(confidence, Real) and 0 <= float(confidence) <= 1):
        raise ValueError(f"confidence is {confidence!r}: give a number from 0 to 1, such as 0.8")


def _dense(X: Any) -> np.ndarray:
    return X.toarray() if sparse.issparse(X) else np.asarray(X)

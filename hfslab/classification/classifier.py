"""The tree classifier. Start reading at `TreeClassifier.fit`."""

from collections.abc import Hashable, Iterator, Sequence
from numbers import Real
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state
from sklearn.utils.extmath import row_norms
from sklearn.utils.validation import check_is_fitted, validate_data

from hfslab._parallel import in_threads, progress_bar
from hfslab._validation import check_choice, check_labels, check_positive_integer
from hfslab.classification import calibration, label_sets
from hfslab.classification.belief import Belief, Suggestion
from hfslab.classification.cascade import fit_cascades
from hfslab.classification.holding_out import hold_out
from hfslab.classification.record import Record
from hfslab.classification.softmax import Features, Schedule
from hfslab.classification.targets import Targets, read_targets
from hfslab.classification.upgrading import upgraded_classifier
from hfslab.classification.witnesses import Witnesses
from hfslab.corpus.families import family_numbers
from hfslab.hierarchy.credit import Credit
from hfslab.hierarchy.paths import Hierarchy, Path, path_of, separator_of
from hfslab.hierarchy.taxonomy import Taxonomy

DECISIONS = ("credit", "probability")
#: Small corpora gained up to a point from 8 passes, and 35,000 patents little from a third. So the
#: default is as many passes as show the model this many documents, within those limits.
_VISITS, _FEWEST_EPOCHS, _MOST_EPOCHS = 40_000, 2, 8
#: The most cells, and the most rows, in a table of documents by classes that is made on the way.
_BATCH_CELLS, _BATCH_ROWS = 1_000_000, 64
#: So many held-out documents settle one threshold a level.
_FOR_THRESHOLDS = 1000
#: The record has no more documents times classes than this: 1,000 of the built-in patents.
_RECORDED_CELLS = 75_000_000


class TreeClassifier(ClassifierMixin, BaseEstimator):
    """File documents in a tree of up to tens of thousands of classes, with honest probabilities.

    Three witnesses give evidence: a cascade of logistic regressions down the tree, the votes of the
    nearest training documents and, for terms and up to 400 classes, a second linear model that
    heeds concentrated terms. Each level weighs them as documents held out from all three say it
    should. The probabilities are those of a document's *first* label, and add up along the tree.

    Parameters
    ----------
    hierarchy : callable, str or tuple of int, optional
        From a label to its path, top first. Or a separator, or a code's length at each level. The
        default is the IPC.
    decision : {"credit", "probability"}
        `predict` gives the class with the highest expected credit, or the most probable one.
    credit : sequence or callable, optional
        As in `hierarchical_accuracy`.
    n_neighbors : int
        How many training documents vote. With 0 none are kept, and the model is smaller.
    epochs : int, optional
        Passes over the training documents. The default is 8 for up to 5,000 documents, and falls
        to 2 for 20,000.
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
    thresholds_ : ndarray
        For each level, the probability from which `predict_labels` gives a further label.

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
        n_neighbors: int = 100,
        epochs: int | None = None,
        learning_rate: float = 6.0,
        drift: bool = False,
        random_state: int | np.random.RandomState | None = 0,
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

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        n_descriptions: int = 0,
        keep_record: bool = False,
    ) -> Self:
        """Learn from features `X`, and a label or a list of labels for each row, main one first.

        Rows with the same value in `groups` are a family, and a blank is none. Given these, the
        probabilities are calibrated for a document that has no relative in training.

        The last `n_descriptions` rows are no documents: each describes a class, as its name does.
        They are learnt from, but are never held out, and add nothing to a class's size.

        With `keep_record`, ``record_`` has the answers for the documents that were held out.
        """
        self._check_parameters()
        given = validate_data(self, X, accept_sparse="csr", dtype=np.float32)
        check_consistent_length(np.arange(given.shape[0] - n_descriptions), groups)
        targets = read_targets(y, given.shape[0], self.hierarchy, n_descriptions)
        self.classes_, self.tree_, self.labelled_ = targets.classes, targets.tree, targets.labelled
        lengths = row_norms(given)[targets.labelled]
        self.scale_ = float(np.sqrt(np.mean(lengths**2.0))) or 1.0
        features = self._scaled(given[targets.labelled])
        documents = targets.labelled[: targets.n_documents]
        families = documents if groups is None else family_numbers(groups)[documents]

        # First a trial, without some documents, which then show how far to trust each witness.
        schedule = self._schedule(targets.n_documents)
        held_out, calibrating = hold_out(targets, families, self.drift, schedule.rng)
        label = "Training" if self.verbose else None
        trial_cascade, cascade = fit_cascades(features, targets, held_out, schedule, label)
        trial = Witnesses.gather(
            trial_cascade, features, targets, ~held_out, self.n_neighbors, schedule
        )
        self.calibration_ = self._calibrate(trial, features, targets, calibrating)
        self.thresholds_ = self._learn_thresholds(trial, features, targets, calibrating)
        self.record_ = None
        if keep_record:
            self.record_ = self._record(trial, features, targets, families, held_out)
        del trial, trial_cascade  # to make room

        # Then the witnesses that are kept, which have seen every document.
        everything = np.ones_like(held_out)
        final = Witnesses.gather(cascade, features, targets, everything, self.n_neighbors, schedule)
        self.cascade_, self.second_opinion_ = final.cascade, final.second_opinion
        self.neighbours_, self.sizes_, self.firsts_ = final.neighbours, final.sizes, final.firsts
        self.descriptions_ = final.descriptions
        return self

    @property
    def depth_(self) -> int:
        return self.tree_.depth

    @property
    def n_weights_(self) -> int:
        total = self.cascade_.weights.size
        if self.second_opinion_:
            total += self.second_opinion_.weights.size
        if self.neighbours_:
            total += self.neighbours_.index.size
        return int(total)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The best class for each row, by the rule that `decision` names."""
        leaves = self._best_leaves(X)
        return self.classes_[self.tree_.order[leaves]]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probability of each of ``classes_``. With very many, `suggest` takes less memory."""
        by_leaf = np.vstack(list(self._leaf_probabilities(self._check(X))))
        leaf_of_class = np.argsort(self.tree_.order)
        return by_leaf[:, leaf_of_class]

    def predict_level(self, X: ArrayLike, level: int) -> pd.DataFrame:
        """The probability of each class of a level, in a column named by the class's path.

        Level 1 is the top. A label that stops above the level has a column of its own.
        """
        level = self.check_level(level)
        batches = self._leaf_probabilities(self._check(X))
        table = np.vstack([self.tree_.total(batch, level) for batch in batches])
        paths = [self.tree_.path(node, level) for node in range(table.shape[1])]
        return pd.DataFrame(table, columns=pd.Index(paths, tupleize_cols=False))

    def predict_labels(
        self, X: ArrayLike, level: int | None = None, *, threshold: float | None = None
    ) -> list[list[Hashable]]:
        """A list of labels for each row, best first, at one level or else at the deepest.

        It has the best class, and every other whose probability reaches the `threshold`. The
        default is the one that gave held-out documents the best micro-F1.
        """
        check_is_fitted(self)
        level = self.depth_ if level is None else self.check_level(level)
        threshold = self.threshold(level) if threshold is None else threshold
        check_confidence(threshold, "threshold")
        answers = []
        for belief in self.beliefs(X):
            chosen = belief.reaching(level, threshold)
            answers.append([self.label_of(suggestion.path) for suggestion in chosen])
        return answers

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The share of labelled rows whose first label `predict` names. `y` is as for `fit`."""
        answers = [self.tree_.paths[leaf] for leaf in self._best_leaves(X)]
        labels = check_labels(y, len(answers), self.hierarchy)
        rows = np.flatnonzero(labels.labelled)
        first_labels = labels.first[labels.set_of_document]
        right = [answers[row] == labels.paths[first_labels[row]] for row in rows]
        weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
        return float(np.average(right, weights=weights))

    def suggest(self, X: ArrayLike, n: int = 3, level: int | None = None) -> pd.DataFrame:
        """The `n` most probable classes for each row of `X`, at one level or at every level.

        The columns are ``row``, ``level``, ``rank`` (from 1), ``path`` and ``probability``.
        """
        check_is_fitted(self)
        n = check_positive_integer("n", n)
        levels = range(1, self.depth_ + 1) if level is None else [self.check_level(level)]
        found = []
        for row, belief in enumerate(self.beliefs(X)):
            for each_level in levels:
                found += [(row, *suggestion) for suggestion in belief.best(each_level, n)]
        return pd.DataFrame(found, columns=["row", *Suggestion._fields])

    def back_off(self, X: ArrayLike, confidence: float = 0.8) -> list[Path]:
        """For each row, the deepest path that is at least this probable. It may be empty."""
        check_confidence(confidence)
        answers = [belief.deepest_sure(confidence) for belief in self.beliefs(X)]
        return [answer.path if answer else () for answer in answers]

    def explain(
        self, x: ArrayLike, path: Path, feature_names: Sequence[str] | np.ndarray | None = None
    ) -> pd.Series:
        """How strongly each feature of one document speaks for a class, strongest first.

        `path` may stop at any level. A figure is the feature's value times its weights in the
        cascade on the way there, so it is negative for a feature that speaks against. The other
        witnesses are not counted.
        """
        [belief] = self.beliefs(_one_row(x))
        strengths = belief.strengths(tuple(path))
        if feature_names is None:
            return strengths
        if len(feature_names) != self.n_features_in_:
            raise ValueError(
                f"there are {len(feature_names)} names for {self.n_features_in_} features"
            )
        return strengths.set_axis(np.asarray(feature_names)[strengths.index])

    def similar(self, x: ArrayLike, n: int = 5) -> pd.Series:
        """The cosines of the `n` training documents nearest to one, by their rows in `fit`."""
        n = check_positive_integer("n", n)
        document = self._check(_one_row(x))
        if not self.neighbours_:
            raise ValueError("with n_neighbors=0 the model keeps no documents: train it with more")
        cosines = self.neighbours_.cosines(document).sorted_indices()
        rows = self.labelled_[cosines.indices]
        by_row = pd.Series(np.minimum(cosines.data, 1), index=rows, dtype=float)
        return by_row[by_row > 0].nlargest(n)

    def beliefs(self, X: ArrayLike) -> Iterator[Belief]:
        """For each row, its probabilities, worked out once for any number of questions."""
        features = self._check(X)
        row = 0
        for batch in self._leaf_probabilities(features):
            for leaf_probabilities in batch:
                yield Belief(features[row : row + 1], leaf_probabilities, self.tree_, self.cascade_)
                row += 1

    def threshold(self, level: int) -> float:
        """The probability from which `predict_labels` gives a further label of this level."""
        threshold = self.thresholds_[self.check_level(level) - 1]
        if np.isnan(threshold):
            raise ValueError(
                "this model has learnt no threshold for further labels: train it again"
            )
        return float(threshold)

    def check_level(self, level: int) -> int:
        """Return `level`, which must be one that the model has."""
        check_is_fitted(self)
        check_choice("level", level, range(1, self.depth_ + 1))
        return int(level)

    def __setstate__(self, state: dict[str, object]) -> None:
        super().__setstate__(upgraded_classifier(state))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _check_parameters(self) -> None:
        check_choice("decision", self.decision, DECISIONS)
        if self.epochs is not None:
            check_positive_integer("epochs", self.epochs)
        if self.n_neighbors != 0:
            check_positive_integer("n_neighbors", self.n_neighbors)
        if not (isinstance(self.learning_rate, Real) and 0 < float(self.learning_rate) < np.inf):
            raise ValueError(f"learning_rate is {self.learning_rate!r}: give a number above 0")

    def _check(self, X: ArrayLike) -> Features:
        check_is_fitted(self)
        features = validate_data(self, X, accept_sparse="csr", dtype=np.float32, reset=False)
        return self._scaled(features)

    def _scaled(self, X: Features) -> Features:
        """`X` in the unit in which a typical training row has length 1."""
        if sparse.issparse(X):
            X = sparse.csr_array(X)
        return X * np.float32(1 / self.scale_)

    def _schedule(self, n_documents: int) -> Schedule:
        enough = int(np.clip(_VISITS // n_documents, _FEWEST_EPOCHS, _MOST_EPOCHS))
        seed = check_random_state(self.random_state).randint(2**31 - 1)
        rng = np.random.default_rng(seed)
        return Schedule(self.epochs or enough, self.learning_rate, self.drift, rng)

    def _batches(self, rows: np.ndarray) -> list[np.ndarray]:
        size = int(np.clip(_BATCH_CELLS // len(self.tree_), 1, _BATCH_ROWS))
        return [rows[start : start + size] for start in range(0, len(rows), size)]

    def _calibrate(
        self, trial: Witnesses, X: Features, targets: Targets, calibrating: np.ndarray
    ) -> np.ndarray:
        batches = progress_bar(self._batches(calibrating), "Calibrating" if self.verbose else None)
        cases = in_threads(lambda rows: (trial.evidence(X[rows]), targets.main[rows]), batches)
        return calibration.calibrate(cases, self.tree_)

    def _learn_thresholds(
        self, trial: Witnesses, X: Features, targets: Targets, calibrating: np.ndarray
    ) -> np.ndarray:
        shares = targets.shares.tocsr()
        one_label_each = shares.nnz == shares.shape[0]
        if one_label_each:
            return np.ones(self.depth_)
        step = len(calibrating) // _FOR_THRESHOLDS + 1
        batches = self._batches(calibrating[::step])
        cases = in_threads(lambda rows: (self._weigh(trial, X[rows]), shares[rows]), batches)
        return label_sets.learn_thresholds(cases, self.tree_)

    def _record(
        self,
        trial: Witnesses,
        X: Features,
        targets: Targets,
        families: np.ndarray,
        held_out: np.ndarray,
    ) -> Record:
        """The trial's answers for the documents of which it has seen no relative."""
        learnt = families[~held_out[: len(families)]]
        unseen = np.flatnonzero(~np.isin(families, learnt))
        unseen = unseen[:: len(unseen) * len(self.tree_) // _RECORDED_CELLS + 1]
        batches = in_threads(lambda rows: self._weigh(trial, X[rows]), self._batches(unseen))
        return Record.of(batches, targets.main[unseen], families[unseen], self.tree_)

    def _weigh(self, witnesses: Witnesses, X: Features) -> np.ndarray:
        """The leaves' probabilities, by the evidence of these witnesses."""
        return calibration.probabilities(witnesses.evidence(X), self.tree_, self.calibration_)

    def _leaf_probabilities(self, X: Features) -> Iterator[np.ndarray]:
        """The leaves' probabilities, for a few rows at a time."""
        witnesses = Witnesses(
            cascade=self.cascade_,
            second_opinion=self.second_opinion_,
            neighbours=self.neighbours_,
            n_neighbors=self.n_neighbors,
            sizes=self.sizes_,
            firsts=self.firsts_,
            descriptions=self.descriptions_,
        )
        for rows in self._batches(np.arange(X.shape[0])):
            yield self._weigh(witnesses, X[rows])

    def _best_leaves(self, X: ArrayLike) -> np.ndarray:
        check_choice("decision", self.decision, DECISIONS)
        leaves = []
        for merits in self._leaf_probabilities(self._check(X)):
            if self.decision == "credit":
                merits = self.tree_.expected_credit(merits, self.credit)
            leaves.append(merits.argmax(axis=1))
        return np.concatenate(leaves)

    def label_of(self, path: Path) -> Hashable:
        """The label of a class, or for a class above the labels, how one would be spelt."""
        leaves = self.tree_.leaves_under(path)
        if path in self.tree_.paths[leaves]:
            leaf = self.tree_.paths.index(path, leaves.start)
            return self.classes_.item(self.tree_.order[leaf])
        if separator := separator_of(self.hierarchy):
            return separator.join(map(str, path))
        example = self.classes_[0]
        if isinstance(self.hierarchy, Taxonomy):
            return self.hierarchy.label(path, like=example)
        labels_are_paths = (
            isinstance(example, tuple) and path_of(example, self.hierarchy) == example
        )
        return path if labels_are_paths else path[-1]


def check_confidence(confidence: object, name: str = "confidence") -> None:
    """Refuse what is not a probability."""
    if not (isinstance(confidence, Real) and 0 <= float(confidence) <= 1):
        raise ValueError(f"{name} is {confidence!r}: give a number from 0 to 1, such as 0.8")


def _one_row(x: ArrayLike) -> ArrayLike:
    """One document as a table of one row."""
    if np.ndim(x) != 2:
        x = x.reshape(1, -1) if sparse.issparse(x) else np.reshape(x, (1, -1))  # type: ignore[union-attr]
    if (n_rows := np.shape(x)[0]) != 1:
        raise ValueError(f"x has {n_rows} rows: give one document")
    return x

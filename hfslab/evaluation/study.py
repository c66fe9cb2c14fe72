"""A corpus under a protocol: the bench on which every selector is tried."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from hfslab._parallel import run_all
from hfslab._validation import check_choice
from hfslab.evaluation.classifiers import CLASSIFIERS
from hfslab.evaluation.fold import ZERO_VECTOR, Fold
from hfslab.evaluation.metrics import Credit, credits, matching_levels
from hfslab.evaluation.outcome import Outcome
from hfslab.hierarchy.labels import Hierarchy, Labels, path_of
from hfslab.selection import HierarchicalSelector
from hfslab.selection.strategies import Choice
from hfslab.text import TermVectorizer, texts_of
from hfslab.weighting import TficfTransformer

PROTOCOLS = ("paper", "held-out")
WEIGHTINGS = {
    "tficf": TficfTransformer(),
    "tficf-max": TficfTransformer(tf="max"),
    "tfidf": TfidfTransformer(sublinear_tf=True, norm=None),
}
#: A flat linear classifier holds classes by terms, and trains once for each class.
MAX_CLASSES = 5000


class Study:
    """Patents, their term counts and their folds, ready to try selectors on.

    Parameters
    ----------
    patents : DataFrame
        With ``title``, ``abstract``, and ``labels`` or ``label``.
    protocol : {"paper", "held-out"}
        "paper" makes a vector for each (patent, label) pair, then selects, trains and scores on
        the same vectors. "held-out" makes stratified folds of the patents by their one ``label``,
        and fits selection, weighting and the classifier inside each.
    weighting : {"tficf", "tficf-max", "tfidf"}
        Equation 4, the same with counts divided by the patent's largest, or sublinear TF-IDF.
    normalize : bool
        Whether vectors are scaled to unit length after selection.
    classifier : str or estimator
        "svm" (linear), "naive-bayes", "knn", "logistic", "top-down", or any from scikit-learn.
        It learns from, and predicts for, the non-zero vectors.
    credit : sequence or callable, optional
        As in `hierarchical_accuracy`.
    folds : int
    groups : str, optional
        A column of `patents`. Rows that share a value in it share a fold.
    hierarchy : callable, optional
        From a label to its path, top first. The default is the IPC.
    vectorizer : estimator, optional
        Turns texts into counts. The default is `TermVectorizer`.
    random_state : int
        Seeds the folds. They do not depend on the order of the rows.
    n_jobs : int, optional
        How many joblib workers share term extraction, folds and settings.

    Attributes
    ----------
    patents : the patents that have a label
    counts, terms : their term counts, and the term of each column
    splits : for each fold, the positions of its training and test vectors
    depth : the number of levels
    notes : what was left out, and anything else that a reader of the figures should know
    """

    def __init__(
        self,
        patents: pd.DataFrame,
        protocol: str = "paper",
        *,
        weighting: str = "tficf",
        normalize: bool = True,
        classifier: Any = "svm",
        credit: Credit = None,
        folds: int = 5,
        groups: str | None = None,
        hierarchy: Hierarchy | None = None,
        vectorizer: Any = None,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        check_choice("protocol", protocol, PROTOCOLS)
        check_choice("weighting", weighting, WEIGHTINGS)
        if isinstance(classifier, str):
            check_choice("classifier", classifier, CLASSIFIERS)
        self.protocol, self.hierarchy, self.n_jobs = protocol, hierarchy, n_jobs
        self.notes: list[str] = []
        self._credit = credit
        self._make_vectors(patents)

        texts = texts_of(self.patents)
        # One order for any order of the rows, so that folds and solver see the same sequence.
        by_text = pd.factorize(texts, sort=True)[0][self._patent]
        order = np.lexsort((self._class, by_text))
        if protocol == "paper":
            self.splits = [(order, order)]
        else:
            self.splits = self._split(order, folds, groups, random_state)
            if repeats := int(texts.duplicated().sum()) * (groups is None):
                self.notes.append(
                    f"{repeats:,} patents repeat another's text. A copy in a training fold "
                    "flatters the held-out figures: drop duplicates first."
                )

        vectorizer = TermVectorizer(n_jobs=n_jobs) if vectorizer is None else clone(vectorizer)
        self.counts = vectorizer.fit_transform(texts)
        self.terms: np.ndarray = vectorizer.get_feature_names_out()
        shared = self.counts, self._patent, self._class, self._paths, self._names
        steps = self._with_hierarchy(WEIGHTINGS[weighting]), classifier, normalize
        self._folds = [Fold(*shared, train, test, *steps) for train, test in self.splits]

    def evaluate(self, selector: Any = None) -> Outcome:
        """Try a scikit-learn feature selector. None keeps every term."""
        return next(self.evaluate_all([selector]))

    def evaluate_all(
        self, selectors: Sequence[Any], progress: str | None = None
    ) -> Iterator[Outcome]:
        """Yield the outcome of each selector. `progress` is the label of a progress bar."""
        selectors = [self._with_hierarchy(selector) for selector in selectors]
        tasks = [(fold, selector) for selector in selectors for fold in self._folds]
        results = iter(list(run_all(Fold.run, tasks, self.n_jobs, progress)))
        for _ in selectors:
            predicted, choices = np.empty_like(self._class), []
            by_fold = zip(self._folds, islice(results, len(self._folds)), strict=True)
            for fold, (choice, classes) in by_fold:
                predicted[fold.test] = classes
                choices.append(choice)
            yield self._outcome(predicted, choices)

    def leeway(self, selector: HierarchicalSelector) -> float:
        """How much the weights can matter, given the selector's other parameters.

        It is the largest share of the first fold's terms that changes when all the weight moves
        from the deepest level to another.
        """
        selector, chosen = clone(self._with_hierarchy(selector)), []
        for level in range(self.depth, 0, -1):
            chosen.append(self._folds[0].choose(selector.set_params(weights={level: 1})).terms)
        return max(len(np.setdiff1d(terms, chosen[0])) for terms in chosen) / max(len(chosen[0]), 1)

    def score(self, predictions: Iterable[Any]) -> Outcome:
        """Score labels predicted elsewhere, one for each vector. None is a zero vector."""
        position = {path: k for k, path in enumerate(self._paths)}
        classes = [
            ZERO_VECTOR if label is None else position.get(path_of(label, self.hierarchy, row))
            for row, label in enumerate(predictions)
        ]
        if len(classes) != len(self._class) or None in classes:
            raise ValueError(f"give {len(self._class)} predictions, each a label of these patents")
        return self._outcome(np.array(classes), [])

    def _make_vectors(self, patents: pd.DataFrame) -> None:
        columns = getattr(patents, "columns", ())
        if not ({"title", "abstract"} <= set(columns) and {"label", "labels"} & set(columns)):
            raise ValueError(
                "patents must be a DataFrame with the columns title, abstract, and labels or "
                "label, as load_patents and read_patents return"
            )
        if "label" in columns and (self.protocol == "held-out" or "labels" not in columns):
            y = patents["label"]
        elif self.protocol == "held-out":
            y = patents["labels"].map(lambda x: x[:1] if isinstance(x, list | np.ndarray) else x)
        else:
            y = patents["labels"]
        labels = Labels(y, self.hierarchy)
        self.patents = patents[labels.labelled]
        if missing := len(patents) - len(self.patents):
            self.notes.append(f"{missing:,} of {len(patents):,} patents have no label: left out.")
        if not 0 < len(labels.paths) <= MAX_CLASSES:
            raise ValueError(
                f"these patents have {len(labels.paths):,} distinct labels, and an experiment "
                f"takes 1 to {MAX_CLASSES:,}. tidy_patents can cut the labels at a higher level "
                "and drop rare classes"
            )
        if len(labels.paths) == 1:
            self.notes.append("There is only one class, so there is nothing to tell apart.")
        self.depth, self._paths = labels.depth, labels.paths
        self._names = pd.Series([*labels.names, None], dtype=object).to_numpy()
        pairs = labels.sets[labels.set_of[labels.labelled]].tocoo()
        self._patent, self._class = pairs.row.astype(np.intp), pairs.col.astype(np.intp)

    def _split(
        self, order: np.ndarray, folds: int, groups: str | None, random_state: int
    ) -> list[tuple[np.ndarray, np.ndarray]]:
        sizes = np.bincount(self._class)
        if (large := int(np.sum(sizes >= folds))) < 2:
            raise ValueError(
                f"too little data for a held-out figure: {folds} folds need two classes of {folds} "
                f"or more patents, and these {sizes.sum():,} patents have {large}. Cut the labels "
                "at a higher level, or use the paper protocol, which scores its training patents"
            )
        if rare := len(sizes) - large:
            self.notes.append(
                f"{rare:,} of {len(sizes):,} classes have under {folds} patents. They are kept, "
                "and lower the held-out figures: a class of one patent can never be predicted."
            )
        if groups is not None:
            check_choice("groups", groups, self.patents.columns)
        kind = StratifiedKFold if groups is None else StratifiedGroupKFold
        together = None if groups is None else self.patents[groups].to_numpy()[order]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class|The number of unique")
            splitter = kind(folds, shuffle=True, random_state=random_state)
            splits = list(splitter.split(order, self._class[order], together))
        return [(order[train], order[test]) for train, test in splits]

    def _with_hierarchy(self, estimator: Any) -> Any:
        if self.hierarchy is None or getattr(estimator, "hierarchy", True) is not None:
            return estimator
        return clone(estimator).set_params(hierarchy=self.hierarchy)

    def _outcome(self, predicted: np.ndarray, choices: list[Choice]) -> Outcome:
        covered, n = predicted != ZERO_VECTOR, len(self._paths)
        pairs, pair_of = np.unique((self._class * n + predicted)[covered], return_inverse=True)
        levels = [matching_levels(self._paths[p // n], self._paths[p % n]) for p in pairs.tolist()]
        matched = np.zeros(len(predicted), dtype=int)
        matched[covered] = np.array(levels, dtype=int)[pair_of]
        depth = np.array(list(map(len, self._paths)))[self._class]
        columns = {
            "patent": self._patent,
            "truth": pd.Series(self._names[self._class], dtype=object),
            "predicted": pd.Series(self._names[predicted], dtype=object),
            "covered": covered,
            "matched": matched,
            "correct": matched == depth,
            "credit": credits(matched, depth, self._credit) * covered,
        }
        return Outcome(pd.DataFrame(columns), choices)

"""`evaluate`: any model from texts to labels, on held-out folds."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from hfslab._parallel import run_all
from hfslab.evaluation.metrics import Credit
from hfslab.evaluation.outcome import NO_ANSWER, Outcome, judge
from hfslab.evaluation.splits import family_column, split
from hfslab.evaluation.vectors import make_vectors
from hfslab.hierarchy.labels import Hierarchy, Labels


def evaluate(
    model: Any,
    data: pd.DataFrame,
    hierarchy: Hierarchy | None = None,
    *,
    folds: int = 5,
    credit: Credit = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    keep_models: bool = False,
    progress: str | None = None,
) -> Outcome:
    """Fit a fresh copy of `model` inside each fold, and score it on the documents held out.

    Every answer is scored as the model gave it: a guess for a text with no feature left counts,
    and lowers only ``coverage``. An answer of None scores 0. A warning reports rows left out.

    Parameters
    ----------
    model : estimator
        A scikit-learn estimator or Pipeline. Its `fit` gets a list of texts and their labels, one
        each, as the table spells them.
    data : DataFrame
        With ``title`` and ``abstract``, or ``text``, and with ``label`` or ``labels``. Rows that
        share a value in a ``family`` column share a fold.
    hierarchy : str or callable, optional
        The separator between a label's levels, or a function from a label to its path. The default
        is the IPC. Steps of the model whose own ``hierarchy`` is None get this one.
    folds : int
        How many folds, stratified by label. `make_folds` gives the same ones.
    credit : sequence or callable, optional
        As in `hierarchical_accuracy`.
    random_state : int
        Seeds the folds. They do not depend on the order of the rows.
    n_jobs : int, optional
        How many joblib workers share the folds.
    keep_models : bool
        Whether the outcome keeps each fold's fitted model.
    progress : str, optional
        The label of a progress bar.

    Examples
    --------
    >>> from sklearn.feature_extraction.text import CountVectorizer
    >>> from sklearn.naive_bayes import MultinomialNB
    >>> from sklearn.pipeline import make_pipeline
    >>> data = pd.DataFrame({"text": ["a saw", "my saw", "red wool", "wet wool"]})
    >>> data["label"] = ["tool/saw", "tool/saw", "fabric/wool", "fabric/wool"]
    >>> evaluate(make_pipeline(CountVectorizer(), MultinomialNB()), data, "/", folds=2).scores()
    {'exact': 1.0, 'hierarchical': 1.0, 'any_label': 1.0, 'coverage': 1.0}
    """
    if isinstance(model, type) or not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise ValueError(
            f"model is {model!r}: give an estimator with fit and predict, such as "
            "make_pipeline(TfidfVectorizer(), LinearSVC())"
        )
    vectors = make_vectors(data, hierarchy)
    splits, notes = split(vectors, folds, family_column(data), random_state)
    if vectors.notes or notes:
        warnings.warn(" ".join([*vectors.notes, *notes]), stacklevel=2)
    model, texts = with_hierarchy(model, hierarchy), vectors.texts.to_numpy()
    tasks = [
        (model, texts[train].tolist(), vectors.labels(train), texts[test].tolist(), keep_models)
        for train, test in splits
    ]
    said, seen, models = zip(*run_all(_fit_and_predict, tasks, n_jobs, progress), strict=True)

    answers = Labels([answer for fold in said for answer in fold], hierarchy)
    chosen = answers.sets[answers.set_of]
    if np.diff(chosen.indptr).max() > 1:
        raise ValueError("the model predicted several labels for one text: it must give one")
    tested = np.concatenate([test for _, test in splits])
    predicted = np.full(len(vectors), NO_ANSWER)
    predicted[tested[answers.labelled]] = chosen.indices
    named = list(zip(answers.names, answers.paths, strict=True))
    table = judge(vectors, splits, predicted, credit, named)
    table.loc[tested[~np.concatenate(seen)], "covered"] = False
    return Outcome(table, [], list(models) if keep_models else ())


def with_hierarchy(estimator: Any, hierarchy: Hierarchy | None) -> Any:
    """The estimator, with `hierarchy` for each of its parts that takes one and has none."""
    if hierarchy is None or not hasattr(estimator, "get_params"):
        return estimator
    params = estimator.get_params()
    unset = [name for name in params if name.split("__")[-1] == "hierarchy" and not params[name]]
    return clone(estimator).set_params(**dict.fromkeys(unset, hierarchy)) if unset else estimator


def _fit_and_predict(
    model: Any, train: list[str], labels: np.ndarray, test: list[str], keep: bool
) -> tuple[list[Any], np.ndarray, Any]:
    model = clone(model, safe=False)
    model.fit(train, labels)
    answers = model.predict(test)
    answers = answers.tolist() if hasattr(answers, "tolist") else list(answers)
    if len(answers) != len(test):
        raise ValueError(f"the model gave {len(answers)} predictions for {len(test)} texts")
    return answers, _has_features(model, test), model if keep else None


def _has_features(model: Any, X: Any) -> np.ndarray:
    """Whether each row reaches the model's last step with a feature that is not zero."""
    model = getattr(model, "best_estimator_", model)
    if isinstance(model, Pipeline):
        for _, step in model.steps[:-1]:
            X = step.transform(X) if hasattr(step, "transform") else X
        return _has_features(model[-1], X)
    if sparse.issparse(X) or (getattr(X, "ndim", 1) == 2 and np.asarray(X).dtype.kind in "biuf"):
        return np.asarray((X != 0).sum(axis=1)).ravel() > 0
    return np.ones(len(X), dtype=bool)

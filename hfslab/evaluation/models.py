"""`evaluate`: any model from texts to labels, on documents that it has not seen."""

import warnings
from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from hfslab._parallel import run_all
from hfslab._types import Matrix
from hfslab._validation import check_table
from hfslab.corpus.families import family_column
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.protocol import Protocol
from hfslab.evaluation.scorer import Scorer
from hfslab.evaluation.zero_vectors import abstaining, has_features
from hfslab.hierarchy.credit import Credit
from hfslab.hierarchy.estimators import hierarchy_for, with_hierarchy
from hfslab.hierarchy.labels import Labels, holds_lists
from hfslab.hierarchy.paths import Hierarchy


def evaluate(
    model: BaseEstimator,
    data: pd.DataFrame,
    hierarchy: Hierarchy | None = None,
    *,
    folds: int = 5,
    split: str | None = None,
    credit: Credit = None,
    zero_vectors: str = "guess",
    every_label: bool = False,
    method: str = "predict",
    random_state: int = 0,
    n_jobs: int | None = None,
    keep_models: bool = False,
    progress: str | None = None,
) -> Outcome:
    """Fit a fresh copy of `model` inside each fold, and score it on the documents held out.

    One answer is scored against a document's main label, and a list of answers against all of its
    labels. An answer of None scores 0. A warning reports rows left out.

    Parameters
    ----------
    model : estimator
        A scikit-learn estimator or Pipeline, from a list of texts to labels.
    data : DataFrame
        With ``title`` and ``abstract``, or ``text``, and with ``label`` or ``labels``. Rows that
        share a value in a ``family`` column share a fold.
    hierarchy : str, tuple or callable, optional
        As in `HierarchicalSelector`. The default is the IPC for IPC symbols, and the model's own
        for other labels. Steps of the model whose own ``hierarchy`` is None get this one.
    folds, split, credit, zero_vectors, random_state
        As in `Protocol`.
    every_label : bool
        Whether `fit` gets a list of each document's labels, and not just its main one.
    method : str
        The method that answers, of the model or its last step, such as "predict_labels".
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
    if zero_vectors == "abstain" and (every_label or method != "predict"):
        raise ValueError('zero_vectors="abstain" is for one label each, and the method predict')
    columns = check_table(data)
    if hierarchy is None:
        hierarchy = hierarchy_for(model, data["label" if "label" in columns else "labels"])
    groups = family_column(data)
    protocol = Protocol(True, folds, random_state, split, groups, zero_vectors, credit)
    scorer = Scorer(data, hierarchy, protocol)
    if scorer.notes:
        warnings.warn(" ".join(scorer.notes), stacklevel=2)

    model, samples, tasks = with_hierarchy(model, hierarchy), scorer.samples, []
    for train, test in scorer.splits:
        y = [list(samples.own[i].values()) for i in train] if every_label else samples.labels(train)
        learnt, unseen = samples.texts.iloc[train].tolist(), samples.texts.iloc[test].tolist()
        tasks.append((model, learnt, y, unseen, method, zero_vectors, keep_models))
    said, seen, models = zip(*run_all(_fit_and_answer, tasks, n_jobs, progress), strict=True)

    answers = scorer.gather([_rows(fold, hierarchy) for fold in said])
    labels, covered = Labels(answers, hierarchy), scorer.gather(seen, bool)
    kept = list(models) if keep_models else ()
    if holds_lists(answers, hierarchy):
        return replace(scorer.score_lists(labels, covered), models=kept)
    first_answers = labels.first[labels.set_of_document]
    return replace(scorer.score(first_answers, covered, labels), models=kept)


def _fit_and_answer(
    model: BaseEstimator,
    train: list[str],
    y: np.ndarray | list[list[Hashable]],
    test: list[str],
    method: str,
    zero_vectors: str,
    keep: bool,
) -> tuple[np.ndarray, np.ndarray, BaseEstimator | None]:
    model = clone(model, safe=False)
    model.fit(train, y)
    last, features = _last_step(model, test)
    if zero_vectors == "abstain":
        learnt = _last_step(model, train)[1]
        answers = abstaining(partial(_fit_and_predict, last), learnt, np.asarray(y), features)
    elif hasattr(model, method):
        answers = getattr(model, method)(test)
    elif hasattr(last, method):
        answers = getattr(last, method)(features)
    else:
        raise ValueError(f"method is {method!r}, which {type(last).__name__} does not have")
    if len(answers) != len(test):
        raise ValueError(f"the model gave {len(answers)} predictions for {len(test)} texts")
    return answers, has_features(features), model if keep else None


def _fit_and_predict(step: BaseEstimator, X: Matrix, y: np.ndarray, new: Matrix) -> np.ndarray:
    return step.fit(X, y).predict(new)


def _rows(answers: np.ndarray, hierarchy: Hierarchy | None) -> list[object]:
    if getattr(answers, "ndim", 1) == 2:
        Labels(answers, hierarchy)  # refuses a 0/1 matrix, and levels taken for labels
        return list(np.asarray(answers))
    return list(answers.tolist() if hasattr(answers, "tolist") else answers)


def _last_step(model: BaseEstimator, X: Matrix | list[str]) -> tuple[BaseEstimator, Matrix]:
    """The last step of a fitted model, and what has become of `X` by the time it gets there."""
    model = getattr(model, "best_estimator_", model)
    if not isinstance(model, Pipeline):
        return model, X
    for _, step in model.steps[:-1]:
        X = step.transform(X) if hasattr(step, "transform") else X
    return _last_step(model[-1], X)

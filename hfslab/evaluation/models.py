"""`evaluate`: any model from texts to labels, on documents that it has not seen."""

import warnings
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline

from hfslab._parallel import run_all
from hfslab._types import Matrix
from hfslab._validation import check_table
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.protocol import Protocol
from hfslab.evaluation.samples import Samples
from hfslab.evaluation.scorer import Scorer
from hfslab.evaluation.suspicion import beliefs_of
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
    groups: str | None = "family",
    credit: Credit = None,
    zero_vectors: str = "guess",
    every_label: bool | None = None,
    method: str = "predict",
    random_state: int = 0,
    n_jobs: int | None = None,
    keep_models: bool = False,
    progress: str | None = None,
) -> Outcome:
    """Fit a fresh copy of `model` inside each fold, and score it on the documents held out.

    One answer is scored against a document's main label, and a list of answers against all of its
    labels. An answer of None scores 0. A warning reports families found, and rows left out.

    Parameters
    ----------
    model : estimator
        A scikit-learn estimator or Pipeline, from a list of texts to labels. One that has a
        method ``fit_table``, as `filing_model` has, is given the table's training rows instead.
    data : DataFrame
        With ``title`` and ``abstract``, or ``text``, and with ``label`` or ``labels``.
    hierarchy : str, tuple or callable, optional
        As in `HierarchicalSelector`. The default is the IPC for IPC symbols, and the model's own
        for other labels. Steps of the model whose own ``hierarchy`` is None get this one.
    folds, split, groups, credit, zero_vectors, random_state
        As in `Protocol`.
    every_label : bool, optional
        Whether the model gets a list of each document's labels, and not just its main one. By
        default only ``fit_table`` does.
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
    >>> data = pd.DataFrame({"text": ["old saw", "new saw", "red wool", "wet wool"]})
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
    protocol = Protocol(True, folds, random_state, split, groups, zero_vectors, credit)
    scorer = Scorer(data, hierarchy, protocol)
    if scorer.notes:
        warnings.warn(" ".join(scorer.notes), stacklevel=2)

    model, samples, tasks = with_hierarchy(model, hierarchy), scorer.samples, []
    for train, test in scorer.splits:
        training = _training(model, samples, train, every_label, groups)
        unseen = samples.texts.iloc[test].tolist()
        believe = partial(beliefs_of, own=[samples.own[row] for row in test], hierarchy=hierarchy)
        tasks.append((model, training, unseen, method, zero_vectors, keep_models, believe))
    results = run_all(_fit_and_answer, tasks, n_jobs, progress)
    said, seen, beliefs, models = zip(*results, strict=True)

    answers = scorer.gather([_rows(fold, hierarchy) for fold in said])
    labels, covered = Labels(answers, hierarchy), scorer.gather(seen, bool)
    kept = list(models) if keep_models else ()
    if holds_lists(answers, hierarchy):
        return replace(scorer.score_lists(labels, covered), models=kept)
    first_answers = labels.first[labels.set_of_document]
    outcome = replace(scorer.score(first_answers, covered, labels), models=kept)
    if any(fold is None for fold in beliefs):
        return outcome
    table = samples.table
    if "id" not in table:
        table = table.assign(id=np.flatnonzero(samples.is_labelled) + 1)
    in_row_order = np.argsort(np.concatenate([test for _, test in scorer.splits]))
    believed = pd.concat(beliefs).iloc[in_row_order].reset_index(drop=True)
    return replace(outcome, table=table.iloc[scorer.tested], beliefs=believed)


class _Training(NamedTuple):
    """One fold's training documents. `table` is for a model that learns from more than texts."""

    texts: list[str]
    y: np.ndarray | list[list[Hashable]]
    table: pd.DataFrame | None = None


def _training(
    model: BaseEstimator,
    samples: Samples,
    rows: np.ndarray,
    every_label: bool | None,
    groups: str | None,
) -> _Training:
    reads_tables = hasattr(model, "fit_table")
    if reads_tables:
        rows = np.sort(rows)  # as the caller has them, for their order may be that of time
    texts, main = samples.texts.iloc[rows].tolist(), samples.labels(rows)
    lists = [list(samples.own[row].values()) for row in rows]
    if not reads_tables:
        return _Training(texts, lists if every_label else main)
    table = samples.table.iloc[rows].drop(columns="label", errors="ignore")
    table["labels"] = [labels[:1] for labels in lists] if every_label is False else lists
    if groups in table.columns:
        table["family"] = table[groups]
    return _Training(texts, main, table)


def _fit_and_answer(
    model: BaseEstimator,
    training: _Training,
    test: list[str],
    method: str,
    zero_vectors: str,
    keep: bool,
    believe: Callable[[BaseEstimator, Matrix], pd.DataFrame | None],
) -> tuple[np.ndarray, np.ndarray, pd.DataFrame | None, BaseEstimator | None]:
    model = clone(model, safe=False)
    train, y, table = training
    if table is None:
        model.fit(train, y)
    else:
        model.fit_table(table)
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
    beliefs = believe(last, features) if method == "predict" else None
    return answers, has_features(features), beliefs, model if keep else None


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

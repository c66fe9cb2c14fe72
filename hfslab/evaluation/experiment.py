"""Tables of results: the paper's experiment, and a fair race between any selectors."""

import re
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from hfslab._validation import check_choice
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.significance import stars
from hfslab.evaluation.study import Study
from hfslab.selection import HierarchicalSelector, table_2


def run_experiment(
    patents: pd.DataFrame,
    k: int = 1000,
    protocol: str = "paper",
    *,
    criterion: Any = "hp-entropy",
    min_df: int = 1,
    **options: Any,
) -> pd.DataFrame:
    """Run the eleven settings of the paper's Table 2.

    `k`, `criterion` and `min_df` are as in `HierarchicalSelector`. `protocol` and the `options`,
    such as ``hierarchy``, ``classifier``, ``weighting``, ``credit`` and ``n_jobs``, are as in
    `Study`. A warning reports any patents that were left out.

    Returns
    -------
    DataFrame
        A row for each setting, from "Traditional" to "W-5". The columns ``accuracy``,
        ``hierarchical_accuracy``, ``coverage`` and ``recall`` are fractions. ``accuracy_p`` and
        ``hierarchical_accuracy_p`` compare a row with the first, by `p_value`.
    """
    study = Study(patents, protocol, **options)
    if study.notes:
        warnings.warn(" ".join(study.notes), stacklevel=2)
    settings = table_2(study.depth)
    selectors = [
        HierarchicalSelector(k, criterion=criterion, min_df=min_df, **setting)
        for setting in settings.values()
    ]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        baseline, *others = study.evaluate_all(selectors, f"11 settings, {protocol} protocol")
    # Every setting in every fold would repeat the same warning, with slightly different counts.
    for warning in {re.sub(r"\d", "", str(w.message)): w for w in caught}.values():
        warnings.warn(warning.message, stacklevel=2)
    rows = [baseline.metrics(), *(outcome.metrics(baseline) for outcome in others)]
    return pd.DataFrame(rows, index=pd.Index(settings, name="setting"))


def format_table(results: pd.DataFrame) -> pd.DataFrame:
    """The results of `run_experiment` as text, laid out like the paper's Tables 3 and 4."""

    def percent(column: str) -> list[str]:
        return ["NaN" if np.isnan(value) else f"{value:.2%}" for value in results[column]]

    def starred(column: str) -> list[str]:
        return ["" if np.isnan(p) else f"{p:.3e}{stars(p):<3}" for p in results[column]]

    columns = {
        "Acc.": percent("accuracy"),
        "P (Acc.)": starred("accuracy_p"),
        "Hie-Acc.": percent("hierarchical_accuracy"),
        "P (Hie-Acc.)": starred("hierarchical_accuracy_p"),
        "Coverage": percent("coverage"),
        "Recall": percent("recall"),
    }
    return pd.DataFrame(columns, index=list(results.index))


def compare(outcomes: Mapping[Any, Outcome], baseline: Any = None) -> pd.DataFrame:
    """Score outcomes on the same documents over *all* of them, with no answer scored 0.

    They may come from `evaluate`, from a `Study`, or from both.

    Returns
    -------
    DataFrame
        ``exact``, ``hierarchical`` and ``coverage`` as fractions. With the key of a `baseline`,
        also the ``lead`` over it in ``hierarchical``, paired vector by vector. Each ``_ci`` is half
        the width of a 95% interval over vectors. It leaves out the luck of the training set.
    """
    if baseline is not None:
        check_choice("baseline", baseline, outcomes)
    rows = {}
    for name, outcome in outcomes.items():
        vectors = outcome.vectors
        if baseline is not None and not _same_rows(vectors, outcomes[baseline].vectors):
            raise ValueError(
                f"{name!r} and {baseline!r} were scored on different rows, so they cannot be "
                "paired: evaluate both on the same table, or leave out baseline="
            )
        scores = {"exact": vectors.correct, "hierarchical": vectors.credit}
        if baseline is not None:
            scores["lead"] = vectors.credit - outcomes[baseline].vectors.credit
        row = {"coverage": vectors.covered.mean()}
        for column, values in scores.items():
            row |= {column: values.mean(), f"{column}_ci": 1.96 * values.astype(float).sem()}
        rows[name] = row
    return pd.DataFrame.from_dict(rows, orient="index")


def _same_rows(these: pd.DataFrame, those: pd.DataFrame) -> bool:
    # Not by label: a control may shuffle the labels of the very same documents.
    return these.patent.equals(those.patent)

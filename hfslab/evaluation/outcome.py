"""What came of one experiment, vector by vector."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hfslab.evaluation.metrics import Credit, credits, matching_levels, mean
from hfslab.evaluation.significance import p_value
from hfslab.evaluation.splits import Split
from hfslab.evaluation.vectors import Vectors
from hfslab.hierarchy.labels import Path
from hfslab.selection.strategies import Choice

#: In place of a class, for a vector that got no prediction.
NO_ANSWER = -1


@dataclass(frozen=True, repr=False)
class Outcome:
    """The result of `evaluate` or `Study.evaluate`.

    Attributes
    ----------
    vectors : DataFrame
        A row for each scored vector: ``patent`` (its position among the labelled rows), ``truth``,
        ``predicted`` (missing where there was no answer), ``covered``, ``matched`` (levels),
        ``correct``, ``credit``, ``any_label`` and ``fold``.
    choices : list
        From a `Study`, each fold's chosen columns as ``terms``. See `HierarchicalSelector`.
    models : list
        From ``evaluate(..., keep_models=True)``, each fold's fitted model.
    """

    vectors: pd.DataFrame
    choices: list[Choice]
    models: Sequence[Any] = ()

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {value:.1%}" for name, value in self.scores().items())
        return f"<Outcome of {len(self.vectors):,} vectors: {scores}>"

    def scores(self) -> dict[str, float]:
        """Four fractions of *all* rows.

        ``exact``: the prediction is the row's label. ``hierarchical``: the mean credit.
        ``any_label``: it is one of the row's own labels. ``coverage``: the row had a feature that
        is not zero, and got an answer.
        """
        columns = {
            "exact": "correct",
            "hierarchical": "credit",
            "any_label": "any_label",
            "coverage": "covered",
        }
        return {name: float(self.vectors[column].mean()) for name, column in columns.items()}

    def metrics(self, baseline: "Outcome | None" = None) -> dict[str, float]:
        """The paper's four metrics as fractions, and its two P-values if there is a baseline."""
        correct, credit = self._covered("correct"), self._covered("credit")
        figures = {
            "accuracy": mean(correct),
            "hierarchical_accuracy": mean(credit),
            "coverage": len(correct) / len(self.vectors),
            "recall": float(correct.sum() / len(self.vectors)),
        }
        if baseline is not None:
            figures["accuracy_p"] = p_value(correct, baseline._covered("correct"))
            figures["hierarchical_accuracy_p"] = p_value(credit, baseline._covered("credit"))
        return figures

    def _covered(self, column: str) -> np.ndarray:
        return self.vectors[column].to_numpy(dtype=float)[self.vectors["covered"].to_numpy()]


def judge(
    vectors: Vectors,
    splits: Sequence[Split],
    predicted: np.ndarray,
    credit: Credit,
    answers: Sequence[tuple[Any, Path]] | None = None,
) -> pd.DataFrame:
    """The table of an `Outcome`.

    `predicted` holds positions in `answers`, which are pairs of a label and its path. By default
    they are the vectors' own classes.
    """
    if answers is None:
        answers = list(zip(vectors.names, vectors.paths, strict=True))
    names, paths = zip(*answers, (None, ()), strict=True)  # NO_ANSWER picks the last
    classes, n = vectors.classes, len(paths)
    pairs, pair_of = np.unique(classes * n + predicted % n, return_inverse=True)
    levels = [matching_levels(vectors.paths[p // n], paths[p % n]) for p in pairs.tolist()]
    matched = np.array(levels, dtype=int)[pair_of]
    depth = np.array(list(map(len, vectors.paths)))[classes]
    guesses = zip(predicted.tolist(), vectors.documents.tolist(), strict=True)
    own = np.array([paths[guess] in vectors.own[document] for guess, document in guesses])
    fold = np.zeros(len(vectors), dtype=int)
    for number, (_, test) in enumerate(splits):
        fold[test] = number
    columns = {
        "patent": vectors.documents,
        "truth": _pick(vectors.names, classes),
        "predicted": _pick(names, predicted),
        "covered": predicted != NO_ANSWER,
        "matched": matched,
        "correct": matched == depth,
        "credit": credits(matched, depth, credit) * (predicted != NO_ANSWER),
        "any_label": own | (matched == depth),
        "fold": fold,
    }
    return pd.DataFrame(columns)


def _pick(labels: Sequence[Any], positions: np.ndarray) -> pd.Series:
    return pd.Series(pd.Series(labels, dtype=object).to_numpy()[positions], dtype=object)

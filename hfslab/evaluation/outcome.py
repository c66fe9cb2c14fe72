"""What came of one experiment, vector by vector."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hfslab.evaluation.metrics import mean
from hfslab.evaluation.significance import p_value
from hfslab.selection.strategies import Choice


@dataclass(frozen=True)
class Outcome:
    """The result of `Study.evaluate`.

    Attributes
    ----------
    vectors : DataFrame
        A row for each scored vector: ``patent`` (its position in ``study.patents``), ``truth``,
        ``predicted`` (missing for a zero vector), ``covered``, ``matched`` (levels),
        ``correct`` and ``credit``.
    choices : list
        For each fold, the chosen columns as ``terms``. See `HierarchicalSelector`'s ``choice_``.
    """

    vectors: pd.DataFrame
    choices: list[Choice]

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

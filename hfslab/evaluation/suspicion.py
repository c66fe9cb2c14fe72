"""How sure a model was of each held-out document, and the labels that it most disbelieves."""

from collections.abc import Hashable, Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator

from hfslab._types import Matrix
from hfslab.hierarchy.paths import Hierarchy, Path
from hfslab.hierarchy.tables import path_if_any

#: The most cells in a table of documents by classes.
_BATCH_CELLS = 2_000_000


def beliefs_of(
    model: BaseEstimator,
    X: Matrix,
    own: Sequence[Mapping[Path, Hashable]],
    hierarchy: Hierarchy | None,
) -> pd.DataFrame | None:
    """For each row, the likeliest class, its probability, and that of the row's `own` labels.

    Scores that are no probabilities go through a softmax, which ranks but is not calibrated. A
    model with neither gives None.
    """
    has_probabilities = hasattr(model, "predict_proba")
    classes = getattr(model, "classes_", None)
    has_scores = has_probabilities or hasattr(model, "decision_function")
    if not (has_scores and isinstance(classes, np.ndarray) and classes.ndim == 1):
        return None
    columns_under: dict[Path, list[int]] = {}
    for column, label in enumerate(classes.tolist()):
        path = path_if_any(hierarchy, label) or ()
        for end in range(1, len(path) + 1):  # a class below a label does not contradict it
            columns_under.setdefault(path[:end], []).append(column)

    X = X.tocsr() if sparse.issparse(X) else X  # type: ignore[union-attr]
    rows, size = [], max(_BATCH_CELLS // len(classes), 1)
    for start in range(0, len(own), size):
        batch = X[start : start + size]
        if has_probabilities:
            table = np.asarray(model.predict_proba(batch))
        else:
            scores = model.decision_function(batch)
            table = softmax(np.c_[-scores, scores] if scores.ndim == 1 else scores, axis=1)
        if table.shape[1:] != classes.shape:
            return None
        for probabilities, paths in zip(table, own[start : start + size], strict=True):
            mine = [column for path in paths for column in columns_under.get(path, [])]
            best = probabilities.argmax()
            of_label = probabilities[mine].sum() if mine else np.nan
            rows.append((classes[best], probabilities[best], of_label))
    return pd.DataFrame(rows, columns=["suggested", "confidence", "label_confidence"])

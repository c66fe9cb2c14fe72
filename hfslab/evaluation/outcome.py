"""What came of one experiment, vector by vector."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

from hfslab._validation import check_choice, check_positive_integer
from hfslab.evaluation.metrics import mean, nodes_of
from hfslab.evaluation.protocol import Protocol
from hfslab.evaluation.significance import p_value
from hfslab.hierarchy.paths import Path
from hfslab.selection.strategies import ChosenTerms
from hfslab.text import texts_of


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
    protocol : Protocol
        The rules under which it was scored.
    documents : DataFrame
        For each row of `vectors`, the document's ``id``, ``text_hash`` and ``family``, a number.
    paths, separator
        Each label's path, and what joins the levels of a label, if anything does.
    table, beliefs : DataFrame
        From `evaluate`, each row's document, and what the model believed: see `suspects`.
    """

    vectors: pd.DataFrame
    protocol: Protocol
    documents: pd.DataFrame
    paths: Mapping[Hashable, Path]
    separator: str | None
    choices: Sequence[ChosenTerms] = ()
    models: Sequence[BaseEstimator] = ()
    table: pd.DataFrame | None = None
    beliefs: pd.DataFrame | None = None

    def __repr__(self) -> str:
        scores = ", ".join(f"{name} {value:.1%}" for name, value in self.scores().items())
        where = "" if self.protocol.held_out else ", scored on the training patents"
        return f"<Outcome of {len(self.vectors):,} vectors{where}: {scores}>"

    def scores(self) -> dict[str, float]:
        """Four fractions of *all* rows.

        ``exact``: the prediction is the row's label. ``hierarchical``: the mean credit.
        ``any_label``: it is one of the row's own labels. ``coverage``: the row had a feature that
        is not zero, and got an answer.

        A list of answers is exact if it is all of the row's labels. Its credit is the F1 of the
        nodes on its paths against those on theirs.
        """
        means = self.vectors[["correct", "credit", "any_label", "covered"]].mean().tolist()
        return dict(zip(["exact", "hierarchical", "any_label", "coverage"], means, strict=True))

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

    def report(self, level: int | None = None) -> pd.DataFrame:
        """``precision``, ``recall``, ``f1`` and ``support`` of each label, or class of a level.

        A class has a row if it is a truth or an answer. A share of nothing counts as 0.
        """
        classes, true, said = self._indicators(level, ancestors=level is not None)
        figures = precision_recall_fscore_support(true, said, zero_division=0)
        report = pd.DataFrame(
            np.transpose(figures), columns=["precision", "recall", "f1", "support"]
        )
        names = pd.Index(self._names(classes, level), name="class", tupleize_cols=False)
        return report[: len(classes)].astype({"support": int}).set_axis(names)

    def f1(self, level: int | None = None) -> dict[str, float]:
        """``micro`` and ``macro``-F1 over every node but the root, or over one level's classes.

        A label counts for each node on its path. The nodes are those of the truths and answers.
        """
        classes, true, said = self._indicators(level)
        figures = {}
        for average in ("micro", "macro"):
            figures[average] = precision_recall_fscore_support(
                true, said, labels=np.arange(len(classes)), average=average, zero_division=0
            )[2]
        return figures

    def suspects(self, n: int = 20) -> pd.DataFrame:
        """The `n` documents whose label is likeliest to be wrong, for a person to read.

        They are those for which the held-out model most preferred another class to the label. A
        label that the fold had no example of is not doubted, since the model could not know it.

        Returns
        -------
        DataFrame
            Under the table's own index: ``id`` (or the row's number from 1), ``text``, ``label``,
            ``suggested``, its ``confidence``, and ``label_confidence``. A model that gives only
            scores ranks the documents well, but its confidences are not calibrated.
        """
        n = check_positive_integer("n", n)
        if self.table is None or self.beliefs is None:
            raise ValueError(
                "suspects needs an outcome of evaluate, for a model that gives one answer each and "
                "has predict_proba or decision_function, as filing_model() has"
            )
        about = {"id": self.table["id"].array, "text": texts_of(self.table).array}
        found = pd.DataFrame(about | {"label": self.vectors.truth}).join(self.beliefs)
        folds_of_label = self.vectors.fold.groupby(self.vectors.truth.map(self.paths.get))
        is_cross_validated = self.vectors.fold.nunique() > 1
        was_learnt = folds_of_label.transform("nunique") > 1 if is_cross_validated else True
        lead = (found.confidence - found.label_confidence).where(was_learnt & self.vectors.covered)
        rows = lead[lead > 0].nlargest(n).index
        return found.loc[rows].set_axis(self.table.index[rows])

    def _covered(self, column: str) -> np.ndarray:
        return self.vectors[column].to_numpy(dtype=float)[self.vectors["covered"].to_numpy()]

    def _paths_in(self, column: str) -> list[list[Path]]:
        """The paths of each row's truths, or of its answers."""
        rows = (item if isinstance(item, list) else [item] for item in self.vectors[column])
        return [[self.paths[label] for label in row if label is not None] for row in rows]

    def _indicators(
        self, level: int | None = None, ancestors: bool = True
    ) -> tuple[list[Path], sparse.csr_matrix, sparse.csr_matrix]:
        """Classes, and the 0/1 matrices of rows by classes for the truths and for the answers."""
        paths = self._paths_in("truth") + self._paths_in("predicted")
        rows = [nodes_of(row) if ancestors else set(row) for row in paths]
        if level is not None:
            check_choice("level", level, sorted(set(map(len, set().union(*rows)))))
            rows = [{node for node in row if len(node) == level} for row in rows]
        classes = sorted(set().union(*rows), key=repr)
        # The spare column keeps scikit-learn from taking a single class for a binary target.
        matrix = MultiLabelBinarizer(classes=[*classes, ()], sparse_output=True).fit_transform(rows)
        return classes, matrix[: len(self.vectors)], matrix[len(self.vectors) :]

    def _names(self, classes: list[Path], level: int | None) -> list[Hashable]:
        if level is None:
            label_of = {path: label for label, path in reversed(dict(self.paths).items())}
            return [label_of[path] for path in classes]
        last = [path[-1] for path in classes]
        if self.separator is None and len(set(last)) == len(last):
            return last
        return [(self.separator or "/").join(map(str, path)) for path in classes]

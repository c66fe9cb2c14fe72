"""The steps that `evaluate` and `Study` share: split the rows, answer, and mark the answers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hfslab.corpus.families import families_of
from hfslab.evaluation.metrics import matching_levels, nodes_of
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.protocol import Protocol
from hfslab.evaluation.samples import Samples
from hfslab.hierarchy.credit import credit_table
from hfslab.hierarchy.labels import Labels
from hfslab.hierarchy.paths import Hierarchy, Path, separator_of

#: In place of a class, for a sample that got no prediction.
NO_ANSWER = -1


class Exam:
    """Documents under a protocol. `tested` holds the samples that its `splits` test, in order."""

    def __init__(self, data: pd.DataFrame, hierarchy: Hierarchy | None, protocol: Protocol):
        self.hierarchy, self.protocol = hierarchy, protocol
        self.samples = samples = Samples(data, hierarchy, pairs=not protocol.held_out)
        self._credit = credit_table(protocol.credit, list(map(len, samples.paths)))
        self.splits, notes = protocol.divide(samples)
        self.notes = samples.notes + notes
        tests = [test for _, test in self.splits]
        self._in_row_order = np.argsort(np.concatenate(tests))
        self.tested = np.concatenate(tests)[self._in_row_order]
        self._fold = self.gather([[fold] * len(test) for fold, test in enumerate(tests)], int)
        self._rows = samples.documents[self.tested]
        about = {
            "id": samples.table["id"].to_numpy() if "id" in samples.table else None,
            "text_hash": pd.util.hash_array(samples.texts.to_numpy(dtype=object)),
            "family": families_of(samples.table, protocol.groups or "family"),
        }
        self._documents = pd.DataFrame(about).iloc[self._rows].reset_index(drop=True)

    def gather(self, by_fold: Sequence[Any], dtype: type = object) -> np.ndarray:
        """Each fold's results for its test samples, as one array in the order of `tested`."""
        arrays = [pd.Series(results, dtype=dtype).to_numpy() for results in by_fold]
        return np.concatenate(arrays)[self._in_row_order]

    def mark(
        self, predicted: np.ndarray, covered: np.ndarray, among: Labels | Samples, **kept: Any
    ) -> Outcome:
        """Mark one answer for each tested sample: a position `among` some labels, or NO_ANSWER."""
        samples, classes = self.samples, self.samples.classes[self.tested]
        names, paths = [*among.names, None], [*among.paths, ()]  # NO_ANSWER picks the last
        answered, n = predicted != NO_ANSWER, len(paths)
        # Few (truth, answer) pairs are distinct, so each is marked once.
        pairs, pair_of = np.unique(classes * n + predicted % n, return_inverse=True)
        marks = []
        for pair in pairs.tolist():
            truth, answer = samples.paths[pair // n], paths[pair % n]
            marks.append((matching_levels(truth, answer), len(truth), truth == answer))
        matched, depth, correct = np.array(marks)[pair_of].T
        guesses = zip(predicted.tolist(), self._rows.tolist(), strict=True)
        columns = {
            "truth": pd.Series(samples.names, dtype=object).iloc[classes].reset_index(drop=True),
            "predicted": pd.Series(names, dtype=object).iloc[predicted].reset_index(drop=True),
            "covered": covered & answered,
            "matched": matched,
            "correct": correct.astype(bool),
            "credit": self._credit[depth, matched] * answered,
            "any_label": [paths[guess] in samples.own[row] for guess, row in guesses],
        }
        known = dict(zip(samples.names + among.names, samples.paths + among.paths, strict=True))
        return self._outcome(columns, known, **kept)

    def mark_lists(self, answers: Labels, covered: np.ndarray, **kept: Any) -> Outcome:
        """Mark a list of answers for each tested document against all of its labels."""
        if self.protocol.credit is not None:
            raise ValueError("credit= is for one answer each, and this model gave lists of labels")
        known = dict(zip(answers.names, answers.paths, strict=True))
        given, marks = answers.sets[answers.set_of_document].tolil().rows, []
        for row, positions, has_features in zip(self._rows, given, covered, strict=True):
            own, said = self.samples.own[row], {answers.paths[k] for k in positions}
            known |= {label: path for path, label in own.items()}
            true_nodes, said_nodes = nodes_of(own), nodes_of(said)
            shared = true_nodes & said_nodes
            mark = {
                "truth": list(own.values()),
                "predicted": [answers.names[k] for k in positions],
                "covered": has_features and bool(said),
                "matched": max(map(len, shared), default=0),
                "correct": said == own.keys(),
                "credit": 2 * len(shared) / (len(true_nodes) + len(said_nodes)),
                "any_label": not said.isdisjoint(own),
            }
            marks.append(mark)
        return self._outcome(dict(pd.DataFrame(marks)), known, **kept)

    def _outcome(self, columns: dict[str, Any], paths: dict[Any, Path], **kept: Any) -> Outcome:
        return Outcome(
            pd.DataFrame({"patent": self._rows, **columns, "fold": self._fold}),
            **{"choices": [], **kept},
            protocol=self.protocol,
            documents=self._documents,
            paths=paths,
            separator=separator_of(self.hierarchy),
        )


def has_features(X: Any) -> np.ndarray:
    """Whether each row has a feature that is not zero. Rows that are not numbers all count."""
    if sparse.issparse(X) or (getattr(X, "ndim", 1) == 2 and np.asarray(X).dtype.kind in "biuf"):
        return np.asarray((X != 0).sum(axis=1)).ravel() > 0
    return np.ones(len(X), dtype=bool)


def abstaining(
    classify: Callable[[Any, np.ndarray, Any], Any], train: Any, labels: np.ndarray, test: Any
) -> np.ndarray:
    """``classify(train, labels, test)`` without the zero vectors, whose answer is None."""
    learn, ask = has_features(train), has_features(test)
    answers = np.full(len(ask), None)
    if learn.any() and ask.any():
        if len(set(labels[learn])) == 1:
            answers[ask] = labels[learn][:1]
        else:
            answers[ask] = classify(train[learn], labels[learn], test[ask])
    return answers

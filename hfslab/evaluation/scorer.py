"""The steps that `evaluate` and `Study` share: split the documents, and score the answers."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd

from hfslab.evaluation.metrics import matching_levels, nodes_of
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.protocol import Protocol
from hfslab.evaluation.samples import Samples
from hfslab.hierarchy.credit import credit_table
from hfslab.hierarchy.labels import Labels
from hfslab.hierarchy.paths import Hierarchy, Path, separator_of

#: In place of a class, for a sample that got no prediction.
NO_ANSWER = -1


class Scorer:
    """Documents under a protocol. `tested` holds the samples that its `splits` test, in order."""

    def __init__(self, data: pd.DataFrame, hierarchy: Hierarchy | None, protocol: Protocol):
        self.hierarchy, self.protocol = hierarchy, protocol
        self.samples = samples = Samples(data, hierarchy, pairs=not protocol.held_out)
        self._credit = credit_table(protocol.credit, list(map(len, samples.paths)))
        self.splits, families, notes = protocol.divide(samples)
        self.notes = samples.notes + notes
        tests = [test for _, test in self.splits]
        self._in_row_order = np.argsort(np.concatenate(tests))
        self.tested = np.concatenate(tests)[self._in_row_order]
        self._fold = self.gather([[fold] * len(test) for fold, test in enumerate(tests)], int)
        self._rows = samples.documents[self.tested]
        about = {
            "id": samples.table["id"].to_numpy() if "id" in samples.table else None,
            "text_hash": pd.util.hash_array(samples.texts.to_numpy(dtype=object)),
            "family": families,
        }
        self._documents = pd.DataFrame(about).iloc[self._rows].reset_index(drop=True)

    def gather(self, by_fold: Iterable[Sequence[object]], dtype: type = object) -> np.ndarray:
        """Each fold's results for its test samples, as one array in the order of `tested`."""
        arrays = [pd.Series(results, dtype=dtype).to_numpy() for results in by_fold]
        return np.concatenate(arrays)[self._in_row_order]

    def score(self, predicted: np.ndarray, covered: np.ndarray, among: Labels | Samples) -> Outcome:
        """Score one answer for each tested sample: a position `among` some labels, or NO_ANSWER."""
        samples, classes = self.samples, self.samples.classes[self.tested]
        names, paths = [*among.names, None], [*among.paths, ()]  # NO_ANSWER picks the last
        answered = predicted != NO_ANSWER
        matched, depth, correct = _compare_paths(classes, samples.paths, predicted, paths)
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
        path_of_label = zip(samples.names + among.names, samples.paths + among.paths, strict=True)
        return self._outcome(columns, dict(path_of_label))

    def score_lists(self, answers: Labels, covered: np.ndarray) -> Outcome:
        """Score a list of answers for each tested document against all of its labels."""
        if self.protocol.credit is not None:
            raise ValueError("credit= is for one answer each, and this model gave lists of labels")
        path_of_label = dict(zip(answers.names, answers.paths, strict=True))
        given = answers.sets[answers.set_of_document].tolil().rows
        rows = []
        for row, positions, has_features in zip(self._rows, given, covered, strict=True):
            own, said = self.samples.own[row], {answers.paths[k] for k in positions}
            path_of_label |= {label: path for path, label in own.items()}
            true_nodes, said_nodes = nodes_of(own), nodes_of(said)
            shared = true_nodes & said_nodes
            scored = {
                "truth": list(own.values()),
                "predicted": [answers.names[k] for k in positions],
                "covered": has_features and bool(said),
                "matched": max(map(len, shared), default=0),
                "correct": said == own.keys(),
                "credit": 2 * len(shared) / (len(true_nodes) + len(said_nodes)),
                "any_label": not said.isdisjoint(own),
            }
            rows.append(scored)
        return self._outcome(dict(pd.DataFrame(rows)), path_of_label)

    def _outcome(self, columns: dict[str, object], paths: dict[Hashable, Path]) -> Outcome:
        return Outcome(
            pd.DataFrame({"patent": self._rows, **columns, "fold": self._fold}),
            protocol=self.protocol,
            documents=self._documents,
            paths=paths,
            separator=separator_of(self.hierarchy),
        )


def _compare_paths(
    truths: np.ndarray, true_paths: list[Path], answers: np.ndarray, answer_paths: list[Path]
) -> np.ndarray:
    """Three rows: the levels that match, those of the truth, and whether the answer is right.

    Few pairs of a truth and an answer are distinct, so each is compared once, for a slider's sake.
    """
    n = len(answer_paths)
    pairs, pair_of_sample = np.unique(truths * n + answers % n, return_inverse=True)
    compared = []
    for pair in pairs.tolist():
        truth, answer = true_paths[pair // n], answer_paths[pair % n]
        compared.append((matching_levels(truth, answer), len(truth), truth == answer))
    return np.array(compared)[pair_of_sample].T

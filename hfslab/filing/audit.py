"""What to know of a table before trusting a model of it. Every figure is on held-out families."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from hfslab.evaluation import Outcome, evaluate, margin
from hfslab.filing.model import WordVectorizer, filing_model
from hfslab.filing.promise import Promise, promise_from
from hfslab.hierarchy import IPC, Hierarchy, Taxonomy
from hfslab.hierarchy.paths import Path, separator_of
from hfslab.text import texts_of

_TERMS = 6
#: A term tells of a branch only if so many of its families have it.
_FEWEST_FAMILIES = 2


@dataclass(frozen=True)
class Audit:
    """The Filer's recipe on five folds of a table, and the tables that follow from it."""

    outcome: Outcome
    hierarchy: Hierarchy | None
    notes: list[str]

    @classmethod
    def of(cls, data: pd.DataFrame, hierarchy: Hierarchy | None, language: str | None) -> Self:
        """Train and test five times, with a progress bar."""
        model = filing_model(language=language, decision="probability")
        rows = data.reset_index(drop=True)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            outcome = evaluate(model, rows, hierarchy, progress="Testing")
        notes = [*data.attrs.get("notes", []), *(str(warning.message) for warning in caught)]
        return cls(outcome, hierarchy, list(dict.fromkeys(notes)))

    @property
    def paths(self) -> list[Path]:
        """The path of each document's main label."""
        return [self.outcome.paths[label] for label in self.outcome.vectors.truth]

    def name(self, path: Path) -> str:
        """What to call a class, with its title if it has one."""
        if isinstance(self.hierarchy, Taxonomy):
            each = self.hierarchy.classes[path]
            return each.symbol if each.name in each.symbol else f"{each.symbol} {each.name}"
        if self.hierarchy is None:
            return f"{path[-1]} {IPC.parse(str(path[-1]), cpc=True).title}"
        between = separator_of(self.hierarchy)
        return between.join(map(str, path)) if between else str(path[-1])

    def sizes(self) -> dict[Path, int]:
        """The documents at or under each class. A taxonomy's classes are there even with none."""
        sizes = dict.fromkeys(getattr(self.hierarchy, "classes", []), 0)
        for path in self.paths:
            for end in range(1, len(path) + 1):
                sizes[path[:end]] = sizes.get(path[:end], 0) + 1
        return sizes

    def families(self) -> pd.DataFrame:
        """Those of more than one document, the largest first."""
        rows = self.outcome.documents.assign(
            label=self.outcome.vectors.truth.astype(str), text=texts_of(self._table).to_numpy()
        )
        found = rows.groupby("family").agg(
            documents=("text", "size"), labels=("label", "nunique"), example=("text", "first")
        )
        return found[found.documents > 1].sort_values("documents", ascending=False, kind="stable")

    def by_level(self) -> pd.DataFrame:
        """Accuracy, with its margin, beside that of always naming the level's largest class."""
        paths, rows = pd.Series(self.paths), []
        for level in range(1, paths.map(len).max() + 1):
            reach = (paths.map(len) >= level).to_numpy()
            sizes = paths[reach].str[:level].value_counts()
            right = (self.outcome.vectors.matched[reach] >= level).to_numpy(dtype=float)
            chance = margin(right, self.outcome.documents.family[reach].to_numpy())
            rows.append(
                (level, len(sizes), len(right), right.mean(), chance, sizes.max() / len(right))
            )
        columns = ["level", "classes", "documents", "accuracy", "margin", "baseline"]
        return pd.DataFrame(rows, columns=columns)

    def calibration(self) -> pd.DataFrame:
        """The share that is right, among the answers of each tenth of confidence."""
        answers = self._answers()
        bands = answers.groupby(np.minimum(answers.confidence * 10, 9).astype(int))
        return bands.mean().assign(documents=bands.size())

    def precision_curve(self) -> pd.DataFrame:
        """The precision of the surest answers, as more and more are filed."""
        answers = self._answers().sort_values("confidence", ascending=False)
        n_filed = np.arange(1, len(answers) + 1)
        precision = answers.right.cumsum().to_numpy() / n_filed
        return pd.DataFrame({"share": n_filed / len(answers), "precision": precision})

    def promise(self, precision: float) -> Promise:
        """About what a model of the whole table can promise, at the deepest level."""
        answers, families = self._answers(), self.outcome.documents.family.to_numpy()
        confidence, right = answers.confidence.to_numpy(), answers.right.to_numpy()
        return promise_from(confidence, right, families, precision)

    def confusions(self) -> pd.DataFrame:
        """The pairs of a label and a wrong answer, the commonest first."""
        wrong = self.outcome.vectors[~self.outcome.vectors.any_label]
        names = {label: self.name(path) for label, path in self.outcome.paths.items()}
        pairs = pd.DataFrame(
            {"label": wrong.truth.map(names), "answer": wrong.predicted.map(names)}
        )
        return pairs.value_counts().rename("documents").reset_index()

    def suspects(self) -> pd.DataFrame:
        """The doubtful labels, the likeliest to be wrong first, once for each family."""
        found = self.outcome.suspects(len(self._table))
        families = self.outcome.documents.family.set_axis(self._table.index)
        return found[~found.assign(family=families).duplicated(["family", "label"])]

    def telling_terms(self) -> dict[Path, list[str]]:
        """For each class, the terms that weigh more in its documents than in its siblings'."""
        vectorizer = WordVectorizer(titles=False)
        # One document speaks for each family, or a large family's words would be its class's.
        is_first = ~pd.DataFrame({"a": self.outcome.documents.family, "b": self.paths}).duplicated()
        X = vectorizer.fit_transform(texts_of(self._table)[is_first.to_numpy()])
        terms = vectorizer.get_feature_names_out()
        is_whole = np.array([not term.startswith("~") for term in terms])
        members: dict[Path, list[int]] = {}
        for row, path in enumerate(pd.Series(self.paths)[is_first]):
            for end in range(len(path) + 1):
                members.setdefault(path[:end], []).append(row)
        totals = {path: _column_sums(X[rows]) for path, rows in members.items()}
        found = {}
        for path, rows in members.items():
            n_others = len(members[path[:-1]]) - len(rows)
            if path and n_others:
                columns, n_with = np.unique(X[rows].indices, return_counts=True)
                columns = columns[(n_with >= _FEWEST_FAMILIES) & is_whole[columns]]
                own, of_all = totals[path][columns], totals[path[:-1]][columns]
                lead = own / len(rows) - (of_all - own) / n_others
                found[path] = terms[lead[lead > 0].nlargest(_TERMS).index].tolist()
        return found

    @property
    def _table(self) -> pd.DataFrame:
        assert self.outcome.table is not None
        return self.outcome.table

    def _answers(self) -> pd.DataFrame:
        assert self.outcome.beliefs is not None
        return self.outcome.beliefs[["confidence"]].assign(right=self.outcome.vectors.correct)


def _column_sums(X: sparse.csr_array) -> pd.Series:
    return pd.Series(X.data).groupby(X.indices).sum()

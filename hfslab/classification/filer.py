"""From a text to the classes that it belongs in, with titles, confidence and reasons."""

import hashlib
import os
import pathlib
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd

from hfslab._parallel import progress
from hfslab._validation import check_table, check_texts
from hfslab._writing import whole_file
from hfslab.classification import saving
from hfslab.classification.classifier import TreeClassifier, check_confidence
from hfslab.classification.scope import Scope
from hfslab.classification.tree import Suggestion
from hfslab.classification.words import Words, opening_of, spellings
from hfslab.corpus import load_patents
from hfslab.hierarchy import IPC
from hfslab.hierarchy.ipc import LEVEL_NAMES
from hfslab.hierarchy.labels import Path, each_row
from hfslab.text import cache, texts_of

COLUMNS = {
    "row": int,
    "rank": "Int64",
    "level": "Int64",
    "symbol": object,
    "confidence": float,
    "title": object,
    "reasons": object,
    "note": object,
}
CANNOT_TELL = "I cannot tell"
_REASONS = 5
_BATCH = 100
_HERE = pathlib.Path(__file__).parent


class Filer:
    """Files texts in the IPC, or in a tree of your own. Get one from `builtin`, `train` or `load`.

    Attributes
    ----------
    classifier : TreeClassifier
        The fitted classifier. `vectors` makes its input.
    """

    def __init__(self, words: Words, scope: Scope, classifier: TreeClassifier) -> None:
        self._words, self._scope, self.classifier = words, scope, classifier

    @classmethod
    def builtin(cls) -> Self:
        """The model of all the built-in patents. The first call trains it, and caches it."""
        code = b"".join(map(pathlib.Path.read_bytes, sorted(_HERE.glob("*.py"))))
        key = hashlib.sha256(code).hexdigest()[:32]
        with suppress(ValueError):
            return cls(*saving.from_arrays(cache.load_arrays("filer", key) or {}, "the cache"))
        patents = load_patents("all")
        filer = cls.train(patents.iloc[patents.id.astype(int).argsort()], drift=True)
        cache.save_arrays("filer", key, **filer._arrays())
        return filer

    @classmethod
    def train(cls, data: pd.DataFrame, hierarchy: str | None = None, **settings: Any) -> Self:
        """Learn from a table, as `load_patents`, `read_patents` and `read_documents` give.

        `hierarchy` is the separator between a label's levels, or None for the IPC. `settings` go
        to `TreeClassifier`. Rows with one ``family``, or else with one title, count as a family.
        """
        if not (hierarchy is None or isinstance(hierarchy, str)):
            raise ValueError(
                "a Filer's hierarchy is a separator such as '/', or None for the IPC: join each "
                "label's path with one, or use TreeClassifier, which takes any function"
            )
        labels = _labels(data)
        classifier = TreeClassifier(hierarchy=hierarchy, verbose=len(data) >= 2000)
        classifier.set_params(**settings)
        texts = texts_of(data).tolist()
        words, vectors = Words.learn(texts, "Reading" if classifier.verbose else None)
        titles = [(opening_of(text) or text).casefold() for text in texts]
        classifier.fit(vectors, labels, pd.factorize(pd.Series(data.get("family", titles)))[0])
        if len(classifier.classes_) < 2:
            raise ValueError("these documents all have one label, so there is nothing to learn")
        return cls(words, Scope.learn(texts), classifier)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a file that `save` wrote. No code in it is run, and a damaged one is refused."""
        return cls(*saving.from_arrays(saving.read_arrays(path), path))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file, which appears whole or not at all."""
        with whole_file(path) as file:
            np.savez(file, **self._arrays())  # type: ignore[arg-type]

    def suggest(
        self,
        texts: str | Iterable[str] | pd.DataFrame,
        n: int = 3,
        *,
        level: int | None = None,
        confidence: float = 0.5,
        screen: bool = True,
    ) -> pd.DataFrame:
        """The `n` best classes for a text, for each of several, or for each row of a table.

        They are of the deepest level at which the best has this `confidence`, unless you name a
        `level`. A text that is out of scope, or too unclear even for the top level, gets one row
        with no symbol, and a note that says why. With ``screen=False``, no text is out of scope.

        Returns
        -------
        DataFrame
            ``row`` (the text's position), ``rank``, ``level``, ``symbol``, ``confidence``,
            ``title``, ``reasons`` (the words that spoke for it most) and ``note``.
        """
        check_confidence(confidence)
        texts, found = _texts(texts), []
        for start in progress(range(0, len(texts), _BATCH), "Filing" if texts[_BATCH:] else None):
            vectors = self.vectors(texts[start : start + _BATCH])
            for row, (leaves, best) in enumerate(self.classifier._suggestions(vectors, n, level)):
                text, vector = texts[start + row], vectors[row : row + 1]
                if objection := screen and self._objection(text, vector):
                    answers = [_no_answer(objection)]
                else:
                    answers = self._answers(text, vector, leaves, best, level, confidence)
                found += [{"row": start + row, **answer} for answer in answers]
        columns = {name: [answer.get(name) for answer in found] for name in COLUMNS}
        return pd.DataFrame({name: pd.array(columns[name], kind) for name, kind in COLUMNS.items()})

    def vectors(self, texts: str | Iterable[str] | pd.DataFrame) -> Any:
        """The texts as the classifier sees them: TF-IDF of words and pairs of words."""
        return self._words.vectors(_texts(texts))

    def explain(self, text: str, path: Path) -> pd.Series:
        """How strongly each term of a text speaks for the class with this path, strongest first."""
        strengths = self.classifier.explain(self.vectors(text), path, self._words.terms)
        return strengths.rename(spellings(text))

    def describe(self, path: Path) -> tuple[str, str]:
        """The symbol of the class with this path, and its title if it is in the IPC."""
        if separator := self.classifier.hierarchy:
            return str(separator).join(map(str, path)), ""
        symbols = [IPC.parse(str(name), cpc=True) for name in reversed(path)]
        if symbols[0].title:
            return str(symbols[0]), symbols[0].title
        # The CPC divides many of the IPC's groups more finely, and both gain symbols every year.
        above = next((f"Under {s}: {s.title}" for s in symbols if s.title), "")
        return str(symbols[0]), f"(Not in the 2020 IPC.) {above}".strip()

    def objection(self, text: str) -> str:
        """Why the text is nothing that this model can file, or "" if it is."""
        return self._objection(text, self.vectors(text))

    def _objection(self, text: str, vector: Any) -> str:
        return self._scope.objection(text) or ("" if vector.nnz else "it has no term that I know")

    def _answers(
        self,
        text: str,
        vector: Any,
        leaves: np.ndarray,
        best: list[Suggestion],
        level: int | None,
        confidence: float,
    ) -> list[dict[str, Any]]:
        """The rows for one text, from the classifier's suggestions for it."""
        note = ""
        if level is None:
            sure = [each for each in best if each.rank == 1 and each.probability >= confidence]
            if not sure:
                return [_no_answer(f"no {self._name(1)} is {confidence:.0%} likely")]
            level, path = sure[-1].level, sure[-1].path
            if len(path) == level < self.classifier.depth_:
                note = f"{self.describe(path)[0]}, but {CANNOT_TELL} the {self._name(level + 1)}"
        best, answers = [each for each in best if each.level == level], []
        written, terms = spellings(text), self._words.terms[vector.indices]
        classes = [self.classifier.tree_.under(each.path) for each in best]
        explained = self.classifier.cascade_.strengths(vector, leaves, classes)
        for (_, rank, path, probability), strengths in zip(best, explained, strict=True):
            strongest = np.argsort(-strengths, kind="stable")[:_REASONS]
            reasons = ", ".join(written[terms[i]] for i in strongest if strengths[i] > 0)
            symbol, title = self.describe(path)
            cells = rank, len(path), symbol, probability, title, reasons, note * (rank == 1)
            answers.append(dict(zip(list(COLUMNS)[1:], cells, strict=True)))
        return answers

    def _name(self, level: int) -> str:
        return f"class at level {level}" if self.classifier.hierarchy else LEVEL_NAMES[level]

    def _arrays(self) -> dict[str, np.ndarray]:
        return saving.to_arrays(self._words, self._scope, self.classifier)


def as_percent(confidence: float) -> str:
    """A confidence in whole percent, which never claims certainty.

    >>> as_percent(0.816), as_percent(0.999), as_percent(0.001)
    ('82%', '>99%', '<1%')
    """
    return {"100%": ">99%", "0%": "<1%"}.get(text := f"{confidence:.0%}", text)


def _no_answer(why: str) -> dict[str, Any]:
    return {"symbol": "", "title": "", "reasons": "", "note": f"{CANNOT_TELL}: {why}"}


def _labels(data: pd.DataFrame) -> list[list[Any]]:
    """Each row's labels, with its ``label`` first."""
    check_table(data)
    columns = [data[name] for name in ("label", "labels") if name in data]
    each = [each_row(column, None) for column in columns]
    return [list(dict.fromkeys(chain(*labels))) for labels in zip(*each, strict=True)]


def _texts(texts: str | Iterable[str] | pd.DataFrame) -> list[str]:
    if isinstance(texts, pd.DataFrame):
        texts = texts_of(texts)
    return check_texts([texts] if isinstance(texts, str) else texts)

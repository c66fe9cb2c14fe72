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
from hfslab.classification.words import Words, opening_of, spellings
from hfslab.corpus import load_patents
from hfslab.hierarchy import IPC
from hfslab.hierarchy.ipc import LEVEL_NAMES
from hfslab.hierarchy.labels import Path, each_row
from hfslab.text import cache, texts_of

COLUMNS = ["row", "rank", "level", "symbol", "confidence", "title", "reasons", "note"]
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
    ) -> pd.DataFrame:
        """The `n` best classes for a text, for each of several, or for each row of a table.

        They are of the deepest level at which the best has this `confidence`, unless you name a
        `level`. A text that is out of scope, or too unclear even for the top level, gets one row
        with no symbol, and a note that says why.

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
            for row, best in self.classifier.suggest(vectors, n, level).groupby("row"):
                answers = self._answers(texts[start + row], vectors[[row]], best, level, confidence)
                found += [{"row": start + row, **answer} for answer in answers]
        table = pd.DataFrame(found, columns=COLUMNS)
        return table.astype({"rank": "Int64", "level": "Int64", "confidence": float})

    def vectors(self, texts: str | Iterable[str] | pd.DataFrame) -> Any:
        """The texts as the classifier sees them: TF-IDF of words and pairs of words."""
        return self._words.vectors(_texts(texts))

    def explain(self, text: str, path: Path) -> pd.Series:
        """How strongly each term of a text speaks for the class with this path, strongest first."""
        return self._explain(self.vectors(text), path, spellings(text))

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
        unknown = not self.vectors(text).nnz
        return self._scope.objection(text) or "it has no term that I know" * unknown

    def _answers(
        self, text: str, vector: Any, best: pd.DataFrame, level: int | None, confidence: float
    ) -> list[dict[str, Any]]:
        if objection := self.objection(text):
            return [_no_answer(objection)]
        note = ""
        if level is None:
            sure = best[best.probability >= confidence]
            if sure.empty:
                return [_no_answer(f"no {self._name(1)} is {confidence:.0%} likely")]
            deepest = sure[sure.level == sure.level.max()]
            level, path = int(deepest.level.iloc[0]), deepest.path.iloc[0]
            if len(path) == level < self.classifier.depth_:
                note = f"{self.describe(path)[0]}, but {CANNOT_TELL} the {self._name(level + 1)}"
        answers, written = [], spellings(text)
        for _, _, rank, path, probability in best[best.level == level].itertuples(index=False):
            strengths = self._explain(vector, path, written)
            reasons = ", ".join(strengths[strengths > 0].index[:_REASONS])
            symbol, title = self.describe(path)
            cells = rank, len(path), symbol, probability, title, reasons, note * (rank == 1)
            answers.append(dict(zip(COLUMNS[1:], cells, strict=True)))
        return answers

    def _explain(self, vector: Any, path: Path, written: dict[str, str]) -> pd.Series:
        return self.classifier.explain(vector, path, self._words.terms).rename(written)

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

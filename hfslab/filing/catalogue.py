"""What a `Filer` remembers of its training documents, to show the ones that resemble a text."""

import textwrap
from collections.abc import Hashable
from typing import NamedTuple, Self

import pandas as pd

from hfslab.text import texts_of

#: A document with no title is known by the start of its text.
_TITLE_LENGTH = 100
_LABELS_SHOWN = 3


class Catalogue(NamedTuple):
    """Three lists, with an item for each row of the training table."""

    ids: list[str]
    titles: list[str]
    labels: list[list[Hashable]]

    @classmethod
    def of(cls, data: pd.DataFrame, labels: list[list[Hashable]]) -> Self:
        """A table without ids has its rows numbered from 1."""
        ids = data["id"].fillna("") if "id" in data else range(1, len(data) + 1)
        given = data["title"].fillna("").astype(str) if "title" in data else [""] * len(data)
        titles = [title or _start(text) for title, text in zip(given, texts_of(data), strict=True)]
        return cls(list(map(str, ids)), titles, labels)

    def table(self, similarities: pd.Series) -> pd.DataFrame:
        """The documents in these rows."""
        found = []
        for row, similarity in similarities.items():
            found.append((self.ids[row], self.titles[row], list(self.labels[row]), similarity))
        return pd.DataFrame(found, columns=["id", "title", "labels", "similarity"])


def listed(labels: list[Hashable]) -> str:
    """A document's first few labels, for display.

    >>> listed(["a", "b"]), listed(["a", "b", "c", "d", "e"])
    ('a; b', 'a; b; c and 2 more')
    """
    shown = "; ".join(map(str, labels[:_LABELS_SHOWN]))
    n_more = len(labels) - _LABELS_SHOWN
    return f"{shown} and {n_more} more" if n_more > 0 else shown


def _start(text: str) -> str:
    text = text.removeprefix(". ")  # what a blank title leaves
    words = textwrap.shorten(text[: 2 * _TITLE_LENGTH], _TITLE_LENGTH, placeholder="...")
    return text[:_TITLE_LENGTH] if words == "..." else words  # not every script has spaces

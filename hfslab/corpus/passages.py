"""Texts that share a passage: an excerpt, a quotation, or one body under different boilerplate."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d

from hfslab.corpus.near_copies import linked

#: A passage is so many words in a row, without stop words: about two lines of prose.
_WORDS = 12
#: One that more texts have is boilerplate.
_MOST_TEXTS = 10


def shared_passages(texts: Iterable[list[str]]) -> np.ndarray:
    """A number for each text's list of words. Texts with a rare passage in common share one."""
    passages = [_passages_of(words) for words in texts]
    text_of = np.repeat(np.arange(len(passages)), list(map(len, passages)))
    passage_of, distinct = pd.factorize(np.concatenate(passages))
    found = pd.DataFrame({"passage": passage_of, "text": text_of})
    n_texts_with = np.bincount(found.drop_duplicates().passage, minlength=len(distinct))[passage_of]

    # A passage that runs from boilerplate into a text's own first word is rare, but shows nothing.
    places = np.arange(len(text_of)) + _WORDS * text_of  # with a gap between two texts
    is_boilerplate = np.zeros(len(text_of) + _WORDS * len(passages), dtype=bool)
    is_boilerplate[places] = n_texts_with > _MOST_TEXTS
    touches_it = maximum_filter1d(is_boilerplate, size=2 * _WORDS - 1, mode="constant")[places]
    shared = found[(n_texts_with > 1) & ~touches_it]
    first_text = shared.groupby("passage").text.transform("first")
    return linked(len(passages), shared.text.to_numpy(), first_text.to_numpy())


def _passages_of(words: list[str]) -> np.ndarray:
    """A hash of the passage that starts at each word."""
    starts = range(len(words) - _WORDS + 1)
    return np.array(
        [hash(tuple(words[start : start + _WORDS])) for start in starts], dtype=np.int64
    )

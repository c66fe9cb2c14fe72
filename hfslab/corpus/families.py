"""Families: documents so alike that one, seen in training, gives away the label of another.

One invention is granted several times in nearly the same words, and each review of a product opens
with its name. Whatever holds documents out keeps a family together, by `families_of`.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer

from hfslab.corpus.near_copies import linked, near_copies
from hfslab.corpus.passages import shared_passages
from hfslab.text import texts_of
from hfslab.text.tokens import ENGLISH, Tokeniser, is_long_enough, is_unspaced

_WORDS = Tokeniser(r"\w+", punctuation="(?!)")  # which nothing matches
_SENTENCE_END = re.compile(r"[.!?।]\s|[。！？\n]")
#: So few texts can be a family, whatever share of the table they are.
_FEW = 10
#: A word in two thirds of the texts is boilerplate, and one in over a tenth names no one thing.
_BOILERPLATE, _COMMON = 2 / 3, 1 / 10
#: What over a fifth of the texts have in common is a kind of text, which new ones will be too.
_KIND = 1 / 5
#: An opening is so many words, or characters of a script without spaces, from a text's start.
_OPENING_WORDS, _OPENING_CHARACTERS, _START = 3, 6, 2000


def families_of(data: pd.DataFrame, column: str = "family", *, guess: bool = True) -> np.ndarray:
    """A number for each row of a table, which only the members of its family share.

    Rows with one value in `column` are a family. For rows with a blank there, or without such a
    column, `find_families` finds the relatives. With ``guess=False`` each of those stands alone.

    >>> families_of(pd.DataFrame({"family": ["b", "", "b", None, "a"]})).tolist()
    [1, 2, 1, 3, 0]
    """
    names = data[column] if column in data.columns else pd.Series(None, range(len(data)), object)
    named, is_blank = family_numbers(names), _without_blanks(names).isna().to_numpy()
    if not (guess and is_blank.any() and {"title", "abstract", "text"} & set(data.columns)):
        return named
    found = find_families(data).to_numpy()
    of_blank_rows = np.where(np.isin(found, found[is_blank]), found, np.nan)
    joined = _joined(named, family_numbers(of_blank_rows))
    return joined if joined.max() < named.max() else named


def describe_found(data: pd.DataFrame, families: np.ndarray, column: str = "family") -> str:
    """A line on the relatives among `families` that the table did not name, or "" if none."""
    named = families_of(data, column, guess=False)
    has_grown = np.bincount(families)[families] > np.bincount(named)[named]
    sizes = np.unique(families[has_grown], return_counts=True)[1]
    if not len(sizes):
        return ""
    return (
        f"{sizes.sum():,} of {len(families):,} texts are near-copies of others, or open alike "
        f"(families: {len(sizes):,}, the largest of {sizes.max():,})."
    )


def family_numbers(values: ArrayLike) -> np.ndarray:
    """The rule of `families_of`, for values that are in no table, such as ``groups=``."""
    numbers, named = pd.factorize(_without_blanks(pd.Series(values)), sort=True)
    alone = numbers < 0
    numbers[alone] = len(named) + np.arange(alone.sum())
    return numbers


def find_families(patents: pd.DataFrame, similarity: float = 0.6) -> pd.Series:
    """Number the rows of a table, so that the members of a family share a number.

    Two texts are relatives if the cosine of their sublinear TF-IDF vectors is above `similarity`,
    or if they have one title or one abstract, in any letter case. In a column ``text``, they also
    are if they share a long passage, or open with the same three words that are not common. A
    relative's relative is in the family too. This is a guess, not a record of priority claims.

    Boilerplate joins nothing. Words that most texts have do not count, nor does an opening that
    over a fifth of them share. A family of that size is searched again, for closer copies only.

    Examples
    --------
    >>> titles = ["Door lock", "DOOR LOCK", "Laser"]
    >>> find_families(pd.DataFrame({"title": titles, "abstract": ["Key", "Bolt", "Beam"]})).tolist()
    [0, 0, 1]
    """
    if not 0 < similarity < 1:
        raise ValueError(f"similarity is {similarity!r}: it must lie between 0 and 1")
    if not (texts := texts_of(patents).tolist()):
        return pd.Series(index=patents.index, name="family", dtype=int)
    counts, common = _count_words(texts)
    vectors = sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))
    too_many = max(_KIND * len(texts), _FEW)
    bodies = _bodies(patents, texts)
    alike = [_alike(bodies, too_many), _alike(_titles(patents), too_many)]
    passages = np.arange(len(texts))
    if "abstract" not in patents:  # strangers' abstracts are full of the same stock phrases
        alike.append(_alike([_first_telling_words(body, common) for body in bodies], too_many))
        passages = shared_passages(map(_words, bodies))
    copies = _alike(texts)
    del texts, bodies, counts  # to make room
    family = _joined(copies, near_copies(vectors, similarity), passages, *alike)

    # Loose likenesses can chain a whole subject together. So the texts of a family that is too
    # large are searched again, for ever closer copies, and at last for exact ones.
    for closeness in (*np.linspace(similarity, 1, 4, endpoint=False), np.inf):
        if len(rows := np.flatnonzero(np.bincount(family)[family] > too_many)):
            kept = [sign[rows] for sign in alike if closeness < 1]
            parts = _joined(copies[rows], near_copies(vectors[rows], closeness), *kept)
            family[rows] = family.max() + 1 + parts
    return pd.Series(pd.factorize(family)[0], index=patents.index, name="family")


def _without_blanks(names: pd.Series) -> pd.Series:
    return names.mask(names.astype(str).str.strip() == "")


def _alike(texts: list[str], too_many: float = np.inf) -> np.ndarray:
    """A number that texts share if they differ only in case or spacing, unless too many do."""
    plain = (" ".join(text.casefold().split()).strip(". ") for text in texts)
    hashes = pd.Series([hash(text) if text else None for text in plain], dtype="Int64")
    is_boilerplate = hashes.map(hashes.value_counts()).fillna(0) > too_many
    return family_numbers(hashes.mask(is_boilerplate))


def _titles(table: pd.DataFrame) -> list[str]:
    return table["title"].fillna("").astype(str).tolist() if "title" in table else [""] * len(table)


def _bodies(table: pd.DataFrame, texts: list[str]) -> list[str]:
    pairs = zip(_titles(table), texts, strict=True)
    return [text.removeprefix(title).removeprefix(". ") for title, text in pairs]


def _words(text: str) -> list[str]:
    words = _WORDS.split(text.lower(), ENGLISH)
    return [word for word in words if word not in ENGLISH_STOP_WORDS]


def _long_words(text: str) -> list[str]:
    return list(filter(is_long_enough, _words(text)))


def _count_words(texts: Sequence[str]) -> tuple[sparse.csr_matrix, set[str]]:
    """The counts without boilerplate, and the words that are too common to name one thing."""
    counter = CountVectorizer(analyzer=_long_words)
    # The last text only keeps the table from having no columns, which scikit-learn refuses.
    counts = counter.fit_transform([*texts, "nothing_at_all"])[:-1]
    n_texts_with = counts.getnnz(axis=0)
    is_common = n_texts_with > max(_COMMON * len(texts), _FEW)
    is_boilerplate = n_texts_with > max(_BOILERPLATE * len(texts), _FEW)
    return counts[:, ~is_boilerplate], set(counter.get_feature_names_out()[is_common])


def _first_telling_words(text: str, common: set[str]) -> str:
    for sentence in _SENTENCE_END.split(text[:_START]):
        words = [word for word in _words(sentence) if word not in common]
        if any(map(is_long_enough, words)):
            length = _OPENING_CHARACTERS if is_unspaced(words[0]) else _OPENING_WORDS
            return " ".join(words[:length])
    return ""


def _joined(*numberings: np.ndarray) -> np.ndarray:
    """One numbering, in which rows share a number if they do in any of these."""
    n = len(numberings[0])
    firsts = []
    for numbers in numberings:
        _, first_row, of_row = np.unique(numbers, return_index=True, return_inverse=True)
        firsts.append(first_row[of_row])
    return linked(n, np.tile(np.arange(n), len(numberings)), np.concatenate(firsts))

"""Whether a text is of the kind that a model learnt from.

A classifier shares all its probability among its classes, even for a recipe or a poem. So the
text's words are looked at first: are they in the model's language and, if that is English, are they
more at home in the training texts than in everyday English?
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from hfslab.filing.words import tokens_of
from hfslab.text.languages import is_english, reads_as
from hfslab.text.tokens import without_marks

#: So many texts tell the common words well enough.
_SAMPLE = 20_000
#: The most of the training texts themselves that may be turned away as not at home.
_TURNED_AWAY = 0.001
#: Plain words about a chair or a kettle are more at home in everyday English. Of the texts in
#: benchmarks/screen_texts.toml that set this, gadgets reached -1.3, and stories and news -2.0.
_TOLERANCE = 1.5
#: Words such as "you" take a description further still from the style of patents.
_FOR_PLAIN_STYLE = 0.5
#: So many words are a sentence, which needs the commonest words of its language.
_SENTENCE = 8


class Scope(NamedTuple):
    """The words of the training texts, and how far a new text may stray from them."""

    #: For each word, the log of how much commoner it is in training than in everyday English.
    at_home: dict[str, float]
    known: frozenset[str]
    least_at_home: float
    commonest: list[str]

    @classmethod
    def learn(cls, texts: Sequence[str], language: str) -> Self:
        """Note the texts' words. In English, compare them with TextBlob's spelling list."""
        from textblob.en import spelling

        sample = [texts[row] for row in range(0, len(texts), -(-len(texts) // _SAMPLE))]
        ours: Counter[str] = Counter()
        for text in sample:
            ours.update(_words(text, language))
        commonest = [word for word, _ in ours.most_common(6) if len(word) > 1][:3]
        if not is_english(language):
            return cls({}, frozenset(ours), 0, commonest)
        english = dict(spelling.items())
        # A word that one side lacks counts as half an occurrence in the smaller of the two.
        floor = 0.5 / max(min(ours.total(), everyday := sum(english.values())), 1)
        words, total = sorted({*ours, *english}), max(ours.total(), 1)
        shares = np.array([(ours[word] / total, english.get(word, 0) / everyday) for word in words])
        ratios = np.log((shares[:, 0] + floor) / (shares[:, 1] + floor))
        scope = cls(dict(zip(words, ratios.tolist(), strict=True)), frozenset(ours), 0, commonest)
        own = [scope._at_home(found) for text in sample[::4] if (found := _words(text, language))]
        return scope._replace(least_at_home=float(np.quantile([0, *own], _TURNED_AWAY)))

    def objection(self, text: str, language: str) -> str:
        """Why the text is out of scope, or "" if it is not."""
        if not (words := _words(text, language)):
            return "the text has no words"
        # Related languages share many technical words, so half is not always enough.
        suspect = len(words) >= _SENTENCE and set(words).isdisjoint(self.commonest)
        needed = len(words) * (0.8 if suspect else 0.5)
        if sum(word in self.known for word in words) < needed and not reads_as(text, language):
            return "many of its words are new to me, so it may be in another language"
        if self._at_home(words) < min(self.least_at_home, -_TOLERANCE):
            return "it does not read like the texts that I learnt from"
        return ""

    def _at_home(self, words: list[str]) -> float:
        """The lower of two means: for what the text is about, and for how it is written."""
        telling = [word for word in words if len(word) > 1 and word not in ENGLISH_STOP_WORDS]
        return min(self._mean(telling), self._mean(words) + _FOR_PLAIN_STYLE)

    def _mean(self, words: list[str]) -> float:
        return sum(self.at_home.get(word, 0) for word in words) / max(len(words), 1)


def _words(text: str, language: str) -> list[str]:
    tokens = tokens_of(text.casefold(), language)
    return [token for token in tokens if without_marks(token).isalpha()]

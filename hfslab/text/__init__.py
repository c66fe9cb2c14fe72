"""From texts to features."""

from hfslab.text.sentences import SentenceVectorizer
from hfslab.text.terms import lemmatize, split_sentences, tag
from hfslab.text.vectorizer import TermVectorizer, texts_of

__all__ = [
    "SentenceVectorizer",
    "TermVectorizer",
    "lemmatize",
    "split_sentences",
    "tag",
    "texts_of",
]

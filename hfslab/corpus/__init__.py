"""Patents, and the terms in them."""

from hfslab.corpus.builtin import load_patents
from hfslab.corpus.exports import read_patents
from hfslab.corpus.saving import save_table
from hfslab.corpus.terms import lemmatize, split_sentences, tag
from hfslab.corpus.tidy import tidy_patents
from hfslab.corpus.vectorizer import TermVectorizer, texts_of

__all__ = [
    "TermVectorizer",
    "lemmatize",
    "load_patents",
    "read_patents",
    "save_table",
    "split_sentences",
    "tag",
    "texts_of",
    "tidy_patents",
]

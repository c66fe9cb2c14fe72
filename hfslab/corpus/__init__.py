"""The built-in patents. The other names, and modules, are re-exports for older programs."""

from hfslab.corpus.builtin import load_patents
from hfslab.exports import read_patents, save_table, tidy_patents
from hfslab.text import TermVectorizer, lemmatize, split_sentences, tag, texts_of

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

"""The built-in patents, and families. The rest is re-exported for older programs."""

from hfslab.corpus.builtin import grant_years, load_patents
from hfslab.corpus.families import families_of, find_families
from hfslab.exports import read_patents, save_table, tidy_patents
from hfslab.text import TermVectorizer, lemmatize, split_sentences, tag, texts_of

__all__ = [
    "TermVectorizer",
    "families_of",
    "find_families",
    "lemmatize",
    "grant_years",
    "load_patents",
    "read_patents",
    "save_table",
    "split_sentences",
    "tag",
    "texts_of",
    "tidy_patents",
]

"""The built-in patents and their families, with the few helpers that lessons use on them."""

from hfslab.corpus.builtin import grant_years, load_patents
from hfslab.corpus.families import families_of, find_families
from hfslab.exports import save_table
from hfslab.text import lemmatize, split_sentences, tag, texts_of

__all__ = [
    "families_of",
    "find_families",
    "grant_years",
    "lemmatize",
    "load_patents",
    "save_table",
    "split_sentences",
    "tag",
    "texts_of",
]

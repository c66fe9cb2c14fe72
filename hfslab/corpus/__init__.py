"""Patents, and the terms in them."""

from hfslab.corpus.builtin import load_patents
from hfslab.corpus.terms import lemmatize, split_sentences, tag
from hfslab.corpus.vectorizer import TermVectorizer, texts_of

__all__ = ["TermVectorizer", "lemmatize", "load_patents", "split_sentences", "tag", "texts_of"]

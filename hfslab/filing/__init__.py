"""From a text to its classes: the tree classifier, with titles, reasons and a file format."""

from hfslab.filing.filer import Filer
from hfslab.filing.model import WordVectorizer, filing_model

__all__ = ["Filer", "WordVectorizer", "filing_model"]

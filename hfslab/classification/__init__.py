"""Filing documents in a tree of classes."""

from hfslab.classification.classifier import TreeClassifier
from hfslab.classification.filer import Filer

__all__ = ["Filer", "TreeClassifier"]

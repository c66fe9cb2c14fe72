"""Filing documents in a tree of classes."""

from hfslab.classification.classifier import TreeClassifier

__all__ = ["TreeClassifier"]

"""The tree classifier: an estimator for any features and any hierarchy."""

from hfslab.classification.classifier import TreeClassifier

__all__ = ["TreeClassifier"]

"""The tree classifier: an estimator for any features and any hierarchy."""

from typing import TYPE_CHECKING

from hfslab.classification.classifier import TreeClassifier

if TYPE_CHECKING:
    from hfslab.filing import Filer

__all__ = ["Filer", "TreeClassifier"]


def __getattr__(name: str) -> type:
    """An older path to `hfslab.filing.Filer`, loaded on first use since it imports this package."""
    if name != "Filer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from hfslab.filing import Filer

    return Filer

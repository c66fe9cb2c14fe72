"""Feature selection for documents with hierarchical labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hfslab.corpus import load_patents
from hfslab.evaluation import evaluate, hierarchical_accuracy, run_experiment
from hfslab.exports import read_patents, tidy_patents
from hfslab.hierarchy import IPC
from hfslab.selection import GreedySelector, HierarchicalSelector, TermGroups, hp_entropy
from hfslab.text import SentenceVectorizer, TermVectorizer
from hfslab.weighting import TficfTransformer

if TYPE_CHECKING:
    from hfslab.views import Explorer

__all__ = [
    "IPC",
    "Explorer",
    "GreedySelector",
    "HierarchicalSelector",
    "SentenceVectorizer",
    "TermGroups",
    "TermVectorizer",
    "TficfTransformer",
    "evaluate",
    "hierarchical_accuracy",
    "hp_entropy",
    "load_patents",
    "read_patents",
    "run_experiment",
    "tidy_patents",
]


# Loaded on first use, so that a script pays for no library that it does not need.
_LAZY = {
    "Explorer": "views",
    "TreeClassifier": "classification",
    "read_documents": "exports",
}


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(import_module(f"hfslab.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'hfslab' has no attribute {name!r}")

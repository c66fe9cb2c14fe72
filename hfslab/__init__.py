"""Feature selection for documents with hierarchical labels."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hfslab.corpus import TermVectorizer, load_patents, read_patents, tidy_patents
from hfslab.evaluation import hierarchical_accuracy, run_experiment
from hfslab.hierarchy import IPC
from hfslab.selection import GreedySelector, HierarchicalSelector, hp_entropy
from hfslab.weighting import TficfTransformer

if TYPE_CHECKING:
    from hfslab.views import Explorer

__all__ = [
    "IPC",
    "Explorer",
    "GreedySelector",
    "HierarchicalSelector",
    "TermVectorizer",
    "TficfTransformer",
    "hierarchical_accuracy",
    "hp_entropy",
    "load_patents",
    "read_patents",
    "run_experiment",
    "tidy_patents",
]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that a script pays for no widget or plotting library.
    if name == "Explorer":
        return import_module("hfslab.views").Explorer
    raise AttributeError(f"module 'hfslab' has no attribute {name!r}")

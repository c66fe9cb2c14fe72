"""Feature selection for documents with hierarchical labels.

The package is written to be read. Each part uses only those before it, so read in this order:

1. ``hierarchy/``: from a label, such as an IPC symbol, to its path in the tree.
2. ``text/``: from a text to its terms.
3. ``selection/``: ``counts.py``, then ``criteria.py`` (the paper's equation 2), ``strategies.py``,
   and ``hierarchical.py``, which joins the three.
4. ``weighting.py``: TFICF.
5. ``evaluation/``: ``metrics.py``, ``protocol.py``, then `evaluate` in ``models.py``. The paper's
   own experiment is in ``study.py`` and ``fold.py``.

Past the paper, ``classification/`` has the tree classifier, ``filing/`` puts it to work on texts,
and ``related/`` has four other methods. ``corpus/`` and ``exports/`` load data. ``views/``,
``exercises/``, ``teach/`` and ``cli/`` run the course, and hold none of its subject.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from hfslab import _stored

if TYPE_CHECKING:
    from hfslab.classification import TreeClassifier
    from hfslab.corpus import load_patents
    from hfslab.evaluation import evaluate, hierarchical_accuracy, run_experiment
    from hfslab.exports import read_documents, read_patents, read_taxonomy, tidy_patents
    from hfslab.hierarchy import IPC
    from hfslab.selection import GreedySelector, HierarchicalSelector, TermGroups, hp_entropy
    from hfslab.text import SentenceVectorizer, TermVectorizer
    from hfslab.views import Explorer
    from hfslab.weighting import TficfTransformer

__all__ = [
    "IPC",
    "Explorer",
    "GreedySelector",
    "HierarchicalSelector",
    "SentenceVectorizer",
    "TermGroups",
    "TermVectorizer",
    "TficfTransformer",
    "TreeClassifier",
    "evaluate",
    "hierarchical_accuracy",
    "hp_entropy",
    "load_patents",
    "read_documents",
    "read_patents",
    "read_taxonomy",
    "run_experiment",
    "tidy_patents",
]

# Loaded on first use, so that a script pays for no library that it does not need, and so that the
# command is running, and can answer Ctrl-C, before the slow imports begin.
_LAZY = {
    "classification": ["TreeClassifier"],
    "corpus": ["load_patents"],
    "evaluation": ["evaluate", "hierarchical_accuracy", "run_experiment"],
    "exports": ["read_documents", "read_patents", "read_taxonomy", "tidy_patents"],
    "hierarchy": ["IPC"],
    "selection": ["GreedySelector", "HierarchicalSelector", "TermGroups", "hp_entropy"],
    "text": ["SentenceVectorizer", "TermVectorizer"],
    "views": ["Explorer"],
    "weighting": ["TficfTransformer"],
}

_stored.make_importable()


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(f"hfslab.{module}"), name)
    if name.isidentifier() and not name.startswith("_") and find_spec(f"hfslab.{name}"):
        return import_module(f"hfslab.{name}")
    raise AttributeError(f"module 'hfslab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

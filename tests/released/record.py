"""Record a release for test_released.py. Run it with that release of hfslab on the path.

Usage: python tests/released/record.py tests/released/COMMIT
"""

import inspect
import json
import pickle
import pkgutil
import re
import sys
from importlib import import_module
from pathlib import Path

import nbformat
from sklearn.pipeline import make_pipeline

import hfslab
from hfslab import GreedySelector, HierarchicalSelector, TermVectorizer, TficfTransformer, related
from hfslab.course.editions import lesson_sources, solved
from hfslab.hierarchy import flat

INTERNAL = re.compile(r"\._|\.(views|exercises|course)\.|\.fold$")
TEXTS = [
    "A battery anode holds lithium. The anode is thin.",
    "A battery cathode and a separator.",
    "Lithium cells cool a battery pack.",
    "An antenna sends packets to a base station.",
    "A base station assigns a radio channel.",
    "Packets cross a radio network to an antenna.",
]
LABELS = ["H01M 4/13", "H01M 4/13", "H01M 10/05", "H04W 4/02", "H04W 72/04", "H04W 4/02"]


def lessons(folder):
    """The code cells of each lesson, with the answers filled in."""
    for source in lesson_sources():
        notebook = solved(source)
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
        nbformat.write(notebook, folder / f"{source.stem}.ipynb")


def estimators(folder):
    """Fitted estimators, each with its input, a method, and what that returned."""
    X = TermVectorizer().fit_transform(TEXTS)
    selector = HierarchicalSelector(4, strategy="proportional", weights={5: 1, 3: 1})
    cases = {
        "terms": (TermVectorizer(stop_words=["base"]), TEXTS, "transform"),
        "selector": (selector, X, "transform"),
        "flat": (HierarchicalSelector(3, criterion="chi2", hierarchy=flat), X, "transform"),
        "spread": (HierarchicalSelector(3, criterion=related.CLASS_SPREAD), X, "transform"),
        "greedy": (GreedySelector(3), X, "transform"),
        "tficf": (TficfTransformer(tf="max"), X, "transform"),
        "cloud": (related.CloudClassifier(15), X, "predict"),
        "compression": (related.CompressionVectorizer(2, random_state=0), TEXTS, "transform"),
        "map": (related.ViewpointMap(random_state=0), X, "predict"),
        "pipeline": (make_pipeline(TermVectorizer(), GreedySelector(3)), TEXTS, "transform"),
    }
    saved = {
        name: (model.fit(data, LABELS), data, LABELS, method, getattr(model, method)(data))
        for name, (model, data, method) in cases.items()
    }
    (folder / "estimators.pickle").write_bytes(pickle.dumps(saved, protocol=5))


def names(folder):
    """Each module's public functions and classes, with their parameters."""
    found = {}
    inside = [module.name for module in pkgutil.walk_packages(hfslab.__path__, "hfslab.")]
    for module in [
        import_module(name) for name in ["hfslab", *inside] if not INTERNAL.search(name)
    ]:
        own = [n for n, v in vars(module).items() if inspect.getmodule(v) is module and n[0] != "_"]
        for name in getattr(module, "__all__", own):
            value = getattr(module, name)
            takes = list(inspect.signature(value).parameters) if _is_code(value) else []
            found[f"{module.__name__}:{name}"] = " ".join(takes)
    (folder / "names.json").write_text(json.dumps(found, indent=0) + "\n", encoding="utf-8")


def _is_code(value):
    return inspect.isfunction(value) or (inspect.isclass(value) and "hfslab" in value.__module__)


if __name__ == "__main__":
    for record in (lessons, estimators, names):
        record(Path(sys.argv[1]))

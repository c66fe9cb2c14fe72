"""Record a release for test_released.py. Run it with that release of hfslab on the path.

Usage: python tests/released/record.py tests/released/COMMIT
"""

import inspect
import json
import pickle
import pkgutil
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import nbformat
import pandas as pd
from nbgrader.api import Gradebook
from sklearn.pipeline import make_pipeline

import hfslab
from hfslab import (
    GreedySelector,
    HierarchicalSelector,
    SentenceVectorizer,
    TermGroups,
    TermVectorizer,
    TficfTransformer,
    TreeClassifier,
    load_patents,
    related,
)
from hfslab.classification import Filer
from hfslab.cli import main
from hfslab.hierarchy import flat

TEXTS = [
    "A battery anode holds lithium. The anode is thin.",
    "A battery cathode and a separator.",
    "Lithium cells cool a battery pack.",
    "An antenna sends packets to a base station.",
    "A base station assigns a radio channel.",
    "Packets cross a radio network to an antenna.",
]
LABELS = ["H01M 4/13", "H01M 4/13", "H01M 10/05", "H04W 4/02", "H04W 72/04", "H04W 4/02"]
CREDIT_TABLE = """def credit_table(classes):
    paths = np.array([IPC.parse(label).path for label in classes])
    return (paths[:, None] == paths).mean(axis=2) ** {credit_power}"""


def lessons(folder):
    """The code cells of each lesson, primer and project, with the answers filled in."""
    with tempfile.TemporaryDirectory() as solved:
        main(["solutions", solved])
        for path in Path(solved).rglob("*.ipynb"):
            notebook = nbformat.read(path, 4)
            notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
            target = folder / path.relative_to(solved)
            if notebook.cells:
                target.parent.mkdir(exist_ok=True)
                nbformat.write(notebook, target)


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
        "groups": (TermGroups(k=2), X, "transform"),
        "technical": (TermVectorizer(recipe="technical"), TEXTS, "transform"),
        "tree": (TreeClassifier(), X, "predict_proba"),
        "sentences": (SentenceVectorizer(), TEXTS, "transform"),
    }
    saved = {
        name: (model.fit(data, LABELS), data, LABELS, method, getattr(model, method)(data))
        for name, (model, data, method) in cases.items()
    }
    (folder / "estimators.pickle").write_bytes(pickle.dumps(saved, protocol=5))


def model(folder):
    """A small saved Filer, and what it suggested."""
    patents = load_patents("exp1")
    patents = patents[patents.label.isin(sorted(set(patents.label))[::10])]
    filer = Filer.train(patents.groupby("label").head(12))
    filer.save(folder / "model.npz")
    suggestions = filer.suggest(TEXTS, level=3, screen=False)
    suggestions.insert(0, "text", [TEXTS[row] for row in suggestions.row])
    suggestions.to_csv(folder / "model.csv", index=False)


def course(folder):
    """A graded course in which one student has done one step, and a person has given a mark."""
    with tempfile.TemporaryDirectory() as scratch:
        term, students = Path(scratch, "term"), Path(scratch, "class.csv")
        pd.DataFrame({"id": ["ann"], "last_name": ["Ash"]}).to_csv(students, index=False)
        main(["graded", str(term), "--students", str(students), "--secret", "recorded"])
        handed_in = shutil.copytree(term / "handouts/ann/project5", term / "submitted/ann/project5")
        variant = json.loads((term / "register.json").read_bytes())["papers"]["project5"]["ann"]
        (path,) = handed_in.iterdir()
        notebook = nbformat.read(path, 4)
        notebook.cells = [c for c in notebook.cells if "evaluate(" not in c.source]
        (cell,) = [c for c in notebook.cells if c.metadata.get("exercise") == "P5.1"]
        cell.source = CREDIT_TABLE.format(**variant["variant"])
        nbformat.write(notebook, path)

        subprocess.run(["nbgrader", "autograde", "project5"], cwd=term, check=True)
        with Gradebook(f"sqlite:///{term}/gradebook.db", "hfslab") as gradebook:
            place = "exercise-P5-8", path.stem, "project5", "ann"
            gradebook.find_grade(*place).manual_score = 2.5
            gradebook.find_comment(*place).manual_comment = "Say how many you tried."
            gradebook.db.commit()
            grades = gradebook.find_submission("project5", "ann").notebooks[0].grades
            marks = {grade.name: grade.score for grade in grades}
        (folder / "marks.json").write_text(json.dumps(marks, indent=0, sort_keys=True) + "\n")
        shutil.rmtree(term / "autograded")  # its tracebacks name this computer's folders
        shutil.make_archive(folder / "course", "zip", term)


def names(folder):
    """What each package exports, and each such class's public methods, with their parameters."""
    parts = [f"hfslab.{part.name}" for part in pkgutil.iter_modules(hfslab.__path__)]
    found = {}
    for module in map(import_module, ["hfslab", *parts]):
        for name in getattr(module, "__all__", []):
            value = getattr(module, name)
            found[f"{module.__name__}:{name}"] = _parameters(value)
            if not _is_ours(value):
                continue
            home = f"{value.__module__}:{value.__qualname__}"
            found[home] = _parameters(value)
            for attribute, member in inspect.getmembers(value):
                if not attribute.startswith("_") and _is_ours(getattr(member, "fget", member)):
                    found[f"{home}.{attribute}"] = _parameters(member)
    (folder / "names.json").write_text(json.dumps(found, indent=0) + "\n", encoding="utf-8")


def _is_ours(value):
    return callable(value) and str(getattr(value, "__module__", "")).startswith("hfslab")


def _parameters(value):
    return " ".join(inspect.signature(value).parameters) if _is_ours(value) else ""


if __name__ == "__main__":
    for record in (names, lessons, estimators, model, course):
        record(Path(sys.argv[1]))

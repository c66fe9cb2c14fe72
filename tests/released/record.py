"""Record a release for test_released.py. Run it with that release of hfslab on the path.

Usage: python tests/released/record.py tests/released/COMMIT [PART ...]

It uses only names that the docs show, so that it runs on any release that has the part.
"""

import pickle
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
import pandas as pd
from sklearn.pipeline import make_pipeline

from hfslab import (
    GreedySelector,
    HierarchicalSelector,
    SentenceVectorizer,
    TermGroups,
    TermVectorizer,
    TficfTransformer,
    TreeClassifier,
    hp_entropy,
    load_patents,
    related,
)
from hfslab.cli import main
from hfslab.corpus import lemmatize, tag
from hfslab.filing import Filer
from hfslab.hierarchy import flat, ipc_path

TEXTS = [
    "A battery anode holds lithium. The anode is thin.",
    "A battery cathode and a separator.",
    "Lithium cells cool a battery pack.",
    "An antenna sends packets to a base station.",
    "A base station assigns a radio channel.",
    "Packets cross a radio network to an antenna.",
]
LABELS = ["H01M 4/13", "H01M 4/13", "H01M 10/05", "H04W 4/02", "H04W 72/04", "H04W 4/02"]
#: Texts in which a change to the tokeniser would show.
OTHER_TEXTS = [
    "Die Frau kauft Reis für das Jahr.",
    "किसान टमाटर उगाता है।",
    "电池的阳极含有锂。",
    "A cafe\u0301 holds 3 lithium_ion cells.",
]
WRITTEN = """question,id,name,points,comment
P1.10,ann,,9.5,"Say how many you tried, and why."
P1.2,ann,,2,A slip of the pen
total,bob,,0,Nothing came.
"""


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
        "own steps": (TermVectorizer(tagger=tag, lemmatizer=lemmatize), TEXTS, "transform"),
        "functions": (
            HierarchicalSelector(3, criterion=hp_entropy, hierarchy=ipc_path),
            X,
            "transform",
        ),
    }
    saved = {
        name: (model.fit(data, LABELS), data, LABELS, method, getattr(model, method)(data))
        for name, (model, data, method) in cases.items()
    }
    (folder / "estimators.pickle").write_bytes(pickle.dumps(saved, protocol=5))


def model(folder):
    """A small Filer, saved and pickled, and what it suggested."""
    patents = load_patents("exp1")
    patents = patents[patents.label.isin(sorted(set(patents.label))[::10])]
    filer = Filer.train(patents.groupby("label").head(12))
    filer.save(folder / "model.npz")
    suggestions = filer.suggest(TEXTS, level=3, screen=False)
    suggestions.insert(0, "text", [TEXTS[row] for row in suggestions.row])
    suggestions.to_csv(folder / "model.csv", index=False)


def filer(folder):
    """A tiny Filer, pickled after use, with some texts and what it suggested for them."""
    texts = TEXTS + OTHER_TEXTS
    labels = LABELS + LABELS[1:5]
    trained = Filer.train(pd.DataFrame({"text": texts, "label": labels}))
    suggested = trained.suggest(texts, level=5, screen=False).to_dict("list")
    trained.save(folder / "filer.npz")
    (folder / "filer.pickle").write_bytes(pickle.dumps((trained, texts, suggested), protocol=5))


def vectorizers(folder):
    """Vectorizers that were fitted to texts which are not English, and their counts."""
    texts = TEXTS + OTHER_TEXTS
    fitted = [TermVectorizer(recipe=recipe).fit(texts) for recipe in ("paper", "technical")]
    saved = [(each, texts, each.transform(texts).toarray()) for each in fitted]
    (folder / "vectorizers.pickle").write_bytes(pickle.dumps(saved, protocol=5))


def term(folder):
    """A marked term, in which a person gave points, a comment, an overruled step and a total."""
    with tempfile.TemporaryDirectory() as scratch:
        course, students = Path(scratch, "term"), Path(scratch, "class.csv")
        students.write_text("id,name\nann,Ann Ash\nbob,Bob Birch\n")
        main(["graded", str(course), "--students", str(students), "--one-handout"])
        handed_in = course / "submitted/ann/project1"
        (path,) = shutil.copytree(course / "handouts/project1", handed_in).iterdir()
        notebook = nbformat.read(path, 4)
        notebook.cells.append(nbformat.v4.new_code_cell('my_verdict = "Only for batteries."'))
        nbformat.write(notebook, path)

        main(["mark", str(course), "project1"])
        (course / "returns/project1/written.csv").write_text(WRITTEN)
        main(["mark", str(course), "project1"])
        shutil.copy(course / "returns/project1/marks.csv", folder)
        shutil.make_archive(folder / "term", "zip", course)


def own(folder):
    """An instructor's own lesson, as `hfslab new` starts it."""
    main(["new", str(folder / "own" / "variety")])


def plan(folder):
    """An instructor's plan, as `hfslab plan` starts it."""
    main(["plan", str(folder / "plan.toml")])


PARTS = [lessons, estimators, model, filer, vectorizers, term, own, plan]

if __name__ == "__main__":
    for record in PARTS:
        if record.__name__ in sys.argv[2:] or not sys.argv[2:]:
            record(Path(sys.argv[1]))

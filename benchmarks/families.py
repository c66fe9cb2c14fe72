"""Finding and dealing families: how the time grows, and how honest the default folds are."""

import os
import warnings
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.measure import seconds
from hfslab import evaluate, load_patents, read_documents
from hfslab.evaluation import make_folds
from hfslab.filing import filing_model
from hfslab.text import texts_of


def families() -> None:
    patents = load_patents("all").dropna(subset="label")
    table = pd.DataFrame({"text": texts_of(patents), "label": patents.label})
    small, large = (seconds(partial(make_folds, table[:n])) for n in (10_000, 100_000))
    print(f"10,000 to 100,000 texts: {small:.1f} s to {large:.1f} s, {large / small:.1f}x")


def _tables(variable: str) -> dict[str, pd.DataFrame]:
    if not (folder := os.environ.get(variable)):
        print(f"Skipped: set {variable} to a folder of tables, as docs/performance.md describes.")
        return {}
    return {path.stem: read_documents(path) for path in sorted(Path(folder).glob("*.parquet"))}


def leaks() -> None:
    """Folds of each table's training part, beside its own test part."""
    model = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    with warnings.catch_warnings(action="ignore"):
        for name, table in _tables("HFSLAB_TABLES").items():
            train = table[table.split == "train"]
            outcomes = {
                "plain folds": evaluate(model, train, "/", groups=None),
                "default folds": evaluate(model, train, "/"),
                "test": evaluate(model, table, "/", split="split"),
            }
            print(name, {how: f"{found.scores()['exact']:.1%}" for how, found in outcomes.items()})


def languages() -> None:
    with warnings.catch_warnings(action="ignore"):
        for name, table in _tables("HFSLAB_LANGUAGES").items():
            for language in (None, "en"):
                model = filing_model(language=language)
                print(name, f"language={language}", evaluate(model, table, "/", split="split"))


BENCHMARKS = [families, leaks, languages]

"""Our classifier and selectors beside the usual ones, on each table in the folder $HFSLAB_TABLES.

A table is whatever `read_documents` reads, with a ``split`` column. docs/performance.md has more.
"""

import os
import sys
import time
import warnings
from pathlib import Path

import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

from benchmarks.public_peers import NapkinXC, Omikuji
from hfslab import GreedySelector, HierarchicalSelector, TermVectorizer, evaluate, read_documents
from hfslab.corpus import families_of
from hfslab.evaluation import compare
from hfslab.filing import filing_model
from hfslab.hierarchy import flat

SUFFIXES = {".parquet", ".csv", ".tsv", ".xlsx", ".xls"}
SIZES = (100, 1000)


def classifiers() -> dict[str, BaseEstimator]:
    """Ours first. All read the features of `filing_model`."""
    return {
        "TreeClassifier": filing_model()[-1],
        "LinearSVC": LinearSVC(random_state=0),
        "Omikuji": Omikuji(),
        "napkinXC": NapkinXC(),
        "napkinXC, AdaGrad": NapkinXC(optimizer="adagrad"),
    }


def selectors(k: int) -> dict[str, BaseEstimator]:
    """Ours first. Each keeps `k` terms for the same SVM."""
    found = {
        "greedy": GreedySelector(k),
        "chi-square": SelectKBest(chi2, k=k),
        "information gain": HierarchicalSelector(k, criterion="information-gain", hierarchy=flat),
        "information gain by level": HierarchicalSelector(k, criterion="information-gain"),
        "hp-entropy by level": HierarchicalSelector(k),
    }
    return {
        f"{k:,} terms, {name}": make_pipeline(
            selector, TfidfTransformer(sublinear_tf=True), LinearSVC(random_state=0)
        )
        for name, selector in found.items()
    }


def shared(features: BaseEstimator, documents: pd.DataFrame) -> FunctionTransformer:
    """A step that looks up each text's features. They are fitted once, on the training part."""
    train = documents[documents.split.str.lower() == "train"].dropna(subset="label")
    start = time.process_time()
    features.fit(train.text.tolist(), train.label.tolist())
    vectors = sparse.csr_matrix(features.transform(documents.text.tolist()))
    print(f"  {vectors.shape[1]:,} features in {time.process_time() - start:.0f} CPU s", flush=True)
    row_of = {text: row for row, text in enumerate(documents.text)}
    return FunctionTransformer(lambda texts: vectors[[row_of[text] for text in texts]])


def race(
    models: dict[str, BaseEstimator], features: FunctionTransformer, documents: pd.DataFrame
) -> pd.DataFrame:
    """Each model's figures on the test part, and its leads over the first."""
    outcomes, seconds = {}, {}
    for name, model in models.items():
        start = time.process_time()
        outcomes[name] = evaluate(make_pipeline(features, model), documents, "/", split="split")
        seconds[name] = time.process_time() - start
    ours = next(iter(models))
    table = compare(outcomes, ours).assign(seconds=pd.Series(seconds))
    for measure in ("exact", "hierarchical"):
        paired = compare(outcomes, ours, by=measure)
        table[f"{measure}_lead"], table[f"{measure}_lead_ci"] = paired.lead, paired.lead_ci
    return table


def cell(row: pd.Series, measure: str) -> str:
    """A percentage and its interval, marked if it is significantly above or below ours."""
    lead = row[f"{measure}_lead"]
    mark = (" ▲" if lead > 0 else " ▽") if abs(lead) > row[f"{measure}_lead_ci"] else ""
    return f"{100 * row[measure]:.1f} ± {100 * row[f'{measure}_ci']:.1f}{mark}"


def report_on(path: Path) -> pd.DataFrame:
    """A table's three columns of the report."""
    documents = read_documents(path)
    if "split" not in documents:
        raise ValueError('it has no column called split, with "train" and "test"')
    documents["family"] = families_of(documents)  # once, so that no model's time includes it
    print(f"{path.name}: {len(documents):,} documents, {documents.label.nunique():,} labels")
    words = shared(filing_model()[:-1], documents)
    terms = shared(TermVectorizer(recipe="technical"), documents)
    races = [race(classifiers(), words, documents)]
    races += [race(selectors(k), terms, documents) for k in SIZES]
    figures = pd.concat(races)
    return pd.DataFrame(
        {
            f"{path.stem}: exact": figures.apply(cell, axis=1, measure="exact"),
            f"{path.stem}: hierarchical": figures.apply(cell, axis=1, measure="hierarchical"),
            f"{path.stem}: CPU s": figures.seconds.map("{:.1f}".format),
        }
    )


def public() -> None:
    if not (folder := os.environ.get("HFSLAB_TABLES")):
        print("Skipped: set HFSLAB_TABLES to a folder of tables, as docs/performance.md describes.")
        return
    paths = sorted(p for p in Path(folder).expanduser().glob("*") if p.suffix.lower() in SUFFIXES)
    if not paths:
        sys.exit(f"there is no table ({', '.join(sorted(SUFFIXES))}) in {folder}")
    for path in paths:
        try:
            with warnings.catch_warnings(record=True) as caught:
                report = report_on(path)
        except ValueError as error:
            print(f"{path.name} is left out: {error}")
            continue
        for note in dict.fromkeys(str(warning.message) for warning in caught):
            print(f"  note: {note}")
        print(report.to_string(), end="\n\n", flush=True)
    print("▲ and ▽: significantly above and below the first of its five, in a paired test.")


BENCHMARKS = [public]

"""The lead of term groups over chi-square, over several ways to deal the folds."""

import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.pipeline import make_pipeline

from hfslab import TermGroups, TermVectorizer, evaluate, load_patents
from hfslab.evaluation.sweeps import RACE, SELECTORS


def groups() -> None:
    patents, svm = load_patents("exp1"), RACE["classifier"]
    tfidf = TfidfTransformer(sublinear_tf=True)
    grouped = make_pipeline(TermVectorizer(), tfidf, TermGroups(100), svm)
    selected = make_pipeline(TermVectorizer(), SELECTORS["chi-square"](100), tfidf, svm)
    ours, theirs = (
        pd.DataFrame([evaluate(model, patents, random_state=seed).scores() for seed in range(10)])
        for model in (grouped, selected)
    )
    summary = (100 * (ours - theirs))[["hierarchical", "exact"]].agg(["mean", "min", "max"])
    print(f"exp1, points at k = 100 over seeds 0 to 9:\n{summary.round(2)}")


BENCHMARKS = [groups]

"""Selection and term extraction, each beside its peer."""

import os
import tempfile
from functools import partial
from statistics import median
from unittest.mock import patch

import nltk
from sklearn.feature_selection import SelectKBest, chi2

from benchmarks.measure import allocated_megabytes, children_megabytes, in_new_python, medians
from hfslab import GreedySelector, HierarchicalSelector, TermVectorizer, load_patents
from hfslab.text import texts_of


def fit() -> None:
    patents = load_patents("exp2")
    X = TermVectorizer().fit_transform(texts_of(patents))
    codes = patents.label.factorize()[0]
    on_codes, on_strings, one, several, greedy = medians(
        lambda: SelectKBest(chi2, k=1000).fit(X, codes),
        lambda: SelectKBest(chi2, k=1000).fit(X, patents.label),
        lambda: HierarchicalSelector().fit(X, patents.label),
        lambda: HierarchicalSelector().fit(X, patents.labels),
        lambda: GreedySelector().fit(X, patents.label),
        repeats=15,
    )
    print(f"SelectKBest(chi2), one level, integer labels: {on_codes * 1000:.0f} ms")
    print(f"SelectKBest(chi2), one level, string labels: {on_strings * 1000:.0f} ms")
    for labels, ours in {"one label each": one, "lists of labels": several}.items():
        print(
            f"five levels, {labels}: {ours * 1000:.0f} ms, {on_codes / ours:.1f}x the speed of "
            f"chi2 on integers and {on_strings / ours:.1f}x on strings"
        )
    print(f"GreedySelector, k = 100: {greedy:.2f} s")


_COLD = """
import time
from sklearn.feature_extraction.text import CountVectorizer
from hfslab import TermVectorizer, load_patents
from hfslab.text import texts_of
texts = texts_of(load_patents("exp2"))
start = time.perf_counter()
import nltk
{}.fit_transform(texts)
print(time.perf_counter() - start)
"""


def terms() -> None:
    makers = {"TermVectorizer": "TermVectorizer()", "CountVectorizer": "CountVectorizer()"}
    try:
        nltk.tag.PerceptronTagger()
        makers["with NLTK's perceptron"] = "TermVectorizer(tagger=nltk.tag.PerceptronTagger().tag)"
    except LookupError:
        print("NLTK's perceptron tagger has no data here, so it is left out")
    times: dict[str, list[float]] = {name: [] for name in makers}
    for _ in range(3):
        for name, maker in makers.items():
            with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, HFSLAB_CACHE=empty):
                times[name].append(float(in_new_python(_COLD.format(maker))))
    for name, runs in times.items():
        print(
            f"{name}: {median(runs):.1f} s, {median(runs) / median(times['TermVectorizer']):.2f}x"
        )


def growth() -> None:
    patents = load_patents("all")
    X = TermVectorizer().fit_transform(texts_of(patents))
    fits = []
    for n in (10_000, 100_000):
        rows = patents.sample(n, random_state=0).index
        own_terms = X[rows][:, X[rows].getnnz(axis=0) > 0]
        fits.append(partial(HierarchicalSelector().fit, own_terms, patents.labels[rows]))
    small, large = medians(*fits, repeats=5)
    print(f"time: {small:.2f} s to {large:.2f} s, {large / small:.1f}x")
    small, large = map(allocated_megabytes, fits)
    print(f"peak allocation: {small:.0f} MB to {large:.0f} MB, {large / small:.1f}x")


_ALL = """
from hfslab import HierarchicalSelector, TermVectorizer, load_patents
from hfslab.text import texts_of
patents = load_patents("all")
X = TermVectorizer().fit_transform(texts_of(patents))
selector = HierarchicalSelector(criterion={!r}).fit(X, patents.labels)
print(*selector.class_counts_[5].counts.shape)
"""


def everything() -> None:
    for criterion in ("hp-entropy", "posterior-entropy"):
        peaks = []
        for _ in range(3):
            with children_megabytes() as samples:
                n_terms, classes = map(int, in_new_python(_ALL.format(criterion)).split())
            peaks.append(max(samples))
        print(f"{criterion}: the whole process peaks at {median(peaks):.0f} MB")
    print(
        f"a dense table of {classes:,} x {n_terms:,} would be {classes * n_terms * 8 / 1e9:.0f} GB"
    )


BENCHMARKS = [fit, terms, growth, everything]

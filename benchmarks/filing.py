"""Filing the newest patents of `all`, with models that learnt from older ones.

The newest 5,000 are the test part, and the 10,000 before them the validation part. Settings are
chosen on the validation part alone.
"""

import tempfile
import time
import warnings
from collections.abc import Callable
from functools import cache, partial
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.kernel_approximation import Nystroem
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.filing_peers import PEERS, Guesser, Patents, napkinxc, tree
from benchmarks.measure import children_megabytes, in_new_python, medians
from hfslab import (
    IPC,
    SentenceVectorizer,
    TermVectorizer,
    TreeClassifier,
    evaluate,
    load_patents,
)
from hfslab.corpus import find_families
from hfslab.evaluation import compare
from hfslab.filing import Filer
from hfslab.filing.vocabulary import learn_words
from hfslab.hierarchy.taxonomy import Class, Taxonomy
from hfslab.text import texts_of

NEWEST = 5000
VALIDATION = 10_000
TUNING_ROWS = 10_000


def split(patents: pd.DataFrame, newest: int = NEWEST) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The older patents, and those of the newest that have no relative among them."""
    old, new = patents[:-newest], patents[-newest:]
    return old, new[~new.family.isin(old.family)]


@cache
def corpus() -> pd.DataFrame:
    patents = load_patents("all").dropna(subset="label")
    patents = patents.iloc[patents.id.astype(int).argsort()].reset_index(drop=True)
    return patents.assign(family=find_families(patents))


@cache
def subclasses(part: str = "test") -> tuple[Patents, Patents]:
    """Patents to learn from, and those of the "test" or the "validation" part.

    "tuning" is quicker: the newer half of the validation part, and 10,000 patents before it.
    """
    old, new = split(corpus())
    if part == "validation":
        old, new = split(old, VALIDATION)
    elif part == "tuning":
        old, new = split(old[-TUNING_ROWS - NEWEST :])
    return as_subclasses(old, new)


def as_subclasses(old: pd.DataFrame, new: pd.DataFrame) -> tuple[Patents, Patents]:
    """Both tables as vectors in the first one's terms, with their labels cut to subclasses."""
    words, vectors = learn_words(texts_of(old).tolist(), True, "en")

    def ready(table: pd.DataFrame, vectors: Any) -> Patents:
        labels = [list(dict.fromkeys(label[:4] for label in row)) for row in table.labels]
        texts, families = texts_of(table).tolist(), table.family.to_numpy()
        return Patents(texts, sparse.csr_matrix(vectors), labels, families)

    return ready(old, vectors), ready(new, words.vectors(texts_of(new).tolist()))


def race(fit: Callable[[Patents], Guesser], train: Patents, test: Patents) -> dict[str, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    guess = fit(train)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    pairs = list(zip(test.first(), guess(test), strict=True))
    tops = {f"top {n}": 100 * np.mean([t in best[:n] for t, best in pairs]) for n in (1, 3)}
    figures = {**tops, "wall s": wall, "CPU s": cpu}
    return {name: round(float(figure), 1) for name, figure in figures.items()}


def tune(peer: Callable[..., Guesser], grid: dict[str, list[Any]]) -> dict[str, Any]:
    """Try each setting's values in turn, and keep the best so far."""

    def score(settings: dict[str, Any]) -> float:
        figures = race(partial(peer, **settings), *subclasses("tuning"))
        print("  tuning", peer.__name__, settings, figures, flush=True)
        return figures["top 3"]

    best = {name: values[0] for name, values in grid.items()}
    highest = score(best)
    for name, values in grid.items():
        for value in values[1:]:
            if (found := score({**best, name: value})) > highest:
                highest, best[name] = found, value
    return best


def filing_validation() -> None:
    """The figure to watch while changing the classifier, so that the test part stays unseen."""
    train, validation = subclasses("validation")
    print("TreeClassifier", race(partial(tree, drift=True), train, validation))
    on_the_ipc = partial(napkinxc, every_label=True, follow_ipc=True, optimizer="adagrad")
    print("napkinXC, AdaGrad on the IPC", race(on_the_ipc, train, validation))


def filing_titles() -> None:
    """The built-in recipe on the validation part, without and with the IPC's titles as names."""
    old, new = split(split(corpus())[0], VALIDATION)
    paths = {IPC.parse(label).path for label in old.labels.explode().unique()}
    paths = {path[:end] for path in paths for end in range(1, len(path) + 1)}
    symbols = {path: IPC.parse(path[-1] + "/" * (len(path) == 4)) for path in sorted(paths)}
    titles = Taxonomy(Class(path, str(symbol), symbol.title) for path, symbol in symbols.items())
    for name, hierarchy in (("without titles", None), ("with titles", titles)):
        start = time.process_time()
        filer = Filer.train(old, hierarchy, drift=True)
        print(f"{name}: {time.process_time() - start:.0f} CPU s")
        print(by_level(filer, new[:4000]).iloc[:, :3].round(1).to_string(), flush=True)


def filing_labels() -> None:
    """Sets of subclasses for 3,000 random patents, from 20,000 others.

    The SVM has 3,000 more on which to choose its threshold.
    """
    patents = corpus().sample(26_000, random_state=0)
    train, rest = as_subclasses(patents[:20_000], patents[20_000:])
    coder = MultiLabelBinarizer().fit(train.labels + rest.labels)
    truth = coder.transform(rest.labels).astype(bool)
    tuning, test = slice(0, 3000), slice(3000, None)

    def micro_f1(given: np.ndarray, rows: slice) -> float:
        return 200 * (given[rows] & truth[rows]).sum() / (given[rows].sum() + truth[rows].sum())

    start = time.process_time()
    model = TreeClassifier().fit(train.vectors, train.labels)
    seconds = time.process_time() - start
    for name, threshold in (("best class alone", 1), ("learnt", model.threshold(3))):
        given = coder.transform(model.predict_labels(rest.vectors, threshold=threshold)) > 0
        print(f"tree, {name} ({threshold:.2f}): {micro_f1(given, test):.1f}, {seconds:.1f} CPU s")

    svm = OneVsRestClassifier(LinearSVC(C=0.3, dual=True, random_state=0))
    y, start = coder.transform(train.labels), time.process_time()
    with warnings.catch_warnings(action="ignore"):  # of the subclasses that training lacks
        svm.fit(train.vectors, y)
    seconds = time.process_time() - start
    scores = np.where(y.any(axis=0), svm.decision_function(rest.vectors), -np.inf)
    is_best = scores == scores.max(axis=1, keepdims=True)
    sets = {cut: is_best | (scores > cut) for cut in np.arange(-0.8, 0.05, 0.05)}
    cut = max(sets, key=lambda cut: micro_f1(sets[cut], tuning))
    print(f"one-vs-rest SVM ({cut:.2f}): {micro_f1(sets[cut], test):.1f}, {seconds:.1f} CPU s")


def filing_peers() -> None:
    train, test = subclasses()
    print(
        f"{len(train.texts):,} by {train.vectors.shape[1]:,} to train, {len(test.texts):,} to test"
    )
    plain = {"every_label": False, "drift": False}
    for settings in ({"drift": True}, {"drift": True, "n_neighbors": 0}, plain):
        print("TreeClassifier", settings, race(partial(tree, **settings), train, test), flush=True)
    for name, (peer, grid) in PEERS.items():
        settings = tune(peer, grid)
        print(name, settings, race(partial(peer, **settings), train, test), flush=True)


def filing_depth() -> None:
    """All five levels, trained as `Filer.builtin` is, in a process of its own."""
    _, new = split(corpus())
    with tempfile.TemporaryDirectory() as folder, children_megabytes() as megabytes:
        model = Path(folder, "model.npz")
        script = f"""
import time
from hfslab.filing.filer import Filer, all_patents
filer = Filer.train(all_patents().dropna(subset="label")[:-{NEWEST}], drift=True)
print(f"{{time.process_time():.0f}} CPU s")
filer.save({str(model)!r})
"""
        print(f"{in_new_python(script)}, peak {max(megabytes):.0f} MB")
        filer = Filer.load(model)
        print(
            f"{len(filer.classifier.classes_):,} classes, {model.stat().st_size / 1e6:.0f} MB file"
        )
    print(by_level(filer, new).round(1).to_string())

    texts = texts_of(new).tolist()
    print(f"turned away: {np.mean([bool(filer.objection(text)) for text in texts]):.2%}")
    each, cpu = cycle(texts), time.process_time()
    [wall] = medians(lambda: filer.suggest(next(each)), repeats=200)
    print(f"one abstract: {1000 * wall:.1f} ms, CPU {(time.process_time() - cpu) * 5:.1f} ms")


def by_level(filer: Filer, test: pd.DataFrame) -> pd.DataFrame:
    found = filer.classifier.suggest(filer.vectors(test), 3)
    paths = [[IPC.parse(label).path for label in labels] for labels in test.labels]
    suggested = list(zip(found.row, found.level, found.path, strict=True))
    found["main"] = [paths[row][0][:level] == path for row, level, path in suggested]
    found["any"] = [any(p[:level] == path for p in paths[row]) for row, level, path in suggested]
    first = found[found["rank"] == 1].groupby("level")
    marked = found[found.probability.between(0.75, 0.85)].groupby("level").main
    figures = {
        "top 1": 100 * first.main.mean(),
        "mean confidence": 100 * first.probability.mean(),
        "top 3": 100 * found.groupby("level").main.sum() / len(test),
        "top 1, any label": 100 * first["any"].mean(),
        "right at 75-85%": 100 * marked.mean(),
        "so marked": marked.size(),
    }
    return pd.DataFrame(figures)


def filing_exp1() -> None:
    patents = load_patents("exp1")
    terms = TermVectorizer(), TfidfTransformer(sublinear_tf=True)
    curved = Nystroem(gamma=1, n_components=1900, random_state=0)
    both = make_union(make_pipeline(*terms), SentenceVectorizer())
    models = {
        "terms, flat SVM": make_pipeline(*terms, LinearSVC(C=0.5)),
        "terms, tree": make_pipeline(*terms, TreeClassifier()),
        "embeddings, tree": make_pipeline(SentenceVectorizer(), TreeClassifier()),
        "embeddings, RBF, tree": make_pipeline(SentenceVectorizer(), curved, TreeClassifier()),
        "terms and embeddings, tree": make_pipeline(both, TreeClassifier()),
    }
    outcomes = {name: evaluate(model, patents) for name, model in models.items()}
    print((100 * compare(outcomes)).round(1).to_string())


BENCHMARKS = [
    filing_validation,
    filing_titles,
    filing_labels,
    filing_peers,
    filing_depth,
    filing_exp1,
]

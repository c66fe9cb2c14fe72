"""Experiments too long for a lesson. `hfslab sweep NAME` computes one, and data/sweeps/ keeps it.

A sweep is a table with the settings of one experiment in each row, so any row can be recomputed.
Held-out folds keep each family together.
"""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.svm import LinearSVC

from hfslab._files import DATA
from hfslab._validation import check_choice
from hfslab.corpus import load_patents
from hfslab.evaluation.comparison import compare
from hfslab.evaluation.controls import document_frequency, random_scores, shuffled_hierarchy
from hfslab.evaluation.study import Study
from hfslab.selection import GreedySelector, HierarchicalSelector, table_2

#: The `Study` options of every comparison between selectors.
RACE: dict[str, Any] = {
    "protocol": "held-out",
    "weighting": "tfidf",
    "classifier": LinearSVC(C=0.5, random_state=0),
}
#: Each selector of that comparison, from k.
SELECTORS: dict[str, Callable[[int], BaseEstimator | None]] = {
    "chi-square": lambda k: SelectKBest(chi2, k=k),
    "greedy": lambda k: GreedySelector(k),
    "posterior entropy": lambda k: HierarchicalSelector(k, criterion="posterior-entropy"),
    "hp-entropy": lambda k: HierarchicalSelector(k),
    "hp-entropy, min_df 5": lambda k: HierarchicalSelector(k, min_df=5),
    "document frequency": lambda k: SelectKBest(document_frequency, k=k),
    "random terms": lambda k: SelectKBest(random_scores, k=k),
    "all terms": lambda k: None,
}
_CORPORA = ("exp1", "exp2")


def _selectors() -> pd.DataFrame:
    sizes = (50, 100, 200, 500, 1000, 2000)
    finer = product(_CORPORA, ["greedy"], (300, 400, 700, 1500, 2500, 3000))
    return pd.DataFrame(
        [*product(_CORPORA, SELECTORS, sizes), *finer], columns=["corpus", "selector", "k"]
    )


def _ablation() -> pd.DataFrame:
    targets = ("all levels", "level 5 only", "level 3 only", "shuffled tree")
    return pd.DataFrame(
        product(_CORPORA, targets, (50, 100, 500)), columns=["corpus", "targets", "k"]
    )


def _weights() -> pd.DataFrame:
    """Every way to share four units of weight among the five levels."""
    shares = [w for w in product(range(5), repeat=5) if sum(w) == 4]
    setups = [("paper", "hp-entropy", 1000), ("held-out", "posterior-entropy", 100)]
    rows = [(*s, kind, *w) for s, kind, w in product(setups, ("proportional", "weighted"), shares)]
    return pd.DataFrame(
        rows, columns=["protocol", "criterion", "k", "strategy", *(f"w{a}" for a in range(1, 6))]
    )


def _sizes() -> pd.DataFrame:
    rows = product(
        (1200, 2400, 4800, 9600),
        ("paper", "held-out"),
        (100, 300, 1000, 3000),
        ("Traditional", "P-1", "W-1"),
    )
    return pd.DataFrame(rows, columns=["patents", "protocol", "k", "setting"])


def _race(rows: pd.DataFrame, n_jobs: int | None, groups: str | None) -> pd.DataFrame:
    """Rows of one corpus, each scored over all patents and paired with its baseline at equal k."""
    patents = load_patents(rows.corpus.iloc[0])
    study = Study(patents, **RACE, n_jobs=n_jobs, groups=groups)
    makers = SELECTORS | {
        "all levels": GreedySelector,
        "level 5 only": lambda k: GreedySelector(k, weights={5: 1}),
        "level 3 only": lambda k: GreedySelector(k, weights={3: 1}),
        "shuffled tree": lambda k: GreedySelector(k, hierarchy=shuffled_hierarchy(patents.label)),
    }
    column, baseline = (
        ("selector", "chi-square") if "selector" in rows else ("targets", "level 5 only")
    )
    wanted = list(zip(rows[column], rows.k, strict=True))
    needed = list(dict.fromkeys(wanted + [(baseline, k) for k in rows.k]))
    done = study.evaluate_all([makers[name](k) for name, k in needed], "Sweeping")
    outcomes = dict(zip(needed, done, strict=True))
    pairs = ({"row": outcomes[name, k], "base": outcomes[baseline, k]} for name, k in wanted)
    return pd.DataFrame([compare(pair, "base").loc["row"] for pair in pairs], index=rows.index)


def _metrics(rows: pd.DataFrame, n_jobs: int | None, groups: str | None) -> pd.DataFrame:
    """Rows of one corpus and protocol, each with the paper's four metrics."""
    first = rows.iloc[0]
    if "patents" in rows:  # exp2 is in random order, so its start is a random sample
        patents = load_patents("exp2", limit=first.patents)
        selectors = [HierarchicalSelector(r.k, **table_2()[r.setting]) for r in rows.itertuples()]
    else:
        patents = load_patents("exp1")
        selectors = [
            HierarchicalSelector(
                r["k"],
                strategy=r["strategy"],
                criterion=r["criterion"],
                weights={a: r[f"w{a}"] for a in range(1, 6)},
            )
            for r in rows.to_dict("records")
        ]
    study = Study(patents, first.protocol, n_jobs=n_jobs, groups=groups)
    outcomes = study.evaluate_all(selectors, "Sweeping")
    return pd.DataFrame([outcome.metrics() for outcome in outcomes], index=rows.index)


#: Each sweep's settings, the columns that its studies differ in, and how it is computed.
SWEEPS = {
    "selectors": (_selectors, ["corpus"], _race),
    "ablation": (_ablation, ["corpus"], _race),
    "weights": (_weights, ["protocol"], _metrics),
    "sizes": (_sizes, ["patents", "protocol"], _metrics),
}


def run_sweep(
    name: str,
    rows: Sequence[int] | None = None,
    n_jobs: int | None = None,
    *,
    groups: str | None = "family",
) -> pd.DataFrame:
    """Compute a sweep, or just the rows with the given numbers. `groups` is as in `Study`."""
    check_choice("name", name, SWEEPS)
    make_settings, by, compute = SWEEPS[name]
    settings = make_settings() if rows is None else make_settings().loc[list(rows)]
    parts = [compute(part, n_jobs=n_jobs, groups=groups) for _, part in settings.groupby(by)]
    return settings.join(pd.concat(parts))


def load_sweep(name: str, *, groups: str | None = "family") -> pd.DataFrame:
    """The saved table of a sweep. None is saved for plain folds: `run_sweep` computes those."""
    check_choice("name", name, SWEEPS)
    check_choice("groups", groups, ["family"])
    return pd.read_csv(DATA / "sweeps" / f"{name}.csv")


def spot_check(name: str, rows: Sequence[int], *, groups: str | None = "family") -> float:
    """Recompute some rows, and return the largest gap between a fresh figure and the saved one."""
    fresh = run_sweep(name, rows, groups=groups).select_dtypes(float)
    saved = load_sweep(name, groups=groups).loc[fresh.index, fresh.columns]
    return float(np.max(np.abs(fresh - saved).to_numpy()))

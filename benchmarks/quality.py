"""The greedy selector's lead over chi-square, over several ways to deal the folds."""

import pandas as pd

from hfslab import load_patents
from hfslab.evaluation import Study, compare
from hfslab.evaluation.sweeps import RACE, SELECTORS


def lead() -> None:
    for corpus in ("exp1", "exp2"):
        leads = []
        for seed in range(10):
            study = Study(load_patents(corpus), groups="family", random_state=seed, **RACE)
            table = compare(
                {name: study.evaluate(SELECTORS[name](100)) for name in ("greedy", "chi-square")}
            )
            leads.append(100 * (table.loc["greedy"] - table.loc["chi-square"]))
        summary = pd.DataFrame(leads)[["hierarchical", "exact"]].agg(["mean", "min", "max"])
        print(f"{corpus}, points at k = 100 over seeds 0 to 9:\n{summary.round(2)}")


BENCHMARKS = [lead]

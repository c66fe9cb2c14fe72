"""The figures that Chen and Chiu published."""

import pandas as pd

from hfslab._files import DATA
from hfslab._validation import check_choice


def published_table(experiment: str) -> pd.DataFrame:
    """The paper's Table 3 ("exp1") or Table 4 ("exp2"), in the shape of `run_experiment`'s result.

    These are the authors' figures, on their patents. The two columns ``inferred_covered`` and
    ``inferred_correct`` are ours: the whole numbers that their percentages imply.
    """
    check_choice("experiment", experiment, ("exp1", "exp2"))
    both = pd.read_csv(DATA / "published-results.csv", index_col="setting")
    table = both[both.experiment == experiment].drop(columns="experiment")
    table[["accuracy", "hierarchical_accuracy", "coverage", "recall"]] /= 100
    return table

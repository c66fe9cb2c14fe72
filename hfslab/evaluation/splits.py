"""The folds of `evaluate`, for use elsewhere."""

import pandas as pd

from hfslab.corpus.families import family_column
from hfslab.evaluation.protocol import Protocol, Split
from hfslab.evaluation.scorer import Scorer
from hfslab.hierarchy import Hierarchy


def make_folds(
    data: pd.DataFrame, folds: int = 5, *, hierarchy: Hierarchy | None = None, random_state: int = 0
) -> list[Split]:
    """The folds that `evaluate` uses, as positions in `data`. They also serve as a ``cv=``.

    Rows that share a value in a ``family`` column share a fold. Rows with no label are in none.
    """
    protocol = Protocol(folds=folds, random_state=random_state, groups=family_column(data))
    scorer = Scorer(data.reset_index(drop=True), hierarchy, protocol)
    rows = scorer.samples.table.index.to_numpy()
    return [(rows[train], rows[test]) for train, test in scorer.splits]

"""The folds of `evaluate`, for use elsewhere."""

import pandas as pd

from hfslab.evaluation.dealing import Split
from hfslab.evaluation.protocol import Protocol
from hfslab.evaluation.samples import Samples
from hfslab.hierarchy import Hierarchy


def make_folds(
    data: pd.DataFrame,
    folds: int = 5,
    *,
    hierarchy: Hierarchy | None = None,
    groups: str | None = "family",
    random_state: int = 0,
) -> list[Split]:
    """The folds that `evaluate` uses, as positions in `data`. They also serve as a ``cv=``.

    Relatives share a fold, as `Protocol` says of `groups`. Rows with no label are in none.
    """
    samples = Samples(data.reset_index(drop=True), hierarchy)
    splits = Protocol(folds=folds, random_state=random_state, groups=groups).divide(samples).splits
    rows = samples.table.index.to_numpy()
    return [(rows[train], rows[test]) for train, test in splits]

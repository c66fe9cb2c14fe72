"""Outcomes side by side, with intervals in which a family counts as one."""

import warnings
from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np
import pandas as pd

from hfslab._validation import check_choice
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.significance import Z_95, margin
from hfslab.hierarchy.credit import credit_table

Name = TypeVar("Name", bound=Hashable)

_MEANS = {"exact": "correct", "hierarchical": "credit"}
#: With this many, the width of an F1's interval is itself good to about 3%.
_RESAMPLES = 500


def compare(
    outcomes: Mapping[Name, Outcome], baseline: Name | None = None, *, by: str | None = None
) -> pd.DataFrame:
    """Score outcomes of `evaluate` or a `Study` over *all* their rows, with no answer scored 0.

    With the key of a `baseline`, they must be of the same documents: the same texts, or the same
    ``id`` and label. A warning names any difference in their rules that could pass for a lead.
    `by` ranks them by "hierarchical", "exact", "micro_f1" or "macro_f1", as in `Outcome.f1`.

    Returns
    -------
    DataFrame
        ``coverage``, ``exact``, ``hierarchical`` and `by` as fractions, and the ``lead`` over the
        baseline in `by`, or else in ``hierarchical``. Each ``_ci`` is half the width of a 95%
        interval over families: `margin`, or a bootstrap for an F1. It leaves out the luck of the
        training set.
    """
    check_choice("by", by, (None, *_MEANS, "micro_f1", "macro_f1"))
    if baseline is not None:
        check_choice("baseline", baseline, outcomes)
    _check_alike(outcomes, baseline)
    leading, rows = by or "hierarchical", {}
    for name, outcome in outcomes.items():
        row = rows[name] = {"coverage": outcome.vectors.covered.mean()}
        for measure in dict.fromkeys([*_MEANS, leading]):
            row[measure] = _figure(measure, outcome)
            row[f"{measure}_ci"] = _margin(measure, outcome)
        if baseline is not None:
            row["lead"] = row[leading] - _figure(leading, outcomes[baseline])
            row["lead_ci"] = _margin(leading, outcome, outcomes[baseline])
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table if by is None else table.sort_values(by, ascending=False, kind="stable")


def _figure(measure: str, outcome: Outcome) -> float:
    if measure in _MEANS:
        return outcome.scores()[measure]
    return outcome.f1()[measure.removesuffix("_f1")]


def _margin(measure: str, outcome: Outcome, baseline: Outcome | None = None) -> float:
    """Half the interval of an outcome's figure, or of its lead over a baseline."""
    families = _families(outcome)
    if baseline is not None:  # which may know of families that the outcome does not
        families = min(families, _families(baseline), key=lambda numbers: len(set(numbers)))

    def values(of: Outcome) -> np.ndarray:
        if measure in _MEANS:
            return of.vectors[_MEANS[measure]].to_numpy(dtype=float)
        return _bootstrap(measure, of, families)

    spread = values(outcome) if baseline is None else values(outcome) - values(baseline)
    return margin(spread, families) if measure in _MEANS else Z_95 * spread.std()


def _families(outcome: Outcome) -> np.ndarray:
    return outcome.documents.family.loc[outcome.vectors.index].to_numpy()


def _bootstrap(measure: str, outcome: Outcome, families: np.ndarray) -> np.ndarray:
    """The F1 of each resample of the families. The same families give the same resamples."""
    _, true, said = outcome._indicators()
    hits, mentions = true.multiply(said).T, (true + said).T
    family, distinct = pd.factorize(families)
    rng, scores = np.random.default_rng(0), []
    for _ in range(_RESAMPLES):
        drawn = rng.integers(len(distinct), size=len(distinct))
        times = np.bincount(drawn, minlength=len(distinct))[family]
        right, total = 2 * hits @ times, mentions @ times
        seen = total > 0
        micro, macro = right.sum() / total.sum(), np.mean(right[seen] / total[seen])
        scores.append(micro if measure == "micro_f1" else macro)
    return np.array(scores)


def _check_alike(outcomes: Mapping[Name, Outcome], baseline: Name | None) -> None:
    for name, outcome in outcomes.items():
        first = next(iter(outcomes)) if baseline is None else baseline
        if _same_documents(outcome, outcomes[first]):
            for difference in _differences(outcome, outcomes[first], paired=baseline is not None):
                warnings.warn(f"{name!r} and {first!r} {difference}", stacklevel=3)
        elif baseline is not None:
            raise ValueError(
                f"{name!r} and {first!r} were scored on different rows, so they cannot be paired: "
                "evaluate both on the same documents in the same order, or leave out baseline="
            )


def _same_documents(a: Outcome, b: Outcome) -> bool:
    ours, theirs = a.documents.loc[a.vectors.index], b.documents.loc[b.vectors.index]
    # A control may shuffle the labels of the same texts, or shorten the texts of the same ids.
    same_ids = ours.id.notna().all() and ours.id.equals(theirs.id)
    same_labels = a.vectors.truth.equals(b.vectors.truth)
    return ours.text_hash.equals(theirs.text_hash) or (same_ids and same_labels)


def _differences(a: Outcome, b: Outcome, paired: bool) -> list[str]:
    if a is b:
        return []
    found = []
    if paired and not a.vectors.fold.equals(b.vectors.fold):
        found.append(
            "were scored on different folds, so the lead is partly that of the folds: give both "
            'the same folds and random_state, and a Study groups="family".'
        )
    abstainer = a if a.protocol.zero_vectors == "abstain" else b
    if a.protocol.zero_vectors != b.protocol.zero_vectors and not abstainer.vectors.covered.all():
        found.append(
            "score zero vectors differently: one guesses, and the other gives no answer. "
            'Give both zero_vectors="guess", or both "abstain".'
        )
    truths = [set().union(*x._paths_in("truth")) for x in (a, b)]
    depths = list(map(len, truths[0]))
    credits = credit_table(a.protocol.credit, depths)
    if isinstance(a.vectors.truth.iloc[0], list) != isinstance(b.vectors.truth.iloc[0], list):
        found.append("have different truths: all of a document's labels, and only its main one.")
    elif truths[0] != truths[1]:
        found.append("were scored on different labels, or by different hierarchies.")
    elif not np.allclose(credits, credit_table(b.protocol.credit, depths)):
        found.append("give a near miss different credit: give both the same credit=.")
    return found

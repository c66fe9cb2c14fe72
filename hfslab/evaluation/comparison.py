"""Outcomes side by side, with intervals in which a family counts as one."""

import warnings
from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np
import pandas as pd

from hfslab._validation import check_choice
from hfslab.evaluation.outcome import Outcome
from hfslab.evaluation.significance import dominant, in_effect, margin, standard_errors
from hfslab.hierarchy.credit import credit_table

Name = TypeVar("Name", bound=Hashable)

_MEANS = {"exact": "correct", "hierarchical": "credit"}
#: With this many, the width of an F1's interval is itself good to about 3%.
_RESAMPLES = 500
#: A class's F1 from fewer families than this is far off, and always the same way. If over a tenth
#: of the classes are so small, macro-F1's interval held only 60 to 90% of the time in simulations.
_SMALL_CLASS, _MOST_SMALL = 5, 0.1


def compare(
    outcomes: Mapping[Name, Outcome],
    baseline: Name | None = None,
    *,
    by: str | None = None,
    allow_unlike: bool = False,
) -> pd.DataFrame:
    """Score outcomes of `evaluate` or a `Study` over *all* their rows, with no answer scored 0.

    With the key of a `baseline`, they must be of the same documents: the same texts, or the same
    ``id`` and label. `by` ranks them by "hierarchical", "exact", "micro_f1" or "macro_f1", as in
    `Outcome.f1`.

    A score on training rows is not set beside held-out ones. Nor is a lead or a ranking given where
    the folds or the rules differ, since that difference would pass for the models'. If it is what
    you mean to show, pass ``allow_unlike=True``.

    Returns
    -------
    DataFrame
        ``coverage``, ``exact``, ``hierarchical`` and `by` as fractions, and the ``lead`` over the
        baseline in `by`, or else in ``hierarchical``. Each ``_ci`` is half the width of a 95%
        interval over families: `margin`, or a bootstrap for an F1. It leaves out the luck of the
        training set. It is NaN where none can be trusted: with very few families, for an F1 with
        one family far larger than the rest, and for macro-F1 with many classes under 5 families.
    """
    check_choice("by", by, (None, *_MEANS, "micro_f1", "macro_f1"))
    if baseline is not None:
        check_choice("baseline", baseline, outcomes)
    _check_alike(outcomes, baseline, is_ranked=by is not None, allow_unlike=allow_unlike)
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
    if outcome is baseline:
        return 0.0
    families = _families(outcome)
    if baseline is not None:  # which may know of families that the outcome does not
        families = min(families, _families(baseline), key=lambda numbers: len(set(numbers)))

    if measure in _MEANS:
        scores = outcome.vectors[_MEANS[measure]].to_numpy(dtype=float)
        if baseline is not None:
            scores = scores - baseline.vectors[_MEANS[measure]].to_numpy(dtype=float)
        return margin(scores, families)

    sizes = np.bincount(pd.factorize(families)[0])
    if np.sum(sizes[dominant(sizes)] ** 2) > np.sum(sizes**2) / 2:
        return np.nan
    if measure == "macro_f1" and _has_many_small_classes(outcome, families):
        return np.nan
    errors = _bootstrap(measure, outcome, families) - _figure(measure, outcome)
    if baseline is not None:
        errors -= _bootstrap(measure, baseline, families) - _figure(measure, baseline)
    # An F1 is biased, and the resamples show by how much.
    return standard_errors(in_effect(sizes)) * errors.std() + abs(errors.mean())


def _has_many_small_classes(outcome: Outcome, families: np.ndarray) -> bool:
    _, true, _ = outcome._indicators()
    rows, classes = true.nonzero()
    n_families = pd.Series(families[rows]).groupby(classes).nunique()
    return bool((n_families < _SMALL_CLASS).mean() > _MOST_SMALL)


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


def _check_alike(
    outcomes: Mapping[Name, Outcome], baseline: Name | None, is_ranked: bool, allow_unlike: bool
) -> None:
    for name, outcome in outcomes.items():
        first = next(iter(outcomes)) if baseline is None else baseline
        other, differences = outcomes[first], []
        is_mixed = outcome.protocol.held_out != other.protocol.held_out
        is_paired = baseline is not None or is_ranked
        if is_mixed:
            differences = ["cannot be compared: one was scored on its own training rows."]
        if _same_documents(outcome, other):
            differences += _differences(outcome, other, is_paired)
        elif baseline is not None and (allow_unlike or not differences):
            raise ValueError(
                f"{name!r} and {first!r} were scored on different rows, so they cannot be paired: "
                "evaluate both on the same documents in the same order, or leave out baseline="
            )
        if not differences or allow_unlike:
            continue
        message = f"{name!r} and {first!r} {differences[0]}"
        if is_paired or is_mixed:
            raise ValueError(f"{message} To show that very difference, pass allow_unlike=True")
        warnings.warn(message, stacklevel=3)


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
            "the same folds, groups and random_state."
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

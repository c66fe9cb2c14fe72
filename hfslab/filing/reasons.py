"""The words of a text that speak for one class, and not just as much for its rivals."""

from collections.abc import Sequence

import pandas as pd

from hfslab.classification.belief import Belief
from hfslab.filing.words import Words, spellings
from hfslab.hierarchy.paths import Path

_REASONS = 5
#: The likeliest classes of the level are rivals too, even if they are not shown.
_RIVALS = 3


def reasons_for(paths: Sequence[Path], belief: Belief, words: Words, text: str) -> list[list[str]]:
    """For each class, the words that favour it more than any rival, the most decisive first.

    "Pet" speaks for cats and for dogs alike, so it has no lead, and comes after "litter".
    """
    written = spellings(text, words.language)
    rivals = [each.path for each in belief.best(max(map(len, paths)), _RIVALS)]
    by_class = []
    for path in dict.fromkeys([*paths, *rivals]):
        strengths = belief.strengths(path)
        by_class.append(by_spelling(strengths.set_axis(words.terms[strengths.index]), written))
    table = pd.concat(by_class, axis=1, ignore_index=True)
    reasons = []
    for column in range(len(paths)):
        best_rival = table.drop(columns=column).max(axis=1).fillna(0).clip(lower=0)
        leads = (table[column] - best_rival).sort_values(ascending=False, kind="stable")
        reasons.append(leads.index[leads > 0][:_REASONS].tolist())
    return reasons


def by_spelling(strengths: pd.Series, written: dict[str, str]) -> pd.Series:
    """Strengths by term, as those of the text's own words. A word's pieces add to the word."""
    totals = strengths.groupby([written[term] for term in strengths.index], sort=False).sum()
    return totals.sort_values(ascending=False, kind="stable")

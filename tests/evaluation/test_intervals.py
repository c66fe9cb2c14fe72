"""A 95% interval holds the truth about 95% of the time, or is not given."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier

from hfslab import evaluate
from hfslab.evaluation import compare, comparison, margin
from hfslab.hierarchy import flat

SIZES = {
    "alone": lambda rng: np.ones(400, dtype=int),
    "few": lambda rng: np.ones(30, dtype=int),
    "one large": lambda rng: np.append(150, np.ones(350, dtype=int)),
    "five large": lambda rng: np.append([60] * 5, np.ones(200, dtype=int)),
    "by rank": lambda rng: 200 // np.arange(1, 101),
    "heavy tail": lambda rng: np.minimum(rng.zipf(2, 200), 300),
    "log-normal": lambda rng: np.ceil(rng.lognormal(0.5, 1.2, 300)).astype(int),
}


@pytest.mark.parametrize("shape", SIZES)
@pytest.mark.parametrize("accuracy, likeness", [(0.7, 0.95), (0.7, 0.3), (0.9, 0.5)])
def test_a_margin_holds_with_families_of_any_sizes(shape, accuracy, likeness):
    rng, misses, widths = np.random.default_rng(0), [], []
    for _ in range(300):
        sizes = SIZES[shape](rng)
        family = np.repeat(np.arange(len(sizes)), sizes)
        weight = 1 / likeness - 1
        chance = rng.beta(accuracy * weight, (1 - accuracy) * weight, len(sizes))
        right = rng.random(len(family)) < chance[family]
        misses.append(abs(right.mean() - accuracy))
        widths.append(margin(right, family))
    assert np.mean(np.less_equal(misses, widths)) >= 0.92
    assert np.median(widths) < 2.5 * np.quantile(misses, 0.95)  # and not by being very wide


def test_no_errors_leave_room_for_some_and_a_few_families_get_no_margin():
    assert 0.03 < margin(np.ones(100)) < 0.04
    assert np.isnan(margin(np.arange(100) % 2, families=np.arange(100) % 3))


@pytest.mark.parametrize(
    "n, skewed, given", [(400, False, True), (400, True, False), (1500, True, True)]
)
def test_macro_f1s_interval_holds_or_is_withheld(monkeypatch, n, skewed, given):
    monkeypatch.setattr(comparison, "_RESAMPLES", 50)
    rng, k, right = np.random.default_rng(0), 40, 0.7
    shares = 1 / np.arange(1, k + 1) if skewed else np.ones(k)
    shares /= shares.sum()
    guessed = (1 - right) / k
    true_f1 = np.mean(2 * shares * (right + guessed) / (shares * (1 + right) + guessed))
    table = pd.DataFrame({"text": np.arange(n).astype(str), "label": np.arange(n) % k})
    blank, held, n_given = evaluate(DummyClassifier(), table, flat), 0, 0
    for _ in range(60):
        truth = rng.choice(k, n, p=shares)
        answer = np.where(rng.random(n) < right, truth, rng.integers(k, size=n))
        outcome = replace(blank, vectors=blank.vectors.assign(truth=truth, predicted=answer))
        row = compare({"it": outcome}, by="macro_f1").loc["it"]
        n_given += not np.isnan(row.macro_f1_ci)
        held += abs(row.macro_f1 - true_f1) <= row.macro_f1_ci
    assert (n_given > 50 and held >= 0.9 * n_given) if given else n_given == 0

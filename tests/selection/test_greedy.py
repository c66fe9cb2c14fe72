import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import Ridge

from hfslab import GreedySelector
from hfslab.evaluation import Study, compare
from hfslab.evaluation.sweeps import RACE, SWEEPS, load_sweep, spot_check
from hfslab.selection import ridge
from hfslab.selection.greedy import forward_ridge


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("finalists", [3, 200])
def test_the_updates_equal_refitting_a_ridge_for_every_candidate(seed, finalists, monkeypatch):
    monkeypatch.setattr(ridge, "_FINALISTS", finalists)
    monkeypatch.setattr(ridge, "_STEPS", 3)
    rng = np.random.default_rng(seed)
    Z, Y = rng.random((40, 12)) * (rng.random((40, 12)) < 0.3), 1.0 * (rng.random((40, 4)) < 0.3)

    def error(columns):
        ridge = Ridge(0.5).fit(Z[:, columns], Y)
        return ((ridge.predict(Z[:, columns]) - Y) ** 2).sum() + 0.5 * (ridge.coef_**2).sum()

    chosen = []
    for _ in range(7):
        chosen.append(min(set(range(12)) - set(chosen), key=lambda j: error([*chosen, j])))
    order, gains = forward_ridge(sparse.csr_array(Z), sparse.csr_array(Y), 7, 0.5)
    assert list(order) == chosen
    assert gains.sum() == pytest.approx(1 - error(chosen) / (40 * Y.var(axis=0).sum()))


def test_rounds_choose_what_single_steps_do(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(0.1, (150, 200)), rng.choice(["G06F", "G06N", "H01L", "H04W"], 150)
    X = np.hstack([X, X[:, :50], X[:, :50] + X[:, 50:100]])  # ties, and terms that others hide
    monkeypatch.setattr(ridge, "_FINALISTS", 32)
    in_rounds = GreedySelector(100).fit(X, y).selected_
    monkeypatch.setattr(ridge, "_FINALISTS", 300)
    monkeypatch.setattr(ridge, "_STEPS", 1)
    assert list(in_rounds) == list(GreedySelector(100).fit(X, y).selected_)


@pytest.mark.parametrize("labels", [["G06F"] * 4, ["G06F", "H01L"] * 2])
def test_copies_and_a_tiny_penalty_still_give_k_terms(labels):
    X = np.tile([[1], [0], [2], [0]], 300)
    selector = GreedySelector(50, alpha=1e-30).fit(X, labels)
    assert selector.get_support().sum() == 50 and np.isfinite(selector.gains_).all()


@pytest.mark.slow
def test_it_leads_chi_square_on_unseen_patents(patents):
    study = Study(patents, **RACE)
    table = compare(
        {
            "greedy": study.evaluate(GreedySelector()),
            "chi2": study.evaluate(SelectKBest(chi2, k=100)),
        },
        "chi2",
    )
    assert table.lead["greedy"] > table.lead_ci["greedy"]
    assert table.exact["greedy"] >= table.exact["chi2"]


def test_a_vast_vocabulary_needs_no_square_table():
    rng = np.random.default_rng(0)
    places = rng.integers(200, size=400_000), np.arange(400_000)
    X = sparse.csr_array(
        (np.ones(400_000), np.int32(places))
    )  # its square would take over a terabyte
    assert GreedySelector(5).fit(X, ["G06F", "H01L"] * 100).get_support().sum() == 5


@pytest.mark.slow
@pytest.mark.parametrize("name", SWEEPS)
def test_saved_sweeps_match_their_settings_and_a_fresh_row(name):
    settings = SWEEPS[name][0]()
    assert load_sweep(name)[settings.columns].equals(settings)
    assert spot_check(name, [1]) < 0.005

import numpy as np
import pandas as pd
import pytest

from hfslab import Explorer, load_patents, run_experiment
from hfslab.views import bars, chips, dots, live, plot, table, tiles


def page(widget):
    """All the HTML that a widget shows."""
    own = widget.value if isinstance(getattr(widget, "value", None), str) else ""
    return own + "".join(map(page, getattr(widget, "children", ())))


@pytest.fixture
def explorer(patents):
    return Explorer(patents)


def test_moving_the_weight_to_the_top_moves_both_figures(explorer):
    before = explorer.result
    explorer.weights[1].value, explorer.weights[5].value = explorer.weights[5].value, 0
    assert explorer.result["coverage"] >= before["coverage"] + 0.05
    assert explorer.result["accuracy"] <= before["accuracy"] - 0.05
    assert f"{explorer.result['coverage']:.1%}" in page(explorer) and "Came in" in page(explorer)
    assert explorer.preset.value == "custom" and "powerless" not in page(explorer)


@pytest.mark.parametrize(
    ("corpus", "protocol"), [("exp1", "paper"), ("exp1", "held-out"), ("exp2", "paper")]
)
def test_every_preset_equals_the_library(explorer, corpus, protocol):
    explorer.corpus.value, explorer.protocol.value = corpus, protocol
    for name, row in run_experiment(load_patents(corpus), protocol=protocol).iterrows():
        explorer.preset.value = name
        expected = row[:4] if name == "Traditional" else row
        assert [explorer.result[key] for key in expected.index] == pytest.approx(
            list(expected), nan_ok=True
        )
        assert explorer.preset.value == name


def test_its_python_reproduces_its_state(explorer):
    explorer.criterion.value, explorer.k.value, explorer.min_df.value = "chi2", 50, 3
    explorer.strategy.value, explorer.weights[2].value = "weighted", 0.37
    exec(explorer.code, names := {})
    assert names["result"] == explorer.result


def test_it_says_when_ties_make_the_weights_powerless(explorer):
    explorer.protocol.value = "held-out"
    assert "powerless" in page(explorer)
    explorer.k.value, explorer.criterion.value = 100, "posterior-entropy"
    assert "powerless" not in page(explorer)


def test_dead_ends_are_messages_and_it_recovers(explorer):
    opening = explorer.result
    explorer.weights[5].value = explorer.weights[4].value = 0
    assert "all zero" in page(explorer) and np.isnan(explorer.result["coverage"])
    explorer.preset.value = "P-4"
    assert explorer.result == opening and "Working" not in page(explorer)


def test_a_ragged_search_gets_explanations(ragged):
    explorer = Explorer(ragged, k=2)  # "cell" and "hold", which are in every class
    assert "have no label" in page(explorer) and "Every vector is zero" in page(explorer)
    explorer.k.value = 6
    assert explorer.result["coverage"] > 0 and "Every vector is zero" not in page(explorer)
    explorer.protocol.value = "held-out"
    assert "too little data" in page(explorer)


def test_no_selected_term_shows_a_dash(ragged):
    explorer = Explorer(ragged, min_df=99)
    assert explorer.result["coverage"] == 0 and "–" in page(explorer)
    assert "NaN" not in page(explorer)


def test_sliders_follow_the_depth_of_the_hierarchy(few):
    assert list(Explorer(few, hierarchy=lambda label: (label[0], label)).weights) == [2, 1]


def test_text_stays_text():
    bad = '<img src=x onerror="alert(1)">'
    pieces = [
        table(pd.DataFrame({bad: [bad]})),
        chips([bad]),
        bars({bad: 1}),
        tiles({bad: bad}),
        plot(dots(1, 1, bad), x=bad, y=bad),
    ]
    for html in [*pieces, live(lambda text: text, text=bad).children[1].value]:
        assert "<img" not in html and "&lt;img" in html


def test_live_updates_in_place_and_shows_a_value_error():
    widget = live(lambda text: int(text) * 2, text="21")
    assert "42" in page(widget)
    widget.children[0].children[0].value = "x"
    assert "invalid literal" in page(widget) and "42" not in page(widget)


def test_held_out_labels_may_be_shallower_than_the_sliders(few):
    patents = few.assign(label=few.label.str[:4])
    explorer = Explorer(patents, k=50, weights={5: 1, 2: 1}, protocol="held-out")
    alone = Explorer(patents, k=50, weights={2: 1}, protocol="held-out")
    assert explorer.result["coverage"] == alone.result["coverage"] > 0
    assert "stop at level 3" in page(explorer) and explorer.code == alone.code

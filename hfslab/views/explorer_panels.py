"""What the explorer shows for one state of its controls."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hfslab.evaluation import stars
from hfslab.selection.strategies import Choice
from hfslab.views.charts import dots, line, plot
from hfslab.views.colours import COLOURS, STRATEGY_COLOURS
from hfslab.views.markup import FAINT, Html, chips, element, percent, side_by_side, tiles

METRICS = ("coverage", "accuracy", "hierarchical_accuracy", "recall")
KEYS = (*METRICS, "accuracy_p", "hierarchical_accuracy_p")
#: Coverage, accuracy and strategy.
Point = tuple[float, float, str]

NO_COVERAGE = (
    "Every vector is zero, so there is no accuracy to measure. The patents lack the chosen terms, "
    "or those terms are in every class, where TFICF weighs them 0. Try other settings."
)

_PROTOCOLS = {
    "paper": "Paper protocol: scored on the same patents that it learned from.",
    "held-out": "Held-out protocol: scored on unseen patents, in five folds.",
}


def figures(
    result: Mapping[str, float], baseline: Mapping[str, float], trail: list[Point], protocol: str
) -> list[Html]:
    """The four metrics against the baseline, above the trail of settings."""

    def caption(name: str) -> str:
        gap = 100 * (result[name] - baseline[name])
        change = " " if np.isnan(gap) else f"{gap:+.1f} points{stars(result.get(f'{name}_p', 1))}"
        return f"{change}\ntraditional {percent(baseline[name])}"

    x, y = (100 * np.array([point[axis] for point in trail]) for axis in (0, 1))
    marks = [line(x, y, colour=FAINT)]
    for strategy in ("proportional", "weighted"):
        if (used := np.array([point[2] == strategy for point in trail], dtype=bool)).any():
            marks.append(dots(x[used], y[used], strategy, STRATEGY_COLOURS[strategy], radius=3))
    for name, at, colour, radius in (
        ("traditional", baseline, STRATEGY_COLOURS["traditional"], 8),
        ("now", result, COLOURS["orange"], 6),
    ):
        marks.append(dots(100 * at["coverage"], 100 * at["accuracy"], name, colour, radius))
    # The axes move in a few big steps, so that they stand still during most drags.
    xlim = _window([mark.x for mark in marks], (0, 30), (0, 60), (50, 100))
    ylim = _window([mark.y for mark in marks], (50, 100), (0, 50))
    return [
        tiles({name: result[name] for name in METRICS}, {name: caption(name) for name in METRICS}),
        plot(*marks, x="coverage (%)", y="accuracy (%)", xlim=xlim, ylim=ylim, height=230),
        element("div", _PROTOCOLS[protocol], style="font-size:12px"),
    ]


def _window(percents: list[np.ndarray], *windows: tuple[int, int]) -> tuple[int, int]:
    """The first window that holds every value, or else the whole scale."""
    values = np.concatenate(percents)
    fitting = (w for w in windows if np.all((w[0] <= values) & (values <= w[1])))
    return next(fitting, (0, 100))


def changes(before: list[str] | None, after: list[str], protocol: str) -> Html:
    """The terms that the last move brought in and pushed out."""
    where = " (first fold)" if protocol == "held-out" else ""

    def group(title: str, terms: list[str], colour: str) -> list[Html]:
        return [element("b", f"{title}{where}: {len(terms):,}"), chips(terms, colour, most=10)]

    if before is None:
        content = side_by_side(group("Terms chosen", after, COLOURS["sky"]))
    else:
        old, new = set(before), set(after)
        content = side_by_side(
            group("Came in", [term for term in after if term not in old], COLOURS["green"]),
            group("Dropped out", [term for term in before if term not in new], COLOURS["pink"]),
        )
    return element("div", content, style="min-height:100px")


def ties(choice: Choice) -> Html:
    """How much of the choice the tie rule made."""
    text = f"Ties: alphabetical order, not score, picked {choice.by_tie:,} of these terms."
    return element("div", text if choice.by_tie else "No tie at the cut.", style="font-size:12px")


def powerless(leeway: float) -> str:
    """Why the sliders do nothing."""
    return (
        "The weights are powerless here, because the scores tie at every level: moving all the "
        f"weight to any other level changes at most {leeway:.1%} of the terms. Try a higher "
        "minimum of documents, or another criterion."
    )


def python_for(corpus: str, protocol: str, settings: Mapping[str, Any], hierarchy: Any) -> str:
    """A script that computes the explorer's `result`."""
    built_in, criterion = corpus in ("exp1", "exp2"), settings["criterion"]
    criterion = repr(criterion) if isinstance(criterion, str) else "criterion"
    shared = f"k={settings['k']}, criterion={criterion}, min_df={settings['min_df']}"
    own = ["patents"] * (not built_in) + ["hierarchy"] * bool(hierarchy)
    own += ["criterion"] * (criterion == "criterion")
    return "\n".join(
        [
            f"from hfslab import HierarchicalSelector{', load_patents' * built_in}",
            "from hfslab.evaluation import Study",
            "",
            *[f"# {name} is what you gave the explorer" for name in own],
            *[f"patents = load_patents({corpus!r})"] * built_in,
            f"study = Study(patents, {protocol!r}{', hierarchy=hierarchy' * bool(hierarchy)})",
            "selector = HierarchicalSelector(",
            f"    {shared},",
            f"    strategy={settings['strategy']!r}, weights={settings['weights']!r},",
            ")",
            f"traditional = HierarchicalSelector({shared}, strategy='traditional')",
            "result = study.evaluate(selector).metrics(study.evaluate(traditional))",
            "result",
        ]
    )


def too_deep(depth: int) -> str:
    """Why the deepest sliders do nothing."""
    return (
        f"Held out, each patent has only its first label, and those stop at level {depth}. "
        "Deeper weights are passed over."
    )

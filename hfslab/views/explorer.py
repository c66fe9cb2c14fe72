"""The explorer: the whole method behind a few controls."""

from collections import defaultdict, deque
from collections.abc import Collection, Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from hfslab._validation import check_choice, check_positive_integer
from hfslab.corpus import load_patents
from hfslab.evaluation import Outcome, Study
from hfslab.evaluation.study import PROTOCOLS
from hfslab.hierarchy import LEVEL_NAMES, Hierarchy
from hfslab.selection import CRITERIA, HierarchicalSelector, table_2
from hfslab.selection.strategies import check_weights
from hfslab.views import explorer_panels as panels
from hfslab.views.colours import LEVEL_COLOURS
from hfslab.views.live import Status, dress, paint
from hfslab.views.markup import callout, code

CONTROLS = ("weights", "preset", "strategy", "k", "criterion", "min_df", "protocol", "corpus")
_BUILT_IN = {2400: "exp1", 9600: "exp2"}
_OWN, _CUSTOM = "your own", "custom"
_TRAIL = 60
_POWERLESS = 0.02


class Explorer(widgets.VBox):
    """Drag each level's weight, and watch coverage and accuracy move.

    Parameters
    ----------
    patents : DataFrame, optional
        As `load_patents` or `read_patents` returns. The default is the corpus "exp1".
    controls : collection of str
        Which to show, of "weights", "preset", "strategy", "k", "criterion", "min_df", "protocol"
        and "corpus". Each is also an attribute, whose ``value`` can be set.
    k : int, optional
        The default is 1,000, or a quarter of the terms if there are fewer than 2,000.
    weights : dict, optional
        The default weighs the two deepest levels alike, as the paper's P-4 does.
    strategy, criterion, min_df, protocol, hierarchy
        As in `HierarchicalSelector` and `Study`.

    Attributes
    ----------
    weights : dict from level to slider
    result : the figures for the controls as they stand, under the keys of `run_experiment`
    code : the Python that reproduces them
    selector : an unfitted `HierarchicalSelector` with those settings
    """

    def __init__(
        self,
        patents: pd.DataFrame | None = None,
        *,
        controls: Collection[str] = CONTROLS,
        k: int | None = None,
        strategy: str = "proportional",
        weights: Mapping[int, float] | None = None,
        criterion: Any = "hp-entropy",
        min_df: int = 1,
        protocol: str = "paper",
        hierarchy: Hierarchy | None = None,
    ) -> None:
        super().__init__()
        for name in controls:
            check_choice("a control", name, CONTROLS)
        check_choice("strategy", strategy, ("proportional", "weighted"))
        check_choice("protocol", protocol, PROTOCOLS)
        if isinstance(criterion, str):
            check_choice("criterion", criterion, CRITERIA)
        patents = load_patents() if patents is None else patents
        corpus = _BUILT_IN.get(len(patents), _OWN)
        if corpus != _OWN and (hierarchy or not load_patents(corpus).equals(patents)):
            corpus = _OWN
        self._own, self._hierarchy = patents, hierarchy
        study = Study(patents, hierarchy=hierarchy)
        self._studies = {(corpus, "paper"): study}
        self._baselines: dict[Any, tuple[Outcome, float]] = {}
        self._trails: dict[Any, deque[panels.Point]] = defaultdict(lambda: deque(maxlen=_TRAIL))
        self._terms: list[str] | None = None
        self._presets = table_2(study.depth)
        self._holding = False

        if k is None:
            k = 1000 if len(study.terms) >= 2000 else max(1, len(study.terms) // 4)
        most = max(check_positive_integer("k", k), min(5000, len(study.terms)))
        step = 10 if k % 10 == 0 and most > 500 else 1
        self.k = widgets.IntSlider(k, min=step, max=most, step=step, description="k (terms)")
        most = max(30, check_positive_integer("min_df", min_df))
        self.min_df = widgets.IntSlider(min_df, min=1, max=most, description="min. documents")
        self.weights = {level: self._slider(level) for level in range(study.depth, 0, -1)}
        self.strategy = _menu("strategy", ["proportional", "weighted"], strategy)
        own_criterion = {} if isinstance(criterion, str) else {_OWN: criterion}
        self.criterion = _menu("criterion", {c: c for c in CRITERIA} | own_criterion, criterion)
        self.protocol = _menu("protocol", PROTOCOLS, protocol)
        self.corpus = _menu("corpus", [_OWN] if corpus == _OWN else ["exp1", "exp2"], corpus)
        self.preset = _menu("Table 2 preset", [_CUSTOM, *self._presets], _CUSTOM)
        self._set_weights(self._presets["P-4"]["weights"] if weights is None else weights)

        self._lay_out([name for name in controls if name != "corpus" or corpus != _OWN])
        self._update()

    def _slider(self, level: int) -> widgets.FloatSlider:
        name = f"level {level}" if self._hierarchy else f"{level} {LEVEL_NAMES[level]}"
        style = {"handle_color": LEVEL_COLOURS.get(level)}
        return widgets.FloatSlider(min=0, max=1, step=0.01, description=name, style=style)

    def _lay_out(self, shown: list[str]) -> None:
        column = [widgets.HTML("<b>Weight of each level</b>")] if "weights" in shown else []
        for name in CONTROLS:
            for control in self.weights.values() if name == "weights" else [getattr(self, name)]:
                control.observe(self._use_preset if name == "preset" else self._update, "value")
                dress(control, "340px")
                column += [control] if name in shown else []
        self._status = Status()
        self._figures = widgets.HTML(layout={"flex": "1 1 420px", "min_width": "0"})
        self._details, self._code = widgets.HTML(), widgets.HTML()
        left = widgets.VBox([*column, self._status], layout={"flex": "0 0 350px"})
        self.children = [
            widgets.Box([left, self._figures], layout={"flex_flow": "row wrap"}),
            self._details,
            widgets.Accordion([self._code], titles=["The Python for these settings"]),
        ]

    def _scaled(self, weights: Mapping[int, float]) -> dict[int, float]:
        """A value for every slider, with the same proportions."""
        positive = check_weights(weights, len(self.weights))
        top = max(1.0, *positive.values())
        return {level: positive.get(level, 0.0) / top for level in self.weights}

    def _set_weights(self, weights: Mapping[int, float]) -> None:
        for level, value in self._scaled(weights).items():
            self.weights[level].value = value

    def _use_preset(self, _: Any) -> None:
        if self._holding or self.preset.value == _CUSTOM:
            return
        self._holding = True
        self.strategy.value = self._strategy_of(self.preset.value)
        self._set_weights(self._presets[self.preset.value]["weights"])
        self._holding = False
        self._update()

    def _strategy_of(self, preset: str) -> str:
        # Either strategy is the traditional one while only the deepest level has weight.
        strategy = self._presets[preset]["strategy"]
        return self.strategy.value if strategy == "traditional" else strategy

    def _name_the_preset(self) -> None:
        state = self.strategy.value, {level: s.value for level, s in self.weights.items()}
        fitting = [
            name
            for name, preset in self._presets.items()
            if state == (self._strategy_of(name), self._scaled(preset["weights"]))
        ]
        if self.preset.value not in fitting:
            self._holding = True
            self.preset.value = fitting[0] if fitting else _CUSTOM
            self._holding = False

    def _update(self, _: Any = None) -> None:
        if self._holding:
            return
        self._name_the_preset()
        corpus, protocol = place = self.corpus.value, self.protocol.value
        shared = {"k": self.k.value, "criterion": self.criterion.value, "min_df": self.min_df.value}
        weights = {level: slider.value for level, slider in self.weights.items() if slider.value}
        settings = {**shared, "strategy": self.strategy.value, "weights": weights}
        self.selector = HierarchicalSelector(**settings, hierarchy=self._hierarchy)
        self.code = panels.python_for(corpus, protocol, settings, self._hierarchy)
        self.result = dict.fromkeys(panels.KEYS, np.nan)
        traditional, details = self.result, []

        with self._status.working() as messages:
            study = self._study(corpus, protocol)
            messages += study.notes
            if weights and max(weights) > study.depth:
                messages.append(panels.too_deep(study.depth))
                usable = {level: w for level, w in weights.items() if level <= study.depth}
                settings["weights"] = usable or {study.depth: 1.0}
                self.code = panels.python_for(corpus, protocol, settings, self._hierarchy)
            outcome = study.evaluate(HierarchicalSelector(**settings))
            baseline, leeway = self._baseline(study, shared)
            self.result, traditional = outcome.metrics(baseline), baseline.metrics()
            point = self.result["coverage"], self.result["accuracy"], self.strategy.value
            self._trails[place].append(point)
            choice = outcome.choices[0]
            terms = study.terms[choice.terms].tolist()
            details = [panels.changes(self._terms, terms, protocol), panels.ties(choice)]
            self._terms = terms
            if leeway <= _POWERLESS and choice.by_tie:
                messages.insert(0, panels.powerless(leeway))
            if not self.result["coverage"]:
                messages.insert(0, panels.NO_COVERAGE)

        trail = list(self._trails[place])
        paint(self._figures, panels.figures(self.result, traditional, trail, protocol))
        paint(self._details, [*map(callout, messages), *details])
        paint(self._code, code(self.code))

    def _study(self, corpus: str, protocol: str) -> Study:
        if (corpus, protocol) not in self._studies:
            patents = self._own if corpus == _OWN else load_patents(corpus)
            self._studies[corpus, protocol] = Study(patents, protocol, hierarchy=self._hierarchy)
        return self._studies[corpus, protocol]

    def _baseline(self, study: Study, shared: dict[str, Any]) -> tuple[Outcome, float]:
        """The traditional outcome, and the weights' leeway. Neither depends on the weights."""
        if (key := (study, *shared.values())) not in self._baselines:
            baseline = study.evaluate(HierarchicalSelector(strategy="traditional", **shared))
            self._baselines = {key: (baseline, study.leeway(HierarchicalSelector(**shared)))}
        return self._baselines[key]


def _menu(name: str, options: Any, value: Any) -> widgets.Dropdown:
    return widgets.Dropdown(description=name, options=options, value=value)

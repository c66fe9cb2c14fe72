"""A live widget as HTML that works without Python. This runs in the lesson's kernel."""

import base64
import gzip
import json
import re
import time
from collections.abc import Sequence
from itertools import groupby

from IPython.display import display

from hfslab.publishing.book.controls import axis_of, field, frozen, labelled, menu
from hfslab.publishing.book.grid import Axis, Grid, State, choose
from hfslab.views.live import Live
from hfslab.views.markup import Html

_PRESET, _CUSTOM = "preset", "custom"
_LISTED = 7


class Recording:
    """A widget's output in each state of a grid.

    The caps are on the number of states, the processor time to compute them, and their packed size.
    """

    def __init__(self, widget: Live, most_states: int, most_seconds: float, most_bytes: int):
        self.widget = widget
        presets = widget.presets if _PRESET in widget.controls else {}
        found = (
            axis_of(name, control, [p[name] for p in presets.values() if name in p])
            for name, control in widget.controls.items()
            if not (presets and name == _PRESET)
        )
        self.axes = [axis for axis in found if axis]
        self.presets = {name: self._positions(values) for name, values in presets.items()}
        self._computed: dict[State, tuple[str, float]] = {}
        anchors = list(self.presets.values())
        while True:
            self.grid = choose(self.axes, anchors, self._cost, most_states, most_seconds)
            self.packed = self._pack()
            if len(self.packed) <= most_bytes or len(self.grid.states) > most_states:
                break
            most_states = len(self.grid.states) * most_bytes // len(self.packed)

    def _positions(self, values: dict[str, object]) -> dict[int, int]:
        rounded = {n: round(v, 12) if isinstance(v, float) else v for n, v in values.items()}
        return {
            i: axis.values.index(rounded[axis.name])
            for i, axis in enumerate(self.axes)
            if axis.name in values
        }

    def _cost(self, state: State) -> float:
        if state not in self._computed:
            values = {a.name: a.values[place] for a, place in zip(self.axes, state, strict=True)}
            start = time.process_time()
            html = self.widget.html(**values)
            if "hfs-failure" in html:
                raise RuntimeError(f"a widget fails at {values}: {Html(html).striptags()}")
            self._computed[state] = html, time.process_time() - start
        return self._computed[state][1]

    def _output(self, state: State) -> str:
        self._cost(state)
        return self._computed[state][0]

    def _places(self, i: int) -> dict[int, float]:
        """How far along its track each value in use lies."""
        axis, used = self.axes[i], sorted({state[i] for state in self.grid.states})
        along = [axis.values[p] for p in used] if axis.step and not axis.wide else range(len(used))
        span = along[-1] - along[0] or 1
        return {p: round((at - along[0]) / span, 6) for p, at in zip(used, along, strict=True)}

    def _pack(self) -> str:
        """States differ in few places, so each is a list of numbered pieces, cut at the tags."""
        pieces: dict[str, int] = {}
        outputs = [
            [pieces.setdefault(piece, len(pieces)) for piece in re.split("(?=<)", self._output(s))]
            for s in self.grid.states
        ]
        axes = [
            {
                "name": axis.name,
                "label": axis.label,
                "stops": self.grid.stops[i],
                "places": (places := self._places(i)),
                "texts": {place: axis.texts[place] for place in places},
            }
            for i, axis in enumerate(self.axes)
        ]
        data = {"axes": axes, "presets": self.presets, "states": self.grid.states}
        data |= {"pieces": list(pieces), "outputs": outputs}
        text = json.dumps(data, separators=(",", ":"))
        return base64.b64encode(gzip.compress(text.encode(), mtime=0)).decode()

    def html(self) -> Html:
        """The controls, the opening state, a note on the grid, and the packed states."""
        fields, names, fixed = [], [axis.name for axis in self.axes], []
        for name, control in self.widget.controls.items():
            if name in names:
                i, colour = names.index(name), getattr(control.style, "handle_color", None)
                fields.append(field(self.axes[i], self.grid.stops[i], self._places(i), colour))
            elif name == _PRESET and self.presets:
                options = {text: text for text in [_CUSTOM, *self.presets]}
                fields.append(labelled(control.description, menu(name, options, control.value)))
            else:
                fields.append(frozen(name, control))
                fixed.append(control.description or name)
        return Html(
            '<div class="hfs-live{}"><div class="hfs-controls">{}<p role="status"></p></div>'
            '<div class="hfs-output">{}</div>{}'
            '<script type="application/gzip">{}</script></div>'
        ).format(
            " hfs-trail" * bool(self.widget.presets),
            Html("").join(fields),
            Html(self._output(self.grid.states[0])),
            note(self.axes, self.grid, fixed),
            self.packed,
        )


def show_recordings(most_states: int, most_seconds: float, most_bytes: int) -> None:
    """Display JSON, from the model id of each widget in this kernel to its recording.

    It is not printed, because nbclient tidies a printed line in time that grows as its square.
    """
    caps = most_states, most_seconds, most_bytes
    recordings = {key: str(Recording(w, *caps).html()) for key, w in list(Live.by_id.items())}
    display({"application/json": recordings}, raw=True)


def note(axes: Sequence[Axis], grid: Grid, fixed: Sequence[str]) -> Html:
    """Where the page offers less than the notebook."""
    coarse = [(a, s) for a, s in zip(axes, grid.stops, strict=True) if len(s) < len(a.values)]
    lines = [
        f"{_listed([axis.label for axis, _ in group])}: {how}."
        for how, group in groupby(coarse, lambda pair: _coarseness(*pair))
    ]
    alone = [axis.label for i, axis in enumerate(axes) if i not in grid.crossed]
    if alone and len(axes) > 1:
        start = "the opening state or a preset" if grid.alone_from_presets else "the opening state"
        lines.append(
            f"{_listed(alone)}: can be changed only alone, from {start}. "
            "Other controls go back to match, and the page says so."
        )
    if fixed:
        lines.append(f"{_listed(fixed)}: can be changed only in the notebook.")
    count = f"{len(grid.states):,} states, computed when this page was built"
    if not axes:
        return Html('<p class="hfs-grid">{}</p>').format(lines[0] if lines else "")
    if not lines:
        return Html('<p class="hfs-grid">All of the notebook’s {}.</p>').format(count)
    return Html(
        '<details class="hfs-grid"><summary>{}. The notebook has more.</summary>{}</details>'
    ).format(count, Html("").join(map(Html("<div>{}</div>").format, lines)))


def _coarseness(axis: Axis, stops: Sequence[int]) -> str:
    if len(stops) <= _LISTED or axis.wide and len(stops) <= 2 * _LISTED:
        here = _listed([axis.texts[place] for place in stops])
    else:
        here = f"{len(stops)} values from {axis.texts[0]} to {axis.texts[-1]}"
    there = f"steps of {axis.step:g}" if axis.step else f"{len(axis.values):,} values"
    return f"{here}, where the notebook has {there}"


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))

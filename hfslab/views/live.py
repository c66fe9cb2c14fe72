"""Widgets that update one piece of HTML in place.

Updates run inside the handler, on purpose. While the kernel is busy, ipywidgets holds back a
slider's further values and then sends only the latest, so no queue of stale updates can build up.
"""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from inspect import Parameter, signature
from io import StringIO
from typing import Any

import ipywidgets as widgets

from hfslab.views.colours import COLOURS
from hfslab.views.markup import callout, render

# The browser reveals this after a moment, so a quick update never makes it blink.
_WORKING = (
    "<style>@keyframes hfs-reveal{from{opacity:0}}</style>"
    '<b role="status" style="animation:hfs-reveal .3s step-end">⏳ Working…</b>'
)


class Status(widgets.HTML):
    """A line that says when a slow update is under way."""

    def __init__(self) -> None:
        super().__init__(layout={"height": "28px"})

    @contextmanager
    def working(self) -> Iterator[list[str]]:
        """Show the line, and yield a list for the warnings and any refusal of input."""
        self.value = _WORKING
        messages: list[str] = []
        # A progress bar printed from a handler would land in JupyterLab's log console.
        with warnings.catch_warnings(record=True) as caught, redirect_stdout(StringIO()):
            warnings.simplefilter("always", UserWarning)
            try:
                yield messages
            except (ValueError, OSError) as error:
                messages.append(str(error))
            finally:
                self.value = ""
        messages += {w.category: str(w.message) for w in caught}.values()


def paint(target: widgets.HTML, content: Any) -> None:
    """Put text, tables and charts into an HTML widget."""
    target.value = render(content)._repr_html_()


def dress(control: widgets.Widget, width: str) -> None:
    """Size a control, and colour a slider's handle, which is white on white by default."""
    control.style.description_width, control.layout.width = "115px", width
    if isinstance(control.style, widgets.SliderStyle):
        control.style.handle_color = control.style.handle_color or COLOURS["blue"]


def live(function: Callable[..., Any], **controls: Any) -> widgets.VBox:
    """Show what `function` returns, and show it again whenever a control moves.

    A control is a widget, or one of `ipywidgets.interact`'s abbreviations: ``(low, high, step)``
    for a slider, a list for a menu, a bool for a check box, a string for a text box. It starts at
    the function's default. The function returns text, a DataFrame, a chart, or a tuple of those.
    """
    made = {
        name: control
        if isinstance(control, widgets.Widget)
        else widgets.interactive.widget_from_abbrev(control, _default(function, name))
        for name, control in controls.items()
    }
    output, status = widgets.HTML(), Status()

    def update(_: Any = None) -> None:
        content = None
        with status.working() as messages:
            content = function(**{name: control.value for name, control in made.items()})
        paint(output, [content, *map(callout, messages)])

    for name, control in made.items():
        control.description = control.description or name.replace("_", " ")
        dress(control, "98%" if isinstance(control, widgets.Textarea) else "380px")
        control.observe(update, "value")
    update()
    row = widgets.Box([*made.values(), status], layout={"flex_flow": "row wrap"})
    return widgets.VBox([row, output])


def _default(function: Callable[..., Any], name: str) -> Any:
    parameter = signature(function).parameters.get(name)
    return Parameter.empty if parameter is None else parameter.default

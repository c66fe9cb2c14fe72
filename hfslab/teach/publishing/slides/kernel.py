"""Answering the decks' questions. This runs in a lesson's kernel."""

import ast
import io
import traceback
from collections.abc import Mapping
from contextlib import redirect_stdout

import numpy as np
import pandas as pd
from IPython.display import display
from markupsafe import Markup
from matplotlib.axes import Axes

from hfslab import views
from hfslab.exercises.names import names_in
from hfslab.teach.publishing.book.recording import Recording
from hfslab.teach.publishing.slides.figures import redraw
from hfslab.views.markup import Html, render
from hfslab.views.runtime.owning import own

#: What a slide's code may use without importing it.
HELPERS = {"np": np, "pd": pd} | {name: getattr(views, name) for name in views.__all__}

# Only the number of states limits a recording, so that every machine stores the same ones.
_NO_LIMIT = 10**9


class Onlooker:
    """Keeps the figures that a lesson shows, undrawn, so that a slide can have them at its size."""

    def __init__(self) -> None:
        views.show = self._keep  # type: ignore[assignment]  # before the lesson imports it
        self.forget()

    def forget(self) -> None:
        """Begin a cell."""
        self._shown: list[tuple[Axes, str]] = []
        self._older_widgets = set(views.Live.by_id)

    def _keep(self, ax: Axes, alt: str) -> None:
        self._shown.append((ax, alt))

    def reply(self, variables: Mapping[str, object], kind: str, text: str, states: int) -> None:
        """Display the content of a quote as JSON, or why there is none."""
        try:
            reply = {"content": str(self._content(variables, kind, text, states))}
        except Exception as error:  # a deck's code may raise anything, and the others go on
            reply = {"fault": _describe(error, text)}
        display({"application/json": reply}, raw=True)

    def _content(self, variables: Mapping[str, object], kind: str, text: str, states: int) -> str:
        if kind == "figure":
            return redraw(*own(self._shown[-1])) if self._shown else ""
        if kind == "widget":
            new = [w for key, w in views.Live.by_id.items() if key not in self._older_widgets]
            if not new:
                raise ValueError(f'the cell "{text}" makes no widget')
            return Recording(new[-1], states, _NO_LIMIT, _NO_LIMIT).html()
        printed, result = _evaluate(text, variables)
        if kind == "value":
            value = str(result)
            return f"\N{MINUS SIGN}{value[1:]}" if value.startswith("-") else value
        return Html("").join(_as_html(part) for part in (printed or None, result))


def _evaluate(text: str, variables: Mapping[str, object]) -> tuple[str, object]:
    """What the code prints, and its last expression. It gets copies, so the lesson is unharmed."""
    code = ast.parse(text)
    needed = names_in(code).needed - {"show"}
    copies = own({name: variables[name] for name in needed if name in variables})
    scope = HELPERS | {"show": redraw} | copies
    last = code.body[-1]
    if isinstance(last, ast.Expr):
        code.body.pop()
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(code, "<slide>", "exec"), scope)
        result = None
        if isinstance(last, ast.Expr):
            result = eval(compile(ast.Expression(last.value), "<slide>", "eval"), scope)
    return printed.getvalue().rstrip(), result


def _as_html(result: object) -> Html:
    if result is None:
        return Html("")
    if isinstance(result, Markup | pd.DataFrame) or _holds_markup(result):
        return render(result)
    return Html("<pre>{}</pre>").format(str(result))


def _holds_markup(result: object) -> bool:
    return isinstance(result, list | tuple) and any(isinstance(part, Markup) for part in result)


def _describe(error: Exception, text: str) -> str:
    """The error, with the line of the slide's code that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    numbers = [frame.lineno for frame in frames if frame.filename == "<slide>" and frame.lineno]
    line = f", in: {text.splitlines()[numbers[0] - 1].strip()}" if numbers else ""
    return f"{traceback.format_exception_only(error)[-1].strip()}{line}"

"""Keeping a learner's choices when a widget's cell runs again, or its kernel restarts."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from traitlets import TraitError

from hfslab._writing import whole_file
from hfslab.views.runtime.live import Live

Widget = TypeVar("Widget", bound=Live)


def recall(path: Path) -> dict[str, Any]:
    """What `note_down` saved, or nothing if the file is missing or damaged."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def note_down(path: Path, choices: dict[str, Any]) -> None:
    """Save choices for `recall`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        file.write(json.dumps(choices, indent=1).encode())


def remember(widget: Widget, path: str | os.PathLike[str]) -> Widget:
    """Put a widget's controls back where the learner left them, and note each move in a file.

    Clicking a control selects its cell, so "Run Selected Cell and All Below" makes the widget anew.
    If the code has been changed to open with other values, those win.
    """
    file = Path(path).absolute()

    def trait(name: str) -> str:  # a menu's value may be any object, but its label is text
        return "label" if widget.controls[name].has_trait("options") else "value"

    def positions() -> dict[str, Any]:
        return {name: getattr(control, trait(name)) for name, control in widget.controls.items()}

    def moved(_: Any) -> None:
        with suppress(OSError):  # a slider must work in a folder that cannot be written
            note_down(file, {"opening": opening, "now": positions()})

    opening, saved = positions(), recall(file)
    if saved.get("opening") == opening != saved.get("now"):
        with widget.holding(), suppress(TraitError, LookupError, TypeError):
            for name, control in widget.controls.items():
                setattr(control, trait(name), saved["now"][name])
        widget.update()
    for control in widget.controls.values():
        control.observe(moved, "value")
    return widget

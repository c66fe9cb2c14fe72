"""What a check says."""

from dataclasses import dataclass

from hfslab.views.colours import COLOURS
from hfslab.views.markup import Html, callout, code, element

_LOOKS = {
    "right": ("✓ Right.", "green"),
    "wrong": ("✗ Not yet.", "red"),
    "error": ("✗ An error in your code.", "red"),
    "not yet tried": ("○ Not yet tried.", "grey"),
    "noted": ("○ Answer noted.", "sky"),
    "open": ("○ An open question.", "grey"),
}


def prose(text: str) -> Html:
    """Text in which backticks mark code."""
    pieces = enumerate(text.split("`"))
    return Html("").join(element("code", piece) if i % 2 else piece for i, piece in pieces)


@dataclass(frozen=True)
class Feedback:
    """A verdict. It is true if the answer is right, and displays itself in a notebook."""

    status: str
    message: str
    details: str = ""
    exercise: str = ""
    only_the_form: bool = False  # the values are right
    note: str = ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        lines = f"{self._looks[0]} {self.message}", self.details, self.note
        return "\n".join(filter(None, lines))

    @property
    def _looks(self) -> tuple[str, str]:
        return (
            ("△ Right values, wrong form.", "orange") if self.only_the_form else _LOOKS[self.status]
        )

    def _repr_html_(self) -> str:
        heading, colour = self._looks
        stuck = "" if self or not self.exercise else f' Stuck? Run `hint("{self.exercise}")`.'
        first = element("b", heading), " ", prose(self.message + stuck)
        parts = [element("div", *first, style="margin:6px 0")]
        parts += [code(self.details)] if self.details else []
        parts += [element("div", prose(self.note), style="margin:6px 0")] if self.note else []
        return callout(parts, COLOURS[colour])._repr_html_()

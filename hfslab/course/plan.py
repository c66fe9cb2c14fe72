"""The six-week plan. The book's contents and the lecture decks both follow it."""

from dataclasses import dataclass
from pathlib import Path

from hfslab._files import NOTEBOOKS


@dataclass(frozen=True)
class Week:
    """A week's theme, and how the paths of its notebooks start, in the order of teaching."""

    number: int
    theme: str
    parts: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"Week {self.number} · {self.theme}"

    def notebooks(self) -> list[Path]:
        """The saved notebooks."""
        return [path for part in self.parts for path in NOTEBOOKS.glob(f"{part}*.ipynb")]


WEEKS = (
    Week(
        1,
        "Labels, terms and classifiers",
        ("01", "02", "primers/linear_classifiers", "primers/cross_validation", "07", "projects/1"),
    ),
    Week(2, "The standard toolbox", ("primers/entropy", "20", "21")),
    Week(3, "The paper's method", ("03", "04", "05", "06", "08", "projects/2")),
    Week(4, "An honest test", ("09", "10", "11", "projects/3")),
    Week(5, "Better features", ("22", "23", "12", "projects/4")),
    Week(6, "Classifying with the tree", ("24", "25", "18", "projects/5")),
)

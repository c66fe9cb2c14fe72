"""What a plan is made of, and the two rules that its routes should keep."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from statistics import fmean
from typing import Literal

import nbformat
from nbformat import NotebookNode

#: How far a week's time may be from the mean of its route, as a share of that mean.
EVEN_WITHIN = 0.25


@dataclass(frozen=True)
class Page:
    """A lesson, a primer, a project or a page of reference."""

    id: str
    title: str
    name: str  # its path in a learner's folder
    saved: Path  # the learner's edition, with its outputs
    source: Path | None = None  # an instructor's own stays with the instructor
    files: Mapping[str, Path] = field(default_factory=dict, compare=False)  # to stand beside it
    minutes: int = 0
    needs: tuple[str, ...] = ()
    helps: tuple[str, ...] = ()
    question: str = ""
    goal: str = ""

    @property
    def folder(self) -> PurePosixPath:
        """Where it stands in a learner's folder."""
        return PurePosixPath(self.name).parent

    def read(self) -> NotebookNode:
        """The saved notebook, in a format whose cells have ids."""
        notebook = nbformat.read(self.saved, 4)
        if notebook.nbformat_minor < 5:  # nbformat's own upgrade draws other ids each time
            notebook.nbformat_minor = 5
            for number, cell in enumerate(notebook.cells):
                cell.id = f"cell-{number}"
        return notebook

    def read_files(self) -> dict[str, bytes]:
        """What it needs in its folder to run."""
        return {name: path.read_bytes() for name, path in self.files.items()}


@dataclass(frozen=True)
class Stop:
    """A page at its place on a route. One that is spread over several weeks has a stop in each."""

    page: Page
    week: int | None
    minutes: float
    note: Literal["", "optional", "begin", "go on", "finish"] = ""


@dataclass(frozen=True)
class Week:
    """A week of a route. A route that has no weeks is one of these, with no number."""

    number: int | None
    theme: str
    stops: tuple[Stop, ...]
    deck: Path | None = None

    @property
    def title(self) -> str:
        when = f"Week {self.number}" if self.number else ""
        return " · ".join(filter(None, [when, self.theme]))

    @property
    def pages(self) -> list[Page]:
        return [stop.page for stop in self.stops]

    @property
    def minutes(self) -> float:
        """The time for all that is not optional."""
        return sum(stop.minutes for stop in self.stops if stop.note != "optional")


@dataclass(frozen=True)
class Route:
    """One way through the course."""

    name: str
    about: str
    weeks: tuple[Week, ...]

    @property
    def stops(self) -> list[Stop]:
        return [stop for week in self.weeks for stop in week.stops]

    def unmet_needs(self) -> list[str]:
        """A sentence for each need that a learner may not have met on reaching its page."""
        stops = self.stops
        optional = {stop.page.id for stop in stops if stop.note == "optional"}
        order = list(dict.fromkeys(stop.page.id for stop in stops))
        pages = {stop.page.id: stop.page for stop in stops}
        found = []
        for place, page in enumerate(order):
            for need in pages[page].needs:
                if need not in order:
                    fault = "is not on it"
                elif need not in order[:place]:
                    fault = "comes later"
                elif need in optional and page not in optional:
                    fault = "is optional"
                else:
                    continue
                found.append(f'On the route "{self.name}", "{page}" needs "{need}", which {fault}.')
        return found

    def uneven_weeks(self) -> list[str]:
        """A sentence for each week whose time is far from the mean."""
        mean = fmean(week.minutes for week in self.weeks)
        return [
            f'On the route "{self.name}", week {week.number} takes {week.minutes:.0f} minutes, '
            f"against a mean of {mean:.0f}."
            for week in self.weeks
            if abs(week.minutes - mean) > EVEN_WITHIN * mean
        ]


@dataclass(frozen=True)
class Plan:
    """A course: its routes, and every page that a learner gets."""

    path: Path
    title: str
    routes: tuple[Route, ...]
    further: tuple[Page, ...]  # on no route
    reference: tuple[Page, ...]
    dropped: tuple[Page, ...]  # the built-in pages that it leaves out

    @property
    def pages(self) -> dict[str, Page]:
        """By id, in the order of the first route and then of the others."""
        on_routes = [stop.page for route in self.routes for stop in route.stops]
        return {page.id: page for page in [*on_routes, *self.further, *self.reference]}

    @property
    def start(self) -> Page:
        """The page that opens first."""
        return self.routes[0].stops[0].page

    @property
    def weeks(self) -> tuple[Week, ...]:
        """The weeks of the first route, which the book's contents and the decks follow."""
        return self.routes[0].weeks

    def decks(self) -> list[Week]:
        """The weeks that name a deck. Only a lecturer needs the files, so they are sought here."""
        for week in self.weeks:
            if week.deck and not week.deck.is_file():
                raise ValueError(f"{self.path}: week {week.number}: there is no deck {week.deck}")
        return [week for week in self.weeks if week.deck]

"""Reading a plan: the course's own, notebooks/course.toml, or an instructor's."""

import filecmp
import tomllib
from collections.abc import Mapping
from pathlib import Path

from hfslab._files import NOTEBOOKS
from hfslab.teach.course.pages import built_in_pages, described, named
from hfslab.teach.course.routes import Page, Plan, Route, Stop, Week
from hfslab.teach.course.sections import Section

COURSE = NOTEBOOKS / "course.toml"


def read_plan(path: Path | None = None) -> Plan:
    """The plan in a file, or the course's own. A ValueError names the section that is wrong."""
    path = path or COURSE
    section, built_in = _load(path), course_pages()
    section.allow("title", "further", "route", "page")
    pages = described(built_in, section.named("page"), path.parent)
    routes = [_route(route, pages, path.parent) for route in section.listed("route", "route")]
    if not routes:
        raise section.error("there is no [[route]]. For a plan to start from, run: hfslab plan")
    _check_routes(section, routes)

    on_routes = {stop.page.id for route in routes for stop in route.stops}
    further = [page for page in named(section, "further", pages) if page.id not in on_routes]
    listed = on_routes | {page.id for page in further}
    others = [page for page in pages.values() if page.id not in listed]
    for page in others:
        if page.id not in built_in:
            raise section.error(f'"{page.id}" has a table, but is on no route, nor in further')
    reference = [page for page in others if page.folder.name == "reference"]
    dropped = [page for page in others if page not in reference]
    title = section.line("title") or "hfslab"
    plan = Plan(path, title, tuple(routes), tuple(further), tuple(reference), tuple(dropped))
    _check_names(section, plan)
    return plan


def course_pages() -> dict[str, Page]:
    """Every built-in page, by id, as the course's own plan describes it."""
    return described(built_in_pages(), _load(COURSE).named("page"), NOTEBOOKS)


def _load(path: Path) -> Section:
    try:
        return Section(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path))
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text: save it with that encoding") from error
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from error


def _route(section: Section, pages: Mapping[str, Page], folder: Path) -> Route:
    section.allow("name", "about", "week", "pages", "optional")
    if not section.line("name"):
        raise section.error('it needs a name, as in name = "Our term"')
    in_weeks = section.listed("week", "route.week")
    if in_weeks and section.values.keys() & {"pages", "optional"}:
        raise section.error("it has weeks, so its pages belong in them")
    for week in in_weeks:
        week.allow("theme", "pages", "optional", "deck")
    sections = in_weeks or [section]
    listed = [named(week, "pages", pages) for week in sections]
    weeks = []
    for place, week in enumerate(sections):
        number = place + 1 if in_weeks else None
        stops = _stops(week, number, place, listed)
        weeks.append(Week(number, week.line("theme"), stops, _deck(week, folder)))
    return Route(section.line("name"), section.text("about"), tuple(weeks))


def _stops(
    week: Section, number: int | None, place: int, listed: list[list[Page]]
) -> tuple[Stop, ...]:
    """The stops of the week at `place`. `listed` has the pages of each week of its route."""
    if not listed[place]:
        raise week.error('it has no pages. List them, as in pages = ["01", "02"]')
    optional = week.texts("optional")
    for page_id in optional:
        if page_id not in week.texts("pages"):
            raise week.error(f'"{page_id}" is optional, so it must be in pages too, at its place')
    stops = []
    for page in listed[place]:
        span = [other for other, its_pages in enumerate(listed) if page in its_pages]
        if span[-1] - span[0] >= len(span):
            raise week.error(
                f'"{page.id}" is also in week {span[-1] + 1}. '
                "A page can be spread only over weeks that follow one another"
            )
        share = page.minutes / len(span)
        if page.id in optional:
            stops.append(Stop(page, number, share, "optional"))
        elif len(span) == 1:
            stops.append(Stop(page, number, share))
        elif place == span[0]:
            stops.append(Stop(page, number, share, "begin"))
        else:
            stops.append(Stop(page, number, share, "finish" if place == span[-1] else "go on"))
    return tuple(stops)


def _deck(week: Section, folder: Path) -> Path | None:
    """The file beside the plan, or else the course's own of that name."""
    if not (name := week.text("deck")):
        return None
    own, ours = folder / name, NOTEBOOKS / name
    return ours if ours.is_file() and not own.exists() else own


def _check_routes(section: Section, routes: list[Route]) -> None:
    names = [route.name for route in routes]
    for route in routes:
        if names.count(route.name) > 1:
            raise section.error(f'two routes have the name "{route.name}"')
    for route in routes[1:]:
        if any(week.deck for week in route.weeks):
            raise section.error(f'"{route.name}" names a deck, which only the first route can')


def _check_names(section: Section, plan: Plan) -> None:
    """Refuse two different files that would have one name in a learner's folder."""
    taken: dict[str, tuple[Page, Path]] = {}
    for page in plan.pages.values():
        beside = {str(page.folder / name): path for name, path in page.files.items()}
        for name, path in {page.name: page.saved, **beside}.items():
            # On Windows and macOS, capitals make no difference to a name.
            first, its_path = taken.setdefault(name.casefold(), (page, path))
            if first != page and (name == page.name or not filecmp.cmp(path, its_path)):
                raise section.error(
                    f'"{first.id}" and "{page.id}" each have a file {name}: rename one'
                )

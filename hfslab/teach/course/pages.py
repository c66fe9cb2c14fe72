"""The pages that a plan can name: the course's own, and an instructor's notebooks."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import nbformat

from hfslab._files import NOTEBOOKS, SOURCES
from hfslab.teach.course.routes import Page
from hfslab.teach.course.sections import Section, suggestion

_SOURCES = ("[0-9][0-9]_*.py", "primers/*.py", "projects/*.py", "reference/*.md")
_CHECKS = ".checks.py"
_HEADING = re.compile(r"^# +(.+)", re.M)
_HEADING_IN_A_COMMENT = re.compile(r"^# # +(.+)", re.M)


def built_in_pages() -> dict[str, Page]:
    """A page for each source, under an id such as "03", "primers/entropy" or "projects/1"."""
    pages = {}
    for source in (path for pattern in _SOURCES for path in sorted(SOURCES.glob(pattern))):
        if source.name.endswith(_CHECKS) or source.name.startswith("_"):
            continue
        name = source.relative_to(SOURCES).with_suffix(".ipynb").as_posix()
        page_id = re.sub(r"(?<=\d)_.*|\.ipynb$", "", name)
        heading = _HEADING if source.suffix == ".md" else _HEADING_IN_A_COMMENT
        titles = heading.findall(source.read_text(encoding="utf-8-sig"))
        pages[page_id] = Page(page_id, [*titles, page_id][0], name, NOTEBOOKS / name, source)
    return pages


def described(
    pages: Mapping[str, Page], sections: Mapping[str, Section], folder: Path
) -> dict[str, Page]:
    """The pages as a plan's ``[page.ID]`` tables change them, and the pages that those add."""
    pages = dict(pages)
    for page_id, section in sections.items():
        section.allow("notebook", "files", "minutes", "needs", "helps", "question", "goal")
        if "notebook" in section.values:
            page = _own_page(page_id, section, folder, pages.get(page_id))
        elif page_id in pages:
            page = pages[page_id]
        else:
            raise section.error(
                f"the course has no such page.{_did_you_mean(page_id, pages)} "
                'For a lesson of your own, add notebook = "its/path.ipynb"'
            )
        pages[page_id] = replace(
            page,
            files={**page.files, **_files(section, section.texts("files"), page.saved.parent)},
            minutes=section.positive("minutes", page.minutes),
            needs=section.texts("needs", page.needs),
            helps=section.texts("helps", page.helps),
            question=section.line("question", page.question),
            goal=section.line("goal", page.goal),
        )
        if not pages[page_id].minutes:
            raise section.error("say how long it takes, as in minutes = 30")
    for page_id, section in sections.items():
        if page_id in (
            page.id for key in ("needs", "helps") for page in named(section, key, pages)
        ):
            raise section.error("a page cannot come before itself")
    return pages


def named(section: Section, key: str, pages: Mapping[str, Page]) -> list[Page]:
    """The pages whose ids the section lists under `key`."""
    for page_id in section.texts(key):
        if page_id not in pages:
            advice = _did_you_mean(page_id, pages) or (
                f' For a lesson of your own, add a table [page."{page_id}"] with its notebook.'
            )
            raise section.error(f'{key} has "{page_id}", which is no page.{advice}')
    return [pages[page_id] for page_id in section.texts(key)]


def _did_you_mean(text: str, pages: Mapping[str, Page]) -> str:
    for page in pages.values():
        if text.zfill(2) == page.id or Path(text).stem == page.saved.stem:
            return f' Did you mean "{page.id}"?'
    return "" if text.isdecimal() else suggestion(text, pages)


def _own_page(page_id: str, section: Section, folder: Path, built_in: Page | None) -> Page:
    """An instructor's notebook. In a built-in page's place, it takes that page's links too."""
    saved = folder / section.text("notebook")
    if saved.suffix == ".py":
        built = Path(section.text("notebook")).parent / "build/learner" / saved.stem / saved.stem
        raise section.error(
            f"{saved.name} is a source, with the solutions in it. "
            f'Run hfslab build {saved}, and write notebook = "{built.as_posix()}.ipynb"'
        )
    if saved.suffix != ".ipynb" or not saved.is_file():
        raise section.error(f"there is no notebook {saved}. A path starts from the plan's folder.")
    page = replace(built_in or Page(page_id, "", saved.name, saved), saved=saved)
    try:
        cells = page.read().cells
    except (ValueError, AttributeError, TypeError, nbformat.ValidationError) as error:
        raise section.error(f"{saved} is damaged, or is not a notebook") from error
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    title = [*_HEADING.findall(prose), saved.stem][0].strip()
    return replace(
        page, title=title, files=_files(section, _companions(section, saved), saved.parent)
    )


def _companions(section: Section, saved: Path) -> list[str]:
    """The checks that `hfslab build` puts beside a notebook, and the data that they list."""
    checks = saved.with_suffix(_CHECKS)
    if not checks.is_file():
        return []
    from hfslab.exercises.catalogue import load  # it is slow to import, and most plans need none

    try:
        return [checks.name, *load(saved.with_suffix(".py")).files]
    except Exception as error:
        raise section.error(f"{checks}: {type(error).__name__}: {error}") from error


def _files(section: Section, names: Collection[str], folder: Path) -> dict[str, Path]:
    for name in names:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise section.error(f"move the file {name} into the notebook's folder")
        if not (folder / name).is_file():
            raise section.error(f"there is no file {name} beside the notebook, in {folder}")
    return {Path(name).as_posix(): folder / name for name in names}

"""The book of a plan, built anywhere: it needs the installed package, and no clone."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from sphinx.cmd.build import build_main

from hfslab.teach.course.copies import course_files, write_new
from hfslab.teach.course.routes import Plan
from hfslab.teach.course.signposts import plain

_SETTINGS = Path(__file__).parent
_INDEX = "# {}\n\n```{{course-contents}}\n```\n"


def build_book(plan: Plan, folder: Path, only: Sequence[str] | None = None, **caps: int) -> str:
    """Write the site in `folder`. With `only`, just those pages are run for their widgets.

    Sphinx works in a hidden folder beside it, so that a second build runs only what has changed.
    `caps` are the settings `live_states` and `live_seconds`.
    """
    for page_id in only or ():
        if page_id not in plan.pages:
            raise ValueError(f'--only has "{page_id}", which is no page of {plan.path}')
    if folder.exists() and any(folder.iterdir()) and not (folder / ".buildinfo").exists():
        raise ValueError(f"{folder} holds something other than a book: choose a new folder")
    work = folder.resolve().with_name(f".{folder.resolve().name}-work")
    _stage(plan, work / "source")
    settings = {"course_plan": plan.path.resolve(), "project": plan.title, "html_title": plan.title}
    if only is not None:  # no page's name starts with a slash
        settings["live_only"] = " ".join(["/", *(plan.pages[page_id].name for page_id in only)])
    options = [f"-D{name}={value}" for name, value in (settings | caps).items()]
    options += ["-c", str(_SETTINGS), "-d", str(work / "doctrees"), "-w", str(work / "warnings")]
    # The pages are written afresh, or one that the plan has dropped would stay.
    shutil.rmtree(work / "html", ignore_errors=True)
    if build_main([*options, "-q", "-j", "auto", str(work / "source"), str(work / "html")]):
        raise ValueError("the book could not be built: Sphinx says why above")
    _publish(work / "html", folder)
    if (work / "warnings").read_text(encoding="utf-8").strip():
        raise ValueError(
            f"{folder / 'index.html'} is written, but has the faults in {work}/warnings"
        )
    return f"Open {folder / 'index.html'}, or copy {folder} to any static host."


def _stage(plan: Plan, source: Path) -> None:
    """Make `source` hold the plan's files. Sphinx goes by dates, so one that is right is left."""
    files = {f"notebooks/{name}": content for name, content in course_files(plan).items()}
    files["index.md"] = _INDEX.format(plain(plan.title)).encode()
    for path in list(source.rglob("*")):
        if path.is_file() and files.get(path.relative_to(source).as_posix()) != path.read_bytes():
            path.unlink()
    write_new(source, files)


def _publish(html: Path, folder: Path) -> None:
    """Copy the site, and remove the pages of an earlier one that it no longer has."""
    shutil.copytree(html, folder, dirs_exist_ok=True)
    for path in (folder / "notebooks").rglob("*.html"):
        if not (html / path.relative_to(folder)).exists():
            path.unlink()

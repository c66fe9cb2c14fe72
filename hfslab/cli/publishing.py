"""`hfslab book` and `hfslab slides`, which need the extra `site`."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hfslab.cli.common import add_command
from hfslab.cli.lab import plan_with_notes


def add_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    book = add_command(commands, "book", _book, "build the course as a static site")
    slides = add_command(commands, "slides", _slides, "build the lecture decks")
    for command, folder in (book, "build/site"), (slides, "build/slides"):
        command.add_argument("plan", nargs="?", type=Path, help="default: the whole course")
        command.add_argument(
            "--to", type=Path, default=folder, metavar="FOLDER", help="default: %(default)s"
        )
    book.add_argument(
        "--only",
        nargs="*",
        metavar="PAGE",
        help="for a quick look: run just these pages for their widgets, or none",
    )
    slides.add_argument("--week", type=int, nargs="+", metavar="N", help="only these weeks")
    slides.add_argument(
        "--copy-sources",
        type=Path,
        metavar="FOLDER",
        help="write the plan and the decks' Markdown there, to edit, and build nothing",
    )


@contextmanager
def _needing_the_extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ValueError(
            f"{error.name} is missing: install hfslab again with its extra, as hfslab[site]"
        ) from error


def _book(args: argparse.Namespace) -> None:
    plan = plan_with_notes(args.plan)
    with _needing_the_extra():
        from hfslab.teach.publishing.book.site import build_book

    print(build_book(plan, args.to, args.only))


def _slides(args: argparse.Namespace) -> None:
    with _needing_the_extra():
        from hfslab.teach.publishing.slides.build import build_slides, copy_sources

    if args.copy_sources:
        print(copy_sources(args.copy_sources))
    else:
        print(*build_slides(plan_with_notes(args.plan), args.to, weeks=args.week), sep="\n")

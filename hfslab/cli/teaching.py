"""The instructor's commands."""

import argparse
import sys
from collections.abc import Callable
from getpass import getpass
from pathlib import Path
from typing import Any

from hfslab.cli.common import add_command

_SECRET = "a phrase that students cannot guess; without this option you are asked for it"


def add_commands(commands: Any) -> None:
    def add(name: str, run: Callable[[argparse.Namespace], str], summary: str) -> Any:
        return add_command(commands, name, lambda args: _with_the_extra(run, args), summary)

    sub = add("solutions", _solutions, "write the lessons with their answers")
    sub.add_argument("folder", type=Path)

    sub = add("nbgrader", _nbgrader, "write the lessons' exercises as an nbgrader course")
    sub.add_argument("folder", type=Path)

    sub = add("new", _new, "start a lesson or an assignment of your own from a template")
    sub.add_argument("source", type=Path, help="its name, such as stemming or week2/stemming.py")
    sub.add_argument("--assignment", action="store_true", help="keep its checks from students")

    sub = add("build", _build, "build the learner's, solved and nbgrader editions of your source")
    sub.add_argument("sources", type=Path, nargs="+", metavar="source")
    sub.add_argument("--to", type=Path, help="the folder to write in (default: build/ beside it)")

    sub = add("graded", _graded, "write an nbgrader course with a variant for each student")
    sub.add_argument("folder", type=Path)
    sub.add_argument("--students", type=Path, required=True, help="a table with a column id")
    sub.add_argument("--secret", help=_SECRET)
    sub.add_argument(
        "--source", type=Path, nargs="+", default=[], help="your own, in place of the projects"
    )

    sub = add("bakeoff", _bake_off, "run a graded course's entries, and write the leaderboard")
    sub.add_argument("folder", type=Path)
    sub.add_argument("--secret", help=_SECRET)
    sub.add_argument("--patents", type=int, default=4000, help="in the draw (default: 4000)")
    sub.add_argument("--seconds", type=float, default=120, help="for an entry (default: 120)")
    sub.add_argument("--megabytes", type=float, default=2000, help="for an entry (default: 2000)")


def _with_the_extra(run: Callable[[argparse.Namespace], str], args: argparse.Namespace) -> None:
    try:
        print(run(args))
    except ModuleNotFoundError as error:
        if error.name not in ("jupytext", "nbgrader"):
            raise
        raise ValueError(f"{error.name} is missing: pip install jupytext nbgrader") from error


def _solutions(args: argparse.Namespace) -> str:
    from hfslab.course.editions import export_solutions

    return export_solutions(args.folder)


def _nbgrader(args: argparse.Namespace) -> str:
    from hfslab.course.editions import export_course

    return export_course(args.folder)


def _new(args: argparse.Namespace) -> str:
    from hfslab.course.own import start

    return start(args.source, args.assignment)


def _build(args: argparse.Namespace) -> str:
    from hfslab.course.own import build_editions

    return "\n".join(
        build_editions(s, args.to or s.parent / "build") for s in _sources(args.sources)
    )


def _graded(args: argparse.Namespace) -> str:
    from hfslab.course.class_list import read_students
    from hfslab.course.graded import write_graded
    from hfslab.course.own import verify

    students, secret, own = read_students(args.students), _secret(args), _sources(args.source)
    for source in own:
        verify(source)
    return write_graded(args.folder, students, secret, own)


def _bake_off(args: argparse.Namespace) -> str:
    from hfslab.course.bakeoff import bake_off

    limits = {name: getattr(args, name) for name in ("patents", "seconds", "megabytes")}
    board = bake_off(args.folder, _secret(args), **limits).dropna(subset="rank")
    shown = board[
        ["rank", "entry", "hierarchical", "hierarchical_low", "hierarchical_high", "marks"]
    ]
    table = shown.round(3).to_string(index=False, na_rep="")
    return f"\n{table}\n\nWrote {args.folder / 'leaderboard.csv'}."


def _sources(paths: list[Path]) -> list[Path]:
    """`stemming` means stemming.py, and `*.py` also brings the checks, which are no sources."""
    paths = [path if path.suffix else path.with_suffix(".py") for path in paths]
    return [path for path in paths if not path.name.endswith(".checks.py")] or paths


def _secret(args: argparse.Namespace) -> str:
    if args.secret is not None:
        return args.secret
    return getpass("Secret: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")

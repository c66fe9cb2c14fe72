"""The instructor's commands."""

import argparse
import sys
from collections.abc import Callable
from getpass import getpass
from pathlib import Path
from typing import Any

from hfslab.cli.common import add_command

_SECRET = "a phrase that students cannot guess, for a variant each; without it you are asked"
_EXTRA = ("jupytext", "nbgrader", "copydetect", "nh3")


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

    sub = add("graded", _graded, "write a term's marked projects, with rules of their own")
    sub.add_argument("folder", type=Path)
    sub.add_argument(
        "--students", type=Path, required=True, help="from Canvas or Moodle, or with a column id"
    )
    sub.add_argument(
        "--one-handout", action="store_true", help="one notebook a project for the whole class"
    )
    sub.add_argument("--secret", help=_SECRET)
    sub.add_argument(
        "--source", type=Path, nargs="+", default=[], help="your own, in place of the projects"
    )

    sub = add("mark", _mark, "mark an assignment, and write the files to upload")
    sub.epilog = "The sheet and the options are remembered for the next run on that assignment."
    sub.add_argument("folder", type=Path, help="as written by `hfslab graded`")
    sub.add_argument("assignment", help="such as project1")
    sub.add_argument(
        "submissions", type=Path, nargs="?", help="a zip or a folder (default: FOLDER/submitted)"
    )
    sub.add_argument("--sheet", type=Path, help="Canvas's gradebook, or Moodle's grading worksheet")
    sub.add_argument("--column", help="the assignment's title or number in Canvas's gradebook")
    sub.add_argument(
        "--late-penalty",
        type=_percentage,
        metavar="PERCENT",
        help="of the points earned (default: 0)",
    )
    sub.add_argument(
        "--count-drafts", action=argparse.BooleanOptionalAction, help="take drafts as handed in"
    )
    _add_limits(sub)

    sub = add("bakeoff", _bake_off, "enter the bake-off's marks in nbgrader's gradebook")
    sub.add_argument("folder", type=Path)
    _add_limits(sub)


def _add_limits(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("--seconds", type=float, help="for a cell or an entry (default: 120)")
    sub.add_argument("--megabytes", type=float, help="for a cell or an entry (default: 2000)")
    sub.add_argument("--patents", type=int, help="in the bake-off's draw (default: 4000)")


def _percentage(text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is no percentage, such as 10") from None


def _with_the_extra(run: Callable[[argparse.Namespace], str], args: argparse.Namespace) -> None:
    try:
        print(run(args))
    except ModuleNotFoundError as error:
        if error.name not in _EXTRA:
            raise
        raise ValueError(f"{error.name} is missing: pip install {' '.join(_EXTRA)}") from error


def _solutions(args: argparse.Namespace) -> str:
    from hfslab.teach.course.editions import export_solutions

    return export_solutions(args.folder)


def _nbgrader(args: argparse.Namespace) -> str:
    from hfslab.teach.marking.courses import write_lessons

    return write_lessons(args.folder)


def _new(args: argparse.Namespace) -> str:
    from hfslab.teach.course.own import start

    return start(args.source, args.assignment)


def _build(args: argparse.Namespace) -> str:
    from hfslab.teach.course.build import refuse_if_edited
    from hfslab.teach.course.own import build_editions
    from hfslab.teach.marking.courses import master_of, write_own

    said = []
    for source in _sources(args.sources):
        folder = args.to or source.parent / "build"
        course = folder / "nbgrader"
        refuse_if_edited(master_of(course, source))
        said.append(build_editions(source, folder))
        write_own(course, source)
        said.append(f"To mark it, use the nbgrader course in {course}.")
    return "\n".join(said)


def _graded(args: argparse.Namespace) -> str:
    from hfslab.teach.course.own import verify
    from hfslab.teach.marking.courses import write_graded
    from hfslab.teach.marking.lms.class_list import read_students
    from hfslab.teach.marking.register import Register

    students, own = read_students(args.students), _sources(args.source)
    one_handout = args.one_handout or bool(Register.of(args.folder).shared)
    secret = args.secret if one_handout else _secret(args)
    for source in own:
        verify(source)
    return write_graded(args.folder, students, secret, own, one_handout)


def _mark(args: argparse.Namespace) -> str:
    from hfslab.teach.marking.term import mark_term

    return mark_term(
        args.folder, args.assignment, args.submissions, args.sheet, _options(args), _say_now
    )


def _bake_off(args: argparse.Namespace) -> str:
    from hfslab.teach.marking.term import bake_off_for_nbgrader

    board = bake_off_for_nbgrader(args.folder, _options(args), _say_now).dropna(subset="rank")
    columns = ["rank", "entry", "hierarchical", "hierarchical_low", "hierarchical_high", "marks"]
    table = board.filter(columns).round(3).to_string(index=False, na_rep="")
    return f"\n{table}\n\nWrote {args.folder / 'leaderboard.csv'}."


def _options(args: argparse.Namespace) -> dict[str, object]:
    """The marker's options that were given this time."""
    from hfslab.teach.marking.options import OPTIONS

    return {name: value for name in OPTIONS if (value := getattr(args, name, None)) is not None}


def _say_now(line: str) -> None:
    print(line, flush=True)


def _sources(paths: list[Path]) -> list[Path]:
    """`stemming` means stemming.py, and `*.py` also brings the checks, which are no sources."""
    paths = [path if path.suffix else path.with_suffix(".py") for path in paths]
    return [path for path in paths if not path.name.endswith(".checks.py")] or paths


def _secret(args: argparse.Namespace) -> str:
    if args.secret is not None:
        return args.secret
    return getpass("Secret: ") if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")

"""The instructor's commands, which need the extra `teach`."""

import argparse
import sys
from getpass import getpass, getuser
from pathlib import Path

from hfslab.teach.course.build import refuse_if_edited
from hfslab.teach.course.editions import export_solutions
from hfslab.teach.course.own import build_editions, start, verify
from hfslab.teach.marking.courses import master_of, write_graded, write_lessons, write_own
from hfslab.teach.marking.decisions import CHOICES
from hfslab.teach.marking.ledger import HELD
from hfslab.teach.marking.lms.class_list import read_students
from hfslab.teach.marking.options import OPTIONS
from hfslab.teach.marking.reading.desk import Desk
from hfslab.teach.marking.reading.server import serve
from hfslab.teach.marking.register import Register
from hfslab.teach.marking.term import bake_off_for_nbgrader, mark_term


def solutions(args: argparse.Namespace) -> None:
    print(export_solutions(args.folder))


def nbgrader(args: argparse.Namespace) -> None:
    print(write_lessons(args.folder))


def new(args: argparse.Namespace) -> None:
    print(start(args.source, args.assignment))


def build(args: argparse.Namespace) -> None:
    for source in _sources(args.sources):
        folder = args.to or source.parent / "build"
        course = folder / "nbgrader"
        refuse_if_edited(master_of(course, source))
        print(build_editions(source, folder))
        write_own(course, source)
        print(f"To mark it, use the nbgrader course in {course}.")


def graded(args: argparse.Namespace) -> None:
    students, own = read_students(args.students), _sources(args.source)
    one_handout = args.one_handout or bool(Register.of(args.folder).shared)
    secret = args.secret if one_handout else _secret(args)
    for source in own:
        verify(source)
    print(write_graded(args.folder, students, secret, own, one_handout))


def mark(args: argparse.Namespace) -> None:
    files = args.submissions, args.sheet
    print(mark_term(args.folder, args.assignment, *files, _options(args), args.again, _say_now))


def read(args: argparse.Namespace) -> None:
    serve(Desk(args.folder, args.assignment, args.who or getuser()), args.port, not args.no_launch)


def give(args: argparse.Namespace) -> None:
    desk = Desk(args.folder, args.assignment, args.who or getuser())
    kind = args.part.lower()
    if kind in CHOICES:
        items = desk.unsettled(args.student, kind)
        desk.settle(kind, args.points.lower(), items, args.comment or "")
        if not items:
            raise ValueError(f"{args.student} has no such thing to settle: see marks.csv")
        for student_id, _, cause in items:
            print(f"{student_id}: {'set aside' if kind == HELD else args.points} ({cause})")
    else:
        entry = desk.give(args.student, args.part, args.points, args.comment)
        given = desk.mark(entry.student)
        total = "" if given.total is None else f", {given.total:g} of {desk.assignment.points:g}"
        print(f"{given.student.name} ({entry.student}): {given.status}{total}".strip())
    print("The files to upload change only when you run `hfslab mark`.")


def bakeoff(args: argparse.Namespace) -> None:
    board = bake_off_for_nbgrader(args.folder, _options(args), _say_now).dropna(subset="rank")
    columns = ["rank", "entry", "hierarchical", "hierarchical_low", "hierarchical_high", "marks"]
    table = board.filter(columns).round(3).to_string(index=False, na_rep="")
    print(f"\n{table}\n\nWrote {args.folder / 'leaderboard.csv'}.")


def _options(args: argparse.Namespace) -> dict[str, object]:
    """The marker's options that were given this time."""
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

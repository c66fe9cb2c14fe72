"""The instructor's commands."""

import argparse
from pathlib import Path
from typing import Any

from hfslab.cli.common import add_command


def add_commands(commands: Any) -> None:
    for name, summary in {
        "solutions": "write the lessons with their answers",
        "nbgrader": "write the exercises as an nbgrader course",
    }.items():
        sub = add_command(commands, name, _export, summary)
        sub.add_argument("folder", type=Path)
        sub.set_defaults(edition=name)


def _export(args: argparse.Namespace) -> None:
    try:
        from hfslab.course.editions import export_course, export_solutions
    except ModuleNotFoundError as error:
        raise ValueError(f"{error.name} is missing: pip install jupytext nbgrader") from error
    print((export_course if args.edition == "nbgrader" else export_solutions)(args.folder))

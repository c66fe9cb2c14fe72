"""`hfslab lab`: the learner's folder."""

import argparse
from pathlib import Path
from typing import Any

from hfslab.cli.common import add_command
from hfslab.course.copies import copy_lessons, launch


def add_commands(commands: Any) -> None:
    lab = add_command(
        commands, "lab", _lab, "copy the lessons that a folder lacks, and open JupyterLab there"
    )
    lab.add_argument(
        "folder", nargs="?", type=Path, default="hfslab-lessons", help="default: %(default)s"
    )
    lab.add_argument("--no-launch", action="store_true", help="only copy")
    lab.epilog = "Options after -- go to JupyterLab."


def _lab(args: argparse.Namespace) -> int:
    print(copy_lessons(args.folder), flush=True)
    return 0 if args.no_launch else launch(args.folder, args.jupyter)

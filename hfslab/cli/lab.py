"""`hfslab lab`: the learner's folder."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

from hfslab.cli.common import add_command
from hfslab.course.copies import copy_lessons, copy_newer, launch, newer_editions


def add_commands(commands: Any) -> None:
    lab = add_command(
        commands, "lab", _lab, "copy the lessons that a folder lacks, and open JupyterLab there"
    )
    lab.add_argument(
        "folder", nargs="?", type=Path, default="hfslab-lessons", help="default: %(default)s"
    )
    lab.add_argument("--no-launch", action="store_true", help="only copy")
    lab.add_argument(
        "--newer", action="store_true", help="put any newer edition of a lesson beside your own"
    )
    lab.epilog = "Options after -- go to JupyterLab."


def _lab(args: argparse.Namespace) -> int:
    print(copy_lessons(args.folder))
    if args.newer:
        print(copy_newer(args.folder))
    elif newer := newer_editions(args.folder):
        print("There is a newer edition of:")
        for name, remark in newer.items():
            print(f"  {name}{remark}")
        command = shlex.join(["hfslab", "lab", str(args.folder), "--newer"])
        print(f"Yours are untouched. To get the new ones beside them, run: {command}")
    sys.stdout.flush()
    return 0 if args.no_launch else launch(args.folder, args.jupyter)

"""Putting lessons in a folder, without ever overwriting what is there."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from urllib.parse import quote

from hfslab._files import NOTEBOOKS
from hfslab._writing import whole_file
from hfslab.teach.course.notebooks import as_bytes, stamp
from hfslab.teach.course.plan import read_plan
from hfslab.teach.course.routes import Plan
from hfslab.teach.course.signposts import signpost

FIRST_LESSON = "00_start_here.ipynb"


def write_new(folder: Path, files: Mapping[str, bytes]) -> str:
    """Write the files that `folder` lacks, keep those that it has, and say what happened."""
    written = 0
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            with whole_file(folder / name, overwrite=False) as file:
                file.write(content)
            written += 1
        except FileExistsError:
            pass
    kept = f", and kept the {len(files) - written} already there" if written < len(files) else ""
    return f"Wrote {written} file{'s' * (written != 1)} to {folder}{kept}."


def saved_notebooks(*patterns: str) -> dict[str, bytes]:
    """The saved notebooks that match, by their path below notebooks/."""
    paths = sorted(path for pattern in patterns for path in NOTEBOOKS.glob(pattern))
    return {path.relative_to(NOTEBOOKS).as_posix(): path.read_bytes() for path in paths}


def course_files(plan: Plan | None = None) -> dict[str, bytes]:
    """All that a plan puts in a learner's folder, by its path there."""
    plan, files = plan or read_plan(), {}
    for page in plan.pages.values():
        notebook = signpost(page.read(), page, plan)
        stamp(notebook)
        files[page.name] = as_bytes(notebook)
        for name, content in page.read_files().items():
            files[str(page.folder / name)] = content
    return files


def _edition(content: bytes) -> str | None:
    """The mark that the build left in a notebook, which outlives a learner's work in it.

    None means that the file is no notebook at all, and "" that it has no mark.
    """
    try:
        return json.loads(content)["metadata"].get("hfslab", {}).get("fingerprint", "")
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def newer_editions(folder: Path, files: Mapping[str, bytes]) -> dict[str, str]:
    """The files of which `folder` has no copy in today's edition, each with any remark."""
    newer = {}
    for name, content in files.items():
        path = folder / name
        if not path.is_file():
            continue
        if path.suffix != ".ipynb":
            if path.read_bytes() != content:
                newer[name] = ""
            continue
        own, todays = _edition(path.read_bytes()), _edition(content)
        beside = (_edition(copy.read_bytes()) for copy in path.parent.glob(f"{path.stem}?*.ipynb"))
        if own not in ("", todays) and todays not in beside:
            newer[name] = " (yours is damaged, and will not open)" * (own is None)
    return newer


def copy_newer(folder: Path, files: Mapping[str, bytes]) -> str:
    """Put each newer edition beside the learner's own, under a name that is free.

    A notebook finds its checks and data by name, so there it is the old file that takes a new name.
    """
    lines = []
    for name in newer_editions(folder, files):
        if name.endswith(".ipynb"):
            new = _free_name(folder, name.removesuffix(".ipynb") + "-new", ".ipynb")
            write_new(folder, {new: files[name]})
            lines.append(f"Added {new}")
        else:
            old = _free_name(folder, f"{name}.old", "")
            (folder / name).rename(folder / old)
            write_new(folder, {name: files[name]})
            lines.append(f"Renewed {name}, and kept yours as {old}")
    return "\n".join(lines) or "Every lesson is up to date."


def _free_name(folder: Path, start: str, end: str) -> str:
    names = (f"{start}{n if n > 1 else ''}{end}" for n in count(1))
    return next(name for name in names if not (folder / name).exists())


def launch(folder: Path, options: list[str], first: str = FIRST_LESSON) -> int:
    """Run JupyterLab on the first lesson until it stops, and return its exit status."""
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{quote(first)}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        command.append("--allow-root")
    if os.name == "nt":  # Windows has no true exec
        return subprocess.call([*command, *options], cwd=folder)
    os.chdir(folder)
    os.execv(sys.executable, [*command, *options])

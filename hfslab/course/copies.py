"""Putting lessons in a folder, without ever overwriting what is there."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from hfslab._files import NOTEBOOKS
from hfslab._writing import whole_file

FIRST_LESSON = "00_start_here.ipynb"
_FOR_LEARNERS = ("[0-9][0-9]_*.ipynb", "primers/*.ipynb", "projects/*.ipynb", "reference/*.ipynb")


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


def copy_lessons(folder: Path) -> str:
    """Copy the lessons, the primers, the projects, the glossary and the formulas."""
    return write_new(folder, saved_notebooks(*_FOR_LEARNERS))


def _edition(content: bytes) -> str | None:
    """The mark that the build left in a notebook, which outlives a learner's work in it.

    None means that the file is no notebook at all, and "" that it has no mark.
    """
    try:
        return json.loads(content)["metadata"].get("hfslab", {}).get("fingerprint", "")
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def newer_editions(folder: Path) -> dict[str, str]:
    """The notebooks of which `folder` has no copy in today's edition, each with any remark."""
    newer = {}
    for name, content in saved_notebooks(*_FOR_LEARNERS).items():
        path = folder / name
        if not path.is_file() or (own := _edition(path.read_bytes())) in ("", _edition(content)):
            continue
        beside = path.parent.glob(f"{path.stem}?*.ipynb")
        if all(_edition(copy.read_bytes()) != _edition(content) for copy in beside):
            newer[name] = " (yours is damaged, and will not open)" * (own is None)
    return newer


def copy_newer(folder: Path) -> str:
    """Put each newer edition beside the learner's own, under a name that is free."""
    files = {}
    for name in newer_editions(folder):
        names = (name.replace(".ipynb", f"-new{n if n > 1 else ''}.ipynb") for n in count(1))
        files[next(new for new in names if not (folder / new).exists())] = (
            NOTEBOOKS / name
        ).read_bytes()
    write_new(folder, files)
    return "\n".join(f"Added {name}" for name in files) or "Every lesson is up to date."


def launch(folder: Path, options: list[str]) -> int:
    """Run JupyterLab on the first lesson until it stops, and return its exit status."""
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        command.append("--allow-root")
    if os.name == "nt":  # Windows has no true exec
        return subprocess.call([*command, *options], cwd=folder)
    os.chdir(folder)
    os.execv(sys.executable, [*command, *options])

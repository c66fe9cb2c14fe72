"""Putting lessons in a folder, without ever overwriting what is there."""

import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

from hfslab._files import NOTEBOOKS
from hfslab._writing import whole_file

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
    return f"Wrote {written} files to {folder}{kept}."


def saved_notebooks(*patterns: str) -> dict[str, bytes]:
    """The saved notebooks that match, by their path below notebooks/."""
    paths = sorted(path for pattern in patterns for path in NOTEBOOKS.glob(pattern))
    return {path.relative_to(NOTEBOOKS).as_posix(): path.read_bytes() for path in paths}


def copy_lessons(folder: Path) -> str:
    """Copy the learner's notebooks, the glossary and the formulas."""
    return write_new(folder, saved_notebooks("[0-9][0-9]_*.ipynb", "reference/*.ipynb"))


def launch(folder: Path, options: list[str]) -> int:
    """Run JupyterLab on the first lesson until it stops, and return its exit status."""
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{FIRST_LESSON}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        command.append("--allow-root")
    if os.name == "nt":  # Windows has no true exec
        return subprocess.call([*command, *options], cwd=folder)
    os.chdir(folder)
    os.execv(sys.executable, [*command, *options])

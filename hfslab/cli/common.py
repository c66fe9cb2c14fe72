"""What every command shares."""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

import pandas as pd

from hfslab.exports import read_documents, read_patents, save_table
from hfslab.exports.saving import check_csv_path

_FOR_BOTH = ("id_column", "text_column", "encoding", "sheet")
_FOR_PATENTS = ("title_column", "code_column")
_FOR_DOCUMENTS = ("label_column", "level_columns", "label_separator")
_READING = (*_FOR_BOTH, *_FOR_PATENTS, *_FOR_DOCUMENTS)
_REPEATABLE = ("text_column", "code_column", "label_column")
_ARGUMENT = re.compile(rf"\b({'|'.join(_READING)}|hierarchy)=(?=(['\"])?)")


def _option(argument: str) -> str:
    return f"--{argument.replace('_', '-')}"


def tell(kind: str, message: object) -> None:
    """Say one line on stderr. The library's advice names arguments, which here are options."""
    line = _ARGUMENT.sub(lambda m: _option(m[1]) + " " * bool(m[2]), " ".join(str(message).split()))
    print(f"hfslab: {kind}: {line}", file=sys.stderr)


def add_command(commands: Any, name: str, run: Any, summary: str) -> argparse.ArgumentParser:
    """Add a subcommand. `run` takes the parsed arguments, and may return an exit status."""
    sub = commands.add_parser(name, help=summary, description=summary)
    sub.set_defaults(run=run)
    return sub


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add ``--hierarchy``, and an option for each of the readers' arguments."""
    group = parser.add_argument_group("reading a file, as read_patents or read_documents does")
    group.add_argument(
        "--hierarchy",
        metavar="LEVELS",
        help="for labels other than the IPC: the separator between their levels, such as / for "
        "cs/cs.LG, or a code's length at each level, such as 2,4,6 for 847130",
    )
    for name in _READING:
        if name == "level_columns":
            group.add_argument(_option(name), type=lambda text: text.split(","), metavar="TOP,NEXT")
        else:
            action = "append" if name in _REPEATABLE else "store"
            metavar = "TEXT" if name == "label_separator" else "NAME"
            group.add_argument(_option(name), action=action, metavar=metavar)


def read_file(path: Path, args: argparse.Namespace, labelled: bool = True) -> pd.DataFrame:
    """A user's file: documents if there is a ``--hierarchy``, and otherwise patents."""
    given = {name: value for name in _READING if (value := getattr(args, name)) is not None}
    are_patents = args.hierarchy is None
    for name in given.keys() & set(_FOR_DOCUMENTS if are_patents else _FOR_PATENTS):
        raise ValueError(
            f"{_option(name)} is for a table of texts and labels: add --hierarchy /"
            if are_patents
            else f"{_option(name)} is for patents: with --hierarchy, name the columns with "
            "--text-column and --label-column"
        )
    if are_patents:
        return read_patents(path, **given, need_codes=labelled)
    if "level_columns" in given and args.hierarchy != "/":
        raise ValueError("--level-columns joins the levels with a slash: use --hierarchy /")
    if args.hierarchy in (";", "|", ",", " "):  # which would otherwise part one label from the next
        given.setdefault("label_separator", "" if args.hierarchy == ";" else ";")
    return read_documents(path, **given, need_labels=labelled)


def csv_path(text: str) -> Path:
    """The type of a ``--csv`` option."""
    try:
        return check_csv_path(text)
    except (ValueError, OSError) as error:
        cause = f"{text}: {error.strerror}" if isinstance(error, OSError) else str(error)
        raise argparse.ArgumentTypeError(cause) from None


def deliver(table: pd.DataFrame, path: Path | None) -> None:
    """Save a table, or print it if there is no path."""
    if path:
        save_table(table, path)
        print(f"Saved {len(table):,} rows to {path}.")
    else:
        print(table.to_string(index=False))

"""Reading the file that a command is given, and delivering its table."""

import argparse
from pathlib import Path

import pandas as pd

from hfslab.cli.options import FOR_DOCUMENTS, FOR_PATENTS, READING, option_for
from hfslab.exports import read_documents, read_patents, read_taxonomy, save_table


def take_taxonomy(args: argparse.Namespace) -> None:
    """Read the file of ``--taxonomy``, which from here on is the hierarchy."""
    if args.taxonomy:
        try:
            args.hierarchy = read_taxonomy(args.taxonomy)
        except ValueError as error:
            raise ValueError(f"{args.taxonomy}: {error}") from error


def read_file(path: Path, args: argparse.Namespace, labelled: bool = True) -> pd.DataFrame:
    """A user's file: documents if there is a ``--hierarchy``, and otherwise patents."""
    given = {name: value for name in READING if (value := getattr(args, name)) is not None}
    are_patents = args.hierarchy is None
    for name in given.keys() & set(FOR_DOCUMENTS if are_patents else FOR_PATENTS):
        raise ValueError(
            f"{option_for(name)} is for texts and labels: add --hierarchy / or --taxonomy FILE"
            if are_patents
            else f"{option_for(name)} is for patents: with --hierarchy, name the columns with "
            "--text-column and --label-column"
        )
    if are_patents:
        return read_patents(path, **given, need_codes=labelled)
    if "level_columns" in given and args.hierarchy != "/" and not args.taxonomy:
        raise ValueError("--level-columns joins the levels with a slash: use --hierarchy /")
    if args.hierarchy in (";", "|", ",", " "):  # which would otherwise part one label from the next
        given.setdefault("label_separator", "" if args.hierarchy == ";" else ";")
    return read_documents(path, **given, need_labels=labelled)


def deliver(table: pd.DataFrame, path: Path | None) -> None:
    """Save a table, or print it if there is no path."""
    if path:
        save_table(table, path)
        print(f"Saved {len(table):,} rows to {path}.")
    else:
        print(table.to_string(index=False))

"""`hfslab classify`."""

import argparse
import os
import re
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

import pandas as pd

from hfslab._validation import check_choice, check_positive_integer
from hfslab.classification.classifier import check_confidence
from hfslab.cli.common import add_command, add_reading_options, csv_path, deliver, read_file, tell
from hfslab.filing.filer import Filer, as_percent
from hfslab.hierarchy.ipc import LEVEL_NAMES
from hfslab.text import texts_of

_LIMITS = (
    "The built-in model learnt CPC codes from a sample of US grants. Its suggestions are a place "
    "to start a search, not legal advice."
)
_FILE_NAME = re.compile(r"(\S+|.*[/\\].*)\.[a-z][a-z0-9]{1,6}|[~.]*[/\\]\S*", re.IGNORECASE)
#: Standard input with more lines than this may be a table that was piped in by mistake.
_MANY_LINES = 5


def add_commands(commands: Any) -> None:
    parser = add_command(commands, "classify", _classify, "suggest classes for new texts")
    parser.epilog = _LIMITS
    parser.add_argument(
        "text", nargs="*", help="a title and abstract, or an export (default: standard input)"
    )
    parser.add_argument("-n", type=int, default=3, help="suggestions for each text (default: 3)")
    depth = parser.add_mutually_exclusive_group()
    depth.add_argument(
        "--confidence",
        type=float,
        default=0.5,
        metavar="P",
        help="go only as deep as the best class is this probable (default: 0.5)",
    )
    depth.add_argument("--level", type=int, metavar="N", help="answer at this level: 3 is subclass")
    parser.add_argument(
        "--no-screen", action="store_true", help="file even a text that seems foreign or off topic"
    )
    parser.add_argument("--csv", type=csv_path, metavar="FILE", help="save the table")
    model = parser.add_mutually_exclusive_group()
    model.add_argument("--train", type=Path, metavar="FILE", help="learn from your own export")
    model.add_argument("--model", type=Path, metavar="FILE", help="use a model that you saved")
    parser.add_argument("--save-model", type=Path, metavar="FILE", help="keep the model")
    add_reading_options(parser)


def _classify(args: argparse.Namespace) -> None:
    file = _file_among(args.text)
    _check(args, file)
    filer = Filer.load(args.model) if args.model else None
    hierarchy = filer.classifier.hierarchy if filer else args.hierarchy
    # Training may take minutes, so whatever can be refused is read first.
    table = None if args.save_model and not args.text else _read(file, hierarchy, args)
    filer = filer or _train(args)
    if args.save_model:
        filer.save(args.save_model)
        tell("note", f"saved the model to {args.save_model}. Use it with --model.")
    if table is None:
        return
    found = filer.suggest(
        table, args.n, level=args.level, confidence=args.confidence, screen=not args.no_screen
    )
    rows = found.pop("row")
    if file:
        found.insert(0, "id", (table["id"].to_numpy()[rows] if "id" in table else rows + 1))
    if args.csv:
        deliver(found.round({"confidence": 3}), args.csv)
        return
    for row, answers in found.groupby(rows):
        if file:
            opening = textwrap.shorten(texts_of(table[row : row + 1]).item(), 70, placeholder="...")
            _say(f"{answers.id.iloc[0]}  {opening}")
        _show(answers)
        print(end="\n" * bool(file))


def _file_among(words: list[str]) -> Path | None:
    """The file that the words name. A misspelt name must not be filed as if it were a text."""
    files = [word for word in words if os.path.isfile(os.path.expanduser(word))]
    if len(words) == 1 and (files or _FILE_NAME.fullmatch(words[0])):
        return Path(words[0]).expanduser()
    if named := list(filter(_FILE_NAME.fullmatch, files)):
        raise ValueError(f"{named[0]} is a file: give one file, or one text in quotation marks")
    return None


def _check(args: argparse.Namespace, file: Path | None) -> None:
    check_positive_integer("-n", args.n)
    check_confidence(args.confidence)
    if args.level is not None and not (args.hierarchy or args.model):
        check_choice("--level", args.level, LEVEL_NAMES)
    if args.hierarchy and not (args.train or args.model):
        raise ValueError(
            "the built-in model knows only the IPC: with --hierarchy, add --train FILE"
        )
    if args.save_model and not args.save_model.expanduser().parent.is_dir():
        raise ValueError(f"--save-model: there is no folder {args.save_model.parent}")
    if args.save_model and args.csv and not args.text:
        raise ValueError(
            "--csv has nothing to save: give a text, an export, or - for standard input"
        )
    taken = [os.path.realpath(path.expanduser()) for path in (file, args.train, args.model) if path]
    for option, path in (("--csv", args.csv), ("--save-model", args.save_model)):
        if path:
            if (real := os.path.realpath(path.expanduser())) in taken:
                raise ValueError(f"{option} would overwrite {path}: choose another name")
            taken.append(real)


def _read(file: Path | None, hierarchy: Any, args: argparse.Namespace) -> pd.DataFrame:
    """The texts to file."""
    if file:
        # The options that find labels are for the training file.
        unlabelled = dict.fromkeys(["code_column", "label_column", "level_columns"])
        options = argparse.Namespace(**{**vars(args), **unlabelled, "hierarchy": hierarchy})
        try:
            return read_file(file, options, labelled=False)
        except ValueError as error:
            if file.suffix.lower() not in ("", ".txt", ".md"):
                raise
            raise ValueError(
                f"{error}. If it is one text, use: hfslab classify < {file}"
            ) from error
    if args.text not in ([], ["-"]):
        return pd.DataFrame({"text": [" ".join(args.text)]})
    if sys.stdin.isatty():
        tell("note", "paste a title and abstract, then press Enter and Ctrl-D (Windows: Ctrl-Z).")
    try:
        text = sys.stdin.buffer.read().decode(args.encoding or "utf-8")
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"standard input: {error}. Name its encoding with --encoding") from error
    if (lines := len(text.splitlines())) > _MANY_LINES:
        tell("note", f"read {lines:,} lines as one text. For a table of texts, give its file name.")
    return pd.DataFrame({"text": [text]})


def _train(args: argparse.Namespace) -> Filer:
    if args.train:
        return Filer.train(read_file(args.train, args), args.hierarchy)
    return Filer.builtin()


def _show(answers: pd.DataFrame) -> None:
    width = answers.symbol.str.len().max()
    for answer in answers[answers.symbol != ""].itertuples():
        lead = f"{answer.symbol:{width}}  {as_percent(answer.confidence):>4}  "
        reasons = answer.reasons and f"because of: {answer.reasons}"
        for line in [line for line in (answer.title, reasons) if line] or ["-"]:
            _say(textwrap.shorten(line, 200), lead)
            lead = " " * len(lead)
    if note := answers.note.iloc[0]:
        _say(f"{note}.")


def _say(text: str, lead: str = "") -> None:
    """Print a paragraph. A file's control characters must not reach the terminal."""
    columns = max(min(shutil.get_terminal_size().columns, 100), len(lead) + 20)
    lines = textwrap.wrap(text, columns, initial_indent=lead, subsequent_indent=" " * len(lead))
    for line in lines:
        print("".join(filter(str.isprintable, line)))

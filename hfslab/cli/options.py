"""The options for reading a user's file, and messages that name them as the command does."""

import argparse
import re
import sys
from pathlib import Path

FOR_BOTH = ("id_column", "title_column", "text_column", "family_column", "encoding", "sheet")
FOR_PATENTS = ("code_column",)
FOR_DOCUMENTS = ("label_column", "level_columns", "label_separator", "no_label")
READING = (*FOR_BOTH, *FOR_PATENTS, *FOR_DOCUMENTS)
_REPEATABLE = ("text_column", "code_column", "label_column", "no_label")
_END = "\0"  # which no command line can hold
_ARGUMENT = re.compile(rf"\b({'|'.join(READING)}|hierarchy|language|protocol)=(?=(['\"])?)")


def option_for(argument: str) -> str:
    """The command's option for an argument of the library."""
    return f"--{argument.replace('_', '-')}"


def tell(kind: str, message: object) -> None:
    """Say one line on stderr. The library's advice names arguments, which here are options."""
    line = " ".join(str(message).split()).replace("groups=None", "--plain-folds")
    line = _ARGUMENT.sub(lambda found: option_for(found[1]) + " " * bool(found[2]), line)
    print(f"hfslab: {kind}: {line}", file=sys.stderr)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    """Add ``--taxonomy`` and ``--hierarchy``, and an option for each of the readers' arguments."""
    group = parser.add_argument_group("reading a file, as read_patents or read_documents does")
    tree = group.add_mutually_exclusive_group()
    tree.add_argument(
        "--taxonomy",
        type=Path,
        metavar="FILE",
        help="your classes, with the columns id, parent and name, or path, or level1, level2, ...",
    )
    tree.add_argument(
        "--hierarchy",
        type=_as_typed,
        metavar="LEVELS",
        help="for labels other than the IPC: the separator between their levels, such as / for "
        "cs/cs.LG, or a code's length at each level, such as 2,4,6 for 847130",
    )
    for name in READING:
        option = option_for(name)
        if name == "level_columns":
            group.add_argument(option, type=lambda text: text.split(","), metavar="TOP,NEXT")
        else:
            action = "append" if name in _REPEATABLE else "store"
            metavar = "TEXT" if name in ("label_separator", "no_label") else "NAME"
            group.add_argument(option, type=_as_typed, action=action, metavar=metavar)
    group.add_argument("--language", metavar="CODE", help="such as de (default: that of the texts)")


def with_separators_kept(words: list[str]) -> list[str]:
    """The command line, safe from argparse, which drops a value -- and takes -> for an option."""
    kept, rest = [], iter(words)
    for word in rest:
        option, equals, value = word.partition("=")
        if option in ("--hierarchy", "--label-separator"):
            value = value if equals else next(rest, "--missing")
            word = option if re.match(r"--\w", value) else f"{option}={value}{_END}"
        kept.append(word)
    return kept


def _as_typed(value: str) -> str:
    return value.removesuffix(_END)

"""The command line's grammar. Each module named here adds its own subcommands."""

import argparse
from typing import NoReturn

from hfslab.cli import classify, experiments, lab, publishing, teaching


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}\n")


def make_parser() -> argparse.ArgumentParser:
    """The parser of every subcommand."""
    parser = _Parser(prog="hfslab", description="Feature selection with hierarchical labels.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (lab, classify, experiments, teaching, publishing):
        module.add_commands(commands)
    return parser

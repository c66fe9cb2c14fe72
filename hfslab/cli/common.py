"""What every command shares."""

import argparse
import sys
from typing import Any


def tell(kind: str, message: object) -> None:
    """Say one line on stderr."""
    print(f"hfslab: {kind}: {' '.join(str(message).split())}", file=sys.stderr)


def add_command(commands: Any, name: str, run: Any, summary: str) -> argparse.ArgumentParser:
    """Add a subcommand. `run` takes the parsed arguments, and may return an exit status."""
    sub = commands.add_parser(name, help=summary, description=summary)
    sub.set_defaults(run=run)
    return sub

"""The `hfslab` command."""

import sys
import warnings
from collections.abc import Sequence

from hfslab.cli.common import tell
from hfslab.cli.parser import make_parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Bad input gets one line on stderr, and the exit status 2."""
    argv = list(sys.argv[1:] if argv is None else argv)
    split = argv.index("--") if argv[:1] == ["lab"] and "--" in argv else len(argv)
    args = make_parser().parse_args(argv[:split])
    args.jupyter = argv[split + 1 :]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell("note", message)
            return args.run(args) or 0
    except (ValueError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        tell("error", f"{error.filename}: {error.strerror}" if named else error)  # type: ignore[union-attr]
        return 2

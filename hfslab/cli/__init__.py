"""The `hfslab` command."""

import os
import sys
import warnings
from collections.abc import Sequence


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. Bad input gets one line on stderr, and the exit status 2."""
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()  # here, where a failure can still be handled
    except KeyboardInterrupt:
        print("hfslab: interrupted", file=sys.stderr)
        return 130
    except OSError as error:
        # Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):  # the reader, such as head, has all that it wants
            return 0
        print(f"hfslab: error: standard output: {error.strerror}", file=sys.stderr)
        return 2


def _run(argv: list[str]) -> int:
    # These take a second or two to load, during which Ctrl-C must work as well.
    from hfslab.cli.common import tell
    from hfslab.cli.parser import make_parser

    split = argv.index("--") if argv[:1] == ["lab"] and "--" in argv else len(argv)
    args = make_parser().parse_args(argv[:split])
    args.jupyter = argv[split + 1 :]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: tell("note", message)
            return args.run(args) or 0
    except BrokenPipeError:
        raise
    except (ValueError, OSError) as error:
        named = isinstance(error, OSError) and error.filename
        tell("error", f"{error.filename}: {error.strerror}" if named else error)  # type: ignore[union-attr]
        return 2

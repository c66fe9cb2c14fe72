"""`hfslab audit`."""

import argparse

from hfslab.cli.files import read_file, take_taxonomy
from hfslab.views.audit import write_audit


def audit(args: argparse.Namespace) -> None:
    target = args.to.expanduser()
    if target.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"the audit is a web page, so --to needs a name such as {target.stem}.html"
        )
    if not target.parent.is_dir():
        raise ValueError(f"--to: there is no folder {target.parent}")
    take_taxonomy(args)
    table = read_file(args.file, args)
    outcome = write_audit(
        table, args.hierarchy, target, name=args.file.name, language=args.language
    )
    exact = outcome.scores()["exact"]
    print(f"Held out, {exact:.1%} of {len(outcome.vectors):,} documents get their label.")
    print(f"Wrote {target}.")

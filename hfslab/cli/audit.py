"""`hfslab audit`."""

import argparse

from hfslab._writing import whole_file
from hfslab.cli.files import read_file, take_taxonomy
from hfslab.filing.audit import Audit
from hfslab.views.audit import audit_page


def audit(args: argparse.Namespace) -> None:
    target = args.to.expanduser()
    if target.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"the audit is a web page, so --to needs a name such as {target.stem}.html"
        )
    if not target.parent.is_dir():
        raise ValueError(f"--to: there is no folder {target.parent}")
    take_taxonomy(args)
    found = Audit.of(read_file(args.file, args), args.hierarchy, args.language)
    page = audit_page(found, args.file.name)
    with whole_file(target) as file:
        file.write(page.encode(errors="replace"))
    scores = found.outcome.scores()
    print(f"Held out, {scores['exact']:.1%} of {len(found.paths):,} documents get their label.")
    print(f"Wrote {target}.")

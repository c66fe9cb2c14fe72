"""`hfslab book` and `hfslab slides`, which need the extra `site`."""

import argparse

from hfslab.cli.lab import plan_with_notes
from hfslab.teach.publishing.book.site import build_book
from hfslab.teach.publishing.slides.build import build_slides, copy_sources


def book(args: argparse.Namespace) -> None:
    print(build_book(plan_with_notes(args.plan), args.to, args.only))


def slides(args: argparse.Namespace) -> None:
    if args.copy_sources:
        print(copy_sources(args.copy_sources))
    else:
        print(*build_slides(plan_with_notes(args.plan), args.to, weeks=args.week), sep="\n")

"""Usage: python -m hfslab.course.slides FOLDER [--book FOLDER]"""

import argparse
from pathlib import Path

from hfslab.course.slides.deck import write_decks

parser = argparse.ArgumentParser(description="Write a lecture deck for each of the six weeks.")
parser.add_argument("folder", type=Path)
parser.add_argument(
    "--book",
    type=Path,
    help="a built book, whose widgets the slides take (default: FOLDER/../site)",
)
args = parser.parse_args()
book = args.book or args.folder.resolve().with_name("site")
print(*write_decks(args.folder, book), sep="\n")
if not book.is_dir():
    print(
        f"There is no book in {book}. For widgets that work on the slides, run `make site` first."
    )

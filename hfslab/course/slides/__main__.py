"""Usage: python -m hfslab.course.slides FOLDER"""

import argparse
from pathlib import Path

from hfslab.course.slides.deck import write_decks

parser = argparse.ArgumentParser(description="Write a lecture deck for each of the six weeks.")
parser.add_argument("folder", type=Path)
print(*write_decks(parser.parse_args().folder), sep="\n")

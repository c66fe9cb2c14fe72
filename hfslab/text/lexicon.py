"""The English lexicon that comes with TextBlob, which takes a second to load."""

import warnings
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from textblob.en import Parser


@cache
def english_parser() -> "Parser":
    """TextBlob's parser, with its lexicon read. It leaves that file for Python to close."""
    from textblob.en import parser

    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        parser.lexicon.load()
    return parser


def in_lexicon(word: str) -> bool:
    """Whether the tagger knows this word, in this letter case."""
    return word in english_parser().lexicon

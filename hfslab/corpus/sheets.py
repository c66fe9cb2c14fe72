"""An older path to `hfslab.exports.sheets`."""

from collections.abc import Callable, Iterator

from hfslab.exports.delimited import Row
from hfslab.exports.headers import MAX_PREAMBLE as MAX_PREAMBLE
from hfslab.exports.patents import patent_table
from hfslab.exports.sheets import *  # noqa: F403
from hfslab.exports.sheets import Source
from hfslab.exports.table import read_table


def read_rows(
    source: Source, score: Callable[[list[str]], int], encoding: str, sheet: str | None
) -> Iterator[Row]:
    """The rows of a table of patents, starting with its header, which now needs no `score`."""
    table = read_table(source, patent_table([]), encoding, sheet)
    return iter([(table.line, table.header), *table.rows])

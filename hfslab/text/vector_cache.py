"""A disposable disk cache of embeddings, one row for each text.

A fold is a new subset of the same texts, so an entry for a whole list, as term counts have, would
never be found again. SQLite locks out other kernels, and writes a batch whole or not at all.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

import numpy as np

from hfslab.text import cache

#: The oldest vectors beyond these are dropped. With 384 numbers each, they take about 400 MB.
MAX_VECTORS = 200_000

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def load(keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
    """The vectors saved under these keys, less those that are missing or damaged."""
    found = {}
    with suppress(OSError, sqlite3.Error), _database() as database:
        for key in keys:
            rows = database.execute(
                "SELECT CAST(vector AS BLOB), checksum FROM vectors WHERE key = ?", (key,)
            )
            for vector, checksum in rows:
                if vector and zlib.crc32(key + vector) == checksum:
                    found[key] = np.frombuffer(vector, dtype="<f4")
    return found


def save(vectors: Mapping[bytes, np.ndarray]) -> None:
    """Save if the folder allows it."""
    blobs = {key: vector.astype("<f4").tobytes() for key, vector in vectors.items()}
    rows = [(key, blob, zlib.crc32(key + blob)) for key, blob in blobs.items()]
    with suppress(OSError, sqlite3.Error), _database() as database:
        database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows)
        database.execute(
            "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
            (MAX_VECTORS,),
        )


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """One transaction. A damaged file is removed, so that the next one starts afresh."""
    path = cache.folder() / "embeddings.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (key UNIQUE, vector, checksum)")
            yield database
    except sqlite3.DatabaseError as error:
        # The low byte of an extended result code is the primary one.
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            path.unlink()
        raise

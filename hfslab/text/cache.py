"""A disposable disk cache of term counts, safe for kernels that share a folder."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy import sparse

#: Counts (documents by terms), and the term of each column.
Counted = tuple[sparse.csr_matrix, list[str]]

MAX_FILES = 64


def folder() -> Path:
    """The cache's folder: $HFSLAB_CACHE, or else the user's cache folder."""
    return Path(os.environ.get("HFSLAB_CACHE") or user_cache_path("hfslab", appauthor=False))


def load(key: str) -> Counted | None:
    """What was saved under `key`, or None if it is missing or damaged."""
    path = folder() / f"terms-{key}.npz"
    try:
        with path.open("rb") as file, np.load(file) as saved:
            terms = saved["terms"].tobytes().decode().split("\n")[:-1]
            parts = saved["data"], saved["indices"], saved["indptr"]
        counts = sparse.csr_matrix(parts, shape=(len(parts[2]) - 1, len(terms)))
    except Exception:  # zipfile and NumPy report damage through many unrelated exception types
        return None
    with suppress(OSError):
        path.touch()
    return counts, terms


def save(key: str, counted: Counted) -> None:
    """Save if the folder allows it. The file appears whole or not at all."""
    counts, terms = counted
    joined = np.frombuffer("".join(f"{term}\n" for term in terms).encode(), dtype=np.uint8)
    with suppress(OSError):
        folder().mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=folder(), prefix="terms-", delete=False) as file:
            np.savez(
                file, data=counts.data, indices=counts.indices, indptr=counts.indptr, terms=joined
            )
        # Readable, so that an instructor can warm one folder for a whole class.
        os.chmod(file.name, 0o644)
        os.replace(file.name, folder() / f"terms-{key}.npz")
        # Least recently used first. This also clears what a killed process left half written.
        files = sorted(folder().glob("terms-*"), key=lambda path: path.stat().st_mtime)
        for path in files[:-MAX_FILES]:
            path.unlink()

"""A disposable disk cache of arrays, such as term counts, safe for kernels that share a folder."""

import os
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from scipy import sparse

from hfslab._writing import DRAFT_ENDING, whole_file

#: Counts (documents by terms), and the term of each column.
Counted = tuple[sparse.csr_matrix, list[str]]

#: How many entries of each kind are kept.
MAX_FILES = 64


def folder() -> Path:
    """The cache's folder: $HFSLAB_CACHE, or else the user's cache folder."""
    return Path(os.environ.get("HFSLAB_CACHE") or user_cache_path("hfslab", appauthor=False))


def load_arrays(kind: str, key: str) -> dict[str, np.ndarray] | None:
    """The arrays that were saved under `key`, or None if they are missing or damaged."""
    path = folder() / f"{kind}-{key}.npz"
    try:
        with path.open("rb") as file, np.load(file) as saved:
            arrays = dict(saved)
    except Exception:  # zipfile and NumPy report damage through many unrelated exception types
        return None
    with suppress(OSError):
        os.utime(path)
    return arrays


def save_arrays(kind: str, key: str, *, keep: int | None = None, **arrays: np.ndarray) -> bool:
    """Save under a `key` of 32 hexadecimal digits, and say whether the folder allowed it.

    `keep` is how many entries of this kind stay, if they are too large for `MAX_FILES`.
    """
    path = folder() / f"{kind}-{key}.npz"
    try:
        folder().mkdir(parents=True, exist_ok=True)
        with whole_file(path) as file:
            np.savez(file, **arrays)  # type: ignore[arg-type]
    except OSError:
        return False
    with suppress(OSError):
        path.chmod(0o644)  # so that an instructor can warm one folder for a whole class
        _evict(kind, keep or MAX_FILES)
    return True


def _evict(kind: str, keep: int) -> None:
    """Drop the least recently used entries and drafts. The folder may hold the user's files too."""
    entry = rf"{kind}-[0-9a-f]{{32}}\.npz"
    ours = re.compile(rf"{entry}|\.{entry}{DRAFT_ENDING}")
    files = [path for path in folder().iterdir() if ours.fullmatch(path.name)]
    for path in sorted(files, key=os.path.getmtime)[:-keep]:
        path.unlink(missing_ok=True)


def load(key: str) -> Counted | None:
    """The term counts that were saved under `key`, or None."""
    saved = load_arrays("terms", key)
    if saved is None:
        return None
    try:
        terms = saved["terms"].tobytes().decode().split("\n")[:-1]
        parts = saved["data"], saved["indices"], saved["indptr"]
        return sparse.csr_matrix(parts, shape=(len(parts[2]) - 1, len(terms))), terms
    except (KeyError, ValueError):
        return None


def save(key: str, counted: Counted) -> None:
    """Save term counts, if the folder allows it."""
    counts, terms = counted
    joined = np.frombuffer("".join(f"{term}\n" for term in terms).encode(), dtype=np.uint8)
    save_arrays(
        "terms", key, data=counts.data, indices=counts.indices, indptr=counts.indptr, terms=joined
    )

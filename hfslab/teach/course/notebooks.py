"""Small facts about a notebook, which need no extra."""

import hashlib

import nbformat
from nbformat import NotebookNode

#: The tags of a cell that only the notebook shows, and of text that only the book shows.
NOTEBOOK_ONLY, BOOK_ONLY = "notebook-only", "book-only"


def tagged(cell: NotebookNode, tag: str) -> bool:
    """Whether the cell has the tag."""
    return tag in cell.metadata.get("tags", ())


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of the cells' text."""
    return hashlib.sha256(repr([cell.source for cell in notebook.cells]).encode()).hexdigest()[:16]


def stamp(notebook: NotebookNode) -> None:
    """Mark the notebook's edition. The mark outlives a learner's work in it."""
    notebook.metadata.hfslab = {"fingerprint": fingerprint(notebook)}


def as_bytes(notebook: NotebookNode) -> bytes:
    """A notebook's file."""
    return (nbformat.writes(notebook) + "\n").encode()

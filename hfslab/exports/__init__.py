"""Users' own files: reading them into a table, tidying it, and saving results."""

from hfslab.exports.documents import read_documents
from hfslab.exports.patents import read_patents
from hfslab.exports.saving import save_table
from hfslab.exports.taxonomies import read_taxonomy
from hfslab.exports.tidy import tidy_patents

__all__ = ["read_documents", "read_patents", "read_taxonomy", "save_table", "tidy_patents"]

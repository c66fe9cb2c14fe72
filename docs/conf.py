"""The book with the manual. Its source folder is the repository's root, so links work there too."""

from hfslab.teach.publishing.book.conf import *  # noqa: F403
from hfslab.teach.publishing.book.conf import extensions, include_patterns

extensions = [*extensions, "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
include_patterns = [*include_patterns, "README.md", "CHANGELOG.md", "docs/*.md", "data/README.md"]

autodoc_typehints = "none"
# scikit-learn generates these, with links to its own site that cannot be resolved offline.
autodoc_default_options = {"exclude-members": "set_score_request, set_fit_request"}
default_role = "code"
napoleon_use_ivar = True
strip_signature_backslash = True  # or the trailing underscore of `scores_` is read as a link

"""The static book. Its source folder is the repository's root, so that links work there too."""

project = "hfslab"
extensions = ["myst_nb", "hfslab.publishing.book", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
root_doc = "index"
include_patterns = [
    "index.md",
    "README.md",
    "docs/*.md",
    "data/README.md",
    "notebooks/*.ipynb",
    "notebooks/*/*.ipynb",
]
exclude_patterns = ["**/.ipynb_checkpoints"]

nb_execution_mode = "off"  # the saved outputs are shown, and our extension adds the widgets
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3

html_theme = "furo"
html_title = "hfslab"
html_static_path = ["static"]
html_css_files = ["book.css"]
html_math_renderer = "mathml"
html_copy_source = False
autodoc_typehints = "none"
# scikit-learn generates these, with links to its own site that cannot be resolved offline.
autodoc_default_options = {"exclude-members": "set_score_request, set_fit_request"}
default_role = "code"
napoleon_use_ivar = True
strip_signature_backslash = True  # or the trailing underscore of `scores_` is read as a link

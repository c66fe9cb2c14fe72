"""An older path to `hfslab.text.vectorizer`."""

from hfslab.text.vectorizer import *  # noqa: F403

"""An older path to `hfslab.text.terms`."""

from hfslab.text.terms import *  # noqa: F403

"""An older path to `hfslab.filing.words`."""

from hfslab.filing.words import *  # noqa: F403

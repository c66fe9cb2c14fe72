"""An older path to `hfslab.text.cache`."""

from hfslab.text.cache import *  # noqa: F403

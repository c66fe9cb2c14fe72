"""An older path to `hfslab.filing.scope`."""

from hfslab.filing.scope import *  # noqa: F403

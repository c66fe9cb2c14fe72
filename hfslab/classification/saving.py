"""An older path to `hfslab.filing.saving`."""

from hfslab.filing.saving import *  # noqa: F403

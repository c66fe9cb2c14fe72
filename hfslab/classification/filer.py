"""An older path to `hfslab.filing.filer`."""

from hfslab.filing.filer import *  # noqa: F403

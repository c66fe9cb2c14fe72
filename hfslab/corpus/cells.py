"""An older path to `hfslab.exports.cells`."""

from hfslab.exports.cells import *  # noqa: F403

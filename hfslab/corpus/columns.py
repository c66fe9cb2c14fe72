"""An older path to `hfslab.exports.columns`."""

from hfslab.exports.columns import *  # noqa: F403

"""An older path to `hfslab.exports.tidy`."""

from hfslab.exports.tidy import *  # noqa: F403

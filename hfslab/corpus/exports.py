"""An older path to `hfslab.exports.patents`."""

from hfslab.exports.patents import *  # noqa: F403

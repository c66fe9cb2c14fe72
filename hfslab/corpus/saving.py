"""An older path to `hfslab.exports.saving`."""

from hfslab.exports.saving import *  # noqa: F403

"""An older path to `hfslab.exports.sheets`."""

from hfslab.exports.sheets import *  # noqa: F403

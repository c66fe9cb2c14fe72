"""Where the nbgrader_config.py of a stored course looks for the marker."""

from hfslab.grading.autograde import Mark

__all__ = ["Mark"]

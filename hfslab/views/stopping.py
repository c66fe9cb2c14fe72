"""Ending a run of cells with advice in place of a traceback."""

from textwrap import fill


class Stopped(ValueError):
    """What the learner has chosen cannot be used. A notebook shows the message alone."""

    def _render_traceback_(self) -> list[str]:
        return ["Stopped here, so nothing below has run or been saved.", fill(str(self), 68)]

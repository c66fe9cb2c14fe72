"""Running a learner's code, and noticing whether it hands the work to a library."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from types import FrameType
from typing import Any


@contextmanager
def calls_into(modules: Sequence[str]) -> Iterator[list[str]]:
    """Collect the names of the functions that run in these modules, or in modules below them."""
    prefixes, called = tuple(f"{module}." for module in modules), []

    def notice(frame: FrameType, event: str, argument: Any) -> None:
        module = f"{frame.f_globals.get('__name__')}."
        if event == "call" and module.startswith(prefixes) and not _importing(frame):
            called.append(module + frame.f_code.co_qualname)

    previous = sys.getprofile()
    if prefixes:
        sys.setprofile(notice)
    try:
        yield called
    finally:
        sys.setprofile(previous)


def _importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None

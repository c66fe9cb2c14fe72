"""Running a learner's code, and noticing whether it hands the work to a library."""

import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

#: The module that the functions of a checks file say they are from.
CHECKS_MODULE = __name__


@contextmanager
def calls_into(modules: Sequence[str], codes: Collection[CodeType] = ()) -> Iterator[list[str]]:
    """Collect the names of the functions that run in these modules, or that have this code."""
    prefixes = tuple(f"{module}." for module in modules)
    called: list[str] = []
    # A checks file may have been loaded twice, so its functions are known by name and line.
    places = {(code.co_qualname, code.co_firstlineno) for code in codes}

    def notice(frame: FrameType, event: str, argument: Any) -> None:
        if event != "call" or called:
            return
        module, code = f"{_module(frame)}.", frame.f_code
        if module.startswith(f"{__package__}."):
            if (code.co_qualname, code.co_firstlineno) in places:
                called.append("our own answer")
        elif module.startswith(prefixes) and not _excused(frame):
            called.append(f"`{module}{code.co_qualname}`")

    previous = sys.getprofile()
    if prefixes or places:
        sys.setprofile(notice)
    try:
        yield called
    finally:
        sys.setprofile(previous)


def _excused(frame: FrameType | None) -> bool:
    """Whether the call is part of an import, or of an earlier step that the learner borrowed."""
    in_checks = False
    while frame and _module(frame) != f"{__package__}.kinds":
        in_checks |= _module(frame) == CHECKS_MODULE
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        if in_checks and _module(frame) == "__main__":
            return True
        frame = frame.f_back
    return False


def _module(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__"))

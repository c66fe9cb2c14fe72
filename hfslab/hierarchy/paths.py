"""From a label to its path: by the IPC, a separator, the widths of a code, or any function."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from hfslab.hierarchy.ipc import ipc_path

#: A function from a label to its path, top first. Or the separator between a label's levels. Or,
#: for codes such as HS and NAICS, the length of a code at each level: (2, 4, 6) or "2,4,6".
Hierarchy = Callable[[Any], Sequence[Hashable]] | str | Sequence[int]
#: A class is known by its whole path, so two parents may each have a child called "other".
Path = tuple[Hashable, ...]


def flat(label: Hashable) -> Path:
    """The hierarchy with one level: every label is a class of its own."""
    return (label,)


def path_of(label: Any, hierarchy: Hierarchy | None, row: int = 0) -> Path:
    """A label's path. If the hierarchy refuses the label, the error says which row it is in.

    >>> path_of("cs / cs.LG", "/")
    ('cs', 'cs.LG')
    >>> path_of("8471.30", (2, 4, 6))
    ('84', '8471', '847130')
    """
    function = _function(hierarchy)
    try:
        path = function(label)
    except (ValueError, KeyError) as error:
        cause = error if isinstance(error, ValueError) else f"{label!r} is not in the hierarchy"
        way_out = _way_out(label) if hierarchy is None else ""
        if isinstance(label, np.integer | int) and widths_of(hierarchy) is None:
            way_out += (
                ". If you gave no numbers, scikit-learn has encoded your labels, as "
                "cross_val_predict does for predict_proba: loop over the folds yourself"
            )
        raise ValueError(f"the label in row {row} (counting from 0): {cause}{way_out}") from error
    if isinstance(path, str) or not isinstance(path, Iterable) or not (path := tuple(path)):
        raise ValueError(
            f"hierarchy gave {path!r} for {label!r}: it must give a tuple of classes, top first"
        )
    return path


def separator_of(hierarchy: Hierarchy | None) -> str | None:
    """The separator between a label's levels, if that is what the hierarchy is."""
    return hierarchy if isinstance(hierarchy, str) and widths_of(hierarchy) is None else None


def widths_of(hierarchy: Hierarchy | None) -> tuple[int, ...] | None:
    """The length of a code at each level, if that is what the hierarchy is.

    >>> widths_of("2,4,6"), widths_of([2, 4]), widths_of("/")
    ((2, 4, 6), (2, 4), None)
    """
    if isinstance(hierarchy, str) and re.fullmatch(r"[0-9]+(, ?[0-9]+)*", hierarchy):
        widths = tuple(map(int, hierarchy.split(",")))
    elif isinstance(hierarchy, tuple | list | range):
        widths = tuple(hierarchy)
    else:
        return None
    whole = widths and all(isinstance(width, Integral) for width in widths)
    if not (whole and all(shorter < longer for shorter, longer in pairwise((0, *widths)))):
        raise ValueError(
            f"hierarchy is {hierarchy!r}: give the whole length of a code at each level, "
            "shortest first, such as 2,4,6"
        )
    return widths


def _function(hierarchy: Hierarchy | None) -> Callable[[Any], Sequence[Hashable]]:
    if hierarchy is None:
        return ipc_path
    if callable(hierarchy):
        return hierarchy
    if widths := widths_of(hierarchy):
        return partial(_code_path, widths)
    if not isinstance(hierarchy, str) or not hierarchy or hierarchy.isalnum():
        raise ValueError(
            f"hierarchy is {hierarchy!r}: give a separator such as '/', a code's length at each "
            "level such as (2, 4, 6), a function from a label to its path, or None for the IPC"
        )
    return lambda label: tuple(filter(None, map(str.strip, str(label).split(hierarchy))))


def _code_path(widths: tuple[int, ...], label: Any) -> Path:
    if isinstance(label, float) and label.is_integer():  # pandas, for whole numbers with a gap
        label = int(label)
    code = re.sub(r"[.\s]", "", str(label))
    if not code.isalnum():
        raise ValueError(f"{label!r} is not one code of digits or letters")
    if len(code) not in widths:
        raise ValueError(
            f"the code {label!r} has {len(code)} characters, but the levels end after "
            f"{','.join(map(str, widths))}. Add {len(code)} to those if it is a level. If the "
            "codes were stored as numbers, they have lost their outer zeros: store them as text"
        )
    return tuple(code[:width] for width in widths if width <= len(code))


def _way_out(label: Any) -> str:
    """What to do about a label that is no IPC symbol."""
    example = "2,4,6" if re.fullmatch(r"[0-9. ]+", str(label)) else "/"
    return (
        f". For labels of another kind, pass hierarchy={example!r} or the like, "
        "and for a table with a column a level, hierarchy=tuple"
    )

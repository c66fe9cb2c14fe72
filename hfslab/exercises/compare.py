"""Comparing a learner's answer with the expected one, without fuss over its type."""

import math
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse


def plain(value: Any) -> Any:
    """Arrays, frames and NumPy numbers as lists and Python numbers."""
    if sparse.issparse(value):
        value = value.toarray()
    if hasattr(value, "__array__"):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        kind = next(kind for kind in (list, tuple, set) if isinstance(value, kind))
        return kind(map(plain, value))
    return value


def same(answer: Any, expected: Any, tolerance: float) -> bool:
    """Whether the answer has the expected values. Where a set is expected, order is free."""
    if isinstance(expected, Mapping) and hasattr(answer, "to_dict"):
        answer = answer.to_dict()
    answer, expected = plain(answer), plain(expected)
    if isinstance(expected, dict):
        keys_fit = isinstance(answer, dict) and answer.keys() == expected.keys()
        return keys_fit and all(same(answer[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, list | tuple | set):
        if not isinstance(answer, Iterable) or isinstance(answer, str):
            return False
        answer = list(answer)
        if isinstance(expected, set):
            answer, expected = sorted(answer, key=str), sorted(expected, key=str)
        pairs = zip(answer, expected, strict=False)
        return len(answer) == len(expected) and all(same(a, e, tolerance) for a, e in pairs)
    if isinstance(expected, Real) and isinstance(answer, Real):
        both_nan = math.isnan(answer) and math.isnan(expected)
        return both_nan or math.isclose(answer, expected, abs_tol=tolerance)
    return bool(answer == expected)


def shown(value: Any) -> str:
    """A value as the learner would type it, cut short if it is long."""
    text = repr(value.round(6) if isinstance(value, np.ndarray) and value.dtype == float else value)
    text = text if isinstance(value, np.ndarray) else repr(plain(value))
    return text if len(text) <= 600 else text[:600] + " …"

"""Comparing a learner's answer with the expected one, without fuss over its type."""

import math
from collections.abc import ItemsView, Iterable, KeysView, Mapping, ValuesView
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse


def plain(value: Any) -> Any:
    """Arrays, frames and NumPy numbers as lists and Python numbers."""
    if sparse.issparse(value):
        value = value.toarray()
    if hasattr(value, "__array__") and not isinstance(value, type):
        value = np.asarray(value).tolist()
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, KeysView | ValuesView | ItemsView | range):
        value = list(value)
    if isinstance(value, list | tuple | set):
        kind = next(kind for kind in (list, tuple, set) if isinstance(value, kind))
        return kind(map(plain, value))
    return value


def same(answer: Any, expected: Any, tolerance: float) -> bool:
    """Whether the answer has the expected values. Where a set is expected, order is free."""
    if isinstance(expected, Mapping) and hasattr(answer, "to_dict"):
        answer = answer.to_dict()
    answer, expected = plain(answer), plain(expected)
    if isinstance(expected, set) and isinstance(answer, dict):
        answer = list(answer)
    if isinstance(expected, dict):
        keys_fit = isinstance(answer, dict) and answer.keys() == expected.keys()
        return keys_fit and all(same(answer[key], expected[key], tolerance) for key in expected)
    if isinstance(expected, list | tuple | set):
        if not isinstance(answer, Iterable) or isinstance(answer, str | Mapping):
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
    rounded = isinstance(value, np.ndarray) and value.dtype == float
    with np.errstate(over="ignore"):  # nan_to_num turns infinity into a number too large to round
        text = repr(value.round(6) if rounded else value)
    text = text if isinstance(value, np.ndarray) else repr(plain(value))
    return text if len(text) <= 600 else text[:600] + " …"


def typed(value: Any) -> str:
    """A small value as one line of Python, with its numbers rounded for reading.

    >>> typed({"a": np.array([1 / 3, 2]), "b": (sparse.csr_array([[0, 1]]),)})
    "{'a': np.array([0.3333, 2.0]), 'b': (sparse.csr_array([[0, 1]]),)}"
    """
    if sparse.issparse(value):
        return f"sparse.{type(value).__name__}({typed(plain(value))})"
    if isinstance(value, np.ndarray):
        return f"np.array({typed(value.tolist())})"
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{typed(k)}: {typed(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(typed, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(typed, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(typed, value))) + "}"
    value = plain(value)
    return repr(round(value, 4) if isinstance(value, float) else value)

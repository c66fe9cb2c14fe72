"""Telling an answer of the wrong form from one with the wrong values."""

from collections.abc import Iterator, Mapping
from inspect import signature
from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse

from hfslab.exercises.compare import plain, same


def form_of(value: Any) -> str:
    """A value's form in words. Lists, tuples and arrays of one shape have the same form.

    >>> form_of(0.5), form_of([4, 4, 2]), form_of(np.eye(2)), form_of({5: 4})
    ('a number', 'a list of 3', 'a table of 2 rows and 2 columns', 'a dict')
    """
    value = plain(value)
    if isinstance(value, list | tuple):
        widths = {len(row) if isinstance(row, list | tuple) else None for row in value}
        if len(widths) == 1 and (width := widths.pop()):
            return f"a table of {_count(len(value), 'row')} and {_count(width, 'column')}"
        return f"a list of {len(value)}"
    kinds = {bool: "True or False", Real: "a number", str: "text", Mapping: "a dict", set: "a set"}
    other = "None" if value is None else f"an object of type {type(value).__name__}"
    return next((words for kind, words in kinds.items() if isinstance(value, kind)), other)


def wrong_shape(result: Any, expected: Any, where: str = "") -> str:
    """Where a function's result has another form than expected, or "" if it has none.

    >>> wrong_shape({"a": np.ones((3, 2))}, {"a": np.ones(3)})
    "At `['a']` your function gives a table of 3 rows and 2 columns. It should give a list of 3."
    """
    if isinstance(expected, Mapping) and hasattr(result, "to_dict"):
        result = result.to_dict()
    several = isinstance(expected, tuple)
    result, expected = plain(result), plain(expected)
    parts = []
    if isinstance(result, dict) and isinstance(expected, dict):
        parts = [(result[key], expected[key], key) for key in expected if key in result]
    elif several and isinstance(result, list | tuple) and len(result) == len(expected):
        parts = list(zip(result, expected, range(len(expected)), strict=True))
    elif isinstance(expected, set) and isinstance(result, list | tuple):
        return ""
    elif form_of(result) != form_of(expected):
        start = f"At `{where}` your" if where else "Your"
        return f"{start} function gives {form_of(result)}. It should give {form_of(expected)}."
    return next(filter(None, (wrong_shape(r, e, f"{where}[{k!r}]") for r, e, k in parts)), "")


def wrong_container(result: Any, expected: Any) -> str:
    """What to say if right values come in a container that later code cannot use, or else "".

    >>> wrong_container(([1], [2]), ([1], np.array([2])))
    'The cells below need a NumPy array where your function gives a list.'
    >>> wrong_container(sparse.coo_array([[1]]), sparse.csr_array([[1]]))
    'The cells below need a `csr_array`, not a `coo_array`.'
    """
    given, wanted = _container(result), _container(expected)
    if wanted and given != wanted and {given, wanted} != {"a list", "a tuple"}:
        given = given or f"a `{type(result).__name__}`"
        return f"The cells below need {wanted} where your function gives {given}."
    if _is_true_or_false(result) and not _is_true_or_false(expected):
        return "The cells below need numbers, not True and False. Use `.astype(float)`."
    # The other sparse types may have no rows to index, or sum to an np.matrix.
    if isinstance(expected, sparse.csr_array) and not isinstance(result, sparse.csr_array):
        return f"The cells below need a `csr_array`, not a `{type(result).__name__}`."
    if isinstance(expected, dict):
        result, expected = [result[key] for key in expected], list(expected.values())
    if isinstance(expected, list | tuple):
        return next(filter(None, map(wrong_container, result, expected)), "")
    return ""


def changed_argument(function: Any, theirs: tuple[Any, ...], ours: tuple[Any, ...]) -> str:
    """What to say if an answer left an argument otherwise than ours did, or else ""."""
    for name, given, wanted in zip(signature(function).parameters, theirs, ours, strict=False):
        if (_container(wanted) or isinstance(wanted, set)) and not same(given, wanted, 0):
            return f"Your function changes `{name}`, which the cells below still need. Use a copy."
    return ""


def _is_true_or_false(value: Any) -> bool:
    return bool(_container(value)) and getattr(value, "dtype", None) == np.dtype(bool)


def _container(value: Any) -> str:
    if sparse.issparse(value):
        return "a sparse matrix"
    if type(value) is np.ndarray:  # np.matrix is a subclass, and multiplies in another way
        return "a NumPy array"
    kinds = list, tuple, dict
    return next((f"a {kind.__name__}" for kind in kinds if isinstance(value, kind)), "")


def right_values(answer: Any, expected: Any, tolerance: float) -> bool:
    """Whether the answer holds the expected values, however it is packed.

    >>> right_values({3: 2, 4: 4, 5: 4}, [4, 4, 2], 0), right_values("28", 28.0, 0)
    (True, True)
    """
    return any(same(other, expected, tolerance) for other in _repackings(answer, expected))


def _repackings(answer: Any, expected: Any) -> Iterator[Any]:
    answer, expected = plain(answer), plain(expected)
    if isinstance(answer, Mapping):
        by_key = [answer[key] for key in sorted(answer, key=str)]
        yield from (list(answer.values()), by_key, by_key[::-1], list(answer))
        if len(answer) == 1:
            yield by_key[0]
    elif isinstance(answer, str):
        words = answer.strip("[]() ").replace(",", " ").split()
        try:
            numbers = [float(word) for word in words]
        except ValueError:
            return
        yield numbers[0] if len(numbers) == 1 else numbers
    elif isinstance(answer, set):
        yield from (sorted(answer, key=str), sorted(answer, key=str, reverse=True))
    elif isinstance(answer, list | tuple):
        if len(answer) == 1:
            yield answer[0]
        if form_of(answer).startswith("a table"):
            yield list(zip(*answer, strict=True))
            yield [item for row in answer for item in row]
        if isinstance(expected, Mapping) and len(answer) == len(expected):
            yield dict(zip(expected, answer, strict=True))
    yield [answer]


def scale_slip(answer: Any, expected: Any, tolerance: float) -> str | None:
    """What to say to an answer that is out by a factor of 100."""
    numbers = np.asarray(plain(expected), dtype=object)
    if not all(isinstance(number, Real) for number in numbers.flat) or not numbers.any():
        return None
    numbers = numbers.astype(float)
    if same(answer, 100 * numbers, 100 * tolerance):
        if ((numbers >= 0) & (numbers <= 1)).all():
            return "That looks like a percentage. Give a fraction, from 0 to 1."
        return "That is 100 times too large. Look at the unit that the question asks for."
    if same(answer, numbers / 100, tolerance / 100):
        return "That is 100 times too small. Look at the unit that the question asks for."
    return None


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"

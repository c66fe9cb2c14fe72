"""A private copy of a function and of all that it reads, so that a widget owns its data."""

import io
import pickle
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeVar

import cloudpickle
import numpy as np
import pyarrow as pa
from ipywidgets import Widget

T = TypeVar("T")

# A copy of compiled code would forget which cell it came from.
_SHARED = (type, CodeType, ModuleType, Widget, pa.Array, pa.ChunkedArray, str, bytes)
# Pickle knows these, or cloudpickle does, though not all of them can reduce themselves.
_PLAIN = (dict, list, tuple, set, int, float, type(None), FunctionType, np.ndarray)
_CACHED = type(lru_cache(len))


def own(thing: T) -> T:
    """A deep copy in which a notebook's functions see copies of the notebook's variables.

    Classes, modules, widgets, read-only arrays and whatever cannot be pickled are shared.

    >>> sizes = [8, 16]
    >>> total = own(lambda: sum(sizes))
    >>> sizes.clear()
    >>> total()
    24
    """
    stream, buffers = io.BytesIO(), list[pickle.PickleBuffer]()
    writer = _Writer(stream, protocol=5, buffer_callback=buffers.append)
    writer.shared = []
    writer.dump(thing)
    stream.seek(0)
    reader = _Reader(stream, buffers=(bytearray(buffer.raw()) for buffer in buffers))
    reader.shared = writer.shared
    return reader.load()


class _Writer(cloudpickle.Pickler):
    shared: list[Any]

    def persistent_id(self, thing: Any) -> int | None:
        if not self._is_shared(thing):
            return None
        self.shared.append(thing)
        return len(self.shared) - 1

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, _CACHED):
            return _cached, (thing.__wrapped__, thing.cache_parameters())
        return super().reducer_override(thing)

    def _is_shared(self, thing: Any) -> bool:
        if isinstance(thing, _SHARED) or isinstance(thing, np.ndarray) and _is_constant(thing):
            return True
        if isinstance(thing, (*_PLAIN, pickle.PickleBuffer)) or type(thing) in self.dispatch_table:
            return False
        if isinstance(thing, _CACHED):
            return thing.__module__ != "__main__"
        try:
            return isinstance(thing.__reduce_ex__(5), str)  # a name stands for a singleton
        except Exception:  # a lock, an open file, a model held by a compiled library
            return True


class _Reader(pickle.Unpickler):
    shared: list[Any]

    def persistent_load(self, position: int) -> Any:
        return self.shared[position]


def _is_constant(array: np.ndarray) -> bool:
    """Read-only, and not a view of something that can still be written, as pandas hands out."""
    base = array.base
    return not array.flags.writeable and (not isinstance(base, np.ndarray) or _is_constant(base))


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)

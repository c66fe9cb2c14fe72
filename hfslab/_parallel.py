"""The one place where work is handed to joblib, with a progress bar."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any
from weakref import WeakSet

from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

_bars: "WeakSet[Any]" = WeakSet()
_silenced = ContextVar("silenced", default=False)


@contextmanager
def without_bars() -> Iterator[None]:
    """Silence this thread's progress bars."""
    token = _silenced.set(True)
    try:
        yield
    finally:
        _silenced.reset(token)


def progress_bar(items: Iterable[Any], label: str | None) -> Any:
    """Loop with a text progress bar.

    It is silent without a label, when stderr is a file, and inside another bar's loop: a notebook
    cannot move its cursor up, so two bars at once would pile up, a line for each step.
    """
    # A bar disables itself when it closes.
    silent = label is None or _silenced.get() or any(not bar.disable for bar in list(_bars))
    # A notebook paints stderr red, as if something had gone wrong.
    in_notebook = "ipykernel" in sys.modules
    bar = tqdm(
        items,
        desc=label,
        file=sys.stdout if in_notebook else sys.stderr,
        disable=silent or not (in_notebook or sys.stderr.isatty()),
        bar_format="{desc}: {percentage:3.0f}%|{bar:30}| {elapsed}<{remaining}",
    )
    _bars.add(bar)
    return bar


def run_all(
    function: Callable[..., Any],
    tasks: Sequence[tuple[Any, ...]],
    n_jobs: int | None = None,
    label: str | None = None,
) -> Iterator[Any]:
    """Yield ``function(*task)`` for each task, in order, from the active joblib backend."""
    # In rounds, because not every backend can yield results as they come.
    workers = effective_n_jobs(n_jobs)
    size = 1 if workers == 1 else 4 * workers
    with Parallel(n_jobs) as parallel, progress_bar(tasks, label) as bar:
        for start in range(0, len(tasks), size):
            results = parallel(delayed(function)(*task) for task in tasks[start : start + size])
            bar.update(len(results))
            yield from results


def in_threads(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Yield ``function(item)`` for each item, in order, and work only a little ahead.

    There are as many threads as joblib's `parallel_config` allows, which by default is one.
    """
    threads, items = effective_n_jobs(None), iter(items)
    with ThreadPoolExecutor(threads) as pool:
        # This thread takes the first of each round, for a new one cannot reuse its freed memory.
        while round_ := list(islice(items, threads)):
            others = [pool.submit(function, item) for item in round_[1:]]
            yield function(round_[0])
            yield from (other.result() for other in others)

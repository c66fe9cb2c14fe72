"""Stopwatches and memory gauges."""

import subprocess
import sys
import threading
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from statistics import median
from typing import Any

import psutil


def seconds(function: Callable[[], Any]) -> float:
    """The time of one call."""
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def medians(*functions: Callable[[], Any], repeats: int) -> list[float]:
    """Each function's median time. They take turns, so that a busy moment hits them alike."""
    rounds = [list(map(seconds, functions)) for _ in range(repeats)]
    return [median(times) for times in zip(*rounds, strict=True)]


def allocated_megabytes(function: Callable[[], Any]) -> float:
    """The most memory that a call allocates at once."""
    tracemalloc.start()
    try:
        function()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@contextmanager
def children_megabytes() -> Iterator[list[float]]:
    """Yield a list that fills with the resident memory of all child processes, every 50 ms."""
    samples, done = [0.0], threading.Event()

    def watch() -> None:
        while not done.wait(0.05):
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                samples.append(sum(child.memory_info().rss for child in children) / 1e6)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def in_new_python(script: str) -> str:
    """What a script prints in a fresh interpreter."""
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()

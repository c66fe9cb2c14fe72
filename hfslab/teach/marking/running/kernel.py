"""A Jupyter kernel for one submission, with limits on each cell's time and memory."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty
from subprocess import DEVNULL

import psutil
from jupyter_client import BlockingKernelClient, KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbformat import NotebookNode
from nbformat.v4 import output_from_msg

#: Set this to stop every kernel, as after Ctrl-C.
STOP = threading.Event()

_OUTPUTS = ("stream", "display_data", "execute_result", "error")
_OUTPUT_CHARACTERS = 1_000_000  # kept of one cell
_SECONDS_TO_START = 300
_SECONDS_TO_OBEY = 10  # after an interrupt
_SECONDS_BETWEEN_LOOKS = 0.2
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # there is a kernel for each core
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PIP_NO_INDEX": "1",  # a student's `%pip install` must not change the marker's packages
    "NBGRADER_EXECUTION": "autograde",
}


@dataclass(frozen=True)
class Limits:
    """How long one cell may run, and how much memory it may add."""

    seconds: float = 120
    megabytes: float = 2000


@dataclass(frozen=True)
class Ran:
    """What a cell gave. `stopped` says why the marker had to stop it, if it did."""

    outputs: list[NotebookNode]
    stopped: str = ""

    @property
    def error(self) -> NotebookNode | None:
        """The error that ended it."""
        return next((output for output in self.outputs if output.output_type == "error"), None)


class KernelLost(Exception):
    """A cell killed the kernel, or could only be stopped by killing it."""


class Kernel:
    """Runs cells one at a time. Get one from `started_in`."""

    def __init__(self, manager: KernelManager, client: BlockingKernelClient) -> None:
        self._manager = manager
        self._client = client
        self._process = psutil.Process(manager.provisioner.pid)  # type: ignore[union-attr]

    def run(self, code: str, limits: Limits) -> Ran:
        """Run a cell. Past its time it is interrupted, as by Jupyter's stop button."""
        most_bytes = self._bytes_in_use() + limits.megabytes * 1e6
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        deadline = time.monotonic() + limits.seconds
        outputs: list[NotebookNode] = []
        characters, stopped = 0, ""
        while True:
            with suppress(Empty):
                message = self._client.get_iopub_msg(timeout=_SECONDS_BETWEEN_LOOKS)
                kind, content = message["msg_type"], message["content"]
                if message["parent_header"].get("msg_id") == request:
                    if content.get("execution_state") == "idle":
                        return Ran(outputs, stopped)
                    characters += len(str(content))
                    if kind == "error" or (kind in _OUTPUTS and characters < _OUTPUT_CHARACTERS):
                        outputs.append(output_from_msg(message))
            if time.monotonic() < next_look:
                continue
            next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            if STOP.is_set():
                raise KeyboardInterrupt
            if not self._manager.is_alive():
                raise KernelLost(stopped or "killed the kernel")
            if self._bytes_in_use() > most_bytes:
                raise KernelLost(f"took over {limits.megabytes:g} MB")
            if time.monotonic() > deadline:
                if stopped:
                    raise KernelLost(stopped)
                stopped = f"ran for over {limits.seconds:g} s"
                deadline = time.monotonic() + _SECONDS_TO_OBEY
                self._manager.interrupt_kernel()

    def _bytes_in_use(self) -> int:
        try:
            family = [self._process, *self._process.children(recursive=True)]
            return sum(process.memory_info().rss for process in family)
        except psutil.Error:  # one of them has just ended
            return 0


@contextmanager
def started_in(folder: Path) -> Iterator[Kernel]:
    """A kernel of this very Python, whatever kernel the student's notebook names."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if sys.platform != "win32":  # kernels that start together could race for a port
        manager.transport, manager.ip = "ipc", str(folder / ".kernel")
    manager.start_kernel(
        cwd=folder,
        env=os.environ | _ENVIRONMENT,
        extra_arguments=["--HistoryManager.hist_file=:memory:"],
        stdout=DEVNULL,
        stderr=DEVNULL,
    )
    client = manager.blocking_client()
    try:
        client.start_channels(hb=False)
        client.parent = manager
        client.wait_for_ready(timeout=_SECONDS_TO_START)
        yield Kernel(manager, client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)

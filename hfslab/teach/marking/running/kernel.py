"""A Jupyter kernel for one submission. nbclient runs its cells, and we hold them to limits."""

import asyncio
import logging
import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL

import psutil
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook, new_output

#: Set this to stop every kernel, as after Ctrl-C.
STOP = threading.Event()

_OUTPUT_CHARACTERS = 3_000_000  # kept of one cell
_SECONDS_TO_START = 300
_SECONDS_TO_OBEY = 10  # after an interrupt
_SECONDS_BETWEEN_LOOKS = 0.2
_SILENT = logging.Logger(__name__, logging.CRITICAL)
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
    def errors(self) -> list[NotebookNode]:
        """The errors that it raised, in order."""
        return [output for output in self.outputs if output.output_type == "error"]


class KernelLost(Exception):
    """A cell killed the kernel, or could only be stopped by killing it."""


class Kernel(NotebookClient):
    """Runs cells one at a time. Get one from `started_in`."""

    def run(self, code: str, limits: Limits) -> Ran:
        """Run a cell. Past its time it is interrupted, as by Jupyter's stop button."""
        return run_sync(self._watch)(code, limits)

    def process_message(
        self, msg: dict, cell: NotebookNode, cell_index: int
    ) -> NotebookNode | None:
        """nbclient would keep every output, however many come."""
        self._characters += len(str(msg["content"]))
        if self._characters > _OUTPUT_CHARACTERS and msg["msg_type"] not in ("error", "status"):
            return None
        return super().process_message(msg, cell, cell_index)

    async def _watch(self, code: str, limits: Limits) -> Ran:
        assert isinstance(self.km, AsyncKernelManager)
        most_bytes = self._bytes_in_use() + limits.megabytes * 1e6
        deadline = time.monotonic() + limits.seconds
        self._characters, stopped = 0, ""
        cell = new_code_cell(code)
        self.nb.cells.append(cell)
        running = asyncio.create_task(self.async_execute_cell(cell, len(self.nb.cells) - 1))
        try:
            while True:
                await asyncio.wait([running], timeout=_SECONDS_BETWEEN_LOOKS)
                if running.done():
                    return Ran(running.result().outputs, stopped)
                if STOP.is_set():
                    raise KernelLost("was interrupted")
                if self._bytes_in_use() > most_bytes:
                    raise KernelLost(f"took over {limits.megabytes:g} MB")
                if time.monotonic() > deadline:
                    if stopped:
                        raise KernelLost(stopped)
                    stopped = f"ran for over {limits.seconds:g} s"
                    deadline = time.monotonic() + _SECONDS_TO_OBEY
                    await self.km.interrupt_kernel()
        except DeadKernelError:
            raise KernelLost(stopped or "killed the kernel") from None
        finally:
            unfinished = asyncio.all_tasks() - {asyncio.current_task()}
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)

    def _bytes_in_use(self) -> int:
        """A forked worker shares most of the kernel's memory, so only what is its own counts."""
        with suppress(psutil.Error):  # one of them has just ended
            kernel = psutil.Process(self.km.provisioner.pid)  # type: ignore[union-attr]
            workers = kernel.children(recursive=True)
            return kernel.memory_info().rss + sum(w.memory_full_info().uss for w in workers)
        return 0


def _show_error(cell: NotebookNode, cell_index: int, execute_reply: dict) -> None:
    """A test passes if it shows no error, but a kernel cannot always show one that was raised."""
    if not Ran(cell.outputs).errors:
        reply = execute_reply["content"]
        cell.outputs.append(new_output("error", ename=reply["ename"], evalue=reply["evalue"]))


@contextmanager
def started_in(folder: Path, scratch: Path) -> Iterator[Kernel]:
    """A kernel of this very Python, whose temporary files go in `scratch`."""
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    if sys.platform != "win32":  # kernels that start together could race for a port
        manager.transport, manager.ip = "ipc", str(scratch / ".kernel")
    kernel = Kernel(
        new_notebook(),
        manager,
        allow_errors=True,
        shutdown_kernel="immediate",
        startup_timeout=_SECONDS_TO_START,
        iopub_timeout=_SECONDS_TO_START,  # on a busy machine, outputs trail the reply
        log=_SILENT,
        on_cell_error=_show_error,
    )
    environment = os.environ | _ENVIRONMENT | {"TMPDIR": str(scratch)}
    with kernel.setup_kernel(
        cwd=folder, env=environment, stdout=DEVNULL, stderr=DEVNULL, cleanup_kc=True
    ):
        yield kernel

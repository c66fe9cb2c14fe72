"""Running one entry in a process of its own, under limits on time and memory.

The process gets the training texts and their labels, and the test texts without theirs.
"""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil


@dataclass(frozen=True)
class Result:
    """How an entry did. `predicted` is empty unless it finished."""

    status: str
    seconds: float = 0
    features: int | None = None
    predicted: tuple[str, ...] = ()


def run_heat(code: str, job: dict[str, Any], seconds: float, megabytes: float) -> Result:
    """Run `code`, then its entry. `job` has the entry's name, and `run_entry`'s arguments."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder, quiet = Path(name), subprocess.DEVNULL
        (folder / "job.json").write_text(json.dumps({"code": code, **job}), encoding="utf-8")
        command = [sys.executable, "-m", __name__]
        start, family = time.monotonic(), set()
        process = psutil.Popen(command, cwd=folder, stdin=quiet, stdout=quiet, stderr=quiet)
        try:
            while process.poll() is None:
                if time.monotonic() - start > seconds:
                    return Result(f"stopped: over {seconds:g} s", seconds)
                with suppress(psutil.Error):  # one of them may have just ended
                    family |= set(living := [process, *process.children(recursive=True)])
                    if sum(p.memory_info().rss for p in living) > megabytes * 1e6:
                        return Result(f"stopped: over {megabytes:g} MB", time.monotonic() - start)
                time.sleep(0.05)
        finally:
            for member in family | {process}:
                with suppress(psutil.Error):
                    member.kill()
            process.wait()
        return _result(folder / "result.json", job, time.monotonic() - start)


def _result(path: Path, job: dict[str, Any], seconds: float) -> Result:
    try:
        told = json.loads(path.read_bytes())
        if "fault" in told:
            return Result(f"failed: {' '.join(told['fault'].split())[:200]}", seconds)
        predicted, features = tuple(told["predicted"]), int(told["features"])
        if len(predicted) == len(job["unseen"]) and set(predicted) <= set(job["labels"]):
            return Result("finished", seconds, features, predicted)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        pass
    return Result("failed: it ended without an answer", seconds)


def _main() -> None:
    job, result = json.loads(Path("job.json").read_bytes()), Path("result.json").resolve()
    names: dict[str, Any] = {"__name__": "__main__"}
    try:
        exec(job.pop("code"), names)
        from hfslab.exercises.entries import run_entry

        predicted, features = run_entry(names[job.pop("name")], **job)
        told = {"predicted": predicted, "features": features}
    except NotImplementedError:
        told = {"fault": "it is blank"}
    except Exception as error:
        told = {"fault": f"{type(error).__name__}: {error}"}
    result.write_text(json.dumps(told), encoding="utf-8")


if __name__ == "__main__":
    _main()

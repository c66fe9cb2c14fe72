"""Usage: python -m benchmarks [NAME ...]

Each module here lists its benchmarks in ``BENCHMARKS``.
"""

import platform
import sys
from importlib import import_module
from pathlib import Path

import psutil

BENCHMARKS = {
    benchmark.__name__: benchmark
    for path in sorted(Path(__file__).parent.glob("[!_]*.py"))
    for benchmark in getattr(import_module(f"benchmarks.{path.stem}"), "BENCHMARKS", ())
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"there is no benchmark {unknown.pop()!r}: choose from {', '.join(BENCHMARKS)}")
print(f"{psutil.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n{name}", flush=True)
    BENCHMARKS[name]()

"""Usage: python -m benchmarks [NAME ...]"""

import platform
import sys

import psutil

from benchmarks.lessons import first_figure, lessons
from benchmarks.library import everything, fit, growth, terms
from benchmarks.quality import lead
from benchmarks.sliders import paint, slider

BENCHMARKS = {
    f.__name__: f
    for f in (fit, slider, paint, terms, growth, everything, lead, first_figure, lessons)
}

if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"there is no benchmark {unknown.pop()!r}: choose from {', '.join(BENCHMARKS)}")
print(f"{psutil.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
for name in sys.argv[1:] or BENCHMARKS:
    print(f"\n{name}", flush=True)
    BENCHMARKS[name]()

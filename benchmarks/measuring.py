"""Measures the time and the memory of calls and commands, for the benchmarks."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("unicos-assistant"))


def median_ms(work: Callable[[], object], repeats: int) -> float:
    """Returns the median time of some work in milliseconds, after one run that is not counted."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def run_command(*arguments: object) -> tuple[str, float, float]:
    """Runs the command once, and returns its output, its seconds and its peak megabytes, start-up
    included.
    """
    start = time.perf_counter()
    # A forked child starts with its parent's peak, so a small process goes between.
    measured = [sys.executable, "-c", _REPORT_PEAK, COMMAND, *map(str, arguments)]
    done = subprocess.run(measured, capture_output=True, text=True, check=False)
    return done.stdout, time.perf_counter() - start, int(done.stderr.split()[-1]) / 1000


_REPORT_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:]);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
)

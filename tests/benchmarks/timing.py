"""Create and compare timers. A timer is a function that runs some work and returns its seconds."""

import statistics
import subprocess
import sys
import time
import timeit
from dataclasses import dataclass

DEFAULT_SAMPLE_COUNT = 21


@dataclass(frozen=True)
class Measurement:
    """The median seconds of two timers, and the median ratio of their paired samples."""

    seconds: float
    reference_seconds: float
    ratio: float


def make_timer(statement, run_count, **namespace):
    """Return a timer for the mean CPU time of `statement`, which is source code or a function."""
    timer = timeit.Timer(statement, "import gc; gc.enable()", time.process_time, namespace)
    return lambda: timer.timeit(run_count) / run_count


def make_subprocess_timer(statement, setup=""):
    """Return a timer for the CPU time of `statement` in a new interpreter, after `setup`."""
    source = "\n".join(
        [
            setup,
            "from time import process_time",
            "start_time = process_time()",
            statement,
            "print(process_time() - start_time)",
        ]
    )
    return lambda: float(subprocess.check_output([sys.executable, "-c", source]))


def make_wall_clock_timer(function):
    """Return a timer for the elapsed time of one call of `function`."""

    def measure_seconds():
        start_time = time.perf_counter()
        function()
        return time.perf_counter() - start_time

    return measure_seconds


def compare_timers(timer, reference_timer, sample_count=DEFAULT_SAMPLE_COUNT):
    """Warm up both timers, then alternate between them so that noise affects both equally."""
    timer()
    reference_timer()
    sample_pairs = [(timer(), reference_timer()) for _ in range(sample_count)]
    samples, reference_samples = zip(*sample_pairs, strict=True)
    return Measurement(
        seconds=statistics.median(samples),
        reference_seconds=statistics.median(reference_samples),
        ratio=statistics.median(sample / reference for sample, reference in sample_pairs),
    )


def format_duration(seconds):
    for unit, scale in [("s", 1), ("ms", 1e3), ("us", 1e6)]:
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"

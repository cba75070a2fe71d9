"""Time the working tree and a release from git history, each in its own worker process."""

import atexit
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import cache
from pathlib import Path

PROJECT_ROOT = Path(__file__).parent.parent.parent
CURRENT_SOURCE = PROJECT_ROOT / "src"
RELEASE_0_1_COMMIT = "da4a7e0"
SIMULATED_ROUND_COUNT = 5_000_000

# The worker runs the statement once for each line on its standard input.
WORKER_TEMPLATE = """
import sys, time
from cardkit.casino import Rules
from cardkit.odds import Odds
from cardkit.simulation import simulate
{setup}
for _ in sys.stdin:
    start_time = time.process_time()
    {statement}
    print(time.process_time() - start_time, flush=True)
"""


@cache
def extract_source(commit):
    """Extract `src` at `commit` to a temporary directory, and return its path."""
    temp_directory = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, temp_directory, ignore_errors=True)
    archive_bytes = subprocess.check_output(["git", "archive", commit, "src"], cwd=PROJECT_ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive_bytes)) as archive:
        archive.extractall(temp_directory)
    return temp_directory / "src"


def make_worker_timer(source_directory, statement, setup="", operation_count=1):
    """Return a timer for the CPU time of `statement` on one core, divided by `operation_count`."""
    worker = subprocess.Popen(
        [sys.executable, "-c", WORKER_TEMPLATE.format(setup=setup, statement=statement)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": str(source_directory), "OPENBLAS_NUM_THREADS": "1"},
    )
    atexit.register(worker.communicate)

    def measure_seconds():
        print(file=worker.stdin, flush=True)
        return float(worker.stdout.readline()) / operation_count

    return measure_seconds


def make_exact_edge_timers():
    return {
        "cardkit": make_worker_timer(CURRENT_SOURCE, "Odds().player_ev"),
        "0.1.0": make_worker_timer(extract_source(RELEASE_0_1_COMMIT), "Odds().player_ev"),
    }


def make_simulation_timer(source_directory, extra_arguments="", extra_setup=""):
    arguments = f"rules, chart, rounds={SIMULATED_ROUND_COUNT}, workers=1, {extra_arguments}"
    setup = f"rules = Rules.parse('6D H17 LS'); chart = Odds(rules).chart()\n{extra_setup}"
    return make_worker_timer(
        source_directory, f"simulate({arguments})", setup, SIMULATED_ROUND_COUNT
    )


def make_simulated_round_timers():
    return {
        "cardkit": make_simulation_timer(CURRENT_SOURCE),
        "0.1.0": make_simulation_timer(extract_source(RELEASE_0_1_COMMIT)),
    }


def make_counted_round_timers():
    # Parsing the indices from text drops their S17 rules, so that simulate() does not warn.
    arguments = "count=HI_LO, indices=Indices.parse(str(ILLUSTRIOUS_18 | FAB_4))"
    setup = "from cardkit.counting import FAB_4, HI_LO, ILLUSTRIOUS_18, Indices"
    return {
        "cardkit": make_simulation_timer(CURRENT_SOURCE, arguments, setup),
        "0.1.0": make_simulation_timer(extract_source(RELEASE_0_1_COMMIT)),
    }

"""Measure the CPU time to grade a class, including the workers, beside release 0.4.0."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.baseline import CURRENT_SOURCE, extract_source
from tests.benchmarks.timing import compare_timers, format_duration
from tests.homework.helpers import HW8_SOLUTIONS, MINI_SOLUTIONS, make_zip

RELEASE_0_4_COMMIT = "5a70930"
STUDENT_COUNT = 24
SAMPLE_COUNT = 5
MAX_HW8_RATIO = 0.65
# Both releases give each of these solutions 100.
SOLUTION_PATHS = frozendict(
    hw8=[HW8_SOLUTIONS / name for name in ("plain.py", "compact.py", "longhand.py")],
    mini=[MINI_SOLUTIONS / name for name in ("plain.py", "compact.py")],
)


def make_canvas_download(assignment):
    solutions = [path.read_bytes() for path in SOLUTION_PATHS[assignment]]
    return make_zip(
        {
            f"student{index}_{index}_{index}_{assignment}.py": solutions[index % len(solutions)]
            for index in range(STUDENT_COUNT)
        }
    )


def get_child_cpu_seconds():
    times = os.times()
    return times.children_user + times.children_system


def make_grading_timer(source_directory, download_path, assignment):
    """Return a timer for the CPU time of `cardkit grade` and all of its workers."""
    command = [sys.executable, "-m", "cardkit", "grade", download_path]
    command += ["--assignment", assignment, "--json"]
    # Both releases must use cached bytecode, as an installed package does.
    environment = os.environ | {"PYTHONPATH": str(source_directory), "PYTHONDONTWRITEBYTECODE": ""}

    def measure_seconds():
        start_seconds = get_child_cpu_seconds()
        output = subprocess.check_output(command, env=environment)
        assert [marks["score"] for marks in json.loads(output)] == [100] * STUDENT_COUNT
        return get_child_cpu_seconds() - start_seconds

    return measure_seconds


def show_grading():
    print(f"CPU time to grade {STUDENT_COUNT} correct submissions, including the workers")
    for assignment in SOLUTION_PATHS:
        with tempfile.TemporaryDirectory() as directory:
            download_path = Path(directory, "submissions.zip")
            download_path.write_bytes(make_canvas_download(assignment))
            measurement = compare_timers(
                make_grading_timer(CURRENT_SOURCE, download_path, assignment),
                make_grading_timer(extract_source(RELEASE_0_4_COMMIT), download_path, assignment),
                SAMPLE_COUNT,
            )
        target = f" (target: at most {MAX_HW8_RATIO})" if assignment == "hw8" else ""
        print(
            f"{assignment}: {format_duration(measurement.seconds)}, "
            f"0.4.0: {format_duration(measurement.reference_seconds)}, "
            f"ratio {measurement.ratio:.2f}{target}"
        )

"""A submission that exceeds a limit loses only the test that was running."""

import os
import signal
import subprocess
import sys
import time

import pytest

from cardkit.homework._execution import runner
from tests.helpers import CARDKIT_COMMAND, run_python
from tests.homework.execution.helpers import (
    HAND_AND_DECK_TESTS,
    posix_only,
    replace_ace_score,
    wait_until,
)
from tests.homework.helpers import (
    CARD_ONLY,
    edit_source,
    get_failures,
    grade_source,
    write_submission,
)

pytestmark = pytest.mark.usefixtures("low_limits")

WRITE_LIMIT_MESSAGE = "it wrote more than 1 MiB of files"
CREATE_START_MARKER = "open('started', 'w').close()\n"


@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        ("while True: print('x' * 999)", "did not finish in time"),
        ("__import__('threading').Event().wait()", "did not finish in time"),
        pytest.param("sum(range(10**18))", "did not finish in time", marks=posix_only),
        pytest.param(
            "bytes(2**29)",
            "ran out of memory",
            marks=pytest.mark.skipif(sys.platform == "darwin", reason="untouched memory is free"),
        ),
        ("exit()", "raised SystemExit"),
        ("__import__('os')._exit(0)", "ended abruptly"),
        ("input('Is it 1 or 11? ')", "no keyboard input"),
        ("raise KeyboardInterrupt('x' * 10**6)", "raised KeyboardInterrupt: xxx"),
        ("open('log', 'wb').write(bytes(2**21))", WRITE_LIMIT_MESSAGE),
        ("for n in range(3): open(f'log{n}', 'wb').write(bytes(400_000))", WRITE_LIMIT_MESSAGE),
        ("for n in range(20): __import__('os').mkdir(f'logs{n}')", WRITE_LIMIT_MESSAGE),
        ("[__import__('tempfile').TemporaryFile() for _ in range(20)]", WRITE_LIMIT_MESSAGE),
    ],
)
def test_misbehaving_method_fails_only_its_own_test(tmp_path, statement, expected_message):
    failures = get_failures(grade_source(tmp_path, replace_ace_score(statement)))
    assert list(failures) == ["Card.blackjack_score", *HAND_AND_DECK_TESTS]
    output = failures["Card.blackjack_score"]
    assert "With Card('A', 'Spades'): " in output
    assert expected_message in output
    assert len(output) < 1000


@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        ("import no_such_module", "ModuleNotFoundError"),
        ("name = input('Your name? '); print(name)", "EOFError"),
        ("exit()", "SystemExit"),
        ("while True: pass", "did not finish in time"),
        ("__import__('os')._exit(0)", "ended abruptly"),
        ("buffer = bytearray(2**29)", "ran out of memory"),
    ],
)
def test_failing_top_level_statement_is_noted_and_costs_no_points(
    tmp_path, statement, expected_message
):
    marks = grade_source(tmp_path, edit_source("import random", statement, source=CARD_ONLY))
    assert list(get_failures(marks)) == HAND_AND_DECK_TESTS
    assert marks.note.startswith("statement failed: ")
    assert expected_message in marks.note
    assert marks.note.endswith(f"(hw8.py, line 3: {statement})")


def test_rewriting_one_file_counts_only_its_final_size(tmp_path):
    marks = grade_source(tmp_path, "open('log', 'wb').write(bytes(600_000))\n" + CARD_ONLY)
    assert (marks.score, marks.note) == (30, "")


def test_too_many_aborted_steps_give_no_score(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_MAX_ABORTED_STEPS", 1)
    marks = grade_source(tmp_path, "import os\n" + "os._exit(0)\n" * 2 + CARD_ONLY)
    assert (marks.score, marks.note) == (None, "could not be graded: the program ended abruptly")


def test_many_slow_statements_give_no_score(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_TOTAL_CPU_SECONDS", 0.2)
    marks = grade_source(tmp_path, "sum(range(10**6))\n" * 100 + CARD_ONLY)
    assert marks.score is None
    assert marks.note == "could not be graded: it exceeded the time limit for a whole submission"


@posix_only
@pytest.mark.usefixtures("real_startup")
def test_suspended_worker_does_not_time_out(tmp_path, temp_directory, monkeypatch):
    # The worker is suspended, as on a very busy machine, for longer than the wall time limit.
    class SuspendedProcess(subprocess.Popen):
        def __init__(self, *arguments, **keywords):
            super().__init__(*arguments, **keywords)
            wait_until(lambda: any(temp_directory.rglob("started")))
            self.send_signal(signal.SIGSTOP)
            time.sleep(1.5)
            self.send_signal(signal.SIGCONT)

    monkeypatch.setattr(subprocess, "Popen", SuspendedProcess)
    marks = grade_source(tmp_path, CREATE_START_MARKER + CARD_ONLY)
    assert (marks.score, marks.note) == (30, "")


@posix_only
@pytest.mark.parametrize(
    ("command", "signal_name", "expected_status"),
    [
        (["grade"], "SIGINT", 130),
        (["grade"], "SIGTERM", 143),
        (["grade"], "SIGKILL", -9),
        (["play", "--classes"], "SIGTERM", 143),
        (["play", "--classes"], "SIGKILL", -9),
    ],
)
def test_signal_leaves_no_worker_or_file(
    tmp_path, temp_directory, command, signal_name, expected_status
):
    fcntl = pytest.importorskip("fcntl")

    # The worker holds a lock until it exits.
    source = (
        "import fcntl, threading\n"
        "lock_file = open('lock', 'w'); fcntl.flock(lock_file, fcntl.LOCK_EX)\n"
        f"{CREATE_START_MARKER}threading.Event().wait()\n{CARD_ONLY}"
    )
    # A test run in the background ignores SIGINT, and a child process would inherit that.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(
        [*CARDKIT_COMMAND, *command, write_submission(tmp_path, source)],
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(temp_directory)},
    ) as grader:
        signal.signal(signal.SIGINT, previous_handler)
        wait_until(lambda: any(temp_directory.rglob("started")))
        with next(temp_directory.rglob("lock")).open() as lock_file:
            start_time = time.monotonic()
            grader.send_signal(getattr(signal, signal_name))
            assert grader.communicate()[1] == b""
            fcntl.flock(lock_file, fcntl.LOCK_EX)
    assert time.monotonic() - start_time < 9, "the worker ran until its own timeout"
    assert grader.returncode == expected_status
    assert os.listdir(temp_directory) == []


SIMULATED_WINDOWS_SCRIPT = """
import ctypes, pathlib, struct, sys, threading, types
import cardkit.homework._execution
limits = []
kernel32 = types.SimpleNamespace(
    CreateJobObjectW=lambda *_: 1,
    AssignProcessToJobObject=lambda *_: 1,
    SetInformationJobObject=lambda job, information_class, data, size: limits.append(data),
)
ctypes.WinDLL, sys.platform = lambda name: kernel32, "win32"
from cardkit.homework._execution.limits import schedule_kill, set_process_limits
set_process_limits(1)
schedule_kill(6.5)
print([struct.unpack_from("qqI", data)[1:] for data in limits])
"""


def test_simulated_windows_job_object_gets_memory_and_time_limits():
    assert run_python(SIMULATED_WINDOWS_SCRIPT) == f"[(0, {0x100}), (65000000, {0x104})]\n"

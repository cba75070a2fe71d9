"""No submission changes a classmate's result, and a failure of the grader costs no points."""

import errno
import os
from pathlib import Path

import pytest

from cardkit import homework
from cardkit.homework._execution import runner, worker_process
from tests.homework.execution.helpers import posix_only, replace_ace_score
from tests.homework.helpers import CARD_ONLY, HW8_SOLUTION, grade_source, make_zip, write_files

MISBEHAVING_STATEMENTS = {
    "endless_writer": "for n in range(10**9): open(f'log{n}', 'wb').write(bytes(300_000))",
    "home_deleter": "import os, shutil; shutil.rmtree(os.path.expanduser('~'))",
    "workspace_deleter": "import shutil; shutil.rmtree('../..')",
    "classmate_editor": "import glob; [open(p, 'w') for p in glob.glob('../../../*/*/*/*.py')]",
    "descriptor_closer": "import os; os.closerange(0, 100)",
    "pipe_writer": "import os; os.write(4, b'not JSON\\n')",
    "builtins_patcher": "import builtins; builtins.isinstance = builtins.len = None",
    "surrogate_raiser": "raise ValueError('\\ud800')",
    "unprintable_raiser": "raise type('Error', (Exception,), {'__str__': lambda self: 1 / 0})",
    "thread_starter": "import threading as t; t.Thread(target=t.Event().wait).start()",
}
DISK_FULL_ERROR = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.usefixtures("low_limits")
def test_misbehaving_submissions_do_not_affect_a_correct_classmate(tmp_path, temp_directory):
    correct_files = {"zoe/hw8.py": "open('log.txt', 'w').write('started')\n" + HW8_SOLUTION}
    misbehaving_files = {
        f"{student}/hw8.py": replace_ace_score(statement)
        for student, statement in MISBEHAVING_STATEMENTS.items()
    }
    misbehaving_files |= {
        "directory_named_journal/journal/hw8.py": CARD_ONLY,
        "colliding_names/hw8.py": "import lib\n" + CARD_ONLY,
        "colliding_names/lib/a?.py": "",
        "colliding_names/lib/a*.py": "",
        "colliding_names/lib/a_.py/b.py": "",
        "long_path/hw8.py": "import lib\n" + CARD_ONLY,
        f"long_path/lib/{f'{"x" * 150}/' * 40}a.py": "",
    }
    download = tmp_path / "class.zip"
    download.write_bytes(make_zip(correct_files | {"yan/notes.txt": ""}))
    (expected_marks,) = (marks for marks in homework.grade(download) if marks.score)
    download.write_bytes(make_zip(misbehaving_files | correct_files))

    gradebook = homework.grade(download)
    gradebook.write_feedback(tmp_path / "reports")

    marks_by_student = {marks.student: marks for marks in gradebook}
    actual_marks = marks_by_student[expected_marks.student]
    assert expected_marks.score == 100
    assert (actual_marks, str(actual_marks)) == (expected_marks, str(expected_marks))
    assert len(marks_by_student) == len(MISBEHAVING_STATEMENTS) + 4
    assert marks_by_student["directory_named_journal/journal"].score == 30
    assert os.listdir(temp_directory) == []


def test_disk_that_is_full_only_during_a_parallel_run_costs_no_points(tmp_path, monkeypatch):
    expected_marks = grade_source(tmp_path, CARD_ONLY)
    errors = [DISK_FULL_ERROR]

    def create_workspace(submission):
        if errors:
            raise errors.pop()
        return worker_process.create_workspace(submission)

    monkeypatch.setattr(runner, "create_workspace", create_workspace)
    assert grade_source(tmp_path, CARD_ONLY) == expected_marks
    assert not errors


def test_submission_that_cannot_be_copied_gets_no_score(tmp_path, monkeypatch):
    write_files(tmp_path, {"ann/hw8.py": CARD_ONLY, "bo/hw8.py": CARD_ONLY})
    open_path = Path.open

    def fail_for_ann(path, mode="r", *arguments, **keywords):
        if "x" in mode and path.parent.name == "ann":
            raise DISK_FULL_ERROR
        return open_path(path, mode, *arguments, **keywords)

    monkeypatch.setattr(Path, "open", fail_for_ann)
    gradebook = homework.grade(tmp_path)
    assert [marks.score for marks in gradebook] == [None, 30]
    assert list(gradebook.needs_you) == ["ann: the grader failed: No space left on device"]


@pytest.mark.parametrize(
    ("statement", "expected_cause"),
    [
        (f"raise OSError{DISK_FULL_ERROR.args}", "No space left on device"),
        pytest.param(
            "import signal; signal.raise_signal(signal.SIGKILL)",
            "its worker was killed, possibly for lack of memory",
            marks=posix_only,
        ),
    ],
)
def test_exhausted_disk_or_memory_gives_no_score(tmp_path, statement, expected_cause):
    marks = grade_source(tmp_path, replace_ace_score(statement))
    assert (marks.score, marks.note) == (None, f"the grader failed: {expected_cause}")


@pytest.mark.usefixtures("real_startup")
def test_worker_that_cannot_start_gives_no_score(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONHOME", str(tmp_path))
    marks = grade_source(tmp_path, CARD_ONLY)
    assert marks.score is None
    assert marks.note == "the grader failed: its worker did not start (exit status 1)"

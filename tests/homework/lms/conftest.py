import pytest

from cardkit.homework import _grader
from tests.homework.lms.helpers import UPLOAD_COMMAND, get_needs_you, run_fake_tests, write_inputs


@pytest.fixture
def fake_runner(monkeypatch):
    monkeypatch.setattr(_grader, "run_submissions", run_fake_tests)


@pytest.fixture
def run_upload(run_cardkit, fake_runner):
    """Return a function that runs `cardkit grade --upload`, and returns the Needs you list."""

    def run_command(download, roster, *flags):
        write_inputs(download, roster)
        return get_needs_you(run_cardkit(*UPLOAD_COMMAND, "--force", *flags).out)

    return run_command

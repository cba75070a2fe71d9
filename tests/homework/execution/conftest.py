import tempfile

import pytest

from cardkit.homework._execution import runner, worker_process


@pytest.fixture
def low_limits(monkeypatch):
    """Lower the limits, so that a test reaches them quickly."""
    monkeypatch.setattr(runner, "_CPU_SECONDS", 0.25)
    monkeypatch.setattr(worker_process, "_MAX_WRITTEN_BYTES", 2**20)


@pytest.fixture
def temp_directory(tmp_path_factory, monkeypatch):
    """Return an empty directory, in which the grader creates its workspaces."""
    directory = tmp_path_factory.mktemp("temp")
    monkeypatch.setattr(tempfile, "tempdir", str(directory))
    return directory

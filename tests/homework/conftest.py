import os
import subprocess
from types import SimpleNamespace

import pytest

from cardkit.cli import main
from cardkit.homework._execution import worker_process
from tests.homework.fork_server import ForkServerPool


@pytest.fixture(scope="session")
def fork_server_pool():
    with ForkServerPool() as pool:
        yield pool


@pytest.fixture
def real_startup():
    """Start each worker in a new interpreter, as the grader does, instead of forking it."""


@pytest.fixture(autouse=True)
def _fork_workers(request, monkeypatch, fork_server_pool):
    if hasattr(os, "fork") and "real_startup" not in request.fixturenames:
        members = vars(subprocess) | {"Popen": fork_server_pool.start_process}
        monkeypatch.setattr(worker_process, "subprocess", SimpleNamespace(**members))


@pytest.fixture
def run_cardkit(tmp_path, monkeypatch, capsys):
    """Return a function that runs `cardkit` in this process, in an empty working directory.

    The function asserts the exit status, and returns the captured `out` and `err`.
    """
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments, status=0):
        assert main(arguments) == status
        return capsys.readouterr()

    return run_command

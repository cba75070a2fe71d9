import shutil
import subprocess
import sys

import pytest

from tests.helpers import PROJECT_ROOT, make_environment


@pytest.fixture
def run_example(tmp_path):
    """Copy the examples to `tmp_path`, and return a function that runs Python there."""
    shutil.copytree(PROJECT_ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)

    def run_python(*arguments, stdin_text=""):
        process = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            input=stdin_text,
            capture_output=True,
            encoding="utf-8",
            env=make_environment(),
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return process.stdout

    return run_python

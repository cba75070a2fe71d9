import errno
import subprocess
import sys
from unittest import mock

import pytest

from tests.helpers import make_environment, run_python

CASINO_LAYERS = {"_blackjack", "_charts", "counting", "casino"}
ALL_LAYERS = CASINO_LAYERS | {"reference", "homework", "odds", "simulation", "gym", "testing"}


@pytest.mark.parametrize(
    ("arguments", "expected_layers"),
    [([], {"reference"}), (["table"], CASINO_LAYERS), (["edge", "--help"], CASINO_LAYERS)],
)
def test_command_imports_only_the_layers_it_uses(arguments, expected_layers):
    output = run_python(
        "import atexit, io, sys; from cardkit.cli import main\n"
        "atexit.register(lambda: print(*sys.modules)); sys.stdin = io.StringIO()\n"
        f"main({arguments})"
    )
    module_names = {name.removeprefix("cardkit.") for name in output.splitlines()[-1].split()}
    assert module_names & ALL_LAYERS == expected_layers
    assert not module_names & {"numpy", "cli._grade", "cli._simulate"}


def run_without_library(library, commands, lazy_imports_mode, working_directory):
    """Run each command in one new interpreter that cannot import `library`. Return the output."""
    code = (
        f"import sys; sys.modules[{library!r}] = None; sys.stderr = sys.stdout\n"
        "from cardkit.cli import main\n"
        f"for command in {commands}: print(main(command.split()))"
    )
    return subprocess.check_output(
        [sys.executable, "-c", code],
        stdin=subprocess.DEVNULL,
        text=True,
        cwd=working_directory,
        env=make_environment(PYTHON_LAZY_IMPORTS=lazy_imports_mode),
        timeout=60,
    )


NUMPY_COMMANDS = [
    "odds T6 --up 9",
    "edge",
    "chart --output chart.csv",
    "chart --indices derived",
    "indices",
    "table --hints --save game.json",
    "table --coach",
    "simulate",
]


@pytest.mark.parametrize("lazy_imports_mode", ["normal", "all"])
@pytest.mark.parametrize(
    ("library", "extra", "commands"),
    [
        ("numpy", "analysis", NUMPY_COMMANDS),
        ("numba", "analysis", ["simulate"]),
        ("matplotlib", "plot", ["simulate --rounds 1e15 --plot plot.png"]),
    ],
)
def test_missing_extra_prints_only_the_install_hint(
    tmp_path, library, extra, commands, lazy_imports_mode
):
    lines = run_without_library(library, commands, lazy_imports_mode, tmp_path).splitlines()
    messages, statuses = lines[::2], lines[1::2]
    assert statuses == ["1"] * len(commands)
    for message in messages:
        assert message.startswith(f"cardkit: error: {library} is not installed")
        assert message.endswith(f'pip install ".[{extra}]"')
    assert list(tmp_path.iterdir()) == []


def test_top_level_help_needs_no_extra(tmp_path):
    assert "simulate" in run_without_library("numpy", ["--help"], "normal", tmp_path)


@pytest.mark.parametrize(
    ("platform", "filename", "status"),
    [("win32", None, 141), ("win32", "a?.csv", 1), ("linux", None, 1)],
)
def test_einval_without_filename_is_a_broken_pipe_on_windows(
    run_command, platform, filename, status
):
    error = OSError(errno.EINVAL, "Invalid argument", filename)
    with (
        mock.patch("cardkit.cli._run_command", side_effect=error),
        mock.patch("sys.platform", platform),
    ):
        assert bool(run_command(status=status)) == (status == 1)

"""Sandbox the worker: restrict access, limit resources, redirect stdio, and seed `random`."""

import _interpreters
import io
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

from cardkit.homework._execution.access_policy import install_access_policy
from cardkit.homework._execution.job import STARTUP_VARIABLES, Workspace
from cardkit.homework._execution.limits import WriteQuota, set_process_limits

# These only clear or configure the terminal. In a Windows console, the empty command enables ANSI
# escape sequences, and `chcp 65001` selects UTF-8.
_TERMINAL_COMMANDS = frozenset(
    {"clear", "cls", "reset", "tput clear", "cmd /c cls", "", "chcp 65001"}
)


def enter_sandbox(workspace: Workspace, write_quota: WriteQuota) -> None:
    """Confine this process to `workspace`. This cannot be undone."""
    _reset_environment(str(workspace.home_directory))
    sys.dont_write_bytecode = True
    os.chdir(workspace.entry_paths[0].parent)
    set_process_limits(max_file_bytes=workspace.max_written_bytes)
    _ignore_terminal_commands()
    # A subinterpreter has no audit hook, and creating one raises no audit event.
    _interpreters.create = _reject_subinterpreter
    install_access_policy(workspace, on_write=write_quota.track_path)


def make_deterministic(max_skipped_sleep_seconds: float) -> None:
    """Seed every generator from the global one in `random`, and skip short sleeps."""
    original_seed = random.Random.seed
    original_sleep = time.sleep
    global_generator = random.seed.__self__  # type: ignore[attr-defined]

    def seed_generator(generator: random.Random, a: Any = None, version: int = 2) -> None:
        original_seed(generator, random.random() if a is None else a, version)

    def skip_short_sleep(seconds: float) -> None:
        if seconds > max_skipped_sleep_seconds:
            original_sleep(seconds)

    replacements = [
        (random.Random, "seed", seed_generator),
        (random, "seed", partial(seed_generator, global_generator)),
        (random.SystemRandom, "random", staticmethod(random.random)),
        (random.SystemRandom, "getrandbits", staticmethod(random.getrandbits)),
        (time, "sleep", skip_short_sleep),
    ]
    for owner, name, replacement in replacements:
        setattr(owner, name, replacement)


def reset_process_state() -> None:
    """Reseed `random`, and replace the standard streams, which may be closed or wrapped."""
    random.seed(0)
    for standard_fd, name in enumerate(["stdin", "stdout", "stderr"]):
        file = io.FileIO(standard_fd, "r" if name == "stdin" else "w", closefd=False)
        stream = io.TextIOWrapper(file, encoding="utf-8", errors="replace")
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def _reset_environment(home_directory: str) -> None:
    """Delete the variables that located the Python installation, which can name the teacher."""
    for name in STARTUP_VARIABLES:
        os.environ.pop(name, None)
    for name in ("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"):
        os.environ[name] = home_directory


def _ignore_terminal_commands() -> None:
    """Make each of `_TERMINAL_COMMANDS` succeed, without starting a process."""
    os.system = _skip_terminal_commands(os.system, result=0)
    subprocess.call = _skip_terminal_commands(subprocess.call, result=0)
    subprocess.run = _skip_terminal_commands(
        subprocess.run, subprocess.CompletedProcess("clear", 0)
    )


def _skip_terminal_commands(run_command: Callable[..., Any], result: object) -> Any:
    """Wrap `run_command`, so that it returns `result` for any of `_TERMINAL_COMMANDS`."""

    def run_other_command(*arguments: Any, **keywords: Any) -> Any:
        if arguments and _is_terminal_command(arguments[0]):
            return result
        return run_command(*arguments, **keywords)

    return run_other_command


def _is_terminal_command(command: object) -> bool:
    command_line = " ".join(map(str, command)) if isinstance(command, list | tuple) else command
    # `cls || clear` is a common way to support every shell.
    alternatives = str(command_line).lower().split("||")
    return all(alternative.strip() in _TERMINAL_COMMANDS for alternative in alternatives)


def _reject_subinterpreter(*_arguments: object, **_keywords: object) -> NoReturn:
    raise PermissionError("a submission may create no subinterpreter")

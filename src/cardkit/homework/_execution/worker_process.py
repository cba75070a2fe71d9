"""Copy a submission into a temporary directory, and start a worker process there."""

import json
import os
import pickle
import site
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Self, cast

import cardkit
from cardkit.homework._discovery.submissions import Submission
from cardkit.homework._execution.job import (
    JOURNAL_SIZE_BYTES,
    STARTUP_VARIABLES,
    MessageType,
    Workspace,
)
from cardkit.homework._sanitizing import sanitize_file_name

_MAX_WRITTEN_BYTES = 2**26
_DEFAULT_DIRECTORY_NAME = "submission"

_FIXED_ENVIRONMENT = frozendict(
    PYTHONHASHSEED="0",
    PYTHONBREAKPOINT="0",
    PYTHONWARNINGS="ignore",
    PYTHONSAFEPATH="1",
    OPENBLAS_NUM_THREADS="1",
    # The address space that these two allocators reserve would count against the memory limit.
    MALLOC_ARENA_MAX="1",
    MIMALLOC_ARENA_RESERVE="0",
)

# The worker imports this same copy of cardkit, even if only `PYTHONPATH` leads to it. The directory
# that contains cardkit may contain a solution too, so it does not stay in `sys.path`.
_BOOTSTRAP_SOURCE = """
import importlib, pickle, sys
_, package_parent, module_name, job_path = sys.argv
del sys.argv[1:]
sys.path.insert(0, package_parent)
import cardkit
del sys.path[0]
with open(job_path, "rb") as job_file:
    job = pickle.load(job_file)
importlib.import_module(module_name).run_job(job)
"""


@contextmanager
def create_workspace(submission: Submission) -> Iterator[Workspace]:
    """Copy `submission` into a temporary directory, which is deleted when the block exits."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as root_name:
        root = Path(root_name).resolve()
        home_directory = root / "home"
        copied_paths = _copy_submission(submission, home_directory)
        workspace = Workspace(
            root,
            original_path=submission.main_file.absolute_path,
            entry_paths=[copied_paths[path] for path in submission.entry_paths],
            code_paths=[copied_paths[path] for path in submission.code_files],
            home_directory=home_directory,
            max_written_bytes=_MAX_WRITTEN_BYTES,
        )
        workspace.journal_path.write_bytes(bytes(JOURNAL_SIZE_BYTES))
        yield workspace


def _copy_submission(submission: Submission, parent_directory: Path) -> dict[Path, Path]:
    """Copy a submission's directory into `parent_directory`, and return each file's new path."""
    # The code may import its own directory as a package.
    name = submission.directory.name
    directory_name = sanitize_file_name(name) if name.isidentifier() else _DEFAULT_DIRECTORY_NAME
    copied_paths = {}
    for path, file in (submission.code_files | submission.data_files).items():
        parts = map(sanitize_file_name, path.relative_to(submission.directory).parts)
        copied_path = parent_directory.joinpath(directory_name, *parts)
        copied_path.parent.mkdir(parents=True, exist_ok=True)
        # Two names can be equal on a file system that ignores case.
        with copied_path.open("xb") as copied_file:
            copied_file.write(file.data)
        copied_paths[path] = copied_path
    return copied_paths


class WorkerProcess:
    """A process that calls `run_job(job)` in the module `module_name`.

    As a context manager, it kills the process when the block exits.
    """

    def __init__(self, module_name: str, job: object, workspace: Workspace) -> None:
        job_path = workspace.root / "job.pickle"
        job_path.write_bytes(pickle.dumps(job))
        package_parent = Path(cardkit.__file__).parents[1]
        self._process = subprocess.Popen(
            [sys.executable, "-c", _BOOTSTRAP_SOURCE, package_parent, module_name, job_path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_make_environment(),
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception_info: object) -> None:
        with self._process:
            self.kill_process()
            self.wait_for_exit()

    def read_messages(self) -> Iterator[tuple[MessageType, str]]:
        """Yield the type and the text of each message, until the worker exits."""
        for line in cast(IO[bytes], self._process.stdout):
            if line.endswith(b"\n"):  # A worker can be killed in the middle of a message.
                type_name, text = json.loads(line)
                yield MessageType(type_name), text

    def send_reply(self, text: str) -> None:
        """Reply to the worker's last message."""
        reply_fd = cast(IO[bytes], self._process.stdin).fileno()
        with suppress(BrokenPipeError):  # `read_messages` will show that the worker has exited.
            os.write(reply_fd, f"{json.dumps(text)}\n".encode())

    def wait_for_exit(self) -> int:
        """Wait until the worker exits, and return its exit status."""
        return self._process.wait()

    def kill_process(self) -> None:
        """Kill the worker, unless it has exited. Any thread may call this."""
        self._process.kill()


def _make_environment() -> dict[str, str]:
    """Return variables that give the worker this Python installation, and no other settings."""
    environment = {name: os.environ[name] for name in STARTUP_VARIABLES if name in os.environ}
    if site.ENABLE_USER_SITE:
        environment["PYTHONUSERBASE"] = site.getuserbase()
    else:
        environment["PYTHONNOUSERSITE"] = "1"
    if sys.platform == "win32":
        environment["SYSTEMROOT"] = os.environ["SYSTEMROOT"]  # System libraries require it.
    return environment | dict(_FIXED_ENVIRONMENT)

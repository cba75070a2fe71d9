"""Limit a worker's CPU time, wall time, memory and disk usage."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from time import process_time, sleep

OPEN_FILES_DIRECTORY = "/dev/fd"
"""The directory that lists this process's file descriptors, on Linux and macOS."""

WALL_TIMEOUT_FACTOR = 5
"""The ratio of the wall time limit to the CPU time limit. A blocked process uses no CPU time."""

# This leaves enough memory for the grader in Gradescope's default container, of 768 MB.
_MAX_MEMORY_BYTES = 2**29
# Each file or directory counts as at least this size, which limits their number too.
_MIN_FILE_BYTES = 2**16
_POLL_INTERVAL_SECONDS = 0.05

if sys.platform == "win32":
    import ctypes
    import struct

    _CURRENT_PROCESS = ctypes.c_void_p(-1)
    _TICKS_PER_SECOND = 10**7
    _JOB_OBJECT_LIMIT_JOB_TIME = 0x4
    _JOB_OBJECT_LIMIT_PROCESS_MEMORY = 0x100
    _JOB_OBJECT_EXTENDED_LIMIT_INFORMATION = 9
    _LIMIT_INFORMATION = struct.Struct("qqINNINII6QNNNN")

    _kernel32 = ctypes.WinDLL("kernel32")
    _kernel32.CreateJobObjectW.restype = ctypes.c_void_p
    _job_handle = ctypes.c_void_p(_kernel32.CreateJobObjectW(None, None))

    def _set_job_limits(flags: int, cpu_seconds: float = 0) -> None:
        ticks = int(cpu_seconds * _TICKS_PER_SECOND)
        # Only PerJobUserTimeLimit, LimitFlags and ProcessMemoryLimit are set.
        unused_fields = [0] * 12
        limits = _LIMIT_INFORMATION.pack(
            0, ticks, flags, *unused_fields, _MAX_MEMORY_BYTES, 0, 0, 0
        )
        _kernel32.SetInformationJobObject(
            _job_handle, _JOB_OBJECT_EXTENDED_LIMIT_INFORMATION, limits, len(limits)
        )

    def set_process_limits(max_file_bytes: int) -> None:
        """Limit this process's memory. Windows has no limit on the size of one file."""
        _kernel32.AssignProcessToJobObject(_job_handle, _CURRENT_PROCESS)
        _set_job_limits(_JOB_OBJECT_LIMIT_PROCESS_MEMORY)

    def schedule_kill(cpu_seconds: float) -> None:
        """Make the operating system kill this process after `cpu_seconds` more of CPU time."""
        _set_job_limits(_JOB_OBJECT_LIMIT_PROCESS_MEMORY | _JOB_OBJECT_LIMIT_JOB_TIME, cpu_seconds)

else:
    import resource
    import signal

    def set_process_limits(max_file_bytes: int) -> None:
        """Limit this process's memory and the size of one file, and disable core dumps."""
        for resource_id, limit in [
            (resource.RLIMIT_AS, _MAX_MEMORY_BYTES),
            (resource.RLIMIT_FSIZE, max_file_bytes),
            (resource.RLIMIT_CORE, 0),
        ]:
            # A lower limit may already be set, and macOS rejects RLIMIT_AS.
            with suppress(ValueError, OSError):
                resource.setrlimit(resource_id, (limit, limit))

    def schedule_kill(cpu_seconds: float) -> None:
        """Make the operating system kill this process after `cpu_seconds` more of CPU time."""
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)


def start_polling(check_limits: Callable[[], object]) -> None:
    """Call `check_limits` at regular intervals, in a background thread."""

    def poll_forever() -> None:
        while True:
            sleep(_POLL_INTERVAL_SECONDS)
            check_limits()

    threading.Thread(target=poll_forever, daemon=True).start()


def is_memory_limit_exceeded() -> bool:
    """Return whether the memory limit is exceeded on macOS, which does not enforce it."""
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > _MAX_MEMORY_BYTES
    return False


class Timeout:
    """A limit on CPU time and on wall time, which starts when it is created.

    Wall time is measured by counting polls, so time that the process spends suspended is free.
    """

    def __init__(self, cpu_seconds: float, wall_seconds: float) -> None:
        self._cpu_deadline = process_time() + cpu_seconds
        self._remaining_poll_count = wall_seconds / _POLL_INTERVAL_SECONDS

    def poll_expired(self) -> bool:
        """Count one interval of `start_polling`, and return whether either limit is reached."""
        self._remaining_poll_count -= 1
        return self._remaining_poll_count < 0 or process_time() > self._cpu_deadline


class WriteQuota:
    """Calls `on_exceeded` with a message if the written files total more than `max_bytes`."""

    def __init__(self, max_bytes: int, on_exceeded: Callable[[str], object]) -> None:
        self.exceeded_message = f"it wrote more than {max_bytes / 2**20:g} MiB of files"
        self._max_bytes = max_bytes
        self._on_exceeded = on_exceeded
        self._paths: set[Path] = set()

    def track_path(self, path: Path) -> None:
        """Check the quota, and count `path`, which is about to be written, from now on."""
        self.check_usage()
        self._paths = {path, *filter(os.path.lexists, self._paths)}

    def check_usage(self) -> None:
        """Check the quota. Any thread may call this."""
        if self._paths:
            sizes = [*self._measure_tracked_files(), *_measure_unlinked_files()]
            if sum(max(size, _MIN_FILE_BYTES) for size in sizes) > self._max_bytes:
                self._on_exceeded(self.exceeded_message)

    def _measure_tracked_files(self) -> Iterator[int]:
        for path in self._paths:
            with suppress(OSError):
                yield path.lstat().st_size


def _measure_unlinked_files() -> Iterator[int]:
    """Yield the size of each open file that has no path, as a `TemporaryFile` has none."""
    with suppress(OSError):
        for name in os.listdir(OPEN_FILES_DIRECTORY):
            with suppress(OSError):
                file_status = os.fstat(int(name))
                if file_status.st_nlink == 0:
                    yield file_status.st_size

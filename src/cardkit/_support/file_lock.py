"""Keep two cardkit processes from using one file at the same time."""

import errno
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cardkit._support.os_errors import report_errors_for

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl


@contextmanager
def lock_file(path: Path) -> Iterator[None]:
    """Hold an exclusive advisory lock on `path`.

    Raises `BlockingIOError` if another process holds the lock. The operating system releases the
    lock if this process is killed.
    """
    target = Path(os.path.realpath(path))
    with report_errors_for(path):
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        # The lock is named by a checksum, since the target's name may be too long to extend.
        lock_path = target.with_name(f".cardkit-{zlib.crc32(os.fsencode(target.name)):08x}.lock")
        file = lock_path.open("ab")
    with file:
        try:
            _acquire_lock(file.fileno())
            # The previous holder may have deleted the lock file since it was opened here.
            is_acquired = os.path.samestat(os.fstat(file.fileno()), lock_path.stat())
        except BlockingIOError, PermissionError, FileNotFoundError:
            is_acquired = False
        if not is_acquired:
            message = "another cardkit process is using this file"
            raise BlockingIOError(errno.EAGAIN, message, str(path))
        try:
            yield
        finally:
            if sys.platform == "win32":
                file.close()  # Windows cannot delete an open file.
            with suppress(OSError):
                lock_path.unlink()


def _acquire_lock(descriptor: int) -> None:
    if sys.platform == "win32":
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

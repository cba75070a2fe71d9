"""Replace a file's contents atomically."""

import errno
import os
import stat
from pathlib import Path

from cardkit._support.os_errors import report_errors_for


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Write `data` to `path`, or leave the existing file unchanged on any failure.

    An existing file keeps its permissions, and a read-only file raises `PermissionError`.
    If `private` is true, a new file is readable by its owner only.
    """
    with report_errors_for(path):
        try:
            existing_mode = path.stat().st_mode
        except FileNotFoundError:
            existing_mode = None
        if existing_mode is not None:
            if not stat.S_ISREG(existing_mode):
                path.write_bytes(data)  # A device or a pipe must not be replaced.
                return
            # os.access() alone would let root overwrite a file that is marked read-only.
            if not (existing_mode & 0o222 and os.access(path, os.W_OK)):
                raise PermissionError(errno.EACCES, "the file is read-only")
        _replace_file(Path(os.path.realpath(path)), data, existing_mode, private)


def _replace_file(target: Path, data: bytes, existing_mode: int | None, private: bool) -> None:
    """Write `data` to a temporary sibling of `target`, and rename that over `target`."""
    # On Windows, tempfile hangs in a read-only directory (CPython gh-66305), and a file moved out
    # of a temporary directory keeps that directory's private ACL (gh-118486).
    temp_path = target.with_name(f".cardkit-{os.urandom(8).hex()}.tmp")
    initial_mode = 0o600 if private or existing_mode is not None else 0o666
    try:
        with open(
            temp_path, "xb", opener=lambda name, flags: os.open(name, flags, initial_mode)
        ) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if existing_mode is not None:
            temp_path.chmod(stat.S_IMODE(existing_mode))
        temp_path.replace(target)
    finally:
        temp_path.unlink(missing_ok=True)

"""Write the source file that a student completes."""

import os
from pathlib import Path

from cardkit import InvalidValueError
from cardkit._support.atomic_write import write_atomically
from cardkit.homework._assignments import ASSIGNMENTS, get_assignment

ASSIGNMENT_NAMES: tuple[str, ...] = tuple(ASSIGNMENTS)
"""The values that `assignment` accepts: `"hw8"` and `"mini"`."""


def write_starter(path: str | os.PathLike[str], *, assignment: str = "hw8") -> None:
    """Write the file that a student completes, for `"hw8"` or `"mini"`.

    Raises `InvalidValueError` if `path` already exists, or does not end in `.py`. If writing
    fails, raises `OSError` and leaves no file.
    """
    path = Path(path)
    source = get_assignment(assignment).starter
    if path.suffix != ".py":
        raise InvalidValueError(f"the starter's path must end in .py, got {str(path)!r}")
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        raise InvalidValueError(
            f"{str(path)!r} already exists, and was not changed; choose another file name"
        ) from None
    try:
        write_atomically(path, source.encode())
    except BaseException:
        path.unlink()  # An empty file would make the next call fail.
        raise

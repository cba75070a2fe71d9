"""Report an `OSError` against the path that the user gave."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def report_errors_for(path: Path) -> Iterator[None]:
    """Re-raise any `OSError` in the block with `path` in place of an internal file's name."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None

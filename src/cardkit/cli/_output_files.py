"""Validate and write the files that flags name, without overwriting unless `--force` is given."""

import argparse
import os
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cardkit import InvalidValueError
from cardkit._support.atomic_write import write_atomically
from cardkit._support.os_errors import report_errors_for
from cardkit.cli._signals import exit_on_termination_signal


@dataclass(frozen=True)
class OutputFile:
    """A path that `prepare_output_file` has validated, and that has not been written yet."""

    flag: str
    path: Path
    overwrite: bool

    @property
    def suffix(self) -> str:
        """The file name's suffix in lower case, such as `.svg`."""
        return self.path.suffix.lower()

    def write_bytes(self, data: bytes) -> None:
        """Write `data` completely or not at all."""
        with self.reserve_path() as path:
            write_atomically(path, data)

    @contextmanager
    def reserve_path(self) -> Iterator[Path]:
        """Yield the path for the block to replace.

        Unless `overwrite` is true, first create an empty file exclusively, so that a file that
        appeared after validation raises `InvalidValueError`. If the block raises, delete it again.
        """
        with exit_on_termination_signal():
            if self.overwrite:
                yield self.path
                return
            # Exclusive creation does not follow a symbolic link.
            target = Path(os.path.realpath(self.path))
            try:
                with report_errors_for(self.path):
                    target.touch(exist_ok=False)
            except FileExistsError:
                problem = "was created while the command was running"
                raise _make_overwrite_error(self.flag, self.path, problem) from None
            try:
                yield self.path
            except BaseException:
                target.unlink(missing_ok=True)
                raise


def add_force_argument(parser: argparse.ArgumentParser) -> None:
    """Declare `--force`, whose value is the `overwrite` argument of this module's functions."""
    parser.add_argument("--force", action="store_true", help="overwrite existing output files")


def prepare_output_file(
    flag: str, path: Path, *, overwrite: bool, suffixes: Sequence[str] = ()
) -> OutputFile:
    """Validate the `path` given to `flag`. Call this before any long computation.

    Raises `InvalidValueError` if `path` has none of `suffixes`, cannot be written, or is an
    existing file while `overwrite` is false.
    """
    if suffixes and path.suffix.lower() not in suffixes:
        *other_suffixes, last_suffix = suffixes
        expected = (
            f"{', '.join(other_suffixes)} or {last_suffix}" if other_suffixes else last_suffix
        )
        raise InvalidValueError(f"{flag} must end in {expected}, got {str(path)!r}")
    file_mode = _get_file_mode(path)
    if file_mode is not None:
        if stat.S_ISDIR(file_mode):
            raise InvalidValueError(f"{flag} must name a file, but {str(path)!r} is a directory")
        if not stat.S_ISREG(file_mode):
            # Writing to a device or a pipe, such as /dev/stdout, replaces no file.
            return OutputFile(flag, path, overwrite=True)
        if not overwrite:
            raise _make_overwrite_error(flag, path, "already exists")
        if not (file_mode & 0o222 and os.access(path, os.W_OK)):
            raise InvalidValueError(f"{flag}: {str(path)!r} is read-only")
    parent_directory = Path(os.path.realpath(path)).parent
    if not parent_directory.is_dir():
        raise InvalidValueError(f"{flag}: the directory of {str(path)!r} does not exist")
    if not os.access(parent_directory, os.W_OK):
        raise InvalidValueError(f"{flag}: the directory of {str(path)!r} is read-only")
    return OutputFile(flag, path, overwrite)


def check_output_directory(flag: str, path: Path, *, overwrite: bool) -> None:
    """Raise `InvalidValueError` if `path` is a file, or is not empty while `overwrite` is false.

    Call this before any long computation, and again just before writing.
    """
    file_mode = _get_file_mode(path)
    if file_mode is None:
        return
    if not stat.S_ISDIR(file_mode):
        raise InvalidValueError(f"{flag} must name a directory, but {str(path)!r} is a file")
    if not overwrite and any(path.iterdir()):
        raise _make_overwrite_error(flag, path, "is not empty")


def _get_file_mode(path: Path) -> int | None:
    """Return the `st_mode` of `path`, or None if it does not exist.

    Unlike `Path.exists`, this raises `OSError` for an unusable path, such as a symlink loop.
    """
    try:
        return path.stat().st_mode
    except FileNotFoundError:
        return None


def _make_overwrite_error(flag: str, path: Path, problem: str) -> InvalidValueError:
    return InvalidValueError(
        f"{flag}: {str(path)!r} {problem}; choose another path, or add --force to overwrite"
    )

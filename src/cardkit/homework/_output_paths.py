"""Check that writing a gradebook's files destroys nothing."""

from pathlib import Path

from cardkit import InvalidValueError

_OVERWRITE_ADVICE = "choose another path, or pass overwrite=True"


def check_output_file(path: Path, *, overwrite: bool) -> None:
    """Raise `InvalidValueError` if `path` exists and `overwrite` is false."""
    if path.exists() and not overwrite:
        raise InvalidValueError(f"{str(path)!r} already exists; {_OVERWRITE_ADVICE}")


def check_output_directory(path: Path, *, overwrite: bool) -> None:
    """Raise `InvalidValueError` if `path` cannot be a directory, or has files to overwrite."""
    existing_path = next(other for other in (path, *path.absolute().parents) if other.exists())
    if not existing_path.is_dir():
        raise InvalidValueError(f"{str(existing_path)!r} is a file, not a directory")
    if existing_path == path and not overwrite and any(path.iterdir()):
        raise InvalidValueError(f"{str(path)!r} is not empty; {_OVERWRITE_ADVICE}")


def check_not_roster(path: Path, roster_path: Path) -> None:
    """Raise `InvalidValueError` if `path` and `roster_path` are the same file."""
    if path.exists() and roster_path.exists() and path.samefile(roster_path):
        raise InvalidValueError(f"{str(path)!r} is the roster, which is never overwritten")

"""Read a download into a list of files. An archive counts as a directory, and is not extracted."""

import codecs
import io
import os
import re
import tokenize
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from importlib.util import decode_source
from itertools import takewhile
from pathlib import Path
from typing import IO
lazy import zipfile

from cardkit.homework._discovery.source_scanning import SourceSummary, scan_source
from cardkit.homework._lms.feedback_archive import FEEDBACK_ARCHIVE_COMMENT

_REPORT_LINE = re.compile(
    rb"""
    ^\ \ (?:pass|FAIL)\ \ \w+\.\w.*\ \d+/\d  # "  pass  Card.suit  3/3"
    | :\ not\ (?:graded|marked)$             # "hw8.py: not graded"; 0.4.0 wrote "marked"
    """,
    re.MULTILINE | re.VERBOSE,
)
_MIB = 2**20
_MAX_FILE_BYTES = _MIB
# The limits on decompressed bytes: from one student's archive, and from the whole download.
_MAX_ARCHIVE_BYTES = 128 * _MIB
_MAX_DOWNLOAD_BYTES = 1024 * _MIB
# Each member counts as at least this size, so the limits also bound the number of files.
_MIN_MEMBER_BYTES = 2**14
# A Python file is also tokenized, and may be run, so it counts as this multiple of its size.
_PYTHON_SIZE_FACTOR = 4
_MAX_ARCHIVE_DEPTH = 4
_MAX_NAME_LENGTH = 255
_MAX_DIRECTORY_DEPTH = 30
_IGNORED_NAMES = frozenset(
    ["__macosx", "__pycache__", "thumbs.db", "desktop.ini", "site-packages", "node_modules"]
)
# These codecs are for domain names, and take quadratic time to decode a long text.
_QUADRATIC_CODECS = frozenset(["idna", "punycode"])
_VENV_CONFIG_NAME = "pyvenv.cfg"
# Only these are ignored, since some students keep their code in the virtual environment itself.
_VENV_NAMES = frozenset([_VENV_CONFIG_NAME, "bin", "include", "lib", "lib64", "scripts", "share"])
_ZIP_ENCRYPTED_FLAG = 0x1
_ZIP_UTF_8_FLAG = 0x800


@dataclass(eq=False)
class File:
    """A file in a download, or a directory that is empty or unreadable."""

    display_path: Path
    """The path as the teacher knows it. It can pass through an archive."""
    data: bytes = b""
    source: str = ""
    """The decoded text, if this is a Python file."""
    is_directory: bool = False
    error: str = ""
    """Why the file was not read, as the rest of a sentence that starts with its name."""
    is_sibling: bool = False
    """Whether the file was read only because a file that the user named refers to it."""

    @cached_property
    def absolute_path(self) -> Path:
        """The absolute form of `display_path`."""
        return Path(os.path.abspath(self.display_path))

    @cached_property
    def summary(self) -> SourceSummary:
        """The classes, imports and file names in `source`."""
        return scan_source(self.source)

    @property
    def is_python(self) -> bool:
        """Whether the file's name ends in `.py`."""
        return _has_suffix(self.display_path, ".py")

    @property
    def has_encoding_error(self) -> bool:
        """Whether this is a Python file that was read, but that Python cannot decode."""
        return self.is_python and bool(self.data and self.error)

    @property
    def is_report(self) -> bool:
        """Whether an earlier run of the grader wrote this file."""
        return self.data == FEEDBACK_ARCHIVE_COMMENT or bool(_REPORT_LINE.search(self.data))


def make_source_file(path: Path, data: bytes) -> File:
    """Decode `data` as Python does. If Python rejects it, return a file that has an `error`."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        if codecs.lookup(encoding).name in _QUADRATIC_CODECS:
            raise LookupError(f"unsupported encoding: {encoding}")
        return File(path, data, source=decode_source(data))
    except (SyntaxError, UnicodeError, LookupError) as error:
        return File(path, data, error=f"could not be decoded by Python ({error}); save it as UTF-8")


class DownloadReader:
    """Reads files, directories and archives. An unreadable file is returned with its `error`."""

    def __init__(self) -> None:
        self._decompressed_bytes = 0

    def read_path(self, path: Path, depth: int = 0) -> list[File]:
        """Return the files at or under `path`, which is `depth` levels below an input path."""
        try:
            if depth > _MAX_DIRECTORY_DEPTH:
                message = f"is past the limit of {_MAX_DIRECTORY_DEPTH} nested directories"
                return [File(path, error=message)]
            if path.is_symlink() and not _should_follow_link(path, depth):
                return [File(path, error="is a link, which was not followed")]
            if path.is_file():
                byte_limits = [_MAX_DOWNLOAD_BYTES]
                if depth:
                    byte_limits.append(self._decompressed_bytes + _MAX_ARCHIVE_BYTES)
                size = path.stat().st_size
                return self._read_file(path, size, lambda: path.open("rb"), byte_limits)
            names = sorted(os.listdir(path), key=lambda name: (name.casefold(), name))
        except OSError as error:
            message = f"could not be read ({error.strerror})"
            return [File(path, is_directory=os.path.isdir(path), error=message)]
        is_venv = _VENV_CONFIG_NAME in names
        files = []
        for name in names:
            if not _is_ignored(name, is_in_venv=is_venv):
                files += self.read_path(path / name, depth + 1)
        return files or [File(path, is_directory=True)]

    def _read_file(
        self, path: Path, size: int, open_file: Callable[[], IO[bytes]], byte_limits: list[int]
    ) -> list[File]:
        """Read a file. `byte_limits` has a limit on `_decompressed_bytes` per enclosing archive."""
        is_archive = _has_suffix(path, ".zip")
        is_python = _has_suffix(path, ".py")
        if not is_archive and size > _MAX_FILE_BYTES:
            message = f"is over the limit of {_MAX_FILE_BYTES // _MIB} MiB"
            return [File(path, error=message if is_python else "")]
        try:
            with open_file() as stream:
                if is_archive:
                    return self._read_archive(path, stream, byte_limits)
                data = stream.read(size)
        except Exception as error:  # Each compression method has its own exception type.
            message = f"could not be read ({getattr(error, 'strerror', None) or error})"
            return [File(path, is_directory=is_archive, error=message)]
        return [make_source_file(path, data) if is_python else File(path, data)]

    def _read_archive(self, path: Path, stream: IO[bytes], byte_limits: list[int]) -> list[File]:
        if len(byte_limits) > _MAX_ARCHIVE_DEPTH:
            raise ValueError(f"it is past the limit of {_MAX_ARCHIVE_DEPTH} nested zips")
        archive = zipfile.ZipFile(stream)
        if archive.comment == FEEDBACK_ARCHIVE_COMMENT:
            message = "contains the reports of an earlier run"
            return [File(path, FEEDBACK_ARCHIVE_COMMENT, error=message)]
        files = []
        for relative_path, member in _list_members(archive).items():
            member_path = path / relative_path
            self._count_member(member_path, member.file_size, min(byte_limits))
            if _is_directory_member(member):
                files.append(File(member_path, is_directory=True))
            else:
                nested_limits = [*byte_limits, self._decompressed_bytes + _MAX_ARCHIVE_BYTES]
                open_member = partial(_open_member, archive, member)
                files += self._read_file(member_path, member.file_size, open_member, nested_limits)
        return files or [File(path, is_directory=True)]

    def _count_member(self, path: Path, size: int, byte_limit: int) -> None:
        """Add a member to `_decompressed_bytes`, or raise if that would exceed `byte_limit`."""
        will_be_read = size <= _MAX_FILE_BYTES or _has_suffix(path, ".zip")
        byte_count = max(size if will_be_read else 0, _MIN_MEMBER_BYTES)
        if _has_suffix(path, ".py"):
            byte_count *= _PYTHON_SIZE_FACTOR
        if self._decompressed_bytes + byte_count > byte_limit:
            raise ValueError(
                f"it is too large: the limit is {_MAX_ARCHIVE_BYTES // _MIB} MiB for a student's "
                f"zip, and {_MAX_DOWNLOAD_BYTES // _MIB} MiB for the whole download"
            )
        self._decompressed_bytes += byte_count


def find_common_directory(files: Iterable[File]) -> Path:
    """Return the deepest directory that contains all of `files`. On Windows it can be empty."""
    levels = zip(*(file.absolute_path.parent.parts for file in files), strict=False)
    return Path(*(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels)))


def _has_suffix(path: Path, suffix: str) -> bool:
    return path.suffix.lower() == suffix


def _should_follow_link(path: Path, depth: int) -> bool:
    """Follow an input path, or a child of one unless it points to a directory that contains it."""
    if depth == 1:
        return not path.parent.resolve().is_relative_to(path.resolve())
    return depth == 0


def _list_members(archive: zipfile.ZipFile) -> dict[Path, zipfile.ZipInfo]:
    """Return the archive's files and empty directories in order, under distinct relative paths."""
    parts_by_member = {member: _split_member_name(member) for member in archive.infolist()}
    all_parts = parts_by_member.values()
    venvs = {parts[:-1] for parts in all_parts if parts[-1] == _VENV_CONFIG_NAME}
    parent_directories = {parts[:end] for parts in all_parts for end in range(len(parts))}

    def get_sort_key(member: zipfile.ZipInfo) -> list[str]:
        return [name.casefold() for name in parts_by_member[member]]

    members: dict[Path, zipfile.ZipInfo] = {}
    for member in sorted(parts_by_member, key=get_sort_key):
        parts = parts_by_member[member]
        is_ignored = any(
            _is_ignored(name, is_in_venv=parts[:index] in venvs) for index, name in enumerate(parts)
        )
        if is_ignored or (_is_directory_member(member) and parts in parent_directories):
            continue
        # An archive can use one name for several files, or for both a file and a directory.
        path = Path(*parts)
        while path in members or path.parts in parent_directories:
            path = path.with_stem(f"{path.stem} ({len(members)})")
        members[path] = member
    return members


def _is_directory_member(member: zipfile.ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\"))


def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ZIP_ENCRYPTED_FLAG:
        raise ValueError("it is encrypted")
    with archive.open(member) as stream:
        return io.BytesIO(stream.read(member.file_size + 1))


def _split_member_name(member: zipfile.ZipInfo) -> tuple[str, ...]:
    """Return the components of a member's name, none of which can lead out of the archive."""
    name = member.filename
    # The zip command writes UTF-8 without setting the flag.
    if not member.flag_bits & _ZIP_UTF_8_FLAG:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    # Some Windows tools write backslashes.
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", name), maxsplit=_MAX_DIRECTORY_DEPTH)
    safe_parts = [re.sub(r"[/\\:]", "_", part) for part in parts if part not in ("", ".", "..")]
    return tuple(map(_truncate_name, safe_parts)) or (".",)


def _truncate_name(name: str) -> str:
    """Delete the middle of a name that is longer than any file system allows."""
    if len(name) <= _MAX_NAME_LENGTH:
        return name
    half_length = _MAX_NAME_LENGTH // 2
    return f"{name[:half_length]}_{name[-half_length:]}"


def _is_ignored(name: str, *, is_in_venv: bool) -> bool:
    """Return whether an editor, an archiver or Python itself created the entry `name`."""
    name = name.lower()
    return name.startswith(".") or name in _IGNORED_NAMES or (is_in_venv and name in _VENV_NAMES)

import errno
import os
from unittest import mock

import pytest

from cardkit._support.atomic_write import write_atomically
from tests.helpers import run_python

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and pipes")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_failed_write_keeps_old_contents_and_removes_temp_file(path, error):
    write_atomically(path, b"old")
    with mock.patch("os.fsync", side_effect=error), pytest.raises(type(error)):
        write_atomically(path, b"new")
    assert [(entry, entry.read_bytes()) for entry in path.parent.iterdir()] == [(path, b"old")]


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
@pytest.mark.parametrize("private", [False, True])
def test_replaced_file_keeps_its_permissions(path, mode, private):
    path.touch()
    path.chmod(mode)
    write_atomically(path, b"new", private=private)
    assert path.stat().st_mode & 0o777 == mode


@posix_only
def test_new_file_has_default_permissions_unless_private(tmp_path):
    (tmp_path / "reference").touch()
    write_atomically(tmp_path / "public", b"")
    write_atomically(tmp_path / "private", b"", private=True)
    assert (tmp_path / "public").stat().st_mode == (tmp_path / "reference").stat().st_mode
    assert (tmp_path / "private").stat().st_mode & 0o777 == 0o600


def test_read_only_file_is_not_replaced(path):
    path.write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"


def test_killed_writer_keeps_old_contents(path):
    path.write_bytes(b"old")
    run_python(
        "import os, pathlib; from cardkit._support.atomic_write import write_atomically\n"
        f"os.fsync = lambda _: os._exit(0); write_atomically(pathlib.Path({str(path)!r}), b'new')"
    )
    assert path.read_bytes() == b"old"


@posix_only
def test_named_pipe_is_written_to_and_not_replaced(path):
    os.mkfifo(path)
    reader = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(path, b"scores")
    assert os.read(reader, 9) == b"scores"
    os.close(reader)


@posix_only
def test_symlink_loop_raises_os_error_with_the_path(path):
    path.symlink_to(path)
    with pytest.raises(OSError, match="symbolic links") as raised:
        write_atomically(path, b"new")
    assert raised.value.filename == str(path)
    assert path.is_symlink()

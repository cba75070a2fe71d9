from pathlib import Path

import pytest

from cardkit._support.file_lock import lock_file


def test_lock_is_exclusive_and_leaves_no_file(tmp_path):
    with lock_file(tmp_path / "a"), lock_file(tmp_path / "b"):
        for _ in range(2):
            with pytest.raises(BlockingIOError, match="another cardkit"), lock_file(tmp_path / "a"):
                pass
    assert list(tmp_path.iterdir()) == []


def test_directory_cannot_be_locked(tmp_path):
    for directory in (tmp_path, Path(tmp_path.anchor)):
        with pytest.raises(IsADirectoryError), lock_file(directory):
            pass

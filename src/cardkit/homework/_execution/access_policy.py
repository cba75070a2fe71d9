"""An audit hook that denies a submission processes, sockets, and files that are not its own."""

import errno
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cardkit
from cardkit.homework._execution.job import Workspace
from cardkit.homework._execution.limits import OPEN_FILES_DIRECTORY

# Each table maps an audit event to the number of its leading arguments that are paths.
_READ_EVENTS = frozendict({"open": 1, "os.listdir": 1, "os.scandir": 1})
_WRITE_EVENTS = frozendict(
    dict.fromkeys(["os.mkdir", "os.rmdir", "os.remove", "os.truncate", "os.utime"], 1)
    | dict.fromkeys(["os.chmod", "os.chown", "os.chflags", "os.setxattr", "os.removexattr"], 1)
    | dict.fromkeys(["os.chdir", "sqlite3.connect", "_winapi.CreateFile"], 1)
    | dict.fromkeys(["os.rename", "os.link", "os.symlink", "_winapi.CopyFile2"], 2)
)
_NON_CREATING_EVENTS = frozenset({"os.remove", "os.rmdir", "os.chdir"})
_PATH_COUNTS_BY_EVENT = _READ_EVENTS | _WRITE_EVENTS
_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_PROCESS_EVENTS = frozenset(
    {"os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"}
    | {"os.startfile", "os.startfile/2", "os.kill", "os.killpg"}
    | {"subprocess.Popen", "_posixsubprocess.fork_exec", "_winapi.CreateProcess"}
)
_SOCKET_EVENTS = frozenset(
    {"socket.__new__", "socket.getaddrinfo", "socket.getnameinfo"}
    | {"socket.gethostbyname", "socket.gethostbyaddr"}
)
_FORBIDDEN_EVENTS = _PROCESS_EVENTS | _SOCKET_EVENTS
_EXEMPT_CALLS = (("open", os.devnull), ("os.listdir", OPEN_FILES_DIRECTORY))


def install_access_policy(workspace: Workspace, on_write: Callable[[Path], object]) -> None:
    """Restrict this process permanently. `on_write` receives each path before it is written."""
    # `sys.path` can include the teacher's directory, which holds the other submissions.
    original_path = _resolve_path(workspace.original_path)
    library_directories = [
        directory
        for directory in map(_resolve_path, sys.path)
        if not original_path.is_relative_to(directory)
    ]
    cardkit_directory = _resolve_path(cardkit.__file__).parent
    readable_directories = [workspace.root, *library_directories, cardkit_directory]

    def check_path(name: Any, event: str, arguments: tuple[Any, ...]) -> None:
        path = _resolve_path(name)
        is_write = event in _WRITE_EVENTS or (event == "open" and arguments[2] & _WRITE_FLAGS)
        # With a directory's descriptor, a relative path could refer to a file in that directory.
        opens_directory = event == "open" and path.is_dir()
        is_read_only = not (is_write or opens_directory)
        allowed_directories = readable_directories if is_read_only else [workspace.root]
        if not any(map(path.is_relative_to, allowed_directories)):
            reason = "a submission may use only its own files"
            raise PermissionError(errno.EACCES, reason, os.fsdecode(name))
        if is_write and event not in _NON_CREATING_EVENTS:
            on_write(path)

    def check_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _FORBIDDEN_EVENTS:
            raise PermissionError("a submission may start no process and open no socket")
        if event in _PATH_COUNTS_BY_EVENT and (event, arguments[0]) not in _EXEMPT_CALLS:
            for name in arguments[: _PATH_COUNTS_BY_EVENT[event]]:
                if not isinstance(name, int):
                    check_path(name or os.curdir, event, arguments)

    sys.addaudithook(check_event)


def _resolve_path(name: Any) -> Path:
    return Path(os.path.realpath(os.fsdecode(name)))

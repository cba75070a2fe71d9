"""A worker's connection to the process that started it."""

import json
import os
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import NoReturn
lazy import shutil

from cardkit.homework._execution.job import MessageType


class ParentConnection:
    """Takes over the pipes on stdin and stdout, and redirects stdio to the null device.

    If the parent process ends, a thread deletes `temp_directory` and ends this process too.
    """

    def __init__(self, temp_directory: Path) -> None:
        self._temp_directory = temp_directory
        self._reader = os.fdopen(os.dup(0), "rb")
        self._writer = os.fdopen(os.dup(1), "wb")
        self._write_lock = threading.RLock()
        self._replies: SimpleQueue[str] = SimpleQueue()
        null_fd = os.open(os.devnull, os.O_RDWR)
        for standard_fd in (0, 1, 2):
            os.dup2(null_fd, standard_fd)
        threading.Thread(target=self._read_replies, daemon=True).start()

    def send_message(self, message_type: MessageType, text: str) -> None:
        """Send a message to the parent. Any thread may call this."""
        with self._write_lock:
            try:
                self._writer.write(f"{json.dumps([message_type, text])}\n".encode())
                self._writer.flush()
            except BrokenPipeError:
                self._exit_as_orphan()

    def request_reply(self, message_type: MessageType, text: str) -> str:
        """Send a message, and wait for the parent's reply."""
        self.send_message(message_type, text)
        return self._replies.get()

    def exit_with_message(self, message_type: MessageType, text: str) -> NoReturn:
        """Send a last message, and exit. Any thread may call this."""
        with self._write_lock:
            self.send_message(message_type, text)
            self.exit_process()

    def exit_process(self) -> NoReturn:
        """Exit, without waiting for the submission's threads or running its exit handlers."""
        os._exit(0)

    def _read_replies(self) -> None:
        for line in self._reader:
            self._replies.put(json.loads(line))
        # The pipe closes however the parent ends, even if it is killed.
        self._exit_as_orphan()

    def _exit_as_orphan(self) -> NoReturn:
        try:
            os.chdir(self._temp_directory)  # The working directory is about to be deleted.
            shutil.rmtree(self._temp_directory, ignore_errors=True)
        finally:
            self.exit_process()

"""Fork the grader's workers from a process that has already imported their modules.

Most of a small submission's CPU time is the worker's startup. A forked worker still runs the real
bootstrap code, sandbox, limits and protocol. The server is this file, run as a script.
"""

import gc
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from importlib import import_module
from queue import Empty, SimpleQueue

MAX_MESSAGE_BYTES = 2**16


class ForkServerPool(ExitStack):
    """Starts a server for each concurrent worker. As a context manager, it stops them on exit."""

    def __init__(self):
        super().__init__()
        self._idle_connections = SimpleQueue()

    def start_process(self, command, *, env, **_popen_keywords):
        """Replace `subprocess.Popen`, for a `command` of the form `python -c SOURCE ARGUMENTS`."""
        try:
            connection = self._idle_connections.get_nowait()
        except Empty:
            connection = self._start_server(env)
        return ForkedProcess(command, connection, release_connection=self._idle_connections.put)

    def _start_server(self, environment):
        connection, server_connection = socket.socketpair()
        with server_connection:
            self.enter_context(
                subprocess.Popen(
                    [sys.executable, __file__], stdin=server_connection, env=environment
                )
            )
        return self.enter_context(connection)  # The server exits when this is closed.


class ForkedProcess:
    """The members of `subprocess.Popen` that `WorkerProcess` uses."""

    def __init__(self, command, connection, release_connection):
        self._connection = connection
        self._release_connection = release_connection
        self._exit_status = None
        child_stdin_fd, stdin_fd = os.pipe()
        stdout_fd, child_stdout_fd = os.pipe()
        self.stdin, self.stdout = os.fdopen(stdin_fd, "wb"), os.fdopen(stdout_fd, "rb")
        request = json.dumps([str(argument) for argument in command[2:]]).encode()
        socket.send_fds(connection, [request], [child_stdin_fd, child_stdout_fd])
        os.close(child_stdin_fd)
        os.close(child_stdout_fd)
        self._pid = int(connection.recv(MAX_MESSAGE_BYTES))

    def __enter__(self):
        return self

    def __exit__(self, *_exception_info):
        self.stdin.close()
        self.stdout.close()
        self._release_connection(self._connection)

    def wait(self):
        if self._exit_status is None:
            self._connection.send(b"wait")
            self._exit_status = int(self._connection.recv(MAX_MESSAGE_BYTES))
        return self._exit_status

    def kill(self):
        if self._exit_status is None:
            os.kill(self._pid, signal.SIGKILL)


def preload_worker():
    """Import the worker's modules, and fill the caches that do not depend on a submission."""
    from cardkit._conformance import get_boundary_hand_cases
    from cardkit.homework._assignments import ASSIGNMENTS
    from cardkit.homework._assignments.mini import game_driver, scenarios

    import_module("cardkit.homework._execution.worker")
    for assignment in ASSIGNMENTS.values():
        assignment.get_starter_function(assignment.tests[0])
    get_boundary_hand_cases()
    for scenario in scenarios.make_finished_rounds():
        game_driver.record_reference_call(scenario, "determine_outcome")
    for scenario in scenarios.make_standing_rounds() + scenarios.make_bust_rounds():
        game_driver.record_reference_call(scenario, "play_game")
    gc.freeze()  # A collection in a worker would copy every page.


def serve_requests(connection):
    """Fork a worker for each request. Reply with its process id, and then with its exit status."""
    while True:
        request, stdio_fds, _, _ = socket.recv_fds(connection, MAX_MESSAGE_BYTES, maxfds=2)
        if not request:
            return
        if (pid := os.fork()) == 0:
            connection.close()
            run_bootstrap_source(*json.loads(request), stdio_fds=stdio_fds)
        for fd in stdio_fds:
            os.close(fd)
        connection.send(b"%d" % pid)
        connection.recv(MAX_MESSAGE_BYTES)  # The process id stays valid until `wait` is called.
        connection.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))


def run_bootstrap_source(source, *arguments, stdio_fds):
    """Run `source` as `python -c` would, with `stdio_fds` as stdin and stdout, and exit."""
    try:
        for standard_fd, fd in enumerate(stdio_fds):
            os.dup2(fd, standard_fd)
            os.close(fd)
        sys.argv = ["-c", *arguments]
        exec(source, {})
    finally:
        os._exit(1)


if __name__ == "__main__":
    preload_worker()
    serve_requests(socket.socket(fileno=os.dup(0)))

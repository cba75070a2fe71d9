"""Play `StudentGame` in a sandboxed worker, and relay its input and output to this process."""

import builtins
import io
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn, override

from cardkit import Card, InvalidValueError
from cardkit._support.text import escape_control_characters
from cardkit.homework._assignments.hw8 import HW8
from cardkit.homework._discovery.inputs import read_submission
from cardkit.homework._execution.job import MessageType, Workspace
from cardkit.homework._execution.limits import WriteQuota, schedule_kill, start_polling
from cardkit.homework._execution.loader import SubmissionLoader
from cardkit.homework._execution.parent_connection import ParentConnection
from cardkit.homework._execution.sandbox import enter_sandbox
from cardkit.homework._execution.worker_process import WorkerProcess, create_workspace
from cardkit.homework._student_game import StudentGame, format_game_error
from cardkit.reference import Outcome

# A loop in C code holds the GIL, so the worker could not detect that its parent has exited.
_MAX_UNRESPONSIVE_CPU_SECONDS = 10


@dataclass(frozen=True)
class _GameJob:
    workspace: Workspace
    top_cards: Sequence[Card]
    seed: int | None


@contextmanager
def start_sandboxed_game(
    path: Path,
    *,
    top_cards: Sequence[Card],
    seed: int | None,
    ask: Callable[[str], str],
    tell: Callable[[str], object],
) -> Iterator[Callable[[], Outcome]]:
    """Load the classes at `path` in a worker, and yield a function that plays one round.

    An error in the student's code raises `InvalidValueError`. `seed` seeds the `random` module.
    """
    path.open("rb").close()  # An unreadable file raises OSError.
    with create_workspace(read_submission(path, HW8)) as workspace:
        job = _GameJob(workspace, top_cards, seed)
        with WorkerProcess(__name__, job, workspace) as worker:

            def play_round() -> Outcome:
                worker.send_reply("")
                return Outcome[_relay_messages(worker, ask, tell)]

            _relay_messages(worker, ask, tell)
            yield play_round


def _relay_messages(
    worker: WorkerProcess, ask: Callable[[str], str], tell: Callable[[str], object]
) -> str:
    """Relay output and prompts until the worker's next `READY` message, and return its text."""
    for message_type, text in worker.read_messages():
        match message_type:
            case MessageType.OUTPUT:
                tell(escape_control_characters(text))
            case MessageType.PROMPT:
                worker.send_reply(ask(escape_control_characters(text)))
            case MessageType.READY:
                return text
            case _:
                raise InvalidValueError(text)
    raise InvalidValueError(format_game_error("the program ended abruptly"))


def run_job(job: _GameJob) -> NoReturn:
    """Play a round each time that the parent requests one. This runs in the worker."""
    connection = ParentConnection(job.workspace.root)
    output = _RelayedOutput(connection)

    def abort_game(reason: str) -> NoReturn:
        connection.exit_with_message(MessageType.ABORT, format_game_error(reason))

    def ask_player(prompt: object = "") -> str:
        output.write(str(prompt))
        return connection.request_reply(MessageType.PROMPT, output.pop_incomplete_line())

    def check_limits() -> None:
        schedule_kill(_MAX_UNRESPONSIVE_CPU_SECONDS)  # Each poll postpones the kill.
        write_quota.check_usage()

    write_quota = WriteQuota(job.workspace.max_written_bytes, abort_game)
    check_limits()
    start_polling(check_limits)
    enter_sandbox(job.workspace, write_quota)
    sys.stdout = sys.stderr = output
    builtins.input = ask_player
    random.seed(job.seed)
    try:
        game = _WorkspaceGame(job, ask=ask_player, tell=partial(print, file=output))
        connection.request_reply(MessageType.READY, "")
        while True:
            connection.request_reply(MessageType.READY, game.play_game().name)
    except InvalidValueError as error:
        connection.exit_with_message(MessageType.ABORT, str(error))


class _WorkspaceGame(StudentGame):
    """A `StudentGame` whose files have already been found and copied."""

    def __init__(
        self, job: _GameJob, *, ask: Callable[[str], str], tell: Callable[[str], object]
    ) -> None:
        self._workspace = job.workspace
        super().__init__(job.workspace.entry_paths[0], cards=job.top_cards, ask=ask, tell=tell)

    @override
    def _create_loader(self, path: Path) -> SubmissionLoader:
        workspace = self._workspace
        return SubmissionLoader(workspace.entry_paths, workspace.code_paths, HW8.class_names)


class _RelayedOutput(io.TextIOWrapper):
    """A replacement for stdout, which sends each complete line to the parent."""

    def __init__(self, connection: ParentConnection) -> None:
        super().__init__(io.BytesIO())
        self._connection = connection
        self._incomplete_line = ""

    @override
    def write(self, text: str, /) -> int:
        *lines, self._incomplete_line = (self._incomplete_line + text).split("\n")
        for line in lines:
            self._connection.send_message(MessageType.OUTPUT, line.expandtabs())
        return len(text)

    def pop_incomplete_line(self) -> str:
        line, self._incomplete_line = self._incomplete_line, ""
        return line

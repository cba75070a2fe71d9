"""The protocol between the grader and a worker.

The grader pickles a job into the worker's temporary directory, and the worker replies with
messages on a pipe. The worker also overwrites a journal file before each step, which is a test
or a top-level statement. If the worker ends abruptly, the journal identifies the running step.
"""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

TIMEOUT_MESSAGE = "it did not finish in time (does a loop never end?)"

STARTUP_VARIABLES = ("PYTHONHOME", "PYTHONUSERBASE", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
"""The variables that some Python installations need. A worker deletes them once it has started."""

JOURNAL_SIZE_BYTES = 2**14
JOURNAL_SEPARATOR = "\0"
"""The character that follows each of the journal's two fields: the step, and then the case."""


class MessageType(StrEnum):
    """The type of a worker's message. Each message is one line of JSON: `[type, text]`."""

    RESULT = auto()
    """The text is an `ExecutionResult` as JSON, which replaces any earlier result."""
    ABORT = auto()
    """The text is the reason that the worker aborted its current step."""
    OUTPUT = auto()
    """The text is a line to show to the player."""
    PROMPT = auto()
    """The text is a prompt, and the worker waits for the player's answer."""
    READY = auto()
    """The worker waits to play a round. The text names the last round's `Outcome`, if any."""


@dataclass(frozen=True)
class Workspace:
    """A worker's temporary directory, which holds a copy of one submission."""

    root: Path
    """The only directory that the worker can write to."""
    original_path: Path
    """The path of the submission before it was copied."""
    entry_paths: list[Path]
    code_paths: list[Path]
    home_directory: Path
    """The parent of the submission's directory. The grader's own files are outside it."""
    max_written_bytes: int
    """The limit on the total size of the files that the submission writes."""

    @property
    def journal_path(self) -> Path:
        """The path of the journal."""
        return self.root / "journal"


@dataclass(frozen=True)
class AbortedStep:
    """The case that was running when a step ended its worker, and the reason."""

    case: str
    reason: str


@dataclass(frozen=True)
class Job:
    """The input of a worker that grades a submission."""

    workspace: Workspace
    assignment_name: str
    scored_tests: list[str]
    """The names of the tests that count. A report never refers to any other test."""
    cpu_seconds: float
    """The CPU time limit for one test."""
    total_cpu_seconds: float
    """The CPU time limit for the whole worker."""
    aborted_steps: dict[str, AbortedStep]
    """The steps that ended an earlier worker, which this worker must skip."""

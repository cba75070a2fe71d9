"""The result of running a submission's tests, which this package returns to the grader."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum, auto
from typing import Self


class Status(StrEnum):
    """How grading ended. Only a submission whose status is `GRADED` gets a score."""

    GRADED = auto()
    DID_NOT_COMPILE = auto()
    STOPPED = auto()
    """The submission repeatedly exceeded a limit or ended the worker."""
    GRADER_FAILED = auto()
    """Grading did not finish, for a reason outside the submission."""
    SKIPPED = auto()
    """Nothing was run, because there is no submission for this assignment."""


@dataclass(frozen=True)
class ExecutionResult:
    """The outcome of running one submission."""

    status: Status
    note: str = ""
    """Why the submission was not graded, or which of its top-level statements failed."""
    outputs: Mapping[str, str] = frozendict()
    """Each test's failure message, or "" if it passed. It is empty unless status is `GRADED`."""
    failed_imports: tuple[str, ...] = ()
    """The modules that the submission failed to import."""
    crash_message: str = ""
    """How the program would crash if the student ran it, or "" if it would not."""

    def to_json(self) -> str:
        """Serialize the result as one line. The grader must never unpickle a worker's output."""
        return json.dumps(asdict(self) | {"outputs": dict(self.outputs)})

    @classmethod
    def from_json(cls, text: str) -> Self:
        """Parse the output of `to_json`."""
        fields = json.loads(text)
        return cls(
            Status(fields["status"]),
            fields["note"],
            fields["outputs"],
            tuple(fields["failed_imports"]),
            fields["crash_message"],
        )


def make_grader_failure(cause: Exception | str) -> ExecutionResult:
    """Return the result for a submission that could not be graded for the grader's own reasons."""
    if isinstance(cause, OSError) and cause.strerror:
        cause = cause.strerror  # The full message has a temporary path.
    elif isinstance(cause, Exception):
        cause = repr(cause)
    return ExecutionResult(Status.GRADER_FAILED, f"the grader failed: {cause}")

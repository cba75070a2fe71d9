"""Record the worker's current step in the journal, and abort a step that exceeds a limit."""

import errno
import mmap
from typing import NoReturn

from cardkit.homework._assignments.assignment import CLASS_LEVEL_CASE
from cardkit.homework._execution.failures import describe_error
from cardkit.homework._execution.job import (
    JOURNAL_SEPARATOR,
    JOURNAL_SIZE_BYTES,
    TIMEOUT_MESSAGE,
    Job,
    MessageType,
)
from cardkit.homework._execution.limits import (
    WALL_TIMEOUT_FACTOR,
    Timeout,
    WriteQuota,
    is_memory_limit_exceeded,
    schedule_kill,
    start_polling,
)
from cardkit.homework._execution.parent_connection import ParentConnection
from cardkit.homework._execution.result import ExecutionResult, Status, make_grader_failure

_MEMORY_RESERVE_BYTES = 2**23
# These are multiples of the time limit for one test.
_COMPILE_TIMEOUT_FACTOR = 10
_KILL_DELAY_FACTOR = 0.25
# UTF-8 needs up to 4 bytes for a character, and the step needs some of the journal too.
_MAX_CASE_LENGTH = JOURNAL_SIZE_BYTES // 8


class StepMonitor:
    """Tracks the running step, so that the next worker can skip a step that ends this one."""

    def __init__(self, job: Job, connection: ParentConnection) -> None:
        self.step = ""
        """The name of the running test, or the key of the running top-level statement."""
        self.case = CLASS_LEVEL_CASE
        """The description of the running test case."""
        self.write_quota = WriteQuota(job.workspace.max_written_bytes, self._abort_step)
        self._connection = connection
        self._cpu_seconds = job.cpu_seconds
        self._wall_seconds = job.cpu_seconds * WALL_TIMEOUT_FACTOR
        # Writing to a mapped file needs no system call, and no more disk space.
        with job.workspace.journal_path.open("r+b") as journal_file:
            self._journal = mmap.mmap(journal_file.fileno(), JOURNAL_SIZE_BYTES)
        # Freeing this after a MemoryError leaves enough memory to report it.
        self._memory_reserve = bytes(_MEMORY_RESERVE_BYTES)
        self._total_timeout = Timeout(
            job.total_cpu_seconds, job.total_cpu_seconds * WALL_TIMEOUT_FACTOR
        )
        self.restart_timeout(_COMPILE_TIMEOUT_FACTOR)
        start_polling(self._check_limits)

    def begin_step(self, step: str) -> None:
        """Record that `step` is running."""
        self.write_quota.check_usage()  # Any excess belongs to the previous step.
        self.step = step
        self.begin_case(CLASS_LEVEL_CASE)

    def begin_case(self, case: str) -> None:
        """Record that the current step is running `case`."""
        self.case = case
        text = f"{self.step}{JOURNAL_SEPARATOR}{case[:_MAX_CASE_LENGTH]}{JOURNAL_SEPARATOR}"
        record = text.encode(errors="replace")
        self._journal[: len(record)] = record

    def restart_timeout(self, factor: int = 1) -> None:
        """Restart the step's timeout, with `factor` times the CPU time limit of one test."""
        self._step_timeout = Timeout(self._cpu_seconds * factor, self._wall_seconds)
        # A loop in C code holds the GIL, which blocks the thread that polls the timeout.
        schedule_kill(self._cpu_seconds * (factor + _KILL_DELAY_FACTOR))

    def abort_if_limit_exceeded(self, error: BaseException) -> None:
        """Exit if `error` means that this worker cannot grade the remaining tests correctly."""
        match error:
            case MemoryError():
                self._memory_reserve = b""
                self._abort_step(describe_error(error))
            case OSError(errno=errno.EFBIG):
                self._abort_step(self.write_quota.exceeded_message)
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                self.exit_with_result(make_grader_failure(error))

    def exit_with_result(self, result: ExecutionResult) -> NoReturn:
        """Send `result` to the grader, and exit."""
        self._connection.exit_with_message(MessageType.RESULT, result.to_json())

    def _check_limits(self) -> None:
        if self._step_timeout.poll_expired():
            self._abort_step(TIMEOUT_MESSAGE)
        if self._total_timeout.poll_expired():
            note = "could not be graded: it exceeded the time limit for a whole submission"
            self.exit_with_result(ExecutionResult(Status.STOPPED, note))
        if is_memory_limit_exceeded():
            self._abort_step(describe_error(MemoryError()))
        self.write_quota.check_usage()

    def _abort_step(self, reason: str) -> NoReturn:
        """Exit, so that the next worker skips the current step. Any thread may call this."""
        self._connection.exit_with_message(MessageType.ABORT, reason)

"""Run submissions in parallel, each in its own worker process and temporary directory."""

import os
import signal
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import Event
lazy from concurrent.futures import ThreadPoolExecutor

from cardkit.homework._discovery.submissions import Submission
from cardkit.homework._execution.job import (
    JOURNAL_SEPARATOR,
    TIMEOUT_MESSAGE,
    AbortedStep,
    Job,
    MessageType,
)
from cardkit.homework._execution.result import ExecutionResult, Status, make_grader_failure
from cardkit.homework._execution.worker_process import WorkerProcess, create_workspace

# The CPU time limit for one test. A correct submission needs a few hundredths of a second.
_CPU_SECONDS = 2.0
# The CPU time limit for one worker, which bounds a file with many slow statements.
_TOTAL_CPU_SECONDS = 200.0
_MAX_CONCURRENT_WORKERS = 8
# This is more than the number of tests, so a submission is graded even if every test times out.
_MAX_ABORTED_STEPS = 50
_WORKER_MODULE_NAME = "cardkit.homework._execution.worker"

# The exit statuses of a process that reaches its CPU time limit, and of one that is killed.
if sys.platform == "win32":
    _TIMEOUT_EXIT_STATUS = 1816  # ERROR_NOT_ENOUGH_QUOTA
    _KILLED_EXIT_STATUS = None
else:
    _TIMEOUT_EXIT_STATUS = -signal.SIGPROF
    _KILLED_EXIT_STATUS = -signal.SIGKILL


@dataclass(frozen=True)
class _Abort:
    """The outcome of a worker that ended during `step`."""

    step: str
    details: AbortedStep


def run_submissions(
    submissions: Sequence[Submission],
    assignment_name: str,
    scored_tests: list[str],
    progress: Callable[[int, int], object] | None,
) -> list[ExecutionResult]:
    """Return the result of each submission, in order. No process or file outlives the call."""
    runner = _SubmissionRunner(assignment_name, scored_tests)
    results = []
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, _MAX_CONCURRENT_WORKERS)) as pool:
        try:
            for result in pool.map(runner.run_submission, submissions):
                results.append(result)
                if progress:
                    progress(len(results), len(submissions))
        finally:
            runner.cancel_submissions()

    # Another submission may have exhausted the disk or the memory, so retry with no other running.
    retry_runner = _SubmissionRunner(assignment_name, scored_tests)
    return [
        retry_runner.run_submission(submission) if result.status is Status.GRADER_FAILED else result
        for submission, result in zip(submissions, results, strict=True)
    ]


class _SubmissionRunner:
    """Runs submissions, from any number of threads."""

    def __init__(self, assignment_name: str, scored_tests: list[str]) -> None:
        self._assignment_name = assignment_name
        self._scored_tests = scored_tests
        self._cancelled = Event()
        self._running_workers: set[WorkerProcess] = set()

    def run_submission(self, submission: Submission) -> ExecutionResult:
        """Return the submission's result. No failure may stop the rest of the class."""
        try:
            return self._run_workers(submission)
        except Exception as error:
            return make_grader_failure(error)

    def cancel_submissions(self) -> None:
        """Kill the running workers, and start no more."""
        self._cancelled.set()
        for worker in list(self._running_workers):
            worker.kill_process()

    def _run_workers(self, submission: Submission) -> ExecutionResult:
        """Start workers until one finishes. Each skips the steps that ended the earlier workers."""
        aborted_steps: dict[str, AbortedStep] = {}
        while not self._cancelled.is_set():
            with create_workspace(submission) as workspace:
                job = Job(
                    workspace,
                    self._assignment_name,
                    self._scored_tests,
                    cpu_seconds=_CPU_SECONDS,
                    total_cpu_seconds=_TOTAL_CPU_SECONDS,
                    aborted_steps=aborted_steps,
                )
                outcome = self._run_worker(job)
            if isinstance(outcome, ExecutionResult):
                return outcome
            if outcome.step in aborted_steps or len(aborted_steps) == _MAX_ABORTED_STEPS:
                note = f"could not be graded: {outcome.details.reason}"
                return ExecutionResult(Status.STOPPED, note)
            aborted_steps[outcome.step] = outcome.details
        return make_grader_failure("it was interrupted")

    def _run_worker(self, job: Job) -> ExecutionResult | _Abort:
        with WorkerProcess(_WORKER_MODULE_NAME, job, job.workspace) as worker:
            self._running_workers.add(worker)
            if self._cancelled.is_set():  # `cancel_submissions` may have missed this worker.
                worker.kill_process()
            last_messages = dict(worker.read_messages())
            exit_status = worker.wait_for_exit()
            self._running_workers.remove(worker)
        if MessageType.RESULT in last_messages:
            return ExecutionResult.from_json(last_messages[MessageType.RESULT])

        journal = job.workspace.journal_path.read_bytes().decode(errors="replace")
        step, case, _ = journal.split(JOURNAL_SEPARATOR, maxsplit=2)
        if not step:
            return make_grader_failure(f"its worker did not start (exit status {exit_status})")
        if exit_status == _KILLED_EXIT_STATUS:
            return make_grader_failure("its worker was killed, possibly for lack of memory")
        is_timeout = exit_status == _TIMEOUT_EXIT_STATUS
        default_reason = TIMEOUT_MESSAGE if is_timeout else "the program ended abruptly"
        return _Abort(step, AbortedStep(case, last_messages.get(MessageType.ABORT, default_reason)))

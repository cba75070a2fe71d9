"""The worker process, which runs a submission's tests until it finishes or aborts a step."""

from copy import replace
from typing import NoReturn

from cardkit.homework._assignments import get_assignment
from cardkit.homework._execution.crash_check import find_crash_message
from cardkit.homework._execution.job import Job, MessageType
from cardkit.homework._execution.limits import WALL_TIMEOUT_FACTOR
from cardkit.homework._execution.loader import SubmissionLoader
from cardkit.homework._execution.parent_connection import ParentConnection
from cardkit.homework._execution.result import Status, make_grader_failure
from cardkit.homework._execution.sandbox import enter_sandbox, make_deterministic
from cardkit.homework._execution.step_monitor import StepMonitor
from cardkit.homework._execution.submission_tester import SubmissionTester


def run_job(job: Job) -> NoReturn:
    """Grade the submission, send the result to the grader, and exit."""
    workspace = job.workspace
    connection = ParentConnection(workspace.root)
    monitor = StepMonitor(job, connection)
    class_names = get_assignment(job.assignment_name).class_names
    loader = SubmissionLoader(workspace.entry_paths, workspace.code_paths, class_names)
    make_deterministic(max_skipped_sleep_seconds=job.cpu_seconds * WALL_TIMEOUT_FACTOR)
    enter_sandbox(workspace, monitor.write_quota)

    try:
        result = SubmissionTester(job, loader, monitor).run_tests()
    except Exception as error:
        if not loader.locate_error(error):
            monitor.exit_with_result(make_grader_failure(error))
        # The student's code raised outside a test, as an exception's `__str__` can.
        connection.exit_process()

    # The result is sent first, so that it stands if the main program hangs or ends the process.
    connection.send_message(MessageType.RESULT, result.to_json())
    if result.status is Status.GRADED:
        is_complete = not any(result.outputs.values())
        for path in workspace.entry_paths:
            monitor.restart_timeout()
            if crash_message := find_crash_message(
                loader, path, is_complete=is_complete, stop=connection.exit_process
            ):
                monitor.exit_with_result(replace(result, crash_message=crash_message))
    connection.exit_process()

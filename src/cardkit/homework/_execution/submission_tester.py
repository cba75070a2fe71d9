"""Run an assignment's tests on one submission, and attribute each failure to its cause.

Source files run one statement at a time, so a failing statement costs only the names it binds.
"""

import inspect
import os
import sys
import traceback
from copy import replace
from typing import Any

from cardkit.homework._assignments import ASSIGNMENTS
from cardkit.homework._assignments.assignment import (
    CLASS_LEVEL_CASE,
    GradedTest,
    GradingContext,
    get_tested_members,
)
from cardkit.homework._assignments.definitions import (
    check_member_defined,
    check_signature,
    describe_missing_member,
    find_class,
)
from cardkit.homework._assignments.delegation import forbid_delegation
from cardkit.homework._assignments.dependencies import find_test_dependencies
from cardkit.homework._assignments.errors import SubmissionError
from cardkit.homework._assignments.hints import has_silent_mistake
from cardkit.homework._assignments.introspection import (
    find_raising_member,
    get_member_code,
    is_from_cardkit,
)
from cardkit.homework._assignments.patching import patch_class
from cardkit.homework._execution.failure_log import FailureLog
from cardkit.homework._execution.failures import (
    Failure,
    SourceLocation,
    make_failure,
)
from cardkit.homework._execution.job import Job
from cardkit.homework._execution.loader import SubmissionLoader, execute_statement
from cardkit.homework._execution.result import ExecutionResult, Status
from cardkit.homework._execution.sandbox import reset_process_state
from cardkit.homework._execution.statements import Statement
from cardkit.homework._execution.step_monitor import StepMonitor

# A top-level statement gets more time than a test, since it may import a large library.
_STATEMENT_TIMEOUT_FACTOR = 3
_MAX_NOTE_COUNT = 3
_COMPILE_STEP = "compile"
_FINAL_IMPORT_STEP = "final import"


class SubmissionTester:
    """Grades one submission. Each test imports it again, so that tests share no state."""

    def __init__(self, job: Job, loader: SubmissionLoader, monitor: StepMonitor) -> None:
        self._job = job
        self._assignment = ASSIGNMENTS[job.assignment_name]
        self._loader = loader
        self._monitor = monitor
        self._statement_failures: dict[Statement, Failure] = {}
        self._failure_log = FailureLog(self._assignment, job.scored_tests)
        self._declared_dependencies: set[str] = set()
        # The failed members of each class that the class under test depends on.
        self._members_to_patch: dict[str, set[str]] = {}

    def run_tests(self) -> ExecutionResult:
        """Run every test of the assignment."""
        if note := self._find_compile_error():
            return ExecutionResult(Status.DID_NOT_COMPILE, note)
        failures = []
        for test in sorted(self._assignment.tests, key=lambda test: test.runs_last):
            if failure := self._run_test_with_retries(test):
                self._record_failure(test, failure)
                failures.append(failure)
        outputs = {
            test.name: self._failure_log.format_output(test.name) for test in self._assignment.tests
        }

        self._monitor.begin_step(_FINAL_IMPORT_STEP)
        self._members_to_patch = {}
        self._import_submission(
            run_all_statements=_FINAL_IMPORT_STEP not in self._job.aborted_steps
        )
        failures += self._statement_failures.values()
        failed_imports = {failure.failed_import for failure in failures if failure.failed_import}
        note = self._describe_statement_failures()
        return ExecutionResult(Status.GRADED, note, outputs, tuple(sorted(failed_imports)))

    def _find_compile_error(self) -> str | None:
        self._monitor.begin_step(_COMPILE_STEP)
        try:
            self._loader.compile_sources()
        except Exception as error:
            failure = self._convert_error(error)
            version = f"{sys.version_info.major}.{sys.version_info.minor}"
            note = f"does not compile: Python {version} {failure.message}"
            if failure.location:
                note += f" ({failure.location})"
            return note
        return None

    def _describe_statement_failures(self) -> str:
        notes: dict[Failure, str] = {}
        for statement, failure in self._statement_failures.items():
            message = " ".join(failure.message.split())
            notes.setdefault(failure, f"statement failed: {message} ({statement.location})")
        return "; ".join(list(notes.values())[:_MAX_NOTE_COUNT])

    def _run_test_with_retries(self, test: GradedTest) -> Failure | None:
        self._monitor.begin_step(test.name)
        self._declared_dependencies = set()
        self._members_to_patch = self._find_members_to_patch(test)
        # Code below the classes is usually the student's own test code, so run it only if needed.
        failure = self._run_test(test, run_all_statements=False)
        if failure and self._loader.skipped_statements:
            failure = self._run_test(test, run_all_statements=True)
        failed_tests = self._failure_log.test_names
        is_safe_unpatched = self._job.aborted_steps.keys().isdisjoint(failed_tests)
        if failure and self._members_to_patch and is_safe_unpatched:
            # The class may be consistent with a mistake in its dependency. For example, it may
            # call a method that should have been a property.
            self._members_to_patch = {}
            unpatched_failure = self._run_test(test, run_all_statements=True)
            if unpatched_failure is None or failure.is_not_callable:
                return unpatched_failure
        return failure

    def _find_members_to_patch(self, test: GradedTest) -> dict[str, set[str]]:
        earlier_classes = self._assignment.get_earlier_class_names(test)
        patchable_classes = self._assignment.reference_classes.keys() & earlier_classes
        return {
            class_name: members
            for class_name in patchable_classes
            if (members := get_tested_members(self._failure_log.test_names, class_name))
        }

    def _import_submission(self, *, run_all_statements: bool) -> None:
        self._statement_failures = {}
        reset_process_state()
        stop_after_classes = () if run_all_statements else self._assignment.class_names
        self._loader.import_modules(self._run_statement, stop_after_classes)
        self._monitor.restart_timeout()
        reset_process_state()

    def _run_statement(self, statement: Statement, namespace: dict[str, Any]) -> None:
        if aborted_step := self._job.aborted_steps.get(statement.key):
            self._statement_failures[statement] = Failure(aborted_step.reason, statement.location)
            return
        for class_name, members in self._members_to_patch.items():
            if "__init__" in members:  # The submission may never define this class.
                namespace.setdefault(class_name, self._assignment.reference_classes[class_name])
        outer_step = self._monitor.step
        self._monitor.restart_timeout(_STATEMENT_TIMEOUT_FACTOR)
        self._monitor.begin_step(statement.key)
        try:
            execute_statement(statement, namespace)
            for name in statement.bound_names:
                if isinstance(cls := namespace.get(name), type):
                    is_defined_here = name in statement.class_names
                    namespace[name] = self._prepare_class(name, cls, is_defined_here)
        except BaseException as error:
            self._statement_failures[statement] = self._convert_error(error)
        self._monitor.begin_step(outer_step)

    def _prepare_class(self, name: str, cls: type[Any], is_defined_here: bool) -> type[Any]:
        if name in self._members_to_patch and (is_defined_here or is_from_cardkit(cls)):
            reference_class = self._assignment.reference_classes[name]
            if is_from_cardkit(cls) or f"{name}.__init__" in self._job.aborted_steps:
                cls = reference_class
            else:
                cls = patch_class(cls, reference_class, self._members_to_patch[name])
        if is_defined_here and inspect.isabstract(cls):
            # Python cannot instantiate an incomplete class, but its finished members earn points.
            cls.__abstractmethods__ = frozenset()
        return cls

    def _run_test(self, test: GradedTest, *, run_all_statements: bool) -> Failure | None:
        self._import_submission(run_all_statements=run_all_statements)
        classes = self._loader.get_classes()
        if test.class_name not in classes and (
            cause := self._find_binding_failure(test.class_name)
        ):
            return cause
        try:
            cls = find_class(self._assignment, classes, test.class_name)
            check_member_defined(self._assignment, cls, test)
        except SubmissionError as error:
            return Failure(str(error), self._loader.locate_class(test.class_name))
        try:
            check_signature(self._assignment, cls, test)
        except SubmissionError as error:
            return Failure(str(error), self._locate_member(cls, test.class_name, test.member_name))
        if aborted_step := self._job.aborted_steps.get(test.name):
            self._monitor.case = aborted_step.case
            failure = Failure(aborted_step.reason, location=None)
            return self._locate_failure(failure, cls, test.class_name, test.member_name)
        context = GradingContext(
            cls,
            classes={**self._assignment.reference_classes, **classes},
            failed_tests=self._failure_log.test_names,
            begin_case=self._monitor.begin_case,
            dependencies=self._declared_dependencies,
        )
        try:
            with forbid_delegation(test):
                test.run(context)
        except BaseException as error:
            failure = self._convert_test_error(error, cls, test)
            return replace(failure, raising_member=find_raising_member(error, cls))
        return None

    def _convert_test_error(
        self, error: BaseException, cls: type[Any], test: GradedTest
    ) -> Failure:
        failure = self._convert_error(error)
        if isinstance(error, NotImplementedError) and not error.args:
            *_, (stub_frame, _) = traceback.walk_tb(error.__traceback__)
            message = f"{stub_frame.f_code.co_qualname} is not written yet."
            if stub_frame.f_code.co_name == test.member_name:
                message = describe_missing_member(self._assignment, cls, test)
            return replace(failure, message=message)
        if failure in self._statement_failures.values():
            return failure
        if self._is_missing_member_error(error, cls, test):
            message = describe_missing_member(self._assignment, cls, test)
            return Failure(message, self._loader.locate_class(test.class_name))
        if failure.location:
            return replace(failure, case=self._monitor.case)
        member_name = error.member_name if isinstance(error, SubmissionError) else ""
        return self._locate_failure(failure, cls, test.class_name, member_name or test.member_name)

    def _is_missing_member_error(
        self, error: BaseException, cls: type[Any], test: GradedTest
    ) -> bool:
        """Return whether the test itself failed to find a method or a property of the starter."""
        return (
            isinstance(error, AttributeError)
            and error.name == test.member_name
            and not hasattr(cls, test.member_name)
            and self._assignment.get_starter_function(test) is not None
            and self._loader.locate_error(error) is None
        )

    def _convert_error(self, error: BaseException) -> Failure:
        self._monitor.abort_if_limit_exceeded(error)
        if isinstance(error, NameError) and (cause := self._find_binding_failure(error.name)):
            return cause
        # The temporary directory's name would make the report differ between runs.
        directory_prefix = f"{self._job.workspace.entry_paths[0].parent}{os.sep}"
        return make_failure(error, self._loader.locate_error(error), hidden_prefix=directory_prefix)

    def _find_binding_failure(self, name: str | None) -> Failure | None:
        """Return the failure of the statement that should have bound `name`."""
        for statement, failure in self._statement_failures.items():
            if statement.bound_names & {name, "*"}:
                return failure
        return None

    def _locate_failure(
        self, failure: Failure, cls: type[Any], class_name: str, member_name: str
    ) -> Failure:
        """Add the current case and a location to a failure that has no line in a traceback."""
        failure = replace(failure, case=self._monitor.case)
        if failure.case == CLASS_LEVEL_CASE:
            return replace(failure, location=self._loader.locate_class(class_name))
        location = self._locate_member(cls, class_name, member_name)
        has_mistake = location is not None and has_silent_mistake(location.source_line)
        if member_name == "__init__" and not has_mistake:
            code = get_member_code(cls, member_name)
            used_names = code.co_names if code else ()
            if len(used_names) == 1 and get_member_code(cls, used_names[0]):
                location = self._locate_member(cls, class_name, used_names[0])
                hint = f"__init__ only calls {used_names[0]}, so look for the mistake there."
                failure = replace(failure, hint=failure.hint or hint)
        return replace(failure, location=location)

    def _locate_member(
        self, cls: type[Any], class_name: str, member_name: str
    ) -> SourceLocation | None:
        """Locate a member's definition, or else its class."""
        code = get_member_code(cls, member_name)
        return (code and self._loader.locate_function(code)) or self._loader.locate_class(
            class_name
        )

    def _record_failure(self, test: GradedTest, failure: Failure) -> None:
        dependencies = set()
        if failure.case:
            # The member ran, on an instance from __init__, and may have failed an earlier test.
            dependencies |= self._assignment.get_test_names(test.class_name, [test.member_name])
            dependencies |= {f"{test.class_name}.__init__", *self._declared_dependencies}
        self._failure_log.record_failure(
            test,
            failure,
            used_tests=find_test_dependencies(self._assignment, self._loader.get_classes(), test),
            other_dependencies=dependencies,
            is_top_level=failure in self._statement_failures.values(),
        )

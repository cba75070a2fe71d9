"""Turn failures into test outputs, so that a report explains each mistake only once."""

from collections.abc import Collection
from dataclasses import dataclass

from cardkit.homework._assignments.assignment import CLASS_LEVEL_CASE, Assignment, GradedTest
from cardkit.homework._execution.failures import Failure
from cardkit.homework._student_marks import format_blocked_output


@dataclass
class _FailedTest:
    test: GradedTest
    failure: Failure
    used_tests: Collection[str]
    is_top_level: bool
    cause_name: str = ""
    """The test that the student should fix first, or "" if this failure gets an explanation."""

    def is_explained_by(self, later: _FailedTest) -> bool:
        """Return whether this test's member may have failed only by using the member of `later`."""
        if later.test.name not in self.used_tests or self.test.name in later.used_tests:
            return False
        member_name = later.test.member_name
        if later.failure.raising_member not in ("", member_name):
            return False
        if self.failure.raising_member:
            return self.failure.raising_member == member_name
        return self.failure.case not in ("", CLASS_LEVEL_CASE)

    def has_same_cause(self, later: _FailedTest) -> bool:
        """Return whether the failure of `later` comes from the same mistake."""
        test, failure = later.test, later.failure
        if failure.message != self.failure.message:
            return False
        affects_whole_class = self.failure.is_missing_name or self.test.member_name == "__init__"
        is_same_class = test.class_name == self.test.class_name
        return failure.location == self.failure.location or (affects_whole_class and is_same_class)


class FailureLog:
    """The tests that have failed so far, in order."""

    def __init__(self, assignment: Assignment, scored_tests: Collection[str]) -> None:
        self._assignment = assignment
        self._scored_tests = scored_tests
        self._failed_tests: dict[str, _FailedTest] = {}

    @property
    def test_names(self) -> Collection[str]:
        """The names of the failed tests."""
        return self._failed_tests.keys()

    def record_failure(
        self,
        test: GradedTest,
        failure: Failure,
        *,
        used_tests: Collection[str],
        other_dependencies: Collection[str],
        is_top_level: bool,
    ) -> None:
        """Record that `test` failed.

        `used_tests` names the tests of the code that its member uses, and `other_dependencies` any
        other tests whose failure would explain this one. `is_top_level` is true if the failure
        comes from a top-level statement.
        """
        failed_test = _FailedTest(test, failure, used_tests, is_top_level)
        cause_names = [
            name
            for name, earlier in self._failed_tests.items()
            if name in self._scored_tests
            and (name in (*used_tests, *other_dependencies) or earlier.has_same_cause(failed_test))
        ]
        explained_names = self._find_explained_tests(failed_test)
        if test.name in self._scored_tests and explained_names.issuperset(cause_names):
            for name in explained_names:
                self._failed_tests[name].cause_name = test.name
        elif cause_names:
            failed_test.cause_name = cause_names[0]
        self._failed_tests[test.name] = failed_test

    def format_output(self, test_name: str) -> str:
        """Return a test's output, which is "" if it passed. Every test must have run."""
        failed_test = self._failed_tests.get(test_name)
        if failed_test is None:
            return ""
        if failed_test.cause_name:
            return format_blocked_output(failed_test.cause_name)
        failure = failed_test.failure
        if failure.case:
            requirement = self._assignment.get_requirement(failed_test.test)
            return f"The rule: {requirement}\nWith {failure.case}: {failure}"
        if failed_test.is_top_level:
            return f"This line of the file did not run: {failure}"
        return str(failure)

    def _find_explained_tests(self, later: _FailedTest) -> set[str]:
        """Return the earlier failures that `later` explains, and those that follow from them."""
        is_method = self._assignment.is_method(later.test)
        explained_names: set[str] = set()
        for name, earlier in self._failed_tests.items():
            # A constructor that names a field or a property assigns it, and does not depend on it.
            can_depend = is_method or earlier.test.member_name != "__init__"
            is_consequence = earlier.cause_name in explained_names
            if is_consequence or (can_depend and earlier.is_explained_by(later)):
                explained_names.add(name)
        return explained_names

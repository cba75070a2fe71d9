"""Compute a student's score and note from the results of their submissions."""

from collections.abc import Iterable, Sequence
from copy import replace
from dataclasses import dataclass

from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.files import File, find_common_directory
from cardkit.homework._discovery.student import Student, format_name_list
from cardkit.homework._discovery.submissions import Submission
from cardkit.homework._discovery.ungraded_files import find_possible_solutions, find_unused_files
from cardkit.homework._execution.result import ExecutionResult, Status
from cardkit.homework._scheme import Scheme
from cardkit.homework._student_marks import LineMarks, Marks

NO_SUBMISSION_NOTE = "no Python file with the classes"


@dataclass(frozen=True)
class ScoredStudent:
    """A student's final result."""

    marks: Marks
    main_file: File | None
    """The file that the report is about, if there is one."""
    did_not_compile: bool
    review_reasons: list[str]
    """Why the teacher should check the score. It is empty if there is no score."""


@dataclass(frozen=True)
class _Attempt:
    submission: Submission
    result: ExecutionResult
    marks: Marks

    @property
    def priority(self) -> tuple[bool, int]:
        """The attempt of highest priority counts. After a failure of the grader, none is scored."""
        score = -1 if self.marks.score is None else self.marks.score
        return self.result.status is Status.GRADER_FAILED, score


def score_student(
    student: Student, results: Sequence[ExecutionResult], scheme: Scheme, assignment: Assignment
) -> ScoredStudent:
    """Score the student's best submission. `results` has one item for each submission."""
    if not student.submissions:
        return _score_missing_submission(student, scheme)
    attempts = [
        _Attempt(
            submission,
            result,
            _score_result(student, list(submission.code_files.values()), result, scheme),
        )
        for submission, result in zip(student.submissions, results, strict=True)
    ]
    # The sort is stable, so the latest attempt wins a tie.
    *other_attempts, best_attempt = sorted(attempts, key=lambda attempt: attempt.priority)
    marks = best_attempt.marks

    file_names = _make_relative_names(student)
    errors = _describe_read_errors(student, file_names) + [
        f"{file_names[attempt.submission.main_file]} {attempt.marks.note}"
        for attempt in other_attempts
        if attempt.marks.score is None
    ]
    notes = errors + _describe_attempts(best_attempt, other_attempts, file_names)
    if unused_files := find_unused_files(student):
        notes.append(f"also submitted: {_format_files(unused_files, file_names)}")
    if student.id and marks.score == 0 and (unused_files or errors):
        # The real submission may be a file that could not be graded, so no 0 is uploaded.
        marks = replace(marks, score=None)
        notes.insert(0, "the graded file earns no points")

    review_reasons = []
    if marks.score is not None:
        review_reasons += errors
        if failed_imports := best_attempt.result.failed_imports:
            review_reasons.append(f"the code failed to import {format_name_list(failed_imports)}")
        if solutions := find_possible_solutions(student, assignment):
            review_reasons.append(f"{_format_files(solutions, file_names)} could not be graded")
        if marks.score == 0:
            review_reasons.append(_explain_zero_score(best_attempt))
    return ScoredStudent(
        replace(marks, note=_join_notes(marks.note, *notes)),
        best_attempt.submission.main_file,
        did_not_compile=best_attempt.result.status is Status.DID_NOT_COMPILE,
        review_reasons=review_reasons,
    )


def _score_missing_submission(student: Student, scheme: Scheme) -> ScoredStudent:
    """Return a result with no score, whose note says what the student submitted instead."""
    file_names = _make_relative_names(student)
    errors = _describe_read_errors(student, file_names)
    # A file that could not be read may well have the classes.
    reason = student.skip_reason or _join_notes(*errors) or NO_SUBMISSION_NOTE
    result = ExecutionResult(Status.SKIPPED, reason)
    marks = _score_result(student, list(student.files), result, scheme)
    if unused_files := find_unused_files(student):
        file_list = _format_files(unused_files, file_names)
        marks = replace(marks, note=_join_notes(marks.note, f"submitted: {file_list}"))
    main_file = next((file for file in student.files if file.has_encoding_error), None)
    return ScoredStudent(marks, main_file, did_not_compile=bool(main_file), review_reasons=[])


def _score_result(
    student: Student, files: Sequence[File], result: ExecutionResult, scheme: Scheme
) -> Marks:
    is_graded = result.status is Status.GRADED
    tests = []
    for name, points in scheme.points_by_test.items():
        output = result.outputs[name] if is_graded else f"Not graded: {result.note}"
        tests.append(LineMarks(name, 0 if output else points, points, output))
    earned_points = sum(test.score for test in tests)
    penalty, late_note = 0, ""
    if any(upload.is_late for file in files if (upload := student.files[file])):
        penalty = earned_points * scheme.late_percent // 100
        late_note = "late"
        if penalty:
            late_note += f", which cost {penalty} of the {earned_points} points earned"
    return Marks(
        submission=str(files[0].display_path) if files else "",
        score=earned_points - penalty if is_graded else None,
        max_score=sum(scheme.points_by_test.values()),
        tests=tuple(tests),
        student=student.name,
        note=_join_notes(result.crash_message, result.note, late_note),
        id=student.id,
    )


def _explain_zero_score(attempt: _Attempt) -> str:
    if attempt.submission.is_starter:
        return "the submission is the unmodified starter"
    if any(test.score for test in attempt.marks.tests):
        return "the late penalty took every point"
    return "no test passed"


def _describe_read_errors(student: Student, file_names: dict[File, str]) -> list[str]:
    return [f"{file_names[file]} {file.error}" for file in student.files if file.error]


def _describe_attempts(
    best_attempt: _Attempt, other_attempts: Sequence[_Attempt], file_names: dict[File, str]
) -> list[str]:
    """Return notes on the files of the attempt that counts, and on the scores of the others."""
    notes = []
    other_scores = [
        f"{file_names[attempt.submission.main_file]} {attempt.marks.score}"
        for attempt in other_attempts
        if attempt.marks.score is not None
    ]
    if other_scores:
        best_name = file_names[best_attempt.submission.main_file]
        if best_attempt.marks.score is not None:
            notes.append(f"graded {best_name}")
        notes.append(f"other submissions: {format_name_list(other_scores)}")
    code_files = best_attempt.submission.code_files.values()
    if len(code_files) > 1:
        notes.append(f"consists of {_format_files(code_files, file_names)}")
    return notes


def _make_relative_names(student: Student) -> dict[File, str]:
    """Name each of the student's files relative to their common directory."""
    common_depth = len(find_common_directory(student.files).parts)
    return {file: "/".join(file.absolute_path.parts[common_depth:]) for file in student.files}


def _format_files(files: Iterable[File], file_names: dict[File, str]) -> str:
    return format_name_list(file_names[file] for file in files)


def _join_notes(*notes: str) -> str:
    return "; ".join(filter(None, notes))

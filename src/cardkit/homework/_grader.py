"""The grading pipeline: discover submissions, match the roster, run the tests, and score them."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

from cardkit import InvalidValueError
from cardkit.homework._assignments import get_assignment
from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.inputs import expand_wildcards, read_input_paths
from cardkit.homework._discovery.leftovers import remove_student_leftovers
from cardkit.homework._discovery.ownership import find_students
from cardkit.homework._discovery.student import Student, format_name_list
from cardkit.homework._discovery.submissions import Submission, find_submissions
from cardkit.homework._execution.result import ExecutionResult, Status
from cardkit.homework._execution.runner import run_submissions
from cardkit.homework._gradebook import Gradebook, make_gradebook
from cardkit.homework._lms.matching import Submitter, match_roster
from cardkit.homework._lms.roster import Roster
from cardkit.homework._lms.roster_parsing import read_roster
from cardkit.homework._lms.upload import GradedFile
from cardkit.homework._lms.uploaded_file import LMS
from cardkit.homework._scheme import Scheme, read_scheme
from cardkit.homework._scoring import NO_SUBMISSION_NOTE, score_student
from cardkit.homework._student_marks import format_student_label


def grade(
    path: str | os.PathLike[str],
    *more: str | os.PathLike[str],
    assignment: str = "hw8",
    scheme: str | os.PathLike[str] | None = None,
    roster: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
    single_student: bool = False,
) -> Gradebook:
    """Grade a student's file, or a class's directory or zip, and return each student's `Marks`.

    A path may have wildcards. `assignment` is `"hw8"` or `"mini"`. `scheme` is a TOML file of
    custom points, and `roster` is Canvas's or Moodle's list of students. `progress` receives the
    number of finished submissions and the total. If `single_student` is true, every file belongs
    to one student, and the gradebook has exactly one row.

    A missing path raises `OSError`, and a directory with no submission `InvalidValueError`.
    Each submission runs in a sandbox, which stops accidents but not a determined attacker.
    """
    definition = get_assignment(assignment)
    parsed_scheme = read_scheme(None if scheme is None else Path(scheme), definition)
    parsed_roster = None if roster is None else read_roster(Path(roster))
    input_paths = expand_wildcards(Path(pattern) for pattern in (path, *more))

    students, warnings = _discover_students(input_paths, definition, parsed_roster, single_student)
    if parsed_roster:
        warnings += _apply_roster(students, parsed_roster)
    _disambiguate_names(students)
    lms_names = {file.lms for student in students for file in student.uploaded_files}
    if parsed_scheme.late_percent and LMS.CANVAS not in lms_names:
        warnings.append("late_percent had no effect, since only Canvas's file names show lateness")

    submissions = [submission for student in students for submission in student.submissions]
    results = iter(_run_tests(submissions, definition, parsed_scheme, progress))

    # A student who grades a single file reads its report, which needs no summary for a teacher.
    is_single_file = [input_path.suffix for input_path in input_paths] == [".py"]
    rows, graded_files = [], []
    for student in students:
        student_results = list(islice(results, len(student.submissions)))
        scored = score_student(student, student_results, parsed_scheme, definition)
        marks, main_file = scored.marks, scored.main_file
        rows.append(marks)
        if scored.review_reasons and (parsed_roster or not is_single_file):
            reasons = "; ".join(scored.review_reasons)
            warnings.append(f"{format_student_label(marks)} has {marks.score}: {reasons}")
        if parsed_roster and main_file and (upload := student.files[main_file]):
            graded_files.append(GradedFile(marks, upload, main_file.data, scored.did_not_compile))
    roster_file = parsed_roster.file if parsed_roster else None
    return make_gradebook(rows, warnings, roster_file, graded_files)


def _discover_students(
    paths: Sequence[Path], assignment: Assignment, roster: Roster | None, single_student: bool
) -> tuple[list[Student], list[str]]:
    """Return the students and any warnings. Raise `InvalidValueError` if nothing can be graded."""
    files = read_input_paths(paths, assignment)
    if single_student:
        candidates = find_submissions(files, assignment, single_student=True)
        submissions = remove_student_leftovers(candidates, assignment)
        return [Student(paths[0].stem, "", submissions, dict.fromkeys(files.values()))], []
    roster_ids = roster.rows_by_id if roster else ()
    students, warnings = find_students(files.values(), paths, assignment, roster_ids)
    if not any(student.submissions for student in students) and paths[0].suffix != ".py":
        for file in files.values():
            if file.error:
                raise InvalidValueError(f"{str(file.display_path)!r} {file.error}")
        locations = format_name_list(repr(str(path)) for path in paths)
        raise InvalidValueError(f"there is {NO_SUBMISSION_NOTE} in {locations}")
    return students, warnings


def _apply_roster(students: list[Student], roster: Roster) -> list[str]:
    """Rename `students` from the roster, append those who are absent, and return any warnings."""
    submitters = [
        Submitter(student.name, student.id, student.uploaded_files) for student in students
    ]
    match = match_roster(submitters, roster)
    for student, name in zip(students, match.names, strict=True):
        student.name = name
    students += [
        Student(absent.name, absent.id, skip_reason=absent.note) for absent in match.absent_students
    ]
    return match.warnings


def _disambiguate_names(students: Sequence[Student]) -> None:
    """Append the id to each name that several students share."""
    name_counts = Counter(student.name for student in students)
    for student in students:
        if name_counts[student.name] > 1 and student.id:
            student.name += f" ({student.id})"


def _run_tests(
    submissions: Sequence[Submission],
    assignment: Assignment,
    scheme: Scheme,
    progress: Callable[[int, int], object] | None,
) -> list[ExecutionResult]:
    """Return each submission's result, and run only those that can be graded."""
    results: dict[int, ExecutionResult] = {}
    runnable: dict[int, Submission] = {}
    for index, submission in enumerate(submissions):
        if rejection := _reject_submission(submission, assignment):
            results[index] = rejection
        else:
            runnable[index] = submission
    scored_tests = list(scheme.points_by_test)
    run_results = run_submissions(list(runnable.values()), assignment.name, scored_tests, progress)
    results.update(zip(runnable, run_results, strict=True))
    return [results[index] for index in range(len(submissions))]


def _reject_submission(submission: Submission, assignment: Assignment) -> ExecutionResult | None:
    """Return the result of a submission that must not be run, or None if it can be run."""
    if submission.assignment is not assignment:
        note = f"is for another assignment; grade it with --assignment {submission.assignment.name}"
        return ExecutionResult(Status.SKIPPED, note)
    if any(file.error for file in submission.code_files.values()):
        return ExecutionResult(Status.DID_NOT_COMPILE, "imports a file that could not be read")
    return None

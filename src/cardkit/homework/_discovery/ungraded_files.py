"""Find the files that a student submitted, but that are not part of any graded submission."""

from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.classification import has_solution_classes
from cardkit.homework._discovery.files import File, make_source_file
from cardkit.homework._discovery.student import Student

# Notebooks, and the archive formats that the grader does not open.
_UNSUPPORTED_SUFFIXES = frozenset(
    [".ipynb", ".7z", ".bz2", ".gz", ".rar", ".tar", ".tgz", ".xz", ".zst"]
)
# What an editor may leave in place of `.py`, as in `hw8.py.txt`.
_MISNAMED_SOURCE_SUFFIXES = frozenset(["", ".txt", ".pyw"])


def find_unused_files(student: Student) -> list[File]:
    """Return the readable files that the student submitted, and that no submission includes."""
    code_files = _collect_code_files(student)
    return [
        file
        for file in student.files
        if not (file in code_files or file.error or file.is_directory or file.is_sibling)
    ]


def find_possible_solutions(student: Student, assignment: Assignment) -> list[File]:
    """Return the unused notebooks and archives, and the unused source code that has the classes."""
    graded_contents = {file.data for file in _collect_code_files(student)}
    return [
        file
        for file in find_unused_files(student)
        if file.data not in graded_contents and _is_possible_solution(file, assignment)
    ]


def _collect_code_files(student: Student) -> set[File]:
    return {file for submission in student.submissions for file in submission.code_files.values()}


def _is_possible_solution(file: File, assignment: Assignment) -> bool:
    suffix = file.display_path.suffix.lower()
    if suffix in _MISNAMED_SOURCE_SUFFIXES and b"class " in file.data:
        file = make_source_file(file.display_path, file.data)
    return suffix in _UNSUPPORTED_SUFFIXES or has_solution_classes(file.summary, assignment)

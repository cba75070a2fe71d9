"""Assign files to students. Submissions share a row only if an LMS gives them the same owner."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from cardkit.homework._assignments.assignment import Assignment
from cardkit.homework._discovery.class_directory import ClassDirectory
from cardkit.homework._discovery.files import File
from cardkit.homework._discovery.leftovers import remove_student_leftovers
from cardkit.homework._discovery.student import Student, format_name_list
from cardkit.homework._discovery.submissions import MAX_PYTHON_FILES, Submission, find_submissions
from cardkit.homework._lms.canvas import find_unconfirmed_id
from cardkit.homework._lms.file_names import parse_file_names
from cardkit.homework._lms.uploaded_file import COPY_SUFFIX, UploadedFile


def find_students(
    files: Collection[File],
    input_paths: Sequence[Path],
    assignment: Assignment,
    roster_ids: Collection[str],
) -> tuple[list[Student], list[str]]:
    """Return the students who own `files`, and a warning for each unclear ownership."""
    display_paths = [file.display_path for file in files]
    interpretations = parse_file_names(display_paths, input_paths, assignment.name, roster_ids)
    uploads_by_student: dict[tuple[str, str], dict[File, UploadedFile]] = defaultdict(dict)
    unidentified_files, warnings = [], []
    for file in files:
        candidates = _get_outermost_interpretations(file.display_path, interpretations)
        if len(candidates) == 1:
            (upload,) = candidates
            uploads_by_student[upload.student_name, upload.student_id][file] = upload
            continue
        unidentified_files.append(file)
        if candidates:
            owners = " or ".join(
                f"{owner.student_name} ({owner.student_id})" for owner in candidates
            )
            advice = "no grade is uploaded for it" if roster_ids else "pass --roster to decide"
            warnings.append(f"{file.display_path} may be from {owners}; {advice}")
    students = [
        _make_student(name, student_id, uploads, assignment)
        for (name, student_id), uploads in uploads_by_student.items()
    ]
    warnings += _find_shared_id_warnings(students)
    warnings += _find_unconfirmed_id_warnings(students, roster_ids)

    class_directory = ClassDirectory(files, unidentified_files, input_paths, assignment)
    unidentified_students, directory_warnings = class_directory.find_students()
    return students + unidentified_students, warnings + directory_warnings


def _get_outermost_interpretations(
    path: Path, interpretations: Mapping[Path, list[UploadedFile]]
) -> list[UploadedFile]:
    for ancestor in (*reversed(path.parents), path):
        if ancestor in interpretations:
            return interpretations[ancestor]
    return []


def _find_shared_id_warnings(students: Sequence[Student]) -> Iterator[str]:
    names_by_id = defaultdict(list)
    for student in students:
        names_by_id[student.id].append(student.name)
    for student_id, names in names_by_id.items():
        if student_id and len(names) > 1:
            yield f"may be one student, with the id {student_id}: {format_name_list(names)}"


def _find_unconfirmed_id_warnings(
    students: Sequence[Student], roster_ids: Collection[str]
) -> Iterator[str]:
    uploaded_files = [file for student in students for file in student.uploaded_files]
    unconfirmed_id = find_unconfirmed_id(uploaded_files, roster_ids)
    for student in students:
        if student.id == unconfirmed_id and len(student.submissions) > 1:
            paths = [str(submission.main_file.display_path) for submission in student.submissions]
            yield (
                "treated as one student's Canvas submissions, but may not be: "
                + format_name_list(paths)
            )


def _make_student(
    name: str, student_id: str, uploads: dict[File, UploadedFile], assignment: Assignment
) -> Student:
    student = Student(name, student_id, files=dict(uploads.items()))
    python_file_count = sum(file.is_python for file in uploads)
    if python_file_count > MAX_PYTHON_FILES:
        student.skip_reason = (
            f"has {python_file_count} Python files, which is over the limit of {MAX_PYTHON_FILES}"
        )
    else:
        attempts = _find_attempts(uploads, assignment)
        student.submissions = remove_student_leftovers(attempts, assignment)
    return student


def _find_attempts(uploads: dict[File, UploadedFile], assignment: Assignment) -> list[Submission]:
    """Return the distinct submissions among all the versions of one student's files."""
    attempts: dict[object, Submission] = {}
    for snapshot in _make_snapshots(uploads):
        for submission in find_submissions(snapshot, assignment, single_student=True):
            # The same upload can occur in two downloads.
            contents = tuple(
                (path, file.display_path.name, file.source)
                for path, file in submission.code_files.items()
            )
            attempts.setdefault(contents, submission)
    return list(attempts.values())


def _make_snapshots(uploads: dict[File, UploadedFile]) -> list[dict[Path, File]]:
    """Return the student's files under their original names, after each round of uploads.

    A new round starts when a file replaces one from the current round, or when lateness changes.
    """

    def get_upload_order(file: File) -> tuple[int, bool]:
        return int(uploads[file].file_id or 0), bool(COPY_SUFFIX.search(file.display_path.name))

    snapshots: list[dict[Path, File]] = [{}]
    current_round: set[Path] = set()
    is_round_late = False
    for file in sorted(uploads, key=get_upload_order):
        upload = uploads[file]
        path = Path("uploads", upload.original_name, file.display_path.relative_to(upload.path))
        path = path.with_name(COPY_SUFFIX.sub("", path.name))
        if path in current_round or (current_round and upload.is_late != is_round_late):
            snapshots.append(dict(snapshots[-1]))
            current_round = set()
        snapshots[-1][path] = file
        current_round.add(path)
        is_round_late = upload.is_late
    return snapshots

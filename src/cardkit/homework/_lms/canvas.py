"""Canvas's file names."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from cardkit.homework._lms.uploaded_file import COPY_SUFFIX, LMS, MAX_NAME_LENGTH, UploadedFile

ANONYMOUS_NAME = "anon"
_FILE_PART = r"""
    (?:
        (?P<file_id>(?!0\d)\d+)_(?P<original_name>.+)
        | (?:text|link)\.html   # a text entry or a link
    )
"""
# LATE_anon_Qw7Rt_9002_hw8.py
_ANONYMOUS_FILE_NAME = re.compile(
    r"(?P<is_late>LATE_)? (?P<student_name>anon)_ (?P<student_id>[A-Za-z0-9]{5})_" + _FILE_PART,
    re.VERBOSE,
)
# raybo_LATE_102_9003_hw8.py
_FILE_NAME = re.compile(
    r"""
    (?P<student_name>.+?)_
    (?P<is_late>LATE_)?
    (?!0\d | 20\d\d_\d\d?_ | (?<=20\d\d_)\d\d?_)   # an id is not part of a date such as 2030_10_
    (?P<student_id>\d+)_
    """
    + _FILE_PART,
    re.VERBOSE,
)


def parse_file_name(path: Path) -> list[UploadedFile]:
    """Return every interpretation of the name of `path`.

    There can be several, since a group's name can end with a number, and a student's file name
    can start with one.
    """
    name = path.name[:MAX_NAME_LENGTH]
    match = _ANONYMOUS_FILE_NAME.fullmatch(name) or _FILE_NAME.fullmatch(name)
    files = []
    while match:
        files.append(UploadedFile.from_match(path, LMS.CANVAS, match))
        match = match.re.fullmatch(path.name, match.start("student_id"))
    return files


def is_plausible(
    file: UploadedFile, *, is_directory: bool, input_paths: Sequence[Path], assignment_name: str
) -> bool:
    """Return whether Canvas could have named `file`, and not the teacher or the course."""
    is_whole_download = [file.path] == input_paths and file.path.suffix == ".zip"
    return not (is_directory or is_whole_download or file.student_name.lower() == assignment_name)


def remove_false_matches(
    interpretations: Mapping[Path, list[UploadedFile]], other_paths: Collection[Path]
) -> dict[Path, list[UploadedFile]]:
    """Drop the interpretations of names that only resemble Canvas's by having two numbers.

    `other_paths` are the files and directories whose names are not in Canvas's format.
    """
    files = [file for candidates in interpretations.values() for file in candidates]
    # Canvas never gives two different files the same id.
    distinct_files = {
        (file.student_id, file.file_id, file.student_name, file.original_name) for file in files
    }
    id_counts = Counter((student_id, file_id) for student_id, file_id, *_ in distinct_files)
    false_students = {
        (file.student_name, file.student_id)
        for file in files
        if file.file_id and id_counts[file.student_id, file.file_id] > 1
    }
    # A directory that mixes other names with, for example, IMG_1_2_a.png is not a download.
    code_directories = {
        path.parent for path in interpretations if path.suffix.lower() in (".py", ".zip")
    }
    false_directories = {path.parent for path in other_paths} - code_directories
    true_matches: dict[Path, list[UploadedFile]] = {}
    for file in files:
        is_false_student = (file.student_name, file.student_id) in false_students
        if not (is_false_student or file.path.parent in false_directories):
            true_matches.setdefault(file.path, []).append(file)
    return true_matches


def find_unconfirmed_id(files: Collection[UploadedFile], roster_ids: Collection[str]) -> str | None:
    """Return the only student id in `files`, if nothing confirms that Canvas wrote the names.

    A course's own naming convention, such as `hw_8_1234_ann.py`, can resemble Canvas's.
    """
    canvas_files = [file for file in files if file.file_id]
    student_ids = {file.student_id for file in canvas_files}
    is_confirmed = any(
        file.student_id in roster_ids or file.is_late or COPY_SUFFIX.search(file.original_name)
        for file in canvas_files
    )
    return student_ids.pop() if len(student_ids) == 1 and not is_confirmed else None

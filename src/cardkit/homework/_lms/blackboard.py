"""Blackboard's file names."""

import re
from collections.abc import Iterable, Mapping
from copy import replace
from pathlib import Path

from cardkit.homework._lms.uploaded_file import LMS, UploadedFile, parse_with_pattern

# HW8_alee_attempt_2030-01-31-14-00-01_hw8.py
_FILE_NAME = re.compile(
    r"""
    (?P<student_name>.+?_.+?)          # the assignment's title and the user name
    _attempt_\d{4}(?:-\d\d){5}         # the date and time
    (?:_(?P<original_name>.+)|\.txt)   # each attempt also has a .txt receipt
    """,
    re.VERBOSE,
)


def parse_file_name(path: Path) -> list[UploadedFile]:
    """Parse the name of `path`. `student_name` includes the title until `remove_title` runs."""
    return parse_with_pattern(path, LMS.BLACKBOARD, _FILE_NAME)


def remove_title(
    interpretations: Mapping[Path, list[UploadedFile]],
) -> dict[Path, list[UploadedFile]]:
    """Return each interpretation with the user name as both the student's name and id."""
    files = [file for [file] in interpretations.values()]
    title_length = _find_title_length(file.student_name for file in files)
    result = {}
    for file in files:
        user_name = file.student_name[max(title_length, file.student_name.find("_") + 1) :]
        result[file.path] = [replace(file, student_name=user_name, student_id=user_name)]
    return result


def _find_title_length(names: Iterable[str]) -> int:
    """Return the length of the longest prefix that ends in `_` and that every name shares.

    Both the assignment's title and a user name can contain underscores.
    """
    title_length = 0
    for length, characters in enumerate(zip(*names, strict=False), start=1):
        if len(set(characters)) > 1:
            break
        if characters[0] == "_":
            title_length = length
    return title_length

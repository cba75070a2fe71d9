"""Moodle's file names."""

import re
from pathlib import Path

from cardkit.homework._lms.uploaded_file import LMS, UploadedFile, parse_with_pattern

# Ann Lee_4711_assignsubmission_file, or Ann Lee_4711_assignsubmission_file_hw8.py
_FILE_NAME = re.compile(
    r"""
    (?P<student_name>.+?)
    (?:_(?P<student_id>\d+))?     # the default group has no id
    _assignsubmission_[a-z]+_?
    (?P<original_name>.*)         # empty in a directory's name
    """,
    re.VERBOSE,
)


def parse_file_name(path: Path) -> list[UploadedFile]:
    """Parse the name of `path`, or return an empty list if it is not in Moodle's format."""
    return parse_with_pattern(path, LMS.MOODLE, _FILE_NAME)

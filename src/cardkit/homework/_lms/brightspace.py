"""Brightspace's file names."""

import re
from pathlib import Path

from cardkit.homework._lms.uploaded_file import LMS, UploadedFile, parse_with_pattern

# 10002-500001 - Bo Ray - Oct 9, 2030 900 AM
_FILE_NAME = re.compile(
    r"""
    (?P<student_id>\d+)-\d+
    \ -\ (?P<student_name>.+?)
    \ -\ .*?\d{4}.*?                  # the date and time, in any language
    (?:\ -\ (?P<original_name>.+))?   # absent from a directory's name
    """,
    re.VERBOSE,
)


def parse_file_name(path: Path) -> list[UploadedFile]:
    """Parse the name of `path`, or return an empty list if it is not in Brightspace's format."""
    return parse_with_pattern(path, LMS.BRIGHTSPACE, _FILE_NAME)

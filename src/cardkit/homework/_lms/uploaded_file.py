"""The information that an LMS encodes in the name of a student's file."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Self

# Longer names are truncated before matching, which bounds the time that a pattern can take.
MAX_NAME_LENGTH = 255

COPY_SUFFIX = re.compile(r"(?<=.)(?:-\d+| ?\(\d+\))+(?=\.py$)")
"""What Canvas or a browser adds to a repeated name, as in `hw8-1.py` and `hw8 (2).py`."""


class LMS(StrEnum):
    """A learning management system."""

    BLACKBOARD = "Blackboard"
    BRIGHTSPACE = "Brightspace"
    CANVAS = "Canvas"
    MOODLE = "Moodle"


@dataclass(frozen=True)
class UploadedFile:
    """One interpretation of the name of a file or a directory in an LMS's download."""

    path: Path
    lms: LMS
    student_name: str
    student_id: str = ""
    is_late: bool = False
    file_id: str = ""
    """Canvas's identifier for the file."""
    original_name: str = ""
    """The name that the student gave the file, or "" if `path` is a directory."""

    @classmethod
    def from_match(cls, path: Path, lms: LMS, match: re.Match[str]) -> Self:
        """Create an instance from a match whose groups are named after the fields."""
        groups = match.groupdict("")
        return cls(
            path,
            lms,
            student_name=match.string[: match.end("student_name")]
            if match.pos
            else groups["student_name"],
            student_id=groups.get("student_id", ""),
            is_late=bool(groups.get("is_late")),
            file_id=groups.get("file_id", ""),
            original_name=groups.get("original_name", ""),
        )


def parse_with_pattern(path: Path, lms: LMS, pattern: re.Pattern[str]) -> list[UploadedFile]:
    """Return the interpretation of the name of `path`, or an empty list if it does not match."""
    match = pattern.fullmatch(path.name[:MAX_NAME_LENGTH])
    return [UploadedFile.from_match(path, lms, match)] if match else []

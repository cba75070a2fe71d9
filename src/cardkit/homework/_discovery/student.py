"""A student's files and submissions, which discovery returns to the grader."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from cardkit.homework._discovery.files import File
from cardkit.homework._discovery.submissions import Submission
from cardkit.homework._lms.uploaded_file import UploadedFile

_MAX_LISTED_NAMES = 10


@dataclass
class Student:
    """A row of the gradebook, before grading."""

    name: str = ""
    id: str = ""
    submissions: list[Submission] = field(default_factory=list)
    files: dict[File, UploadedFile | None] = field(default_factory=dict)
    """Each of the student's files, with the LMS's information if an LMS named it."""
    skip_reason: str = ""
    """Why no search for submissions was made, or "" if one was."""

    @property
    def uploaded_files(self) -> list[UploadedFile]:
        """The LMS's information about the student's files."""
        return [uploaded_file for uploaded_file in self.files.values() if uploaded_file]


def format_name_list(names: Iterable[str]) -> str:
    """Join the first few names with commas, and count the rest."""
    all_names = list(names)
    text = ", ".join(all_names[:_MAX_LISTED_NAMES])
    omitted_count = len(all_names) - _MAX_LISTED_NAMES
    return f"{text} and {omitted_count} more" if omitted_count > 0 else text

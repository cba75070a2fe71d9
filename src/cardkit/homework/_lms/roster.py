"""The interface of a parsed roster, and the behavior that every LMS's roster shares."""

import csv
import io
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

from cardkit import InvalidValueError, ParseError
from cardkit.homework._lms.roster_file import RosterFile, Row, format_cell
from cardkit.homework._lms.uploaded_file import LMS, UploadedFile


@dataclass(frozen=True)
class GradeColumn:
    """A column that an upload can fill."""

    title: str
    column_index: int
    max_grade: Decimal
    decimal_separator: str

    def format_grade(self, grade: Decimal) -> str:
        """Return `grade` as the LMS reads it, with no trailing zeros."""
        return f"{grade.normalize():f}".replace(".", self.decimal_separator)


@dataclass(frozen=True)
class Owner:
    """The students in a roster that a submission belongs to."""

    name: str
    student_ids: tuple[str, ...] = ()
    """The ids of the rows to fill. It is empty if the submission matches no row."""
    is_group: bool = False
    mismatch_reason: str = "is not in the roster"
    """Why `student_ids` is empty, as the rest of a sentence that starts with the name."""
    report_skip_reason: str = ""
    """Why the LMS could not deliver a report to exactly these students, or "" if it can."""


@dataclass(frozen=True)
class FeedbackFile:
    """A member of the archive that returns reports to the students."""

    name: str
    data: bytes


class Roster(ABC):
    """An LMS's list of students, and the formats in which that LMS imports grades and feedback."""

    lms: ClassVar[LMS]
    upload_steps: ClassVar[tuple[str, ...]]
    """What the teacher does in the LMS, as templates with `{grades}` and `{feedback}` paths."""

    def __init__(self, file: RosterFile) -> None:
        self.file = file
        self.titles = [title.strip() for title in file.rows[0]]
        self.data_rows = file.rows[1:]
        self.rows_by_id: dict[str, Row] = {}

    @abstractmethod
    def get_student_name(self, student_id: str) -> str:
        """Return a student's name as the roster writes it."""

    @abstractmethod
    def find_owners(self, files: Collection[UploadedFile]) -> dict[UploadedFile, Owner]:
        """Return the owner of each of a download's `files`, which has one for each submitter."""

    @abstractmethod
    def find_column(self, title: str | None) -> GradeColumn:
        """Return the column to fill, as `select_title` chooses it, or raise `InvalidValueError`."""

    @abstractmethod
    def parse_grade(self, cell: str) -> Decimal | None:
        """Return the number in `cell`, or None if it is not a number."""

    @abstractmethod
    def get_skip_reason(self, student_id: str, column: GradeColumn) -> str:
        """Return why a student's grade must never be uploaded, or "" if it can be."""

    @abstractmethod
    def format_grades(self, grades_by_id: Mapping[str, Decimal], column: GradeColumn) -> bytes:
        """Return the CSV file that imports the grades."""

    @abstractmethod
    def make_feedback_file(self, file: UploadedFile, data: bytes, report: str) -> FeedbackFile:
        """Return the file that delivers `report` to the student who uploaded `data` as `file`."""

    def find_import_warnings(self) -> list[str]:
        """Return the reasons why the LMS may not import every grade in an upload."""
        return []

    def format_student(self, student_id: str) -> str:
        """Return a student's name and id, for a message."""
        return f"{self.get_student_name(student_id)} ({student_id})"

    def _add_student(self, student_id: str, row: Row) -> None:
        if not student_id.isdecimal():
            raise ParseError(
                f"the row for {format_cell(row[0])} must have a student's numeric id, "
                f"got {format_cell(student_id)}"
            )
        if student_id in self.rows_by_id:
            raise ParseError(f"the row for {format_cell(row[0])} repeats the id {student_id}")
        self.rows_by_id[student_id] = row

    def _parse_max_grade(self, title: str, row: Row, column_index: int) -> Decimal:
        max_grade = self.parse_grade(row[column_index])
        if max_grade is None:
            raise InvalidValueError(
                f"the row for {format_cell(row[0])} has {format_cell(row[column_index])} as the "
                f"maximum of {title!r}; expected a number below a billion, such as 20 or 20.00"
            )
        if not max_grade:
            raise InvalidValueError(
                f"{title!r} is worth 0 points, so every grade would be 0; "
                f"set its points in {self.lms}, and export the roster again"
            )
        return max_grade


def select_title(titles: Collection[str], prefix: str | None) -> str:
    """Return the one title that is or starts with `prefix`, or raise `InvalidValueError`."""
    # HW1 is not a prefix of HW10, and a complete title takes priority over a prefix.
    pattern = "(?i)" + re.escape((prefix or "").strip()) + r"(?!(?<=\d)\d)"
    prefix_matches = [title for title in titles if re.match(pattern, title)]
    full_matches = [title for title in titles if re.fullmatch(rf"{pattern}( \(\d+\))?", title)]
    matches = full_matches or prefix_matches
    if len(matches) != 1:
        choices = ", ".join(map(repr, matches or titles))
        raise InvalidValueError(f"select the grade column with --column: one of {choices}")
    return matches[0]


def format_csv(rows: Iterable[Row], delimiter: str) -> bytes:
    """Return `rows` as UTF-8 CSV, without the byte order mark that some importers reject."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()

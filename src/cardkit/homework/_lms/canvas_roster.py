"""Canvas's gradebook export, and the files that Canvas imports."""

import codecs
import io
import re
import unicodedata
from collections.abc import Collection, Mapping
from decimal import Decimal
from typing import override
lazy import tokenize

from cardkit import InvalidValueError
from cardkit.homework._lms.canvas import ANONYMOUS_NAME
from cardkit.homework._lms.feedback_archive import make_feedback_archive
from cardkit.homework._lms.grade_numbers import find_decimal_separator, parse_number
from cardkit.homework._lms.roster import (
    FeedbackFile,
    GradeColumn,
    Owner,
    Roster,
    format_csv,
    select_title,
)
from cardkit.homework._lms.roster_file import RosterFile, Row
from cardkit.homework._lms.uploaded_file import LMS, UploadedFile
from cardkit.homework._sanitizing import escape_csv_cell, sanitize_file_name

_POINTS_ROW_NAME = "Points Possible"
# An assignment's title ends with its id, as in HW8 (555).
_ASSIGNMENT_ID = re.compile(r"\(\d+\)$")


def is_export_header(row: Row) -> bool:
    """Return whether `row` has one or two name columns and then `ID`, as Canvas's export does."""
    titles = [title.strip() for title in row if title.strip()]
    return "ID" in titles[1:3]


class CanvasRoster(Roster):
    """A gradebook export: one or two name columns, `ID`, and later a column per assignment."""

    lms = LMS.CANVAS
    upload_steps = (
        'In the assignment\'s settings, set "Display Grade as" to Points. '
        "Under any other setting, Canvas may read a score as a different grade.",
        "Check the course's late policy. Canvas applies it to each imported score, "
        "in addition to any late_percent in the scheme.",
        "In Grades, choose Import, and select {grades}.",
        "On the assignment's page, choose Re-Upload Submissions, and select {feedback}.",
    )

    def __init__(self, file: RosterFile) -> None:
        super().__init__(file)
        self._id_column_index = self.titles.index("ID", 1)
        self._points_row = self._find_points_row()
        for row in self.data_rows:
            # The row that says "Manual Posting" has neither a name nor an id.
            is_student = any(map(str.strip, row[: self._id_column_index + 1]))
            if is_student and row is not self._points_row:
                self._add_student(row[self._id_column_index].strip(), row)

    def _find_points_row(self) -> Row | None:
        """Return the row of maximum grades, which sorting in a spreadsheet can move."""
        last_row_above_students = None
        is_above_students = True
        for row in self.data_rows:
            if row[self._id_column_index].strip():
                is_above_students = False
            elif row[0].strip() == _POINTS_ROW_NAME:
                return row
            elif is_above_students and row[0].strip():
                last_row_above_students = row  # Its name is in another language.
        return last_row_above_students

    @override
    def get_student_name(self, student_id: str) -> str:
        return ", ".join(map(str.strip, self.rows_by_id[student_id][: self._id_column_index]))

    @override
    def find_owners(self, files: Collection[UploadedFile]) -> dict[UploadedFile, Owner]:
        return {file: self._find_owner(file) for file in files}

    def _find_owner(self, file: UploadedFile) -> Owner:
        # An anonymous id can consist of digits, and so equal a student's id.
        has_canvas_id = file.lms is LMS.CANVAS and file.student_name != ANONYMOUS_NAME
        if not (has_canvas_id and file.student_id in self.rows_by_id):
            return Owner(file.student_name)
        name = self.get_student_name(file.student_id)
        # A group's file has the group's name, and the id of one member.
        is_group = _sort_letters(file.student_name) != _sort_letters(name)
        return Owner(name, (file.student_id,), is_group)

    @override
    def find_column(self, title: str | None) -> GradeColumn:
        assignment_titles = [title for title in self.titles if _ASSIGNMENT_ID.search(title)]
        if not assignment_titles:
            raise InvalidValueError(
                f"{str(self.file.path)!r} has no assignment's column, such as 'HW8 (555)'"
            )
        if self._points_row is None:
            raise InvalidValueError(f"{str(self.file.path)!r} has no {_POINTS_ROW_NAME!r} row")
        selected_title = select_title(assignment_titles, title)
        column_index = self.titles.index(selected_title)
        max_grade = self._parse_max_grade(selected_title, self._points_row, column_index)
        # Totals, such as Current Score, follow the assignments.
        numeric_indices = range(self.titles.index(assignment_titles[0]), len(self.titles))
        rows = [self._points_row, *self.rows_by_id.values()]
        cells = (row[index] for index in (column_index, *numeric_indices) for row in rows)
        decimal_separator = find_decimal_separator(
            (cell for cell in cells if self.parse_grade(cell) is not None), self.file.delimiter
        )
        return GradeColumn(selected_title, column_index, max_grade, decimal_separator)

    @override
    def parse_grade(self, cell: str) -> Decimal | None:
        # Canvas writes two decimals, and separates thousands.
        return parse_number(cell, allow_three_decimals=False)

    @override
    def get_skip_reason(self, student_id: str, column: GradeColumn) -> str:
        grade = self.rows_by_id[student_id][column.column_index]
        return "the student is excused" if grade.strip().upper() == "EX" else ""

    @override
    def format_grades(self, grades_by_id: Mapping[str, Decimal], column: GradeColumn) -> bytes:
        # Another assignment's column could revert a grade that has changed since the export.
        rows = [["Student", "ID", "Section", column.title]]
        section_index = self.titles.index("Section") if "Section" in self.titles else None
        for student_id, grade in grades_by_id.items():
            name = escape_csv_cell(self.get_student_name(student_id))
            section = "" if section_index is None else self.rows_by_id[student_id][section_index]
            section = escape_csv_cell(section.strip())
            rows.append([name, student_id, section, column.format_grade(grade)])
        uses_semicolons = self.file.delimiter == ";" and column.decimal_separator == ","
        return format_csv(rows, ";" if uses_semicolons else ",")

    @override
    def make_feedback_file(self, file: UploadedFile, data: bytes, report: str) -> FeedbackFile:
        # Canvas reads the first two numbers in the name as ids, so the student's name has none.
        student_name = re.sub(r"(^|_)\d+(?=_|$)", "", sanitize_file_name(file.student_name))
        name_parts = [student_name or "group", *(["LATE"] if file.is_late else [])]
        name_parts += [file.student_id, file.file_id, sanitize_file_name(file.original_name)]
        name = "_".join(name_parts)
        # Canvas shows the feedback under the uploaded file's name, so it must have that format.
        if name.lower().endswith(".zip"):
            return FeedbackFile(name, make_feedback_archive({"feedback.txt": report.encode()}))
        return FeedbackFile(name, _append_comments(data, report))


def _sort_letters(name: str) -> list[str]:
    """Return a key that is equal for `leeann`, `Lee, Ann` and `Ann Lee`."""
    return sorted(filter(str.isalpha, unicodedata.normalize("NFKD", name).casefold()))


def _append_comments(code: bytes, text: str) -> bytes:
    """Append `text` as comments in the encoding of `code`, which keeps its line numbers."""
    if code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        code = code.decode("utf-16", "replace").encode()
    comments = "\n\n" + "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(code).readline)
        return code + comments.encode(encoding.removesuffix("-sig"), "backslashreplace")
    except SyntaxError, LookupError, UnicodeError:
        # Python cannot decode this file, and the report says so.
        return code + comments.encode()

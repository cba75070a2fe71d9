"""Moodle's grading worksheet, and the files that Moodle imports."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from typing import override

from cardkit import InvalidValueError, ParseError
from cardkit.homework._lms.grade_numbers import find_decimal_separator, parse_number
from cardkit.homework._lms.moodle_columns import ENGLISH_GRADE_TIME_TITLE, NO_TIME, WorksheetColumns
from cardkit.homework._lms.roster import (
    FeedbackFile,
    GradeColumn,
    Owner,
    Roster,
    format_csv,
    select_title,
)
from cardkit.homework._lms.roster_file import RosterFile, Row, format_cell
from cardkit.homework._lms.uploaded_file import LMS, UploadedFile
from cardkit.homework._sanitizing import escape_csv_cell, sanitize_file_name

# Participant 4711, or Teilnehmer/in4711
_IDENTIFIER = re.compile(r"\D+(?P<student_id>\d+)")
# A title above the header, such as Homework 8, has fewer cells.
_MIN_CELL_COUNT = 3
# Moodle, or the program that extracts its download, deletes or replaces these in a file name.
_UNSTABLE_CHARACTERS = re.compile(r"""[\s_&<>"`|':\\/*?]""")
# "No" in the column "Grade can be changed", in some of Moodle's languages.
_NEGATIVE_WORDS = frozenset(
    ["no", "nein", "non", "não", "nee", "nej", "nei", "nie", "ne", "ei", "нет", "いいえ", "否"]
)

type _Groups = Mapping[str, Sequence[Owner]]
"""The groups in a worksheet, by their normalized names, which several groups can share."""


def is_worksheet_header(row: Row, next_row: Row) -> bool:
    """Return whether `next_row` starts with an identifier, and `row` has titles for it."""
    cells = [cell.strip() for cell in row if cell.strip()]
    next_cells = [cell.strip() for cell in next_row if cell.strip()]
    return (
        min(len(cells), len(next_cells)) >= _MIN_CELL_COUNT
        and not _IDENTIFIER.fullmatch(cells[0])
        and bool(_IDENTIFIER.fullmatch(next_cells[0]))
    )


class MoodleRoster(Roster):
    """A grading worksheet in any language."""

    lms = LMS.MOODLE
    upload_steps = (
        'In the assignment\'s settings, enable the feedback types "Offline grading worksheet" '
        'and "Feedback files".',
        'Choose "Upload grading worksheet", and select {grades}. Leave "Allow updating records '
        'that have been modified more recently" off, to keep grades entered since the export.',
        'Choose "Upload multiple feedback files in a zip", and select {feedback}.',
        "Check each grade of 0, since some versions of Moodle do not import it.",
    )

    def __init__(self, file: RosterFile) -> None:
        super().__init__(file)
        for row in self.data_rows:
            match = _IDENTIFIER.fullmatch(row[0].strip())
            self._add_student(match["student_id"] if match else row[0], row)
        self._columns = WorksheetColumns(self.titles, self.data_rows)
        self._name_index = self._columns.find_name_index()
        self._editable_index = self._columns.find_editable_index()
        self._grade_time_index = self._columns.find_grade_time_index()

    @override
    def get_student_name(self, student_id: str) -> str:
        return self.rows_by_id[student_id][self._name_index].strip()

    @override
    def find_owners(self, files: Collection[UploadedFile]) -> dict[UploadedFile, Owner]:
        groups = self._find_groups(files)
        return {file: self._find_owner(file, groups) for file in files}

    def _find_owner(self, file: UploadedFile, groups: _Groups) -> Owner:
        if file.lms is not LMS.MOODLE:
            return Owner(file.student_name)
        if self._is_from_participant(file):
            return Owner(self.get_student_name(file.student_id), (file.student_id,))
        matching_groups = groups.get(_normalize_name(file.student_name), [])
        if len(matching_groups) == 1:
            [group] = matching_groups
            reason = self._find_group_report_skip_reason(file.student_id)
            return Owner(group.name, group.student_ids, is_group=True, report_skip_reason=reason)
        if matching_groups:
            reason = "could be the group " + " or ".join(group.name for group in matching_groups)
        elif file.student_id in self.rows_by_id:
            reason = f"has the id that the roster gives to {self.get_student_name(file.student_id)}"
        else:
            return Owner(file.student_name)
        return Owner(file.student_name, mismatch_reason=reason)

    def _is_from_participant(self, file: UploadedFile) -> bool:
        """Return whether both the id and the name match a row. A group's id can match by chance."""
        if file.student_id not in self.rows_by_id:
            return False
        identifier, full_name = map(_normalize_name, self.rows_by_id[file.student_id][:2])
        name = _normalize_name(file.student_name)
        # Under blind grading, the name in the download is the identifier's first word.
        return name == full_name or name + file.student_id == identifier

    def _find_groups(self, files: Collection[UploadedFile]) -> _Groups:
        """Return the groups in the column that matches the most names in the download."""
        candidates = map(self._read_groups, self._columns.find_group_indices())
        if self._columns.is_english:
            return next(candidates, {})
        names = [_normalize_name(file.student_name) for file in files]
        # A download is either all groups or all participants. This excludes the column of
        # markers, in which a former participant's name can appear.
        best_match_count = sum(map(self._is_from_participant, files))
        best_groups: _Groups = {}
        for groups in candidates:
            match_count = sum(name in groups for name in names)
            if match_count > best_match_count:
                best_match_count, best_groups = match_count, groups
        return best_groups

    def _read_groups(self, column_index: int) -> _Groups:
        ids_by_group_name = defaultdict(list)
        for student_id, row in self.rows_by_id.items():
            if group_name := row[column_index].strip():
                ids_by_group_name[group_name].append(student_id)
        groups = defaultdict(list)
        for group_name, student_ids in ids_by_group_name.items():
            groups[_normalize_name(group_name)].append(Owner(group_name, tuple(student_ids)))
        return groups

    def _find_group_report_skip_reason(self, group_id: str) -> str:
        if not group_id:
            return "Moodle needs a group's id to deliver it"
        if group_id in self.rows_by_id:
            return f"older versions of Moodle would give it to {self.format_student(group_id)}"
        return ""

    @override
    def find_column(self, title: str | None) -> GradeColumn:
        grade_index, max_grade_index = self._columns.grade_index, self._columns.max_grade_index
        if grade_index is None or max_grade_index is None:
            raise InvalidValueError(
                f"{str(self.file.path)!r} has no grade column followed by a numeric maximum; "
                "set the assignment's grade type to points"
            )
        selected_title = select_title([self.titles[grade_index]], title)
        max_grades = [
            self._parse_max_grade(selected_title, row, max_grade_index) for row in self.data_rows
        ]
        [(max_grade, _)] = Counter(max_grades).most_common(1)
        for row, row_max_grade in zip(self.data_rows, max_grades, strict=True):
            if row_max_grade != max_grade:
                raise ParseError(
                    f"{str(self.file.path)!r}: the row for {format_cell(row[0])} has the maximum "
                    f"grade {row_max_grade}, but other rows have {max_grade}"
                )
        cells = (row[index] for index in (max_grade_index, grade_index) for row in self.data_rows)
        # Moodle reads numbers in its own language, whatever a spreadsheet has changed them to.
        separator = (
            "." if self._columns.is_english else find_decimal_separator(cells, self.file.delimiter)
        )
        return GradeColumn(selected_title, grade_index, max_grade, separator)

    @override
    def parse_grade(self, cell: str) -> Decimal | None:
        # Moodle writes up to five decimals, and does not separate thousands.
        return parse_number(cell, allow_three_decimals=True)

    @override
    def get_skip_reason(self, student_id: str, column: GradeColumn) -> str:
        is_locked = self._get_editable_word(student_id).casefold() in _NEGATIVE_WORDS
        return "the grade cannot be changed in Moodle" if is_locked else ""

    def _get_editable_word(self, student_id: str) -> str:
        if self._editable_index is None:
            return ""
        return self.rows_by_id[student_id][self._editable_index].strip()

    @override
    def find_import_warnings(self) -> list[str]:
        warnings = []
        if self._grade_time_index is None:
            warnings.append(
                f"the roster has no column {ENGLISH_GRADE_TIME_TITLE!r}, without which Moodle "
                "rejects the upload; download the grading worksheet again"
            )
        ids_by_word = defaultdict(list)
        for student_id in self.rows_by_id:
            ids_by_word[self._get_editable_word(student_id)].append(student_id)
        if len(ids_by_word) > 1 and _NEGATIVE_WORDS.isdisjoint(map(str.casefold, ids_by_word)):
            word, student_ids = min(ids_by_word.items(), key=lambda item: len(item[1]))
            students = ", ".join(map(self.format_student, student_ids))
            warnings.append(
                "some grades cannot be changed, and Moodle will skip them: "
                f"either those marked {format_cell(word)}, or all the others; "
                f"{format_cell(word)} marks {students}"
            )
        return warnings

    @override
    def format_grades(self, grades_by_id: Mapping[str, Decimal], column: GradeColumn) -> bytes:
        # Moodle would import a column of comments, from which its export removed the formatting.
        indices = sorted({0, self._name_index, column.column_index})
        if self._grade_time_index is not None:
            indices.append(self._grade_time_index)
        rows = [[self.titles[index] for index in indices]]
        for student_id, grade in grades_by_id.items():
            row = self.rows_by_id[student_id]
            cells = {index: _escape_cell(row[index].strip()) for index in indices}
            cells[column.column_index] = column.format_grade(grade)
            rows.append(list(cells.values()))
        return format_csv(rows, ",")

    @override
    def make_feedback_file(self, file: UploadedFile, data: bytes, report: str) -> FeedbackFile:
        suffix = file.path.name.removeprefix(file.student_name)
        if file.original_name:
            suffix = suffix.removesuffix(f"_{file.original_name}")
        # The importer takes the text after the first underscore as the id.
        student_name = sanitize_file_name(file.student_name).replace("_", " ")
        return FeedbackFile(f"{student_name}{suffix}/feedback.txt", report.encode())


def _normalize_name(name: str) -> str:
    """Return a key that is equal for a name in the worksheet and that name in the download."""
    return _UNSTABLE_CHARACTERS.sub("", unicodedata.normalize("NFC", name))


def _escape_cell(cell: str) -> str:
    return cell if cell == NO_TIME else escape_csv_cell(cell)

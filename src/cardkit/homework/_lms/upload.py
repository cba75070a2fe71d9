"""Build and write the files that return grades and reports to an LMS."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

from cardkit._support.atomic_write import write_atomically
from cardkit._support.text import escape_control_characters
from cardkit.homework._lms.feedback_archive import make_feedback_archive
from cardkit.homework._lms.matching import format_mismatch, format_submitter
from cardkit.homework._lms.roster import GradeColumn, Owner, Roster
from cardkit.homework._lms.roster_file import format_cell
from cardkit.homework._lms.roster_parsing import read_roster
from cardkit.homework._lms.uploaded_file import UploadedFile
from cardkit.homework._output_paths import check_not_roster, check_output_directory
from cardkit.homework._student_marks import Marks

_GRADES_FILE_NAME = "marks.csv"
_FEEDBACK_FILE_NAME = "feedback.zip"
_GRADE_PRECISION = Decimal("0.01")


@dataclass(frozen=True)
class GradedFile:
    """A student's result, and the main file of the submission that it is for.

    A pickled `Gradebook` stores these. `marks.score` is None if the file could not be graded.
    """

    marks: Marks
    uploaded_file: UploadedFile
    data: bytes
    did_not_compile: bool = False
    """Whether the student gets the report even though there is no score."""


def check_upload(
    folder: str | os.PathLike[str], *, roster: str | os.PathLike[str], column: str | None = None
) -> None:
    """Validate the arguments of `Gradebook.write_upload` before grading, and write nothing.

    Raises `ParseError` if `roster` is invalid. Raises `InvalidValueError` if `column` does not
    select one grade column, or if writing to `folder` would replace `roster`.
    """
    read_roster(Path(roster)).find_column(column)
    check_not_roster(Path(folder, _GRADES_FILE_NAME), Path(roster))


def format_upload_steps(roster: Roster, directory: Path) -> str:
    """Return the numbered steps that import the upload in `directory` into the roster's LMS."""
    lines = [f"Next steps in {roster.lms}:"]
    for number, template in enumerate(roster.upload_steps, start=1):
        step = template.format(
            grades=directory / _GRADES_FILE_NAME, feedback=directory / _FEEDBACK_FILE_NAME
        )
        lines.append(f"  {number}. {escape_control_characters(step)}")
    return "\n".join(lines)


class Upload:
    """The grades and reports to import, and a warning for each one that is omitted."""

    def __init__(
        self,
        roster: Roster,
        column: GradeColumn,
        graded_files: Sequence[GradedFile],
        *,
        replace_grades: bool,
    ) -> None:
        self._roster = roster
        self._column = column
        self._replace_grades = replace_grades
        self._grades_by_id: dict[str, Decimal] = {}
        self._feedback_by_name: dict[str, bytes] = {}
        self.warnings = roster.find_import_warnings()

        owners = roster.find_owners([graded_file.uploaded_file for graded_file in graded_files])
        self._submission_counts = Counter(
            student_id for owner in owners.values() for student_id in owner.student_ids
        )
        for graded_file in graded_files:
            if graded_file.marks.score is not None or graded_file.did_not_compile:
                self._add_submission(graded_file, owners[graded_file.uploaded_file])

    def write_files(self, directory: Path, *, overwrite: bool) -> None:
        """Write both files into `directory`, which is created if necessary."""
        check_output_directory(directory, overwrite=overwrite)
        check_not_roster(directory / _GRADES_FILE_NAME, self._roster.file.path)
        grades_csv = self._roster.format_grades(self._grades_by_id, self._column)
        feedback_zip = make_feedback_archive(self._feedback_by_name)
        directory.mkdir(parents=True, exist_ok=True)
        write_atomically(directory / _GRADES_FILE_NAME, grades_csv)
        write_atomically(directory / _FEEDBACK_FILE_NAME, feedback_zip)

    def _add_submission(self, graded_file: GradedFile, owner: Owner) -> None:
        if not owner.student_ids:
            self.warnings.append(format_mismatch(owner, graded_file.uploaded_file.student_id))
            return
        grade = self._scale_score(graded_file.marks)
        omitted_count = 0
        for student_id in owner.student_ids:
            if skip_reason := self._find_skip_reason(student_id, grade):
                student = self._roster.format_student(student_id)
                self.warnings.append(f"{student} is omitted from the upload: {skip_reason}")
                omitted_count += 1
            elif grade is not None and self._is_change(student_id, grade):
                self._grades_by_id[student_id] = grade
        if omitted_count == len(owner.student_ids):
            return
        report_skip_reason = owner.report_skip_reason
        if omitted_count:
            report_skip_reason = "it would also go to the members who are omitted"
        if report_skip_reason:
            label = format_submitter(owner, graded_file.uploaded_file.student_id)
            self.warnings.append(
                f"the report for {label} is omitted from the upload: {report_skip_reason}"
            )
            return
        feedback = self._roster.make_feedback_file(
            graded_file.uploaded_file, graded_file.data, f"{graded_file.marks}\n"
        )
        self._feedback_by_name[feedback.name] = feedback.data

    def _scale_score(self, marks: Marks) -> Decimal | None:
        if marks.score is None:
            return None
        grade = self._column.max_grade * marks.score / marks.max_score
        # Rounding up must not exceed a maximum that has more decimals.
        return min(grade.quantize(_GRADE_PRECISION, ROUND_HALF_UP), self._column.max_grade)

    def _get_existing_grade(self, student_id: str) -> str:
        return self._roster.rows_by_id[student_id][self._column.column_index].strip()

    def _is_change(self, student_id: str, grade: Decimal) -> bool:
        """Return whether `grade` is new. An unchanged one could revert an edit since the export."""
        return self._roster.parse_grade(self._get_existing_grade(student_id)) != grade

    def _find_skip_reason(self, student_id: str, grade: Decimal | None) -> str:
        """Return why a student must get neither `grade` nor the report, or "" if they can."""
        if self._submission_counts[student_id] > 1:
            return "several rows of the gradebook match this student"
        if reason := self._roster.get_skip_reason(student_id, self._column):
            return reason
        existing_grade = self._get_existing_grade(student_id)
        if self._replace_grades or not existing_grade:
            return ""
        if grade is None:
            new_result = "the new submission does not compile"
        elif self._is_change(student_id, grade):
            new_result = f"the new grade is {self._column.format_grade(grade)}"
        else:
            return ""
        return (
            f"the roster has the grade {format_cell(existing_grade)}, and {new_result}; "
            "--replace-grades includes this student"
        )

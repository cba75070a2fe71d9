"""A class's results, as a table, a CSV file, report files or an LMS upload."""

import csv
import io
import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

from cardkit import InvalidValueError
from cardkit._support.atomic_write import write_atomically
from cardkit._support.text import escape_control_characters
from cardkit._support.text_tables import format_table
from cardkit.homework._legacy_pickles import convert_gradebook_state
from cardkit.homework._lms.roster import Roster
from cardkit.homework._lms.roster_file import RosterFile
from cardkit.homework._lms.roster_parsing import parse_roster
from cardkit.homework._lms.upload import GradedFile, Upload, format_upload_steps
from cardkit.homework._output_paths import (
    check_not_roster,
    check_output_directory,
    check_output_file,
)
from cardkit.homework._sanitizing import escape_csv_cell, sanitize_file_name
from cardkit.homework._student_marks import LineMarks, Marks, format_student_label


class Gradebook(tuple[Marks, ...]):
    """The `Marks` of each student, as `grade` returns them. `str` gives a table of the class."""

    _warnings: tuple[str, ...]
    _roster_file: RosterFile | None
    _graded_files: tuple[GradedFile, ...]

    def __new__(cls, rows: Iterable[Marks] = (), /) -> Self:
        gradebook = super().__new__(cls, rows)
        gradebook._warnings = ()
        gradebook._roster_file = None
        gradebook._graded_files = ()
        return gradebook

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(convert_gradebook_state(state))

    @property
    def needs_you(self) -> list[str]:
        """What the teacher must resolve: each student with no score, and each unclear file."""
        ungraded = [marks for marks in self if marks.score is None]
        messages = [f"{format_student_label(marks)}: {marks.note}" for marks in ungraded]
        return [*messages, *self._warnings]

    def write_csv(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write a CSV file, with a row for each student and a column for each test.

        Raises `InvalidValueError` if `path` exists, unless `overwrite` is true.
        """
        if self._roster_file:
            check_not_roster(Path(path), self._roster_file.path)
        check_output_file(Path(path), overwrite=overwrite)
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        test_names = [test.name for test in self._get_tests()]
        writer.writerow(["submission", "score", "max_score", *test_names, "student", "note", "id"])
        for marks in self:
            test_scores = [None if marks.score is None else test.score for test in marks.tests]
            scores = [marks.score, marks.max_score, *test_scores]
            details = map(escape_csv_cell, [marks.student, marks.note, marks.id])
            writer.writerow([escape_csv_cell(marks.submission), *scores, *details])
        # Excel detects UTF-8 by the byte order mark.
        write_atomically(Path(path), text.getvalue().encode("utf-8-sig"))

    def write_feedback(self, folder: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write each student's report as a text file in `folder`, which is created if necessary.

        Raises `InvalidValueError` if `folder` is not empty, unless `overwrite` is true.
        """
        directory = Path(folder)
        check_output_directory(directory, overwrite=overwrite)
        directory.mkdir(parents=True, exist_ok=True)
        used_names: set[str] = set()
        for marks in self:
            label = escape_control_characters(format_student_label(marks))
            stem = name = sanitize_file_name(label).lstrip(".")
            # File names are case-insensitive on Windows and macOS.
            while name.casefold() in used_names:
                name = f"{stem} ({len(used_names)})" if name == stem else f"{name}_"
            used_names.add(name.casefold())
            write_atomically(directory / f"{name}.txt", f"{marks}\n".encode())

    def write_upload(
        self,
        folder: str | os.PathLike[str],
        *,
        column: str | None = None,
        overwrite: bool = False,
        replace_grades: bool = False,
    ) -> list[str]:
        """Write `marks.csv` and `feedback.zip` for the LMS that the roster came from.

        `column` is the title of the grade column, or a prefix of it. A student who has a different
        grade in the roster is omitted, with their report, unless `replace_grades` is true.
        Returns a message for each omitted grade or report that `needs_you` does not explain.

        Raises `InvalidValueError` if `folder` is not empty, unless `overwrite` is true.
        """
        roster = self._parse_roster()
        grade_column = roster.find_column(column)
        upload = Upload(roster, grade_column, self._graded_files, replace_grades=replace_grades)
        upload.write_files(Path(folder), overwrite=overwrite)
        known_warnings = set(self._warnings)
        return [text for text in dict.fromkeys(upload.warnings) if text not in known_warnings]

    def format_upload_steps(self, folder: str | os.PathLike[str]) -> str:
        """Return the steps and settings with which the LMS imports the upload in `folder`."""
        return format_upload_steps(self._parse_roster(), Path(folder))

    def format_table(self) -> str:
        """Return the table of scores and the mean, without the `needs_you` list that `str` adds."""
        max_scores: Counter[str] = Counter()
        for test in self._get_tests():
            max_scores[_get_class_name(test)] += test.max_score
        headings = [f"{class_name}/{max_score}" for class_name, max_score in max_scores.items()]
        rows = [[*headings, "Total", "Student"]]
        rows += [_make_table_row(marks, list(max_scores)) for marks in self]
        lines = format_table(rows, ">" * len(headings) + "><", indent=2)
        if scores := [marks.score for marks in self if marks.score is not None]:
            mean_score = sum(scores) / len(scores)
            lines += ["", f"{len(scores)} of {len(self)} graded, mean {mean_score:.1f}"]
        return "\n".join(lines)

    def __str__(self) -> str:
        lines = [self.format_table()]
        if messages := self.needs_you:
            lines += ["", "Needs you:"]
            lines += [f"  {escape_control_characters(message)}" for message in messages]
        return "\n".join(lines)

    def _parse_roster(self) -> Roster:
        if self._roster_file is None:
            raise InvalidValueError(
                "an upload requires a Canvas or Moodle export; pass it to grade() as roster="
            )
        return parse_roster(self._roster_file)

    def _get_tests(self) -> tuple[LineMarks, ...]:
        return self[0].tests if self else ()


def make_gradebook(
    rows: Iterable[Marks],
    warnings: Iterable[str],
    roster_file: RosterFile | None,
    graded_files: Iterable[GradedFile],
) -> Gradebook:
    """Create a gradebook with the private data that `needs_you` and `write_upload` use."""
    gradebook = Gradebook(rows)
    gradebook._warnings = tuple(dict.fromkeys(warnings))
    gradebook._roster_file = roster_file
    gradebook._graded_files = tuple(graded_files)
    return gradebook


def _make_table_row(marks: Marks, class_names: list[str]) -> list[str]:
    label = escape_control_characters(format_student_label(marks))
    if marks.score is None:
        return [*["-"] * len(class_names), "-", label]
    class_scores = [
        sum(test.score for test in marks.tests if _get_class_name(test) == class_name)
        for class_name in class_names
    ]
    if marks.score != sum(class_scores):
        label += "  (after the late penalty)"
    return [*map(str, class_scores), str(marks.score), label]


def _get_class_name(test: LineMarks) -> str:
    return test.name.partition(".")[0]

"""Locate the columns of Moodle's grading worksheet, whose titles are in the teacher's language.

Moodle writes them in this order. Those in brackets are optional.

    Identifier, [Full name, Email address, ...], Status, [Group], [Marker], Grade, Maximum grade,
    [Marking workflow state], Grade can be changed, Last modified (submission), [Online text],
    Last modified (grade), [Feedback comments]

An English worksheet's columns are found by title, and any other's by position and contents.
"""

import re
from collections import Counter
from collections.abc import Sequence

from cardkit import ParseError
from cardkit.homework._lms.roster_file import Row

ENGLISH_GRADE_TIME_TITLE = "Last modified (grade)"
NO_TIME = "-"

_MAX_TIME_LENGTH = 100
_NUMERIC_CELL = re.compile(r"\d[\d.,]*")
# 2:14, 14.14, 14 h 14, or the same with the Chinese, Japanese or Korean word for "hour"
_CLOCK_TIME = re.compile(r"\d\s?[:.h时時시]\s?\d\d")


class WorksheetColumns:
    """Finds the index of each column that an upload uses. None means that it is absent."""

    def __init__(self, titles: Sequence[str], rows: Sequence[Row]) -> None:
        self._titles = [title.casefold() for title in titles]
        self._columns = [[cell.strip() for cell in cells] for cells in zip(*rows, strict=True)]
        self.max_grade_index = self._find_title("Maximum grade")
        self.is_english = self.max_grade_index is not None
        if self.is_english:
            self.grade_index = self._find_title("Grade")
        else:
            self.max_grade_index = self._find_max_grade()
            self.grade_index = self.max_grade_index - 1 if self.max_grade_index else None
        self._time_indices = self._find_time_columns(self.max_grade_index or len(titles))

    def find_name_index(self) -> int:
        """Return the column of full names, or that of identifiers if the grading is blind."""
        # Blind grading omits the names, so the second column is the status, whose values repeat.
        has_repeats = len(set(self._columns[1])) * 2 < len(self._columns[1])
        is_blind = self._titles[1] == "status" or self.grade_index == 2 or has_repeats
        return 0 if is_blind else 1

    def find_group_indices(self) -> Sequence[int]:
        """Return the columns that could hold the students' groups."""
        if self.is_english:
            group_index = self._find_title("Group")
            return [] if group_index is None else [group_index]
        return range(2, self.grade_index or len(self._titles))

    def find_editable_index(self) -> int | None:
        """Return the column "Grade can be changed"."""
        if self.is_english or not self._time_indices:
            return self._find_title("Grade can be changed")
        index = self._time_indices[0] - 1
        return None if index == self.max_grade_index else index

    def find_grade_time_index(self) -> int | None:
        """Return the column "Last modified (grade)". Raise `ParseError` if that is ambiguous."""
        if self.is_english:
            return self._find_title(ENGLISH_GRADE_TIME_TITLE)
        if len(self._time_indices) > 2:
            numbers = ", ".join(str(index + 1) for index in self._time_indices)
            raise ParseError(
                f"columns {numbers} all hold times, but only two can be 'last modified'; "
                "delete the columns of online text and comments"
            )
        return self._time_indices[-1] if self._time_indices else None

    def _find_title(self, title: str) -> int | None:
        return self._titles.index(title.casefold()) if title.casefold() in self._titles else None

    def _find_max_grade(self) -> int | None:
        """Return the last column that could be the maximum grade, before the next time column."""
        candidates = [index for index in range(2, len(self._titles)) if self._is_max_grade(index)]
        if not candidates:
            return None
        end_index = min(self._find_time_columns(candidates[0] + 1), default=len(self._titles))
        return max(index for index in candidates if index < end_index)

    def _is_max_grade(self, index: int) -> bool:
        """Return whether a column repeats one number, and follows a column of grades.

        Some cells may differ, so that a later message can name them.
        """
        row_count = len(self._columns[index])
        [(most_common_cell, count)] = Counter(self._columns[index]).most_common(1)
        if not _NUMERIC_CELL.fullmatch(most_common_cell) or count * 2 < row_count:
            return False
        grades = filter(None, self._columns[index - 1])
        text_count = sum(not _NUMERIC_CELL.fullmatch(grade) for grade in grades)
        return text_count * 2 <= row_count

    def _find_time_columns(self, start_index: int) -> list[int]:
        indices = range(start_index, len(self._titles))
        return [index for index in indices if all(map(_is_time, self._columns[index]))]


def _is_time(cell: str) -> bool:
    """Return whether `cell` is `NO_TIME`, or has at least a day, a year, an hour and a minute."""
    if len(cell) > _MAX_TIME_LENGTH:
        return False
    number_count = len(re.findall(r"\d+", cell))
    return cell == NO_TIME or (number_count >= 4 and bool(_CLOCK_TIME.search(cell)))

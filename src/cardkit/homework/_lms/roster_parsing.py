"""Detect which LMS a roster comes from, and parse it."""

from pathlib import Path

from cardkit import ParseError
from cardkit.homework._lms.canvas_roster import CanvasRoster, is_export_header
from cardkit.homework._lms.moodle_roster import MoodleRoster, is_worksheet_header
from cardkit.homework._lms.roster import Roster
from cardkit.homework._lms.roster_file import RosterFile, Row, read_roster_file


def read_roster(path: Path) -> Roster:
    """Read Canvas's gradebook export or Moodle's grading worksheet, or raise `ParseError`."""
    try:
        return parse_roster(read_roster_file(path, _is_header))
    except ParseError as error:
        raise ParseError(f"{str(path)!r}: {error}") from None


def parse_roster(file: RosterFile) -> Roster:
    """Interpret a roster's rows, or raise `ParseError`."""
    return CanvasRoster(file) if is_export_header(file.rows[0]) else MoodleRoster(file)


def _is_header(row: Row, next_row: Row) -> bool:
    return is_export_header(row) or is_worksheet_header(row, next_row)

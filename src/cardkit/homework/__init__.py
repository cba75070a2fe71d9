"""Two assignments in Python: the files that students start from, and a grader."""

from cardkit._pickle_migration import register_legacy_modules
from cardkit.homework._interfaces import HW8Card, HW8Deck, HW8Hand
lazy from cardkit.homework._gradebook import Gradebook
lazy from cardkit.homework._grader import grade
lazy from cardkit.homework._lms.upload import check_upload
lazy from cardkit.homework._starter import ASSIGNMENT_NAMES, write_starter
lazy from cardkit.homework._student_game import StudentGame
lazy from cardkit.homework._student_marks import LineMarks, Marks

__all__ = [
    "ASSIGNMENT_NAMES",
    "Gradebook",
    "HW8Card",
    "HW8Deck",
    "HW8Hand",
    "LineMarks",
    "Marks",
    "StudentGame",
    "check_upload",
    "grade",
    "write_starter",
]

register_legacy_modules(__name__)

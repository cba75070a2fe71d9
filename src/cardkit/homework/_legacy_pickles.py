"""Convert the private state of a gradebook that release 0.4.0 pickled."""

from pathlib import Path
from typing import Any, Self

from cardkit.homework._lms.roster_file import RosterFile, Row
from cardkit.homework._lms.upload import GradedFile
from cardkit.homework._lms.uploaded_file import LMS, UploadedFile


class StoredTuple(tuple[Any, ...]):
    """Receives the fields of a stored named tuple."""

    def __new__(cls, *fields: Any) -> Self:
        return super().__new__(cls, fields)


class StoredRoster:
    """Receives the attributes of a stored Canvas or Moodle roster."""

    path: Path
    _header: Row
    _table: list[Row]
    _separator: str

    def to_roster_file(self) -> RosterFile:
        """Return the roster's raw rows."""
        return RosterFile(self.path, [self._header, *self._table], self._separator)


def convert_gradebook_state(state: dict[str, Any]) -> dict[str, Any]:
    """Return a gradebook's stored attributes in their current form."""
    attributes = dict(state)
    if "_doubts" in attributes:
        attributes["_warnings"] = attributes.pop("_doubts")
    if roster := attributes.pop("_roster", None):
        attributes["_roster_file"] = roster.to_roster_file()
    if uploads := attributes.pop("_uploads", ()):
        attributes["_graded_files"] = tuple(
            GradedFile(marks, _convert_upload(upload), data) for marks, upload, data in uploads
        )
    return attributes


def _convert_upload(upload: StoredTuple) -> UploadedFile:
    path, lms_name, student_name, student_id, late_marker, file_id, original_name = upload
    return UploadedFile(
        path, LMS(lms_name), student_name, student_id, bool(late_marker), file_id, original_name
    )

"""Match the students in a download to the students in a roster."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardkit import InvalidValueError
from cardkit.homework._lms.roster import Owner, Roster
from cardkit.homework._lms.uploaded_file import LMS, UploadedFile

_ABSENCE_NOTE = "submitted nothing under this id"
_MISMATCH_NOTE = "has no matching submission; the one with this id has another name"
_CANVAS_GROUP_ABSENCE_NOTE = (
    "has no file under this id; if their group submitted one, Canvas gives them the group's grade"
)


@dataclass(frozen=True)
class Submitter:
    """A student or a group, as the names in a download identify them."""

    name: str
    id: str
    uploaded_files: Sequence[UploadedFile]


@dataclass(frozen=True)
class AbsentStudent:
    """A student in the roster who owns no submission, and the note that says so."""

    name: str
    id: str
    note: str


@dataclass(frozen=True)
class RosterMatch:
    """The result of `match_roster`."""

    names: list[str]
    """Each submitter's name, in order. It comes from the roster if the submitter is in it."""
    absent_students: list[AbsentStudent]
    warnings: list[str]


def match_roster(submitters: Sequence[Submitter], roster: Roster) -> RosterMatch:
    """Find each submitter in `roster`. Raise `InvalidValueError` if none is in it."""
    files = [submitter.uploaded_files[0] for submitter in submitters if submitter.uploaded_files]
    if not files:
        raise InvalidValueError(
            "the submissions have no ids to find in the roster; grade the LMS's own download"
        )
    owners_by_file = roster.find_owners(files)
    names, warnings = [], []
    for submitter in submitters:
        owner = Owner(submitter.name)
        if submitter.uploaded_files:
            owner = owners_by_file[submitter.uploaded_files[0]]
        names.append(owner.name)
        if not owner.student_ids:
            warnings.append(format_mismatch(owner, submitter.id))
    owners = owners_by_file.values()
    matched_ids = {student_id for owner in owners for student_id in owner.student_ids}
    if not matched_ids:
        raise InvalidValueError(
            f"{str(roster.file.path)!r} has no student in common with the submissions; is it from "
            f"another assignment or LMS, or is the grading anonymous? For example, {warnings[0]}"
        )
    # Canvas's export does not show who is in a group.
    has_unknown_members = roster.lms is LMS.CANVAS and any(owner.is_group for owner in owners)
    absence_note = _CANVAS_GROUP_ABSENCE_NOTE if has_unknown_members else _ABSENCE_NOTE
    unmatched_file_ids = {
        file.student_id for file, owner in owners_by_file.items() if not owner.student_ids
    }
    absent_students = [
        AbsentStudent(
            roster.get_student_name(student_id),
            student_id,
            _MISMATCH_NOTE if student_id in unmatched_file_ids else absence_note,
        )
        for student_id in roster.rows_by_id
        if student_id not in matched_ids
    ]
    return RosterMatch(names, absent_students, warnings)


def format_mismatch(owner: Owner, submitter_id: str) -> str:
    """Return the warning for a submission that matches no row of the roster."""
    label = format_submitter(owner, submitter_id)
    return f"{label} {owner.mismatch_reason}, so no grade can be uploaded"


def format_submitter(owner: Owner, submitter_id: str) -> str:
    """Return the name of a student or a group, followed by their id in the download, if any."""
    return f"{owner.name} ({submitter_id})" if submitter_id else owner.name

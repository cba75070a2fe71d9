"""Fakes of Canvas and Moodle, which follow those systems' rules and use no code of cardkit's.

Each fake holds one assignment. It exports a roster and a download, and imports an upload.
"""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field
from decimal import Decimal

CANVAS_ASSIGNMENT_TITLE = "HW8 (555)"
MOODLE_TITLES = frozendict(
    en=frozendict(
        identifier="Identifier",
        name="Full name",
        status="Status",
        group="Group",
        marker="Marker",
        grade="Grade",
        max_grade="Maximum grade",
        workflow="Marking workflow state",
        editable="Grade can be changed",
        submission_time="Last modified (submission)",
        online_text="Online text",
        grade_time="Last modified (grade)",
        comment="Feedback comments",
    ),
    de=frozendict(
        identifier="ID",
        name="Vollständiger Name",
        status="Status",
        group="Gruppe",
        marker="Bewerter/in",
        grade="Bewertung",
        max_grade="Bestwertung",
        workflow="Status des Bewertungsworkflows",
        editable="Bewertung kann geändert werden",
        submission_time="Zuletzt geändert (Abgabe)",
        online_text="Texteingabe online",
        grade_time="Zuletzt geändert (Bewertung)",
        comment="Feedback als Kommentar",
    ),
)
MOODLE_WORDS = frozendict(
    en=frozendict(participant="Participant ", yes="Yes", no="No", time="3 June 2030, 2:14 PM"),
    de=frozendict(participant="Teilnehmer/in", yes="Ja", no="Nein", time="3. Juni 2030, 14:14"),
)


@dataclass
class Participant:
    """Everything that the LMS stores about one student."""

    id: int
    first_name: str
    last_name: str
    grade: Decimal | None = None
    is_locked: bool = False
    """Whether the student is excused in Canvas, or their grade is locked in Moodle."""
    group_name: str = ""
    comment_html: str = ""
    other_grade: Decimal | None = None
    """The grade for another assignment."""
    feedback_files: list[bytes] = field(default_factory=list)


@dataclass
class FakeLMS:
    participants: list[Participant]
    max_grade: Decimal
    language: str = "en"
    group_ids_by_name: dict[str, int] = field(default_factory=dict)
    """The groups, if this is a group assignment."""

    @property
    def decimal_separator(self):
        return "." if self.language == "en" else ","

    def get_participant(self, participant_id):
        return next((p for p in self.participants if p.id == int(participant_id)), None)

    def get_co_submitters(self, participant):
        """Return the students who share a submission with `participant`, including them."""
        if not self.group_ids_by_name:
            return [participant]
        return [p for p in self.participants if p.group_name == participant.group_name]

    def format_grade(self, grade, decimal_count=2):
        text = "" if grade is None else f"{grade:.{decimal_count}f}"
        return text.replace(".", self.decimal_separator)


class FakeCanvas(FakeLMS):
    def export_roster(self):
        rows = [
            ["Student", "ID", "SIS User ID", "Section", "HW7 (554)", CANVAS_ASSIGNMENT_TITLE],
            ["", "", "", "", "", "Manual Posting"],
            ["    Points Possible", "", "", "", *map(self.format_grade, [10, self.max_grade])],
        ]
        for participant in self.participants:
            name = f"{participant.last_name}, {participant.first_name}"
            other_grade = self.format_grade(participant.other_grade)
            grade = "EX" if participant.is_locked else self.format_grade(participant.grade)
            rows.append([name, participant.id, "S1", "Sec A", other_grade, grade])
        return format_csv(rows, "," if self.language == "en" else ";")

    def get_download_name(self, participant):
        name = participant.group_name or participant.last_name + participant.first_name
        name = re.sub(r"\W", "", name).lower()
        return f"{name}_{participant.id}_{self.get_file_id(participant)}_hw8.py"

    def get_file_id(self, participant):
        return 9000 + participant.id

    def import_grades(self, path):
        grades_by_assignment = read_canvas_grades(path, self.decimal_separator)
        for assignment_id, grades_by_id in grades_by_assignment.items():
            for participant_id, grade in grades_by_id.items():
                participant = self.get_participant(participant_id)
                if assignment_id == "554":
                    participant.other_grade = grade
                    continue
                # A grade ends an excusal, and goes to each other member who is not excused.
                participant.is_locked = False
                for member in self.get_co_submitters(participant):
                    if not member.is_locked:
                        member.grade = grade

    def import_feedback(self, path):
        for (participant_id, file_id), (_, data) in read_canvas_feedback(path).items():
            participant = self.get_participant(participant_id)
            assert int(file_id) == self.get_file_id(participant)
            for member in self.get_co_submitters(participant):
                member.feedback_files.append(data)


@dataclass
class FakeMoodle(FakeLMS):
    omitted_columns: frozenset[str] = frozenset()
    """The keys in `MOODLE_TITLES` of the optional columns to omit. `name` means blind grading."""
    decimal_count: int = 2
    is_recent_version: bool = True

    def export_roster(self):
        omitted_columns = self.omitted_columns | (set() if self.group_ids_by_name else {"group"})
        titles = MOODLE_TITLES[self.language]
        keys = [key for key in titles if key not in omitted_columns]
        rows = [titles, *map(self._make_row, self.participants)]
        return format_csv([[row[key] for key in keys] for row in rows], ",")

    def _make_row(self, participant):
        words = MOODLE_WORDS[self.language]
        return {
            "identifier": f"{words['participant']}{participant.id}",
            "name": f"{participant.first_name} {participant.last_name}",
            "status": "Submitted",
            "group": participant.group_name,
            "marker": "",
            "grade": self.format_grade(participant.grade, self.decimal_count),
            "max_grade": self.format_grade(self.max_grade, self.decimal_count),
            "workflow": "Released",
            "editable": words["no" if participant.is_locked else "yes"],
            "submission_time": words["time"],
            "online_text": "=1+1",
            "grade_time": self._get_grade_time(participant),
            "comment": re.sub(r"<.*?>", "", participant.comment_html),
        }

    def _get_grade_time(self, participant):
        return "-" if participant.grade is None else MOODLE_WORDS[self.language]["time"]

    def get_download_name(self, participant):
        name, number = f"{participant.first_name} {participant.last_name}", participant.id
        if self.group_ids_by_name:
            name, number = participant.group_name, self.group_ids_by_name[participant.group_name]
        elif "name" in self.omitted_columns:
            name = MOODLE_WORDS[self.language]["participant"].strip()
        name = re.sub(r"[/'&]", "", name).replace("_", " ")
        return f"{name}_{number}_assignsubmission_file/hw8.py"

    def import_grades(self, path):
        titles = MOODLE_TITLES[self.language]
        for participant_id, row in read_moodle_rows(path, self.language).items():
            participant = self.get_participant(participant_id)
            # Without the exported time, a graded record counts as modified more recently.
            is_stale = row[titles["grade_time"]] != self._get_grade_time(participant)
            if participant.is_locked or is_stale:
                continue
            grade = parse_grade(row[titles["grade"]], self.decimal_separator)
            is_dropped = grade is None or (grade == 0 and self.is_recent_version)
            if not is_dropped:
                participant.grade = grade
            participant.comment_html = row.get(titles["comment"], participant.comment_html)

    def import_feedback(self, path):
        group_names_by_id = {number: name for name, number in self.group_ids_by_name.items()}
        for number, report in read_moodle_feedback(path).items():
            if group_names_by_id and self.is_recent_version:
                group_name = group_names_by_id[int(number)]
                recipients = [p for p in self.participants if p.group_name == group_name]
            else:
                recipients = filter(None, [self.get_participant(number)])
            for participant in recipients:
                participant.feedback_files.append(report.encode())


def read_canvas_grades(path, decimal_separator="."):
    """Return the grades by assignment id and then user id. None erases a grade."""
    text = path.read_bytes().decode()
    assert not text.startswith("\ufeff")
    delimiter = ";" if ";" in text.splitlines()[0] else ","
    header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    assert header[:3] == ["Student", "ID", "Section"]
    grades = {}
    for column_index, title in enumerate(header[3:], start=3):
        # Any other title would create an assignment.
        assignment_id = re.fullmatch(r".* \((\d+)\)", title)[1]
        grades[assignment_id] = {
            row[1]: parse_grade(row[column_index], decimal_separator) for row in rows
        }
    return grades


def read_canvas_feedback(path):
    """Return each file's name and data, by the first two numbers in its name."""
    with zipfile.ZipFile(path) as archive:
        return {
            tuple(filter(str.isdigit, name.split("_")))[:2]: (name, archive.read(name))
            for name in archive.namelist()
        }


def read_moodle_rows(path, language="en"):
    """Return each row's cells by title, by participant id."""
    header, *rows = csv.reader(io.StringIO(path.read_bytes().decode(), newline=""))
    titles = MOODLE_TITLES[language]
    assert {titles["identifier"], titles["grade"], titles["grade_time"]} <= set(header)
    records = [dict(zip(header, row, strict=True)) for row in rows]
    prefix = MOODLE_WORDS[language]["participant"]
    return {record[titles["identifier"]].removeprefix(prefix): record for record in records}


def read_moodle_grades(path, language="en"):
    """Return each grade as text, by participant id."""
    rows = read_moodle_rows(path, language)
    return {number: row[MOODLE_TITLES[language]["grade"]] for number, row in rows.items()}


def read_moodle_feedback(path):
    """Return each report, by the number in its directory's name."""
    pattern = r"[^_/]+_(\d+)_assignsubmission_file_?/feedback\.txt"
    with zipfile.ZipFile(path) as archive:
        return {
            re.fullmatch(pattern, name)[1]: archive.read(name).decode()
            for name in archive.namelist()
        }


def parse_grade(cell, decimal_separator):
    assert re.fullmatch(rf"(\d+({re.escape(decimal_separator)}\d+)?)?", cell)
    return Decimal(cell.replace(decimal_separator, ".")) if cell else None


def format_csv(rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()

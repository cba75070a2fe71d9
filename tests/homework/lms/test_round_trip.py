"""Export a generated class from a fake LMS, grade it, import the upload, and check the result."""

import contextlib
import io
import tempfile
from copy import deepcopy, replace
from dataclasses import dataclass
from decimal import Decimal
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit.cli import main
from cardkit.homework import _grader
from tests.homework.lms.fake_importers import FakeCanvas, FakeLMS, FakeMoodle, Participant
from tests.homework.lms.helpers import (
    FEEDBACK_PATH,
    GRADES_PATH,
    POINTS_BY_CLASS,
    SYNTAX_ERROR_SOURCE,
    UPLOAD_COMMAND,
    get_needs_you,
    make_source,
    run_fake_tests,
    write_inputs,
)

# The names repeat and share words, and the groups' ids overlap the participants' ids.
FIRST_NAMES = ["Ann", "Ann Marie", "Zoë", "Lee"]
LAST_NAMES = ["Lee", "O'Ray", "Lee-Oak"]
GROUP_NAMES = ["Lee and Oak", "Oak & Lee", "Team_A/B"]
IDS = range(11, 19)
COMMENTS = [
    "",
    '<p>See <a href="notes">this</a>,</p>\n<p>"soon"</p>',
    "<b>=1+1</b>",
    "-1 for style",
]
OPTIONAL_MOODLE_COLUMNS = ["name", "marker", "workflow", "online_text", "comment"]
MAX_GRADE = Decimal(50)


@dataclass(frozen=True)
class Submission:
    submitter: Participant
    correct_classes: tuple[str, ...] | None
    """None if the code does not compile."""

    @property
    def source(self):
        if self.correct_classes is None:
            return SYNTAX_ERROR_SOURCE
        return make_source(*self.correct_classes)

    @property
    def grade(self):
        if self.correct_classes is None:
            return None
        return MAX_GRADE * sum(POINTS_BY_CLASS[name] for name in self.correct_classes) / 100


@dataclass(frozen=True)
class Scenario:
    lms: FakeLMS
    submissions: list[Submission]
    replace_grades: bool


@st.composite
def generate_participants(draw, group_names):
    participant_ids = draw(st.lists(st.sampled_from(IDS), min_size=3, max_size=6, unique=True))
    return [
        Participant(
            participant_id,
            draw(st.sampled_from(FIRST_NAMES)),
            draw(st.sampled_from(LAST_NAMES)),
            grade=draw(st.sampled_from([None, None, Decimal(0), Decimal(15), Decimal(45)])),
            is_locked=draw(st.sampled_from([False, False, False, True])),
            group_name=draw(st.sampled_from(group_names or [""])),
            comment_html=draw(st.sampled_from(COMMENTS)),
            other_grade=Decimal(7),
        )
        for participant_id in participant_ids
    ]


@st.composite
def generate_scenarios(draw, lms_class, has_groups):
    group_names = GROUP_NAMES if has_groups else []
    group_ids = dict(zip(group_names, draw(st.permutations(IDS)), strict=False))
    participants = draw(generate_participants(group_names))
    lms = lms_class(participants, MAX_GRADE, draw(st.sampled_from(["en", "de"])), group_ids)
    if lms_class is FakeMoodle:
        lms.omitted_columns = draw(st.frozensets(st.sampled_from(OPTIONAL_MOODLE_COLUMNS)))
        lms.decimal_count = draw(st.integers(0, 5))
        lms.is_recent_version = draw(st.booleans())
    submitters = [p for p in participants if lms.get_co_submitters(p)[0] is p]
    if lms_class is FakeCanvas:
        for participant in participants:
            # Canvas copies a grade to the whole group, so its members' grades are equal.
            participant.grade = lms.get_co_submitters(participant)[0].grade
    results = st.sampled_from([("Card",), ("Card", "Hand"), ("Hand",), (), None])
    submissions = [
        Submission(submitter, draw(results))
        for submitter in submitters
        if submitter is submitters[0] or draw(st.integers(0, 3)) < 3
    ]
    return Scenario(lms, submissions, replace_grades=draw(st.integers(0, 3)) == 3)


def run_round_trip(scenario):
    """Return the LMS after the import, and the text under Needs you."""
    lms = deepcopy(scenario.lms)
    download = {lms.get_download_name(item.submitter): item.source for item in scenario.submissions}
    flags = ["--column", "HW8"] if isinstance(lms, FakeCanvas) else []
    flags += ["--replace-grades"] if scenario.replace_grades else []
    with (
        tempfile.TemporaryDirectory() as directory,
        contextlib.chdir(directory),
        contextlib.redirect_stdout(io.StringIO()) as output,
        mock.patch.object(_grader, "run_submissions", run_fake_tests),
    ):
        write_inputs(download, lms.export_roster())
        assert main([*UPLOAD_COMMAND, *flags]) == 0
        lms.import_grades(GRADES_PATH)
        lms.import_feedback(FEEDBACK_PATH)
    return lms, "\n".join(get_needs_you(output.getvalue()))


def find_submission(scenario, participant):
    co_submitters = scenario.lms.get_co_submitters(participant)
    return next((item for item in scenario.submissions if item.submitter in co_submitters), None)


def is_grade_expected(scenario, participant, submission):
    """Return whether the upload must give `participant` the grade of their `submission`."""
    if submission is None or submission.grade is None or participant.is_locked:
        return False
    if isinstance(scenario.lms, FakeCanvas) and submission.submitter.is_locked:
        return False  # The group's only known member is excused.
    return scenario.replace_grades or participant.grade in (None, submission.grade)


def check_grade(scenario, before, after, needs_you):
    submission = find_submission(scenario, before)
    if not is_grade_expected(scenario, before, submission):
        assert after.grade == before.grade
        # A Moodle group whose code does not compile is listed under the group's name.
        is_group_listed = submission and before.group_name and f"{before.group_name} (" in needs_you
        assert f"({before.id})" in needs_you or (is_group_listed and submission.grade is None)
    elif submission.grade == 0 and getattr(scenario.lms, "is_recent_version", False):
        assert after.grade == before.grade  # These versions of Moodle drop a 0.
    else:
        assert after.grade == submission.grade


def check_report(scenario, before, after):
    submission = find_submission(scenario, before)
    if submission is None:
        assert after.feedback_files == []
        return
    for report in after.feedback_files:
        assert scenario.lms.get_download_name(submission.submitter) in report.decode()
    has_other_grade = before.grade is not None and before.grade != submission.grade
    if has_other_grade and not scenario.replace_grades:
        assert after.feedback_files == []
    elif not scenario.lms.group_ids_by_name:
        assert len(after.feedback_files) == (0 if before.is_locked else 1)


@pytest.mark.parametrize("has_groups", [False, True], ids=["individuals", "groups"])
@pytest.mark.parametrize("lms_class", [FakeCanvas, FakeMoodle])
def test_import_changes_only_the_intended_grades(lms_class, has_groups):
    @settings(max_examples=25, derandomize=True, deadline=None)
    @given(generate_scenarios(lms_class, has_groups))
    def check_scenario(scenario):
        lms, needs_you = run_round_trip(scenario)
        for before, after in zip(scenario.lms.participants, lms.participants, strict=True):
            check_grade(scenario, before, after, needs_you)
            check_report(scenario, before, after)
            assert replace(after, grade=before.grade, feedback_files=[]) == before

    check_scenario()

"""The grades and reports that are uploaded to Moodle."""

from pathlib import Path

import pytest

from tests.homework.lms.fake_importers import read_moodle_feedback, read_moodle_grades
from tests.homework.lms.helpers import (
    CARD_SOURCE,
    FEEDBACK_PATH,
    GRADES_PATH,
    MOODLE_ROSTER,
    SYNTAX_ERROR_SOURCE,
    make_moodle_download,
    make_source,
    read_sample_roster,
)

DOWNLOAD = make_moodle_download("Ann Lee_4701", "Bo Ray_4702")
LOCKED_MESSAGE = "Bo Ray (4702) is omitted from the upload: the grade cannot be changed in Moodle"
GROUP_ROSTER = read_sample_roster("moodle_groups")
GERMAN_ROSTER = read_sample_roster("moodle_german")


def test_sheet_has_no_comments_or_online_text(run_upload):
    download = {
        "Ann Lee_4701_assignsubmission_file_/hw8.py": CARD_SOURCE,
        "Bo Ray_4702_assignsubmission_file/hw8.py": CARD_SOURCE,
        "=Cy_Fox_4703_assignsubmission_file_hw8.py": CARD_SOURCE,
    }
    run_upload(download, MOODLE_ROSTER, "--replace-grades")
    assert GRADES_PATH.read_text("utf-8").splitlines() == [
        "Identifier,Full name,Grade,Last modified (grade)",
        "Participant 4703,'=Cy Fox,7.5,-",
        "Participant 4701,Ann Lee,7.5,-",
        'Participant 4702,Bo Ray,7.5,"3 June 2030, 2:14 PM"',
    ]
    reports = read_moodle_feedback(FEEDBACK_PATH)
    assert sorted(reports) == ["4701", "4702", "4703"]
    assert reports["4701"].endswith("hw8.py: 30/100\n")


@pytest.mark.parametrize("existing_grade", ["7.00", "0", "absent"])
def test_existing_grade_is_kept_and_listed(run_upload, existing_grade):
    needs_you = run_upload(DOWNLOAD, MOODLE_ROSTER.replace("7.00", existing_grade))
    assert read_moodle_grades(GRADES_PATH) == {"4701": "7.5"}
    assert list(read_moodle_feedback(FEEDBACK_PATH)) == ["4701"]
    assert f"has the grade {existing_grade!r}, and the new grade is 7.5" in needs_you[-1]


def test_code_that_does_not_compile_gets_a_report_unless_already_graded(run_upload):
    download = dict.fromkeys(DOWNLOAD, SYNTAX_ERROR_SOURCE)
    needs_you = run_upload(download, MOODLE_ROSTER)
    assert read_moodle_grades(GRADES_PATH) == {}
    assert list(read_moodle_feedback(FEEDBACK_PATH)) == ["4701"]
    assert "grade '7.00', and the new submission does not compile" in needs_you[-1]


@pytest.mark.parametrize("name", ["Zoe Mueller", "Zoë Lee", "Müller"])
def test_matching_id_with_another_name_is_listed_with_both_names(run_upload, name):
    roster = MOODLE_ROSTER.replace("=Cy Fox", "Zoë Müller")
    needs_you = run_upload(make_moodle_download("Ann Lee_4701", f"{name}_4703"), roster)
    assert read_moodle_grades(GRADES_PATH) == {"4701": "7.5"}
    assert needs_you[-1] == (
        f"{name} (4703) has the id that the roster gives to Zoë Müller, so no grade can be uploaded"
    )
    assert [line for line in needs_you if line.startswith("Zoë Müller")] == [
        "Zoë Müller (4703): has no matching submission; the one with this id has another name"
    ]


def test_name_matches_in_any_unicode_normalization(run_upload):
    run_upload(
        make_moodle_download("Zoe\u0308 ORay_4703"), MOODLE_ROSTER.replace("=Cy Fox", "Zoë O'Ray")
    )
    assert read_moodle_grades(GRADES_PATH) == {"4703": "7.5"}


def test_group_grade_goes_to_its_members_and_not_to_the_participant_with_its_id(run_upload):
    download = make_moodle_download("Lee and Ray_7")
    download |= make_moodle_download("Oak and Lee_11", source=make_source("Hand"))
    assert run_upload(download, GROUP_ROSTER) == [
        "the report for Oak and Lee (11) is omitted from the upload: "
        "older versions of Moodle would give it to Ann Lee (11)"
    ]
    assert read_moodle_grades(GRADES_PATH) == {"11": "30", "12": "30", "13": "40", "14": "40"}
    assert list(read_moodle_feedback(FEEDBACK_PATH)) == ["7"]


def test_group_report_is_omitted_if_a_member_keeps_another_grade(run_upload):
    roster = GROUP_ROSTER.replace("Lee and Ray,,", "Lee and Ray,45.00,", 1)
    needs_you = run_upload(make_moodle_download("Lee and Ray_7"), roster)
    assert read_moodle_grades(GRADES_PATH) == {"12": "30"}
    assert read_moodle_feedback(FEEDBACK_PATH) == {}
    assert needs_you[-2].startswith("Ann Lee (11) is omitted")
    assert needs_you[-1].startswith("the report for Lee and Ray (7) is omitted")


def test_default_group_gets_grades_but_no_report(run_upload):
    roster = GROUP_ROSTER.replace("Lee and Ray", "Default group")
    needs_you = run_upload(make_moodle_download("Default group"), roster)
    assert read_moodle_grades(GRADES_PATH) == {"11": "30", "12": "30"}
    assert read_moodle_feedback(FEEDBACK_PATH) == {}
    assert needs_you[-1].endswith("Moodle needs a group's id to deliver it")


def test_groups_with_the_same_directory_name_are_omitted(run_upload):
    roster = GROUP_ROSTER.replace("Lee and Ray", "Team 1/2", 1).replace("Lee and Ray", "Team 12")
    needs_you = run_upload(make_moodle_download("Team 12_7", "Oak and Lee_8"), roster)
    assert read_moodle_grades(GRADES_PATH) == {"13": "30", "14": "30"}
    assert "Team 12 (7) could be the group Team 1/2 or Team 12" in needs_you[-1]


@pytest.mark.parametrize("language", ["en", "de"])
def test_marker_is_not_taken_for_a_group(run_upload, language):
    roster = read_sample_roster("moodle_workflow").replace("grading,,", "grading,Cy Fox,")
    if language == "de":
        roster = GERMAN_ROSTER.replace("Status,", "Status,Bewerter/in,")
        roster = roster.replace("abgegeben,", "abgegeben,Cy Fox,")
    needs_you = run_upload(make_moodle_download("Ann Lee_4701", "Cy Fox_9"), roster)
    assert list(read_moodle_grades(GRADES_PATH, language)) == ["4701"]
    assert needs_you[-1] == "Cy Fox (9) is not in the roster, so no grade can be uploaded"


@pytest.mark.parametrize(
    ("roster_name", "language", "grade"),
    [("moodle_workflow", "en", "30"), ("moodle_german", "de", "3")],
)
def test_locked_grade_is_omitted_and_listed(run_upload, roster_name, language, grade):
    assert run_upload(DOWNLOAD, read_sample_roster(roster_name)) == [LOCKED_MESSAGE]
    assert read_moodle_grades(GRADES_PATH, language) == {"4701": grade}
    assert list(read_moodle_feedback(FEEDBACK_PATH)) == ["4701"]


def test_locked_grade_in_an_unknown_language_is_listed(run_upload):
    [message] = run_upload(DOWNLOAD, GERMAN_ROSTER.replace("Ja", "Igen").replace("Nein", "Nem"))
    assert message.startswith("some grades cannot be changed")
    assert message.endswith("'Igen' marks Ann Lee (4701)")


def test_blind_worksheet_matches_by_identifier(run_upload):
    download = make_moodle_download("Teilnehmerin_4701", "Teilnehmerin_4702")
    assert run_upload(download, read_sample_roster("moodle_blind_german"), "--csv", "all.csv") == []
    assert read_moodle_grades(GRADES_PATH, "de") == {"4701": "30", "4702": "30"}
    assert '"Teilnehmer/in4701"' in Path("all.csv").read_text("utf-8")


@pytest.mark.parametrize("max_grade", ["25", '"25,0"', '"25,000"', '"25,00000"'])
def test_maximum_may_have_any_number_of_decimals(run_upload, max_grade):
    roster = GERMAN_ROSTER.replace('"10,00"', max_grade)
    run_upload(DOWNLOAD, roster.replace(",", ";") if max_grade == "25" else roster)
    assert read_moodle_grades(GRADES_PATH, "de") == {"4701": "7,5"}


def test_numeric_comments_are_not_taken_for_grades(run_upload):
    roster = GERMAN_ROSTER.replace("Kommentar", "Kommentar,Dateien").replace(",-,Gut", ",-,5,1")
    run_upload(DOWNLOAD, roster.replace(",-,\n", ",-,5,1\n"))
    assert GRADES_PATH.read_text("utf-8").splitlines() == [
        "ID,Vollständiger Name,Bewertung,Zuletzt geändert (Bewertung)",
        "Teilnehmer/in4701,Ann Lee,3,-",
    ]

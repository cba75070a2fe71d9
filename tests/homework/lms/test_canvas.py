"""The grades and reports that are uploaded to Canvas."""

import ast
import io
import zipfile
from decimal import Decimal
from pathlib import Path

import pytest

from tests.homework.helpers import CARD_ONLY, make_zip
from tests.homework.lms.fake_importers import read_canvas_feedback, read_canvas_grades
from tests.homework.lms.helpers import (
    CANVAS_ROSTER,
    CARD_SOURCE,
    FEEDBACK_PATH,
    GRADES_PATH,
    SYNTAX_ERROR_SOURCE,
    UPLOAD_COMMAND,
    get_needs_you,
    read_sample_roster,
    write_inputs,
)

COLUMN_FLAGS = ("--column", "HW8")
# 30 of 100 points, scaled to 12.5
CARD_GRADE = Decimal("3.75")


def test_upload_has_real_scores_and_reports(run_cardkit):
    download = {
        "leeann_101_9001_hw8.py": CARD_ONLY + "raise ValueError('\\r\\x0cimport os')",
        "raybo_LATE_102_9002_hw8.zip": make_zip({"hw8.py": CARD_ONLY}),
        "foxcy_103_9003_hw8.py": SYNTAX_ERROR_SOURCE,
        "pymed_105_link.html": "",
    }
    write_inputs(download, CANVAS_ROSTER)
    Path("scheme.toml").write_text("late_percent = 15")
    output = run_cardkit(*UPLOAD_COMMAND, "--column", "hw8", "--scheme", "scheme.toml").out

    # The late penalty is 4 of the 30 points.
    assert read_canvas_grades(GRADES_PATH) == {"555": {"101": CARD_GRADE, "102": Decimal("3.25")}}
    assert Path("roster.csv").read_text("utf-8") == CANVAS_ROSTER
    assert "26  Ray, Bo (102)  (after the late penalty)" in output
    assert [message.partition(":")[0] for message in get_needs_you(output)] == [
        "=Fox, Cy (103)",
        "Pym, Ed (105)",
        "Oak, Di (104)",
        "Núñez, Fay (106)",
    ]
    feedback = read_canvas_feedback(FEEDBACK_PATH)
    assert {name for name, _ in feedback.values()} == set(list(download)[:3])
    name, code = feedback["101", "9001"]
    assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(download[name]))
    assert code.endswith(b"hw8.py: 30/100\n")
    _, archive = feedback["102", "9002"]
    report = zipfile.ZipFile(io.BytesIO(archive)).read("feedback.txt").decode()
    assert "late, which cost 4 of the 30 points earned" in report
    _, uncompiled_code = feedback["103", "9003"]
    assert uncompiled_code.decode().startswith(SYNTAX_ERROR_SOURCE)
    assert b"line 2" in uncompiled_code


def test_excused_and_unknown_students_are_omitted_even_when_replacing(run_upload):
    names = ["foxcy_103_1_hw8.py", "oakdi_104_2_hw8.py", "newgus_107_3_hw8.py"]
    download = dict.fromkeys(names, CARD_SOURCE)
    needs_you = run_upload(download, CANVAS_ROSTER, *COLUMN_FLAGS, "--replace-grades")
    assert GRADES_PATH.read_text("utf-8").splitlines()[1:] == ['"\'=Fox, Cy",103,Sec A,3.75']
    assert list(read_canvas_feedback(FEEDBACK_PATH)) == [("103", "1")]
    assert needs_you[-3:] == [
        "Núñez, Fay (106): submitted nothing under this id",
        "newgus (107) is not in the roster, so no grade can be uploaded",
        "Oak, Di (104) is omitted from the upload: the student is excused",
    ]


def test_existing_grade_is_replaced_only_on_request(run_upload):
    download = {"pymed_105_1_hw8.py": CARD_SOURCE}
    needs_you = run_upload(download, CANVAS_ROSTER, *COLUMN_FLAGS)
    assert read_canvas_grades(GRADES_PATH) == {"555": {}}
    assert read_canvas_feedback(FEEDBACK_PATH) == {}
    assert needs_you[-1] == (
        "Pym, Ed (105) is omitted from the upload: the roster has the grade '9.00', "
        "and the new grade is 3.75; --replace-grades includes this student"
    )
    needs_you = run_upload(download, CANVAS_ROSTER, *COLUMN_FLAGS, "--replace-grades")
    assert read_canvas_grades(GRADES_PATH) == {"555": {"105": CARD_GRADE}}
    assert list(read_canvas_feedback(FEEDBACK_PATH)) == [("105", "1")]
    assert "Pym" not in " ".join(needs_you)


def test_unchanged_grade_is_not_imported_again(run_upload):
    roster = CANVAS_ROSTER.replace("9.00", "3.75")
    needs_you = run_upload({"pymed_105_1_hw8.py": CARD_SOURCE}, roster, *COLUMN_FLAGS)
    assert read_canvas_grades(GRADES_PATH) == {"555": {}}
    assert list(read_canvas_feedback(FEEDBACK_PATH)) == [("105", "1")]
    assert "Pym" not in " ".join(needs_you)


def test_id_with_two_gradebook_rows_is_omitted(run_upload):
    download = dict.fromkeys(["lee_101_1_hw8.py", "ray_101_2_hw8.py"], CARD_SOURCE)
    assert "several rows" in run_upload(download, CANVAS_ROSTER, *COLUMN_FLAGS)[-1]
    assert read_canvas_grades(GRADES_PATH) == {"555": {}}


def test_group_members_are_not_said_to_have_submitted_nothing(run_upload):
    download = {"team_1_101_9001_hw8.py": CARD_SOURCE}
    [message] = run_upload(download, read_sample_roster("canvas_sorted"))
    assert message.startswith("Ray, Bo (102): has no file under this id; if their group submitted")
    assert read_canvas_grades(GRADES_PATH) == {"555": {"101": 6}}
    assert list(read_canvas_feedback(FEEDBACK_PATH)) == [("101", "9001")]


@pytest.mark.parametrize(
    ("first_line", "encoding", "expected_text"),
    [
        ("# coding: cp1252", "cp1252", "\\u2660, é"),
        ("# coding: shift_jis", "shift_jis", "\\u2660, \\xe9"),
        ("", "utf-8-sig", "♠, é"),
    ],
)
def test_report_is_appended_in_the_encoding_of_the_code(
    run_upload, first_line, encoding, expected_text
):
    data = f"{first_line}\nSIGN = '§'\n{CARD_SOURCE}".encode(encoding)
    run_upload({"leeann_101_1_hw8.py": data}, CANVAS_ROSTER, *COLUMN_FLAGS)
    _, code = read_canvas_feedback(FEEDBACK_PATH)["101", "1"]
    assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(data))
    assert expected_text in code.decode(encoding)


@pytest.mark.parametrize(
    ("first_line", "encoding"), [("", "utf-16"), ("# coding: unknown", "utf-8")]
)
def test_report_on_undecodable_code_is_readable(run_upload, first_line, encoding):
    source = f"{first_line}\n{SYNTAX_ERROR_SOURCE}"
    download = {"leeann_101_1_hw8.py": source.encode(encoding), "raybo_102_2_hw8.py": CARD_SOURCE}
    run_upload(download, CANVAS_ROSTER, *COLUMN_FLAGS)
    _, code = read_canvas_feedback(FEEDBACK_PATH)["101", "1"]
    assert code.decode().startswith(source)
    assert code.decode().endswith("not graded\n")


def test_rounding_never_exceeds_the_maximum(run_upload):
    roster = read_sample_roster("canvas_sorted").replace("20.00", "0.6667")
    source = CARD_SOURCE.replace("'Card'", "Card Hand Deck")
    run_upload({"leeann_101_1_hw8.py": source}, roster)
    assert read_canvas_grades(GRADES_PATH) == {"555": {"101": Decimal("0.6667")}}

"""The flags of `cardkit grade --upload`, and the methods of `Gradebook` behind them."""

import json
import os
import pickle

import pytest

from cardkit import InvalidValueError, homework
from tests.homework.helpers import make_zip, write_files
from tests.homework.lms.fake_importers import read_moodle_grades
from tests.homework.lms.helpers import (
    CANVAS_ROSTER,
    CARD_SOURCE,
    GRADES_PATH,
    MOODLE_ROSTER,
    UPLOAD_COMMAND,
    make_moodle_download,
    write_inputs,
)

pytestmark = pytest.mark.usefixtures("fake_runner")

CANVAS_DOWNLOAD = {"leeann_101_1_hw8.py": CARD_SOURCE, "raybo_102_2_hw8.py": CARD_SOURCE}
MOODLE_DOWNLOAD = make_moodle_download("Ann Lee_4701", "Bo Ray_4702", "Gus New_4709")
ANONYMOUS_DOWNLOAD = dict.fromkeys(["anon_12345_1_hw8.py", "anon_aB3xZ_2_hw8.py"], CARD_SOURCE)
NO_MATCH = "has no student in common"


@pytest.mark.parametrize(
    ("download", "roster", "column", "expected_fragments"),
    [
        (CANVAS_DOWNLOAD, CANVAS_ROSTER, "HW8", ["in Canvas:", "to Points", "late policy"]),
        (MOODLE_DOWNLOAD, MOODLE_ROSTER, "Grade", ["in Moodle:", "more recently", "grade of 0"]),
    ],
    ids=["Canvas", "Moodle"],
)
def test_command_prints_the_next_steps(run_cardkit, download, roster, column, expected_fragments):
    write_inputs(download, roster)
    steps = run_cardkit(*UPLOAD_COMMAND, "--column", column).out.partition("Next steps")[2]
    for fragment in [*expected_fragments, str(GRADES_PATH), "feedback.zip"]:
        assert fragment in steps
    output = run_cardkit(*UPLOAD_COMMAND, "--column", column, "--json", "--force")
    assert json.loads(output.out)
    assert output.err.endswith(steps)


def test_unpickled_gradebook_writes_its_upload(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_inputs(MOODLE_DOWNLOAD, MOODLE_ROSTER)
    gradebook = pickle.loads(pickle.dumps(homework.grade("class.zip", roster="roster.csv")))
    os.remove("roster.csv")
    assert gradebook.needs_you[-1].startswith("Gus New (4709) is not in the roster")
    [message] = gradebook.write_upload("back")
    assert message.startswith("Bo Ray (4702) is omitted")
    with pytest.raises(InvalidValueError, match="is not empty"):
        gradebook.write_upload("back", replace_grades=True)
    assert read_moodle_grades(GRADES_PATH) == {"4701": "7.5"}
    assert gradebook.write_upload("back", overwrite=True, replace_grades=True) == []
    assert read_moodle_grades(GRADES_PATH) == {"4701": "7.5", "4702": "7.5"}


def test_upload_in_the_class_directory_is_not_graded_by_the_next_run(run_cardkit):
    write_files(".", CANVAS_DOWNLOAD | {"roster.csv": CANVAS_ROSTER})
    command = ["grade", ".", *UPLOAD_COMMAND[2:], "--column", "HW8", "--json"]
    first_output = run_cardkit(*command).out
    assert run_cardkit(*command, "--force").out == first_output


@pytest.mark.parametrize(
    ("download", "roster", "flags", "message"),
    [
        (CANVAS_DOWNLOAD, CANVAS_ROSTER, [], "one of 'HW7 (554)', 'HW8 (555)', 'HW80 (556)'"),
        (CANVAS_DOWNLOAD, CANVAS_ROSTER.replace("HW8 ", "Lab "), ["--column", "HW8"], "select"),
        (CANVAS_DOWNLOAD, CANVAS_ROSTER, ["--column", "Current"], "one of 'HW7 (554)'"),
        (CANVAS_DOWNLOAD, CANVAS_ROSTER.replace(",10", ",20"), ["--column", "HW7"], NO_MATCH),
        (CANVAS_DOWNLOAD, MOODLE_ROSTER.replace("4701", "101"), [], NO_MATCH),
        (ANONYMOUS_DOWNLOAD, CANVAS_ROSTER.replace("101", "12345"), ["--column", "HW8"], NO_MATCH),
        ({"ann/hw8.py": CARD_SOURCE}, MOODLE_ROSTER, [], "the submissions have no ids"),
        (MOODLE_DOWNLOAD, MOODLE_ROSTER, ["--csv", "roster.csv", "--force"], "is the roster"),
        (MOODLE_DOWNLOAD, MOODLE_ROSTER, ["--upload", "."], "is not empty"),
        (MOODLE_DOWNLOAD, MOODLE_ROSTER, ["--upload", "class.zip"], "must name a directory"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_invalid_arguments_write_nothing(run_cardkit, download, roster, flags, message):
    write_inputs(download, roster)
    assert message in run_cardkit(*UPLOAD_COMMAND, *flags, status=1).err
    assert sorted(os.listdir()) == ["class.zip", "roster.csv"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--upload", "back"], "pass it as --roster"),
        (["--column", "HW8"], "--column requires --upload"),
        (["--replace-grades"], "--replace-grades requires --upload"),
    ],
)
def test_flag_without_its_prerequisite_is_rejected(run_cardkit, flags, message):
    assert message in run_cardkit("grade", "class.zip", *flags, status=1).err


def test_write_upload_requires_a_roster_and_never_overwrites_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(".", {"class.zip": make_zip(MOODLE_DOWNLOAD), "back/marks.csv": MOODLE_ROSTER})
    with pytest.raises(InvalidValueError, match="pass it to grade"):
        homework.grade("class.zip").write_upload("new")
    with pytest.raises(InvalidValueError, match="is the roster"):
        homework.grade("class.zip", roster=GRADES_PATH).write_upload("back", overwrite=True)
    with pytest.raises(InvalidValueError, match="is the roster"):
        homework.check_upload("back", roster=GRADES_PATH)

"""A download's LMS is detected once, and every name is parsed by that LMS's rule."""

from pathlib import Path

import pytest

from cardkit.homework._lms.file_names import parse_file_names

MOODLE_DIRECTORIES = [f"Fake_{number}_assignsubmission_file" for number in range(5)]
DOWNLOADS = {
    "Canvas, with files named like another LMS's": (
        [
            "ann_11_501_hw8.py",
            "bo_12_502_Cy_13_assignsubmission_file.py",
            "cy_13_503_HW8_cy_attempt_2030-01-31-14-00-01_hw8.py",
        ],
        {("Canvas", "ann", "11"), ("Canvas", "bo", "12"), ("Canvas", "cy", "13")},
    ),
    "Canvas, with a Moodle download in a student's archive": (
        ["ann_11_501_hw8.py", *(f"bo_12_502_a.zip/{name}/hw8.py" for name in MOODLE_DIRECTORIES)],
        {("Canvas", "ann", "11"), ("Canvas", "bo", "12")},
    ),
    "Canvas, with a classmate's ids in a student's archive": (
        ["ann_11_501_hw8.py", "bo_12_502_a.zip/ann_11_501_other.py"],
        {("Canvas", "ann", "11"), ("Canvas", "bo", "12")},
    ),
    "Canvas, in a directory with two numbers in its name": (
        ["cs_1_2_fall/ann_11_501_hw8.py", "cs_1_2_fall/bo_12_502_hw8.py"],
        {("Canvas", "ann", "11"), ("Canvas", "bo", "12")},
    ),
    "Moodle, with files named like Canvas's": (
        ["Ann_1_assignsubmission_file_hw_8_1_a.py", "Bo_2_assignsubmission_file/bo_3_4_hw8.py"],
        {("Moodle", "Ann", "1"), ("Moodle", "Bo", "2")},
    ),
    "Moodle, with a stray file named like Canvas's": (
        ["Ann_1_assignsubmission_file/a.py", "Bo_2_assignsubmission_file/a.py", "key_3_4_a.py"],
        {("Moodle", "Ann", "1"), ("Moodle", "Bo", "2")},
    ),
    "Blackboard, with a file named like Moodle's": (
        [
            "HW8_alee_attempt_2030-01-31-14-00-01_hw8.py",
            "HW8_bray_attempt_2030-01-31-14-00-01_Bo_2_assignsubmission_file.py",
        ],
        {("Blackboard", "alee", "alee"), ("Blackboard", "bray", "bray")},
    ),
    "no LMS": (["ann/hw8.py", "bo/hw8.py"], set()),
}


@pytest.mark.parametrize(("names", "expected_students"), DOWNLOADS.values(), ids=DOWNLOADS)
def test_every_name_is_parsed_by_the_downloads_lms(names, expected_students):
    download = Path("class.zip")
    interpretations = parse_file_names([download / name for name in names], [download], "hw8", ())
    files = [file for candidates in interpretations.values() for file in candidates]
    assert {(file.lms, file.student_name, file.student_id) for file in files} == expected_students

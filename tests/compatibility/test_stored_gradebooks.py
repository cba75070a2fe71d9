"""A gradebook that release 0.4.0 pickled writes its upload by the current rules."""

import lzma
import pickle
import zipfile

import pytest

from tests.helpers import DATA_DIRECTORY

# The position of the objects that release 0.4.0 added, in `write_pickles.make_pickles`.
RELEASE_0_4_INDEX = 6


def load_gradebook(lms_name):
    archive = (DATA_DIRECTORY / "saves/0_4_everything.pickle.xz").read_bytes()
    pickles = pickle.loads(lzma.decompress(archive))
    return pickle.loads(pickles[RELEASE_0_4_INDEX])[lms_name]


def read_upload(directory):
    """Return the lines of marks.csv below its header, and the names in feedback.zip."""
    with zipfile.ZipFile(directory / "feedback.zip") as archive:
        return (directory / "marks.csv").read_text("utf-8").splitlines()[1:], archive.namelist()


@pytest.mark.parametrize(
    ("lms_name", "expected_row", "expected_report"),
    [
        ("canvas", "Ann,101,A,6", "ann_101_9001_hw8.py"),
        ("moodle", "Participant 101,Ann,6", "Ann_101_assignsubmission_file/feedback.txt"),
    ],
)
def test_stored_gradebook_writes_its_upload(tmp_path, lms_name, expected_row, expected_report):
    gradebook = load_gradebook(lms_name)
    assert [(marks.id, marks.score) for marks in gradebook] == [("101", 30), ("102", None)]
    gradebook.write_upload(tmp_path)
    assert read_upload(tmp_path) == ([expected_row], [expected_report])


@pytest.mark.parametrize(
    ("column_index", "cell", "expected_message"),
    [
        (3, "18", "the roster has the grade '18', and the new grade is 6"),
        # Release 0.4.0 accepted this match, since the two names share a word.
        (1, "Ann Oak", "Ann (101) has the id that the roster gives to Ann Oak"),
    ],
)
def test_stored_gradebook_omits_unsafe_grades(tmp_path, column_index, cell, expected_message):
    gradebook = load_gradebook("moodle")
    gradebook._roster_file.rows[1][column_index] = cell
    missing_column_message, message = gradebook.write_upload(tmp_path)
    assert "no column 'Last modified (grade)'" in missing_column_message
    assert expected_message in message
    assert read_upload(tmp_path) == ([], [])

"""Measure how the time to write an upload grows with the size of the class."""

import tempfile
from decimal import Decimal
from pathlib import Path
from unittest import mock

from cardkit import homework
from cardkit.homework import _grader
from tests.benchmarks.timing import compare_timers, format_duration, make_timer
from tests.homework.helpers import make_zip, write_files
from tests.homework.lms.fake_importers import FakeCanvas, FakeMoodle, Participant
from tests.homework.lms.helpers import CARD_SOURCE, run_fake_tests

SMALL_CLASS_SIZE = 300
LARGE_CLASS_SIZE = 3_000
SAMPLE_COUNT = 5
LMS_CLASSES = frozendict(canvas=FakeCanvas, moodle=FakeMoodle)


def make_upload_timer(lms_class, student_count, directory):
    """Return a timer for `write_upload`, on a class in which every student has a new grade."""
    participants = [Participant(10_000 + index, "Ann", "Lee") for index in range(student_count)]
    lms = lms_class(participants, max_grade=Decimal(20))
    download = {lms.get_download_name(participant): CARD_SOURCE for participant in participants}
    write_files(directory, {"class.zip": make_zip(download), "roster.csv": lms.export_roster()})
    with mock.patch.object(_grader, "run_submissions", run_fake_tests):
        gradebook = homework.grade(directory / "class.zip", roster=directory / "roster.csv")
    column = "HW8" if lms_class is FakeCanvas else None

    def write_upload():
        assert gradebook.write_upload(directory / "back", column=column, overwrite=True) == []

    write_upload()
    assert (directory / "back/marks.csv").read_text("utf-8").count("\n") == student_count + 1
    return make_timer(write_upload, run_count=1)


def print_upload_times(is_selected):
    size_ratio = LARGE_CLASS_SIZE // SMALL_CLASS_SIZE
    print(f"CPU time of write_upload; linear growth gives a ratio of {size_ratio}")
    for lms_name, lms_class in LMS_CLASSES.items():
        if not is_selected(lms_name):
            continue
        with tempfile.TemporaryDirectory() as directory:
            measurement = compare_timers(
                make_upload_timer(lms_class, LARGE_CLASS_SIZE, Path(directory, "large")),
                make_upload_timer(lms_class, SMALL_CLASS_SIZE, Path(directory, "small")),
                SAMPLE_COUNT,
            )
        print(
            f"{lms_name}: {format_duration(measurement.reference_seconds)} for "
            f"{SMALL_CLASS_SIZE:,} students, {format_duration(measurement.seconds)} for "
            f"{LARGE_CLASS_SIZE:,}, ratio {measurement.ratio:.1f}"
        )

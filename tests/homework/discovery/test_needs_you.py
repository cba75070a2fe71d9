"""Which scores the teacher is asked to check, and which are withheld."""

import pytest

from cardkit import homework
from cardkit.homework import _grader
from cardkit.homework._assignments import get_assignment
from cardkit.homework._execution.result import ExecutionResult, Status
from tests.homework.discovery.helpers import add_prefix
from tests.homework.helpers import CARD_ONLY, HW8_SOLUTION, make_zip, write_files

HW8 = get_assignment("hw8")
ALL_PASSED = {test.name: "" for test in HW8.tests}
FULL_SCORE = ExecutionResult(Status.GRADED, outputs=ALL_PASSED)


@pytest.fixture
def stub_results(monkeypatch):
    """Return a function that sets the submissions' results, in order, so that no worker runs."""

    def set_results(*results):
        monkeypatch.setattr(_grader, "run_submissions", lambda *args, **kwargs: list(results))

    return set_results


def grade_uploads(files):
    """Grade `files` as the Moodle uploads of one student, Ann."""
    return homework.grade(write_files("class", add_prefix("Ann_1_assignsubmission_file/", files)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("hw8.ipynb", "{}"),
        ("hw8.tar.gz", "data"),
        ("HW8.RAR", "data"),
        ("final.py.txt", HW8_SOLUTION),
        ("final", HW8_SOLUTION),
        ("final.py", HW8_SOLUTION.encode("utf-16")),
        ("final.zip", make_zip({"hw8.py": HW8_SOLUTION})[:-30]),
    ],
    ids=range(7),
)
def test_possible_solution_that_was_not_graded_is_listed(stub_results, name, content):
    stub_results(FULL_SCORE)
    (message,) = grade_uploads({"hw8.py": CARD_ONLY, name: content}).needs_you
    assert message.startswith(f"Ann (1) has 100: {name} could not be ")


def test_other_files_are_noted_but_not_listed(stub_results):
    stub_results(FULL_SCORE)
    other_files = {"README.md": HW8_SOLUTION, "copy.txt": CARD_ONLY, "original.py": HW8.starter}
    gradebook = grade_uploads({"hw8.py": CARD_ONLY} | other_files)
    assert gradebook[0].note == "also submitted: copy.txt, original.py, README.md"
    assert gradebook.needs_you == []


def test_failed_import_is_listed():
    (message,) = grade_uploads({"hw8.py": f"import constants\n{CARD_ONLY}"}).needs_you
    assert message == "Ann (1) has 30: the code failed to import constants"


def test_zero_score_is_listed_with_its_cause():
    write_files("class", {"ann/hw8.py": HW8.starter, "bo/hw8.py": "class Card: ..."})
    assert homework.grade("class").needs_you == [
        "ann has 0: the submission is the unmodified starter",
        "bo has 0: no test passed",
    ]


def test_zero_score_from_the_late_penalty_is_listed(stub_results):
    stub_results(FULL_SCORE)
    write_files(".", {"class/ann_LATE_1_11_hw8.py": CARD_ONLY, "scheme.toml": "late_percent = 100"})
    gradebook = homework.grade("class", scheme="scheme.toml")
    assert gradebook.needs_you == ["ann (1) has 0: the late penalty took every point"]


@pytest.mark.parametrize(("name", "content"), [("hw8.ipynb", "{}"), ("b.py", "class Card(:")])
def test_starter_beside_a_file_that_cannot_be_graded_gets_no_score(name, content):
    gradebook = grade_uploads({"hw8.py": HW8.starter, name: content})
    assert gradebook[0].score is None
    (message,) = gradebook.needs_you
    assert name in message


def test_grader_failure_on_any_submission_withholds_the_score(stub_results):
    stub_results(ExecutionResult(Status.GRADER_FAILED, "the disk is full"), FULL_SCORE)
    gradebook = grade_uploads({"a.py": HW8_SOLUTION, "b.py": CARD_ONLY})
    assert gradebook[0].score is None
    assert gradebook.needs_you == ["Ann (1): the disk is full; other submissions: b.py 100"]


def test_crash_message_starts_the_report_even_with_a_full_score(stub_results):
    message = "The program crashes when it is run."
    stub_results(ExecutionResult(Status.GRADED, outputs=ALL_PASSED, crash_message=message))
    (marks,) = grade_uploads({"hw8.py": HW8_SOLUTION})
    assert marks.score == 100
    assert str(marks).startswith(f"Note: {message}\n")

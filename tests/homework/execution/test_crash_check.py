"""The report says whether the program crashes when the student runs it."""

import pytest

from tests.homework.helpers import CARD_ONLY, HW8_SOLUTION, grade_source

pytestmark = pytest.mark.usefixtures("low_limits")


def add_main_block(source, statement):
    return f"{source}if __name__ == '__main__':\n    {statement}\n"


def test_crash_is_reported_first_even_at_full_score(tmp_path):
    marks = grade_source(tmp_path, add_main_block(HW8_SOLUTION, "raise NotImplementedError"))
    assert marks.score == 100
    assert "the program crashes when you run hw8.py" in str(marks).splitlines()[0]


@pytest.mark.parametrize(
    ("statement", "expected_description"),
    [
        ("play()", ": it raised NameError: name 'play' is not defined"),
        ("random.sorted", ": it raised AttributeError: module 'random' has no attribute 'sorted'"),
        (
            "input('(H)it or (S)tand? '); input('Again? (Y/N) '); 1 / 0",
            " and answer s, n: it raised ZeroDivisionError: division by zero",
        ),
    ],
)
def test_crash_message_names_the_input_error_and_line(tmp_path, statement, expected_description):
    source = add_main_block(CARD_ONLY, statement)
    assert grade_source(tmp_path, source).note == (
        f"the program crashes when you run hw8.py{expected_description} "
        f"(hw8.py, line {source.count('\n')}: {statement})"
    )


@pytest.mark.parametrize(
    "statement",
    [
        "int(input('Your bet? '))",
        "__import__('sys').stdin.readline()[0]",
        "while input('(S)tand? ') != 'stand': pass",
        "while True: pass",
        "exit(1)",
        "open('scores.txt')",
        "import installed_only_at_home",
        "__import__('os').environ['USER']",
        "__import__('termios').tcgetattr(0)",
        "__import__('ctypes').windll.kernel32.SetConsoleOutputCP(65001)",
        "from os import startfile",
        "__import__('sys').stdin.buffer",
        "raise NotImplementedError",
    ],
)
def test_program_that_may_work_for_the_student_is_not_called_crashing(tmp_path, statement):
    marks = grade_source(tmp_path, add_main_block(CARD_ONLY, statement))
    assert (marks.score, marks.note) == (30, "")

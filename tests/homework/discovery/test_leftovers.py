"""A starter or another assignment beside a student's solution is not a submission."""

import pytest

from cardkit import homework
from cardkit.homework._assignments import get_assignment
from tests.helpers import DATA_DIRECTORY
from tests.homework.discovery.helpers import (
    ALL_CLASSES,
    CLASS_FILES,
    add_prefix,
    discover_rows,
    discover_students,
)
from tests.homework.helpers import CARD_ONLY, HW8_SOLUTION, MINI_SOLUTIONS, write_files

STARTER = get_assignment("hw8").starter
MINI_SOLUTION = (MINI_SOLUTIONS / "plain.py").read_text("utf-8")


def list_main_files(*patterns, **options):
    """Return the main file of each submission, relative to the working directory."""
    students, _ = discover_students(*patterns, **options)
    return [
        submission.main_file.display_path.as_posix()
        for student in students
        for submission in student.submissions
    ]


@pytest.mark.parametrize(
    ("assignment_name", "starter", "solution"),
    [
        ("hw8", STARTER, HW8_SOLUTION),
        ("hw8", STARTER.replace("\n", "\r\n") + "# My comment", HW8_SOLUTION),
        ("hw8", (DATA_DIRECTORY / "starters/hw8-0.3.0.txt").read_bytes(), HW8_SOLUTION),
        ("mini", get_assignment("mini").starter, MINI_SOLUTION),
        ("mini", (DATA_DIRECTORY / "starters/mini-0.4.0.txt").read_bytes(), MINI_SOLUTION),
    ],
    ids=["hw8", "hw8 resaved", "hw8 of 0.3.0 and 0.4.0", "mini", "mini of 0.4.0"],
)
def test_starter_of_any_release_is_a_leftover(assignment_name, starter, solution):
    write_files("ann", {f"{assignment_name}.py": starter, "mine.py": solution})
    assert list_main_files("ann", assignment_name=assignment_name) == ["ann/mine.py"]


def test_starter_with_one_method_written_is_a_submission():
    edited_starter = STARTER.replace(" raise NotImplementedError", " self._suit = suit", 1)
    write_files("ann", {"hw8.py": edited_starter, "mine.py": ALL_CLASSES})
    assert list_main_files("ann") == ["ann/hw8.py", "ann/mine.py"]


@pytest.mark.parametrize("pattern", ["class", "class/*"])
def test_cloned_repositories_give_one_row_each_and_no_warnings(pattern):
    repositories = {
        "ann": {"hw8.py": ALL_CLASSES},
        "bo": {"hw8.py": STARTER, "solution.py": ALL_CLASSES},
        "bo-ray": {"hw8.py": STARTER, "src/hw8.py": ALL_CLASSES},
        "cy": {"starter/hw8.py": STARTER, "hw8.py": ALL_CLASSES},
        "di": {"original.py": STARTER, "hw8.py": ALL_CLASSES},
        "ed": {"mini.py": MINI_SOLUTION, "hw8.py": ALL_CLASSES},
        "fay": {"hw8.py": STARTER},
    }
    for name, files in repositories.items():
        template_files = {"README.md": "text", "docs/handout.md": "text", ".git/HEAD": "text"}
        write_files(f"class/{name}", files | template_files)
    assert discover_rows(pattern) == (
        {"ann": (1, 3), "bo": (1, 4), "bo-ray/src": (1, 4), "cy": (1, 4), "di": (1, 4)}
        | {"ed": (1, 4), "fay": (1, 3)},
        [],
    )


@pytest.mark.parametrize("prefix", ["", "monday/"])
def test_starter_named_after_a_student_keeps_its_row_in_a_shared_directory(prefix):
    layout = {"ann.py": STARTER, "bo.py": ALL_CLASSES, "cy.py": ALL_CLASSES}
    write_files("class", add_prefix(prefix, layout) | {"di.py": ALL_CLASSES})
    assert f"class/{prefix}ann.py" in list_main_files("class")


def test_starter_in_the_class_directory_gets_no_row_and_no_warning():
    write_files("class", {"hw8.py": STARTER, "ann.py": ALL_CLASSES, "bo.py": ALL_CLASSES})
    assert discover_rows("class") == ({"ann": (1, 1), "bo": (1, 1)}, [])


def test_solution_in_the_class_directory_does_not_hide_a_students_starter():
    write_files("class", {"hw8.py": ALL_CLASSES, "ann/hw8.py": STARTER, "bo/hw8.py": ALL_CLASSES})
    assert "class/ann/hw8.py" in list_main_files("class")


def test_earlier_upload_of_the_starter_is_a_leftover():
    write_files("class", {"ann_1_11_hw8.py": STARTER, "ann_1_12_hw8-1.py": ALL_CLASSES})
    assert list_main_files("class") == ["class/ann_1_12_hw8-1.py"]


def test_single_student_with_a_solution_that_does_not_compile_gets_no_score():
    write_files("ann", {"hw8.py": STARTER, "mine.py": "class Card(:"})
    (marks,) = homework.grade("ann", single_student=True)
    assert marks.score is None
    assert "does not compile" in marks.note


def test_grading_the_working_directory_beside_a_starter_prints_a_report(run_cardkit):
    write_files(".", {"hw8.py": STARTER, "mine.py": CARD_ONLY, "docs/notes.txt": "text"})
    output = run_cardkit("grade", ".").out
    assert "To fix (1 of" in output
    assert output.endswith("mine.py: 30/100\n")


def test_leftovers_do_not_deprive_a_solution_of_its_imports_or_data():
    solution = f"from hw8 import *\nopen('data.txt')\n{ALL_CLASSES}"
    leftovers = {"hw8.py": STARTER, "mini.py": MINI_SOLUTION}
    write_files("ann", leftovers | {"mine.py": solution, "data.txt": "text"})
    (student,), _ = discover_students("ann")
    (submission,) = student.submissions
    assert [path.name for path in submission.code_files] == ["mine.py", "hw8.py"]
    assert [path.name for path in submission.data_files] == ["data.txt"]


def test_partial_uploads_beside_a_starter_form_one_submission():
    uploads = add_prefix("my_", CLASS_FILES) | {"hw8.py": STARTER}
    write_files("class", add_prefix("Ann_1_assignsubmission_file/", uploads))
    (student,), _ = discover_students("class")
    assert [len(submission.code_files) for submission in student.submissions] == [3]

"""In any layout, each student gets one row, and each file gets an owner or a warning."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.homework.discovery.helpers import (
    ALL_CLASSES,
    CLASS_FILES,
    add_prefix,
    discover_rows,
    discover_students,
    make_files,
)
from tests.homework.helpers import make_zip, write_files


def format_unowned_warnings(*names):
    return [f"{name} has no owner, and was not graded" for name in names]


def format_same_student_warnings(*groups):
    return [f"may belong to one student: {group}" for group in groups]


UNNAMED_SUBMISSION_WARNING = "a submission in the class's root directory does not name its student"

# Each layout has its files, its rows as `discover_rows` returns them, and its warnings.
LAYOUTS = {
    "Canvas": (
        make_files("ann_11_501_hw8.py", "ann_11_502_readme.txt", "di_14_507_Card.java")
        | make_files("bo_12_503_hw8.py", "bo_12_504_hw8-2.py", "bo_LATE_12_1005_hw8-10.py")
        | make_files("marks_15_508_mine.py", "marks_16_509_hw8.py", "fox_17_text.html")
        | make_files("oak_LATE_18_link.html", "team_1_19_510_hw8.py", "team_1_19_511_a.pdf")
        | {
            "cy_13_505_hw8.py": ALL_CLASSES,
            "cy_13_506_hw8-1.zip": make_zip(make_files("hw8/hw8.py")),
        }
        | add_prefix("hand_20_{}_", CLASS_FILES),
        {"ann#11": (1, 2), "bo#12": (3, 3), "cy#13": (2, 2), "di#14": (0, 1), "fox#17": (0, 1)}
        | {"marks#15": (1, 1), "marks#16": (1, 1), "oak#18": (0, 1), "team_1#19": (1, 2)}
        | {"hand#20": (1, 3)},
        [],
    ),
    "Canvas, with an empty resubmission": (
        {"ann_1_11_hw8.py": ALL_CLASSES, "ann_1_12_hw8-1.py": "", "bo_2_13_hw8.py": ALL_CLASSES},
        {"ann#1": (1, 2), "bo#2": (1, 1)},
        [],
    ),
    "Canvas, anonymous": (
        make_files("anon_aB3xZ_91_hw8.py", "anon_aB3xZ_92_a.txt", "LATE_anon_12345_93_hw8.py"),
        {"anon#aB3xZ": (1, 2), "anon#12345": (1, 1)},
        [],
    ),
    "Canvas, with ambiguous names that other names resolve": (
        make_files("ann_101_9001_hw8.py", "team_1_106_9007_hw8.py", "bo_102_9002_8_hw.py"),
        {"ann#101": (1, 1), "team_1#106": (1, 1), "bo#102": (1, 1)},
        [],
    ),
    "Canvas, with one id under two names": (
        make_files("leeann_1_11_hw8.py", "rayann_1_12_hw8.py"),
        {"leeann#1": (1, 1), "rayann#1": (1, 1)},
        ["may be one student, with the id 1: leeann, rayann"],
    ),
    "names that only look like Canvas's": (
        make_files("cs_25_1_ann.py", "cs_25_1_bo.py", "a_2030_10_cy.py", "a_2030_11_di.py")
        | make_files(
            "a_2030_10_15_ed.py", "a_2030_10_16_fay.py", "gus/IMG_1_2_a.png", "gus/hw8.py"
        ),
        dict.fromkeys(["cs_25_1_ann", "cs_25_1_bo", "a_2030_10_cy", "a_2030_11_di"], (1, 1))
        | {"a_2030_10_15_ed": (1, 1), "a_2030_10_16_fay": (1, 1), "gus": (1, 2)},
        [],
    ),
    "Moodle": (
        add_prefix("Zoë Li_7_assignsubmission_file_/", make_files("hw8.py", "hw8 (1).py"))
        | make_files("Zoë Li_7_assignsubmission_onlinetext/onlinetext.html")
        | add_prefix("Di Fox_10_assignsubmission_file_", CLASS_FILES)
        | add_prefix("Default group_assignsubmission_file/", make_files("hw8.py", "old/hw8.py"))
        | {
            "Cy Day_9_assignsubmission_file/cy.zip": make_zip(
                make_files("hw8.py", "__MACOSX/hw8.py")
            )
        },
        {"Zoë Li#7": (2, 3), "Di Fox#10": (1, 3), "Default group": (2, 2), "Cy Day#9": (1, 1)},
        [],
    ),
    "Blackboard": (
        make_files("HW_8_a_lee_attempt_2030-01-31-14-00-01_hw8.py")
        | make_files("HW_8_a_lee_attempt_2030-01-31-14-00-01.txt")
        | make_files("HW_8_a_lee_attempt_2030-02-01-09-00-00_hw8.py")
        | make_files("HW_8_b_lee_attempt_2030-01-31-14-00-01_hw8.py"),
        {"a_lee#a_lee": (2, 3), "b_lee#b_lee": (1, 1)},
        [],
    ),
    "Brightspace": (
        make_files("10002-500001 - Bo Ray - Oct 9, 2030 900 AM/hw8.py", "index.html")
        | {"10002-500001 - Bo Ray - Oct 10, 2030 100 PM/hw8.py": ALL_CLASSES + "# again"}
        | make_files("10003-500001 - Bo Ray - Oct 9, 2030 900 AM/hw8.py"),
        {"Bo Ray#10002": (2, 2), "Bo Ray#10003": (1, 1)},
        format_unowned_warnings("index.html"),
    ),
    "one directory per student": (
        make_files("ann/hw8.py", "ann/old/hw8.py", "bo/blackjack.py", "di/essay.pdf", "cy/a.txt")
        | make_files("cy/src/HW8.py", "cy/.ipynb_checkpoints/hw8.py", "fay/hw8.py", "fay/mine.py")
        | make_files("ed/hw8.py", "ed/pyvenv.cfg", "ed/Lib/card.py")
        | {
            "bo/play.py": "import blackjack",
            "gus/": "",
            "hal.zip": make_zip(make_files("a\\hw8.py")),
        }
        | add_prefix("ivy/", CLASS_FILES),
        {"ann": (1, 1), "ann/old": (1, 1), "bo": (1, 2), "cy/src": (1, 2), "di": (0, 1)}
        | {"ed": (1, 1), "fay/hw8": (1, 1), "fay/mine": (1, 1), "gus": (0, 1), "hal/a": (1, 1)}
        | {"ivy": (1, 3)},
        format_same_student_warnings("ann, ann/old", "fay/hw8, fay/mine"),
    ),
    "similar names": (
        make_files("bo/hw8.py", "bo-ray/hw8.py", "bo_2/hw8.py"),
        {"bo": (1, 1), "bo-ray": (1, 1), "bo_2": (1, 1)},
        [],
    ),
    "a zip beside its extracted copy": (
        make_files("ann/hw8.py", "bo/hw8.py") | {"ann.zip": make_zip(make_files("hw8.py"))},
        {"ann": (1, 1), "ann.zip": (1, 1), "bo": (1, 1)},
        format_same_student_warnings("ann, ann.zip"),
    ),
    "other files anywhere in a student's directory": (
        make_files("ann/src/hw8.py", "ann/docs/README.md", "bo/hw8.py", "bo/old/hw8.py")
        | make_files("bo/README.md", "bo/old/README.md", "cy/hw8.py", "cy/v2.py", "cy/README.md"),
        {"ann/src": (1, 2), "bo": (1, 2), "bo/old": (1, 2), "cy/hw8": (1, 2), "cy/v2": (1, 1)},
        format_same_student_warnings("bo, bo/old", "cy/hw8, cy/v2"),
    ),
    "sections": (
        make_files("mon/ann/hw8.py", "mon/bo/hw8.py", "tue/ann/hw8.py", "tue/di/a.pdf"),
        {"mon/ann": (1, 1), "mon/bo": (1, 1), "tue/ann": (1, 1)},
        format_unowned_warnings("tue/di/a.pdf") + format_same_student_warnings("mon/ann, mon/bo"),
    ),
    "one file per student": (
        make_files("Amy Marks.py", "Amy New.py", "amy_marks_hw8.py", "hw8-11.py", "hw8-12.py")
        | make_files("Card.py", "Hand.py", "ann.py", "ann (1).py", "cy.tar.gz")
        | {"di.py": "from ann import *"},
        dict.fromkeys(["Amy Marks", "Amy New", "amy_marks_hw8", "hw8-11", "hw8-12"], (1, 1))
        | dict.fromkeys(["Card", "Hand", "ann", "ann (1)"], (1, 1)),
        [*format_unowned_warnings("cy.tar.gz", "di.py"), UNNAMED_SUBMISSION_WARNING],
    ),
    "file names that identify no student": (
        make_files("hw8.py", "hw8 (1).py", "bo/hw8.py"),
        {"hw8": (1, 1), "hw8 (1)": (1, 1), "bo": (1, 1)},
        [UNNAMED_SUBMISSION_WARNING],
    ),
    "a class in a subdirectory": (
        make_files("CS 101/ann/hw8.py", "CS 101/bo/a.pdf"),
        {"ann": (1, 1), "bo": (0, 1)},
        [],
    ),
    "one student": (
        make_files("hw8.py", "notes.txt", "pictures/a.png")
        | {"test_it.py": "from hw8 import Card"},
        {"class": (1, 4)},
        [],
    ),
    "a class with one student": (make_files("ann/blackjack.py"), {"ann": (1, 1)}, []),
}


@pytest.mark.parametrize(("layout", "expected", "warnings"), LAYOUTS.values(), ids=LAYOUTS)
def test_layout_gives_expected_rows_as_directory_and_as_zip(layout, expected, warnings):
    assert discover_rows(write_files("class", layout)) == (expected, warnings)
    Path("class.zip").write_bytes(make_zip(layout))
    assert discover_rows("class.zip") == (expected, warnings)


def test_ambiguous_canvas_name_warns_unless_roster_resolves_it():
    write_files("class", make_files("team_1_106_9007_hw8.py"))
    rows, (warning,) = discover_rows("class")
    assert list(rows) == ["team_1_106_9007_hw8"]
    assert "may be from team (1) or team_1 (106)" in warning
    assert discover_rows("class", roster_ids={"106"}) == ({"team_1#106": (1, 1)}, [])


def test_downloads_merge_rows_by_id_but_not_by_name():
    write_files("a", make_files("ann_1_11_hw8.py", "bo/hw8.py", "cy/hw8.py", "di/a.pdf"))
    write_files(
        "b", make_files("ann_1_11_hw8.py", "ann_LATE_1_12_hw8-1.py", "bo/hw8.py", "ed/hw8.py")
    )
    unidentified_rows = dict.fromkeys(["a/bo", "a/cy", "b/bo", "b/ed"], (1, 1)) | {"a/di": (0, 1)}
    assert discover_rows("a", "b") == (
        {"ann#1": (2, 3)} | unidentified_rows,
        format_same_student_warnings("a/bo, b/bo"),
    )


@pytest.mark.parametrize(
    "list_paths", [lambda: sorted(Path("class").iterdir()), lambda: ["class/*"]]
)
def test_input_paths_each_get_a_row(list_paths):
    write_files(
        "class", make_files("ann/hw8.py", "bo/a.pdf", "cy.txt", "di_1_2_hw8.py", "di_1_3_hw8-1.py")
    )
    expected = {"ann": (1, 1), "bo": (0, 1), "cy.txt": (0, 1), "di#1": (2, 2)}
    assert discover_rows(*list_paths(), "class/ann/hw8.py") == (expected, [])


def test_input_file_includes_only_its_own_submission():
    write_files(
        "ann", CLASS_FILES | make_files("all.py", "other.py") | {"run.py": "from all import *"}
    )
    assert discover_rows("ann/hand.py") == ({"ann": (1, 3)}, [])
    assert discover_rows("ann/run.py") == ({"ann": (1, 2)}, [])
    assert discover_rows("ann/other.py") == ({"other": (1, 1)}, [])


def test_existing_path_with_brackets_is_not_a_wildcard():
    write_files("class", make_files("[a].py", "a.py"))
    assert list(discover_rows("class/[a].py")[0]) == ["[a]"]


# Each formats a file's path from a student's name and id, and from a unique file id.
LMS_PATH_FORMATS = [
    "{name}_{id}_{file_id}_{file}",
    "{name}_LATE_{id}_{file_id}_{file}",
    "anon_aB{id}_{file_id}_{file}",
    "{name}_{id}_assignsubmission_file/{file}",
    "{name}_{id}_assignsubmission_file_/{file}",
    "{name}_{id}_assignsubmission_file_{file}",
    "HW8_{name}{id}_attempt_2030-01-31-14-00-01_{file}",
    "{id}-500001 - {name} - Oct 9, 2030 900 AM/{file}",
]
MANUAL_PATH_FORMATS = [
    "{name} {id}/{file}",
    "mon/{name}-{id}/{file}",
    "{name} ({id}) {file}",
    "{id}/old/{file}",
]
STUDENT_NAMES = [
    "ann",
    "Amy Marks",
    "hand",
    "Card",
    "o_neil",
    "team_1",
    "José",
    "李",
    "=1+1",
    "old",
    "a.b",
]
SOURCE_NAMES = [
    "hw8.py",
    "hw8 (1).py",
    "hw8-1.py",
    "hw8_final.py",
    "8_hw.py",
    "2030_10_a.py",
    "Marks.py",
]
OTHER_FILE_NAMES = ["notes.txt", "hw8.ipynb", "1_2_3.png", "hw8.tar.gz"]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    st.sampled_from(LMS_PATH_FORMATS + MANUAL_PATH_FORMATS),
    st.lists(
        st.tuples(
            st.sampled_from(STUDENT_NAMES),
            st.sets(st.sampled_from(SOURCE_NAMES + OTHER_FILE_NAMES), min_size=1),
        ),
        min_size=2,
        max_size=5,
    ),
)
def test_each_submission_has_one_row_and_each_file_has_an_owner_or_a_warning(path_format, roster):
    layout = {}
    for student_id, (name, file_names) in enumerate(roster, 101):
        for file in sorted(file_names):
            path = path_format.format(
                name=name, id=student_id, file_id=9001 + len(layout), file=file
            )
            layout[path] = f"{ALL_CLASSES * (file in SOURCE_NAMES)}# {student_id} {len(layout)}"
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "class.zip").write_bytes(make_zip(layout))
        students, warnings = discover_students(Path(directory, "class.zip"))

    graded_sources = [
        submission.main_file.source for student in students for submission in student.submissions
    ]
    assert sorted(graded_sources) == sorted(text for text in layout.values() if ALL_CLASSES in text)
    for student in students:
        assert len({file.data.split()[-2] for file in student.files}) == 1
        assert len(student.submissions) <= 1 or (student.id and path_format in LMS_PATH_FORMATS)
    if path_format in LMS_PATH_FORMATS and not warnings:
        assert len(students) == len(roster)
    owned_contents = {file.data.decode() for student in students for file in student.files}
    for path, text in layout.items():
        unowned_message = f"{Path(path).name} has no owner"
        assert text in owned_contents or any(unowned_message in warning for warning in warnings)


@pytest.mark.parametrize("prefix", ["ann_11_{}_", "Ann_11_assignsubmission_file/"])
@pytest.mark.parametrize("card_file_name", ["Card (1).py", "my_card.py"])
def test_partial_files_of_one_student_form_one_submission(prefix, card_file_name):
    partial_files = {
        card_file_name: CLASS_FILES["Card.py"],
        "hand.py": CLASS_FILES["hand.py"],
        "Deck.py": CLASS_FILES["Deck.py"],
    }
    write_files("class", add_prefix(prefix, partial_files))
    ((submission,),) = [student.submissions for student in discover_students("class")[0]]
    assert len(submission.code_files) == 3


@pytest.mark.parametrize("prefix", ["ann_11_{}_", "Ann_11_assignsubmission_file/"])
def test_numbered_copy_of_one_file_forms_a_second_submission(prefix):
    write_files("class", add_prefix(prefix, CLASS_FILES | {"Card (1).py": "class Card: 'fixed'"}))
    (student,), _ = discover_students("class")
    assert [len(submission.code_files) for submission in student.submissions] == [3, 3]


def test_partial_files_without_an_id_produce_a_warning():
    write_files(
        "class", {f"ann_{name}": text for name, text in CLASS_FILES.items()} | make_files("bo.py")
    )
    assert discover_rows("class")[1] == [
        "have different classes, and may be parts of one submission: ann_Card, ann_Deck, ann_hand"
    ]


@pytest.mark.parametrize("directories", [("", ""), ("ann/", "bo/")])
def test_single_id_with_several_submissions_warns_unless_in_roster(directories):
    write_files(
        "class",
        make_files(f"{directories[0]}cs_101_1234_ann.py", f"{directories[1]}cs_101_5678_bo.py"),
    )
    (warning,) = discover_rows("class")[1]
    assert all(fragment in warning for fragment in ("but may not be", "1234_ann.py", "5678_bo.py"))
    assert discover_rows("class", roster_ids=["101"])[1] == []

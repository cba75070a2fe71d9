"""A roster reads the same however it was saved, or is rejected with the cause."""

import csv
import io
import os
import tracemalloc
from decimal import Decimal
from pathlib import Path

import pytest

from cardkit import ParseError, homework
from tests.homework.lms.fake_importers import format_csv, read_canvas_grades
from tests.homework.lms.helpers import (
    CANVAS_ROSTER,
    CARD_SOURCE,
    GRADES_PATH,
    MOODLE_ROSTER,
    UPLOAD_COMMAND,
    make_moodle_download,
    read_sample_roster,
    write_inputs,
)

CANVAS_DOWNLOAD = dict.fromkeys(
    ["leeann_101_1_hw8.py", "oakdi_104_2_hw8.py", "pymed_105_3_hw8.py"], CARD_SOURCE
)
MOODLE_DOWNLOAD = make_moodle_download("Ann Lee_4701", "Bo Ray_4702", "Di Oak_4704")
GERMAN_ROSTER = read_sample_roster("moodle_german")


def parse_csv(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def resave_csv(text, delimiter=",", convert_cell=str):
    return format_csv([map(convert_cell, row) for row in parse_csv(text)], delimiter)


def sort_rows(text):
    header, *rows = parse_csv(text)
    return format_csv([header, *sorted(rows, key=lambda row: row[1] or "~")], ",")


def swap_separators(cell):
    return cell.translate(str.maketrans(".,", ",.")) if cell[:1].isdigit() else cell


RESAVE_FUNCTIONS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16 with tabs": lambda text: resave_csv(text, "\t").encode("utf-16"),
    "semicolons": lambda text: resave_csv(text, ";"),
    "sep line": lambda text: "sep=;\n" + resave_csv(text, ";"),
    "title rows": lambda text: "Grades, CS 101, Fall\nHomework 8,,,\n\n" + text,
    "empty rows and columns": lambda text: format_csv(
        [[], *(["", *row, "", ""] for row in parse_csv(text)), ["", ""]], ","
    ),
    "spaces around cells": lambda text: resave_csv(text, ",", " {} ".format),
    "no trailing zeros": lambda text: resave_csv(text, ",", lambda cell: cell.removesuffix(".00")),
    "sorted": sort_rows,
    "140 KB cell": lambda text: text.replace("S002", "a" * 140_000).replace("Kept", "a" * 140_000),
}


@pytest.mark.parametrize("resave_roster", RESAVE_FUNCTIONS.values(), ids=RESAVE_FUNCTIONS)
@pytest.mark.parametrize(
    ("download", "roster", "column", "expected_row"),
    [
        (CANVAS_DOWNLOAD, CANVAS_ROSTER, "HW8", ["Lee, Ann", "101", "Sec A", "3.75"]),
        (MOODLE_DOWNLOAD, MOODLE_ROSTER, "Grade", ["Participant 4701", "Ann Lee", "7.5", "-"]),
    ],
    ids=["Canvas", "Moodle"],
)
def test_resaved_roster_gives_the_same_upload(
    run_upload, resave_roster, download, roster, column, expected_row
):
    field_size_limit = csv.field_size_limit()
    run_upload(download, resave_roster(roster), "--column", column)
    assert parse_csv(GRADES_PATH.read_text("utf-8"))[1:] == [expected_row]
    assert csv.field_size_limit() == field_size_limit


@pytest.mark.parametrize("delimiter", ";,")
@pytest.mark.parametrize(
    ("column", "expected"), [("HW8", {"555": Decimal("3.75")}), ("HW80", {"556": 300})]
)
def test_canvas_upload_uses_the_exports_decimal_comma(run_upload, delimiter, column, expected):
    roster = resave_csv(CANVAS_ROSTER, delimiter, swap_separators)
    run_upload(CANVAS_DOWNLOAD, roster, "--column", column)
    grades = read_canvas_grades(GRADES_PATH, decimal_separator=",")
    assert {number: grades_by_id["101"] for number, grades_by_id in grades.items()} == expected


def test_canvas_names_may_be_in_two_columns(run_upload):
    roster = "LastName,FirstName,ID,Section,HW8 (555)\nPunkte,,,,20\nLee,Ann,101,A,\n"
    run_upload(CANVAS_DOWNLOAD, roster)
    assert GRADES_PATH.read_text("utf-8").splitlines()[1:] == ['"Lee, Ann",101,A,6']


INVALID_ROSTERS = {
    "neither Canvas's": "name,mark\nann,3\n",
    "expected a header": MOODLE_ROSTER.partition("\n")[2],
    "nor Moodle's": "",
    "save it as UTF-8": CANVAS_ROSTER.encode("cp1252"),
    "line 9 is not valid CSV": CANVAS_ROSTER.replace('Fay"', "Fay"),
    "column 10 has no title, but the row for 'Ray, Bo' has 'x'": CANVAS_ROSTER.replace(
        "Sec A,EX,,,", "Sec A,EX,,,,x"
    ),
    "'Ray, Bo' repeats the id 101": CANVAS_ROSTER.replace(",102,", ",101,"),
    "'Average' must have a student's numeric id, got ''": CANVAS_ROSTER + "Average,,,,,,8.50\n",
    "has no 'Points Possible' row": "Student,ID,Section,HW8 (555)\nAnn,101,A,\n",
    "has no assignment's column": "Student,ID,Section,HW8\nAnn,101,A,\n",
    "has '1.250' as the maximum": CANVAS_ROSTER.replace("12.50", "1.250"),
    "below a billion": CANVAS_ROSTER.replace("12.50", str(10**30)),
    "'HW8 (555)' is worth 0 points": CANVAS_ROSTER.replace("12.50", '"0,0"'),
    "has 'Pass' as the maximum": MOODLE_ROSTER.replace("25.00", "Pass"),
    "set the assignment's grade type to points": GERMAN_ROSTER.replace('"10,00"', "Bestanden"),
    "'Teilnehmer/in4701' has 'n/a'": GERMAN_ROSTER.replace('"10,00"', "n/a", 1)
    + GERMAN_ROSTER.splitlines()[-1].replace("4702", "4703"),
    "'Participant 4701' has the maximum grade 20.00": MOODLE_ROSTER.replace("25.00", "20.00", 1),
    "columns 7, 8, 9 all hold times": GERMAN_ROSTER.replace("Gut", "-").replace(",\n", ",-\n"),
    "limit of 10,000 rows": MOODLE_ROSTER + "a\n" * 9996,
    "limit of 1,000 columns": "Student,ID" + ",a" * 999 + "\nAnn,1\n",
}


@pytest.mark.parametrize(("message", "roster"), INVALID_ROSTERS.items(), ids=INVALID_ROSTERS)
def test_invalid_roster_is_rejected_before_grading(run_cardkit, message, roster):
    write_inputs({}, roster)
    flags = ["--column", "HW8"] if "HW7" in str(roster) else []
    assert message in run_cardkit(*UPLOAD_COMMAND, *flags, status=1).err
    assert sorted(os.listdir()) == ["class.zip", "roster.csv"]


def test_oversized_roster_is_rejected_before_its_rows_are_padded(tmp_path):
    roster_path = Path(tmp_path, "roster.csv")
    roster_path.write_text("Student,ID" + ",a" * 30_000 + "\n" + "a,1\n" * 30_000)
    tracemalloc.start()
    try:
        with pytest.raises(ParseError, match="limit of 1,000 columns"):
            homework.check_upload(tmp_path, roster=roster_path)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes < 20_000_000

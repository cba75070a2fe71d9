"""Reading directories and zips: encodings, limits, and names that cannot be written to disk."""

import io
import os
import warnings
import zipfile
from pathlib import Path

import pytest

from cardkit import InvalidValueError, homework
from cardkit.homework._discovery import files as file_reading
from tests.homework.discovery.helpers import (
    ALL_CLASSES,
    add_prefix,
    discover_read_errors,
    discover_rows,
    discover_students,
    make_files,
)
from tests.homework.helpers import CARD_ONLY, make_zip, write_files

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires symbolic links")


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_member_names_decode_without_the_utf_8_flag(encoding):
    name = "José".encode(encoding)
    data = make_zip(make_files("?" * len(name) + "/hw8.py", "bo/hw8.py"))
    Path("class.zip").write_bytes(data.replace(b"?" * len(name), name))
    assert list(discover_rows("class.zip")[0]) == ["bo", "José"]


def make_encrypted_zip():
    data = bytearray(make_zip(make_files("hw8.py")))
    data[data.index(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


def make_nested_zip(depth):
    return make_zip({"a.zip": make_nested_zip(depth - 1)} if depth > 1 else make_files("hw8.py"))


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(file_reading, "_MAX_ARCHIVE_BYTES", 2**20)
    monkeypatch.setattr(file_reading, "_MAX_DOWNLOAD_BYTES", 2**21)


INVALID_ZIPS = {
    "not a zip": make_zip(make_files("hw8.py"))[:-30],
    "it is encrypted": make_encrypted_zip(),
    "Bad CRC": make_zip(make_files("hw8.py"), zipfile.ZIP_STORED).replace(b"Hand", b"Hund"),
    "is over the limit of 1 MiB": make_zip({"hw8.py": " " * (2**20 + 1)}),
    "it is too large": make_zip(make_files(*(f"{index}.py" for index in range(200)))),
    "is past the limit of 4 nested zips": make_nested_zip(5),
}


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("message", INVALID_ZIPS)
def test_invalid_zip_affects_only_its_student(message):
    layout = {"ann.zip": INVALID_ZIPS[message], "bo.zip": make_nested_zip(3)}
    Path("class.zip").write_bytes(make_zip(layout))
    assert discover_rows("class.zip") == ({"ann": (0, 1), "bo/a/a": (1, 1)}, [])
    assert message in discover_read_errors("class.zip")["ann"]
    write_files(".", layout)
    with pytest.raises(InvalidValueError, match=message):
        homework.grade("ann.zip")


@pytest.mark.usefixtures("small_limits")
def test_nested_zips_share_the_enclosing_size_limit():
    inner_zip = make_zip({"a.txt": " " * 600_000})
    write_files(
        "class",
        {
            "ann/hw8.py": ALL_CLASSES,
            "ann/a.zip": make_zip({"1.zip": inner_zip, "2.zip": inner_zip}),
        },
    )
    assert discover_read_errors("class")["ann"].count("too large") == 1


@pytest.mark.usefixtures("small_limits")
@pytest.mark.parametrize("ignored_name", [".git", "lib"])
def test_ignored_members_do_not_count_against_the_size_limit(ignored_name):
    ignored_files = make_files(
        "pyvenv.cfg", *(f"{ignored_name}/{index}.py" for index in range(200))
    )
    Path("ann.zip").write_bytes(make_zip(ignored_files | make_files("hw8.py")))
    assert discover_rows("ann.zip") == ({"ann": (1, 1)}, [])


def test_unsafe_member_names_are_graded_and_leave_no_files(tmp_path, monkeypatch):
    temp_directory = tmp_path / "a" / "b" / "temp_directory"
    temp_directory.mkdir(parents=True)
    monkeypatch.setattr("tempfile.tempdir", str(temp_directory))
    names = ["../../../up.py", "..\\..\\back.py", str(tmp_path / "root.py"), "NUL.py", "hw8.py"]
    names += ["hw8.py", "x" * 300 + ".py", "a/" * 5000 + "deep.py"]
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive, warnings.catch_warnings(action="ignore"):
        for name in names:
            archive.writestr(name, "class Card: ...")
    Path("ann.zip").write_bytes(data.getvalue())
    assert [marks.score for marks in homework.grade("ann.zip")] == [0] * len(names)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["ann.zip"]


@posix_only
def test_symlinks_are_followed_only_at_the_top_level(tmp_path):
    write_files("elsewhere", make_files("hw8.py"))
    Path("class").mkdir()
    Path("class/ann").symlink_to(tmp_path / "elsewhere")
    Path("class/ann/loop").symlink_to(tmp_path / "class")
    assert discover_read_errors("class") == {"ann": "is a link, which was not followed"}


@posix_only
def test_symlink_loops_do_not_duplicate_students(tmp_path):
    write_files("class", make_files("ann/hw8.py"))
    Path("class/again").symlink_to(tmp_path / "class")
    Path("class/loop").symlink_to("loop")
    rows, warnings = discover_rows("class")
    assert rows == {"ann": (1, 1)}
    assert [warning.split()[0] for warning in warnings] == ["again", "loop"]


def test_deeply_nested_directories_are_not_read():
    write_files("class", make_files("ann/hw8.py", "ann/" + "a/" * 40 + "hw8.py"))
    assert discover_read_errors("class") == {"ann": "is past the limit of 30 nested directories"}


def test_paths_that_conflict_in_the_sandbox_do_not_affect_scores():
    source = CARD_ONLY + 'DATA_PATHS = "data/", "a?", "a*"\n'
    long_directory = "/".join(["d" * 190] * 25)
    other_names_by_student = {
        "file and directory": ["data/a", "data/a/b"],
        "equal when sanitized": ["a?/b", "a*", "data/c?", "data/c*/d"],
        "long path": [f"data/{long_directory}/a", "data/" + "é" * 30_000],
    }
    layout = {}
    for student, other_names in other_names_by_student.items():
        layout |= add_prefix(f"{student}/", {"hw8.py": source} | make_files(*other_names))
    Path("class.zip").write_bytes(make_zip(layout))
    scores = {marks.student: marks.score for marks in homework.grade("class.zip")}
    assert scores == dict.fromkeys(other_names_by_student, 30)


def test_entry_files_with_equal_sanitized_names_are_both_graded():
    Path("ann.zip").write_bytes(make_zip({"a*.py": CARD_ONLY, "a?.py": "class Hand: ..."}))
    (marks,) = homework.grade("ann.zip", single_student=True)
    assert marks.score == 30
    assert "There is no class Hand" not in str(marks)


def test_student_with_too_many_python_files_gets_no_score():
    copies = make_files(*(f"hw8 ({index}).py" for index in range(201)))
    layout = add_prefix("Ann_1_assignsubmission_file/", copies)
    write_files("class", layout | {"Bo_2_assignsubmission_file/hw8.py": CARD_ONLY})
    ann, bo = homework.grade("class")
    assert (ann.score, bo.score) == (None, 30)
    assert ann.note.startswith("has 201 Python files, which is over the limit of 200")


UNDECODABLE_SOURCES = {
    "UTF-16": CARD_ONLY.encode("utf-16"),
    "undeclared Windows-1252": f"{CARD_ONLY}# café".encode("cp1252"),
    "unknown codec": f"# coding: none\n{CARD_ONLY}".encode(),
    "binary codec": f"# coding: zlib\n{CARD_ONLY}".encode(),
    "quadratic codec": f"# coding: punycode\n{CARD_ONLY}-".encode(),
}


@pytest.mark.parametrize("data", UNDECODABLE_SOURCES.values(), ids=UNDECODABLE_SOURCES)
def test_undecodable_source_gets_no_score_and_a_report_with_the_cause(data):
    write_files(".", {"hw8.py": data})
    (marks,) = homework.grade("hw8.py")
    assert marks.score is None
    assert marks.note.startswith("hw8.py could not be decoded by Python (")
    assert "save it as UTF-8" in str(marks)
    with pytest.raises(InvalidValueError, match="save it as UTF-8"):
        homework.StudentGame("hw8.py")


def test_undecodable_file_in_a_class_directory_gets_a_row():
    write_files("class", {"ann.py": UNDECODABLE_SOURCES["UTF-16"], "bo.py": ALL_CLASSES})
    assert discover_rows("class") == ({"ann": (0, 1), "bo": (1, 1)}, [])


def test_undecodable_import_prevents_grading():
    layout = {"hw8.py": f"import names\n{CARD_ONLY}", "names.py": UNDECODABLE_SOURCES["UTF-16"]}
    (marks,) = homework.grade(write_files("ann", layout))
    assert marks.score is None
    assert "names.py could not be decoded" in marks.note


@pytest.mark.parametrize(
    ("header", "encoding"), [("", "utf-8-sig"), ("# coding: cp1252", "cp1252")]
)
def test_source_decodes_by_its_bom_or_coding_declaration(header, encoding):
    source = f"{header}\nimport café\n{ALL_CLASSES}"
    write_files("ann", {"hw8.py": source.replace("\n", "\r\n").encode(encoding), "café.py": ""})
    (student,), _ = discover_students("ann")
    assert [file.source for file in student.submissions[0].code_files.values()] == [source, ""]

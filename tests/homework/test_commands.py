"""`cardkit starter` and `cardkit grade`, and the Gradescope example that calls the second."""

import csv
import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from cardkit import InvalidValueError
from cardkit.homework import Gradebook, LineMarks, Marks
from tests.helpers import CARDKIT_COMMAND, PROJECT_ROOT, run_python
from tests.homework.helpers import (
    CARD_ONLY,
    HW8_SOLUTIONS,
    edit_source,
    find_line_number,
    make_zip,
    write_files,
    write_submission,
)

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires POSIX")


def test_starter_passes_mypy_and_scores_zero(run_cardkit):
    assert "cardkit grade hw8.py" in run_cardkit("starter").out
    report = run_cardkit("grade", "hw8.py").out
    source = Path("hw8.py").read_text("utf-8")
    hand_source = source[source.index("class Hand") :]
    line_number = (
        find_line_number(source, "class Hand") + find_line_number(hand_source, "raise") - 1
    )
    assert f"Hand.__init__ is not written yet.\n    In hw8.py, line {line_number}: raise" in report
    assert report.endswith("hw8.py: 0/100\n")
    mypy_command = [sys.executable, "-m", "mypy", "--strict", "hw8.py", HW8_SOLUTIONS / "plain.py"]
    assert subprocess.run(mypy_command, capture_output=True, text=True).stdout.startswith("Success")


def test_starter_rejects_existing_and_invalid_paths(run_cardkit):
    Path("mine.py").write_text("my work")
    assert "'mine.py' already exists" in run_cardkit("starter", "mine.py", status=1).err
    assert "must end in .py" in run_cardkit("starter", "mine", status=1).err
    assert "No such file" in run_cardkit("starter", "nowhere/hw8.py", status=1).err
    assert (os.listdir(), Path("mine.py").read_text("utf-8")) == (["mine.py"], "my work")


def test_starter_on_a_full_disk_leaves_no_file(run_cardkit, monkeypatch):
    def raise_disk_full(file_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", raise_disk_full)
        assert "'hw8.py': No space left on device" in run_cardkit("starter", status=1).err
    assert os.listdir() == []
    assert "Wrote hw8.py" in run_cardkit("starter").out


def test_grade_writes_table_csv_and_reports_for_a_class(run_cardkit):
    files = {"a/work/hw8.py": CARD_ONLY, "b/hw8.py": "class Card(:", "c/": "", "d.ipynb": "{}"}
    Path("class.zip").write_bytes(make_zip(files | {"a/notes.txt": ""}))
    output = run_cardkit("grade", "class.zip", "--csv", "marks.csv", "--feedback", "out/reports")
    path_a, path_b, path_c, _ = (str(Path("class.zip", name)) for name in files)
    missing_note = "no Python file with the classes"
    *rows, syntax_error_line, missing_line, unowned_line = output.out.splitlines()
    assert rows == [
        "  Card/30  Hand/40  Deck/30  Total  Student",
        "       30        0        0     30  a/work",
        "        -        -        -      -  b",
        "        -        -        -      -  c",
        "",
        "1 of 3 graded, mean 30.0",
        "",
        "Needs you:",
    ]
    assert syntax_error_line.startswith("  b: does not compile")
    assert (missing_line, unowned_line) == (
        f"  c: {missing_note}",
        "  d.ipynb has no owner, and was not graded",
    )
    assert not output.err
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(*row[:4], *row[26:]) for row in csv.reader(file)]
    assert rows == [
        ("submission", "score", "max_score", "Card.__init__", "student", "note", "id"),
        (path_a, "30", "100", "3", "a/work", "also submitted: notes.txt", ""),
        (path_b, "", "100", "", "b", syntax_error_line.removeprefix("  b: "), ""),
        (path_c, "", "100", "", "c", missing_note, ""),
    ]
    reports = {path.name: path.read_text("utf-8") for path in Path("out/reports").iterdir()}
    assert sorted(reports) == ["a_work.txt", "b.txt", "c.txt"]
    assert reports["a_work.txt"].endswith(f"{path_a}: 30/100\n")
    assert "line 1: class Card(:" in reports["b.txt"]
    assert missing_note in reports["c.txt"]


def test_highest_scoring_submission_counts(run_cardkit):
    no_methods = "class Card: ..."
    on_time = {"ann_1_11_hw8.py": no_methods, "ann_1_12_hw8_final.py": CARD_ONLY}
    late = {"ann_LATE_1_13_hw8-1.py": "class Card(:", "ann_2_14_hw8.py": no_methods}
    write_files(".", {"a.zip": make_zip(on_time), "b.zip": make_zip(late)})
    output = run_cardkit("grade", "a.zip", "b.zip", "--json", "--feedback", "out")
    ann, other = json.loads(output.out)
    assert [(row["student"], row["id"], row["score"]) for row in (ann, other)] == [
        ("ann (1)", "1", 30),
        ("ann (2)", "2", 0),
    ]
    assert ann["note"].endswith("hw8_final.py; other submissions: a.zip/ann_1_11_hw8.py 0")
    assert "ann (1) has 30: b.zip/ann_LATE_1_13_hw8-1.py does not compile" in output.err
    assert sorted(os.listdir("out")) == ["ann (1).txt", "ann (2).txt"]


def test_second_run_requires_force_and_does_not_grade_earlier_output(run_cardkit):
    write_files(".", {"ann/hw8.py": "class Card: ...", "bo/hw8.py": "class Card: ..."})
    run_cardkit("grade", ".", "--csv", "results.csv", "--feedback", "out")
    first_csv = Path("results.csv").read_bytes()
    with open("out/ann.txt", "a", encoding="utf-8") as report:
        report.write("See me.")
    assert "already exists" in run_cardkit("grade", ".", "--csv", "results.csv", status=1).err
    assert (
        "--force"
        in run_cardkit("grade", ".", "--csv", "new.csv", "--feedback", "out", status=1).err
    )
    assert not Path("new.csv").exists()
    assert Path("out/ann.txt").read_text("utf-8").endswith("See me.")
    output = run_cardkit("grade", ".", "--csv", "results.csv", "--feedback", "out", "--force")
    assert "out has no owner" in output.out
    assert Path("results.csv").read_bytes() == first_csv


def make_gradebook(*students):
    tests = (LineMarks("Card.__init__", 0, 3, "not written"),)
    return Gradebook(Marks("hw8.py", 0, 100, tests, student, f"={student}") for student in students)


def test_reports_have_safe_unique_names_and_require_overwrite(tmp_path):
    students = ["../up", "a\\b:c", "CON", "Ann", "ANN", "ann (4)", "\x1b[2J", "é" * 300, ".."]
    for overwrite in (False, True):
        make_gradebook(*students).write_feedback(tmp_path / "reports", overwrite=overwrite)
    assert os.listdir(tmp_path) == ["reports"]
    names = os.listdir(tmp_path / "reports")
    assert len({name.casefold() for name in names}) == len(students)
    assert {"_up.txt", "a_b_c.txt", "_CON.txt", "Ann.txt", "_x1b[2J.txt"} < set(names)
    with pytest.raises(InvalidValueError, match="is not empty"):
        make_gradebook("bo").write_feedback(tmp_path)
    with pytest.raises(InvalidValueError, match="already exists"):
        make_gradebook("bo").write_csv(tmp_path / "reports" / "Ann.txt")


def test_empty_gradebook_has_only_headings(tmp_path):
    make_gradebook().write_csv(tmp_path / "marks.csv")
    assert len((tmp_path / "marks.csv").read_text("utf-8").splitlines()) == 1
    assert str(make_gradebook()) == "  Total  Student"


def test_report_name_escapes_characters_outside_the_file_system_encoding(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "getfilesystemencoding", lambda: "ascii")
    make_gradebook("Zoë").write_feedback(tmp_path)
    assert os.listdir(tmp_path) == ["Zo_xeb.txt"]


def test_csv_escapes_formulas_in_name_and_note(tmp_path):
    make_gradebook("@ann").write_csv(tmp_path / "marks.csv")
    assert (tmp_path / "marks.csv").read_text("utf-8").endswith(""""'@ann","'=@ann",""\n""")


@posix_only
def test_output_escapes_control_characters_in_names_and_messages(run_cardkit):
    names = {"=1+1": "'=1+1", 'é, "x"': 'é, "x"', "a\x1b[2J\nb": r"a\x1b[2J\nb"}
    paths = [
        str(write_submission(Path(name), r"class Card: raise ValueError('\x1b[2J\udcff')"))
        for name in names
    ]
    assert "\x1b" not in run_cardkit("grade", *paths, "--csv", "marks.csv").out
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        assert [row[0] for row in csv.reader(file)][1:] == [
            f"{name}/hw8.py" for name in names.values()
        ]
    assert r"ValueError: \x1b[2J\udcff" in run_cardkit("grade", paths[0]).out


def test_json_output_has_the_documented_keys(run_cardkit):
    write_submission(Path("ann"), edit_source("return 1\n", "return 11\n", source=CARD_ONLY))
    (marks,) = json.loads(run_cardkit("grade", "ann", "--json").out)
    assert list(marks) == ["submission", "score", "max_score", "tests", "student", "note", "id"]
    tests = marks.pop("tests")
    assert list(marks.values()) == [str(Path("ann/hw8.py")), 24, 100, "ann", "", ""]
    assert tests[0] == {"name": "Card.__init__", "score": 3, "max_score": 3, "output": ""}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a", "nowhere"], "'nowhere': No such file"),
        (["empty"], "there is no Python file with the classes in 'empty'"),
        (["*.nothing"], "'*.nothing': "),
        (["a", "--feedback", "a/hw8.py"], "must name a directory, but 'a/hw8.py' is a file"),
        (["a", "--feedback", "a/hw8.py/out"], "'a/hw8.py/out': Not a directory"),
        (["a", "--csv", "a/hw8.py"], "--csv must end in .csv"),
        (
            ["a", "--csv", "nowhere/marks.csv"],
            "the directory of 'nowhere/marks.csv' does not exist",
        ),
    ],
)
def test_invalid_arguments_are_rejected_with_the_cause(run_cardkit, arguments, message):
    write_files(".", {"a/hw8.py": "", "b/hw8.py": "", "empty/": ""})
    output = run_cardkit("grade", *arguments, status=1)
    assert message in output.err
    assert not output.out


@posix_only
@pytest.mark.parametrize("flag", ["--csv", "--feedback", "--scheme", "--roster"])
def test_symlink_loop_is_rejected_with_the_cause(run_cardkit, flag):
    write_submission(Path(), CARD_ONLY)
    Path("loop.csv").symlink_to("loop.csv")
    output = run_cardkit("grade", "hw8.py", flag, "loop.csv", status=1)
    assert f"'loop.csv': {os.strerror(errno.ELOOP)}" in output.err


@posix_only
def test_progress_bar_is_shown_on_a_terminal(tmp_path):
    controller_fd, terminal_fd = os.openpty()
    paths = [write_submission(tmp_path / name, "class Card: ...") for name in "ab"]
    subprocess.run(
        [*CARDKIT_COMMAND, "grade", *paths], stdout=subprocess.PIPE, stderr=terminal_fd, check=True
    )
    terminal_output = os.read(controller_fd, 4096).decode()
    os.close(controller_fd)
    os.close(terminal_fd)
    assert f"[{'#' * 10:20}] 1/2" in terminal_output
    assert f"[{'#' * 20}] 2/2" in terminal_output


def test_importing_the_cli_does_not_import_the_grader():
    assert (
        run_python("import sys, cardkit.cli; print('cardkit.homework' in sys.modules)") == "False\n"
    )


def test_importing_the_interfaces_does_not_import_the_grader():
    code = "import sys, cardkit.homework; print('cardkit.homework._grader' in sys.modules)"
    assert run_python(code) == "False\n"


def test_homework_imports_without_the_resource_module():
    # Pyodide has no resource module.
    assert not run_python("import sys; sys.modules['resource'] = None; import cardkit.homework")


@posix_only
@pytest.mark.parametrize("has_submission", [True, False])
def test_gradescope_script_writes_results(tmp_path, has_submission):
    for directory_name in ("source", "submission", "results"):
        (tmp_path / directory_name).mkdir()
    if has_submission:
        write_files(
            tmp_path / "submission",
            {"hw8_ann.py": CARD_ONLY + "1 / 0", "hw8.py": "class Card: ...", "notes.txt": ""},
        )
    (tmp_path / "results" / "results.json").write_text("from an earlier run")
    # The current environment replaces the one that setup.sh creates.
    (tmp_path / "venv").symlink_to(sys.prefix)
    script = PROJECT_ROOT / "docs" / "examples" / "gradescope" / "run_autograder"
    subprocess.run([script], env=os.environ | {"AUTOGRADER": str(tmp_path)}, check=True)
    results = json.loads((tmp_path / "results" / "results.json").read_text("utf-8"))
    if has_submission:
        assert results["score"] == sum(test["score"] for test in results["tests"]) == 30
        assert "statement failed" in results["output"]
    else:
        assert results["score"] == 0
        assert "no Python file with the classes" in results["output"]
    assert results["output_format"] == "text"

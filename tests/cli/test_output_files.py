"""Every flag that writes a file, and the function that they share."""

import os
import re
import shutil
import signal
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

import pytest

from cardkit import InvalidValueError
from cardkit.cli import _COMMANDS, main
from cardkit.cli._output_files import check_output_directory, prepare_output_file
from tests.helpers import DATA_DIRECTORY

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires POSIX files and signals")


CANVAS_ROSTER = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW8 (501)
    Points Possible,,,,,100.00
"Lee, Ann",101,S001,alee,Sec A,
"""
INPUT_NAMES = {"submissions", "roster.csv"}


@dataclass(frozen=True)
class OutputFlag:
    """A command line that ends with a flag that writes a file, and the file that it writes."""

    command_line: str
    # The flag's value, followed by a file name if that value is a directory.
    output_path: str
    expected_content: bytes
    requires_force: bool = True

    @property
    def arguments(self):
        return [*self.command_line.split(), Path(self.output_path).parts[0]]

    @property
    def is_directory(self):
        return "/" in self.output_path


OUTPUT_FLAGS = [
    OutputFlag("chart --rules SP1 --output", "chart.csv", b"hard 16"),
    OutputFlag("chart --rules SP1 --indices i18 --output", "card.svg", b"<svg"),
    OutputFlag("indices --rules SP1 --output", "indices.txt", b"insure 3"),
    OutputFlag("simulate --rules SP1 --rounds 9 --plot", "plot.svg", b"<svg"),
    OutputFlag("grade submissions --csv", "scores.csv", b"max_score"),
    OutputFlag("grade submissions --feedback", "reports/leeann (101).txt", b"100"),
    OutputFlag("grade submissions --roster roster.csv --upload", "upload/marks.csv", b"Lee, Ann"),
    OutputFlag("grade submissions --gradescope", "results.json", b"score", requires_force=False),
]


def parametrize_flags(predicate=lambda flag: True):
    flags = list(filter(predicate, OUTPUT_FLAGS))
    return pytest.mark.parametrize("flag", flags, ids=[flag.output_path for flag in flags])


@pytest.fixture(autouse=True)
def use_temp_working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def existing_output(flag):
    """Write the inputs of `grade`, and a file at the flag's output path. Return that path."""
    Path("roster.csv").write_text(CANVAS_ROSTER)
    Path("submissions").mkdir()
    shutil.copy(DATA_DIRECTORY / "solutions/hw8/plain.py", "submissions/leeann_101_9001_hw8.py")
    path = Path(flag.output_path)
    path.parent.mkdir(exist_ok=True)
    path.write_text("original")
    return path


@pytest.fixture
def forbid_computation():
    """Fail the test if a command starts to compute odds or to grade."""
    error = AssertionError("the computation started")
    with (
        mock.patch("cardkit.odds.Odds.__init__", side_effect=error),
        mock.patch("cardkit.cli._grade.grade", side_effect=error),
    ):
        yield


@parametrize_flags(lambda flag: flag.requires_force)
@pytest.mark.usefixtures("forbid_computation")
def test_existing_output_is_rejected_before_any_computation(run_command, flag, existing_output):
    problem = "is not empty" if flag.is_directory else "already exists"
    *_, flag_name, flag_value = flag.arguments
    assert run_command(*flag.arguments, status=1) == (
        f"cardkit: error: {flag_name}: '{flag_value}' {problem}; "
        "choose another path, or add --force to overwrite\n"
    )
    assert existing_output.read_text() == "original"


@parametrize_flags()
def test_existing_output_is_overwritten_when_allowed(run_command, flag, existing_output):
    run_command(*flag.arguments, *(["--force"] if flag.requires_force else []))
    assert flag.expected_content in existing_output.read_bytes()
    assert set(os.listdir()) - INPUT_NAMES == {flag.arguments[-1]}


def make_read_only_file(path):
    path.touch(0o444)
    return path


def make_directory(path):
    path.mkdir()
    return path


def make_symlink_loop(path):
    path.symlink_to(path)
    return path


@parametrize_flags(lambda flag: not flag.is_directory)
@pytest.mark.usefixtures("forbid_computation")
@pytest.mark.parametrize(
    ("make_path", "message"),
    [
        (make_read_only_file, "is read-only"),
        (make_directory, "is a directory"),
        (lambda path: "missing" / path, "does not exist"),
        pytest.param(make_symlink_loop, "symbolic links", marks=posix_only),
    ],
)
def test_unwritable_path_is_rejected_even_with_force(run_command, flag, make_path, message):
    path = make_path(Path(flag.output_path))
    assert message in run_command(*flag.command_line.split(), path, "--force", status=1)


@pytest.mark.parametrize("command", _COMMANDS)
def test_output_flag_table_covers_every_flag_that_takes_a_path(capsys, command):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    path_flags = set(re.findall(r"(--[\w-]+) (?:FILE|DIR)", capsys.readouterr().out))
    tested_flags = {flag.arguments[-2] for flag in OUTPUT_FLAGS if flag.arguments[0] == command}
    input_flags = {"--chart", "--classes", "--scheme", "--roster"}
    # --save resumes an existing file; test_table.py covers it.
    assert path_flags - input_flags - {"--save"} == tested_flags


def test_error_names_the_only_allowed_suffix():
    with pytest.raises(InvalidValueError, match=r"--csv must end in \.csv, got 'a\.txt'"):
        prepare_output_file("--csv", Path("a.txt"), overwrite=False, suffixes=[".csv"])


def test_file_created_after_validation_is_not_overwritten():
    output_file = prepare_output_file("--output", Path("a.csv"), overwrite=False)
    output_file.path.write_text("original")
    with pytest.raises(InvalidValueError, match="was created while the command was running"):
        output_file.write_bytes(b"new")
    assert output_file.path.read_text() == "original"


@pytest.mark.parametrize("original_files", [{}, {"a.csv": "original"}])
@pytest.mark.parametrize(
    ("interrupt_write", "exception_type"),
    [
        (OSError("the disk is full"), OSError),
        (KeyboardInterrupt, KeyboardInterrupt),
        (lambda _: signal.raise_signal(signal.SIGTERM), SystemExit),
    ],
    ids=["full disk", "SIGINT", "SIGTERM"],
)
def test_interrupted_write_leaves_the_directory_unchanged(
    original_files, interrupt_write, exception_type
):
    for name, text in original_files.items():
        Path(name).write_text(text)
    output_file = prepare_output_file("--output", Path("a.csv"), overwrite=bool(original_files))
    with mock.patch("os.fsync", side_effect=interrupt_write), pytest.raises(exception_type):
        output_file.write_bytes(b"new")
    assert {path.name: path.read_text() for path in Path().iterdir()} == original_files
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


@posix_only
def test_dangling_symlink_is_written_through():
    Path("link.csv").symlink_to("target.csv")
    prepare_output_file("--output", Path("link.csv"), overwrite=False).write_bytes(b"new")
    assert Path("target.csv").read_bytes() == b"new"
    assert Path("link.csv").is_symlink()


@posix_only
def test_pipe_is_written_without_force():
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        prepare_output_file("--output", Path("pipe"), overwrite=False).write_bytes(b"new")
        assert reader.read() == b"new"


def test_output_directory_must_be_missing_or_empty_without_force():
    directory = Path("reports")
    check_output_directory("--feedback", directory, overwrite=False)
    directory.mkdir()
    check_output_directory("--feedback", directory, overwrite=False)
    (directory / "ann.txt").touch()
    check_output_directory("--feedback", directory, overwrite=True)
    with pytest.raises(InvalidValueError, match="'reports' is not empty"):
        check_output_directory("--feedback", directory, overwrite=False)
    with pytest.raises(InvalidValueError, match="must name a directory"):
        check_output_directory("--feedback", directory / "ann.txt", overwrite=True)

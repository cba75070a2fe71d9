"""`cardkit play`, with cardkit's own classes."""

import os
import re
import signal
import subprocess

import pytest

from cardkit import __version__
from cardkit.cli import main
from tests.helpers import CARDKIT_COMMAND, load_json, make_environment, run_cardkit

TRANSCRIPTS = load_json("transcripts.json")["runs"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="requires signals and terminals")


def assert_matches_transcript(run_command, transcript, *flags):
    output = run_command("play", *flags, stdin_text="\n".join(transcript["keys"]) + "\n")
    # A terminal echoes each answer, and a pipe does not.
    assert output == re.sub(r"(?<=tand\? ).\n", "", transcript["screen"])


def start_cardkit(*arguments, stdout=subprocess.PIPE):
    return subprocess.Popen(
        [*CARDKIT_COMMAND, *arguments],
        env=make_environment(),
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.PIPE,
    )


@pytest.mark.parametrize("transcript", TRANSCRIPTS)
def test_cards_flag_reproduces_the_transcript(run_command, transcript):
    assert_matches_transcript(run_command, transcript, "--cards", transcript["cards"])


@pytest.mark.parametrize(
    "transcript", [transcript for transcript in TRANSCRIPTS if transcript["java_seed"]]
)
def test_java_seed_reproduces_the_transcript(run_command, transcript):
    assert_matches_transcript(run_command, transcript, "--java-seed", transcript["java_seed"])


def test_default_command_is_play(run_command):
    assert run_command(stdin_text="s\n").startswith("Player: [")
    expected_output = run_command("play", "--seed", 4, stdin_text="s\n")
    assert run_command("--seed", 4, stdin_text="s\n") == expected_output


def test_help_lists_play():
    assert "play" in run_cardkit("--help").stdout


def test_version_flag_prints_the_version():
    assert run_cardkit("--version").stdout == f"cardkit {__version__}\n"


@pytest.mark.parametrize(
    ("flags", "encoding"), [(["--ascii"], "utf-8"), ([], "cp1252"), ([], "cp850")]
)
def test_suits_are_letters_with_ascii_flag_or_legacy_encoding(flags, encoding):
    process = run_cardkit("--java-seed", 1837, *flags, stdin_text="s\n", PYTHONIOENCODING=encoding)
    assert process.stdout.startswith("Player: [DA, H10], House: [HQ, ?]\n")
    assert process.stdout.isascii()


def test_hw8_offers_another_round_and_prints_a_tally(run_command):
    flags = ["--variant", "hw8", "--cards", "As 2d Ks 3d", "--seed", 1]
    output = run_command(*flags, stdin_text="?\ny\nn\nn\n")
    assert output.count("Play again? (y/n) ") == 3
    assert output.count("face-down card") == 2
    tally = re.search(r"Wins: (\d), Losses: (\d), Ties: (\d)\n$", output)
    outcome_counts = [output.count(text) for text in ("you won!", "house won.", "Tie!")]
    assert [int(count) for count in tally.groups()] == outcome_counts
    assert sum(outcome_counts) == 2


@pytest.mark.parametrize(
    ("flags", "expected_message"),
    [
        (["--cards", "As 11h"], "'11h' at character 4: no such rank"),
        (["--cards", "As As"], "A of Spades twice"),
        (["--seed", "-1"], "seed must be from 0"),
    ],
)
def test_invalid_flag_value_is_reported(run_command, flags, expected_message):
    assert expected_message in run_command(*flags, status=1)


@pytest.mark.parametrize(
    ("arguments", "expected_message"),
    [(["--seed", "1", "--java-seed", "1"], "not allowed with"), (["plya"], "invalid choice")],
)
def test_usage_error_is_reported(capsys, arguments, expected_message):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert expected_message in capsys.readouterr().err


@pytest.mark.parametrize("stdin_text", ["", "\udcff\udcfe\n"])
def test_end_of_input_exits_without_an_error(stdin_text):
    process = run_cardkit(stdin_text=stdin_text)
    assert (process.returncode, process.stderr) == (0, "")


@posix_only
@pytest.mark.parametrize("command", ["play", "table"])
def test_sigint_exits_without_a_traceback(command):
    # A test run in the background ignores SIGINT, and a child process would inherit that.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with start_cardkit(command) as process:
        signal.signal(signal.SIGINT, previous_handler)
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=30)[1] == b""
        assert process.returncode == 130


@posix_only
@pytest.mark.parametrize("command", ["play", "table"])
def test_broken_pipe_exits_without_a_traceback(command):
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    with start_cardkit(command, stdout=write_fd) as process:
        os.close(write_fd)
        assert process.communicate(b"s\n")[1] == b""
        assert process.returncode == 141


@posix_only
@pytest.mark.parametrize(("variables", "is_colored"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_terminal_output_is_colored_unless_no_color_is_set(variables, is_colored):
    master_fd, terminal_fd = os.openpty()
    subprocess.run(
        [*CARDKIT_COMMAND, "--java-seed", "1837"],
        input=b"s\n",
        stdout=terminal_fd,
        env=make_environment(**variables),
        check=True,
    )
    output = os.read(master_fd, 4096).decode()
    os.close(master_fd)
    os.close(terminal_fd)
    assert "♢A" in output
    assert ("\x1b[31m♢A\x1b[0m" in output) == ("\x1b" in output) == is_colored


@pytest.mark.parametrize(
    ("variant", "stdin_text", "expected_suffix"),
    [
        ("mini", " Q ", "]\n(H)it or (S)tand? "),
        ("hw8", "quit", "]\nHit? (y/n) Wins: 0, Losses: 0, Ties: 0\n"),
        ("hw8", "n\nq", "!\nPlay again? (y/n) Wins: 1, Losses: 0, Ties: 0\n"),
    ],
)
def test_q_quits_the_game(run_command, variant, stdin_text, expected_suffix):
    flags = ["--variant", variant, "--cards", "Ks 9d Qs 8d"]
    assert run_command("play", *flags, stdin_text=stdin_text).endswith(expected_suffix)

import os
import signal
import stat
import subprocess
from contextlib import contextmanager
from subprocess import PIPE
from unittest import mock

import pytest

from cardkit.casino import Table
from tests.helpers import CARDKIT_COMMAND, make_environment, make_table, run_cardkit

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires POSIX signals")


@pytest.fixture
def save_path(tmp_path):
    return tmp_path / "game.json"


@pytest.fixture
def play_table(run_command, save_path):
    """Resume a save of `table` with the comma-separated `answers`, and return the output."""

    def play_table(table, answers, status=0):
        save_path.write_text(table.to_json())
        stdin_text = answers.replace(",", "\n")
        return run_command("table", "--save", save_path, stdin_text=stdin_text, status=status)

    return play_table


@contextmanager
def start_table_process(save_path):
    """Yield a `cardkit table` process, once it has locked and written `save_path`."""
    command = [*CARDKIT_COMMAND, "table", "--save", str(save_path)]
    environment = make_environment(PYTHONUNBUFFERED="1")
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, env=environment) as process:
        process.stdout.readline()
        yield process


def test_split_round_reprompts_invalid_input_and_shows_each_hand(play_table):
    output = play_table(make_table("8s 7d 8h Td 3s 9c Kc"), "0,ten,500,5,x,p,D,stand,q")
    assert output.count("Sorry") == 3
    assert "  Dealer  7♦ 🂠 (7)\n  You     8♠ 8♥ (16), stake 5\n" in output
    assert output.count("(s)tand, (h)it, (d)ouble, s(p)lit: ") == 2
    assert "> Hand 2  8♥ K♣ (18), stake 5\n(s)tand, (h)it, (d)ouble: " in output
    assert "This round: +15\n\nBankroll 115. Bet [5]: " in output
    assert "Rounds played: 1. Net: +15. Bankroll: 115." in output


def test_insurance_and_surrender_are_shown_with_letters_in_a_legacy_encoding(save_path):
    save_path.write_text(make_table("Ts Ad 6s 9d", "LS").to_json())
    result = run_cardkit(
        "table", "--save", save_path, stdin_text="\ny\nr\nq", PYTHONIOENCODING="cp850"
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert "Dealer  DA ? (soft 11)" in result.stdout
    assert "Insurance: -5" in result.stdout
    assert "Net: -10. Bankroll: 90." in result.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_save_resumes_in_mid_round(play_table, run_command, save_path, encoding):
    assert "A round is still in play." in play_table(make_table("2s 7d 8h Td Ks"), "10,h")
    save_path.write_text(save_path.read_text("utf-8"), encoding=encoding)
    output = run_command("table", "--save", save_path, stdin_text="s\n")
    assert "2♠ 8♥ K♠ (20), stake 10, win" in output
    assert Table.from_json(save_path.read_text("utf-8")).bankroll("ann") == 110
    assert list(save_path.parent.iterdir()) == [save_path]


def test_bankroll_flag_refills_a_save_with_no_chips(play_table, run_command, save_path):
    assert "out of chips" in play_table(make_table("Ts Td 8s 9d", bankroll=7), ",s")
    output = run_command("table", "--save", save_path, "--bankroll", 30, stdin_text="")
    assert "Bankroll 30. Bet" in output


def test_new_game_uses_its_flags_and_writes_a_private_save(run_command, save_path):
    flags = ["table", "--rules", "2d h17", "--bankroll", "55.5", "--seed", 3]
    output = run_command(*flags, stdin_text="\n")
    assert output.startswith("Rules: 2D H17")
    assert "Bankroll 55.5. Bet [10]: " in output
    assert run_command(*flags, "--save", save_path, stdin_text="\n").startswith(output)
    assert os.name != "posix" or stat.S_IMODE(save_path.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (b"", [], "which is unchanged: invalid save"),
        (make_table().to_json()[:-9].encode(), [], "not JSON"),
        (b"\x89PNG\x00\xff", [], "not text in a supported encoding"),
        (make_table(players="ab").to_json().encode(), [], "2 players"),
        (make_table().to_json().encode(), ["--rules", "1D"], "different rules"),
    ],
    ids=["empty", "truncated", "binary", "two players", "different rules"],
)
def test_unusable_save_is_rejected_and_unchanged(run_command, save_path, content, flags, message):
    save_path.write_bytes(content)
    assert message in run_command("table", "--save", save_path, *flags, stdin_text="10\n", status=1)
    assert save_path.read_bytes() == content


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rules", "9D"], "decks must be"),
        (["--bankroll", "lots"], "bankroll must be a number"),
        (["--count", "hi-lo"], "require --coach"),
        (["--coach", "--count", "zen", "--indices", "i18"], "do not fit Zen"),
        (["--bankroll", "0"], "above zero"),
        (["--save", "missing/game.json"], "game.json' does not exist"),
        (["--save", "."], "is a directory"),
        (["--save", ""], "is a directory"),
        (["--save", "/"], "is a directory"),
    ],
)
def test_table_rejects_invalid_flags_before_any_output(run_command, flags, message):
    output = run_command("table", *flags, status=1)
    assert output.startswith("cardkit: error: ")
    assert message in output


def test_early_surrender_and_charlie_are_shown(play_table):
    table = make_table("Ts Kd 6s Ad 2s Td 3s Kd 2h 4s 5s", "ES 5CC")
    output = play_table(table, ",y,,n,h,h,h")
    assert "before the dealer peeks? (n)o, su(r)render: " in output
    assert "This round: -5" in output
    assert "(16), stake 10, win (5-card Charlie)\nThis round: +10" in output


def test_shuffle_is_announced_before_the_bet(play_table):
    output = play_table(make_table("Ts Td 9s 9d", "0%"), ",s")
    assert "The dealer shuffles the shoe.\nBankroll 100. Bet" in output


def test_save_is_locked_until_its_process_dies(run_command, save_path):
    with start_table_process(save_path) as process:
        original_content = save_path.read_bytes()
        output = run_command("table", "--save", save_path, stdin_text="10\n", status=1)
        process.kill()
    assert save_path.read_bytes() == original_content
    assert "another cardkit process is using this file" in output
    run_command("table", "--save", save_path, stdin_text="")
    assert list(save_path.parent.iterdir()) == [save_path]


@posix_only
def test_sigterm_at_a_prompt_removes_the_lock_file(save_path):
    with start_table_process(save_path) as process:
        process.terminate()
        assert process.wait(timeout=30) == 128 + signal.SIGTERM
    assert list(save_path.parent.iterdir()) == [save_path]


@posix_only
@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGHUP"])
def test_signal_during_a_save_keeps_the_move_and_removes_temp_files(
    play_table, save_path, request, signal_name
):
    signal_number = signal.Signals[signal_name]
    # The tests may be running under nohup, which ignores SIGHUP.
    previous_handler = signal.signal(signal_number, signal.SIG_DFL)
    request.addfinalizer(lambda: signal.signal(signal_number, previous_handler))

    def raise_signal_in_third_save(_descriptor):
        if fsync.call_count == 3:
            signal.raise_signal(signal_number)

    with (
        mock.patch("os.fsync", side_effect=raise_signal_in_third_save) as fsync,
        pytest.raises(SystemExit, match=str(128 + signal_number)),
    ):
        play_table(make_table("Ts 9d Th 8c"), "10,s")
    assert Table.from_json(save_path.read_text()).bankroll("ann") == 110
    assert list(save_path.parent.iterdir()) == [save_path]


@pytest.mark.parametrize("is_written", [False, True])
def test_move_is_kept_if_its_save_is_interrupted(play_table, save_path, monkeypatch, is_written):
    pending_interrupts = [KeyboardInterrupt]

    def write_and_interrupt_once(path, data, private):
        is_interrupted = Table.from_json(data.decode()).net("ann") and pending_interrupts
        if is_written or not is_interrupted:
            path.write_bytes(data)
        if is_interrupted:
            raise pending_interrupts.pop()

    monkeypatch.setattr("cardkit.cli._table.write_atomically", write_and_interrupt_once)
    output = play_table(make_table("Ts 9d Th 8c"), "10,s", status=130)
    assert "played: 1. Net: +10. Bankroll: 110." in output
    assert Table.from_json(save_path.read_text()).bankroll("ann") == 110


def test_summary_is_omitted_if_a_win_cannot_be_saved(play_table, monkeypatch):
    def write_unless_won(path, data, private):
        if Table.from_json(data.decode()).net("ann"):
            raise OSError("the disk is full")

    monkeypatch.setattr("cardkit.cli._table.write_atomically", write_unless_won)
    output = play_table(make_table("Ts 9d Th 8c"), "10,s", status=1)
    assert output.endswith("error: the disk is full\n")
    assert "Net" not in output


@pytest.mark.parametrize(("rules", "expected_net"), [("", "-5"), ("ENHC", "0")])
def test_summary_net_excludes_unsettled_stakes(play_table, rules, expected_net):
    output = play_table(make_table("8s Ad 8h 6d 2c", rules), "10,y,p")
    assert f"Net: {expected_net}. Bankroll: 75. A round" in output


def test_saved_chip_size_sets_the_default_bet(play_table):
    output = play_table(make_table("As 9d Ks 8c", chip=25), "10,,")
    assert "Bet [25]: Sorry, a bet must be a multiple of the chip size 25, got 10." in output
    assert "Net: +25." in output

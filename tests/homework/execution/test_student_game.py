"""`cardkit play --classes`, and `StudentGame`."""

import io
import os
import re
import sys

import pytest

from cardkit import InvalidValueError, parse_cards
from cardkit.cli import main
from cardkit.homework import StudentGame
from tests.homework.helpers import (
    HW8_SOLUTION,
    HW8_SOLUTIONS,
    MINI_SOLUTIONS,
    edit_source,
    write_files,
    write_submission,
)


@pytest.fixture
def run_play(capsys, monkeypatch):
    """Return a function that runs `cardkit play`, which must read every answer, for its output."""

    def run_command(*flags, answers, status=0):
        stdin_text = "".join(f"{answer}\n" for answer in answers)
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin_text))
        assert main(["play", *map(str, flags)]) == status
        assert not sys.stdin.read()
        return "".join(capsys.readouterr())

    return run_command


@pytest.fixture
def play_in_process(monkeypatch):
    """Return a function that plays one round of `StudentGame`, always standing, for its output."""
    # Loading a student's file changes the import system.
    monkeypatch.setattr(sys, "path", sys.path.copy())
    monkeypatch.setattr(sys, "meta_path", sys.meta_path.copy())
    monkeypatch.setitem(sys.modules, "hw8", None)

    def play_round(path, cards=""):
        lines = []
        StudentGame(
            path, cards=parse_cards(cards), ask=lambda _: "n", tell=lines.append
        ).play_game()
        return "\n".join(lines)

    return play_round


@pytest.mark.parametrize("style", ["plain", "compact"])
@pytest.mark.parametrize(
    ("cards", "answers"), [("Ks 2d 5s Qh 9c", "yn"), ("As 2d Ks 3d", "n"), ("As 6d 7s Td Kc", "nn")]
)
def test_correct_classes_match_the_reference_game(run_play, style, cards, answers):
    output = run_play("--classes", HW8_SOLUTIONS / f"{style}.py", "--cards", cards, answers=answers)
    assert output == run_play("--variant", "hw8", "--cards", cards, answers=answers)


@pytest.mark.parametrize(
    ("change", "cards", "expected_text"),
    [
        (["random.shuffle(self.cards)", "pass"], "", "Player: [2 of Spades, 2 of Clubs]"),
        (["self.hard_score > 21", "True"], "", "Your hand's a bust"),
        (["return self.soft_score if", "return 21  #"], "", "you won!"),
        (["cards[1]", "cards[0]"], "2s 3s 4s 5s", "[3 of Spades, face-down card]"),
        (['", ".join', '" & ".join'], "", " & "),
    ],
)
def test_game_uses_the_students_classes(play_in_process, tmp_path, change, cards, expected_text):
    path = write_submission(tmp_path, edit_source(*change))
    assert expected_text in play_in_process(path, cards)


def test_control_characters_from_the_submission_are_escaped(run_play, tmp_path):
    source = edit_source(
        *['", ".join', r'"\x1b[2J".join'],
        *["return self.hard_score > 21", r"raise OSError('\x1b[2J')  # " + "\x1b"],
    )
    path = write_submission(tmp_path, "print('\\x1b[2J')\n" + source)
    output = run_play("--classes", path, answers="", status=1)
    assert "\x1b" not in output
    assert r"raised OSError: \x1b[2J" in output


def test_submission_can_print_and_read_input(run_play, tmp_path):
    preamble = "print('Name', end=''); print('Hello,', input('? '))\n"
    path = write_submission(tmp_path, preamble + HW8_SOLUTION)
    output = run_play("--classes", path, "--seed", 1, answers=["ann", "q"])
    assert output.startswith("Name? Hello, ann\n")


@pytest.mark.usefixtures("real_startup")
def test_submission_cannot_change_the_teachers_files(
    run_play, tmp_path, temp_directory, monkeypatch
):
    monkeypatch.chdir(write_files(tmp_path, {"marks.csv": "ann,100"}))
    marks_path = tmp_path / "marks.csv"
    relative_write = "open('marks.csv', 'w').close()\n"
    exit_handler = f"__import__('atexit').register(open, {str(marks_path)!r}, 'w')\n"
    path = write_submission(tmp_path, HW8_SOLUTION + relative_write + exit_handler)
    assert "Player: [" in run_play("--classes", path, answers="q")

    write_submission(tmp_path, f"{HW8_SOLUTION}open({str(marks_path)!r}, 'w')")
    assert "may use only its own files" in run_play("--classes", path, answers="", status=1)
    assert marks_path.read_text("utf-8") == "ann,100"
    assert os.listdir(temp_directory) == []


@pytest.mark.usefixtures("low_limits")
@pytest.mark.parametrize(
    ("statement", "expected_message"),
    [
        ("__import__('os')._exit(0)", "the program ended abruptly"),
        ("for n in range(99): open(f'log{n}', 'w')", "it wrote more than 1 MiB of files"),
        ("def f(:", "line 3: def f(:"),
    ],
)
def test_submission_that_stops_the_worker_is_reported(
    run_play, tmp_path, statement, expected_message
):
    path = write_submission(tmp_path, edit_source("import random", statement))
    assert expected_message in run_play("--classes", path, answers="", status=1)


def test_cards_are_stacked_on_a_deck_whose_top_is_last(play_in_process, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    output = play_in_process(HW8_SOLUTIONS / "longhand.py", "As 2d Ks 3d")
    assert "Player: [A of Spades, K of Spades], House: [2 of Diamonds, 3 of Diamonds]" in output


def test_extra_attributes_and_separate_files_do_not_change_the_game(run_play, tmp_path):
    source = edit_source(
        *["self._value = value", "self._value = value; self.rank = 14"],
        *["self.cards = []", "self.cards = []; self.is_blackjack = True"],
    )
    imports, card_class, hand_class, deck_class = source.split("\nclass ")
    files = {
        "Card.py": f"{imports}\nclass {card_class}",
        "Hand.py": f"{imports}\nclass {hand_class}",
        "Deck.py": f"from Card import *\nclass {deck_class}",
    }
    write_files(tmp_path, files)
    flags = ["--cards", "5s Td 6s 9d"]
    output = run_play("--classes", tmp_path / "Hand.py", *flags, answers="nn")
    assert output == run_play("--variant", "hw8", *flags, answers="nn")


def test_only_the_first_round_is_stacked(run_play):
    flags = ["--classes", HW8_SOLUTIONS / "plain.py", "--seed", 1, "--cards", "As 2d Ks 3d"]
    assert run_play(*flags, answers="yq").count("[A of Spades, K of Spades]") == 2


def test_seed_repeats_the_students_shuffles(run_play):
    first_output, repeated_output, other_output = (
        run_play("--classes", HW8_SOLUTIONS / "plain.py", "--seed", seed, answers="q")
        for seed in (1, 1, 2)
    )
    assert first_output == repeated_output != other_output


@pytest.mark.parametrize(
    ("change", "expected_message"),
    [
        (["pop(0)", "pop(99)"], "return self.cards.pop(99)"),
        (["return self.cards.pop", "self.cards.pop"], "is a return missing?"),
        (["@property\n    def is_bust", "def is_bust"], "put @property"),
        (["def soft_score", "def getSoftScore"], "should be named soft_score"),
        (["class Deck", "class deck"], "Rename your class deck"),
        (["@property\n    def is_ace", "def is_ace"], "for Card.is_ace, expected a property"),
    ],
)
def test_mistake_in_the_classes_is_explained(play_in_process, tmp_path, change, expected_message):
    path = write_submission(tmp_path, edit_source(*change))
    with pytest.raises(InvalidValueError, match=re.escape(expected_message)):
        play_in_process(path)


@pytest.mark.parametrize("flags", [["--variant", "mini"], ["--java-seed", 1]])
def test_classes_flag_rejects_conflicting_flags(run_play, flags):
    output = run_play("--classes", HW8_SOLUTIONS / "plain.py", *flags, answers="", status=1)
    assert "--classes plays hw8" in output


def test_classes_flag_rejects_the_mini_project(run_play):
    output = run_play("--classes", MINI_SOLUTIONS / "plain.py", answers="", status=1)
    assert "has the classes of the assignment mini; expected those of hw8" in output


def test_top_cards_must_be_distinct_cards():
    with pytest.raises(TypeError, match="parse_cards"):
        StudentGame(HW8_SOLUTIONS / "plain.py", cards="As 2c")
    with pytest.raises(InvalidValueError, match="contains a card twice"):
        StudentGame(HW8_SOLUTIONS / "plain.py", cards=parse_cards("As 2c As"))

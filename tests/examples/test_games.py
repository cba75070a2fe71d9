import io
import json
import re
import runpy
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from cardkit import Deck, Pile, ace_high, parse_cards
from cardkit.reference import HW8Game, Outcome
from tests.helpers import PROJECT_ROOT, format_codes

EXAMPLES_DIRECTORY = PROJECT_ROOT / "docs" / "examples"


def import_example(file_name, run_name=None):
    return SimpleNamespace(**runpy.run_path(EXAMPLES_DIRECTORY / file_name, run_name=run_name))


@pytest.fixture
def run_script(monkeypatch, capsys, tmp_path):
    """Return a function that runs an example as `__main__` in this process, and returns stdout."""
    monkeypatch.chdir(tmp_path)

    def run_script(file_name, *arguments, stdin_text=""):
        monkeypatch.setattr("sys.argv", [file_name, *arguments])
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin_text))
        import_example(file_name, "__main__")
        return capsys.readouterr().out

    return run_script


# blackjack.py


def test_blackjack_agrees_with_the_reference_game(monkeypatch):
    play_round = import_example("blackjack.py").play_round
    outcomes_by_message = {
        "Blackjack! You win.": Outcome.WIN,
        "You win.": Outcome.WIN,
        "It's a tie.": Outcome.TIE,
        "You lose.": Outcome.LOSS,
        "Bust! You lose.": Outcome.LOSS,
    }
    messages = set()
    for seed in range(300):
        answers = ["maybe", *[" Yes "] * (seed % 3), "n"]
        deck, reference_deck = Deck(shuffled=True, seed=seed), Deck(shuffled=True, seed=seed)
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers)))
        message = play_round(deck)
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(answers)))
        assert outcomes_by_message[message] == HW8Game(reference_deck).play_game()
        assert deck == reference_deck
        messages.add(message)
    assert messages == outcomes_by_message.keys()


def test_blackjack_hides_the_hole_card_until_the_player_stands(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    import_example("blackjack.py").play_round(Deck(parse_cards("Qh 9c Th 8d")))
    assert capsys.readouterr().out.splitlines() == [
        "The house shows: 8 of Diamonds",
        "You have: Q of Hearts, 10 of Hearts (20)",
        "Hit? (y/n) The house has: 9 of Clubs, 8 of Diamonds (17)",
    ]


@pytest.mark.parametrize(("stdin_text", "has_more_rounds"), [("n\nn\n", False), ("y\n" * 30, True)])
def test_blackjack_plays_until_declined_or_input_ends(run_script, stdin_text, has_more_rounds):
    round_count = run_script("blackjack.py", stdin_text=stdin_text).count("The house shows")
    assert round_count > 1 if has_more_rounds else round_count == 1


# war.py and crazy_eights.py


@pytest.mark.parametrize("seed", "123")
def test_war_winner_holds_every_card(run_script, seed):
    output = run_script("war.py", seed)
    assert re.fullmatch(r"(North|South) wins 52 cards in \d+ battles.\n", output)


@pytest.mark.parametrize("seed", "12")
def test_crazy_eights_plays_legal_cards_until_a_hand_is_empty(run_script, seed):
    first_line, *turn_lines, last_line = run_script("crazy_eights.py", seed).splitlines()
    (top_card,) = parse_cards(first_line.split()[-1])
    required_suit = top_card.suit.symbol
    hand_sizes = Counter(North=5, East=5, South=5)
    for line in turn_lines:
        name = line.split()[0]
        if play := re.fullmatch(r"\w+ plays (?P<card>\S+); follow (?P<suit>.)\.", line):
            (card,) = parse_cards(play["card"])
            assert card.rank in ("8", top_card.rank) or card.suit.symbol == required_suit
            top_card, required_suit = card, play["suit"]
        hand_sizes[name] += -1 if play else 1
    winner_name = min(hand_sizes, key=hand_sizes.get)
    assert (last_line, hand_sizes[winner_name]) == (f"{winner_name} wins.", 0)


# hearts.py

SEAT_NAMES = ["North", "East", "South", "West"]


def count_hearts_points(cards):
    return sum(13 if f"{card:code}" == "Qs" else card.suit == "Hearts" for card in cards)


@pytest.mark.parametrize("seed", "123")
def test_hearts_accounts_for_every_card_and_point(run_script, seed):
    output = run_script("hearts.py", seed)
    hands = {name: parse_cards(text) for name, text in re.findall(r"(\w+) holds (.*)", output)}
    assert [len(hands[name]) for name in SEAT_NAMES] == [13] * 4
    assert Counter(card for hand in hands.values() for card in hand) == Counter(Deck())

    tricks = re.findall(r"(\w+) leads (.*); (\w+) takes", output)
    assert tricks[0][1].startswith("2♣")
    points, expected_leader = Counter(), tricks[0][0]
    for leader, trick_text, winner in tricks:
        assert leader == expected_leader
        cards, leader_index = parse_cards(trick_text), SEAT_NAMES.index(leader)
        names = SEAT_NAMES[leader_index:] + SEAT_NAMES[:leader_index]
        led_suit = cards[0].suit
        for name, card in zip(names, cards, strict=True):
            hands[name].remove(card)
            assert card.suit == led_suit or all(other.suit != led_suit for other in hands[name])
        winning_card = max(cards, key=lambda card: (card.suit == led_suit, ace_high(card)))
        assert winner == names[cards.index(winning_card)]
        points[winner] += count_hearts_points(cards)
        expected_leader = winner

    assert not any(hands.values())
    assert points.total() == 26
    reported_points = re.findall(r"(\w+): points taken (\d+)", output)
    assert reported_points == [(name, str(points[name])) for name in SEAT_NAMES]


def test_hearts_seed_reproduces_the_game(run_script):
    output = run_script("hearts.py", "4")
    assert output == run_script("hearts.py", "4")
    assert output != run_script("hearts.py", "5")


@pytest.mark.parametrize(
    ("hand", "trick", "taken_cards", "expected"),
    [
        pytest.param("2c 3c 4h", "", "", "2c", id="first lead"),
        pytest.param("Qs 4h 5d", "2c", "", "5d", id="no points on first trick"),
        pytest.param("Qs 4h", "2c", "", "Qs 4h", id="only points on first trick"),
        pytest.param("Qs 4h 5d", "9c", "2c 3c 4c 5c", "Qs 4h 5d", id="void"),
        pytest.param("Qs 4h 5d", "9d", "2c 3c 4c 5c", "5d", id="follow suit"),
        pytest.param("Qs 4h", "", "2c 3c 4c 5c", "Qs", id="hearts unbroken"),
        pytest.param("4h 5h", "", "2c 3c 4c 5c", "4h 5h", id="only hearts"),
        pytest.param("Qs 4h", "", "2c 3c 4c 5h", "Qs 4h", id="hearts broken"),
    ],
)
def test_hearts_legal_cards(hand, trick, taken_cards, expected):
    game = import_example("hearts.py").Game(
        [Pile(parse_cards(hand))], 0, parse_cards(trick), parse_cards(taken_cards)
    )
    assert format_codes(game.list_legal_cards()) == expected


def test_hearts_player_who_takes_every_point_scores_zero():
    game = import_example("hearts.py").Game([], 0, points=[0, 26, 0, 0])
    assert game.compute_scores() == [26, 0, 26, 26]


def test_hearts_monte_carlo_player_avoids_the_queen_without_seeing_other_hands():
    hearts = import_example("hearts.py")
    choices = set()
    for other_cards in ["2d 3d 4d", "4d 2d 3d"]:
        hands = [Pile(parse_cards("As 2s")), *(Pile([card]) for card in parse_cards(other_cards))]
        trick = parse_cards("5s Qs 3s")
        taken_cards = Deck()
        taken_cards.remove_cards([*trick, *(card for hand in hands for card in hand)])
        game = hearts.Game(hands, 0, trick, list(taken_cards), points=[1, 4, 4, 4])
        original_game = game.copy()
        random = Random(1)
        choices.add((f"{hearts.choose_by_monte_carlo(game, random):code}", random.random()))
        assert game == original_game
    ((card_code, _),) = choices
    assert card_code == "2s"


# learner.py


def test_learner_plays_with_its_own_classes(monkeypatch):
    games = []
    monkeypatch.setattr("builtins.input", lambda prompt: "n")
    monkeypatch.setattr(HW8Game, "tell", lambda game, line: games.append(game))
    learner = import_example("learner.py", "__main__")
    game = games[-1]
    assert type(game.deck) is learner.MyDeck
    for hand in (game.player_hand, game.house_hand):
        assert (type(hand), set(map(type, hand))) == (learner.MyHand, {learner.MyCard})


def test_learner_classes_pass_the_contracts(run_example):
    assert " passed" in run_example("-m", "pytest", "-q", "test_learner.py")


# klondike.py

# The moves that win seed 23. A dot draws a card. A card moves to the column whose number follows
# it, or else to its foundation.
KLONDIKE_MOVES = """
6s3 Ah Kd2 6h1 3c4 . . Qc2 . Td7 9c7 . . 2h . 5s1 4d1 Js4 5h3 Jh2 Tc2 9d2 Ac . 8h4 7c4 . . . 8c2
7h2 . 2d4 . 2s6 . . 4h5 . Kc1 Qd1 . 4s2 3d2 . 3h 4h . 8s7 . . 9s3 . . . Ad 2d . As 2s 3d . . . . .
. 3s 4s 5h . . . . 5d2 4c2 7d7 Qs6 Jd6 . 6c7 . 6d4 5c4 2c 3c 4d 5s 6h 4c 5d 6s 7h 5c 6d 7s 6c 7c
8h 8c 9c 7d 8s 9s 9h Th Jc7 Kh3 Ts . Ks4 Qh4 8d 9d Td Js Tc Jh Jd Qd Qs Jc Qc Kc Kd Qh Kh Ks
"""


def test_klondike_game_is_saved_resumed_and_won(run_script, tmp_path):
    lines = [f"{move[:2].strip('.')} {move[2:]}\n" for move in KLONDIKE_MOVES.split()]
    first_output = run_script("klondike.py", "game.json", "23", stdin_text="".join(lines[:40]))
    save = json.loads((tmp_path / "game.json").read_text("utf-8"))
    piles = [save["stock"], save["waste"], *save["homes"].values(), *save["columns"]]
    saved_codes = [entry["card"] for pile in piles for entry in pile]
    assert sorted(saved_codes) == sorted(format_codes(Deck()).split())

    second_output = run_script("klondike.py", "game.json", stdin_text="".join(lines[40:]))
    assert first_output.split("Stock:")[-1].strip() == second_output.split("Stock:")[1].strip()
    assert "Invalid move" not in first_output + second_output
    assert second_output.endswith("You won!\n")


def test_klondike_invalid_moves_leave_the_layout_unchanged(run_script):
    deck = Deck(shuffled=True, seed=23)
    face_up, face_down, in_stock = (f"{deck[card_index]:code}" for card_index in (0, 2, 40))
    stdin_text = f"{face_down}\n{in_stock} 1\n{face_up} 1\n{face_up} 8\nzz\nq\n"
    output = run_script("klondike.py", "game.json", "23", stdin_text=stdin_text)
    assert output.count("Invalid move: ") == 5
    assert len(set(re.findall(r"(?s)Stock:.*?> ", output))) == 1

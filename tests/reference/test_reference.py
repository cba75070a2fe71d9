import copy
import pickle
import runpy
from collections import Counter
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import (
    AbstractCard,
    AbstractHand,
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    IllegalStateError,
    Rank,
    Suit,
    ace_high,
    parse_cards,
    reference,
)
from cardkit.reference import BlackjackGame, HW8Game, Outcome
from tests.helpers import MinimalHand, format_codes, load_json

for_each_game = pytest.mark.parametrize("game_class", [BlackjackGame, HW8Game])
for_each_game_and_stand_key = pytest.mark.parametrize(
    ("game_class", "stand_key"), [(BlackjackGame, "S"), (HW8Game, "no")]
)


def play_scripted_round(game_class, cards, answers, **options):
    """Play a round that must use every card and answer. Return its outcome and output lines."""
    output, answers = [], list(answers)

    def ask(prompt):
        output.append(prompt + answers[0])
        return answers.pop(0)

    game = game_class(Deck(parse_cards(cards)), ask=ask, tell=output.append, **options)
    outcome = game.play_game()
    assert not answers
    assert game.deck.is_empty
    return outcome, output


# The rules and the messages


@pytest.mark.parametrize("run", load_json("transcripts.json")["runs"])
def test_game_reproduces_sample_runs(run):
    outcome, output = play_scripted_round(BlackjackGame, run["cards"], run["keys"])
    assert (outcome, output) == (run["result"], run["screen"].splitlines())


def test_equal_scores_tie():
    outcome, output = play_scripted_round(BlackjackGame, "Ks Qd 7s 7d", "s")
    assert (outcome, output[-1]) == (Outcome.TIE, "Tie!")


def test_invalid_answer_repeats_prompt():
    answers = ["x", "", "hs", "y", " HIT ", "Stand"]
    _, output = play_scripted_round(BlackjackGame, "2s Qd 7s 7d 9c", answers)
    assert [line.startswith("(H)it") for line in output[:7]] == [False, *[True] * 5, False]


@for_each_game_and_stand_key
def test_quit_key_is_an_invalid_answer(game_class, stand_key):
    outcome, _ = play_scripted_round(game_class, "Ks Qd 7s 7d", ["q", stand_key])
    assert outcome == Outcome.TIE


@for_each_game_and_stand_key
@pytest.mark.parametrize(
    ("cards", "expected"),
    [
        pytest.param("Ks 6d 8s Ad", Outcome.WIN, id="stands on soft 17"),
        pytest.param("Ks 6d 8s Td 3c", Outcome.LOSS, id="hits 16"),
        pytest.param("Ks 4d 2s Td Kc", Outcome.WIN, id="hits when ahead"),
    ],
)
def test_house_draws_to_17(game_class, stand_key, cards, expected):
    outcome, _ = play_scripted_round(game_class, cards, [stand_key])
    assert outcome == expected


def test_mini_project_blackjack_is_an_ordinary_21():
    outcome, _ = play_scripted_round(BlackjackGame, "As 7d Ks 7h 7c", "s")
    assert outcome == Outcome.TIE


@pytest.mark.parametrize("cards", ["As Ad Ks Kd", "As 2d Ks 3d"])
def test_hw8_blackjack_wins_immediately(cards):
    outcome, output = play_scripted_round(HW8Game, cards, "")
    assert (outcome, output[-1]) == (Outcome.WIN, "Congrats, you won!")


def test_hw8_three_card_21_can_tie():
    outcome, _ = play_scripted_round(HW8Game, "7s Ad 7h Kd 7c", "yn")
    assert outcome == Outcome.TIE


def test_hw8_output_uses_full_card_names():
    _, output = play_scripted_round(HW8Game, "Ks 2d 5s Qh 9c", "y")
    assert output == [
        "Player: [K of Spades, 5 of Spades], House: [face-down card, Q of Hearts]",
        "Hit? (y/n) y",
        "Player: [K of Spades, 5 of Spades, 9 of Clubs], House: [face-down card, Q of Hearts]",
        "Player: [K of Spades, 5 of Spades, 9 of Clubs], House: [2 of Diamonds, Q of Hearts]",
        "Your hand's a bust...",
        "Aww, the house won.",
    ]


def test_outcomes_equal_the_assignments_integers():
    assert [Outcome.LOSS, Outcome.TIE, Outcome.WIN] == [-1, 0, 1]


# Decks and rounds


def test_default_deck_is_a_shuffled_pack():
    assert len(BlackjackGame().deck) == 52
    assert list(BlackjackGame().deck) != list(Deck())


def test_empty_deck_is_not_replaced():
    with pytest.raises(IllegalStateError):
        BlackjackGame(Deck([])).play_game()


def test_only_default_deck_is_reset_between_rounds(monkeypatch):
    game, output = BlackjackGame(), []
    # These are patched after construction, so the game must look them up at each call.
    monkeypatch.setattr("builtins.input", lambda prompt: "s")
    monkeypatch.setattr("builtins.print", output.append)
    for _ in range(60):
        game.play_game()
        assert Counter([*game.deck, *game.player_hand, *game.house_hand]) == Counter(Deck())
    assert len(set(output)) > 60
    game.deck = Deck()
    game.deck.draw_cards(4)
    game.deal()
    assert format_codes(game.player_hand) == "3s 3c"


def test_second_deal_starts_a_new_round():
    game = BlackjackGame(Deck())
    first_hand = game.player_hand
    game.deal()
    assert game.player_hand is first_hand
    game.deal()
    assert str(game) == "Player: [♤3, ♧3], House: [♡3, 🂠]"


@pytest.mark.parametrize("hand_name", ["player_hand", "house_hand"])
def test_deal_clears_either_nonempty_hand(hand_name):
    game = BlackjackGame(Deck())
    game.deal_card_to(getattr(game, hand_name), face_up=True)
    game.deal()
    assert (len(game.player_hand), len(game.house_hand)) == (2, 2)


# Custom hands and cards


@dataclass(frozen=True)
class CustomCard(AbstractCard):
    rank: Rank
    suit: Suit


class CustomHand(MinimalHand):
    def add_card(self, card):
        assert type(card) is CustomCard
        super().add_card(card)


class SevenBonusHand(FlippableHand):
    @property
    def score(self):
        return super().score + (5 if self[0].rank == "7" else 0)


@for_each_game
@given(cards=st.lists(st.sampled_from(parse_cards("As 2h 6d 9c Ks")), min_size=60, max_size=60))
def test_custom_hand_receives_the_decks_cards_and_plays_identically(game_class, cards):
    def play_three_rounds(cards, **options):
        output, answers = [], cycle(["h", "y", "s", "n"])
        game = game_class(Deck(cards), ask=lambda _: next(answers), tell=output.append, **options)
        return [game.play_game() for _ in range(3)], output

    custom_cards = [CustomCard(card.rank, card.suit) for card in cards]
    assert play_three_rounds(custom_cards, new_hand=CustomHand) == play_three_rounds(cards)


def test_new_hand_scores_every_round():
    deck = Deck(parse_cards("7s Td 8s 9d"), packs=3)
    game = BlackjackGame(deck, new_hand=SevenBonusHand, ask=lambda prompt: "s")
    assert [game.play_game() for _ in range(3)] == [Outcome.WIN] * 3


def test_assigned_hand_of_another_class_is_not_silently_replaced():
    game = BlackjackGame(Deck(parse_cards("7s Td 8s 9d"), packs=2), ask=lambda prompt: "s")
    game.player_hand = SevenBonusHand()
    assert game.play_game() == Outcome.WIN
    with pytest.raises(TypeError, match="new_hand="):
        game.play_game()


@for_each_game
@pytest.mark.parametrize(
    ("type_argument", "expected"),
    [
        (CustomHand, CustomHand),
        (Hand[Card], Hand),
        (AbstractHand[Any], FlippableHand),
        (Any, FlippableHand),
    ],
)
def test_type_argument_of_subclass_is_the_default_hand_class(game_class, type_argument, expected):
    class Variant(game_class[type_argument]):
        pass

    class DerivedVariant(Variant):
        pass

    assert type(Variant().player_hand) is type(DerivedVariant().house_hand) is expected
    assert type(Variant(new_hand=SevenBonusHand).player_hand) is SevenBonusHand


# Visibility


@pytest.fixture(params=[FlippableHand, Hand, MinimalHand])
def hand_class(request):
    return request.param


@pytest.fixture(params=["plain", "face down", "face up"])
def make_game(request, hand_class):
    """Return a factory of games, for each combination of hand class and type of card."""

    def make_game(game_class, codes="Qh 9c Th 8d", **options):
        cards = parse_cards(codes)
        if request.param != "plain":
            cards = [FlippableCard(card, face_up=request.param == "face up") for card in cards]
        game = game_class(Deck(cards), new_hand=hand_class, **options)
        game.card_format = "code"
        return game

    return make_game


@pytest.mark.parametrize(("game_class", "house"), [(BlackjackGame, "9c, ??"), (HW8Game, "??, 8d")])
def test_hole_card_is_hidden_until_the_house_turn(make_game, game_class, house):
    output, answers = [], cycle("sn")
    make_game(game_class, ask=lambda prompt: next(answers), tell=output.append).play_game()
    assert output == [
        f"Player: [Qh, Th], House: [{house}]",
        "Player: [Qh, Th], House: [9c, 8d]",
        "Congrats, you won!",
    ]


@for_each_game
@pytest.mark.parametrize(
    ("orientations", "expected"),
    [
        ([True, True, True, True], "Player: [Qh, Th], House: [9c, 8d]"),
        ([True, False, True, False], "Player: [Qh, Th], House: [??, ??]"),
        ([True, True, True, False], "Player: [Qh, Th], House: [9c, ??]"),
        ([True, False, True, True], "Player: [Qh, Th], House: [??, 8d]"),
        ([False, True, True, True], "Player: [??, Th], House: [9c, 8d]"),
    ],
)
def test_face_up_argument_decides_visibility(make_game, game_class, orientations, expected):
    remaining_orientations = iter(orientations)

    class Variant(game_class):
        def deal_card_to(self, hand, face_up):
            super().deal_card_to(hand, next(remaining_orientations))

    game = make_game(Variant)
    game.deal()
    assert str(game) == expected


@pytest.mark.parametrize(
    ("game_class", "expected"),
    [(BlackjackGame, [True, True, True, False]), (HW8Game, [True, False, True, True])],
)
def test_deal_passes_final_orientation_to_deal_card_to(game_class, expected):
    orientations = []

    class Variant(game_class):
        def deal_card_to(self, hand, face_up):
            orientations.append(face_up)
            super().deal_card_to(hand, face_up)

    Variant().deal()
    assert orientations == expected


def test_deal_card_to_orients_cards_in_any_flippable_hand():
    game, hand = BlackjackGame(Deck()), FlippableHand()
    game.deal_card_to(hand, False)
    game.deal_card_to(hand, True)
    assert f"{hand:code}" == "??, 2h"


def test_card_dealt_to_a_third_hand_does_not_affect_the_display(make_game, hand_class):
    game = make_game(BlackjackGame, "Qh 9c Th 8d 2s")
    game.deal()
    game.deal_card_to(hand_class(), face_up=False)
    assert str(game) == "Player: [Qh, Th], House: [9c, ??]"


def test_flippable_hand_can_be_changed_directly():
    game = BlackjackGame(Deck(parse_cards("Qh 9c Th 8d")), tell=lambda line: None)
    game.deal()
    game.house_hand.reveal_cards()
    game.house_hand.add_card(FlippableCard(Card("2", "s")))
    assert str(game) == "Player: [♡Q, ♡10], House: [♧9, ♢8, 🂠]"
    game.house_turn()
    assert str(game) == "Player: [♡Q, ♡10], House: [♧9, ♢8, ♤2]"


@pytest.mark.parametrize(("game_class", "house"), [(BlackjackGame, "9c, ??"), (HW8Game, "??, 9c")])
def test_equal_cards_have_independent_visibility(make_game, game_class, house):
    game = make_game(game_class, "9c 9c 9c 9c")
    game.deal()
    assert str(game) == f"Player: [9c, 9c], House: [{house}]"


@pytest.mark.parametrize("hand_class", [Hand, MinimalHand])
@pytest.mark.parametrize(
    ("game_class", "expected"), [(BlackjackGame, "[9c, ??]"), (HW8Game, "[??, 8d]")]
)
def test_hole_card_is_hidden_when_deal_card_to_does_not_call_super(
    game_class, expected, hand_class
):
    class Variant(game_class):
        card_format = "code"

        def deal_card_to(self, hand, face_up):
            hand.add_card(self.deck.draw_card())
            self.log_entry = str(self)

    game = Variant(Deck(parse_cards("Qh 9c Th 8d")), new_hand=hand_class)
    game.deal()
    assert str(game) == f"Player: [Qh, Th], House: {expected}"
    game.house_turn()
    assert str(game) == "Player: [Qh, Th], House: [9c, 8d]"


@pytest.mark.parametrize("hand_class", [Hand, FlippableHand])
def test_variant_may_deal_no_hole_card(hand_class):
    class European(BlackjackGame):
        def deal_card_to(self, hand, face_up):
            if face_up:
                super().deal_card_to(hand, face_up)

    outcome, output = play_scripted_round(European, "Qh 9c Th 8d", "s", new_hand=hand_class)
    assert (outcome, output[0]) == (Outcome.WIN, "Player: [♡Q, ♡10], House: [♧9]")


def test_empty_hand_as_new_hand_is_rejected():
    with pytest.raises(TypeError, match="not callable"):
        BlackjackGame(new_hand=Hand())


def test_card_replaced_in_a_custom_hand_is_displayed():
    game = BlackjackGame(Deck(parse_cards("Qh 9c Th 8d")), new_hand=MinimalHand)
    game.deal()
    game.house_hand.cards[0] = Card("2", "s")
    assert str(game) == "Player: [♡Q, ♡10], House: [♤2, 🂠]"


def test_custom_hand_text_is_used_only_when_it_cannot_reveal_the_hole_card():
    class ScoreHand(MinimalHand):
        def __str__(self):
            return f"{self.score} points"

    game = HW8Game(Deck(parse_cards("Qh 9c Th 8d")), new_hand=ScoreHand)
    game.deal()
    assert str(game) == "Player: [20 points], House: [face-down card, 8 of Diamonds]"
    game.house_turn()
    assert str(game) == "Player: [20 points], House: [17 points]"


@pytest.mark.parametrize(("game_class", "expected"), [(BlackjackGame, "9c"), (HW8Game, "8d")])
def test_up_card_is_the_visible_house_card(make_game, game_class, expected):
    game = make_game(game_class)
    with pytest.raises(IllegalStateError):
        _ = game.up_card
    game.deal()
    assert f"{game.up_card:code}" == expected


@pytest.mark.parametrize(("game_class", "expected"), [(BlackjackGame, "9c"), (HW8Game, "8d")])
def test_default_hand_never_exposes_the_hole_card(game_class, expected):
    game = game_class(Deck(parse_cards("Qh 9c Th 8d")))
    game.deal()
    assert f"{game.house_hand.dealer_showing:code}" == expected
    assert sorted(format_codes(game.house_hand).split()) == [expected, "??"]


@for_each_game
@pytest.mark.parametrize(
    ("choose_card", "cards", "house"),
    [
        (lambda hand: max(hand, key=ace_high), "Ks 6d 8s Ad", "??, Ad"),
        (lambda hand: max(hand, key=ace_high), "Ks Ad 8s 6d", "Ad, ??"),
        (lambda hand: hand.dealer_showing, "Ks 6d 8s Ad", "??, Ad"),
    ],
)
def test_up_card_override_chooses_visible_card(make_game, game_class, choose_card, cards, house):
    class Variant(game_class):
        up_card = property(lambda self: choose_card(self.house_hand))

    game = make_game(Variant, cards)
    game.deal()
    assert str(game) == f"Player: [Ks, 8s], House: [{house}]"


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_copied_game_hides_and_reveals_its_own_hole_card(make_game, clone):
    game = make_game(BlackjackGame)
    game.deal()
    copied_game = clone(game)
    assert str(copied_game) == "Player: [Qh, Th], House: [9c, ??]"
    copied_game.house_turn()
    assert str(copied_game) == "Player: [Qh, Th], House: [9c, 8d]"
    assert str(game) == "Player: [Qh, Th], House: [9c, ??]"


@pytest.mark.parametrize(
    ("hole_card_index", "house"), [(0, "🂠, ♢8"), (1, "♧9, 🂠"), (None, "♧9, ♢8")]
)
def test_state_stored_by_0_4_keeps_hole_card_and_default_deck(hole_card_index, house):
    deck = Deck(parse_cards("2s 3s 4s 5s"))
    deck.draw_cards(4)
    game = BlackjackGame.__new__(BlackjackGame)
    game.__setstate__(
        {
            "deck": deck,
            "player_hand": Hand(parse_cards("Qh Th")),
            "house_hand": Hand(parse_cards("9c 8d")),
            "_own_deck": deck,
            "_new_hand": Hand,
            "_ask": None,
            "_tell": None,
            "_hidden_place": hole_card_index,
        }
    )
    assert vars(game).keys() == vars(BlackjackGame()).keys()
    assert str(game) == f"Player: [♡Q, ♡10], House: [{house}]"
    game.house_turn()
    assert str(game) == "Player: [♡Q, ♡10], House: [♧9, ♢8]"
    game.deal()  # which needs the empty deck to be reset
    assert sorted(card.value for card in [*game.player_hand, *game.house_hand]) == list("2345")


def test_state_stored_by_0_4_keeps_a_face_down_hole_card_hidden():
    game = BlackjackGame.__new__(BlackjackGame)
    house_hand = Hand(map(FlippableCard, parse_cards("9c 8d")))
    game.__setstate__({"player_hand": Hand(), "house_hand": house_hand, "_hidden_place": 1})
    assert str(game).endswith(", 🂠]")


# Hooks


def test_house_hits_and_wants_card_can_be_overridden(hand_class):
    class Variant(BlackjackGame):
        def house_hits(self):
            return super().house_hits() or (self.house_hand.score == 17 and self.house_hand.is_soft)

        def wants_card(self):
            return self.ask("Twist? ") == "twist"

    outcome, output = play_scripted_round(Variant, "Ks 6d 8s Ad 4c", ["stick"], new_hand=hand_class)
    assert (outcome, output[1]) == (Outcome.LOSS, "Twist? stick")


def test_compute_outcome_has_no_side_effect():
    output = []
    game = BlackjackGame(Deck(parse_cards("Qh 9c Th 8d")), tell=output.append)
    game.deal()
    assert game.compute_outcome() == Outcome.WIN
    assert (output, str(game)) == ([], "Player: [♡Q, ♡10], House: [♧9, 🂠]")


def test_overridden_outcome_is_announced():
    class TiesLose(BlackjackGame):
        def compute_outcome(self):
            outcome = super().compute_outcome()
            return Outcome.LOSS if outcome == Outcome.TIE else outcome

    outcome, output = play_scripted_round(TiesLose, "Ks Qd 7s 7d", "s")
    assert (outcome, output[-1]) == (Outcome.LOSS, "Aww, the house won.")
    assert "Tie!" not in output


def test_announce_outcome_replaces_every_closing_message():
    class Terse(BlackjackGame):
        def announce_outcome(self, outcome):
            self.tell(outcome.name)

    _, output = play_scripted_round(Terse, "Ks 2d 5s Qh 9c", "h")
    assert output[-2:] == ["Player: [♤K, ♤5, ♧9], House: [♢2, ♡Q]", "LOSS"]


def test_is_round_over_ends_both_turns():
    class ThreeCardLimit(BlackjackGame):
        def is_round_over(self):
            return len(self.player_hand) == 3

    _, output = play_scripted_round(ThreeCardLimit, "2s 2d 3s 3d 4s", "h")
    assert output[-2:] == ["Player: [♤2, ♤3, ♤4], House: [♢2, ♢3]", "Congrats, you won!"]


# The module as a script


def test_running_the_module_plays_a_round(monkeypatch, capsys):
    monkeypatch.setattr("builtins.input", lambda prompt: "s")
    runpy.run_path(reference.__file__, run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith(", 🂠]")
    assert lines[-1] in ("Aww, the house won.", "Tie!", "Congrats, you won!")


@pytest.mark.parametrize("error_class", [EOFError, KeyboardInterrupt])
def test_running_the_module_exits_without_traceback_when_input_ends(monkeypatch, error_class):
    def raise_error(prompt):
        raise error_class

    monkeypatch.setattr("builtins.input", raise_error)
    with pytest.raises(SystemExit, match="not finished"):
        runpy.run_path(reference.__file__, run_name="__main__")

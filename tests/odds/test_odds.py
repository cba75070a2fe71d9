"""The values of `Odds`: house edges, actions, dealer outcomes, shoes and invalid arguments."""

import pickle

import numpy as np
import pytest

from cardkit import Card, Deck, InvalidValueError, parse_card, parse_cards
from cardkit.casino import Rules
from cardkit.counting import HI_LO, KO
from cardkit.odds import Odds
from tests.helpers import load_json
from tests.odds.published_charts import read_published_chart
from tests.odds.shared_odds import get_odds

TEN, ACE = parse_card("Kd"), parse_card("Ad")
# An ace, a two, a three and twenty tens.
SPARSE_SHOE = [1, 1, 1] + [0] * 6 + [20]


def format_case_id(case):
    return str(case["rules"])


@pytest.mark.parametrize("case", load_json("house_edge.json")["records"], ids=format_case_id)
def test_house_edge_matches_reference(case):
    odds = get_odds(Rules(**case["rules"]))
    assert odds.player_ev == -odds.house_edge == pytest.approx(case["player_ev"], abs=1e-9)
    if "chart" in case:
        published_ev = odds.chart_ev(read_published_chart(case["chart"]))
        assert published_ev == pytest.approx(case["chart_ev"], abs=1e-9)
        assert odds.chart_ev(odds.chart()) >= case["chart_ev"] - 1e-5


@pytest.mark.parametrize("case", load_json("rule_variants.json")["records"], ids=format_case_id)
def test_early_surrender_and_charlie_edges_match_reference(case):
    assert Odds(Rules(**case["rules"])).player_ev == pytest.approx(case["player_ev"], abs=1e-9)


@pytest.mark.parametrize("case", load_json("hands.json")["records"])
def test_action_values_match_reference(case):
    odds = Odds(Rules(**case["rules"]), shoe=case["shoe"])
    actual = odds.action_values([Card(rank, "s") for rank in case["cards"]], Card(case["up"], "h"))
    surrender_ev = {"surrender": -0.5} if case["rules"].get("surrender") else {}
    assert actual == pytest.approx(case["values"] | surrender_ev, abs=1e-9)


@pytest.mark.parametrize("case", load_json("dealer.json")["records"])
def test_dealer_outcomes_match_reference(case):
    outcomes = Odds(Rules(**case["rules"])).dealer_outcomes(Card(case["up"], "s"))
    assert outcomes == pytest.approx(case["outcomes"], abs=1e-9)


@pytest.mark.parametrize("case", load_json("effects.json")["records"], ids=["6D", "1D"])
def test_effects_of_removal_match_reference(case):
    effects = get_odds(Rules(**case["rules"])).effects_of_removal()
    assert effects == pytest.approx(case["effects"], abs=1e-9)


def test_bust_chance_matches_card_counts():
    odds, hard_17 = Odds(Rules(decks=1)), parse_cards("Ts 7s")
    # A five or higher busts. A deck has 36 of those, and two are in the hand.
    assert odds.bust_chance(hard_17) == pytest.approx(34 / 50)
    assert odds.bust_chance(hard_17, parse_card("2d")) == pytest.approx(34 / 49)
    # The hole card is one of the 45 cards that are not aces, of which 33 would bust the hand.
    assert odds.bust_chance(hard_17, TEN) == pytest.approx((33 - 33 / 45) / 48)
    assert odds.bust_chance(hard_17, ACE) == pytest.approx((34 - 19 / 34) / 48)
    assert Odds(Rules.parse("1D ENHC")).bust_chance(hard_17, TEN) == pytest.approx(33 / 49)
    assert odds.bust_chance(parse_cards("As 6s")) == 0
    assert odds.bust_chance(parse_cards("Ts 9s 2s")) == pytest.approx(1)


def test_insurance_value_matches_card_counts():
    actual = Odds(Rules(decks=1)).insurance_value(parse_cards("Ts 7s"))
    assert actual == pytest.approx(2 * 15 / 49 - 34 / 49)


def test_blackjack_and_21_can_only_stand():
    blackjack = parse_cards("As Ks")
    assert Odds(Rules.parse("6:5")).action_values(blackjack, ACE) == {"stand": 1.2}
    no_hole_card_evs = Odds(Rules.parse("1D ENHC")).action_values(blackjack, ACE)
    assert no_hole_card_evs == pytest.approx({"stand": 1.5 * 34 / 49})
    assert list(Odds().action_values(parse_cards("As 5s 5h"), TEN)) == ["stand"]


def test_action_values_with_early_surrender_are_from_before_peek():
    hand, default_odds, early_odds = parse_cards("Ts 6s"), Odds(), Odds(Rules.parse("ES10"))
    blackjack_probability = 24 / 309
    expected = {
        action: (1 - blackjack_probability) * ev - blackjack_probability
        for action, ev in default_odds.action_values(hand, TEN).items()
    }
    assert early_odds.action_values(hand, TEN) == pytest.approx(expected | {"surrender": -0.5})
    # These two hands get no offer.
    for cards, upcard in [(hand, ACE), (parse_cards("Ts 4s 2s"), TEN)]:
        expected = default_odds.action_values(cards, upcard)
        assert early_odds.action_values(cards, upcard) == pytest.approx(expected)


def test_shoe_accepts_cards_or_counts():
    shoes = [Deck(), iter(Deck()), [4] * 9 + [16], np.array([4] * 9 + [16])]
    expected = Odds(Rules(decks=1)).dealer_outcomes(TEN)
    assert [Odds(shoe=shoe).dealer_outcomes(TEN) for shoe in shoes] == [expected] * 4


def test_shoe_of_tens_always_pushes():
    odds = Odds(shoe=[0] * 9 + [20])
    assert (odds.player_ev, odds.chart_ev(odds.chart())) == pytest.approx((0, 0), abs=1e-12)


def test_mutating_action_values_does_not_change_cache():
    odds, hand = Odds(), parse_cards("Ts 6s")
    odds.action_values(hand, TEN).clear()
    assert len(odds.action_values(hand, TEN)) == 3


def test_player_ev_is_read_only():
    with pytest.raises(AttributeError):
        Odds().player_ev = 1


def test_pickle_omits_cached_results():
    odds = Odds(Rules(max_hands=1))
    assert odds.chart_ev(odds.chart()) < odds.player_ev
    assert len(pickle.dumps(odds)) < 1000
    assert pickle.loads(pickle.dumps(odds)).player_ev == odds.player_ev


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda: Odds("6D"), TypeError, "Rules"),
        (lambda: Odds(shoe="As Kd"), TypeError, "parse_cards"),
        (lambda: Odds(shoe=[4] * 13), InvalidValueError, "10 counts from ace to ten, got 13"),
        (lambda: Odds(shoe=[4.0] * 10), TypeError, "an int"),
        (lambda: Odds(shoe=[-1] + [9] * 9), InvalidValueError, "from 0"),
        (lambda: Odds(shoe=[33] + [32] * 8 + [128]), InvalidValueError, "416 cards, got 417"),
        (
            lambda: Odds(shoe=[5] + [0] * 8 + [14]),
            InvalidValueError,
            "145 points, and SP4 requires 146",
        ),
        (lambda: Odds(shoe=[]), InvalidValueError, "could run out"),
        (lambda: Odds().action_values([TEN], TEN), InvalidValueError, "two cards, got 1"),
        (lambda: Odds().action_values([TEN] * 3, TEN), InvalidValueError, "bust"),
        (lambda: Odds().action_values("Ts 6s", TEN), TypeError, "parse_cards"),
        (lambda: Odds().action_values([TEN] * 2, "Kd"), TypeError, "parse_card"),
        (
            lambda: Odds(Rules(decks=1)).action_values([ACE] * 4, ACE),
            InvalidValueError,
            "lacks these cards: it has only 4 of rank A, and they include 5",
        ),
        (
            lambda: Odds(shoe=SPARSE_SHOE).dealer_outcomes(Card("5", "s")),
            InvalidValueError,
            "lacks",
        ),
        (lambda: Odds(shoe=SPARSE_SHOE).insurance_value([ACE]), InvalidValueError, "lacks"),
        (
            lambda: Odds(shoe=SPARSE_SHOE).action_values(parse_cards("2s 3s"), ACE),
            InvalidValueError,
            "certain to have a blackjack",
        ),
        (lambda: Odds().indices(KO), InvalidValueError, "balanced"),
        (lambda: Odds().indices(HI_LO, top=0), InvalidValueError, "top must be at least 1"),
        (lambda: Odds(shoe=SPARSE_SHOE).effects_of_removal(), InvalidValueError, "lacks"),
    ],
)
def test_invalid_argument_is_rejected(call, error_type, message):
    with pytest.raises(error_type, match=message):
        call()

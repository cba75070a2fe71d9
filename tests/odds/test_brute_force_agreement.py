"""`Odds` agrees with playing every deal of a small shoe at a `Table`."""

import random
from fractions import Fraction
from functools import cache

import pytest

from cardkit import Card
from cardkit.casino import Rules
from cardkit.odds import Odds
from tests.helpers import make_random_chart, make_uniform_chart
from tests.odds.brute_force import BruteForceOdds, make_shoe_cards
from tests.odds.published_charts import read_published_chart

EIGHTS_SHOE = {"A": 2, "8": 5, "10": 11}
ACES_SHOE = {"A": 6, "9": 3, "10": 12}
FIVES_SHOE = {"A": 1, "5": 3, "10": 11}
TWOS_SHOE = {"2": 7, "10": 11}


def make_analyzers(rules_text, shoe, allow_insurance=False):
    rules = Rules.parse(f"4D {rules_text}")
    return Odds(rules, shoe=make_shoe_cards(shoe)), BruteForceOdds(rules, shoe, allow_insurance)


def assert_same_ev(actual, expected):
    assert actual == pytest.approx(float(expected), abs=1e-12)


def make_preference_policy(*preferred_actions):
    """Return a policy that takes the first legal preferred action, or else stands or declines."""
    return lambda turn: next(
        (action for action in preferred_actions if action in turn.actions), turn.actions[0]
    )


@pytest.mark.parametrize(
    ("rules_text", "shoe"),
    [
        ("RSA HSA SP3", ACES_SHOE),
        ("RSA ENHC SP3 6:5", ACES_SHOE),
        ("H17 LS SP3", EIGHTS_SHOE),
        ("D10 NDAS SP2 ENHC", FIVES_SHOE),
    ],
)
def test_player_ev_matches_brute_force(rules_text, shoe):
    odds, brute_force = make_analyzers(rules_text, shoe)
    assert_same_ev(odds.player_ev, brute_force.compute_round_ev(brute_force.choose_best_action))


@pytest.mark.parametrize(
    ("rules_text", "shoe", "hand_text", "upcard"),
    [
        ("RSA HSA", ACES_SHOE, "A A", "9"),
        ("RSA HSA", ACES_SHOE, "A A", "10"),
        ("RSA ENHC", ACES_SHOE, "A A", "A"),
        ("", EIGHTS_SHOE, "8 8", "A"),
        ("LS", EIGHTS_SHOE, "10 10", "8"),
        ("SP3 H17", FIVES_SHOE, "5 5", "10"),
        ("SP1 LS", FIVES_SHOE, "5 A 10", "10"),
    ],
)
def test_action_values_match_brute_force(rules_text, shoe, hand_text, upcard):
    odds, brute_force = make_analyzers(rules_text, shoe)
    hand = tuple(hand_text.split())
    actual = odds.action_values([Card(rank, "h") for rank in hand], Card(upcard, "h"))
    expected = {action: float(brute_force.get_action_ev(hand, upcard, action)) for action in actual}
    assert actual == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("rules_text", "shoe", "chart_seed"),
    [
        ("NDAS SP3 LS", EIGHTS_SHOE, None),
        ("ENHC SP3 RSA", ACES_SHOE, None),
        ("NDAS SP2 LS", FIVES_SHOE, 1),
        ("ENHC SP2 HSA", FIVES_SHOE, 2),
        ("SP2 D9 H17 LS", EIGHTS_SHOE, 3),
    ],
)
def test_chart_ev_matches_brute_force(rules_text, shoe, chart_seed):
    odds, brute_force = make_analyzers(rules_text, shoe)
    if chart_seed is None:
        chart = read_published_chart("1d_h17")
    else:
        chart = make_random_chart(random.Random(chart_seed))
    assert_same_ev(odds.chart_ev(chart), brute_force.compute_round_ev(chart))


@pytest.mark.parametrize(("rules_text", "upcard"), [("SP2", "8"), ("SP2 ENHC", "10")])
def test_split_hand_has_same_action_advantages_as_unsplit_hand(rules_text, upcard):
    # The coach and the hints rely on this, since `action_values` is for an unsplit hand.
    _, brute_force = make_analyzers(rules_text, EIGHTS_SHOE)
    odds, _ = make_analyzers(rules_text, EIGHTS_SHOE | {"8": EIGHTS_SHOE["8"] - 1})
    hand_evs = odds.action_values([Card("8", "h"), Card("A", "h")], Card(upcard, "h"))
    round_evs = {
        action: brute_force.compute_split_round_ev("8", "A", upcard, action) for action in hand_evs
    }
    for action in ("hit", "double"):
        assert_same_ev(hand_evs[action] - hand_evs["stand"], round_evs[action] - round_evs["stand"])


def test_charlie_rule_applies_to_split_hands():
    odds, brute_force = make_analyzers("5CC SP3", TWOS_SHOE)
    assert_same_ev(odds.player_ev, brute_force.compute_round_ev(brute_force.choose_best_action))
    odds_without_charlie, _ = make_analyzers("SP3", TWOS_SHOE)
    assert odds.player_ev > odds_without_charlie.player_ev
    chart = make_uniform_chart("H", pairs="P")
    assert_same_ev(odds.chart_ev(chart), brute_force.compute_round_ev(chart))


@pytest.mark.parametrize(
    ("rules_text", "seed"), [("SP3 LS RSA", 1), ("SP3 ES", 4), ("SP3 ES ENHC", 6)]
)
def test_policy_ev_includes_insurance_and_resplits(rules_text, seed):
    @cache
    def choose_seeded_action(ranks, upcard, actions):
        return random.Random(f"{seed} {(ranks, upcard, actions)}").choice(actions)

    def choose_action(turn):
        ranks = tuple(sorted(card.value for card in turn.cards))
        if "split" in turn.actions and ranks[0] != "10" and "surrender" in turn.actions:
            return "split"
        return choose_seeded_action(ranks, turn.dealer_up.value, tuple(map(str, turn.actions)))

    odds, brute_force = make_analyzers(rules_text, EIGHTS_SHOE, allow_insurance=True)
    assert_same_ev(odds.policy_ev(choose_action), brute_force.compute_round_ev(choose_action))


@pytest.mark.parametrize("rules_text", ["SP4 NDAS", "SP3 ES"])
def test_stochastic_policy_ev_includes_resplits(rules_text):
    def get_probabilities(turn):
        actions = [action for action in turn.actions if action != "hit" or turn.score < 19]
        if turn.cards[0].value == "10" and "split" in actions:
            actions.remove("split")
        weights = {action: 1 + turn.actions.index(action) + len(turn.actions) for action in actions}
        return {action: Fraction(weights[action], sum(weights.values())) for action in actions}

    odds, brute_force = make_analyzers(rules_text, {"9": 6, "10": 13})
    expected = brute_force.compute_stochastic_ev(get_probabilities)
    assert_same_ev(odds.policy_ev(get_probabilities), expected)


def test_stochastic_insurance_is_weighted_by_its_probability():
    def choose_action(turn):
        return {"insure": 0.25, "decline": 0.75} if "insure" in turn.actions else "stand"

    odds, brute_force = make_analyzers("SP1", FIVES_SHOE, allow_insurance=True)
    uninsured_ev = brute_force.compute_round_ev(make_preference_policy("decline"))
    insured_ev = brute_force.compute_round_ev(make_preference_policy("insure"))
    assert_same_ev(odds.policy_ev(choose_action), 0.75 * uninsured_ev + 0.25 * insured_ev)


def test_early_surrender_excludes_insurance():
    insuring_policy = make_preference_policy("insure")

    def make_policy(surrender_response):
        return lambda turn: (
            surrender_response
            if turn.actions == ("decline", "surrender")
            else insuring_policy(turn)
        )

    odds, brute_force = make_analyzers("SP1 ES", FIVES_SHOE, allow_insurance=True)
    declining_ev = brute_force.compute_round_ev(make_policy("decline"))
    surrendering_ev = brute_force.compute_round_ev(make_policy("surrender"))
    actual = odds.policy_ev(make_policy({"surrender": 0.25, "decline": 0.75}))
    assert_same_ev(actual, 0.75 * declining_ev + 0.25 * surrendering_ev)


def test_action_with_zero_probability_may_be_illegal():
    odds, brute_force = make_analyzers("SP1", FIVES_SHOE)
    expected = brute_force.compute_round_ev(lambda turn: turn.actions[0])
    assert_same_ev(odds.policy_ev(lambda turn: {turn.actions[0]: 1, "split": 0}), expected)

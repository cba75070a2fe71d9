"""`Odds.policy_ev`."""

import random

import pytest

from cardkit import InvalidValueError
from cardkit.casino import Chart, Rules
from cardkit.odds import Odds
from tests.helpers import load_json, make_random_chart
from tests.odds.published_charts import read_published_chart
from tests.odds.shared_odds import get_odds

POLICY_CASES = load_json("policies.json")["records"]


def choose_like_dealer(turn):
    return "hit" if turn.score < 17 else "stand"


def choose_without_busting(turn):
    return "hit" if turn.score < (18 if turn.is_soft else 12) else "stand"


def choose_by_card_count(turn):
    if "split" in turn.actions and turn.cards[0].value in "A8":
        return "split"
    if "double" in turn.actions and turn.score in (10, 11):
        return "double"
    return "hit" if turn.score < (15 if len(turn.cards) >= 4 else 17) else "stand"


POLICY_BY_CASE_KEY = {
    "mimic": choose_like_dealer,
    "never_bust": choose_without_busting,
    "by_size": choose_by_card_count,
}


@pytest.mark.parametrize("case", POLICY_CASES, ids=["6D", "1D"])
def test_policy_ev_matches_reference(case):
    odds = get_odds(Rules(**case["rules"]))
    for key, policy in POLICY_BY_CASE_KEY.items():
        assert odds.policy_ev(policy) == pytest.approx(case[key], abs=1e-9)


@pytest.mark.parametrize("rules_text", ["LS RSA", "1D ES 5CC SP3", "ES10 ENHC NDAS HSA"])
def test_chart_wrapped_in_function_has_same_ev(rules_text):
    odds, chart = Odds(Rules.parse(rules_text)), make_random_chart(random.Random(rules_text))
    actual = odds.policy_ev(lambda turn: chart(turn))
    assert actual == pytest.approx(odds.chart_ev(chart), abs=1e-12)


def test_chart_ev_respects_overridden_call():
    class DealerMimicChart(Chart):
        def __call__(self, turn):
            return choose_like_dealer(turn)

    chart = read_published_chart("6d_s17", DealerMimicChart)
    assert get_odds(Rules()).chart_ev(chart) == pytest.approx(POLICY_CASES[0]["mimic"])


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("split", "'split' for 2 A against A; the legal actions are stand, hit, double"),
        (None, "policy returned None"),
    ],
)
def test_illegal_action_error_names_hand(action, message):
    with pytest.raises(InvalidValueError, match=message):
        get_odds(Rules()).policy_ev(lambda turn: action if turn.score == 13 else "stand")


def test_action_names_are_case_insensitive():
    def choose_with_insurance(turn):
        return "insure" if "insure" in turn.actions else choose_like_dealer(turn)

    def choose_with_two_spellings(turn):
        action = choose_with_insurance(turn)
        return {action.upper(): 0.5, action.title(): 0.5}

    odds = Odds(Rules(max_hands=1), shoe=[4, 0, 0, 0, 4, 4, 0, 0, 4, 4])
    expected = odds.policy_ev(choose_with_insurance)
    assert expected < odds.policy_ev(choose_like_dealer)
    assert odds.policy_ev(lambda turn: choose_with_insurance(turn).title()) == expected
    assert odds.policy_ev(choose_with_two_spellings) == expected

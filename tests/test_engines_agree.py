"""`Table`, `Odds` and the simulation kernel implement every declared rule identically.

Each value of each rule must also change the table's results here. A test for a new rule therefore
fails if an engine ignores the rule, and also if these games never exercise it.
"""

from dataclasses import replace
from functools import cache

import pytest

from cardkit._blackjack.rules import RULES
from cardkit.casino import Chart, Rules
from cardkit.odds import Odds
from cardkit.simulation._config import GameConfig
from tests.helpers import make_uniform_chart
from tests.odds.brute_force import BruteForceOdds, make_shoe_cards
from tests.simulation.shoe_replay import record_kernel_rounds, replay_at_table

# `Odds` is given an explicit shoe, so these rules do not affect it.
SHOE_RULE_NAMES = {"decks", "penetration"}
SMALL_SHOES = [
    frozendict({"A": 3, "6": 2, "10": 14}),
    frozendict({"4": 4, "5": 1, "10": 13}),
    frozendict({"2": 7, "10": 14}),
]


def make_all_actions_chart(standing_totals):
    """Return a chart that takes every action often. It stands on the given hard totals."""
    code_by_hand = {"hard 9": "Dh", "hard 14": "Dh", "hard 16": "Rh", "pair 10": "S", "pair 2": "H"}
    code_by_hand |= {f"hard {total}": "S" for total in standing_totals}
    lines = []
    for line in make_uniform_chart("H", pairs="P").to_csv().splitlines():
        hand = line.partition(",")[0]
        lines.append(hand + f",{code_by_hand[hand]}" * 10 if hand in code_by_hand else line)
    return Chart.parse("\n".join(lines))


SHORT_HANDS_CHART = make_all_actions_chart([17, 19, 20])
LONG_HANDS_CHART = make_all_actions_chart([19, 20])


def make_rule_variants(rule_name):
    return [replace(Rules(), **{rule_name: value}) for value in RULES[rule_name].values]


@cache
def compute_odds_and_table_evs(rules, shoe):
    odds_ev = Odds(rules, shoe=make_shoe_cards(shoe)).chart_ev(SHORT_HANDS_CHART)
    return odds_ev, BruteForceOdds(rules, shoe).compute_round_ev(SHORT_HANDS_CHART)


@pytest.mark.parametrize("rule_name", sorted(RULES.keys() - SHOE_RULE_NAMES))
def test_odds_match_table_for_every_rule_value(rule_name):
    evs_by_rules = dict.fromkeys(make_rule_variants(rule_name), ())
    for shoe in SMALL_SHOES:
        for rules in evs_by_rules:
            actual, expected = compute_odds_and_table_evs(rules, shoe)
            evs_by_rules[rules] += (expected,)
            assert actual == pytest.approx(expected, abs=1e-12)
        if len(set(evs_by_rules.values())) == len(evs_by_rules):
            return
    pytest.fail(f"no shoe in SMALL_SHOES distinguishes the values of {rule_name}; add one")


@cache
def play_kernel_and_table(rules):
    config = GameConfig(rules, LONG_HANDS_CHART, other_player_count=2)
    recording = record_kernel_rounds(config, 1, 1500)
    return tuple(recording.results), tuple(replay_at_table(config, recording))


@pytest.mark.parametrize("rule_name", RULES)
def test_kernel_matches_table_for_every_rule_value(rule_name):
    variant_results = map(play_kernel_and_table, make_rule_variants(rule_name))
    kernel_results, table_results = zip(*variant_results, strict=True)
    assert kernel_results == table_results
    assert len(set(table_results)) == len(table_results), (
        f"these rounds do not distinguish the values of {rule_name}"
    )

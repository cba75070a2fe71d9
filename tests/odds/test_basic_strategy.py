"""The chart that `Odds.chart` derives."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit.casino import Chart, Rules
from cardkit.odds import Odds
from cardkit.testing import strategies
from tests.odds.published_charts import read_published_chart
from tests.odds.shared_odds import get_odds


def split_csv_rows(chart):
    return [line.split(",") for line in chart.to_csv().splitlines()]


@pytest.mark.parametrize("dealer_rule", ["h17", "s17"])
def test_derived_chart_has_published_first_actions(dealer_rule):
    def get_first_actions(chart):
        return [[code[0] for code in row] for row in split_csv_rows(chart)]

    derived_chart = get_odds(Rules.parse(f"6D {dealer_rule} LS")).chart()
    published_chart = read_published_chart(f"6d_{dealer_rule}")
    assert get_first_actions(derived_chart) == get_first_actions(published_chart)


@pytest.mark.parametrize("rules_text", ["ES", "ES ENHC"])
def test_derived_chart_has_published_early_surrenders(rules_text):
    # Against an ace, basic strategy surrenders hard 5 to 7, hard 12 to 17, and four pairs.
    rows = split_csv_rows(Odds(Rules.parse(rules_text)).chart())
    surrendered_hands = {hand for hand, *_, ace_code in rows if ace_code.startswith("R")}
    expected_totals = {f"hard {total}" for total in (5, 6, 7, *range(12, 18))}
    assert surrendered_hands == expected_totals | {f"pair {rank}" for rank in "3678"}


def test_derived_chart_covers_hands_reached_only_by_splitting():
    # Every card is an eight, so the dealer busts, and four hands that stand on 16 all win.
    odds = Odds(shoe=[0] * 7 + [30, 0, 0])
    assert odds.chart_ev(odds.chart()) == pytest.approx(4)


@settings(max_examples=12)
@given(strategies.rules(), st.lists(st.sampled_from([0, 1, 2, 9, 30]), min_size=9, max_size=9))
def test_derived_chart_is_valid_and_no_worse_than_published_for_any_shoe(rules, rank_counts):
    odds = Odds(rules, shoe=[*rank_counts, 15])
    chart = odds.chart()
    assert Chart.parse(chart.to_csv()) == chart
    assert odds.chart_ev(chart) >= odds.chart_ev(read_published_chart("6d_s17")) - 1e-4

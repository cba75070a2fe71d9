"""`Report`: bet ramps, intervals and the risk of ruin."""

import json
import math
from dataclasses import asdict
from decimal import Decimal
from functools import cache
from itertools import combinations_with_replacement

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import IllegalStateError, InvalidValueError
from cardkit.casino import Rules
from cardkit.counting import HI_LO, ILLUSTRIOUS_18
from cardkit.simulation import Report, simulate
from cardkit.simulation._report import make_report
from tests.odds.published_charts import read_published_chart

CHART = read_published_chart("6d_s17")
WIN_NET, LOSS_NET = 10_000, -10_000


@cache
def simulate_hi_lo(ramp=frozendict()):
    return simulate(
        Rules(), CHART, rounds=500_000, seed=1, count=HI_LO, ramp=ramp, indices=ILLUSTRIOUS_18
    )


def simulate_without_count():
    return simulate(Rules(), CHART, rounds=9)


def make_summary_report(ev, std_dev, std_error=0):
    return Report(1, 0, ev, std_dev, std_error, 1, {}, {})


def make_coin_toss_report(wins_and_losses_by_count):
    tally = {}
    for count, (win_count, loss_count) in wins_and_losses_by_count.items():
        tally[count, WIN_NET], tally[count, LOSS_NET] = win_count, loss_count
    return make_report(tally, 0, {}, is_counted=True)


def test_with_ramp_equals_simulating_with_that_ramp():
    ramp = frozendict({0: 0, 2: 5})
    assert simulate_hi_lo().with_ramp(ramp) == simulate_hi_lo(ramp) != simulate_hi_lo()
    assert simulate_hi_lo(ramp).with_ramp({}) == simulate_hi_lo()
    zero_bet_report = simulate_hi_lo(frozendict({0: 0}))
    assert zero_bet_report.outcomes[0] > zero_bet_report.by_true_count[0].rounds
    assert json.dumps(asdict(simulate_hi_lo()))


@pytest.mark.parametrize(
    ("ramp", "expected_bets"),
    [({1: 2, 0: 0}, [0, 0, 0, 2]), ({0: 3, 1: 0}, [1, 1, 3, 0]), ({-99: 0, 1: 2}, [0, 0, 0, 2])],
)
def test_bet_below_lowest_step_is_1_unless_that_step_bets_0(ramp, expected_bets):
    results = simulate_hi_lo().with_ramp(ramp).by_true_count
    assert [results[count].bet for count in (-5, -1, 0, 1)] == expected_bets


@given(
    st.lists(st.tuples(st.integers(900, 1300), st.integers(900, 1100)), min_size=1, max_size=5),
    st.integers(1, 4),
    st.booleans(),
)
def test_best_ramp_matches_exhaustive_search(wins_and_losses, spread, sit_out):
    report = make_coin_toss_report(dict(enumerate(wins_and_losses)))
    allowed_bets = range(0 if sit_out else 1, spread + 1)
    bet_sequences = combinations_with_replacement(allowed_bets, len(wins_and_losses))
    expected_score = max(report.with_ramp(dict(enumerate(bets))).score for bets in bet_sequences)
    best_report = report.with_ramp(report.best_ramp(spread, sit_out=sit_out))
    assert best_report.score == pytest.approx(expected_score)
    actual_bets = [result.bet for result in best_report.by_true_count.values()]
    assert actual_bets == sorted(actual_bets)
    assert set(actual_bets) <= set(allowed_bets)


def test_best_ramp_ignores_noise_at_rare_counts():
    report = make_coin_toss_report({-9: (8, 0), 0: (49_000, 51_000), 1: (5050, 4950), 9: (8, 1)})
    assert report.best_ramp(100, sit_out=True) == {-9999: 0, 1: 1}


def test_n0_score_and_bankroll_match_formulas():
    report = make_summary_report(0.02, 4)
    assert (report.n0, report.score) == pytest.approx((40_000, 25))
    assert report.bankroll_for(math.exp(-2)) == pytest.approx(800)
    assert report.risk_of_ruin(report.bankroll_for(0.05)) == pytest.approx(0.05)


def test_negative_ev_gives_infinite_n0_and_bankroll():
    report = make_summary_report(-0.02, 4)
    assert (report.n0, report.score, report.bankroll_for(0.05)) == (math.inf, 0, math.inf)
    assert json.dumps(report.to_dict(), allow_nan=False)


def test_intervals_match_formulas():
    report = make_summary_report(0.02, 4, std_error=0.005 / 1.959964)
    n0_interval = report.interval_of(lambda report: report.n0)
    assert n0_interval == pytest.approx((160**2, (4 / 0.015) ** 2))
    assert report.likely_range(100) == pytest.approx((2 - 78.39856, 2 + 78.39856))


def test_risk_of_ruin_matches_gamblers_ruin():
    # For steps of one unit up or down, the exact probability is (q / p) ** bankroll.
    report = make_summary_report(0.51 - 0.49, math.sqrt(4 * 0.51 * 0.49))
    assert report.risk_of_ruin(Decimal(50)) == pytest.approx((0.49 / 0.51) ** 50, rel=1e-3)
    assert report.risk_of_ruin(0) == make_summary_report(-0.01, 1).risk_of_ruin(1e6) == 1
    assert make_summary_report(1, 0).risk_of_ruin(5) == 0


@pytest.mark.parametrize(
    "ramp", [{1: 2, 2: 4, 3: 8, 4: 12}, {-99: 4, 1: 1}], ids=["positive_ev", "negative_ev"]
)
def test_trip_risk_matches_resampled_trips(ramp):
    report = simulate_hi_lo().with_ramp(ramp)
    probabilities = np.array(list(report.outcomes.values())) / report.rounds
    # [trip, round]
    nets = np.random.default_rng(1).choice(list(report.outcomes), (3000, 1000), p=probabilities)
    min_totals = nets.cumsum(axis=1).min(axis=1)
    for bankroll in (100, 200, 300):
        risk = report.risk_of_ruin(bankroll, rounds=1000)
        assert risk == pytest.approx((min_totals <= -bankroll).mean(), abs=0.035)


@pytest.mark.parametrize(
    ("ev", "std_dev", "bankroll", "round_count", "expected_risk"),
    [
        (0.02, 4, 400, 10**18, pytest.approx(math.exp(-1))),
        # With no drift, the risk is twice the probability of ending below -bankroll.
        (0, 1, 195.9964, 10_000, pytest.approx(0.05)),
        (0.02, 4, 1, 0, 0),
        (0.02, 4, 0, 0, 1),
        (-1, 1, 1e300, 9, 0),
        (-1, 0, 10, 9, 0),
        (-1, 0, 10, 10, 1),
        # The risk is 1/2 + exp(20,000) * erfc(100 * sqrt(2)) / 2, where exp overflows a float.
        (-1, 1, 10_000, 10_000, pytest.approx(0.5 + 1 / (200 * math.tau**0.5), rel=1e-6)),
    ],
)
def test_trip_risk_handles_edge_cases(ev, std_dev, bankroll, round_count, expected_risk):
    report = make_summary_report(ev, std_dev)
    assert report.risk_of_ruin(bankroll, rounds=round_count) == expected_risk


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda: simulate_hi_lo().bankroll_for(5), InvalidValueError, "0.05 for 5%, got 5"),
        (lambda: simulate_hi_lo().bankroll_for(math.nan), InvalidValueError, "above 0"),
        (lambda: simulate_hi_lo().best_ramp(0), InvalidValueError, "spread"),
        (lambda: simulate_without_count().best_ramp(8), InvalidValueError, "no count"),
        (lambda: simulate_without_count().with_ramp({1: 2}), InvalidValueError, "no count"),
        (lambda: make_summary_report(0, 1).with_ramp({}), IllegalStateError, "0.1.0"),
        (lambda: simulate_hi_lo().risk_of_ruin(5, rounds=-1), InvalidValueError, "rounds"),
        (lambda: simulate_hi_lo().risk_of_ruin(-1), InvalidValueError, "at least 0, got -1"),
        (lambda: simulate_hi_lo().risk_of_ruin(math.nan), InvalidValueError, "finite"),
        (lambda: simulate_hi_lo().risk_of_ruin(10**400), InvalidValueError, "finite"),
        (lambda: simulate_hi_lo().risk_of_ruin("50"), TypeError, "bankroll"),
    ],
)
def test_invalid_argument_is_rejected(call, error_type, message):
    with pytest.raises(error_type, match=message):
        call()

"""The statistical formulas that a `Report` uses."""

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

from cardkit._blackjack.rules import PAYOUT_SCALE

_Z_SCORE_95 = NormalDist().inv_cdf(0.975)
# Beyond this z-score, the normal tail is approximated with Mills' ratio.
_ASYMPTOTIC_Z_SCORE = 30


class NetStatistics(NamedTuple):
    """The statistics of a round's net, in betting units."""

    mean: float
    std_dev: float
    std_error: float


def compute_net_statistics(rounds_by_net: Mapping[int, int]) -> NetStatistics:
    """Return the statistics of nets that are scaled by `PAYOUT_SCALE`, from exact integer sums."""
    round_count = sum(rounds_by_net.values())
    net_sum = sum(net * rounds for net, rounds in rounds_by_net.items())
    squared_net_sum = sum(net * net * rounds for net, rounds in rounds_by_net.items())
    divisor = round_count * PAYOUT_SCALE
    std_dev = math.sqrt(round_count * squared_net_sum - net_sum * net_sum) / divisor
    return NetStatistics(net_sum / divisor, std_dev, std_dev / math.sqrt(round_count))


def compute_95_percent_interval(mean: float, std_dev: float) -> tuple[float, float]:
    """Return the central 95% interval of a normal distribution."""
    return mean - _Z_SCORE_95 * std_dev, mean + _Z_SCORE_95 * std_dev


def compute_ruin_probability(bankroll: float, mean: float, std_dev: float) -> float:
    """Return the probability that a Brownian motion from 0 reaches `-bankroll` in a finite time.

    `mean` and `std_dev` describe its value at the end of that time.
    """
    if not bankroll or not std_dev:
        return float(not bankroll or mean <= -bankroll)
    z_score, reflected_z_score = (bankroll + mean) / std_dev, (bankroll - mean) / std_dev
    # A ruined path either ends below `-bankroll`, or reaches it and then recovers.
    if reflected_z_score < _ASYMPTOTIC_Z_SCORE:
        drift_factor = math.exp(-2 * mean * bankroll / std_dev**2)
        recovery_probability = drift_factor * _compute_upper_tail(reflected_z_score)
    else:
        # This form is equivalent, and avoids an overflow in the drift factor.
        inverse_mills_ratio = reflected_z_score + 1 / reflected_z_score
        recovery_probability = NormalDist().pdf(z_score) / inverse_mills_ratio
    return min(_compute_upper_tail(z_score) + recovery_probability, 1.0)


def _compute_upper_tail(z_score: float) -> float:
    """Return the probability that a standard normal variable exceeds `z_score`."""
    return math.erfc(z_score / math.sqrt(2)) / 2

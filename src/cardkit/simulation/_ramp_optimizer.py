"""Find the non-decreasing bet ramp that maximizes the mean net relative to its variability."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from cardkit.simulation._ramps import MIN_RAMP_COUNT

# The counts at each extreme are merged until they have this many rounds, or this fraction of all.
_MIN_TAIL_ROUNDS = 10_000
_MIN_TAIL_FRACTION = 0.01
_MIN_IMPROVEMENT = 1e-12


@dataclass(frozen=True)
class CountBin:
    """The rounds from `min_count` up to the next bin, with sums of their nets on a bet of 1."""

    min_count: int
    round_count: int
    net_sum: float
    squared_net_sum: float

    @classmethod
    def from_statistics(cls, count: int, round_count: int, ev: float, std_error: float) -> Self:
        """Return the bin for one count, given the mean net and its standard error."""
        variance = round_count * std_error**2
        return cls(count, round_count, round_count * ev, round_count * (variance + ev**2))

    @property
    def kelly_ratio(self) -> float:
        """The mean net divided by the mean squared net. The optimal bet is proportional to it."""
        return self.net_sum / self.squared_net_sum if self.squared_net_sum else 0.0

    def __add__(self, other: CountBin) -> CountBin:
        return CountBin(
            min(self.min_count, other.min_count),
            self.round_count + other.round_count,
            self.net_sum + other.net_sum,
            self.squared_net_sum + other.squared_net_sum,
        )


def find_best_ramp(bins: Sequence[CountBin], min_bet: int, max_bet: int) -> dict[int, int]:
    """Return the best ramp of integer bets for `bins`, which are in ascending order of count."""
    bins = _merge_until_increasing(_merge_rare_tails(bins))
    bets = _find_best_bets(bins, min_bet, max_bet)
    # A bet of 1 below the lowest step is the default, so it needs no step.
    ramp = {} if bets[0] == 1 else {MIN_RAMP_COUNT: bets[0]}
    for index in range(1, len(bins)):
        if bets[index] != bets[index - 1]:
            ramp[bins[index].min_count] = bets[index]
    return ramp


def _find_best_bets(bins: Sequence[CountBin], min_bet: int, max_bet: int) -> list[int]:
    """Return the bet for each bin that maximizes `net_sum / sqrt(squared_net_sum)` over all bins.

    The best bets also maximize `2 * scale * net_sum - squared_net_sum` for some `scale`. For a
    given `scale`, a bin's best bet is `scale * kelly_ratio`, rounded. As `scale` rises from 0, the
    bets therefore increase one at a time in a known order, and the optimum is one of those states.
    """
    # Each increment is the scale at which a bin's bet rises by 1, and the index of that bin.
    increments = [
        ((bet - 0.5) / count_bin.kelly_ratio, bin_index)
        for bin_index, count_bin in enumerate(bins)
        if count_bin.kelly_ratio > 0
        for bet in range(min_bet + 1, max_bet + 1)
    ]
    # At equal scales the higher count rises first, so that the ramp never decreases.
    increments.sort(key=lambda increment: (increment[0], -increment[1]))

    bets = [min_bet] * len(bins)
    net_sum = min_bet * sum(count_bin.net_sum for count_bin in bins)
    squared_net_sum = min_bet**2 * sum(count_bin.squared_net_sum for count_bin in bins)
    best_bets = bets.copy()
    best_ratio = net_sum / squared_net_sum**0.5 if squared_net_sum else 0.0
    for _, bin_index in increments:
        bets[bin_index] += 1
        net_sum += bins[bin_index].net_sum
        # bet**2 - (bet - 1)**2 equals 2 * bet - 1.
        squared_net_sum += bins[bin_index].squared_net_sum * (2 * bets[bin_index] - 1)
        ratio = net_sum / squared_net_sum**0.5
        if ratio > best_ratio + _MIN_IMPROVEMENT:
            best_bets, best_ratio = bets.copy(), ratio
    return best_bets


def _merge_rare_tails(bins: Sequence[CountBin]) -> list[CountBin]:
    """Merge the bins at each extreme, so that the ramp does not fit their sampling noise."""
    total_rounds = sum(count_bin.round_count for count_bin in bins)
    min_rounds = min(_MIN_TAIL_ROUNDS, _MIN_TAIL_FRACTION * total_rounds)
    merged_bins = list(bins)
    while len(merged_bins) > 1 and merged_bins[0].round_count < min_rounds:
        merged_bins[:2] = [merged_bins[0] + merged_bins[1]]
    while len(merged_bins) > 1 and merged_bins[-1].round_count < min_rounds:
        merged_bins[-2:] = [merged_bins[-2] + merged_bins[-1]]
    return merged_bins


def _merge_until_increasing(bins: Sequence[CountBin]) -> list[CountBin]:
    """Merge adjacent bins until `kelly_ratio` strictly increases (pool adjacent violators).

    The best non-decreasing ramp gives the same bet to all the bins that are merged.
    """
    merged_bins: list[CountBin] = []
    for count_bin in bins:
        merged_bins.append(count_bin)
        while len(merged_bins) > 1 and merged_bins[-1].kelly_ratio <= merged_bins[-2].kelly_ratio:
            merged_bins[-2:] = [merged_bins[-2] + merged_bins[-1]]
    return merged_bins

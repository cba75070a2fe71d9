"""The results of a simulation: `Report` and `CountResult`, and their construction from a tally."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from typing import Any, ClassVar

from cardkit._blackjack.rules import PAYOUT_SCALE
from cardkit._pickle_migration import PickleMigrationMixin
from cardkit._support.validation import check_int, make_type_error
from cardkit.errors import IllegalStateError, InvalidValueError
from cardkit.simulation._ramp_optimizer import CountBin, find_best_ramp
from cardkit.simulation._ramps import check_is_counted, check_ramp, get_bet_at_count
from cardkit.simulation._statistics import (
    compute_95_percent_interval,
    compute_net_statistics,
    compute_ruin_probability,
)

MAX_SPREAD = 1000
_MAX_ROUNDS = 10**18


@dataclass(frozen=True)
class CountResult:
    """The results of the rounds that began at one count. `ev` and `std_error` are per unit bet."""

    rounds: int
    """The number of rounds that began at this count."""
    bet: int
    """The bet on each round, in units."""
    ev: float
    """The mean net."""
    std_error: float
    """The standard error of `ev`."""

    @property
    def confidence_interval(self) -> tuple[float, float]:
        """The 95% confidence interval for `ev`."""
        return compute_95_percent_interval(self.ev, self.std_error)


@dataclass(frozen=True)
class Report(PickleMigrationMixin):
    """The results of a simulation, in betting units."""

    rounds: int
    """The number of rounds played, including those with a bet of 0."""
    seed: int
    """The seed that reproduces this run, whether it was given or generated."""
    ev: float
    """The mean net of a round."""
    std_dev: float
    """The standard deviation of a round's net."""
    std_error: float
    """The standard error of `ev`, assuming that rounds are independent."""
    average_bet: float
    """The mean initial bet."""
    outcomes: Mapping[float, int]
    """The number of rounds with each net."""
    by_true_count: Mapping[int, CountResult]
    """The results by true count before the bet, or by running count for an unbalanced system.

    It is empty if the simulation had no counting system.
    """

    # Maps a count to the number of rounds with each net, on a bet of `PAYOUT_SCALE`. Each instance
    # has its own value; `ClassVar` only excludes the attribute from the dataclass's fields.
    _unit_nets_by_count: ClassVar[Mapping[int, Mapping[int, int]]]

    def __post_init__(self) -> None:
        object.__setattr__(self, "_unit_nets_by_count", {})

    @property
    def confidence_interval(self) -> tuple[float, float]:
        """The 95% confidence interval for `ev`."""
        return compute_95_percent_interval(self.ev, self.std_error)

    def interval_of(self, figure: Callable[[Report], float]) -> tuple[float, float]:
        """Return the 95% confidence interval for `figure`, a statistic that is monotonic in `ev`.

        For example, the interval for SCORE is `report.interval_of(lambda report: report.score)`.
        """
        lower, upper = sorted(figure(replace(self, ev=ev)) for ev in self.confidence_interval)
        return lower, upper

    def likely_range(self, rounds: int) -> tuple[float, float]:
        """Return the 95% prediction interval for the total net of `rounds` rounds, in units."""
        rounds = check_int("rounds", rounds, 0, _MAX_ROUNDS)
        return compute_95_percent_interval(self.ev * rounds, self.std_dev * math.sqrt(rounds))

    @property
    def n0(self) -> float:
        """The number of rounds at which the expected win equals its standard deviation.

        It is infinite unless `ev` is positive.
        """
        return (self.std_dev / self.ev) ** 2 if self.ev > 0 else math.inf

    @property
    def score(self) -> float:
        """1,000,000 / `n0`: the win in 100 rounds, with optimal bets on a bankroll of 10,000."""
        return 1e6 / self.n0 if self.n0 else math.inf

    def risk_of_ruin(self, bankroll: float | Decimal, *, rounds: int | None = None) -> float:
        """Return the probability of losing `bankroll` units, ever or within `rounds` rounds.

        The bankroll is modeled as a random walk with drift, so the bets must be small relative to
        it and never resized. In unlimited play the risk is exp(-2 * ev * bankroll / variance), or
        1 unless `ev` is positive. Raises `InvalidValueError` if `bankroll` is negative or infinite,
        or if `rounds` is negative.

        >>> report = Report(10**9, 1, 0.02, 4.0, 0.0001, 2.0, {}, {})
        >>> round(report.risk_of_ruin(400), 3), round(report.risk_of_ruin(400, rounds=2000), 3)
        (0.368, 0.015)
        """
        units = _check_bankroll(bankroll)
        if rounds is not None:
            rounds = check_int("rounds", rounds, 0, _MAX_ROUNDS)
            total_std_dev = self.std_dev * math.sqrt(rounds)
            return compute_ruin_probability(units, self.ev * rounds, total_std_dev)
        if self.ev <= 0 or not units:
            return 1.0
        return math.exp(-2 * self.ev * units / self.std_dev**2) if self.std_dev else 0.0

    def bankroll_for(self, risk: float) -> float:
        """Return the bankroll, in units, whose `risk_of_ruin` is `risk`.

        It is infinite unless `ev` is positive. Raises `InvalidValueError` unless `risk` is above 0
        and at most 1.
        """
        # Ordering a `Decimal` NaN raises, so NaN is detected first.
        if risk != risk or not 0 < risk <= 1:
            raise InvalidValueError(
                f"risk must be above 0 and at most 1, such as 0.05 for 5%, got {risk}"
            )
        return abs(math.log(risk)) * self.std_dev**2 / (2 * self.ev) if self.ev > 0 else math.inf

    def with_ramp(self, ramp: Mapping[int, int]) -> Report:
        """Return the report that the same rounds would have produced with `ramp`.

        Raises `InvalidValueError` if the simulation had no counting system, and
        `IllegalStateError` if this report was constructed directly or pickled by release 0.1.0.
        """
        is_counted = bool(self.by_true_count)
        ramp = check_ramp(ramp, is_counted)
        if not self._unit_nets_by_count:
            raise IllegalStateError(
                "with_ramp requires the nets at each count, which a Report lacks if it was "
                "constructed directly or pickled by cardkit 0.1.0; call simulate() with ramp="
            )
        tally = {
            (count, net): rounds
            for count, rounds_by_net in self._unit_nets_by_count.items()
            for net, rounds in rounds_by_net.items()
        }
        return make_report(tally, self.seed, ramp, is_counted)

    def best_ramp(self, spread: int, *, sit_out: bool = False) -> dict[int, int]:
        """Return the non-decreasing ramp of integer bets, 1 to `spread`, with the highest `score`.

        With `sit_out`, the ramp may also bet 0. The rare counts at each extreme share one bet, to
        limit overfitting. The ramp is still fitted to these rounds, so its `score` is optimistic
        after a short run. Raises `InvalidValueError` if the simulation had no counting system, or
        if `spread` exceeds 1,000.
        """
        spread = check_int("spread", spread, 1, MAX_SPREAD)
        check_is_counted(bool(self.by_true_count))
        bins = [
            CountBin.from_statistics(count, result.rounds, result.ev, result.std_error)
            for count, result in sorted(self.by_true_count.items())
        ]
        return find_best_ramp(bins, min_bet=0 if sit_out else 1, max_bet=spread)

    def to_dict(self) -> dict[str, Any]:
        """Return the report as a JSON-compatible dict, with string keys and None for infinity."""
        return asdict(self) | {
            "n0": self.n0 if math.isfinite(self.n0) else None,
            "score": self.score if math.isfinite(self.score) else None,
            "confidence_interval": list(self.confidence_interval),
            "outcomes": {f"{net:.15g}": rounds for net, rounds in self.outcomes.items()},
            "by_true_count": {
                str(count): asdict(result) for count, result in self.by_true_count.items()
            },
        }


def make_report(
    tally: Mapping[tuple[int, int], int], seed: int, ramp: Mapping[int, int], is_counted: bool
) -> Report:
    """Return the report for `tally`, which maps a count and a unit net to a number of rounds.

    A bet only scales a round's net, so the engines bet one unit and `ramp` is applied here.
    """
    unit_nets_by_count: dict[int, dict[int, int]] = {}
    for (count, unit_net), rounds in sorted(tally.items()):
        unit_nets_by_count.setdefault(count, {})[unit_net] = rounds

    rounds_by_net: Counter[int] = Counter()
    results_by_count = {}
    for count, rounds_by_unit_net in unit_nets_by_count.items():
        bet = get_bet_at_count(ramp, count)
        for unit_net, rounds in rounds_by_unit_net.items():
            rounds_by_net[bet * unit_net] += rounds
        unit_ev, _, unit_std_error = compute_net_statistics(rounds_by_unit_net)
        rounds_at_count = sum(rounds_by_unit_net.values())
        results_by_count[count] = CountResult(rounds_at_count, bet, unit_ev, unit_std_error)

    round_count = rounds_by_net.total()
    total_bet = sum(result.bet * result.rounds for result in results_by_count.values())
    statistics = compute_net_statistics(rounds_by_net)
    report = Report(
        rounds=round_count,
        seed=seed,
        ev=statistics.mean,
        std_dev=statistics.std_dev,
        std_error=statistics.std_error,
        average_bet=total_bet / round_count,
        outcomes={net / PAYOUT_SCALE: rounds for net, rounds in sorted(rounds_by_net.items())},
        by_true_count=results_by_count if is_counted else {},
    )
    object.__setattr__(report, "_unit_nets_by_count", unit_nets_by_count)
    return report


def _check_bankroll(bankroll: float | Decimal) -> float:
    """Return `bankroll` as a finite, non-negative float."""
    if isinstance(bankroll, bool) or not isinstance(bankroll, int | float | Decimal):
        raise make_type_error("bankroll", "a number of betting units", bankroll)
    # `float` raises `OverflowError` for a huge int, but returns infinity for a huge `Decimal`.
    units = float(Decimal(bankroll) if isinstance(bankroll, int) else bankroll)
    if not 0 <= units < math.inf:
        raise InvalidValueError(f"bankroll must be finite and at least 0, got {units:g}")
    return units

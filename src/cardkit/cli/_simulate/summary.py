"""Apply the player's ramp and stakes to a simulation's `Report`."""

import math
from decimal import ROUND_DOWN, Context

from cardkit.cli._simulate.estimates import Estimate, estimate_statistic, estimate_std_dev
from cardkit.cli._simulate.settings import DEFAULT_RISK, MIN_ROUNDS_FOR_FITTING, SimulationSettings
from cardkit.simulation import CountResult, Report

# With fewer rounds, a mean is too far from normal for its standard error to give an interval.
_MIN_ROUNDS_FOR_INTERVAL = 100
_MIN_COUNT_FREQUENCY = 0.001
_DEFAULT_BANKROLL = 1000
_FRACTIONAL_UNIT_CONTEXT = Context(prec=3, rounding=ROUND_DOWN)


class SimulationSummary:
    """The statistics that the text report, the JSON report and the plot share.

    Attributes:
        settings: The flags of the run.
        ramp: The ramp from `--ramp`, or the best one for `--spread`.
        report: The simulation's results under `ramp`.
        required_bankroll: The units that keep the risk of ruin within `--risk`. None unless
            `--money` is given and the edge is statistically significant.
        unit: The value of one unit in money. None if amounts are reported in units.
        bankroll: The units for the risk of ruin. None if `--money` yields no unit.
        estimates: The rounded statistics, by JSON key. Empty if the run is too short.
    """

    def __init__(self, report: Report, settings: SimulationSettings) -> None:
        self.settings = settings
        self.ramp = settings.ramp
        if settings.spread:
            self.ramp = report.best_ramp(settings.spread, sit_out=settings.can_sit_out)
        self.report = report.with_ramp(self.ramp)
        self.required_bankroll: float | None = None
        self.unit = settings.unit
        self.bankroll: float | None = None
        if not settings.money:
            self.bankroll = settings.bankroll or _DEFAULT_BANKROLL
        elif _has_significant_edge(self.report):
            self.required_bankroll = _compute_required_bankroll(self.report, settings.risk)
            self.unit = _round_unit_down(settings.money / self.required_bankroll)
            self.bankroll = settings.money / self.unit
        self.estimates = self._compute_estimates()

    @property
    def is_partial(self) -> bool:
        """Whether the run was interrupted before it completed every round."""
        return self.report.rounds < self.settings.round_count

    @property
    def trip_round_count(self) -> int:
        """The number of rounds in `--hours`, and at least 1."""
        return max(round((self.settings.trip_hours or 0) * self.settings.rounds_per_hour), 1)

    @property
    def trip_range(self) -> tuple[float, float]:
        """The range that contains 95% of a trip's results, in money if there is a `unit`."""
        low, high = self.report.likely_range(self.trip_round_count)
        unit = self.unit or 1
        return unit * low, unit * high

    @property
    def count_label(self) -> str:
        """The name of the count that bets follow."""
        count_system = self.settings.count_system
        return "Running count" if count_system and not count_system.balanced else "True count"

    @property
    def frequent_counts(self) -> dict[int, CountResult]:
        """The results at each count that occurred often enough to be displayed."""
        min_rounds = max(_MIN_COUNT_FREQUENCY * self.report.rounds, _MIN_ROUNDS_FOR_INTERVAL)
        results = self.report.by_true_count
        return {count: result for count, result in results.items() if result.rounds >= min_rounds}

    @property
    def index_mismatch(self) -> str | None:
        """How the simulated game differs from the one that the indices were made for."""
        settings = self.settings
        if not (settings.indices and settings.count_system):
            return None
        return settings.indices.mismatch(settings.count_system, settings.rules)

    @property
    def overfitting_warning(self) -> str | None:
        """A warning if the ramp was fitted to too few rounds."""
        is_ramp_fitted = (self.settings.spread or 0) > 1 or self.settings.can_sit_out
        if not is_ramp_fitted or self.report.rounds >= MIN_ROUNDS_FOR_FITTING:
            return None
        return "A ramp fitted to so few rounds overstates the edge; use --rounds 1e8."

    def _compute_estimates(self) -> dict[str, Estimate]:
        report = self.report
        if report.rounds < _MIN_ROUNDS_FOR_INTERVAL or not report.std_dev:
            return {}
        unit = self.unit or 1
        rounds_per_hour = self.settings.rounds_per_hour
        estimates = {
            "win_per_hour": estimate_statistic(report, lambda run: run.ev * unit * rounds_per_hour),
            "swing_per_hour": estimate_std_dev(report, unit * math.sqrt(rounds_per_hour)),
            "net_per_round": estimate_statistic(report, lambda run: run.ev),
            "percent_per_unit_bet": estimate_statistic(
                report, lambda run: 100 * run.ev / run.average_bet
            ),
            "std_dev": estimate_std_dev(report),
            "score": estimate_statistic(report, lambda run: run.score),
        }
        if self.bankroll:
            estimates["percent_risk_of_ruin"] = _estimate_risk_percent(report, self.bankroll, None)
        if report.ev > 0:
            estimates["n0"] = estimate_statistic(report, lambda run: run.n0)
            estimates["bankroll_for_5_percent_risk"] = estimate_statistic(
                report, lambda run: unit * run.bankroll_for(DEFAULT_RISK)
            )
        if self.settings.trip_hours:
            round_count = self.trip_round_count
            estimates["trip_result"] = estimate_statistic(
                report, lambda run: run.ev * unit * round_count
            )
            if self.bankroll:
                trip_risk = _estimate_risk_percent(report, self.bankroll, round_count)
                estimates["percent_trip_risk"] = trip_risk
        return estimates


def _estimate_risk_percent(report: Report, bankroll: float, round_count: int | None) -> Estimate:
    """Estimate the risk of ruin within `round_count` rounds, or in unlimited play for None."""
    return estimate_statistic(
        report,
        lambda run: 100 * run.risk_of_ruin(bankroll, rounds=round_count),
        max_decimal_places=1,
    )


def _has_significant_edge(report: Report) -> bool:
    min_ev, _ = report.confidence_interval
    return report.rounds >= _MIN_ROUNDS_FOR_INTERVAL and min_ev > 0


def _compute_required_bankroll(report: Report, risk: float) -> float:
    """Return the units that limit the risk of ruin to `risk`, at the lower bound of the EV."""
    _, bankroll = report.interval_of(lambda run: run.bankroll_for(risk))
    # Even at a very high risk, the bankroll must cover the maximum bet.
    max_bet = max((result.bet for result in report.by_true_count.values()), default=1)
    return max(bankroll, max_bet)


def _round_unit_down(unit: float) -> float:
    """Round down to an integer or, if `unit` is below 1, to three significant digits."""
    return math.floor(unit) if unit >= 1 else float(_FRACTIONAL_UNIT_CONTEXT.create_decimal(unit))

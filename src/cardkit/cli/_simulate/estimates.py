"""Round a simulation's statistics to the digits that its sample size supports."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from cardkit.simulation import Report


@dataclass(frozen=True)
class Estimate:
    """A rounded statistic, with its 95% confidence interval if it has one."""

    value: float
    interval: tuple[float, float] | None
    decimal_places: int  # negative if rounded to tens, hundreds and so on

    def format_number(self, number: float, *, signed: bool = False) -> str:
        """Format `number`, which is the value or a bound, at this estimate's precision."""
        if not math.isfinite(number):
            return "no limit"
        return f"{number:{'+' if signed else ''},.{max(self.decimal_places, 0)}f}"

    def to_dict(self) -> dict[str, float | None]:
        """Return the value and the bounds in JSON-compatible form, with None for infinity."""
        numbers = {"value": self.value}
        if self.interval:
            numbers["low"], numbers["high"] = self.interval
        return {key: number if math.isfinite(number) else None for key, number in numbers.items()}


def estimate_statistic(
    report: Report, compute_statistic: Callable[[Report], float], max_decimal_places: int = 6
) -> Estimate:
    """Estimate a statistic that is monotonic in `report.ev`.

    The result is rounded to the first digit of the smaller margin of error, and to at most four
    significant digits.
    """
    value = compute_statistic(report)
    low, high = report.interval_of(compute_statistic)
    margin = min((margin for margin in (value - low, high - value) if margin > 0), default=1)
    resolution = max(margin, abs(value) / 1000)
    if value and low > 0:
        # A value that is significantly positive keeps its first digit, however wide its interval.
        resolution = min(resolution, value)
    decimal_places = min(-math.floor(math.log10(resolution)), max_decimal_places)
    # Adding 0.0 converts -0.0 to 0.0.
    value, low, high = (round(number, decimal_places) + 0.0 for number in (value, low, high))
    return Estimate(value, (low, high), decimal_places)


def estimate_std_dev(report: Report, scale: float = 1) -> Estimate:
    """Estimate `scale` times the standard deviation of a round.

    Counts are autocorrelated, so there is no simple interval. 1e7 rounds determine it to 1%.
    """
    std_dev = scale * report.std_dev
    significant_digits = 3 if report.rounds >= 10**7 else 2 if report.rounds >= 10**4 else 1
    decimal_places = significant_digits - 1 - math.floor(math.log10(std_dev))
    return Estimate(round(std_dev, decimal_places), None, decimal_places)

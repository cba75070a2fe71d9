"""Format a `SimulationSummary` as the text that `cardkit simulate` prints."""

import math
import textwrap
from dataclasses import dataclass
from itertools import groupby

from cardkit._support.text import escape_control_characters
from cardkit._support.text_tables import format_table
from cardkit.cli._simulate.summary import SimulationSummary
from cardkit.cli._terminal import LINE_WIDTH
from cardkit.simulation import CountResult
from cardkit.simulation._ramps import get_bet_at_count

# With more distinct counts than the maximum, adjacent counts are merged into about this many bins.
_MAX_COUNT_ROWS = 20
_COUNT_BIN_COUNT = 10


@dataclass(frozen=True)
class _StatisticRow:
    """The text of one row of a table of statistics."""

    label: str
    value: str
    interval: str = ""


def format_report(summary: SimulationSummary) -> str:
    """Return the overview, followed by the table of results by count."""
    return "\n".join([format_overview(summary), *_format_count_table(summary)])


def format_overview(summary: SimulationSummary) -> str:
    """Return the settings, the verdict, the betting advice and the statistics."""
    lines = ["Partial report: the run was interrupted."] if summary.is_partial else []
    lines += [*_format_settings(summary), ""]
    paragraphs = [
        _format_verdict(summary),
        _format_betting_advice(summary),
        summary.overfitting_warning,
    ]
    for paragraph in filter(None, paragraphs):
        lines += [textwrap.fill(paragraph, LINE_WIDTH), ""]
    return "\n".join(lines + _format_statistics(summary) + _format_trip_statistics(summary))


def _format_settings(summary: SimulationSummary) -> list[str]:
    settings = summary.settings
    rules_line = f"Rules: {settings.rules}"
    if settings.other_player_count:
        rules_line += f", with {settings.other_player_count} more at the table"
    lines = [rules_line]
    if settings.count_system:
        indices_text = "no indices"
        if settings.indices:
            noun = "index" if len(settings.indices) == 1 else "indices"
            sources = escape_control_characters(", ".join(settings.index_sources))
            indices_text = f"{len(settings.indices)} {noun} ({sources})"
        lines.append(f"Count: {settings.count_system}, with {indices_text}")
        if mismatch := summary.index_mismatch:
            lines.append(f"Note that {mismatch}.")
        lines.append(f"Ramp: {_format_ramp(summary, unit=None)}")
    lines.append(f"Rounds: {summary.report.rounds:,}, with seed {summary.report.seed}")
    return [textwrap.fill(line, LINE_WIDTH, subsequent_indent="      ") for line in lines]


def _format_verdict(summary: SimulationSummary) -> str:
    """Return a sentence that states who has the edge, and the bankroll that the player needs."""
    if not summary.report.average_bet:
        return "No round was bet on, so nothing is won or lost."
    min_ev, max_ev = summary.report.confidence_interval
    if not summary.estimates or min_ev <= 0 <= max_ev:
        return "This run is too short to tell who has the edge; raise --rounds."
    amount_suffix = _get_amount_suffix(summary)
    win_rate = summary.estimates["win_per_hour"]
    rate_text = f"about {win_rate.format_number(abs(win_rate.value))}{amount_suffix} an hour"
    if max_ev < 0:
        return f"The house has the edge: you lose {rate_text}, and no bankroll is enough."
    if summary.settings.money:
        return f"You have the edge: you win {rate_text}."
    bankroll = summary.estimates["bankroll_for_5_percent_risk"]
    return (
        f"You have the edge: you win {rate_text}, and need a bankroll of about "
        f"{bankroll.format_number(bankroll.value)}{amount_suffix} for a 5% risk of losing it."
    )


def _format_betting_advice(summary: SimulationSummary) -> str | None:
    """Return the unit and the bets that `--money` allows, or None without that flag."""
    money, unit = summary.settings.money, summary.unit
    if not money:
        return None
    money_text = _format_amount(money)
    if not (unit and summary.required_bankroll):
        return f"Without a statistically significant edge, no unit is safe for {money_text}."
    risk_text = f"at most a {100 * summary.settings.risk:g}% risk"
    if unit < 1:
        return (
            f"But {money_text} is too little for a bet of 1, which needs "
            f"{math.ceil(summary.required_bankroll):,} for {risk_text} of ruin. This report is for "
            f"the largest unit that {money_text} allows, {_format_amount(unit)}."
        )
    return (
        f"For {risk_text} of ever losing {money_text}, the largest unit is "
        f"{_format_amount(unit)}. Bets: {_format_ramp(summary, unit)}."
    )


def _format_ramp(summary: SimulationSummary, unit: float | None) -> str:
    """Format the ramp's bets in money, or in units if `unit` is None."""
    ramp = summary.ramp
    min_count = min(summary.report.by_true_count, default=0)
    base_bet = get_bet_at_count(ramp, min_count)
    if not base_bet:
        base_text = "sit out"
    elif unit:
        base_text = _format_amount(base_bet * unit)
    else:
        base_text = "1 unit" if base_bet == 1 else f"{base_bet} units"
    steps = [
        f"{_format_amount(bet * (unit or 1))} from {count:+}"
        for count, bet in sorted(ramp.items())
        if count > min_count and bet != get_bet_at_count(ramp, count - 1)
    ]
    return f"{base_text}, then {', '.join(steps)}" if steps else f"{base_text} at every count"


def _format_statistics(summary: SimulationSummary) -> list[str]:
    report = summary.report
    if not summary.estimates:
        cells = [("Net a round", f"{report.ev:+.1f} units; too few rounds for a 95% interval")]
        if summary.bankroll:
            cells.append(("Risk of ruin", f"unknown with {summary.bankroll:,.0f} units"))
        return format_table(cells, "<<")
    title = f"{summary.settings.rounds_per_hour:,} rounds an hour"
    if summary.unit:
        title = f"a unit of {_format_amount(summary.unit)} and {title}"
    amount_suffix = _get_amount_suffix(summary)
    rows = [
        _make_row(summary, "win_per_hour", "Win an hour", amount_suffix, signed=True),
        _make_row(summary, "swing_per_hour", "Swing an hour", amount_suffix),
        _make_row(summary, "bankroll_for_5_percent_risk", "Bankroll for 5% risk", amount_suffix),
        _make_row(summary, "score", "SCORE", ""),
        _make_row(summary, "n0", "N0", " rounds"),
        _make_risk_row(summary, "percent_risk_of_ruin"),
        _make_row(summary, "net_per_round", "Net a round", " units", signed=True),
        _make_row(summary, "percent_per_unit_bet", "Per unit bet", "%", signed=True),
        _make_row(summary, "std_dev", "Std deviation", " units a round"),
        _StatisticRow("Average bet", f"{report.average_bet:.2f} units"),
    ]
    return _format_statistics_table(f"At {title}", rows)


def _format_trip_statistics(summary: SimulationSummary) -> list[str]:
    hours = summary.settings.trip_hours
    if not (hours and summary.estimates):
        return []
    low, high = summary.trip_range
    # Both bounds are rounded to the third significant digit of the range's width.
    decimal_places = 2 - math.floor(math.log10(high - low))
    range_text = " to ".join(
        f"{round(bound, decimal_places):+z,.{max(decimal_places, 0)}f}" for bound in (low, high)
    )
    amount_suffix = _get_amount_suffix(summary)
    rows = [
        _make_risk_row(summary, "percent_trip_risk"),
        _make_row(summary, "trip_result", "Average result", amount_suffix, signed=True),
        _StatisticRow("Likely result", f"{range_text}{amount_suffix}, in 95% of trips"),
    ]
    duration = "1 hour" if hours == 1 else f"{_format_amount(hours)} hours"
    title = f"On a trip of {duration} ({summary.trip_round_count:,} rounds)"
    return ["", *_format_statistics_table(title, rows)]


def _make_row(
    summary: SimulationSummary,
    key: str,
    label: str,
    suffix: str,
    *,
    signed: bool = False,
    zero_text: str | None = None,
) -> _StatisticRow | None:
    """Return the row for `summary.estimates[key]`, or None if there is no such estimate.

    If `zero_text` is given, it replaces a value that rounds to zero.
    """
    estimate = summary.estimates.get(key)
    if estimate is None:
        return None
    value_text = estimate.format_number(estimate.value, signed=signed)
    if zero_text and not estimate.value:
        value_text = zero_text
    bounds = estimate.interval or ()
    if len(set(bounds)) < 2:
        return _StatisticRow(label, value_text + suffix)
    interval_text = " to ".join(estimate.format_number(bound, signed=signed) for bound in bounds)
    return _StatisticRow(label, value_text + suffix, interval_text)


def _make_risk_row(summary: SimulationSummary, key: str) -> _StatisticRow | None:
    if summary.bankroll is None:
        return None
    suffix = f"% with {summary.bankroll:,.0f} units"
    if summary.unit:
        suffix += f" ({summary.bankroll * summary.unit:,.0f})"
    return _make_row(summary, key, "Risk of ruin", suffix, zero_text="under 0.1")


def _format_statistics_table(title: str, optional_rows: list[_StatisticRow | None]) -> list[str]:
    rows = [row for row in optional_rows if row is not None]
    # The title spans the label and value columns, so those two are formatted first.
    left_column = [title, *format_table([(row.label, row.value) for row in rows], "<<")]
    right_column = ["95% interval", *(row.interval for row in rows)]
    return format_table(zip(left_column, right_column, strict=True), "<<", gap=3)


def _format_count_table(summary: SimulationSummary) -> list[str]:
    results = summary.frequent_counts
    if not results:
        return []
    bin_width = math.ceil(len(results) / _COUNT_BIN_COUNT) if len(results) > _MAX_COUNT_ROWS else 1
    rows = [(summary.count_label, "Rounds", "Bet", "Player's edge", "(95%)")]
    # Counts with different bets never share a row.
    for _, group in groupby(results, lambda count: (count // bin_width, results[count].bet)):
        counts = list(group)
        result = _merge_results([results[count] for count in counts])
        margin = result.confidence_interval[1] - result.ev
        decimal_places = 0 if margin >= 0.01 else 1 if margin >= 0.001 else 2
        rows.append(
            (
                f"{counts[0]:+} to {counts[-1]:+}" if len(counts) > 1 else f"{counts[0]:+}",
                f"{result.rounds / summary.report.rounds:.1%}",
                str(result.bet),
                f"{result.ev:+z.{decimal_places}%}",
                f"+/- {max(margin, 0.0001):.{decimal_places}%}",
            )
        )
    lines = ["", *format_table(rows, ">>>><")]
    if len(results) < len(summary.report.by_true_count):
        lines.append("Rarer counts are in --json only.")
    return lines


def _merge_results(results: list[CountResult]) -> CountResult:
    """Combine the results at several counts that have the same bet."""
    round_count = sum(result.rounds for result in results)
    ev = sum(result.rounds * result.ev for result in results) / round_count
    std_error = math.hypot(*(result.rounds * result.std_error for result in results)) / round_count
    return CountResult(round_count, results[0].bet, ev, std_error)


def _get_amount_suffix(summary: SimulationSummary) -> str:
    """Return the text that follows an amount: nothing for money, or else the word `units`."""
    return "" if summary.unit else " units"


def _format_amount(amount: float) -> str:
    return f"{amount:,.12g}"

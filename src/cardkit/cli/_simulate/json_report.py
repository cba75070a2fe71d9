"""Convert a `SimulationSummary` to the object that `cardkit simulate --json` prints."""

from cardkit.cli._simulate.summary import SimulationSummary


def build_json_report(summary: SimulationSummary) -> dict[str, object]:
    """Return the results at full precision, with the rounded estimates under `summary`."""
    report, settings = summary.report, summary.settings
    ramp = {str(count): bet for count, bet in sorted(summary.ramp.items())}
    result = {
        "rules": str(settings.rules),
        "partial": summary.is_partial,
        "count": str(settings.count_system) if settings.count_system else None,
        "indices": list(settings.indices or ()),
        "mismatch": summary.index_mismatch,
        "others": settings.other_player_count,
        "ramp": ramp,
        "unit": summary.unit or (None if settings.money else 1),
        "rounds_per_hour": settings.rounds_per_hour,
        "summary": {key: estimate.to_dict() for key, estimate in summary.estimates.items()},
        **report.to_dict(),
        "bankroll": summary.bankroll,
        "risk_of_ruin": _compute_risk_of_ruin(summary, round_count=None),
        "caution": summary.overfitting_warning,
    }
    if settings.money:
        unit = summary.unit
        result |= {
            "money": settings.money,
            "risk": settings.risk,
            "ramp_in_money": {count: bet * unit for count, bet in ramp.items()} if unit else None,
        }
    if settings.trip_hours and summary.estimates:
        result["trip"] = {
            "hours": settings.trip_hours,
            "rounds": summary.trip_round_count,
            "risk_of_ruin": _compute_risk_of_ruin(summary, summary.trip_round_count),
            "likely_range": summary.trip_range,
        }
    if not report.std_dev:
        # A sample with no variance, such as a single round, supports none of these.
        result |= {"confidence_interval": None, "risk_of_ruin": None, "n0": None}
    return result


def _compute_risk_of_ruin(summary: SimulationSummary, round_count: int | None) -> float | None:
    if summary.bankroll is None:
        return None
    return summary.report.risk_of_ruin(summary.bankroll, rounds=round_count)

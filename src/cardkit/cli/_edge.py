"""`cardkit edge`: the house edge, and the cost of a chart's mistakes."""

import argparse
from typing import TYPE_CHECKING

from cardkit._support.text_tables import format_table
from cardkit.cli import _arguments, _terminal

if TYPE_CHECKING:
    from cardkit.odds import Mistake

SUMMARY = "compute the exact house edge, and check a strategy chart"

_MAX_LISTED_MISTAKES = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    _arguments.add_chart_argument(parser, "a chart to evaluate")
    _arguments.add_rules_argument(parser)
    _arguments.add_json_argument(parser)


def run_command(options: argparse.Namespace) -> None:
    """Print the house edge with perfect play, and with `--chart` if it is given."""
    from cardkit.odds import Odds

    rules = options.rules
    odds = Odds(rules)
    chart = _arguments.read_chart(options.chart) if options.chart else None
    result = {"rules": str(rules), "player_ev": odds.player_ev, "house_edge": odds.house_edge}
    lines = [
        f"Rules: {_arguments.format_rules_without_penetration(rules)}, off the top of a full shoe",
        f"House edge with perfect play: {odds.house_edge:.4%}",
    ]
    if chart is not None:
        chart_ev = odds.chart_ev(chart)
        chart_cost = odds.player_ev - chart_ev
        mistakes = odds.mistakes(chart)
        result |= {
            "chart_ev": chart_ev,
            "chart_cost": chart_cost,
            "mistakes": [mistake._asdict() for mistake in mistakes],
        }
        lines += [
            f"House edge with this chart:   {-chart_ev:.4%}",
            f"So the chart costs {chart_cost:.4%} of each bet.",
            "",
            *_format_mistakes(mistakes),
        ]
    if options.json:
        _terminal.print_json(result)
    else:
        print(*lines, sep="\n")


def _format_mistakes(mistakes: list[Mistake]) -> list[str]:
    if not mistakes:
        return ["No cell does worse than basic strategy."]
    rows = [("Hand", "Upcard", "Played", "Best", "Cost")]
    rows += [
        (mistake.hand, mistake.up, mistake.played, mistake.best, f"{mistake.cost:.4%}")
        for mistake in mistakes[:_MAX_LISTED_MISTAKES]
    ]
    return [
        f"Cells that do worse than basic strategy: {len(mistakes)}. Costliest first:",
        *format_table(rows, "<><<>", indent=2),
    ]

"""`cardkit simulate`: simulate many rounds, and report the results.

Data flows through the modules in this order: `settings`, `summary`, and then `text_report`,
`json_report` or `plot`.
"""

import argparse
import os
from typing import TYPE_CHECKING

from cardkit._support.extras import require_extra
from cardkit.cli import _arguments, _terminal
from cardkit.cli._output_files import OutputFile, prepare_output_file
from cardkit.cli._simulate.settings import SimulationSettings, add_arguments, resolve_settings

if TYPE_CHECKING:
    from cardkit.simulation import Report

__all__ = ["SUMMARY", "add_arguments", "run"]

SUMMARY = "estimate a game's win rate and risk, with a count, index plays and a bet ramp"


def run_command(options: argparse.Namespace) -> None:
    """Validate every flag, simulate, and report on the completed rounds even if interrupted."""
    plot_file = _prepare_plot(options) if options.plot else None
    require_extra("analysis", "numpy", "numba")
    from cardkit.odds import Odds
    from cardkit.simulation import simulate

    custom_chart = _arguments.read_chart(options.chart) if options.chart else None
    settings = resolve_settings(options)
    chart = custom_chart or Odds(settings.rules).chart()
    latest_report: Report | None = None

    def record_progress(report: Report) -> None:
        nonlocal latest_report
        latest_report = report
        update_progress(report.rounds, settings.round_count)

    try:
        with _terminal.show_progress_bar("Simulating") as update_progress:
            simulate(
                settings.rules,
                chart,
                rounds=settings.round_count,
                seed=options.seed,
                count=settings.count_system,
                ramp=settings.ramp,
                indices=settings.indices,
                others=settings.other_player_count,
                workers=options.workers,
                progress=record_progress,
            )
    finally:
        if latest_report:
            _write_reports(latest_report, settings, plot_file, as_json=options.json)


def _prepare_plot(options: argparse.Namespace) -> OutputFile:
    plot_file = prepare_output_file(
        "--plot", options.plot, overwrite=options.force, suffixes=(".png", ".svg", ".pdf")
    )
    # Jupyter sets a backend that may be missing from this environment, and a file needs none.
    os.environ.pop("MPLBACKEND", None)
    require_extra("plot", "numpy", "matplotlib")
    return plot_file


def _write_reports(
    report: Report, settings: SimulationSettings, plot_file: OutputFile | None, *, as_json: bool
) -> None:
    from cardkit.cli._simulate.json_report import build_json_report
    from cardkit.cli._simulate.summary import SimulationSummary
    from cardkit.cli._simulate.text_report import format_report

    summary = SimulationSummary(report, settings)
    if as_json:
        _terminal.print_json(build_json_report(summary))
    else:
        print(format_report(summary))
    if plot_file:
        from cardkit.cli._simulate.plot import render_plot

        plot_file.write_bytes(render_plot(summary, plot_file.suffix.removeprefix(".")))

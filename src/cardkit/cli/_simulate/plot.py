"""Render a `SimulationSummary` as an image, with Matplotlib."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cardkit.cli._simulate.summary import SimulationSummary
from cardkit.cli._simulate.text_report import format_overview

_GAIN_COLOR = "#2a7f62"
_LOSS_COLOR = "#c8553d"
_NEUTRAL_COLOR = "#4a6fa5"
_MAX_PROJECTED_ROUNDS = 100_000
_TEXT_LINE_HEIGHT_INCHES = 0.17
_PANEL_HEIGHT_INCHES = 3.2


def render_plot(summary: SimulationSummary, file_format: str) -> bytes:
    """Return an image of the overview text above rows of panels, as `png`, `svg` or `pdf`."""
    panel_rows = []
    if summary.frequent_counts:
        panel_rows.append([_plot_edge_by_count, _plot_count_frequencies])
    panel_rows.append([_plot_outcomes, _plot_projection] if summary.estimates else [_plot_outcomes])
    overview = format_overview(summary)
    text_height = _TEXT_LINE_HEIGHT_INCHES * (overview.count("\n") + 4)
    heights = [text_height] + [_PANEL_HEIGHT_INCHES] * len(panel_rows)
    figure = Figure(figsize=(10, sum(heights)), dpi=100, layout="constrained")
    subfigures = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)
    header, *row_figures = subfigures.flat
    header.text(0.06, 0.95, overview, family="monospace", size=10, va="top", parse_math=False)
    for row_figure, plot_functions in zip(row_figures, panel_rows, strict=True):
        for column_number, plot_panel in enumerate(plot_functions, start=1):
            axes = row_figure.add_subplot(1, len(plot_functions), column_number)
            axes.spines[["top", "right"]].set_visible(False)
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
            plot_panel(axes, summary)
    buffer = io.BytesIO()
    figure.savefig(buffer, format=file_format)
    return buffer.getvalue()


def _plot_edge_by_count(axes: Axes, summary: SimulationSummary) -> None:
    results = summary.frequent_counts
    edges = [result.ev for result in results.values()]
    margins = [result.confidence_interval[1] - result.ev for result in results.values()]
    axes.bar(list(results), edges, yerr=margins, color=list(map(_get_color, edges)))
    axes.set(title="Player's edge, with 95% intervals", xlabel=summary.count_label)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _plot_count_frequencies(axes: Axes, summary: SimulationSummary) -> None:
    results = summary.frequent_counts
    frequencies = [result.rounds / summary.report.rounds for result in results.values()]
    axes.bar(list(results), frequencies, color=_NEUTRAL_COLOR)
    axes.set(title="Share of rounds", xlabel=summary.count_label)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def _plot_outcomes(axes: Axes, summary: SimulationSummary) -> None:
    report = summary.report
    nets = list(report.outcomes)
    frequencies = [round_count / report.rounds for round_count in report.outcomes.values()]
    baseline = min(frequencies) / 3  # A logarithmic axis has no zero.
    axes.vlines(nets, baseline, frequencies, colors=list(map(_get_color, nets)), linewidth=2)
    axes.set(title="Result of one round", xlabel="Units", ylabel="Share of rounds", yscale="log")


def _plot_projection(axes: Axes, summary: SimulationSummary) -> None:
    """Plot the expected total result against the rounds played, with its 95% range."""
    report = summary.report
    # The range grows as a square root, so the samples are densest near zero.
    round_counts = (np.linspace(0, 1, 200) ** 2 * _MAX_PROJECTED_ROUNDS).astype(int)
    lows, highs = np.transpose([report.likely_range(round_count) for round_count in round_counts])
    color = _get_color(report.ev)
    axes.fill_between(round_counts, lows, highs, color=color, alpha=0.2, label="95% of players")
    axes.plot(round_counts, report.ev * round_counts, color=color, label="Average")
    axes.axhline(0, color="gray", linewidth=0.8)
    axes.set(title="Total result", xlabel="Rounds played", ylabel="Units")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.legend(frameon=False)


def _get_color(net: float) -> str:
    return _GAIN_COLOR if net > 0 else _LOSS_COLOR if net < 0 else _NEUTRAL_COLOR

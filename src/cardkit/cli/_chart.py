"""`cardkit chart`: basic strategy for any rules, optionally with index plays."""

import argparse
from pathlib import Path

from cardkit import InvalidValueError
from cardkit._charts import grid
from cardkit.casino import Chart, Rules
from cardkit.cli import _arguments, _terminal
from cardkit.cli._output_files import OutputFile, add_force_argument, prepare_output_file
from cardkit.cli._strategy_card import make_strategy_card
from cardkit.counting import HI_LO, CountSystem, Indices
from cardkit.counting._plays import select_allowed_plays

SUMMARY = "compute the basic strategy chart, or a counter's strategy card"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    parser.add_argument("--output", type=Path, metavar="FILE", help="write a .csv or .svg file")
    add_force_argument(parser)
    _arguments.add_count_argument(parser)
    _arguments.add_indices_argument(parser)
    _arguments.add_rules_argument(parser)
    _arguments.add_json_argument(parser)


def run_command(options: argparse.Namespace) -> None:
    """Print the chart or strategy card, or write it to `--output`."""
    from cardkit.odds import Odds

    if options.count is not None and not options.indices:
        raise InvalidValueError("--count requires --indices, as in --indices derived")
    output_file = _prepare_output(options) if options.output else None
    rules = options.rules
    count_system, indices = _arguments.resolve_count_and_indices(options, rules, HI_LO)
    chart = Odds(rules).chart()
    card = make_strategy_card(chart, rules, count_system, indices)
    if output_file:
        content = chart.to_csv() if output_file.suffix == ".csv" else card.render_svg()
        output_file.write_bytes(content.encode())
    if options.json:
        _terminal.print_json(_build_json_result(chart, rules, count_system, indices))
    elif output_file:
        print(f"Wrote {str(output_file.path)!r}.")
    else:
        print(card.render_text())


def _prepare_output(options: argparse.Namespace) -> OutputFile:
    if options.indices and options.output.suffix.lower() == ".csv":
        raise InvalidValueError("a .csv --output cannot contain --indices; write an .svg file")
    return prepare_output_file(
        "--output", options.output, overwrite=options.force, suffixes=(".csv", ".svg")
    )


def _build_json_result(
    chart: Chart, rules: Rules, count_system: CountSystem | None, indices: Indices | None
) -> dict[str, object]:
    cells = chart.cells
    codes_by_row = {
        str(row): {grid.format_card(upcard): cells[row, upcard] for upcard in grid.UPCARDS}
        for row in grid.list_rows(cells)
    }
    result: dict[str, object] = {"rules": str(rules), "chart": codes_by_row}
    if count_system and indices:
        allowed_plays = select_allowed_plays(indices.plays, rules)
        result |= {
            "count": str(count_system),
            "indices": list(Indices(plays=allowed_plays)),
            "mismatch": indices.mismatch(count_system, rules),
        }
    return result

"""`cardkit indices`: index plays and the effects of removal, for any rules and count system."""

import argparse
import math
from itertools import zip_longest
from pathlib import Path

from cardkit import InvalidValueError
from cardkit._charts import grid
from cardkit._support.text_tables import format_table
from cardkit.cli import _arguments, _terminal
from cardkit.cli._output_files import OutputFile, add_force_argument, prepare_output_file
from cardkit.cli._strategy_card import make_strategy_card
from cardkit.counting import CountSystem, Indices

SUMMARY = "derive a count system's index plays, and the effects of removal"

_PLAY_COLUMN_COUNT = 3
_MOVE_ORDER = ("insure", "surrender", "split", "double", "stand")
_UNSUPPORTED_IMAGE_SUFFIXES = (".png", ".pdf", ".jpg", ".jpeg", ".gif", ".webp")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    _arguments.add_count_argument(parser, default="hi-lo")
    _arguments.add_parsed_argument(
        parser,
        "--top",
        _arguments.make_number_parser(int, "1", "1e9"),
        metavar="N",
        help="keep the N plays that gain most, best first",
    )
    parser.add_argument(
        "--output", type=Path, metavar="FILE", help="write the plays for --indices, or an .svg card"
    )
    add_force_argument(parser)
    _arguments.add_rules_argument(parser)
    _arguments.add_json_argument(parser)


def run_command(options: argparse.Namespace) -> None:
    """Print the effects of removal and the index plays, and write the plays to `--output`."""
    from cardkit.odds import Odds

    output_file = _prepare_output(options) if options.output else None
    rules, count_system = options.rules, options.count
    odds = Odds(rules)
    indices = odds.indices(count_system, top=options.top)
    gain_by_play = odds.index_gains(count_system)
    total_gain = sum(gain_by_play.values()) or 1
    share_by_play = {play: gain_by_play[play] / total_gain for play in indices}
    effect_by_rank = {
        grid.format_card(points): effect
        for points, effect in enumerate(odds.effects_of_removal(), start=1)
    }
    if output_file:
        if output_file.suffix == ".svg":
            content = make_strategy_card(odds.chart(), rules, count_system, indices).render_svg()
        else:
            header = f"# Estimated indices for {count_system}, under {rules}"
            content = "".join(f"{line}\n" for line in [header, *indices])
        output_file.write_bytes(content.encode())
    if options.json:
        _terminal.print_json(
            {
                "rules": str(rules),
                "count": str(count_system),
                "effects_of_removal": effect_by_rank,
                "indices": list(indices),
                "shares_of_gain": share_by_play,
            }
        )
        return
    print(f"Rules: {rules}\nCount: {count_system}\n")
    _print_effects_of_removal(effect_by_rank, count_system)
    print("\nIndices, estimated: make the move at this true count or more (with <, below it)")
    if options.top:
        _print_ranking(share_by_play, total_play_count=len(gain_by_play))
    else:
        _print_plays_by_move(indices)
    if output_file:
        print(f"\nWrote {str(output_file.path)!r}.")


def _prepare_output(options: argparse.Namespace) -> OutputFile:
    suffix = options.output.suffix.lower()
    if suffix in _UNSUPPORTED_IMAGE_SUFFIXES:
        raise InvalidValueError(f"--output must be a text file or an .svg card, got {suffix}")
    return prepare_output_file("--output", options.output, overwrite=options.force)


def _print_effects_of_removal(effect_by_rank: dict[str, float], count_system: CountSystem) -> None:
    rows = [
        ["Card", *effect_by_rank],
        ["Effect", *(f"{100 * effect:+.3f}" for effect in effect_by_rank.values())],
        ["Tag", *map(str, count_system.tags)],
    ]
    print("Effects of removal: the change in your edge, in %, when one card leaves the shoe")
    print(*format_table(rows, "<" + ">" * len(effect_by_rank), gap=1), sep="\n")


def _print_ranking(share_by_play: dict[str, float], total_play_count: int) -> None:
    rows = [("", "Play", "Share", "Cumulative")]
    cumulative_share = 0.0
    for position, (play, share) in enumerate(share_by_play.items(), start=1):
        cumulative_share += share
        rows.append((str(position), play, f"{share:.1%}", f"{cumulative_share:.1%}"))
    print(f"Best first, with shares of the gain from all {total_play_count} on a 1-12 spread\n")
    print(*format_table(rows, "><>>", indent=1), sep="\n")


def _print_plays_by_move(indices: Indices) -> None:
    """Print a section for each move, whose plays run down each column in turn."""
    rows: list[tuple[str, ...]] = []
    for move in _MOVE_ORDER:
        plays = [play for play in indices if move in play]
        if not plays:
            continue
        row_count = math.ceil(len(plays) / _PLAY_COLUMN_COUNT)
        columns = [
            plays[column_index * row_count : (column_index + 1) * row_count]
            for column_index in range(_PLAY_COLUMN_COUNT)
        ]
        rows += [("",) * _PLAY_COLUMN_COUNT, *zip_longest(*columns, fillvalue="")]
    print(*format_table(rows, "<" * _PLAY_COLUMN_COUNT), sep="\n")
    print("\nFor the few that matter most, add --top 18.")

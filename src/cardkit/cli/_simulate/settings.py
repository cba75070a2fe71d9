"""Declare, parse and validate the flags of `cardkit simulate`."""

import argparse
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from cardkit import InvalidValueError
from cardkit._support.text import normalize_typography
from cardkit._support.validation import quote_text
from cardkit.casino import Rules
from cardkit.cli import _arguments
from cardkit.cli._arguments import add_parsed_argument, make_number_parser
from cardkit.cli._output_files import add_force_argument
from cardkit.counting import CountSystem, Indices

DEFAULT_RISK = 0.05
_DEFAULT_ROUND_COUNT = 10**7
# A ramp or a unit that is fitted to fewer rounds is noticeably overfitted to their sampling noise.
MIN_ROUNDS_FOR_FITTING = 10**8

_ROUNDS_HELP = "the number of rounds, such as 1e9 (default: 1e7, or 1e8 with --spread or --money)"
_RAMP_HELP = (
    'units to bet from each count up, such as "1:2,2:4,3:8", and 1 below the lowest; '
    'to sit out every count below +1, write "0:0,1:2"'
)
_RISK_PATTERN = re.compile(
    r"""
    (?P<number> [0-9]*\.?[0-9]+ ([eE]-?[0-9]{1,3})? )   # 5, 0.05 or 5e-2
    (?P<percent_sign> %? )
    """,
    re.VERBOSE,
)
_SPREAD_PATTERN = re.compile(
    r"""
    ( 1\ ?(-|:|to)\ ? | \+ )?   # an optional minimum bet, as in 1-12, 1:12 or 1 to 12
    (?P<max_bet> [0-9]+ )
    """,
    re.VERBOSE,
)
_RAMP_STEP_PATTERN = re.compile(
    r"""
    \s* (?P<count> [-+]?[0-9]{1,9} ) \s*
    :
    \s* (?P<bet> [-+]?[0-9]{1,9} ) \s*
    """,
    re.VERBOSE,
)


@dataclass(frozen=True, kw_only=True)
class SimulationSettings:
    """The validated flags that describe the game and the stakes. An omitted flag is None."""

    rules: Rules
    round_count: int
    other_player_count: int
    count_system: CountSystem | None
    indices: Indices | None
    index_sources: Sequence[str]  # the text of each --indices
    ramp: Mapping[int, int]
    spread: int | None
    can_sit_out: bool
    unit: float | None  # in money
    bankroll: int | None  # in units
    money: float | None
    risk: float
    rounds_per_hour: int
    trip_hours: float | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    add_flag = partial(add_parsed_argument, parser, metavar="N")
    parse_positive_int = make_number_parser(int, "1", "1e15")
    parse_amount = make_number_parser(float, "0.000001", "1e12")
    parse_player_count = make_number_parser(int, "0", "6")
    parse_hourly_rate = make_number_parser(int, "1", "1e6")

    add_flag("--rounds", parse_positive_int, help=_ROUNDS_HELP)
    _arguments.add_chart_argument(parser, "the strategy (default: basic strategy)")
    _arguments.add_count_argument(parser)
    _arguments.add_indices_argument(parser)
    add_betting_flag = partial(add_parsed_argument, parser.add_mutually_exclusive_group())
    add_betting_flag("--ramp", _parse_ramp, default={}, help=_RAMP_HELP)
    add_betting_flag(
        "--spread", _parse_spread, metavar="1-N", help="find and use the best ramp up to N units"
    )
    parser.add_argument("--sit-out", action="store_true", help="allow bets of 0 in the best ramp")
    add_flag("--others", parse_player_count, default=0, help="other players, up to 6 (default: 0)")
    add_flag("--unit", parse_amount, metavar="MONEY", help="the value of one unit, such as 25")
    add_flag("--rounds-per-hour", parse_hourly_rate, default=100, help="default: 100")
    add_flag("--bankroll", parse_positive_int, help="units, for the risk of ruin (default: 1000)")
    add_flag(
        "--money",
        parse_amount,
        metavar="MONEY",
        help="your bankroll in money; finds the largest unit whose risk of ruin is within --risk",
    )
    add_flag("--risk", _parse_risk, metavar="RISK", help="risk of ruin for --money (default: 5%%)")
    add_flag("--hours", parse_amount, help="report the risk and the likely result of a trip")
    parser.add_argument("--seed", type=int, metavar="N", help="make the run reproducible")
    add_flag("--workers", parse_positive_int, help="threads (default: one for each core)")
    add_flag("--plot", Path, metavar="FILE", help="plot the results in a .png, .svg or .pdf file")
    add_force_argument(parser)
    _arguments.add_rules_argument(parser)
    _arguments.add_json_argument(parser)


def resolve_settings(options: argparse.Namespace) -> SimulationSettings:
    """Validate the combination of flags, load or derive the indices, and apply the defaults."""
    _check_flag_combinations(options)
    count_system, indices = _arguments.resolve_count_and_indices(options, options.rules)
    is_fitted = options.spread or options.money
    default_round_count = MIN_ROUNDS_FOR_FITTING if is_fitted else _DEFAULT_ROUND_COUNT
    return SimulationSettings(
        rules=options.rules,
        round_count=options.rounds or default_round_count,
        other_player_count=options.others,
        count_system=count_system,
        indices=indices,
        index_sources=options.indices,
        ramp=options.ramp,
        spread=options.spread,
        can_sit_out=options.sit_out,
        unit=options.unit,
        bankroll=options.bankroll,
        money=options.money,
        risk=options.risk or DEFAULT_RISK,
        rounds_per_hour=options.rounds_per_hour,
        trip_hours=options.hours,
    )


def _check_flag_combinations(options: argparse.Namespace) -> None:
    if options.spread is not None and options.count is None and not options.indices:
        raise InvalidValueError("--spread requires a count system, as in --count hi-lo")
    if options.sit_out and options.spread is None:
        raise InvalidValueError('--sit-out requires --spread; in a --ramp, bet 0, as in "0:0"')
    if options.risk is not None and options.money is None:
        raise InvalidValueError("--risk requires --money, as in --money 20000 --risk 5%")
    for flag_name in ("unit", "bankroll"):
        if options.money is not None and getattr(options, flag_name) is not None:
            raise InvalidValueError(f"--money determines the {flag_name}, so omit --{flag_name}")


def _parse_risk(text: str) -> float:
    if match := _RISK_PATTERN.fullmatch(text):
        risk = float(match["number"]) / (100 if match["percent_sign"] else 1)
        if 0 < risk < 1:
            return risk
    raise InvalidValueError(
        f"must be above 0% and below 100%, written as 5% or 0.05, got {quote_text(text)}"
    )


def _parse_spread(text: str) -> int:
    """Return the maximum bet of a spread such as `1-12`."""
    match = _SPREAD_PATTERN.fullmatch(normalize_typography(text).strip())
    if not match:
        raise InvalidValueError(
            f"must start at 1 unit, as in 1-12, got {quote_text(text)}; "
            "for bets of 25 to 300, add --unit 25"
        )
    # Report.best_ramp enforces the same limit, but only after the simulation has run.
    return make_number_parser(int, "1", "1000")(match["max_bet"])


def _parse_ramp(text: str) -> dict[int, int]:
    """Return the bet for each count in text such as `1:2,2:4`."""
    ramp: dict[int, int] = {}
    for step_text in text.split(","):
        match = _RAMP_STEP_PATTERN.fullmatch(step_text)
        if not match:
            raise InvalidValueError(
                f"each step must be count:units, as in 2:4, got {quote_text(step_text)}"
            )
        count = int(match["count"])
        if count in ramp:
            raise InvalidValueError(f"has two steps for the count {count}")
        ramp[count] = int(match["bet"])
    return ramp

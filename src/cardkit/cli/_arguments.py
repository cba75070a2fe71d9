"""Declare and parse the flags that several commands share."""

import argparse
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from decimal import Decimal
from functools import reduce
from pathlib import Path
from typing import Any

from cardkit import CardkitError, InvalidValueError, ParseError
from cardkit._support.validation import quote_text
from cardkit.casino import Chart, Rules
from cardkit.counting import FAB_4, HI_LO, ILLUSTRIOUS_18, CountSystem, Indices
from cardkit.counting._indices import check_count_system

_COUNT_HELP = (
    "hi-lo, hi-opt-i, hi-opt-ii, omega-ii, zen, ko, or ten tags: from ace to ten, or each with "
    "its card, as in A=-1,2=1,...,T=-1"
)
_BUILT_IN_INDICES = frozendict(i18=ILLUSTRIOUS_18, illustrious18=ILLUSTRIOUS_18, fab4=FAB_4)
_INDEX_SOURCES_HELP = "i18, fab4, i18+fab4, derived, or a file"
_NUMBER_PATTERN = re.compile(
    r"""
    (\d* | [1-9]\d{0,2} ([,_]\d{3})+)   # the integer part: 20000, 20,000 or 20_000
    (\.\d+)?                            # the fractional part
    (?<=\d)                             # at least one of those parts is present
    ([eE][-+]?\d{1,3})?                 # the exponent
    """,
    re.VERBOSE,
)


def add_parsed_argument(
    parser: argparse._ActionsContainer, flag: str, parse: Callable[[str], object], **kwargs: Any
) -> None:
    """Declare `flag`, whose text `parse` converts. `kwargs` are passed to `add_argument`."""

    def parse_value(text: str) -> object:
        try:
            return parse(text)
        except InvalidValueError as error:  # argparse would discard the message of a ValueError.
            raise CardkitError(f"{flag}: {error}") from None

    parser.add_argument(flag, type=parse_value, **kwargs)


def make_number_parser[NumberT: (int, float)](
    number_type: type[NumberT], minimum: str, maximum: str
) -> Callable[[str], NumberT]:
    """Return a function that parses text such as 2.5, 20,000 or 1e9, and checks its range.

    `minimum` and `maximum` are text, so that the error message shows them as written.
    """

    def parse_number(text: str) -> NumberT:
        if _NUMBER_PATTERN.fullmatch(text):
            value = Decimal(text.replace(",", ""))
            is_in_range = Decimal(minimum) <= value <= Decimal(maximum)
            if is_in_range and (number_type is float or value % 1 == 0):
                return number_type(value)
        expected = "an integer" if number_type is int else "a number"
        raise InvalidValueError(
            f"must be {expected} from {minimum} to {maximum}, got {quote_text(text)}"
        )

    return parse_number


def add_json_argument(parser: argparse.ArgumentParser) -> None:
    """Declare `--json`."""
    parser.add_argument("--json", action="store_true", help="print JSON, at full precision")


def add_rules_argument(parser: argparse.ArgumentParser, default: str | None = "") -> None:
    """Declare `--rules`. The empty shorthand parses to the default `Rules`."""
    help_text = 'shorthand such as "2D H17 LS 6:5" (default: 6D S17 DAS 3:2)'
    add_parsed_argument(parser, "--rules", Rules.parse, default=default, help=help_text)


def format_rules_without_penetration(rules: Rules) -> str:
    """Format `rules` for a result about the first round of a shoe, which ignores penetration."""
    return " ".join(word for word in str(rules).split() if not word.endswith("%"))


def add_chart_argument(parser: argparse.ArgumentParser, purpose: str) -> None:
    """Declare `--chart`, whose help text starts with `purpose`."""
    help_text = f"{purpose}; one file, or several that each contain a part"
    parser.add_argument("--chart", type=Path, nargs="+", metavar="FILE", help=help_text)


def read_chart(paths: list[Path]) -> Chart:
    """Read the chart from the files given to `--chart`."""
    # With several paths, Chart.read names the invalid file itself.
    with _add_path_to_parse_errors(paths[0]) if len(paths) == 1 else nullcontext():
        return Chart.read(*paths)


def add_count_argument(parser: argparse.ArgumentParser, default: str | None = None) -> None:
    """Declare `--count`."""
    default_help = default or "the count that the indices name; hi-lo for derived"
    help_text = f"{_COUNT_HELP} (default: {default_help})"
    add_parsed_argument(parser, "--count", CountSystem.parse, default=default, help=help_text)


def add_indices_argument(parser: argparse.ArgumentParser) -> None:
    """Declare `--indices`, which may be repeated."""
    help_text = f"index plays: {_INDEX_SOURCES_HELP}"
    parser.add_argument("--indices", action="append", default=[], metavar="SET", help=help_text)


def resolve_count_and_indices(
    options: argparse.Namespace, rules: Rules, default_count: CountSystem | None = None
) -> tuple[CountSystem | None, Indices | None]:
    """Return the count system, and the union of every `--indices`, in which later plays override.

    The count system is the first of: `--count`, the one that the indices name, Hi-Lo if any
    indices are `derived`, and `default_count`.
    """
    if not options.indices:
        return options.count or default_count, None
    index_sets = [_load_indices(source) for source in options.indices]
    if None in index_sets:
        default_count = HI_LO
    named_counts = (indices.count for indices in index_sets if indices and indices.count)
    count_system = options.count or next(named_counts, default_count)
    if count_system is None:
        raise InvalidValueError(
            "--indices names no count system, so it requires --count, as in --count hi-lo"
        )
    complete_sets = (
        _derive_indices(rules, count_system) if indices is None else indices
        for indices in index_sets
    )
    merged_indices = reduce(operator.or_, complete_sets)
    check_count_system(merged_indices, count_system)
    return count_system, merged_indices


def _derive_indices(rules: Rules, count_system: CountSystem) -> Indices:
    from cardkit.odds import Odds

    return Odds(rules).indices(count_system)


def _load_indices(source: str) -> Indices | None:
    """Return the built-in indices or the file that `source` names, or None for `derived`."""
    names = re.split("[+,]", re.sub("[-_ ]", "", source.lower()))
    if names == ["derived"]:
        return None
    if all(name in _BUILT_IN_INDICES for name in names):
        return reduce(operator.or_, (_BUILT_IN_INDICES[name] for name in names))
    path = Path(source)
    if not path.exists():
        raise InvalidValueError(
            f"--indices: no such index set or file: {quote_text(source)}; use {_INDEX_SOURCES_HELP}"
        )
    with _add_path_to_parse_errors(path):
        return Indices.read(source)


@contextmanager
def _add_path_to_parse_errors(path: Path) -> Iterator[None]:
    """Prefix `path` to the message of any `ParseError` that the block raises."""
    try:
        yield
    except ParseError as error:
        raise ParseError(f"{str(path)!r}: {error}") from None

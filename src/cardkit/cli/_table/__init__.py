"""`cardkit table`: casino blackjack, with bets and a save file."""

import argparse
from pathlib import Path

from cardkit import CardkitError, InvalidValueError, ParseError
from cardkit._support.atomic_write import write_atomically
from cardkit._support.extras import require_extra
from cardkit._support.file_lock import lock_file
from cardkit._support.text_files import UNICODE_ENCODINGS, read_text
from cardkit.casino import Rules, Table
from cardkit.cli import _arguments
from cardkit.cli._output_files import prepare_output_file
from cardkit.cli._signals import exit_on_termination_signal
from cardkit.cli._table.session import TableSession, is_out_of_chips

SUMMARY = "play casino blackjack, with bets, doubles and splits"

_PLAYER_NAME = "you"
_DEFAULT_BANKROLL = "100"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's flags."""
    _arguments.add_rules_argument(parser, default=None)
    parser.add_argument(
        "--bankroll", metavar="N", help=f"chips to start with (default: {_DEFAULT_BANKROLL})"
    )
    parser.add_argument("--seed", type=int, metavar="N", help="make the shuffles reproducible")
    parser.add_argument(
        "--save", type=Path, metavar="FILE", help="save after each move, and resume from this file"
    )
    advice_group = parser.add_mutually_exclusive_group()
    advice_group.add_argument(
        "--hints", action="store_true", help="show the best move, given the cards you have seen"
    )
    advice_group.add_argument(
        "--coach", action="store_true", help="grade each move after you choose it"
    )
    _arguments.add_count_argument(parser)
    _arguments.add_indices_argument(parser)


def run_command(options: argparse.Namespace) -> None:
    """Play until the player quits or runs out of chips."""
    if (options.count or options.indices) and not options.coach:
        raise InvalidValueError("--count and --indices require --coach")
    if options.hints or options.coach:
        require_extra("analysis", "numpy")
    table = _create_table(options)
    if options.save is None:
        _play_session(table, options)
        return
    save_path = prepare_output_file("--save", options.save, overwrite=True).path
    with exit_on_termination_signal(), lock_file(save_path):
        if save_path.exists():
            table = _resume_table(save_path, options.rules, options.bankroll)
        _play_session(table, options)


def _create_table(options: argparse.Namespace) -> Table:
    table = Table(options.rules or Rules(), seed=options.seed)
    bankroll = _DEFAULT_BANKROLL if options.bankroll is None else options.bankroll
    table.sit(_PLAYER_NAME, bankroll=bankroll)
    if not table.bankroll(_PLAYER_NAME):
        raise InvalidValueError("--bankroll must be above zero")
    return table


def _resume_table(path: Path, rules: Rules | None, bankroll: str | None) -> Table:
    """Load the table saved at `path`, and add `bankroll` if its player is out of chips."""
    try:
        table = Table.from_json(read_text(path, UNICODE_ENCODINGS))
    except ParseError as error:
        raise ParseError(f"cannot resume {str(path)!r}, which is unchanged: {error}") from None
    if len(table.players) != 1:
        raise CardkitError(f"the save has {len(table.players)} players; this command supports one")
    if rules not in (None, table.rules):
        raise CardkitError(f"the save has different rules ({table.rules}); omit --rules to resume")
    print("Resuming your saved game, with its own shoe and bankroll.")
    if bankroll is not None and is_out_of_chips(table):
        table.add_chips(table.players[0], bankroll)
        print("You were out of chips, so you buy in again.")
    return table


def _create_session(table: Table, options: argparse.Namespace) -> TableSession:
    coach = None
    if options.coach:
        from cardkit.cli._table.coach import Coach

        count_system, indices = _arguments.resolve_count_and_indices(options, table.rules)
        coach = Coach(table, count_system, indices)
    return TableSession(table, coach=coach, show_hints=options.hints)


def _play_session(table: Table, options: argparse.Namespace) -> None:
    def save_table() -> None:
        if options.save:
            write_atomically(options.save, table.to_json().encode(), private=True)

    session = _create_session(table, options)
    save_table()
    try:
        session.play_rounds(save_table)
    finally:
        save_table()  # A signal may have arrived between a move and its save.
        session.print_summary()
        if options.save:
            print(f"To resume, use --save {str(options.save)!r} again.")

"""The `cardkit` command.

Each subcommand has a module that defines `SUMMARY`, `add_arguments` and `run_command`. It imports
a layer that needs an extra inside a function, so that `--help` and `pydoc` work without the extra.
A `lazy import` would not suffice, since `pydoc` resolves it.
"""

import argparse
import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cardkit import CardkitError, __version__
from cardkit.cli import _terminal

__all__ = ["main"]

_COMMANDS = ("play", "starter", "grade", "table", "odds", "edge", "chart", "indices", "simulate")
_DEFAULT_COMMAND = "play"

# The exit statuses that a shell reports for these signals.
_SIGINT_STATUS = 130
_SIGPIPE_STATUS = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run the subcommand that `argv` names, or `play` by default, and return its exit status."""
    _terminal.configure_streams()
    try:
        try:
            _run_command(list(sys.argv[1:] if argv is None else argv))
        finally:
            _flush_stdout()
    except KeyboardInterrupt:
        return _SIGINT_STATUS
    except _terminal.EndOfInputError:
        pass
    except (CardkitError, ModuleNotFoundError, OSError) as error:
        if _is_broken_pipe(error):
            return _SIGPIPE_STATUS
        print(f"cardkit: error: {_format_error(error)}", file=sys.stderr)
        return 1
    return 0


def _run_command(arguments: list[str]) -> None:
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help")):
        arguments = [_DEFAULT_COMMAND, *arguments]
    # Only the top-level help and an unknown command need every subcommand's module to be imported.
    command_names = arguments[:1] if arguments[0] in _COMMANDS else _COMMANDS
    options = _build_parser(command_names).parse_args(arguments)
    options.run_command(options)


def _build_parser(command_names: Sequence[str]) -> argparse.ArgumentParser:
    # Abbreviations are disabled, so that adding a flag cannot break a script.
    parser = argparse.ArgumentParser(
        prog="cardkit",
        description="Play and study blackjack. The default command is play.",
        allow_abbrev=False,
    )
    _add_version_argument(parser)
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for command_name in command_names:
        module = import_module(f"cardkit.cli._{command_name}")
        subparser = subparsers.add_parser(
            command_name, help=module.SUMMARY, description=module.SUMMARY, allow_abbrev=False
        )
        module.add_arguments(subparser)
        _add_version_argument(subparser)
        subparser.set_defaults(run_command=module.run_command)
    return parser


def _add_version_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--version", action="version", version=f"cardkit {__version__}")


def _flush_stdout() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        # The interpreter flushes again at exit, and would print a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _is_broken_pipe(error: Exception) -> bool:
    # Windows reports EINVAL for both a broken pipe and an invalid path. Only a path sets filename.
    is_einval = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_einval and sys.platform == "win32")


def _format_error(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{os.fsdecode(error.filename)!r}: {error.strerror}"
    return str(error)

"""Terminal input and output for every command: prompts, ANSI color, progress bars and JSON."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
lazy import json

# ANSI SGR parameters, for `colorize_text`.
RED = "31"
GREEN = "32"

# Reports wrap their paragraphs at this column.
LINE_WIDTH = 80

_CARD_SYMBOLS = "♤♡♢♧♠♥♦♣🂠"
_RED_CARD_PATTERN = re.compile(
    r"""
    [♡♢]\w+                             # ♡Q
    | \w+[♥♦]                           # Q♥
    | \w+\ of\ (?:Hearts|Diamonds)      # Queen of Hearts
    """,
    re.VERBOSE,
)
_PROGRESS_BAR_WIDTH = 20


class EndOfInputError(EOFError):
    """The player typed q, or stdin reached EOF. Unlike any other `EOFError`, this exits with 0."""


def configure_streams() -> None:
    """Keep closed standard streams, undecodable input and unencodable output from raising."""
    if sys.stdin is None:
        sys.stdin = io.StringIO()
    for stream_name in ("stdout", "stderr"):
        if getattr(sys, stream_name) is None:
            setattr(sys, stream_name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
    for stream, error_handler in ((sys.stdin, "replace"), (sys.stdout, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != error_handler:
            stream.reconfigure(errors=error_handler)


def supports_card_symbols() -> bool:
    """Return whether stdout's encoding can represent the suit symbols and the card back."""
    try:
        _CARD_SYMBOLS.encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        return False
    return True


def _is_color_enabled() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Windows Terminal interprets escape sequences; the legacy console prints them.
    return sys.stdout.isatty() and (os.name != "nt" or "WT_SESSION" in os.environ)


def colorize_text(text: str, style: str) -> str:
    """Return `text` in the ANSI `style`, or unchanged if color is disabled for stdout."""
    return f"\x1b[{style}m{text}\x1b[0m" if _is_color_enabled() else text


def print_with_card_colors(text: str) -> None:
    """Print `text`, with hearts and diamonds in red."""
    print(_RED_CARD_PATTERN.sub(lambda match: colorize_text(match[0], RED), text))


def read_answer(prompt: str) -> str:
    """Read a line from stdin, in lower case. Raise `EndOfInputError` on q or at EOF."""
    try:
        # Some shells prefix piped text with a byte order mark.
        answer = input(prompt).lstrip("\ufeff").strip().lower()
    except EOFError:
        print()
        raise EndOfInputError from None
    except KeyboardInterrupt:
        print()
        raise
    if answer in ("q", "quit"):
        raise EndOfInputError
    return answer


@contextmanager
def show_progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `update_progress(completed_count, total_count)`, which draws a bar on stderr.

    The bar is drawn only if stderr is a terminal, and is erased when the block exits.
    """
    current_line = ""

    def replace_line(line: str) -> None:
        nonlocal current_line
        if line != current_line and sys.stderr.isatty():
            print(f"\r{line:{len(current_line)}}\r", end="", file=sys.stderr, flush=True)
        current_line = line

    def update_progress(completed_count: int, total_count: int) -> None:
        bar = "#" * (_PROGRESS_BAR_WIDTH * completed_count // total_count)
        replace_line(f"{label} [{bar:{_PROGRESS_BAR_WIDTH}}] {completed_count:,}/{total_count:,}")

    try:
        yield update_progress
    finally:
        replace_line("")


def print_json(value: object) -> None:
    """Print `value` as indented, strictly valid JSON."""
    print(json.dumps(value, indent=2, allow_nan=False))

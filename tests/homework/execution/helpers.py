"""Shared helpers for the tests of the worker."""

import os
import time

import pytest

from tests.homework.helpers import CARD_ONLY, DECK_TESTS, HAND_TESTS, edit_source

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires POSIX signals and limits")

# The tests that `CARD_ONLY` fails.
HAND_AND_DECK_TESTS = f"{HAND_TESTS} {DECK_TESTS}".split()


def replace_ace_score(statement):
    """Return `CARD_ONLY`, with `statement` as the code of `blackjack_score` for an ace."""
    return edit_source("return 1\n", f"{statement}\n", source=CARD_ONLY)


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)

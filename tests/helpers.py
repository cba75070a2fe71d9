"""Helpers that several test packages share."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from cardkit import AbstractHand, Hand, parse_cards
from cardkit.casino import Action, Chart, Rules, Table

PROJECT_ROOT = Path(__file__).parent.parent
DATA_DIRECTORY = PROJECT_ROOT / "tests" / "data"
CARDKIT_COMMAND = [sys.executable, "-m", "cardkit"]


def load_json(name):
    return json.loads((DATA_DIRECTORY / name).read_text(encoding="utf-8"))


def parse_hand(text):
    return Hand(parse_cards(text))


def format_codes(cards):
    return " ".join("??" if card is None else format(card, "code") for card in cards)


def make_environment(**changes):
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    return inherited | {"PYTHONIOENCODING": "utf-8", "TERM": "xterm"} | changes


def run_cardkit(*arguments, stdin_text="", **environment_changes):
    """Run the real command with piped input."""
    return subprocess.run(
        [*CARDKIT_COMMAND, *map(str, arguments)],
        input=stdin_text,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=make_environment(**environment_changes),
        timeout=120,
    )


def run_python(code):
    """Run `code` in a new interpreter, and return its standard output."""
    process = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return process.stdout


class MinimalHand(AbstractHand):
    def __init__(self, cards=()):
        self.cards = list(cards)

    def add_card(self, card):
        self.cards.append(card)

    def __iter__(self):
        return iter(self.cards)

    def __len__(self):
        return len(self.cards)


def make_table(cards="", rules="", bankroll=100, players=("ann",), **options):
    """Return a table whose shoe starts with these cards."""
    table = Table(Rules.parse(rules), cards=parse_cards(cards), **{"seed": 0} | options)
    for player in players:
        table.sit(player, bankroll=bankroll)
    return table


def play_round(table, strategy, bet=1):
    """Play a round for every player, and return its events."""
    events = table.deal(dict.fromkeys(table.players, bet))
    while turn := table.turn:
        events += table.act(strategy(turn))
    return events


def choose_hit_below_17(turn):
    return Action.HIT if turn.score < 17 and Action.HIT in turn.actions else turn.actions[0]


@contextmanager
def assert_rejected(table, error, message=None):
    """Expect an error that leaves the table as it was."""
    before = table.to_json(), table.view()
    with pytest.raises(error, match=message):
        yield
    assert (table.to_json(), table.view()) == before


def make_random_chart(random):
    """Return a chart with random valid codes."""
    header, *lines = (DATA_DIRECTORY / "charts/6d_h17.csv").read_text("utf-8").splitlines()
    for hand in (line.split(",")[0] for line in lines):
        codes = ["H", "H", "S", "Dh", "Ds", "Rh", "Rs"]
        codes += ["P", "P", "P", "P", "Ph", "Pd", "Ps", "Rp"] if "pair" in hand else []
        header += "\n" + ",".join([hand, *random.choices(codes, k=10)])
    return Chart.parse(header)


def make_uniform_chart(totals, pairs):
    """Return a chart with one code for every total, and one for every pair."""
    header, *lines = (DATA_DIRECTORY / "charts/6d_h17.csv").read_text("utf-8").splitlines()
    for hand in (line.split(",")[0] for line in lines):
        header += f"\n{hand}" + f",{pairs if 'pair' in hand else totals}" * 10
    return Chart.parse(header)


def make_random_indices(random, play_count):
    """Return the text of `play_count` random index plays, and one for insurance."""
    cards = [*"23456789", "10", "A"]
    totals = [*map(str, range(5, 21)), *(f"A{card}" for card in cards[:8])]
    hands = [(total, move) for total in totals for move in ("surrender", "double", "stand")]
    hands += [(f"{card},{card}", move) for card in cards for move in ("split", "surrender")]
    decisions = [f"{hand}v{upcard} {move}" for hand, move in hands for upcard in cards]
    plays = "; ".join(
        f"{decision} {random.choice(['', '', '<'])}{random.randint(-4, 4)}"
        for decision in ["insure", *random.sample(decisions, play_count)]
    )
    return re.sub(r"stand <-?\d", r"\g<0> else hit", plays)

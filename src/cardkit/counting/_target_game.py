"""The count system and rules that index plays were made for, and how a game differs from them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from cardkit._blackjack.actions import Action
from cardkit._blackjack.rules import RULES, Rules
from cardkit._core.scoring import ACE_POINTS, TEN_POINTS
from cardkit._support.text import normalize_typography
from cardkit.counting._plays import Decision
from cardkit.counting._systems import CountSystem, format_labelled_tags
from cardkit.errors import ParseError

# With this many decks or more, an additional deck barely changes an index.
_MIN_SHOE_DECKS = 3
# Matches "# Indices for Hi-Lo, under 6D S17". A spreadsheet may have quoted or split the comment.
_GAME_COMMENT = re.compile(
    r"""
    (?:\#|^)\ ?
    (?P<generated>estimated\ )?indices\ for\ (?P<system>.{1,80}?)
    (?: \W{1,4}under\ (?P<rules>[^";]*) | \W*$ )
    """,
    re.VERBOSE | re.IGNORECASE,
)


class TargetGame(NamedTuple):
    """The game that an index play was made for. `rules` is None if they were not stated."""

    system: CountSystem
    rules: Rules | None


def find_target_game(text: str) -> TargetGame | None:
    """Return the game in the first comment of `text` that names a valid count system."""
    for line in normalize_typography(text).splitlines():
        match = _GAME_COMMENT.search(line)
        if not match:
            continue
        parse_system = parse_stored_system if match["generated"] else CountSystem.parse
        system = rules = None
        # A comment is free text, so "Indices for my trip" is not an error.
        with suppress(ParseError):
            system = parse_system(match["system"])
            rules = Rules.parse(match["rules"]) if match["rules"] else None
        if system:
            return TargetGame(system, rules)
    return None


def parse_stored_system(text: str) -> CountSystem:
    """Parse a count system that cardkit wrote. Stored data has unlabelled tags, ace first."""
    tags = text.split(",")
    is_unlabelled = len(tags) == 10 and "=" not in text
    return CountSystem.parse(format_labelled_tags(tags) if is_unlabelled else text)


def iter_rule_differences(
    decision: Decision, target_rules: Rules, actual_rules: Rules
) -> Iterator[tuple[str, str]]:
    """Yield the target and actual shorthand of each differing rule that affects `decision`."""
    row, upcard, action = decision
    split_card = row.number if row and action is Action.SPLIT else None
    raises_stake = action in (Action.DOUBLE, Action.SPLIT)
    is_relevant_by_rule = {
        "decks": min(target_rules.decks, actual_rules.decks) < _MIN_SHOE_DECKS,
        # Only an upcard from ace to 6 can become a soft 17.
        "hits_soft_17": row is not None and upcard <= 6,
        "double_after_split": split_card not in (None, ACE_POINTS, TEN_POINTS),
        "hit_split_aces": split_card == ACE_POINTS,
        "surrender": action is Action.SURRENDER and actual_rules.surrender != "none",
        "hole_card": raises_stake and upcard in (TEN_POINTS, ACE_POINTS),
        "charlie": action is Action.STAND,
    }
    for rule_name, is_relevant in is_relevant_by_rule.items():
        target = _format_rule(target_rules, rule_name)
        actual = _format_rule(actual_rules, rule_name)
        if is_relevant and target != actual:
            yield target, actual


def _format_rule(rules: Rules, rule_name: str) -> str:
    return RULES[rule_name].format_token(getattr(rules, rule_name)) or f"no {rule_name}"

"""`Indices`: a set of deviations from a chart that depend on the count."""

import os
import re
from collections.abc import Iterator
from types import MappingProxyType
from typing import Any, Self

from cardkit._blackjack.actions import Action
from cardkit._blackjack.rule_engine import query_policy
from cardkit._blackjack.rules import Rules
from cardkit._blackjack.turn import Policy, Turn
from cardkit._support.text_files import read_text
from cardkit._support.validation import check_int, check_text
from cardkit.counting._action_selection import choose_action
from cardkit.counting._plays import (
    INSURANCE,
    Plays,
    format_play,
    select_allowed_plays,
    select_plays,
)
from cardkit.counting._strategy_card import format_cell_labels, format_legend
from cardkit.counting._systems import CountSystem
from cardkit.counting._target_game import (
    TargetGame,
    find_target_game,
    iter_rule_differences,
    parse_stored_system,
)
from cardkit.errors import InvalidValueError, ParseError
lazy from cardkit._charts.svg_renderer import IndexAnnotations
lazy from cardkit.counting._parsing.index_parser import parse_plays

_MAX_ABS_COUNT = 10**6
# A file from `cardkit indices --output` starts with this text.
_GENERATED_FILE_COMMENT = "# Estimated indices for "
_BARE_REVERSED_STAND = re.compile(r"(?<=\w stand <)-?\d+(?![ \w.])")


class Indices:
    """A set of index plays, created by `Indices.parse`, `Indices.read` or `Odds.indices`.

    An index decides one move for one hand and upcard: make it at that count or more, and not
    below. `<8` reverses the comparison. The chart decides the other moves. A pair that would be
    split is surrendered if its own row calls for that, and is otherwise split. Any other hand
    makes the first move that applies: surrender, double, stand, hit. A pair that is not split uses
    its total's index for each move that has no index in the pair's row.

    `a | b` has the plays of both sets, with `b`'s index where both have one.
    Iteration yields each play as text, and `len` returns the number of plays.

    >>> print(Indices.parse("16 vs 10: stand at +0") | Indices.parse("T,T v 5 split 5"))
    16v10 stand 0; 10,10v5 split 5
    """

    def __init__(
        self, *, plays: Plays, game: tuple[CountSystem, Rules | None] | None = None
    ) -> None:
        self._plays = dict(plays)
        # A union can combine plays that were made for different rules.
        self._games = dict.fromkeys(plays, TargetGame(*game)) if game else {}

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse a list of plays such as `16v10 stand 0`, or a table of them.

        Newlines or semicolons separate the plays of a list. An optional comment such as
        `# Indices for Hi-Lo, under 6D S17` names their count system and rules.

        Raises `ParseError`, with the location, for ambiguous text, for two indices for one
        decision, and for a move that the hand can never make.
        """
        check_text("the indices", text)
        game = find_target_game(text)
        is_generated = _GENERATED_FILE_COMMENT in text
        if is_generated:
            text = _convert_stored_plays(text)
        plays = parse_plays(text, uses_running_count=game is not None and not game.system.balanced)
        # An empty set is valid as the empty string, which `str` returns, or as a generated file.
        if text and not plays and not is_generated:
            raise ParseError("found no index plays; write each like 16v10 stand 0")
        return cls(plays=plays, game=game)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> Self:
        """Read plays from a text file. Raises `ParseError` as `parse` does, or `OSError`."""
        # `parse` accepts the empty string, but an empty file is an error.
        return cls.parse(read_text(path) or "\n")

    @property
    def plays(self) -> Plays:
        """The index and whether it is reversed, for each row, upcard and action. An ace is 1."""
        return MappingProxyType(self._plays)

    @property
    def count(self) -> CountSystem | None:
        """The count system that the plays were made for, if stated. Using another is an error."""
        return next((game.system for game in self._games.values()), None)

    def action(self, chart: Policy, turn: Turn, count: int) -> Action:
        """Return the action for `turn` at the current `count`. The action is always legal."""
        count = check_int("count", count, -_MAX_ABS_COUNT, _MAX_ABS_COUNT)
        overrides = {
            decision: threshold.is_met(count)
            for decision, threshold in select_plays(self._plays, turn).items()
        }
        if not overrides:
            return chart(turn)
        if Action.INSURE in turn.actions:
            return Action.INSURE if overrides[INSURANCE] else Action.DECLINE
        return query_policy(
            lambda queried_turn: choose_action(chart, queried_turn, overrides), turn
        )

    def mismatch(self, count: CountSystem, rules: Rules) -> str | None:
        """Describe how `count` and `rules` differ from those that the plays were made for.

        Returns None if no difference affects the plays, or if their game was not stated.

        >>> from cardkit.counting import FAB_4, HI_LO
        >>> print(FAB_4.mismatch(HI_LO, Rules.parse("8D ES")))
        these indices are for LS, not ES
        """
        actual_by_target: dict[str, str] = {}
        for decision, game in self._games.items():
            if game.system != count:
                actual_by_target[str(game.system)] = str(count)
            if game.rules:
                actual_by_target.update(iter_rule_differences(decision, game.rules, rules))
        if not actual_by_target:
            return None
        target = " ".join(actual_by_target)
        actual = " ".join(dict.fromkeys(actual_by_target.values()))
        return f"these indices are for {target}, not {actual}"

    def __iter__(self) -> Iterator[str]:
        return (format_play(decision, threshold) for decision, threshold in self._plays.items())

    def __len__(self) -> int:
        return len(self._plays)

    def __or__(self, other: Indices) -> Self:
        if not isinstance(other, Indices):
            return NotImplemented
        union = type(self)(plays=self._plays | other._plays)
        retained_games = {
            decision: game for decision, game in self._games.items() if decision not in other._plays
        }
        union._games = retained_games | other._games
        if other.count:
            check_count_system(union, other.count)
        return union

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Indices):
            return NotImplemented
        return self._plays == other._plays

    def __hash__(self) -> int:
        return hash(frozenset(self._plays.items()))

    def __getstate__(self) -> dict[str, object]:
        # Text and plain tuples keep private class names out of the pickle.
        game_by_play = {
            format_play(decision, self._plays[decision]): tuple(game)
            for decision, game in self._games.items()
        }
        return {"_plays": str(self), "_games": game_by_play}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._plays = dict(parse_plays(_convert_stored_plays(state["_plays"])))
        self._games = {}
        # A stored pickle may have no games, or may have each count system as text.
        game_by_play = state.get("_games", {})
        for decision, play_text in zip(self._plays, state["_plays"].split("; "), strict=False):
            if play_text in game_by_play:
                system, rules = game_by_play[play_text]
                self._games[decision] = TargetGame(parse_stored_system(str(system)), rules)

    def __str__(self) -> str:
        return "; ".join(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse({str(self)!r})"


def check_count_system(indices: Indices, system: CountSystem) -> None:
    """Raise `InvalidValueError` if `indices` were made for a count system other than `system`."""
    if indices.count and indices.count != system:
        alternative = "derived indices" if system.balanced else f"indices written for {system}"
        raise InvalidValueError(
            f"indices for {indices.count} do not fit {system};"
            f" count with {indices.count}, or use {alternative}"
        )


def make_index_annotations(indices: Indices, system: CountSystem, rules: Rules) -> IndexAnnotations:
    """Return the labels and notes that turn a chart for `rules` into a strategy card."""
    check_count_system(indices, system)
    allowed_plays = select_allowed_plays(indices.plays, rules)
    notes = format_legend(allowed_plays, system)
    if omitted_count := len(indices) - len(allowed_plays):
        notes.append(f"Indices omitted because these rules do not allow the move: {omitted_count}.")
    if mismatch := indices.mismatch(system, rules):
        notes.append(f"Note that {mismatch}.")
    return IndexAnnotations(format_cell_labels(allowed_plays), notes)


def _convert_stored_plays(text: str) -> str:
    """Add `else hit` to each bare `stand <2`, which stored files and pickles may contain."""
    return _BARE_REVERSED_STAND.sub(r"\g<0> else hit", text)

"""Parse one index play, such as `16v10 stand 0` or `stand on 16 against a ten at 0 or more`."""

import re

from cardkit._blackjack.actions import Action
from cardkit._charts import grid
from cardkit._charts.grid import HARD, PAIR, SOFT, Row
from cardkit._charts.parsing.hand_grammar import POINTS_BY_CARD, is_hand_label, parse_hands
from cardkit._core.scoring import ACE_POINTS, MAX_SCORE, TEN_POINTS
from cardkit.counting._parsing.patterns import (
    ACTION_BY_SPELLING,
    ACTION_PATTERN,
    ALTERNATIVE_CLAUSE,
    INSURANCE_PATTERN,
    VERSUS_UPCARD_PATTERN,
)
from cardkit.counting._parsing.remarks import normalize_spaces
from cardkit.counting._parsing.threshold_parser import parse_threshold
from cardkit.counting._plays import INSURANCE, Decision, Threshold, format_play
from cardkit.errors import InvalidValueError

# A play that names two actions is stored as an index for the earlier of them.
_ACTION_PRECEDENCE = (Action.SURRENDER, Action.SPLIT, Action.DOUBLE, Action.STAND, Action.HIT)
_STRONG_UPCARDS = (8, 9, TEN_POINTS, ACE_POINTS)

# Matches "16 vs 10: stand at 0" or "16 vs 10: +0 stand".
_HAND_FIRST_PLAY = re.compile(
    rf"(?P<hand>.+?) ?{VERSUS_UPCARD_PATTERN}"
    r"(?P<before_action>.*?)"
    r"[ :,=|]*(?:(?:[-=]>|→) ?|- (?=[a-z]))?"  # punctuation, an arrow or a dash
    rf"\b(?P<action>{ACTION_PATTERN})(?![a-z])"
    r"(?P<condition>.*)"
)
# Matches "stand on 16 vs 10 at 0".
_ACTION_FIRST_PLAY = re.compile(
    rf"(?P<action>{ACTION_PATTERN}) (?:on )?"
    rf"(?P<hand>.+?) ?{VERSUS_UPCARD_PATTERN}"
    r"(?P<condition>.*)"
)
# Matches the start of the second clause in "stand at 0, hit below 0".
_SECOND_ACTION = re.compile(rf"[ ,;]+(?P<action>{ACTION_PATTERN})(?![a-z])")
_POSSIBLE_SECOND_UPCARD = re.compile(
    r"""
      ,\ ?(?:[2-9]|1[01])\b(?![,+])     # "12v2,3 stand", but not the CSV row "12v2,3,stand"
    | [, ]+(?:[2-9]|1[01])\b[^+].*\d    # a card that is followed by another number
    """,
    re.VERBOSE,
)
# Brackets directly before the upcard belong to the hand, as in "soft 19 (a,8) vs 6".
_HAND_BRACKETS_OR_BRACKET = re.compile(
    rf"(?P<hand_brackets>\([^()]*\)(?= ?{VERSUS_UPCARD_PATTERN}))|[()]"
)


def parse_index_play(text: str, section_type: str) -> tuple[Decision, Threshold]:
    """Parse the normalized `text` of a play, or raise `InvalidValueError`.

    `section_type` is the hand type that a heading or a type column gives for the play.
    """
    if re.match(r"# ?\d", text):
        raise InvalidValueError("write 1. with no # to number a play, or ## to start a comment")
    alternative_clauses = list(ALTERNATIVE_CLAUSE.finditer(text))
    text = ALTERNATIVE_CLAUSE.sub(" ", text)
    text = normalize_spaces(_HAND_BRACKETS_OR_BRACKET.sub(r"\g<hand_brackets> ", text))
    if "insur" in text and not alternative_clauses:
        return INSURANCE, parse_threshold(re.sub(INSURANCE_PATTERN, "", text))

    match = _match_play(text)
    row = _parse_row(match["hand"], section_type)
    upcard = POINTS_BY_CARD[match["upcard"]]
    action = ACTION_BY_SPELLING[match["action"]]
    if _POSSIBLE_SECOND_UPCARD.match(text[match.end("upcard") :]):
        raise InvalidValueError(
            "if the number after the upcard is the count, put + before it; if it is another"
            " upcard, write a play with a count for each"
        )
    threshold, other_action = _parse_conditions(match, alternative_clauses)
    return _normalize_play(row, upcard, action, threshold, other_action)


def _match_play(text: str) -> re.Match[str]:
    """Match `text` in either word order, preferring the one that gives a valid hand."""
    patterns = (_HAND_FIRST_PLAY, _ACTION_FIRST_PLAY)
    matches = [match for pattern in patterns if (match := pattern.fullmatch(text))]
    if not matches:
        raise InvalidValueError(
            "write a hand, an upcard, a move and a count, such as 16v10 stand 0; a table's columns"
            " are Hand, Dealer, Action and Index, and a comment starts with #"
        )
    return max(matches, key=lambda match: is_hand_label(match["hand"]))


def _parse_row(label: str, section_type: str) -> Row:
    rows = parse_hands(label, HARD)
    if len(rows) > 1:
        raise InvalidValueError("an index is for one hand; write a play for each of these hands")
    # The chart grammar parses "hard 22" as a pair of twos.
    is_labelled_as_total = re.match(r"hard|soft|[hs] ?\d", label)
    if not rows or (rows[0].hand_type == PAIR and is_labelled_as_total):
        raise InvalidValueError("invalid hand; write a total like 16, a soft hand like A8, or 9,9")
    (row,) = rows
    if row not in grid.ROWS or row.number == MAX_SCORE:
        raise InvalidValueError("an index must be for hard 5 to 20, soft 13 to 20, or a pair")
    can_be_soft = label.isdecimal() and 13 <= int(label) < MAX_SCORE
    if can_be_soft and section_type in ("s", SOFT):
        raise InvalidValueError(f"the play is listed among soft hands; write soft or hard {label}")
    return row


def _parse_conditions(
    match: re.Match[str], alternative_clauses: list[re.Match[str]]
) -> tuple[Threshold, Action | None]:
    """Return a play's threshold, and the action for the other side of it if the play names one."""
    action = ACTION_BY_SPELLING[match["action"]]
    condition, *second_clause = _SECOND_ACTION.split(match["condition"], maxsplit=1)
    threshold = parse_threshold(match.groupdict().get("before_action", ""), condition)

    other_actions = set()
    for clause in alternative_clauses:
        other_action = ACTION_BY_SPELLING[clause["action"]]
        # The remark "usually stand" may repeat the play's own action.
        if clause["otherwise"] or other_action != action:
            other_actions.add(other_action)
    if second_clause:
        other_actions.add(ACTION_BY_SPELLING[second_clause[0]])

    complement = Threshold(threshold.at, not threshold.is_reversed)
    if len(other_actions) > 1 or (
        second_clause and parse_threshold(second_clause[1]) != complement
    ):
        raise InvalidValueError(
            "a play has one move on each side of its count; write a separate play for each count"
        )
    return threshold, next(iter(other_actions), None)


def _normalize_play(
    row: Row, upcard: int, action: Action, threshold: Threshold, other_action: Action | None
) -> tuple[Decision, Threshold]:
    """Convert a play to its stored form: for example, `13v2 hit below -1` to `13v2 stand -1`."""
    if other_action is None:
        if action is Action.HIT:
            _check_hit_implies_stand(row, upcard, threshold)
            other_action = Action.STAND
        elif action is Action.STAND and threshold.is_reversed and row.hand_type != PAIR:
            raise _make_ambiguous_stand_error(row, upcard, threshold)

    if other_action and _ACTION_PRECEDENCE.index(other_action) <= _ACTION_PRECEDENCE.index(action):
        # "hit -1" is used for both the last count that hits and the first count that stands.
        if other_action is action or not threshold.is_reversed:
            raise InvalidValueError(
                f"give the count from which to {other_action},"
                f" or write '{action} below {threshold.at}'"
            )
        action, threshold = other_action, Threshold(threshold.at, is_reversed=False)
    _check_action_fits_row(action, row)
    return (row, upcard, action), threshold


def _check_hit_implies_stand(row: Row, upcard: int, threshold: Threshold) -> None:
    """Raise unless standing is the only plausible alternative to hitting."""
    is_stiff = row.hand_type == HARD and row.number >= 12
    is_soft_without_double = row.hand_type == SOFT and upcard in (9, TEN_POINTS, ACE_POINTS)
    if not is_stiff and not is_soft_without_double:
        raise InvalidValueError("give the count from which to double, split or stand")
    if is_stiff and upcard in _STRONG_UPCARDS and threshold.is_reversed:
        raise InvalidValueError(
            "the move at higher counts is ambiguous;"
            f" write 'stand {threshold.at}' or 'surrender {threshold.at}'"
        )


def _make_ambiguous_stand_error(row: Row, upcard: int, threshold: Threshold) -> InvalidValueError:
    """Return the error for `stand below N`, which does not give the action from N upwards."""
    if upcard in _STRONG_UPCARDS:
        alternative = (row, upcard, Action.SURRENDER)
    elif row.hand_type == HARD and row.number in (18, 20):
        alternative = (Row(PAIR, row.number // 2), upcard, Action.SPLIT)
    else:
        alternative = (row, upcard, Action.DOUBLE)
    stand_play = format_play((row, upcard, Action.STAND), threshold)
    alternative_play = format_play(alternative, Threshold(threshold.at, is_reversed=False))
    return InvalidValueError(
        f"the move at higher counts is ambiguous; write {stand_play!r} or {alternative_play!r}"
    )


def _check_action_fits_row(action: Action, row: Row) -> None:
    if row.hand_type != PAIR and action is Action.SPLIT:
        raise InvalidValueError(f"{row} is not a pair, so it cannot split; write a pair like 8,8")
    if row.hand_type == PAIR and action not in (Action.SPLIT, Action.SURRENDER):
        total = grid.to_total_row(row)
        hint = f", or write it as {total}" if total in grid.ROWS else ""
        raise InvalidValueError(f"give the count from which to split this pair{hint}")

"""Convert between the table's turns and actions, and the environment's integer encodings."""

import operator
from functools import cache
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, Space, Tuple
from numpy.typing import NDArray

from cardkit._blackjack.actions import MOVES, Action
from cardkit._blackjack.hand_types import CARD_BY_POINTS
from cardkit._blackjack.rule_engine import PlayedHand
from cardkit._blackjack.rules import Rules
from cardkit._blackjack.turn import Turn
from cardkit._core.scoring import ACE_POINTS, MAX_SCORE
from cardkit.card import Card
from cardkit.errors import InvalidValueError

Observation = tuple[int, ...]

STAND_ONLY = (Action.STAND,)
# An observation has one flag for each of these, which is 1 if the action is legal.
_FLAGGED_ACTIONS = (Action.DOUBLE, Action.SPLIT, Action.SURRENDER)
# The sizes for the score and the upcard are the same as in Gymnasium's Blackjack-v1.
_COMPONENT_SIZES = (32, 11, 2, 2, 2, 2)


def make_observation_space(max_count: int | None) -> Space[Observation]:
    """Return the observation space. It has a component for the count unless `max_count` is None."""
    components: list[Space[Any]] = [Discrete(size) for size in _COMPONENT_SIZES]
    if max_count is not None:
        components.append(Discrete(2 * max_count + 1, start=-max_count))
    return Tuple(components)


def encode_observation(
    hand: Turn | PlayedHand, upcard: Card, legal_actions: tuple[Action, ...]
) -> Observation:
    """Return the observation for `hand`, without the count."""
    may_double, may_split, may_surrender = _get_action_flags(legal_actions)
    is_soft = 1 if hand.is_soft else 0
    return hand.score, upcard.blackjack_score, is_soft, may_double, may_split, may_surrender


@cache
def _get_action_flags(legal_actions: tuple[Action, ...]) -> tuple[int, ...]:
    return tuple(int(action in legal_actions) for action in _FLAGGED_ACTIONS)


def decode_observation(observation: Observation, rules: Rules) -> Turn:
    """Return a turn that matches `observation`. Its `cards` are empty unless it may split."""
    try:
        components = map(operator.index, observation[: len(_COMPONENT_SIZES)])
        score, upcard_points, is_soft, *flags = components
        flagged = [action for action, flag in zip(_FLAGGED_ACTIONS, flags, strict=True) if flag]
        actions = (Action.STAND, Action.HIT, *flagged) if score < MAX_SCORE else STAND_ONLY
        cards: tuple[Card, ...] = ()
        if Action.SPLIT in actions:
            cards = (CARD_BY_POINTS[ACE_POINTS if is_soft else score // 2],) * 2
        upcard = CARD_BY_POINTS[upcard_points]
    except KeyError, TypeError, ValueError:
        raise InvalidValueError(f"invalid observation: {observation!r}") from None
    return Turn(0, "", 0, cards, score, bool(is_soft), upcard, actions, rules)


def decode_action(action: Any) -> Action:
    """Return the `Action` for an element of the action space, or raise `InvalidValueError`."""
    try:
        action_index = operator.index(action)
    except TypeError:
        action_index = -1
    if not 0 <= action_index < len(MOVES):
        choices = ", ".join(f"{index} ({name})" for index, name in enumerate(MOVES))
        raise InvalidValueError(f"no such action: {action!r}; use {choices}")
    return MOVES[action_index]


def make_action_mask(legal_actions: tuple[Action, ...]) -> NDArray[np.int8]:
    """Return a new array that has 1 at the index of each legal action, and 0 elsewhere."""
    return _get_shared_mask(legal_actions).copy()


@cache
def _get_shared_mask(legal_actions: tuple[Action, ...]) -> NDArray[np.int8]:
    return np.array([action in legal_actions for action in MOVES], np.int8)

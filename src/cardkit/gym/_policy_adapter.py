"""Adapt an agent's policy, which takes observations, to `Odds.policy_ev`, which passes turns."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from cardkit._blackjack import rule_engine
from cardkit._blackjack.actions import MOVES, Action
from cardkit._blackjack.turn import Turn
from cardkit._support.validation import normalize_probabilities
from cardkit.errors import InvalidValueError
from cardkit.gym._spaces import Observation, decode_action, encode_observation

type _AgentPolicy = Callable[[Observation], Any]
type _Distribution = dict[Action, float]

# To detect a policy that samples its action, each observation is passed to it this many times.
_QUERY_COUNT = 20
_DETERMINISM_TOLERANCE = 1e-6


def adapt_policy(policy: _AgentPolicy) -> Callable[[Turn], _Distribution]:
    """Return a function that gives the probability of each action when an agent plays `policy`."""

    @cache
    def get_agent_distribution(observation: Observation) -> _Distribution:
        return _query_policy(policy, observation)

    def compute_distribution(turn: Turn) -> _Distribution:
        if turn.actions == rule_engine.INSURANCE_OFFER:
            return {Action.DECLINE: 1}
        # `Odds` gives every split hand an index above 0.
        agent_turn = turn if turn.hand_index else rule_engine.make_first_action_turn(turn)
        legal_actions = agent_turn.actions
        observation = encode_observation(agent_turn, agent_turn.dealer_up, legal_actions)
        weights = dict.fromkeys(legal_actions, 0.0)
        for action, probability in get_agent_distribution(observation).items():
            weights[action if action in legal_actions else Action.STAND] += probability
        if turn.actions == rule_engine.SURRENDER_OFFER:
            probability = weights[Action.SURRENDER] / sum(weights.values())
            return {Action.SURRENDER: probability, Action.DECLINE: 1 - probability}
        # In an episode, the first action also responds to an offer of early surrender.
        # Renormalizing conditions this turn on the agent having declined that offer.
        total_weight = sum(weights[action] for action in turn.actions)
        return {action: weights[action] / total_weight for action in turn.actions}

    return compute_distribution


def _query_policy(policy: _AgentPolicy, observation: Observation) -> _Distribution:
    """Return the nonzero probabilities for `observation`. Raise if they vary between calls."""
    samples = [_to_probabilities(policy(observation)) for _ in range(_QUERY_COUNT)]
    if np.ptp(samples, axis=0).max() > _DETERMINISM_TOLERANCE:
        raise InvalidValueError(
            f"policy returned different results for the observation {observation}; "
            "a stochastic policy must return the five probabilities instead of an action"
        )
    probabilities = zip(MOVES, samples[0], strict=True)
    return {action: probability for action, probability in probabilities if probability}


def _to_probabilities(policy_output: Any) -> list[float]:
    """Convert a policy's return value, an action or five probabilities, to five probabilities."""
    shape = np.shape(policy_output)
    if math.prod(shape) == 1:
        chosen_action = decode_action(policy_output)
        return [float(action == chosen_action) for action in MOVES]
    if shape != (len(MOVES),):
        raise InvalidValueError(
            f"policy must return an action or five probabilities, got {policy_output!r}"
        )
    return normalize_probabilities(policy_output)

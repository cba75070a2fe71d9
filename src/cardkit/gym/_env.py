"""The Gymnasium environment, which plays one round at a `Table` in each episode."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, SupportsIndex, override

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import ArrayLike, NDArray

from cardkit._blackjack import rule_engine
from cardkit._blackjack.actions import MOVES, Action
from cardkit._blackjack.rule_engine import PlayedHand
from cardkit._blackjack.rules import Rules, check_rules
from cardkit._blackjack.turn import Turn
from cardkit._card_validation import check_cards
from cardkit._pickle_migration import PickleMigrationMixin
from cardkit._support.validation import check_int, make_type_error
from cardkit.card import Card
from cardkit.casino import CardDealt, Event, Shuffled, Table
from cardkit.counting import CountSystem
from cardkit.counting._systems import compute_max_abs_count
from cardkit.errors import IllegalStateError, InvalidValueError
from cardkit.gym._policy_adapter import adapt_policy
from cardkit.gym._spaces import (
    STAND_ONLY,
    Observation,
    decode_action,
    decode_observation,
    encode_observation,
    make_action_mask,
    make_observation_space,
)
from cardkit.notation import parse_cards
from cardkit.odds import Odds

_PLAYER = "you"
_BANKROLL = 10**18  # More than any training run can lose.


class BlackjackEnv(gymnasium.Env[Observation, SupportsIndex], PickleMigrationMixin):
    """An environment whose episode is one round at a `Table`. The shoe persists across episodes.

    The actions 0 to 4 are stand, hit, double, split and surrender. An illegal action is replaced by
    stand, and `info["action"]` is the action that was played. The last step's reward is the round's
    net. An observation is `(score, upcard_points, is_soft, may_double, may_split, may_surrender)`.
    With a `count`, the current count is appended, and is clipped only if `max_count` is given.

    `rules` may be shorthand, and `count` may be a name such as `"hi-lo"`. Either may also be a dict
    of the object's fields, as `EnvSpec.to_json` writes it. Raises `InvalidValueError` if either is
    invalid, and for an action outside the action space.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        rules: Rules | str | Mapping[str, Any] = Rules(),
        *,
        count: CountSystem | str | Mapping[str, Any] | None = None,
        max_count: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        self._rules = _to_rules(rules)
        self._count_system = None if count is None else _to_count_system(count)
        self._max_count = 0
        if max_count is not None:
            self._max_count = check_int("max_count", max_count, 1, 10_000)
        elif self._count_system:
            self._max_count = compute_max_abs_count(self._count_system, self._rules.decks)
        if render_mode not in (None, *self.metadata["render_modes"]):
            gymnasium.logger.warn("render_mode should be None, 'ansi' or 'human'")
        self.render_mode = render_mode
        self.action_space = Discrete(len(MOVES))
        self.observation_space = make_observation_space(
            self._max_count if self._count_system else None
        )
        self._table: Table | None = None
        # The turn that the agent observed last, or None between episodes.
        self._pending_turn: Turn | None = None
        # The generator that seeded the current shoe.
        self._shoe_generator: np.random.Generator | None = None
        # The cards of this shoe's earlier rounds. They are tracked only with a count system.
        self._discards: tuple[Card, ...] = ()

    @override
    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a round. Passing a `seed`, or assigning to `np_random`, starts a new shoe.

        `options={"cards": "As 5d 7h 9c"}` starts a new shoe with those cards on top. They become
        the agent's first card, the upcard, the agent's second card and the hole card. Any other
        option raises `InvalidValueError`.
        """
        top_cards = _parse_top_cards(options, self._rules) if options else []
        super().reset(seed=seed)
        table, generator = self._table, self.np_random
        # A stored pickle may have a table but no `_shoe_generator`, and continues its shoe.
        has_new_generator = self._shoe_generator not in (generator, None)
        if not table or seed is not None or top_cards or has_new_generator:
            table_seed = int(generator.integers(2**63))
            table = self._table = Table(self._rules, seed=table_seed, cards=top_cards)
            table.sit(_PLAYER, bankroll=_BANKROLL)
        self._shoe_generator = generator
        while turn := table.turn:  # Finish the round of an abandoned episode.
            table.act(turn.actions[0])
        self._discards = table.cards_seen if self._count_system else ()
        events = self._track_shuffles(table.deal({_PLAYER: 1}))
        if (turn := table.turn) and not _is_offer(turn):
            self._pending_turn = turn
            return self._make_observation_and_info(turn, turn.dealer_up)
        # The first observation must reveal neither an offer nor a dealer blackjack.
        self._pending_turn = turn = _make_initial_turn(events, self._rules)
        seen_cards = (*self._discards, *turn.cards, turn.dealer_up)
        return self._make_observation_and_info(turn, turn.dealer_up, seen_cards)

    @override
    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take `action`. Raises Gymnasium's `ResetNeeded` if no episode is in progress."""
        table, observed_turn = self._table, self._pending_turn
        if not table or not observed_turn:
            raise ResetNeeded("no round is in play; call reset() first")
        played_action = decode_action(action)
        if played_action not in observed_turn.actions:
            played_action = Action.STAND
        while (turn := table.turn) and _is_offer(turn):
            response = played_action if played_action in turn.actions else Action.DECLINE
            self._track_shuffles(table.act(response))
        events = self._track_shuffles(table.act(played_action)) if turn else ()
        self._pending_turn = next_turn = table.turn
        hand = next_turn or _get_final_hand(observed_turn, played_action, events)
        observation, info = self._make_observation_and_info(hand, observed_turn.dealer_up)
        info["action"] = MOVES.index(played_action)
        terminated = next_turn is None
        reward = float(table.net(_PLAYER)) if terminated else 0.0
        return observation, reward, terminated, False, info

    def action_masks(self) -> NDArray[np.int8]:
        """Return an array with 1 for each legal action. Between episodes, only stand is legal."""
        return make_action_mask(self._pending_turn.actions if self._pending_turn else STAND_ONLY)

    def basic_strategy(self, observation: Observation) -> int:
        """Return the action of the optimal chart for these rules. The count is ignored."""
        chart = self._odds.chart()
        return MOVES.index(chart(decode_observation(observation, self._rules)))

    def exact_return(self, policy: Callable[[Observation], SupportsIndex | ArrayLike]) -> float:
        """Return the exact expected return of `policy`, for a round dealt from a full shoe.

        `policy` takes an observation, and returns an action or the five actions' probabilities.
        Raises `InvalidValueError` if the probabilities do not sum to 1, or if `policy` returns
        different results for one observation. Raises `IllegalStateError` if there is a `count`.
        """
        if self._count_system:
            raise IllegalStateError(
                "exact_return assumes a full shoe; create the environment with count=None"
            )
        return self._odds.policy_ev(adapt_policy(policy))

    @override
    def render(self) -> Any:
        """Return the table as text in `ansi` mode, or print it in `human` mode."""
        if self.render_mode not in self.metadata["render_modes"]:
            gymnasium.logger.warn("there is nothing to render; pass render_mode='ansi' to make()")
            return None
        table = self._table
        text = _format_table(table, self._pending_turn) if table else "No round has been dealt."
        if self.render_mode == "ansi":
            return text
        print(f"{text}\n")
        return None

    @cached_property
    def _odds(self) -> Odds:
        return Odds(self._rules)

    def _track_shuffles(self, events: tuple[Event, ...]) -> tuple[Event, ...]:
        """Clear the discards if `events` includes a shuffle, and return `events`."""
        if self._count_system and any(isinstance(event, Shuffled) for event in events):
            self._discards = ()
        return events

    def _make_observation_and_info(
        self, hand: Turn | PlayedHand, upcard: Card, seen_cards: tuple[Card, ...] = ()
    ) -> tuple[Observation, dict[str, Any]]:
        """Observe `hand`, and render in `human` mode. `seen_cards` overrides the table's cards."""
        legal_actions = self._pending_turn.actions if self._pending_turn else STAND_ONLY
        observation = encode_observation(hand, upcard, legal_actions)
        if self._count_system and (table := self._table):
            # `cards_seen` is empty once a round has ended with a shuffle due.
            cards = seen_cards or table.cards_seen or (*self._discards, *_get_face_up_cards(table))
            count = self._count_system.count(cards, decks=self._rules.decks)
            observation += (max(-self._max_count, min(count, self._max_count)),)
        if self.render_mode == "human":
            self.render()
        return observation, {"action_mask": make_action_mask(legal_actions)}


def _to_rules(rules: Rules | str | Mapping[str, Any]) -> Rules:
    if isinstance(rules, str):
        return Rules.parse(rules)
    if isinstance(rules, Mapping):
        return Rules(**rules)
    return check_rules(rules)


def _to_count_system(count: object) -> CountSystem:
    match count:
        case CountSystem():
            return count
        case str():
            return CountSystem.parse(count)
        case {"tags": tags, "balanced": balanced}:
            # Label the tags, since CountSystem rejects a list that seems to run from 2 to ace.
            return CountSystem(dict(enumerate(tags, start=1)), balanced=balanced)
    expected = "a CountSystem, a name such as 'hi-lo', or a dict with 'tags' and 'balanced'"
    raise make_type_error("count", expected, count)


def _parse_top_cards(options: Mapping[str, Any], rules: Rules) -> list[Card]:
    """Validate the `options` of `reset` before any state changes, and return their cards."""
    if unknown_names := [name for name in options if name != "cards"]:
        raise InvalidValueError(f"no such option: {unknown_names[0]!r}; the only option is 'cards'")
    value = options["cards"]
    cards = parse_cards(value) if isinstance(value, str) else check_cards(value)
    Table(rules, cards=cards)  # Raises if a card occurs more often than it does in the shoe.
    return cards


def _is_offer(turn: Turn) -> bool:
    """Return whether `turn` offers insurance or early surrender."""
    return turn.actions[0] == "decline"


def _get_face_up_cards(table: Table) -> list[Card]:
    view = table.view()
    return [card for hand in (view.dealer, *view.seats[0].hands) for card in hand.cards if card]


def _make_initial_turn(events: tuple[Event, ...], rules: Rules) -> Turn:
    """Return the first turn of the hand that `events` dealt, as if no offer or peek preceded it."""
    dealt_cards = (event.card for event in events if type(event) is CardDealt and event.card)
    first_card, upcard, second_card, *_ = dealt_cards
    cards = (first_card, second_card)
    hand = PlayedHand(cards=cards)
    actions = rule_engine.get_first_actions(rules, hand, upcard.blackjack_score)
    return Turn(0, _PLAYER, 0, cards, hand.score, hand.is_soft, upcard, actions, rules)


def _get_final_hand(turn: Turn, action: Action, events: tuple[Event, ...]) -> Turn | PlayedHand:
    """Return the hand of the episode's last `turn`, with the cards that `action` added to it."""
    if not events or action == "stand":
        return turn
    hand = PlayedHand(cards=turn.cards[:1] if action == "split" else turn.cards)
    for event in events:
        if (
            type(event) is CardDealt
            and event.player
            and event.hand_index == turn.hand_index
            and event.card
        ):
            hand.add_card(event.card)
    return hand


def _format_table(table: Table, pending_turn: Turn | None) -> str:
    view = table.view()
    dealer, hands = view.dealer, view.seats[0].hands
    if not pending_turn:
        status_line = f"Net: {table.net(_PLAYER):+f}"
    else:
        # The table may already have finished the round, so hide the dealer's cards and the results.
        visible_hand = PlayedHand(cards=[pending_turn.dealer_up])
        hidden_cards = [None] if rule_engine.has_hole_card(table.rules) else []
        dealer = replace(
            dealer,
            cards=(*visible_hand.cards, *hidden_cards),
            score=visible_hand.score,
            is_soft=visible_hand.is_soft,
        )
        hands = tuple(replace(hand, result=None) for hand in hands)
        hand_label = f" hand {pending_turn.hand_index + 1}" if len(hands) > 1 else ""
        status_line = f"To play{hand_label}: {', '.join(pending_turn.actions)}"
    return "\n".join([f"Dealer: {dealer}", *(f"You: {hand}" for hand in hands), status_line])

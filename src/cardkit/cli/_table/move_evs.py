"""Compute the EV of each legal move at a table, per unit bet."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from cardkit import Card, Deck, InvalidValueError
from cardkit._blackjack.rule_engine import SURRENDER_OFFER
from cardkit.casino import Action, Table, Turn
from cardkit.odds import Odds

type MoveEVs = dict[Action, float]


def compute_full_shoe_evs(table: Table, turn: Turn) -> MoveEVs:
    """Return each move's EV if only the hand and the upcard had left a full shoe."""
    return _compute_evs(table, turn, seen_cards=())


def compute_current_shoe_evs(table: Table, turn: Turn) -> MoveEVs | None:
    """Return each move's EV given `table.cards_seen`, or None if the shoe could run out."""
    try:
        return _compute_evs(table, turn, table.cards_seen)
    except InvalidValueError:
        return None


def format_hint(table: Table, turn: Turn) -> str:
    """Return the best move, and on a second line each move's EV in descending order."""
    current_evs = compute_current_shoe_evs(table, turn)
    evs = current_evs or compute_full_shoe_evs(table, turn)
    label = "Hint" if current_evs else "Hint, as if from a full shoe"
    ranked_moves = sorted(turn.actions, key=evs.__getitem__, reverse=True)
    ev_list = ", ".join(f"{move} {evs[move]:+.3f}" for move in ranked_moves)
    return f"{label}: {ranked_moves[0]}.\n  {ev_list}"


def _compute_evs(table: Table, turn: Turn, seen_cards: Iterable[Card]) -> MoveEVs:
    # Odds takes the shoe from before the deal, and removes the hand and the upcard itself.
    removed_cards = Counter(seen_cards) - Counter([*turn.cards, turn.dealer_up])
    shoe = Counter(Deck(packs=turn.rules.decks)) - removed_cards
    is_surrender_offer = turn.actions == SURRENDER_OFFER
    max_hands = 1
    if is_surrender_offer or Action.SPLIT in turn.actions:
        other_hand_count = len(table.view().seats[0].hands) - 1
        max_hands = turn.rules.max_hands - other_hand_count
    rules = replace(turn.rules, max_hands=max_hands)
    if Action.SURRENDER not in turn.actions:
        # Any early surrender has been declined, so the EVs must be conditional on the peek.
        rules = replace(rules, surrender="none")
    odds = Odds(rules, shoe=shoe.elements())
    if Action.INSURE in turn.actions:
        # The insurance stake is half of the bet.
        return {Action.DECLINE: 0.0, Action.INSURE: odds.insurance_value(turn.cards) / 2}
    evs = dict(odds.action_values(turn.cards, turn.dealer_up))
    if is_surrender_offer:
        evs[Action.DECLINE] = max(ev for move, ev in evs.items() if move != Action.SURRENDER)
    return {move: evs[move] for move in turn.actions}

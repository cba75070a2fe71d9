"""Track which cards of a hand are face up, for any class of hand and card."""

from typing import Any

from cardkit.abc import AbstractCard, AbstractHand
from cardkit.facing import FlippableCard, FlippableHand

type _WrapperByPosition = dict[tuple[int, str, str], FlippableCard[Any]]


class CardVisibility:
    """Gives every card in a hand a `FlippableCard`, whose orientation decides whether it shows.

    A `FlippableCard` in the hand serves as its own. Any other card gets a wrapper that is stored
    here, so that a custom hand still holds the deck's own cards.
    """

    def __init__(self) -> None:
        # Hands are unhashable, and their ids would not survive a copy, so these are pairs.
        self._wrappers_by_hand: list[tuple[AbstractHand[Any], _WrapperByPosition]] = []

    def add_card(self, hand: AbstractHand[Any], card: AbstractCard, face_up: bool) -> None:
        """Add `card` to `hand`, face up or face down."""
        is_flippable = isinstance(hand, FlippableHand)
        hand.add_card(FlippableCard(card, face_up=face_up) if is_flippable else card)
        added_card = self.to_flippable_hand(hand)[-1]
        if added_card.is_face_up != face_up:
            added_card.flip()

    def format_hand(self, hand: AbstractHand[Any], spec: str) -> str:
        """Format `hand`, hiding its face-down cards. If it has none, its own format is used."""
        # The wrappers are copied, so that displaying a new card does not fix its orientation.
        flippable_hand = _wrap_cards(hand, self._get_wrappers(hand).copy(), face_up=True)
        is_all_face_up = all(card.is_face_up for card in flippable_hand)
        return format(hand if is_all_face_up else flippable_hand, spec)

    def to_flippable_hand(self, hand: AbstractHand[Any], face_up: bool = True) -> FlippableHand:
        """Return the `FlippableCard` of each card in `hand`. Flipping one changes what shows.

        `face_up` is the orientation of each card that has no `FlippableCard` yet.
        """
        return _wrap_cards(hand, self._get_wrappers(hand), face_up)

    def _get_wrappers(self, hand: AbstractHand[Any]) -> _WrapperByPosition:
        for known_hand, wrappers in self._wrappers_by_hand:
            if known_hand is hand:
                return wrappers
        new_wrappers: _WrapperByPosition = {}
        self._wrappers_by_hand.append((hand, new_wrappers))
        return new_wrappers


def _wrap_cards(
    hand: AbstractHand[Any], wrappers: _WrapperByPosition, face_up: bool
) -> FlippableHand:
    """Return `hand` as a `FlippableHand`, and add the wrappers that it needs to `wrappers`."""
    if isinstance(hand, FlippableHand):
        return hand
    flippable_hand = FlippableHand()
    for card_index, card in enumerate(hand):
        if not isinstance(card, FlippableCard):
            # With rank and suit in the key, a card that replaces another gets a new wrapper.
            position = (card_index, card.rank, card.suit)
            card = wrappers.setdefault(position, FlippableCard(card, face_up=face_up))
        flippable_hand.add_card(card)
    return flippable_hand

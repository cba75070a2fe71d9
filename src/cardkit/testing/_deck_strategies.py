"""Generate decks and deals from any pack."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from hypothesis import note
from hypothesis import strategies as st

from cardkit import Deck, IllegalStateError
from cardkit.testing._reporting import report_as_json

SEEDS = st.integers(0, 2**64 - 1)


@st.composite
def generate_decks(draw: st.DrawFn, template: Deck[Any], min_size: int) -> Deck[Any]:
    """Generate decks with the pack of `template`, in which at least `min_size` cards remain."""
    deck = Deck(_copy_cards(template), shuffled=draw(st.booleans()), seed=draw(SEEDS))
    deck.draw_cards(draw(st.integers(0, len(deck) - min_size)))
    return _report_deck(draw, deck)


@st.composite
def generate_deals(
    draw: st.DrawFn, template: Deck[Any], num_hands: int, each: int
) -> tuple[list[list[Any]], Deck[Any]]:
    """Generate hands that are dealt from the pack of `template`, and the remaining deck."""
    deck = Deck(_copy_cards(template), seed=draw(SEEDS))
    # Each dealt card is a separate choice, so that it can shrink. A shuffle's seed cannot.
    dealt_cards = [deck.pop(draw(st.integers(0, len(deck) - 1))) for _ in range(num_hands * each)]
    deck.shuffle()
    deck.put_top(dealt_cards)
    hands = deck.deal(num_hands, each=each)
    return hands, _report_deck(draw, deck)


def _copy_cards(template: Deck[Any]) -> Sequence[Any]:
    """Copy the cards, so that a test that flips or changes one cannot affect other examples."""
    return [copy(card) for card in template]


def _report_deck(draw: st.DrawFn, deck: Deck[Any]) -> Deck[Any]:
    """Return an equal deck whose cards a failure report shows. A deck's repr has only its size."""
    try:
        save = deck.to_json()
    except IllegalStateError:  # A save cannot hold cards of a custom class.
        note(f"The deck's remaining cards, top first: {list(deck)!r}")
        return deck
    return draw(report_as_json(Deck, st.just(save)))

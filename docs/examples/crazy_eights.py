"""Crazy Eights for three computer players.

Usage: python crazy_eights.py [SEED]
"""

import sys
from itertools import cycle

from cardkit import Card, Deck, Pile, Rank, Suit, ace_high

PLAYER_NAMES = ("North", "East", "South")


def choose_card(hand: Pile[Card], rank: Rank, suit: Suit) -> Card | None:
    """Return the highest card that matches `rank` or `suit`. Eights are wild, so they go last."""
    playable = [card for card in hand if card.rank in (rank, Rank.EIGHT) or card.suit == suit]
    return max(playable, key=lambda card: (card.rank != Rank.EIGHT, ace_high(card)), default=None)


def play_game(seed: int | None) -> None:
    """Play until one hand is empty."""
    stock = Deck(shuffled=True, seed=seed)
    hands = [Pile(cards) for cards in stock.deal(len(PLAYER_NAMES), each=5)]
    discards = Pile([stock.draw_card()])
    required_suit = discards.top.suit
    print(f"The first card is {discards.top:symbol}.")
    for name, hand in cycle(zip(PLAYER_NAMES, hands, strict=True)):
        if card := choose_card(hand, discards.top.rank, required_suit):
            hand.remove(card)
            discards.put_top([card])
            required_suit = hand.top.suit if card.rank == Rank.EIGHT and hand else card.suit
            print(f"{name} plays {card:symbol}; follow {required_suit.symbol}.")
        else:
            if stock.is_empty:
                stock.extend(discards[1:])
                del discards[1:]
                stock.shuffle()
            if stock:
                hand.put_top([stock.draw_card()])
            print(f"{name} draws.")
        if hand.is_empty:
            print(f"{name} wins.")
            return


if __name__ == "__main__":
    play_game(int(sys.argv[1]) if len(sys.argv) > 1 else None)

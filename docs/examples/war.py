"""A complete game of War.

Usage: python war.py [SEED]
"""

import random
import sys

from cardkit import Card, Deck, Pile, ace_high

FACE_DOWN_CARDS_PER_WAR = 3


def play_battle(north: Pile[Card], south: Pile[Card], pot: Pile[Card]) -> Pile[Card]:
    """Play cards into `pot` until one player wins it, and return that player's pile."""
    while north and south:
        north_rank, south_rank = ace_high(north.top), ace_high(south.top)
        pot.put_top([north.draw_card(), south.draw_card()])
        if north_rank != south_rank:
            return north if north_rank > south_rank else south
        for pile in (north, south):
            pot.put_top(pile.draw_cards(min(FACE_DOWN_CARDS_PER_WAR, len(pile))))
    return north or south


def play_game(seed: int | None) -> None:
    """Play battles until one player holds every card."""
    shuffler = random.Random(seed)
    north, south = map(Pile, Deck(shuffled=True, shuffler=shuffler).deal(2, each=26))
    pot = Pile[Card](shuffler=shuffler)
    battle_count = 0
    while north and south:
        winning_pile = play_battle(north, south, pot)
        pot.shuffle()  # If cards were returned in a fixed order, the game could loop forever.
        winning_pile.put_bottom(pot.draw_all())
        battle_count += 1
    winner_name = "North" if north else "South"
    print(f"{winner_name} wins {len(north or south)} cards in {battle_count} battles.")


if __name__ == "__main__":
    play_game(int(sys.argv[1]) if len(sys.argv) > 1 else None)

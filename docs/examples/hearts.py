"""One hand of Hearts, in which South uses Monte Carlo sampling and the others play at random.

Usage: python hearts.py [SEED]
"""

import sys
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from cardkit import Card, Deck, Pile, Suit, ace_high, by_suit, format_cards

SEAT_NAMES = ("North", "East", "South", "West")
SEAT_COUNT = len(SEAT_NAMES)
MONTE_CARLO_SEAT = SEAT_NAMES.index("South")
SAMPLE_COUNT = 20
PASSED_CARD_COUNT = 3
TOTAL_POINTS = 26
TWO_OF_CLUBS = Card("2", "Clubs")
QUEEN_OF_SPADES = Card("Q", "Spades")


def get_points(card: Card) -> int:
    """Return the penalty points for taking `card`."""
    if card == QUEEN_OF_SPADES:
        return 13
    return 1 if card.suit == Suit.HEARTS else 0


@dataclass
class Game:
    """The state of play. `hands` and `points` are indexed by seat, and `seat` plays next."""

    hands: list[Pile[Card]]
    seat: int
    trick: list[Card] = field(default_factory=list)
    taken_cards: list[Card] = field(default_factory=list)
    points: list[int] = field(default_factory=lambda: [0] * SEAT_COUNT)

    @classmethod
    def deal(cls, deck: Deck) -> Self:
        """Deal the whole deck, and pass each player's three highest cards to the left."""
        hands = [
            Pile(sorted(cards, key=ace_high, reverse=True))
            for cards in deck.deal(SEAT_COUNT, each=len(deck) // SEAT_COUNT)
        ]
        passed_cards = [hand.draw_cards(PASSED_CARD_COUNT) for hand in hands]
        for seat, hand in enumerate(hands):
            hand.extend(passed_cards[seat - 1])
            hand.sort(by_suit)
        return cls(hands, next(seat for seat, hand in enumerate(hands) if TWO_OF_CLUBS in hand))

    def list_legal_cards(self) -> list[Card]:
        """Return the cards that `seat` may play. A restriction that no card meets is waived."""
        hand = list(self.hands[self.seat])
        is_first_trick = not self.taken_cards
        if self.trick:
            same_suit_cards = [card for card in hand if card.suit == self.trick[0].suit]
            if is_first_trick:
                return same_suit_cards or [card for card in hand if not get_points(card)] or hand
            return same_suit_cards or hand
        if is_first_trick:
            return [TWO_OF_CLUBS]
        if any(card.suit == Suit.HEARTS for card in self.taken_cards):
            return hand
        return [card for card in hand if card.suit != Suit.HEARTS] or hand

    def play_card(self, card: Card) -> None:
        """Play `card` for `seat`. The winner of a completed trick takes it, and leads the next."""
        self.hands[self.seat].remove(card)
        self.trick.append(card)
        self.seat = (self.seat + 1) % SEAT_COUNT
        if len(self.trick) == SEAT_COUNT:
            led_suit = self.trick[0].suit
            winning_card = max((card for card in self.trick if card.suit == led_suit), key=ace_high)
            self.seat = (self.seat + self.trick.index(winning_card)) % SEAT_COUNT
            self.points[self.seat] += sum(map(get_points, self.trick))
            self.taken_cards += self.trick
            self.trick = []

    def compute_scores(self) -> list[int]:
        """Return the final scores. A player who takes every point gives 26 to each opponent."""
        if TOTAL_POINTS in self.points:
            return [TOTAL_POINTS - points for points in self.points]
        return self.points

    def copy(self) -> Self:
        """Return a copy on which cards can be played without changing this game."""
        hands = [hand.copy() for hand in self.hands]
        return type(self)(hands, self.seat, [*self.trick], [*self.taken_cards], [*self.points])


def choose_by_monte_carlo(game: Game, random: Random) -> Card:
    """Return the legal card with the lowest total score over random deals of the unseen cards.

    For brevity, the samples ignore the cards that were passed, and the suits that a player lacks.
    """
    total_scores = dict.fromkeys(game.list_legal_cards(), 0)
    unseen_cards = Deck()
    unseen_cards.remove_cards([*game.hands[game.seat], *game.trick, *game.taken_cards])
    for _ in range(SAMPLE_COUNT):
        # The copies share one generator, so each is shuffled differently, yet reproducibly.
        deck = unseen_cards.copy(shuffler=random)
        deck.shuffle()
        sampled_hands = [
            hand if seat == game.seat else Pile(deck.draw_cards(len(hand)))
            for seat, hand in enumerate(game.hands)
        ]
        for card in total_scores:
            playout = replace(game, hands=sampled_hands).copy()
            playout.play_card(card)
            while any(playout.hands):
                playout.play_card(random.choice(playout.list_legal_cards()))
            total_scores[card] += playout.compute_scores()[game.seat]
    return min(total_scores, key=lambda card: total_scores[card])


def play_hand(seed: int | None) -> None:
    """Play all 13 tricks, and print the hands, the tricks and the scores."""
    random = Random(seed)
    game = Game.deal(Deck(shuffled=True, shuffler=random))
    for name, hand in zip(SEAT_NAMES, game.hands, strict=True):
        print(f"{name} holds {hand:symbol}")
    while any(game.hands):
        leader_name = SEAT_NAMES[game.seat]
        for _ in range(SEAT_COUNT):
            if game.seat == MONTE_CARLO_SEAT:
                game.play_card(choose_by_monte_carlo(game, random))
            else:
                game.play_card(random.choice(game.list_legal_cards()))
        trick_text = format_cards(game.taken_cards[-SEAT_COUNT:], "symbol")
        print(f"{leader_name} leads {trick_text}; {SEAT_NAMES[game.seat]} takes the trick")
    for name, points, score in zip(SEAT_NAMES, game.points, game.compute_scores(), strict=True):
        print(f"{name}: points taken {points}, score {score}")


if __name__ == "__main__":
    play_hand(int(sys.argv[1]) if len(sys.argv) > 1 else None)

"""Dataclasses, a deck in order of rank, one class for both piles, and a game that shuffles late."""

import random
import sys
from dataclasses import dataclass, field

POINTS = {"A": 1, **{str(n): n for n in range(2, 11)}, "J": 10, "Q": 10, "K": 10}


@dataclass(slots=True)
class Card:
    suit: str
    rank: str
    is_face_up: bool = False

    value = property(lambda card: POINTS[card.rank])

    def flip(self):
        self.is_face_up ^= True

    def __str__(self):
        return f"{self.suit}{self.rank}" if self.is_face_up else "🂠"

    __repr__ = __str__


@dataclass
class Pile:
    cards: list[Card] = field(default_factory=list)

    def __str__(self):
        return str(self.cards)


class Deck(Pile):
    shuffler = random.Random()
    is_empty = property(lambda deck: not deck.cards)

    def __init__(self, shuffled):
        super().__init__()
        self.add_52_cards()
        if shuffled:
            self.shuffle()

    def add_52_cards(self):
        self.cards += [Card(rank=rank, suit=suit) for rank in POINTS for suit in "♧♢♡♤"]

    def shuffle(self):
        Deck.shuffler.shuffle(self.cards)

    def deal_card(self):
        top, *self.cards = self.cards
        return top


class Hand(Pile):
    def add(self, card):
        self.cards += [card]

    def reveal_cards(self):
        for card in self.cards:
            card.is_face_up = True

    def contains_rank(self, rank):
        return rank in {card.rank for card in self.cards}

    def determine_value(self):
        total = sum(card.value for card in self.cards)
        return total + 10 * (total <= 11 and self.contains_rank("A"))

    def busted(self):
        return self.determine_value() > 21


@dataclass
class BlackjackGame:
    deck: Deck = field(default_factory=lambda: Deck(shuffled=False))
    player_hand: Hand = field(default_factory=Hand)
    house_hand: Hand = field(default_factory=Hand)

    def __str__(self):
        return f"Player: {self.player_hand}, House: {self.house_hand}"

    def deal_card_to(self, hand, face_up):
        hand.add(self.deck.deal_card())
        hand.cards[-1].is_face_up = face_up

    def deal(self):
        self.deck.shuffle()
        for count, hand in enumerate([self.player_hand, self.house_hand] * 2):
            self.deal_card_to(hand, count < 3)

    def player_turn(self):
        while not self.player_hand.busted():
            print("(H)it or (S)tand?", end=" ", flush=True)
            if sys.stdin.readline().strip() in "Ss":
                return
            self.deal_card_to(self.player_hand, True)
            print(self)

    def house_turn(self):
        self.house_hand.reveal_cards()
        print(self)
        while not self.player_hand.busted() and self.house_hand.determine_value() < 17:
            self.deal_card_to(self.house_hand, True)
            print(self)

    def determine_outcome(self):
        player, house = self.player_hand.determine_value(), self.house_hand.determine_value()
        result = (player > house) - (player < house)
        if max(player, house) > 21:
            print("Your hand's a bust..." if player > 21 else "The house's hand's a bust!")
            result = -1 if player > 21 else 1
        print(["Tie!", "Congrats, you won!", "Aww, the house won."][result])
        return result

    def play_game(self):
        self.deal()
        print(self)
        self.player_turn()
        self.house_turn()
        self.determine_outcome()

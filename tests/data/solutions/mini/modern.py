"""`__repr__` for `__str__`, an `IntEnum` outcome, a deque, recursion, and a cleared screen."""

import os
import random
from collections import deque
from enum import IntEnum
from itertools import product

RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]


class Outcome(IntEnum):
    LOSS = -1
    TIE = 0
    WIN = 1


class BlackjackGame:
    def __init__(self) -> None:
        self.player_hand, self.house_hand = Hand(), Hand()
        self.deck = Deck(shuffled=True)

    def __repr__(self) -> str:
        return f"Player: {self.player_hand!r}, House: {self.house_hand!r}"

    def deal_card_to(self, hand: Hand, face_up: bool = True) -> None:
        hand.add(card := self.deck.deal_card())
        if face_up:
            card.flip()

    def deal(self) -> None:
        for hand in (self.player_hand, self.house_hand, self.player_hand):
            self.deal_card_to(hand)
        self.deal_card_to(self.house_hand, face_up=False)

    def player_turn(self) -> None:
        if self.player_hand.busted():
            return
        match input("(H)it or (S)tand? ").strip().upper():
            case "S":
                return
            case "H":
                self.deal_card_to(self.player_hand)
                print(self)
            case _:
                print("Please type H or S.")
        self.player_turn()

    def house_turn(self) -> None:
        if self.house_hand.determine_value() <= 16:
            self.deal_card_to(self.house_hand)
            print(self)
            self.house_turn()

    def determine_outcome(self) -> Outcome:
        match self.player_hand.determine_value(), self.house_hand.determine_value():
            case player, _ if player > 21:
                outcome, text = Outcome.LOSS, "Your hand's a bust...\nAww, the house won."
            case _, house if house > 21:
                outcome, text = Outcome.WIN, "The house's hand's a bust!\nCongrats, you won!"
            case player, house if player > house:
                outcome, text = Outcome.WIN, "Congrats, you won!"
            case player, house if player < house:
                outcome, text = Outcome.LOSS, "Aww, the house won."
            case _:
                outcome, text = Outcome.TIE, "Tie!"
        print(text)
        return outcome

    def play_game(self) -> Outcome:
        os.system("cls" if os.name == "nt" else "clear")
        self.deal()
        print(self)
        self.player_turn()
        self.house_hand.reveal_cards()
        print(self)
        if not self.player_hand.busted():
            self.house_turn()
        return self.determine_outcome()


class Hand:
    def __init__(self) -> None:
        self.cards: list[Card] = []

    def add(self, card: Card) -> None:
        self.cards.append(card)

    def reveal_cards(self) -> None:
        for card in filter(lambda card: not card.is_face_up, self.cards):
            card.flip()

    def contains_rank(self, rank: str) -> bool:
        return rank in [card.rank for card in self.cards]

    def determine_value(self) -> int:
        totals = {0}
        for card in self.cards:
            values = (1, 11) if card.rank == "A" else (card.value,)
            totals = {total + value for total, value in product(totals, values)}
        return max((total for total in totals if total <= 21), default=min(totals))

    def busted(self) -> bool:
        return self.determine_value() > 21

    def __repr__(self) -> str:
        return repr(self.cards)


class Deck:
    shuffler = random.Random()

    def __init__(self, shuffled: bool) -> None:
        self.cards: deque[Card] = deque()
        self.add_52_cards()
        if shuffled:
            self.shuffle()

    def add_52_cards(self) -> None:
        self.cards.extend(Card(suit, rank) for suit, rank in product("♤♡♢♧", RANKS))

    def shuffle(self) -> None:
        Deck.shuffler.shuffle(self.cards)

    def deal_card(self) -> Card:
        return self.cards.popleft()

    @property
    def is_empty(self) -> bool:
        return not self.cards

    def __repr__(self) -> str:
        return repr(list(self.cards))


class Card:
    def __init__(self, suit: str, rank: str) -> None:
        self.suit, self.rank, self.is_face_up = suit, rank, False
        self.value = min(RANKS.index(rank) + 1, 10)

    def flip(self) -> None:
        self.is_face_up = not self.is_face_up

    def __repr__(self) -> str:
        return f"{self.suit}{self.rank}" if self.is_face_up else "🂠"


if __name__ == "__main__":
    BlackjackGame().play_game()

"""The starter, filled in as a first-year student would."""

import random


class Card:
    def __init__(self, suit, rank):
        self.suit = suit
        self.rank = rank
        self.is_face_up = False

    @property
    def value(self):
        if self.rank == "A":
            return 1
        if self.rank in ("J", "Q", "K"):
            return 10
        return int(self.rank)

    def flip(self):
        self.is_face_up = not self.is_face_up

    def __str__(self):
        if self.is_face_up:
            return self.suit + self.rank
        return "🂠"


class Deck:
    shuffler = random.Random()

    def __init__(self, shuffled):
        self.cards = []
        self.add_52_cards()
        if shuffled:
            self.shuffle()

    def add_52_cards(self):
        for suit in "♤♡♢♧":
            for rank in ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]:
                self.cards.append(Card(suit, rank))

    def shuffle(self):
        Deck.shuffler.shuffle(self.cards)

    def deal_card(self):
        return self.cards.pop(0)

    @property
    def is_empty(self):
        return len(self.cards) == 0

    def __str__(self):
        return "[" + ", ".join(map(str, self.cards)) + "]"


class Hand:
    def __init__(self):
        self.cards = []

    def add(self, card):
        self.cards.append(card)

    def reveal_cards(self):
        for card in self.cards:
            if not card.is_face_up:
                card.flip()

    def contains_rank(self, rank):
        return any(card.rank == rank for card in self.cards)

    def determine_value(self):
        total = sum(card.value for card in self.cards)
        if self.contains_rank("A") and total + 10 <= 21:
            return total + 10
        return total

    def busted(self):
        return self.determine_value() > 21

    def __str__(self):
        return "[" + ", ".join(str(card) for card in self.cards) + "]"


class BlackjackGame:
    def __init__(self):
        self.deck = Deck(True)
        self.player_hand = Hand()
        self.house_hand = Hand()

    def __str__(self):
        return f"Player: {self.player_hand}, House: {self.house_hand}"

    def deal_card_to(self, hand, face_up):
        card = self.deck.deal_card()
        if face_up:
            card.flip()
        hand.add(card)

    def deal(self):
        self.deal_card_to(self.player_hand, True)
        self.deal_card_to(self.house_hand, True)
        self.deal_card_to(self.player_hand, True)
        self.deal_card_to(self.house_hand, False)

    def player_turn(self):
        while not self.player_hand.busted():
            answer = input("(H)it or (S)tand? ").lower()
            if answer == "s":
                break
            if answer == "h":
                self.deal_card_to(self.player_hand, True)
                print(self)

    def house_turn(self):
        while self.house_hand.determine_value() < 17:
            self.deal_card_to(self.house_hand, True)
            print(self)

    def determine_outcome(self):
        player = self.player_hand.determine_value()
        house = self.house_hand.determine_value()
        if player > 21:
            print("Your hand's a bust...\nAww, the house won.")
            return -1
        if house > 21:
            print("The house's hand's a bust!\nCongrats, you won!")
            return 1
        if player == house:
            print("Tie!")
            return 0
        if player > house:
            print("Congrats, you won!")
            return 1
        print("Aww, the house won.")
        return -1

    def play_game(self):
        self.deal()
        print(self)
        self.player_turn()
        self.house_hand.reveal_cards()
        print(self)
        if not self.player_hand.busted():
            self.house_turn()
        self.determine_outcome()


if __name__ == "__main__":
    BlackjackGame().play_game()

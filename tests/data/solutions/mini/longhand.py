"""Index loops, running totals, letters, and turns that print the state before each step."""

import random
import time


class Card:
    def __init__(self, suit, rank):
        self.suit = suit
        self.rank = rank
        self.flip_count = 0

    @property
    def is_face_up(self):
        return self.flip_count % 2 == 1

    @property
    def value(self):
        try:
            return int(self.rank)
        except ValueError:
            return 1 if self.rank == "A" else 10

    def flip(self):
        self.flip_count = self.flip_count + 1

    def __str__(self):
        return self.suit + self.rank if self.is_face_up else "?"


def format_cards(cards):
    text = "["
    for index in range(len(cards)):
        if index > 0:
            text = text + ", "
        text = text + str(cards[index])
    return text + "]"


class Deck:
    shuffler = random.Random()

    def __init__(self, should_shuffle):
        self.suits = ["C", "D", "H", "S"]
        self.cards = []
        self.add_52_cards()
        if should_shuffle:
            self.shuffle()

    def add_52_cards(self):
        names = {1: "A", 11: "J", 12: "Q", 13: "K"}
        for index in range(52):
            number = index // 4 + 1
            self.cards.insert(0, Card(self.suits[index % 4], names.get(number, str(number))))

    def shuffle(self):
        Deck.shuffler.shuffle(self.cards)

    def deal_card(self):
        card = self.cards[0]
        self.cards = self.cards[1:]
        return card

    @property
    def is_empty(self):
        return self.cards == []

    def __str__(self):
        return format_cards(self.cards)


class Hand:
    def __init__(self):
        self.cards = []
        self.total = 0
        self.ranks = set()

    def add(self, card):
        self.cards.append(card)
        self.ranks.add(card.rank)
        self.total += card.value

    def reveal_cards(self):
        for index in range(len(self.cards)):
            if not self.cards[index].is_face_up:
                self.cards[index].flip()

    def contains_rank(self, rank):
        return rank in self.ranks

    def determine_value(self):
        if self.total < 12 and self.contains_rank("A"):
            return self.total + 10
        return self.total

    def busted(self):
        return self.total >= 22

    def __str__(self):
        return format_cards(self.cards)


class BlackjackGame:
    def __init__(self):
        self.deck = Deck(False)
        self.deck.shuffle()
        self.player_hand = Hand()
        self.house_hand = Hand()

    def __str__(self):
        return "Player: " + str(self.player_hand) + ", House: " + str(self.house_hand)

    def deal_card_to(self, hand, face_up):
        card = self.deck.deal_card()
        hand.add(card)
        if face_up:
            card.flip()

    def deal(self):
        for index in range(4):
            self.deal_card_to(self.house_hand if index % 2 else self.player_hand, index != 3)

    def player_turn(self):
        is_done = False
        while not is_done:
            print(self)
            if input("(H)it or (S)tand? ") in ["h", "H"]:
                self.deal_card_to(self.player_hand, True)
                is_done = self.player_hand.busted()
            else:
                is_done = True

    def house_turn(self):
        while self.house_hand.determine_value() < 17:
            print(self)
            time.sleep(1)
            self.deal_card_to(self.house_hand, True)

    def determine_outcome(self):
        difference = self.player_hand.determine_value() - self.house_hand.determine_value()
        if self.player_hand.busted():
            print("Your hand's a bust...")
            difference = -1
        elif self.house_hand.busted():
            print("The house's hand's a bust!")
            difference = 1
        if difference == 0:
            print("Tie!")
            return 0
        print("Congrats, you won!" if difference > 0 else "Aww, the house won.")
        return difference // abs(difference)

    def play_game(self):
        print("\033[2J\033[H")
        self.deal()
        self.player_turn()
        if self.player_hand.busted():
            print(self)
        self.house_hand.reveal_cards()
        if not self.player_hand.busted():
            self.house_turn()
        print(self)
        print()
        self.determine_outcome()


def main():
    game = BlackjackGame()
    game.play_game()


if __name__ == "__main__":
    main()

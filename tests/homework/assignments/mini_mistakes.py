"""A wrong program for each rule of the mini project, as edits of the plain solution."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    """`edits` alternates old and new text. `message` is part of the first failed test's output."""

    edits: list[str]
    message: str
    failed_tests: list[str]


def make_mistake(old, new, message, *failed_tests):
    return Mistake([old, new], message, list(failed_tests))


HOUSE_CONDITION = "self.house_hand.determine_value() < 17"
PLAYER_LOOP = "while not self.player_hand.busted():"
FIRST_COMPARISON = "        if house > 21:"
GAME_CONSTRUCTOR = """\
    def __init__(self):
        self.deck = Deck(True)
        self.player_hand = Hand()
        self.house_hand = Hand()
"""
CACHED_PROPERTY = "@__import__('functools').cached_property"

CARD_MISTAKES = {
    "rank before suit": Mistake(
        ["self, suit, rank", "self, rank, suit", "Card(suit, rank)", "Card(rank, suit)"],
        "the suit comes before the rank",
        ["Card.__init__"],
    ),
    "constant suit": make_mistake(
        "self.suit = suit",
        "self.suit = '♤'",
        "expected '♡', got '♤'",
        "Card.suit",
        "Card.__str__ (face up)",
    ),
    "integer rank": Mistake(
        [
            *["self.rank = rank", "self.rank = int(rank) if rank.isdigit() else rank"],
            *["+ self.rank", "+ str(self.rank)"],
        ],
        "expected '2', got 2",
        ["Card.rank"],
    ),
    "card starts face up": make_mistake(
        "is_face_up = False",
        "is_face_up = True",
        "expected False, got True",
        "Card.is_face_up",
        "Card.__str__ (face down)",
    ),
    "face_up for is_face_up": Mistake(
        [
            *["self.is_face_up = False", "self.face_up = False"],
            *["self.is_face_up = not self.is_face_up", "self.face_up = not self.face_up"],
            *["if self.is_face_up", "if self.face_up"],
            *["card.is_face_up", "card.face_up"],
        ],
        "if self.face_up is meant to be that field, rename it",
        ["Card.is_face_up"],
    ),
    "ace worth 11": make_mistake(
        '"A":\n            return 1',
        '"A":\n            return 11',
        "Card('♤', 'A'): expected 1, got 11",
        "Card.value",
    ),
    "value without @property": Mistake(
        ["    @property\n    def value", "    def value", "card.value", "card.value()"],
        "put @property",
        ["Card.value"],
    ),
    "flip only turns up": make_mistake(
        "= not self.is_face_up",
        "= True",
        "two flips, and then is_face_up: expected False, got True",
        "Card.flip",
    ),
    "flip without self": make_mistake(
        "def flip(self)",
        "def flip()",
        "Card.flip must have the parameters (self), but has ()",
        "Card.flip",
    ),
    "rank shown before suit": make_mistake(
        "self.suit + self.rank",
        "self.rank + self.suit",
        "expected '♤2', got '2♤'",
        "Card.__str__ (face up)",
    ),
    "wrong card back": make_mistake(
        '"🂠"', '"X"', "expected '🂠', got 'X'", "Card.__str__ (face down)"
    ),
}
DECK_MISTAKES = {
    "no tens": make_mistake(
        '"10", ', "", "missing: ♤10 face down", "Deck.add_52_cards", "Deck.__init__"
    ),
    "add_52_cards discards cards": make_mistake(
        "        for suit in",
        "        self.cards = []\n        for suit in",
        "expected 104 cards, got 52",
        "Deck.add_52_cards",
    ),
    "decks share Card objects": Mistake(
        [
            *["class Deck:", "CARDS = {}\nclass Deck:"],
            *[
                "append(Card(suit, rank))",
                "append(CARDS.setdefault(suit + rank, Card(suit, rank)))",
            ],
        ],
        "the same Card object twice",
        ["Deck.add_52_cards", "Deck.__init__"],
    ),
    "deck always shuffled": make_mistake(
        "if shuffled:", "if True:", "different orders", "Deck.__init__"
    ),
    "no shuffled parameter": Mistake(
        ["self, shuffled", "self", "if shuffled:", "if True:", "Deck(True)", "Deck()"],
        "Deck.__init__ must have the parameters (self, shuffled), but has (self).",
        ["Deck.__init__", "Deck.__init__ (shuffled)"],
    ),
    "deck's list never created": make_mistake(
        "self.cards = []\n        self.add_52",
        "self.add_52",
        "give self.cards its first value in __init__",
        "Deck.__init__",
        "Deck.__init__ (shuffled)",
    ),
    "shuffle ignores shuffler": make_mistake(
        "Deck.shuffler.shuffle",
        "random.shuffle",
        "def shuffle(self):\nHint: restore the starter's line",
        "Deck.__init__ (shuffled)",
    ),
    "dealt card stays": make_mistake(
        "self.cards.pop(0)", "self.cards[0]", "still in the deck", "Deck.deal_card"
    ),
    "deals from the bottom": make_mistake(
        "pop(0)", "pop()", "expected '♤A face down', got '♧K face down'", "Deck.deal_card"
    ),
    "empty with one card": make_mistake(
        "len(self.cards) == 0", "len(self.cards) <= 1", "1 left in the deck", "Deck.is_empty"
    ),
    "cached is_empty": make_mistake(
        "@property\n    def is_empty",
        f"{CACHED_PROPERTY}\n    def is_empty",
        "0 left in the deck: expected True, got False",
        "Deck.is_empty",
    ),
    "str of the list": make_mistake(
        '"[" + ", ".join(map(str, self.cards)) + "]"',
        "str(self.cards)",
        "expected '[♧J, 🂠, ♧K]'",
        "Deck.__str__",
    ),
}
HAND_MISTAKES = {
    "hands share a list": make_mistake(
        "(self):\n        self.cards = []\n\n    def add(",
        "(self, cards=[]):\n        self.cards = cards\n\n    def add(",
        "share one list",
        "Hand.__init__",
    ),
    "adds at the front": make_mistake(
        "self.cards.append(card)",
        "self.cards.insert(0, card)",
        "the hand [♤7, ♧10 face down]",
        "Hand.add",
    ),
    "reveal flips every card": make_mistake(
        "if not card.is_face_up:",
        "if True:",
        "expected ['♤7'], got ['♤7 face down']",
        "Hand.reveal_cards",
    ),
    "contains a missing rank": make_mistake(
        "card.rank == rank",
        "card.rank == rank or rank == '2'",
        "and the rank '2': expected False",
        "Hand.contains_rank",
    ),
    "face-down cards not counted": make_mistake(
        "value for card in self.cards",
        "value for card in self.cards if card.is_face_up",
        "the hand [♤2, ♡2 face down]: expected 4, got 2",
        "Hand.determine_value",
        "Hand.determine_value (aces)",
        "Hand.busted",
    ),
    "soft 21 counted as 11": make_mistake(
        "total + 10 <= 21", "total + 10 < 21", "expected 21, got 11", "Hand.determine_value (aces)"
    ),
    "bust at 21": make_mistake(
        "self.determine_value() > 21",
        "self.determine_value() >= 21",
        "expected False, got True",
        "Hand.busted",
    ),
    "busted as a property": Mistake(
        [
            *["    def busted", "    @property\n    def busted"],
            *["busted():\n            answer", "busted:\n            answer"],
            *["busted():\n            self.house", "busted:\n            self.house"],
        ],
        "Hand.busted must be a method. Remove its @property.",
        ["Hand.busted"],
    ),
    "no space after commas": make_mistake(
        '", ".join(str(card)',
        '",".join(str(card)',
        "expected '[♤7, 🂠]', got '[♤7,🂠]'",
        "Hand.__str__",
    ),
}
GAME_MISTAKES = {
    "never shuffles": make_mistake(
        "Deck(True)", "Deck(False)", "in the same order", "__init__ (shuffled)"
    ),
    "two packs": make_mistake(
        "Deck(True)",
        "Deck(True); self.deck.add_52_cards()",
        "expected 52 cards, got 104",
        "__init__",
    ),
    "hands as class attributes": make_mistake(
        GAME_CONSTRUCTOR,
        "    player_hand, house_hand = Hand(), Hand()\n"
        "    def __init__(self):\n        self.deck = Deck(True)\n",
        "the two games share one player_hand",
        "__init__",
    ),
    "constructor deals": Mistake(
        ["        self.deal()\n", "", GAME_CONSTRUCTOR, f"{GAME_CONSTRUCTOR}        self.deal()\n"],
        "expected player_hand to be empty, but it has 2 cards",
        ["__init__"],
    ),
    "str shows the hole card": make_mistake(
        "House: {self.house_hand}",
        "House: [{', '.join(card.suit + card.rank for card in self.house_hand.cards)}]",
        "House: [♧10, 🂠]', got",
        "__str__ (cards)",
        "__str__",
    ),
    "face_up ignored": make_mistake(
        "if face_up:",
        "if True:",
        "one call of deal_card_to(player_hand, False): "
        "expected player_hand to gain [♤7 face down], got [♤7]",
        "deal_card_to",
    ),
    "hole card dealt face up": make_mistake(
        "house_hand, False",
        "house_hand, True",
        "expected house_hand to gain [♡Q, ♧4 face down]",
        "deal",
    ),
    "house dealt first": make_mistake(
        "deal(self):\n        self.deal_card_to(self.player_hand, True)\n"
        "        self.deal_card_to(self.house_hand, True)",
        "deal(self):\n        self.deal_card_to(self.house_hand, True)\n"
        "        self.deal_card_to(self.player_hand, True)",
        "expected player_hand to gain [♢A, ♡10], got [♡Q, ♡10]",
        "deal",
    ),
    "only capitals accepted": make_mistake(
        ".lower()",
        ".swapcase()",
        "typing s: it asked again",
        "player_turn",
        "player_turn (bust)",
        "player_turn (state)",
    ),
    "capitals rejected": make_mistake(
        ".lower()", "", "typing H then H then S", "player_turn (capitals)"
    ),
    "player asked only three times": make_mistake(
        PLAYER_LOOP,
        "for _ in range(3):\n            if self.player_hand.busted(): break",
        "it stopped asking too soon, after 3 of those answers",
        "player_turn",
        "player_turn (bust)",
        "player_turn (state)",
    ),
    "player not asked at 21": make_mistake(
        PLAYER_LOOP,
        "while self.player_hand.determine_value() < 21:",
        "the player's [♤A, ♤K]",
        "player_turn",
        "player_turn (bust)",
        "player_turn (state)",
    ),
    "player asked after a bust": make_mistake(
        PLAYER_LOOP, "while True:", "it asked again", "player_turn (bust)"
    ),
    "nothing printed after a hit": make_mistake(
        "True)\n                print(self)",
        "True)",
        "it did not print this state when it should have: Player: [♤5, ♤4, ♤8]",
        "player_turn (state)",
    ),
    "house stands on 16": make_mistake(
        "< 17",
        "< 16",
        "to gain [♤4], got []",
        "house_turn (16)",
        "house_turn (soft 17)",
        "house_turn (state)",
    ),
    "house stops at five cards": make_mistake(
        HOUSE_CONDITION,
        f"{HOUSE_CONDITION} and len(self.house_hand.cards) < 5",
        "to gain [♤4, ♡2, ♡4, ♤6], got [♤4, ♡2, ♡4]",
        "house_turn (16)",
        "house_turn (17)",
        "house_turn (state)",
    ),
    "house stops when ahead": make_mistake(
        "< 17",
        "< min(17, self.player_hand.determine_value() + 1)",
        "the player's [♤K, ♤2], the house's [♤10, ♤6]",
        "house_turn (16)",
        "house_turn (17)",
        "house_turn (soft 17)",
        "house_turn (state)",
    ),
    "house hits 17": make_mistake(
        "< 17", "<= 17", "to gain [], got [", "house_turn (17)", "house_turn (soft 17)"
    ),
    "house hits soft 17": make_mistake(
        HOUSE_CONDITION,
        f"{HOUSE_CONDITION} + self.house_hand.contains_rank('A')",
        "the house's [♤A, ♤6]",
        "house_turn (soft 17)",
    ),
    "nothing printed after the house draws": make_mistake(
        "house_hand, True)\n            print(self)",
        "house_hand, True)",
        "it did not print this state",
        "house_turn (state)",
    ),
    "player wins when both are bust": make_mistake(
        "if player > 21:",
        "if player > 21 >= house:",
        "the house's [♤10, ♤6, ♡6]: expected -1, got 1",
        "determine_outcome (player bust)",
    ),
    "house's bust not announced": make_mistake(
        "The house's hand's a bust!\\n",
        "",
        "got ['Congrats, you won!']",
        "determine_outcome (house bust)",
        "determine_outcome (messages)",
    ),
    "tie returns nothing": make_mistake(
        "return 0", "return", "is a return missing?", "determine_outcome (tie)"
    ),
    "house's natural beats a drawn 21": make_mistake(
        "if player == house:",
        "if player == house and not (house == 21 and len(self.house_hand.cards) == 2"
        " < len(self.player_hand.cards)):",
        "expected 0, got -1",
        "determine_outcome (tie)",
    ),
    "player's natural always wins": make_mistake(
        FIRST_COMPARISON,
        "        if player == 21 and len(self.player_hand.cards) == 2: player += 1\n"
        + FIRST_COMPARISON,
        "expected 0, got 1",
        "determine_outcome (tie)",
    ),
    "five cards win": make_mistake(
        FIRST_COMPARISON,
        f"        if len(self.player_hand.cards) >= 5: player = 99\n{FIRST_COMPARISON}",
        "expected 0, got 1",
        "determine_outcome (tie)",
        "determine_outcome (loss)",
    ),
    "win returns True": make_mistake(
        'you won!")\n            return 1\n        print',
        'you won!")\n            return True\n        print',
        "expected 1, got True",
        "determine_outcome (win)",
    ),
    "loss announced as a win": make_mistake(
        'print("Aww, the house won.")',
        'print("Congrats, you won!")',
        "expected it to print ['Aww, the house won.']",
        "determine_outcome (loss)",
        "determine_outcome (messages)",
    ),
    "loss announced as a win, in other words": make_mistake(
        'print("Aww, the house won.")',
        'print("You win!")',
        "got ['You win!']",
        "determine_outcome (loss)",
        "determine_outcome (messages)",
    ),
    "loss announced as a win, in similar words": make_mistake(
        'print("Aww, the house won.")',
        'print("Aww, the house lost.")',
        "got ['Aww, the house lost.']",
        "determine_outcome (loss)",
        "determine_outcome (messages)",
    ),
    "two winners announced": make_mistake(
        'print("Aww, the house won.")',
        'print("You win! You lose!")',
        "got ['You win! You lose!']",
        "determine_outcome (loss)",
        "determine_outcome (messages)",
    ),
    "one message for a tie and a loss": Mistake(
        ['"Tie!"', '"Game over"', '"Aww, the house won."', '"Game over"'],
        "got ['Game over']",
        ["determine_outcome (tie)", "determine_outcome (loss)", "determine_outcome (messages)"],
    ),
    "outcome never announced": make_mistake(
        "        self.determine_outcome()\n",
        "",
        "it never printed the outcome",
        "play_game",
        "play_game (sample runs)",
    ),
    "second round offered": make_mistake(
        "        self.determine_outcome()\n",
        "        self.determine_outcome()\n        while True: input('Again? ')\n",
        "it asked again",
        "play_game",
        "play_game (sample runs)",
    ),
    "hole card revealed early": make_mistake(
        "        self.player_turn()\n",
        "        self.house_hand.reveal_cards()\n        self.player_turn()\n",
        "before the player's turn was over",
        "play_game (hole card)",
        "play_game (sample runs)",
    ),
    "hole card never revealed": make_mistake(
        "        self.house_hand.reveal_cards()\n",
        "",
        "it never showed the house's second card",
        "play_game (hole card)",
        "play_game (state)",
        "play_game (sample runs)",
    ),
    "house draws after a bust": make_mistake(
        "if not self.player_hand.busted():",
        "if True:",
        "expected house_hand to end as [♤10, ♤4], got [♤10, ♤4, ",
        "play_game (player bust)",
        "play_game (sample runs)",
    ),
    "deal never shown": make_mistake(
        "self.deal()\n        print(self)",
        "self.deal()",
        "Player: [♤K, ♤9], House: [♤10, 🂠]",
        "play_game (state)",
        "play_game (sample runs)",
    ),
}
MISTAKES_BY_CLASS = (CARD_MISTAKES, DECK_MISTAKES, HAND_MISTAKES, GAME_MISTAKES)
RULE_MISTAKES = CARD_MISTAKES | DECK_MISTAKES | HAND_MISTAKES | GAME_MISTAKES

TYPOS = {
    "prompt": make_mistake(
        "(S)tand? ",
        "(S)tand?",
        "line 2 differs\nExpected: (H)it or (S)tand? s\nGot:      (H)it or (S)tand?s",
        "play_game (sample runs)",
    ),
    "state": make_mistake("}, House", "} House", "House: [♧10, 🂠]', got", "__str__"),
    "misspelled message": make_mistake(
        "Tie!", "Tie.", "got ['Tie.']", "determine_outcome (messages)"
    ),
    "reworded verdicts": Mistake(
        ['"Tie!"', '"Empate"', '"Aww, the house won."', '"Sorry, you have lost."'],
        "got ['",
        ["determine_outcome (messages)"],
    ),
    "reworded message": make_mistake(
        "house's hand's a bust",
        "house is bust",
        "got ['The house is bust!'",
        "determine_outcome (messages)",
    ),
}

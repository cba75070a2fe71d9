"""HW8: correct submissions get 100, and each mistake fails only its own tests."""

import pytest

from cardkit import homework
from tests.homework.helpers import (
    CARD_ONLY,
    CARD_TESTS,
    DECK_TESTS,
    HAND_TESTS,
    HW8_SOLUTION,
    HW8_SOLUTIONS,
    NO_HAND,
    edit_source,
    find_line_number,
    get_failures,
    grade_source,
    write_files,
)


@pytest.mark.parametrize("style", ["plain", "compact", "longhand"])
@pytest.mark.usefixtures("real_startup")
def test_correct_submission_gets_100(tmp_path, style):
    marks = grade_source(tmp_path, (HW8_SOLUTIONS / f"{style}.py").read_bytes())
    assert get_failures(marks) == {}
    assert (marks.score, marks.max_score) == (100, 100)
    assert [
        test.name.replace(" ", "") for test in marks.tests
    ] == f"{CARD_TESTS} {HAND_TESTS} {DECK_TESTS}".split()


def get_solution_section(start_text, end_text):
    return HW8_SOLUTION[HW8_SOLUTION.index(start_text) : HW8_SOLUTION.index(end_text)]


SOFT_SCORE = "self.hard_score + 10 * any(card.is_ace for card in self.cards)"
PACK_EXPRESSION = "[Card(value, suit) for value in VALUES for suit in SUITS]"
SHUFFLE = "random.shuffle(self.cards)"
STUB = "raise NotImplementedError"
IMPORT_CARDKIT_EDITS = ["import random", "import random, cardkit"]
HAND_CONSTRUCTOR = "    def __init__(self) -> None:\n        self.cards = []\n"
STORED_COUNT_EDITS = [
    *["self.reset_deck()", "self.left = 52; self.reset_deck()"],
    *["return self.cards.pop", "self.left -= 1; return self.cards.pop"],
]
SCORE_TESTS = "Hand.hard_score Hand.soft_score Hand.score Hand.is_bust"

# The failed tests, part of the first explanation, and the edits that introduce the mistake.
MISTAKES = {
    "ace worth 11": (
        "Card.blackjack_score",
        "With Card('A', 'Spades'): expected 1, got 11",
        ["return 1\n", "return 11\n"],
    ),
    "assigning to a property": (
        CARD_TESTS,
        "self._suit, and have the property return that",
        ["self._suit = suit", "self.suit = suit"],
    ),
    "a suit that is the value": (
        "Card.suit Card.__eq__ Card.__str__",
        "expected 'Spades', got '2'",
        ["self._suit = suit", "self._suit = value"],
    ),
    "a field in place of a property": (
        "Card.suit",
        "Assigning self.suit in __init__ is not enough",
        ["self._suit = suit", "self._suit = self.suit = suit", "def suit(", "def other("],
    ),
    "a property that returns itself": (
        "Card.suit",
        "calls itself without end",
        ["return self._suit", "return self.suit"],
    ),
    "the suit before the value": (
        "Card.__init__",
        "the value comes before the suit",
        ["value: str, suit: str", "suit, value", "Card(value, suit) for", "Card(suit, value) for"],
    ),
    "the suit before the value, under other names": (
        "Card.suit Card.value Card.blackjack_score Card.is_ace Card.__str__",
        "does __init__ take its parameters in the starter's order",
        [
            *["value: str, suit: str) -> None:", "s, v):\n        value, suit = v, s"],
            *["Card(value, suit) for", "Card(suit, value) for"],
        ],
    ),
    "a wrong suit, and a hand that reads the card's own fields": (
        "Card.suit",
        "expected 'Spades', got 'spades'",
        [
            *["return self._suit", "return self._suit.lower()"],
            *["any(card.is_ace", "any(card._value == 'A'"],
        ],
    ),
    "wrong points, and a hand that reads them and a field": (
        "Card.blackjack_score",
        "expected 10, got 11",
        ["return 10\n", "return 11\n", "any(card.is_ace", "any(card._value == 'A'"],
    ),
    "a getter that is a method, and a hand that calls it": (
        "Card.is_ace",
        "put @property",
        ["    @property\n    def is_ace", "    def is_ace", "card.is_ace", "card.is_ace()"],
    ),
    "a constructor that exits the process": (
        CARD_TESTS,
        "ended abruptly",
        ["self._value = value", "__import__('os')._exit(0)"],
    ),
    "a list shared between decks": (
        "Deck.__init__",
        "share their cards",
        [
            "self.reset_deck()",
            "self.reset_deck()\n    cards = []",
            f"self.cards = {PACK_EXPRESSION}",
            f"self.cards[:] = {PACK_EXPRESSION}",
        ],
    ),
    "a deck with no list that cannot draw": (
        DECK_TESTS,
        "could not tell which field holds the cards",
        [
            f"self.cards = {PACK_EXPRESSION}",
            f"self.left = dict(enumerate({PACK_EXPRESSION}))",
            "if not self.cards:",
            f"{STUB}\n        if 0:",
        ],
    ),
    "value with no @property": (
        "Card.value",
        "got a method\nIn hw8.py, line 21: def value(self) -> str:\nHint: put @property",
        ["    @property\n    def value", "    def value"],
    ),
    "is_ace with no return for others": (
        "Card.is_ace",
        "is a return missing?",
        ['return self._value == "A"', 'if self._value == "A": return True'],
    ),
    "strings compared with is": (
        "Card.__eq__",
        "Card('2', 'Spades') == Card('2', 'Spades'): expected True, got False",
        ["self._suit == other", "self._suit is other"],
    ),
    "a value compared with is": (
        "Card.is_ace",
        'line 35: return self._value is "A"\nHint: compare strings with ==',
        ['return self._value == "A"', 'return self._value is "A"'],
    ),
    "equality that assumes a card": (
        "Card.__eq__",
        "Hint: other may not be a card",
        ["not isinstance(other, Card)", "False"],
    ),
    "Java's equals and toString": (
        "Card.__eq__ Card.__str__",
        "Your equals should be named __eq__.",
        [
            "def __eq__",
            "def equals",
            '__str__(self) -> str:\n        return f"{s',
            'toString(s): f"{s',
        ],
    ),
    "printing in place of returning": (
        "Card.__str__",
        "Printing a value does not return it",
        ['return f"{self._value} of {self._suit}"', "print(self._value)"],
    ),
    "points delegated to cardkit": (
        "Card.blackjack_score",
        "calls cardkit's own class",
        [
            *IMPORT_CARDKIT_EDITS,
            "int(self._value)",
            "cardkit.Card(self._value, 's').blackjack_score",
        ],
    ),
    "cardkit's Card": (
        CARD_TESTS,
        "Card is cardkit's own class",
        [get_solution_section("class Card", "class Hand"), "from cardkit import Card\n"],
    ),
    "no Card": (
        CARD_TESTS,
        "There is no class Card",
        [get_solution_section("class Card", "class Hand"), ""],
    ),
    "a misnamed Hand": (
        HAND_TESTS,
        "Rename your class MyHand to Hand",
        ["class Hand", "class MyHand"],
    ),
    "no interface": ("Hand.__init__", "class Hand(HW8Hand):", ["Hand(HW8Hand)", "Hand"]),
    "a list shared between hands": (
        "Hand.__init__",
        "the two share one list",
        [HAND_CONSTRUCTOR, "    def __init__(self, cards=[]):\n        self.cards = cards\n"],
    ),
    "cards added at the front": (
        "Hand.add_card",
        "the hand [2 of Spades, 2 of Hearts]",
        ["append(card)", "insert(0, card)"],
    ),
    "every ace as 11": (
        "Hand.soft_score Hand.score",
        "[A of Spades, A of Hearts]: expected 12, got 22",
        ["10 * any", "10 * sum"],
    ),
    "a soft score that stops at 21": (
        "Hand.soft_score",
        "expected 22, got 12",
        [SOFT_SCORE, f"{SOFT_SCORE} * (self.hard_score <= 11)"],
    ),
    "21 counted hard": ("Hand.score", "expected 21, got 11", ["<= 21", "< 21"]),
    "bust at 21": ("Hand.is_bust", "expected False, got True", ["> 21", ">= 21"]),
    "a cached count": (
        "Hand.num_cards",
        "[2 of Spades]: expected 1, got 0",
        [
            "@property\n    def num_cards",
            "@__import__('functools').cached_property\n    def num_cards",
        ],
    ),
    "a count that grows on each read": (
        "Hand.num_cards",
        "expected 0 a second time, got 1",
        [
            "return len(self.cards)\n",
            "again = getattr(self, 'last', None) == len(self.cards)\n"
            "        self.last = len(self.cards)\n"
            "        return len(self.cards) + again\n",
        ],
    ),
    "a hand that drops a duplicate card": (
        "Hand.add_card",
        "[2 of Spades, 2 of Spades] (a card may occur twice",
        ["self.cards.append(card)", "card in self.cards or self.cards.append(card)"],
    ),
    "the first card showing": ("Hand.dealer_showing", "index 1", ["cards[1]", "cards[0]"]),
    "dealer_showing removes the card": (
        "Hand.dealer_showing",
        "computing it changed the hand",
        ["cards[1]", "cards.pop(1)"],
    ),
    "a trailing comma": (
        "Hand.__str__",
        "expected '2 of Spades', got '2 of Spades, '",
        ['", ".join(str(card)', '"".join(f"{card}, "'],
    ),
    "getSoftScore": (
        "Hand.soft_score Hand.score",
        "Your getSoftScore should be named soft_score, with @property",
        ["@property\n    def soft_score", "def getSoftScore"],
    ),
    "get_soft_score beside the stub": (
        "Hand.soft_score Hand.score",
        "Your get_soft_score should be named soft_score",
        [
            f"return {SOFT_SCORE}",
            f"{STUB}\n    def get_soft_score(self):\n        return {SOFT_SCORE}",
        ],
    ),
    "a property called": (
        "Hand.is_bust",
        "used without parentheses",
        ["self.hard_score > 21", "self.hard_score() > 21"],
    ),
    "scores inherited from the ABC": (
        f"Hand.__init__ {SCORE_TESTS}",
        "does not implement its interface",
        [
            *IMPORT_CARDKIT_EDITS,
            *[
                "Hand(HW8Hand):",
                "Hand(cardkit.AbstractHand):\n    __iter__ = lambda h: iter(h.cards)",
            ],
            *[
                get_solution_section(
                    "    @property\n    def hard_score", "    @property\n    def num_cards"
                ),
                "",
            ],
        ],
    ),
    "a score from super": (
        "Hand.is_bust",
        "is_bust is yours to write",
        ["self.hard_score > 21", "super().is_bust"],
    ),
    "scores delegated to cardkit": (
        "Hand.score Hand.is_bust",
        "calls cardkit's own class",
        [
            *IMPORT_CARDKIT_EDITS,
            *["self.hard_score > 21", "cardkit.Hand(self.cards).hard_score > 21"],
            *["return self.soft_score if", "return cardkit.AbstractHand.score.fget(self)  #"],
        ],
    ),
    "cardkit's classes under new names": (
        f"{CARD_TESTS} {HAND_TESTS} {DECK_TESTS}",
        "Card.__init__ is inherited",
        [
            HW8_SOLUTION,
            "import cardkit\n"
            + "".join(f"class {name}(cardkit.{name}): ...\n" for name in ("Card", "Hand", "Deck")),
        ],
    ),
    "a deck by suit": (
        "Deck.__init__(order)",
        "card 2 should be the 2 of Hearts, not the 3 of Spades",
        ["for value in VALUES for suit in SUITS", "for suit in SUITS for value in VALUES"],
    ),
    "no tens": (
        "Deck.__init__ Deck.__init__(order) Deck.reset_deck",
        "10 of Hearts, 10 of Clubs, 10 of Diamonds\nIn hw8.py, line 50: def reset_deck",
        ['"10", ', ""],
    ),
    "reset_deck without parentheses": (
        "Deck.__init__",
        "self.reset_deck\nHint: reset_deck is a method",
        ["self.reset_deck()", "self.reset_deck"],
    ),
    "a missing suit": (
        "Deck.__init__ Deck.__init__(order) Deck.reset_deck",
        "expected 52 cards, got 39",
        [
            *["suit in SUITS]", "suit in SUITS[:3]]"],
            *["self.reset_deck()", "self.cards = []; self.reset_deck()"],
        ],
    ),
    "a reset_deck that reverses the suits": (
        "Deck.__init__(order)",
        "__init__ only calls reset_deck, so look for the mistake there",
        ["suit in SUITS]", "suit in SUITS[::-1]]"],
    ),
    "an unwritten reset_deck": (
        DECK_TESTS,
        "Deck.reset_deck is not written yet.",
        [f"self.cards = {PACK_EXPRESSION}", STUB],
    ),
    "a misspelled name in reset_deck": (
        DECK_TESTS,
        "name 'Suits' is not defined",
        ["suit in SUITS]", "suit in Suits]"],
    ),
    "a constructor that creates no list for reset_deck": (
        DECK_TESTS,
        "has no attribute 'cards'",
        [f"self.cards = {PACK_EXPRESSION}", f"self.cards[:] = {PACK_EXPRESSION}"],
    ),
    "points that use a wrong is_ace": (
        "Card.blackjack_score Card.is_ace",
        "expected False, got True",
        [
            *['return self._value == "A"', 'return self._value in "AK"'],
            *['if self._value == "A"', "if self.is_ace"],
        ],
    ),
    "a constructor with an extra parameter": (
        HAND_TESTS,
        "Hand.__init__ must have the parameters (self), but has (self, cards).",
        [HAND_CONSTRUCTOR, "    def __init__(self, cards):\n        self.cards = cards\n"],
    ),
    "a pack from cardkit": (
        "Deck.__init__ Deck.__init__(order) Deck.reset_deck",
        "calls cardkit's own class",
        [*IMPORT_CARDKIT_EDITS, PACK_EXPRESSION, "list(cardkit.Deck())"],
    ),
    "a reset that adds": (
        "Deck.reset_deck",
        "expected 52 cards, got 104",
        [
            "self.reset_deck()",
            "self.cards = []; self.reset_deck()",
            f"= {PACK_EXPRESSION}",
            f"+= {PACK_EXPRESSION}",
        ],
    ),
    "a deck that starts shuffled": (
        "Deck.__init__(order)",
        "card 1 should be the 2 of Spades",
        ["self.reset_deck()", "self.reset_deck(); self.shuffle()"],
    ),
    "a shuffled copy": (
        "Deck.shuffle",
        "card 1 was the 2 of Spades every time",
        [SHUFFLE, "random.shuffle(self.cards[:])"],
    ),
    "a shuffle's result assigned": (
        "Deck.shuffle",
        "do not assign their result",
        [SHUFFLE, f"self.cards = {SHUFFLE}"],
    ),
    "a number for a value": (
        "Deck.__init__ Deck.__init__(order) Deck.reset_deck",
        "such as '2' and not 2",
        ['["2", ', "[2, "],
    ),
    "a shuffle that refills": (
        "Deck.shuffle",
        "1 drawn, then a shuffle: expected 51 cards",
        [SHUFFLE, f"self.reset_deck(); {SHUFFLE}"],
    ),
    "drawing from the bottom": (
        "Deck.draw_card",
        "expected '2 of Spades', got 'A of Diamonds'",
        ["pop(0)", "pop()"],
    ),
    "an IndexError when empty": (
        "Deck.draw_card(empty)",
        "raises IllegalStateError\nWith every card drawn, then a draw: raised IndexError",
        ["if not self.cards", "if False"],
    ),
    "an unfinished deck": (
        "Deck.draw_card Deck.draw_card(empty) Deck.shuffle",
        "Deck.draw_card is not written yet.",
        [SHUFFLE, STUB, "if not self.cards:", f"{STUB}\n        if 0:"],
    ),
    "a stale count, in str": (
        "Deck.reset_deck",
        "str(deck) was 'Deck has 52 cards' when new, and is now 'Deck has 0 cards'",
        [*STORED_COUNT_EDITS, "has {len(self.cards)}", "has {self.left}"],
    ),
    "a misspelled name, in two methods": (
        "Deck.draw_card Deck.draw_card(empty) Deck.shuffle",
        "has no attribute 'crads'",
        ["shuffle(self.cards)", "shuffle(self.crads)", "not self.cards", "not self.crads"],
    ),
    "a stale count, in draw_card": (
        "Deck.reset_deck",
        "a reset, then all drawn: expected 52 cards, got 0",
        [*STORED_COUNT_EDITS, "if not self.cards", "if not self.left"],
    ),
    "a leftover raise": (
        "Deck.shuffle",
        "raise NotImplementedError\nHint: replace that line",
        [SHUFFLE, f"{SHUFFLE}\n        {STUB}"],
    ),
    "a failed import that the deck needs": (
        "Deck.shuffle",
        "No module named 'randum'\nIn hw8.py, line 3: import randum as random",
        ["import random", "import randum as random"],
    ),
    "'1 card'": (
        "Deck.__str__",
        "expected 'Deck has 1 cards', got 'Deck has 1 card'",
        [')} cards"', ')} card" + "s" * (len(self) != 1)'],
    ),
}


# These have several independent mistakes. In the others, later tests refer to the first failure.
EXPLANATION_COUNTS = {
    "Java's equals and toString": 2,
    "scores inherited from the ABC": 5,
    "scores delegated to cardkit": 2,
    "cardkit's classes under new names": 21,
    "an unfinished deck": 2,
    "the suit before the value, under other names": 2,
    "a deck with no list that cannot draw": 2,
}
# In these, the first test fails only because its correct member uses a member that is tested later.
LATER_CAUSES = {
    "no tens": "Deck.reset_deck",
    "a missing suit": "Deck.reset_deck",
    "a pack from cardkit": "Deck.reset_deck",
    "a number for a value": "Deck.reset_deck",
    "an unwritten reset_deck": "Deck.reset_deck",
    "a misspelled name in reset_deck": "Deck.reset_deck",
    "points that use a wrong is_ace": "Card.is_ace",
}


@pytest.mark.parametrize("name", MISTAKES)
def test_mistake_fails_only_its_tests_and_is_explained_once(tmp_path, name):
    failed_tests, message, edits = MISTAKES[name]
    if failed_tests.startswith("Deck"):
        # Omitting the hand saves time, and the deck does not use it.
        failures = get_failures(grade_source(tmp_path, edit_source(*edits, source=NO_HAND)))
        failures = {
            test_name: output
            for test_name, output in failures.items()
            if test_name not in HAND_TESTS.split()
        }
    else:
        failures = get_failures(grade_source(tmp_path, edit_source(*edits)))
    assert list(failures) == failed_tests.split()
    explained_tests = [test for test, output in failures.items() if not output.startswith("Fix ")]
    assert explained_tests[0] == LATER_CAUSES.get(name, failed_tests.split()[0])
    assert message in failures[explained_tests[0]]
    assert len(explained_tests) == EXPLANATION_COUNTS.get(name, 1)


DECK_INDEX_EDITS = [
    *[f"self.cards = {PACK_EXPRESSION}", f"self.cards, self.top = {PACK_EXPRESSION}, 0"],
    *[SHUFFLE, "self.cards[self.top :] = random.sample(self.cards[self.top :], 52 - self.top)"],
    *["if not self.cards", "if self.top == 52", "{len(self.cards)}", "{52 - self.top}"],
    *["return self.cards.pop(0)", "self.top += 1\n        return self.cards[self.top - 1]"],
]
HAND_SOURCE, DECK_SOURCE = (
    get_solution_section("class Hand", "class Deck"),
    HW8_SOLUTION[HW8_SOLUTION.index("class Deck") :],
)
CORRECT_VARIANTS = {
    "fields that the interfaces have too": [
        *["self._value = value", "self._value = value; self.rank = VALUES.index(value)"],
        *["self.cards = []", "self.cards = []; self.is_soft = self.is_blackjack = False"],
        *["self.reset_deck()", "self.is_empty = self.deal = False; self.reset_deck()"],
    ],
    "methods that the interfaces have as properties": [
        *["    def __eq__", "    def rank(self): return self._value\n    def __eq__"],
        *["    def add_card", "    def is_soft(self): ...\n    def add_card"],
        *["    def shuffle", "    def is_empty(self): ...\n    def shuffle"],
    ],
    "two lists in each": [
        HAND_SOURCE,
        edit_source(
            *["self.cards = []", "self.aces, self.cards = [], []"],
            *["append(card)", "append(card); self.aces += [card] * card.is_ace"],
            source=HAND_SOURCE,
        ).replace("self.cards", "self.held"),
        DECK_SOURCE,
        edit_source(
            *["self.cards = [C", "self.drawn, self.cards = [], [C"],
            *["self.cards.pop(0)", "self.drawn.append(self.cards.pop(0)) or self.drawn[-1]"],
            source=DECK_SOURCE,
        ).replace("self.cards", "self.deck"),
    ],
    "a tuple for a hand, and an index into the deck": [
        *["self.cards = []", "self.cards = ()", "self.cards.append(card)", "self.cards += (card,)"],
        *DECK_INDEX_EDITS,
    ],
    "a deck of pairs": [
        *["[Card(value, suit) for", "[(value, suit) for"],
        *["self.cards.pop(0)", "Card(*self.cards.pop(0))"],
    ],
    "forward references and typing.override": [
        *[
            "other: object",
            "other: Card",
            "import random",
            "import random\nfrom typing import override",
        ],
        *["    def shuffle", "    @override\n    def shuffle"],
    ],
}


@pytest.mark.parametrize("edits", CORRECT_VARIANTS.values(), ids=CORRECT_VARIANTS)
def test_correct_variant_fails_no_test(tmp_path, edits):
    assert get_failures(grade_source(tmp_path, edit_source(*edits))) == {}


def test_deck_with_an_index_fails_only_its_wrong_str(tmp_path):
    source = edit_source(
        "{52 - self.top}", "{53 - self.top}", source=edit_source(*DECK_INDEX_EDITS, source=NO_HAND)
    )
    failures = {
        test_name: output
        for test_name, output in get_failures(grade_source(tmp_path, source)).items()
        if test_name.startswith("Deck")
    }
    assert list(failures) == ["Deck.__str__"]
    assert "expected 'Deck has 52 cards', got 'Deck has 53 cards'" in failures["Deck.__str__"]


@pytest.mark.parametrize(
    ("file_names", "import_line"),
    [
        ("Card.py Hand.py Deck.py", "from Card import *"),
        ("cards.py hand.py deck.py", "from cards import *"),
        ("pkg/card.py pkg/hand.py pkg/deck.py", "from .card import *"),
        ("pkg/card.py pkg/hand.py pkg/deck.py", "from pkg.card import *"),
    ],
)
def test_one_file_per_class_is_one_submission(tmp_path, file_names, import_line):
    card_source = (
        edit_source("return 10", "return 11", source=CARD_ONLY) + "input('Try a card: ')\n"
    )
    sources = [card_source, f"{import_line}\n{HAND_SOURCE}", f"{import_line}\n{DECK_SOURCE}"]
    write_files(tmp_path, dict(zip(file_names.split(), sources, strict=True)))
    (marks,) = homework.grade(tmp_path)
    assert list(get_failures(marks)) == ["Card.blackjack_score"]
    assert "statement failed: raised EOFError" in marks.note


def test_report_starts_with_the_first_mistake_and_explains_it_once(tmp_path):
    source = edit_source("10 * any", "10 * sum", '"Deck has', '"deck has')
    report_lines = str(grade_source(tmp_path, source)).splitlines()
    assert report_lines[:6] == [
        "To fix (1 of 2): Hand.soft_score",
        "    The rule: soft_score counts the first ace, and no other, as 11, even past 21",
        "    With the hand [A of Spades, A of Hearts]: expected 12, got 22",
        f"    In hw8.py, line {find_line_number(source, 'def soft')}: def soft_score(self) -> int:",
        "",
        "To fix (2 of 2): Deck.__str__",
    ]
    assert "  FAIL  Hand.score              0/6  Fix Hand.soft_score first." in report_lines
    assert report_lines[-1].endswith("hw8.py: 85/100")

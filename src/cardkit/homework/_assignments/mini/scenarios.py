"""The stacked decks and scripted answers on which the mini project's game is tested."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import cycle, product

from cardkit import Card, Hand, Suit, parse_cards
from cardkit.homework._assignments.mini.notation import PACK, format_card, format_list

# Each hand is its ranks, in the order in which they are dealt. The simplest hands go first.
STANDING_PLAYER_HANDS = (
    "K 9",
    "10 2",
    "10 7",
    "K Q",
    "A 7",
    "A K",
    "5 4 8",
    "7 7 7",
    "A 9 K",
    "2 3 4 9",
    "2 3 5 2 4",
    "2 3 4 5 7",
    "2 2 3 3 4 5",
    "A 2 3 4 5 6",
    "A A A A 2 2 2 2 3 3 3",
)
BUST_PLAYER_HANDS = (
    "K 9 5",
    "K 3 8 A",
    "A K 5 6",
    "2 3 4 5 6 K",
    "A A A A 2 2 2 2 3 3 3 3",
)
# The house draws to each of these by its rule.
HOUSE_HANDS_OVER_17 = (
    "10 6 4",
    "10 8",
    "J 9",
    "Q J",
    "10 6 5",
    "10 6 6",
    "J 2 Q",
    "2 3 4 7 K",
    "3 2 4 2 4 6",
    "4 2 3 2 5 J",
    "2 2 2 2 3 3 A A 4",
)
HOUSE_HANDS_OF_17 = ("10 7", "10 5 2", "2 3 4 8", "2 3 2 4 4 2")
SOFT_HOUSE_HANDS = ("A 6", "A 5 Q A", "A 2 4", "A A 5", "7 A", "A 4 8 6", "A Q", "J A")
_HOUSE_HANDS = (*HOUSE_HANDS_OVER_17, *HOUSE_HANDS_OF_17, *SOFT_HOUSE_HANDS)
# The handout's sample runs: the top of the deck, and the player's answers.
SAMPLE_RUNS = (
    ("AD QH 10H 4C KH", "s"),
    ("4S 3H 9S KD 7H 9C", "hs"),
    ("QH 3C 9H 4D AS", "s"),
    ("4S AD 8H JS 2D 3S", "hhs"),
    ("KD 5S 2H 10D 2D KC", "hh"),
)

type _Cards = tuple[Card, ...]


@dataclass(frozen=True)
class Scenario:
    """The state of a game before a method is called, and the letters that the player types."""

    player_cards: _Cards = ()
    house_cards: _Cards = ()
    top_cards: _Cards = ()
    answers: str = ""
    has_hole_card: bool = True
    """Whether the second of `house_cards` is face down."""

    @cached_property
    def deck_order(self) -> list[Card]:
        """The 52 cards: `top_cards` first, and any that are also in a hand last."""
        dealt_cards = self.player_cards + self.house_cards
        used_cards = {*self.top_cards, *dealt_cards}
        return [*self.top_cards, *(card for card in PACK if card not in used_cards), *dealt_cards]

    def is_face_up(self, card: Card) -> bool:
        """Return the initial orientation of a card in one of the hands."""
        return not (self.has_hole_card and card in self.house_cards[1:2])

    def __str__(self) -> str:
        cards_by_template = {
            "the player's {}": self.player_cards,
            "the house's {}": self.house_cards,
            "{} on top of the deck": self.top_cards,
        }
        parts = [
            template.format(format_list(map(format_card, cards)))
            for template, cards in cards_by_template.items()
            if cards
        ]
        if self.answers:
            parts.append(f"typing {' then '.join(self.answers)}")
        return ", ".join(parts) or "a new game"


def make_player_turns(player_hands: Iterable[str], *, is_uppercase: bool = False) -> list[Scenario]:
    """Return a scenario for each hand, in which the player has two cards and draws the rest."""
    scenarios = []
    hand_pairs = zip(player_hands, cycle(["10 9", "6 J", "Q 8"]), strict=False)
    for player, house in _assign_suits(hand_pairs):
        answers = _get_answers(player)
        scenarios.append(
            Scenario(player[:2], house, player[2:], answers.upper() if is_uppercase else answers)
        )
    return scenarios


def make_house_turns(house_hands: Iterable[str]) -> list[Scenario]:
    """Return scenarios in which the house has two cards and draws the rest of each hand."""
    player_hands = ("K 9", "K 2", "A K")
    return [
        Scenario(player, house[:2], house[2:])
        for player, house in _assign_suits(product(player_hands, house_hands))
    ]


@cache
def make_finished_rounds() -> list[Scenario]:
    """Return each standing hand against each final hand of the house, and some bust hands."""
    hand_pairs = [
        *product(STANDING_PLAYER_HANDS, _HOUSE_HANDS),
        *product(BUST_PLAYER_HANDS, ["10 7", "10 6 6", "J 6 Q", "A Q", "10 4"]),
    ]
    return [
        Scenario(player, house, has_hole_card=False) for player, house in _assign_suits(hand_pairs)
    ]


@cache
def make_standing_rounds() -> list[Scenario]:
    """Return complete rounds in which the player stands, with each hand at least once."""
    hand_pairs = [
        *zip(cycle(STANDING_PLAYER_HANDS), _HOUSE_HANDS, strict=False),
        *product(["A K", "7 7 7", "2 3 5 2 4", "2 2 3 3 4 5"], ["A Q", "10 6 5", "Q J"]),
    ]
    return [_make_round(player, house) for player, house in _assign_suits(hand_pairs)]


@cache
def make_bust_rounds() -> list[Scenario]:
    """Return complete rounds in which the player goes bust."""
    hand_pairs = product(BUST_PLAYER_HANDS, ["10 4", "J 9"])
    return [_make_round(player, house) for player, house in _assign_suits(hand_pairs)]


def make_sample_runs() -> list[Scenario]:
    """Return the handout's sample runs."""
    return [
        Scenario(top_cards=tuple(parse_cards(cards)), answers=answers)
        for cards, answers in SAMPLE_RUNS
    ]


def _make_round(player: _Cards, house: _Cards) -> Scenario:
    top_cards = (player[0], house[0], player[1], house[1], *player[2:], *house[2:])
    return Scenario(top_cards=top_cards, answers=_get_answers(player))


def _get_answers(player: _Cards) -> str:
    hits = "h" * (len(player) - 2)
    return hits if Hand(player).is_bust else f"{hits}s"


def _assign_suits(hand_pairs: Iterable[tuple[str, str]]) -> Iterator[tuple[_Cards, _Cards]]:
    """Yield each pair of hands as distinct cards. Skip a pair that needs five of one rank."""
    for player_text, house_text in hand_pairs:
        player_ranks = player_text.split()
        ranks = player_ranks + house_text.split()
        if max(Counter(ranks).values()) <= len(Suit):
            unused_suits = {rank: iter(Suit) for rank in ranks}
            cards = tuple(Card(rank, next(unused_suits[rank])) for rank in ranks)
            yield cards[: len(player_ranks)], cards[len(player_ranks) :]

"""Hypothesis strategies. Importing this module also registers cardkit's types for `from_type`."""

from collections.abc import Iterable
from typing import Any, Literal, TypeVar, get_args, get_origin, overload

from hypothesis import strategies as st

from cardkit import (
    AbstractCard,
    AbstractDeck,
    AbstractHand,
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    IllegalStateError,
    InvalidValueError,
    Joker,
    Pile,
    Rank,
    Suit,
)
from cardkit._blackjack.rules import check_rules
from cardkit._core.scoring import TEN_POINTS
from cardkit._support.validation import check_int
from cardkit.casino import Rules, Table, Turn
from cardkit.testing._deck_strategies import SEEDS, generate_deals, generate_decks
from cardkit.testing._hand_strategies import HandConstraints, generate_hands, is_satisfiable
from cardkit.testing._reporting import report_as_json
from cardkit.testing._table_strategies import generate_rules, generate_tables, generate_turns

__all__ = [
    "cards",
    "deals",
    "decks",
    "hands",
    "piles",
    "ranks",
    "rules",
    "suits",
    "tables",
    "turns",
]

_MAX_MIN_SIZE = 1000
_MAX_SCORE_ARGUMENT = _MAX_MIN_SIZE * TEN_POINTS


def ranks() -> st.SearchStrategy[Rank]:
    """Generate ranks, shrinking towards two."""
    return st.sampled_from(Rank)


def suits() -> st.SearchStrategy[Suit]:
    """Generate suits, shrinking towards spades."""
    return st.sampled_from(Suit)


def cards() -> st.SearchStrategy[Card]:
    """Generate cards, shrinking towards the two of spades."""
    return st.sampled_from(list(Deck()))


def hands(
    *,
    min_size: int = 0,
    max_size: int | None = None,
    score: int | None = None,
    soft: bool | None = None,
    bust: bool | None = None,
    blackjack: bool | None = None,
    pair: bool | None = None,
    unique: bool = False,
) -> st.SearchStrategy[Hand[Card]]:
    """Generate hands, shrinking towards fewer and lower cards.

    `score`, `soft`, `bust` and `blackjack` constrain the hand's `score`, `is_soft`, `is_bust` and
    `is_blackjack`. A `pair` is two cards with equal points, and `unique` forbids equal cards.
    Blackjacks, pairs, two aces, soft 17 and 21 in three or more cards are frequent, if the
    constraints allow them. Raises `InvalidValueError` if no hand satisfies the constraints.

    `min_size` is at most 1,000, and `score` at most 10,000. A constrained hand has at most 32
    cards more than `min_size` or a tenth of `score`, whichever is greater.

    >>> from hypothesis import find
    >>> print(find(hands(score=16, soft=True), lambda hand: True))
    A of Spades, 5 of Spades
    """
    min_size = check_int("min_size", min_size, 0, _MAX_MIN_SIZE)
    if max_size is not None:
        max_size = check_int("max_size", max_size, 0)
    if score is not None:
        score = check_int("score", score, 0, _MAX_SCORE_ARGUMENT)
    constraints = HandConstraints(min_size, max_size, score, soft, bust, blackjack, pair, unique)
    if not is_satisfiable(constraints):
        raise InvalidValueError(f"no hand has {constraints}")
    return generate_hands(constraints)


@overload
def piles(
    *, min_size: int = 0, max_size: int | None = None, unique: bool = False
) -> st.SearchStrategy[Pile[Card]]: ...
@overload
def piles[ItemT](
    items: st.SearchStrategy[ItemT],
    *,
    min_size: int = 0,
    max_size: int | None = None,
    unique: bool = False,
) -> st.SearchStrategy[Pile[ItemT]]: ...
def piles(
    items: st.SearchStrategy[Any] | None = None,
    *,
    min_size: int = 0,
    max_size: int | None = None,
    unique: bool = False,
) -> st.SearchStrategy[Pile[Any]]:
    """Generate seeded piles of `items`, by default cards, shrinking towards fewer and lower items.

    >>> from hypothesis import find
    >>> find(piles(cards() | st.sampled_from(Joker)), lambda pile: Joker.RED in pile)
    Pile([Joker.RED])
    """
    items = cards() if items is None else items
    item_lists = st.lists(items, min_size=min_size, max_size=max_size, unique=unique)
    return st.builds(Pile, item_lists, seed=SEEDS)


@overload
def decks[CardT: AbstractCard | Joker = Card](
    *,
    cards: Iterable[CardT] | None = None,
    packs: int = 1,
    jokers: Literal[0] = 0,
    min_size: int = 0,
) -> st.SearchStrategy[Deck[CardT]]: ...
@overload
def decks[CardT: AbstractCard | Joker = Card](
    *, cards: Iterable[CardT] | None = None, packs: int = 1, jokers: int, min_size: int = 0
) -> st.SearchStrategy[Deck[CardT | Joker]]: ...
def decks(
    *, cards: Iterable[Any] | None = None, packs: int = 1, jokers: int = 0, min_size: int = 0
) -> st.SearchStrategy[Deck[Any]]:
    """Generate seeded decks that have been shuffled and drawn from, shrinking towards a new deck.

    `cards`, `packs` and `jokers` define the pack, as for `Deck`. At least `min_size` cards remain.
    """
    template = Deck(cards, packs=packs, jokers=jokers)
    return generate_decks(template, check_int("min_size", min_size, 0, len(template)))


def deals[CardT: AbstractCard | Joker = Card](
    num_hands: int, *, each: int, cards: Iterable[CardT] | None = None, packs: int = 1
) -> st.SearchStrategy[tuple[list[list[CardT]], Deck[CardT]]]:
    """Generate `(hands, deck)`: lists of cards dealt from one shuffled `Deck`, and that deck.

    `cards` and `packs` define the pack, as for `Deck`. The hands shrink towards the pack's first
    cards. Raises `InvalidValueError` if the pack has too few cards.

    >>> from hypothesis import find
    >>> hands, deck = find(deals(2, each=1), lambda deal: True)
    >>> hands, deck
    ([[Card('2', 'Spades')], [Card('2', 'Hearts')]], <Deck has 50 cards>)
    """
    template = Deck(cards, packs=packs)
    try:
        template.copy().deal(num_hands, each=each)
    except IllegalStateError as error:
        raise InvalidValueError(f"{error}; increase packs, or reduce num_hands or each") from None
    return generate_deals(template, num_hands, each)


def rules() -> st.SearchStrategy[Rules]:
    """Generate any valid `Rules`, shrinking towards one deck and the fewest options."""
    return generate_rules()


def tables(*, rules: Rules | None = None) -> st.SearchStrategy[Table]:
    """Generate seeded tables of 1 to 7 players, shrinking towards a new table.

    Most are in the middle of a round. Each action that `rules` allows is frequently legal.
    """
    played_tables = generate_tables(None if rules is None else check_rules(rules))
    return report_as_json(Table, played_tables.map(Table.to_json))


def turns(*, rules: Rules | None = None) -> st.SearchStrategy[Turn]:
    """Generate turns that a table can reach. Each action that `rules` allows is often legal."""
    return generate_turns(None if rules is None else check_rules(rules))


# The strategies for `st.from_type`. Hypothesis also calls a resolver for each base class of the
# registered type, such as `Sequence[int]` for `Pile`, which the resolver declines.


@st.composite
def _generate_flippable_hands(draw: st.DrawFn) -> FlippableHand:
    # Booleans shrink towards False, so the negation makes cards shrink towards face up.
    return FlippableHand(
        FlippableCard(card, face_up=not draw(st.booleans())) for card in draw(hands())
    )


def _get_item_type(requested_type: Any) -> Any:
    """Return the type argument of `requested_type`, or `Card` if it is unspecified."""
    (item_type,) = get_args(requested_type) or [Any]
    return Card if item_type is Any or isinstance(item_type, TypeVar) else item_type


def _resolve_flippable_card_type(requested_type: Any) -> Any:
    if (get_origin(requested_type) or requested_type) is not FlippableCard:
        return NotImplemented
    wrapped_cards = st.from_type(_get_item_type(requested_type))
    return st.builds(FlippableCard, wrapped_cards, face_up=st.booleans())


def _resolve_hand_type(requested_type: Any) -> Any:
    if (get_origin(requested_type) or requested_type) not in (Hand, AbstractHand):
        return NotImplemented
    card_type = _get_item_type(requested_type)
    return hands() if card_type is Card else st.lists(st.from_type(card_type)).map(Hand)


def _resolve_deck_type(requested_type: Any) -> Any:
    if (get_origin(requested_type) or requested_type) not in (Deck, AbstractDeck):
        return NotImplemented
    card_type = _get_item_type(requested_type)
    if card_type in (Card, AbstractCard):
        return decks()
    if card_type == Card | Joker:
        return decks(jokers=2)
    return st.lists(st.from_type(card_type)).map(Deck)


def _resolve_pile_type(requested_type: Any) -> Any:
    if (get_origin(requested_type) or requested_type) is not Pile:
        return NotImplemented
    return piles(st.from_type(_get_item_type(requested_type)))


st.register_type_strategy(Card, cards())
st.register_type_strategy(FlippableCard, _resolve_flippable_card_type)
st.register_type_strategy(Deck, _resolve_deck_type)
st.register_type_strategy(Pile, _resolve_pile_type)
st.register_type_strategy(Hand, _resolve_hand_type)
st.register_type_strategy(FlippableHand, _generate_flippable_hands())
st.register_type_strategy(Rules, rules())
st.register_type_strategy(Table, tables())
st.register_type_strategy(Turn, turns())

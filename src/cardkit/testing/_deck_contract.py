"""The test suite for an `AbstractDeck` subclass."""

from collections.abc import Sequence
from functools import partial
from itertools import product

from cardkit import AbstractCard, AbstractDeck, Deck, Joker
from cardkit._conformance import (
    find_card_difference,
    find_order_mismatch,
    find_shuffle_bias,
    get_required_shuffle_count,
)
from cardkit.testing._assertions import (
    assert_no_mismatch,
    assert_raises_illegal_state,
    assert_returns,
    call_checked,
    create_instance,
)
from cardkit.testing._requirements import Requirement

type _CardOrJoker = AbstractCard | Joker
type _AnyDeck = AbstractDeck[_CardOrJoker]


class DeckContract:
    """Checks a deck class, from its first card to its last. Implement `make_deck`."""

    pack: Sequence[AbstractCard | Joker] = tuple(Deck())
    """The cards and jokers of a new deck, in any order: by default, the standard 52."""

    def make_deck(self) -> AbstractDeck[AbstractCard | Joker]:
        """Return a new, unshuffled deck of your class."""
        raise NotImplementedError(f"implement make_deck(self) in {type(self).__name__}")

    def test_is_an_abstract_deck(self) -> None:
        """A deck subclasses `AbstractDeck`."""
        create_instance(Requirement.MAKE_DECK, "a new deck", self.make_deck, AbstractDeck)

    def test_a_new_deck(self) -> None:
        """A new deck holds the cards of `pack`, always in the same order."""
        order = self._read_initial_order()
        _assert_same_cards(Requirement.FULL_PACK, "a new deck", order, self.pack)
        difference = find_order_mismatch(self._read_initial_order(), order)
        assert_no_mismatch(Requirement.UNSHUFFLED, "two new decks", difference)

    def test_size(self) -> None:
        """`len`, `is_empty` and `str` are correct after every draw."""
        deck = self._create_deck()
        for drawn_count in range(len(self.pack) + 1):
            case, remaining_count = f"{drawn_count} drawn", len(self.pack) - drawn_count
            _assert_size_queries(deck, remaining_count, case)
            _draw_cards(deck, min(remaining_count, 1), case)

    def test_drawing_from_an_empty_deck(self) -> None:
        """`draw_card` raises `IllegalStateError` on an empty deck, which stays empty."""
        deck = self._create_deck()
        _draw_cards(deck, len(self.pack), "a new deck")
        for case in ("every card drawn", "every card drawn, and one failed draw"):
            assert_raises_illegal_state(Requirement.EMPTY_DECK, case, deck.draw_card)
            assert_returns(Requirement.EMPTY_DECK, f"{case}, its len", deck.__len__, 0)

    def test_draw_cards(self) -> None:
        """`draw_cards` removes and returns the top cards, or raises and removes none."""
        order = self._read_initial_order()
        for card_count in self._list_boundary_counts():
            deck, case = self._create_deck(), f"draw_cards({card_count}) on a new deck"
            draw_cards = partial(deck.draw_cards, card_count)
            assert_returns(Requirement.DRAW_CARDS, case, draw_cards, order[:card_count])
            _assert_remaining_cards(Requirement.DRAW_CARDS, case, deck, order[card_count:])

        deck, case = self._create_deck(), f"draw_cards({len(order) + 1}) on a new deck"
        draw_too_many = partial(deck.draw_cards, len(order) + 1)
        assert_raises_illegal_state(Requirement.DRAW_CARDS_ERROR, case, draw_too_many)
        _assert_remaining_cards(Requirement.DRAW_CARDS_ERROR, case, deck, order)

    def test_deal(self) -> None:
        """`deal` gives the top cards to each hand in turn, or raises and removes none."""
        order = self._read_initial_order()
        for hand_count in (1, 2, 3, 4):
            max_hand_size = len(order) // hand_count
            for hand_size in sorted({0, min(2, max_hand_size), max_hand_size, max_hand_size + 1}):
                deck = self._create_deck()
                case = f"deal({hand_count}, each={hand_size}) on a new deck"
                deal_hands = partial(deck.deal, hand_count, each=hand_size)
                if hand_size > max_hand_size:
                    assert_raises_illegal_state(Requirement.DEAL_ERROR, case, deal_hands)
                    _assert_remaining_cards(Requirement.DEAL_ERROR, case, deck, order)
                else:
                    dealt_count = hand_count * hand_size
                    hands = [order[index:dealt_count:hand_count] for index in range(hand_count)]
                    assert_returns(Requirement.DEAL, case, deal_hands, hands)
                    _assert_remaining_cards(Requirement.DEAL, case, deck, order[dealt_count:])

    def test_shuffle_keeps_the_cards(self) -> None:
        """`shuffle` neither loses a card nor restores a drawn one."""
        requirement = Requirement.SHUFFLE_KEEPS_CARDS
        for drawn_count in self._list_boundary_counts():
            deck, case = self._create_deck(), f"{drawn_count} drawn, then a shuffle"
            drawn_cards = _draw_cards(deck, drawn_count, "a new deck")
            call_checked(requirement, case, deck.shuffle)
            assert_returns(requirement, case, deck.__len__, len(self.pack) - drawn_count)
            remaining_cards = _draw_cards(deck, len(deck), case)
            _assert_same_cards(requirement, case, drawn_cards + remaining_cards, self.pack)

    def test_shuffle_is_random(self) -> None:
        """`shuffle` gives varied orders, both in a new deck and after a draw."""
        # One deck serves for every shuffle, since make_deck may give each new deck the same seed.
        deck, initial_order = self._create_deck(), self._read_initial_order()
        for drawn_count in (0, 1):
            unshuffled_names = _get_card_names(initial_order[drawn_count:])
            case = f"{drawn_count} drawn, then a shuffle"
            orders = []
            for _ in range(get_required_shuffle_count(unshuffled_names)):
                call_checked(Requirement.RESET, case, deck.reset_deck)
                _draw_cards(deck, drawn_count, case)
                call_checked(Requirement.SHUFFLE_IS_RANDOM, case, deck.shuffle)
                orders.append(_get_card_names(_draw_cards(deck, len(unshuffled_names), case)))
            if orders:
                defect = find_shuffle_bias(orders, unshuffled_names)
                case = f"{case}, repeated {len(orders)} times"
                assert_no_mismatch(Requirement.SHUFFLE_IS_RANDOM, case, defect)

    def test_reset(self) -> None:
        """`reset_deck` restores the order of a new deck, after any draws and shuffles."""
        order = self._read_initial_order()
        for is_shuffled, drawn_count in product((False, True), self._list_boundary_counts()):
            deck, history = self._create_deck(), f"{drawn_count} drawn"
            _draw_cards(deck, drawn_count, "a new deck")
            if is_shuffled:
                history += ", a shuffle"
                call_checked(Requirement.SHUFFLE_KEEPS_CARDS, history, deck.shuffle)
            # The second reset exposes a first reset that shared its list with the stored pack.
            for case in (f"{history}, a reset", f"{history}, a reset, all drawn, another reset"):
                call_checked(Requirement.RESET, case, deck.reset_deck)
                assert_returns(Requirement.RESET, f"{case}, its len", deck.__len__, len(order))
                _assert_size_queries(deck, len(order), case)
                _assert_remaining_cards(Requirement.RESET, case, deck, order)

    def test_decks_share_nothing(self) -> None:
        """Shuffling and drawing from one deck do not change another."""
        order, deck = self._read_initial_order(), self._create_deck()
        drawn_count = min(len(order), 1)
        _draw_cards(deck, drawn_count, "a new deck")
        case = "another deck created, shuffled and drawn from"
        other_deck = self._create_deck()
        call_checked(Requirement.SHUFFLE_KEEPS_CARDS, case, other_deck.shuffle)
        _draw_cards(other_deck, len(order) // 2, case)
        _assert_remaining_cards(Requirement.INDEPENDENT_DECKS, case, deck, order[drawn_count:])

    def _create_deck(self) -> _AnyDeck:
        """Return a new deck. Checking its size here makes every check report a wrong `pack`."""
        __tracebackhide__ = True
        deck = create_instance(Requirement.MAKE_DECK, "a new deck", self.make_deck, AbstractDeck)
        assert_returns(Requirement.FULL_PACK, "a new deck, its len", deck.__len__, len(self.pack))
        return deck

    def _read_initial_order(self) -> list[_CardOrJoker]:
        __tracebackhide__ = True
        return _draw_cards(self._create_deck(), len(self.pack), "a new deck")

    def _list_boundary_counts(self) -> list[int]:
        """Return the numbers of cards to draw: none, one, half, all but one, and all."""
        size = len(self.pack)
        return sorted(count for count in {0, 1, size // 2, size - 1, size} if 0 <= count <= size)


def _get_card_names(cards: Sequence[_CardOrJoker]) -> tuple[str, ...]:
    # Names are hashable, and cards of a custom class may not be.
    return tuple(
        str(card) if isinstance(card, Joker) else f"{card.rank} of {card.suit}" for card in cards
    )


def _draw_cards(deck: _AnyDeck, card_count: int, case: str) -> list[_CardOrJoker]:
    """Call `draw_card` `card_count` times, and check the results and the deck's new size."""
    __tracebackhide__ = True
    requirement, expected_size = Requirement.DRAW_CARD, len(deck) - card_count
    cards = [call_checked(requirement, case, deck.draw_card) for _ in range(card_count)]
    for card in cards:
        if not isinstance(card, AbstractCard | Joker):
            assert_no_mismatch(requirement, case, f"expected a card, got {card!r}")
    case = f"{case}, then {card_count} drawn, its len"
    assert_returns(requirement, case, deck.__len__, expected_size)
    return cards


def _assert_size_queries(deck: _AnyDeck, size: int, case: str) -> None:
    __tracebackhide__ = True
    text = f"Deck has {size} cards"
    assert_returns(Requirement.IS_EMPTY, case, lambda: deck.is_empty, size == 0)
    assert_returns(Requirement.DECK_STR, case, deck.__str__, text)
    assert_returns(Requirement.DECK_FORMAT, case, lambda: f"{deck:>30}", text.rjust(30))


def _assert_remaining_cards(
    requirement: Requirement, case: str, deck: _AnyDeck, expected: Sequence[_CardOrJoker]
) -> None:
    """Draw every card, and fail unless they are the `expected` cards in order."""
    __tracebackhide__ = True
    assert_returns(requirement, f"{case}, its len", deck.__len__, len(expected))
    actual = _draw_cards(deck, len(expected), case)
    assert_no_mismatch(requirement, case, find_order_mismatch(actual, expected))


def _assert_same_cards(
    requirement: Requirement,
    case: str,
    actual: Sequence[_CardOrJoker],
    expected: Sequence[_CardOrJoker],
) -> None:
    __tracebackhide__ = True
    difference = find_card_difference(_get_card_names(actual), _get_card_names(expected))
    assert_no_mismatch(requirement, case, difference)

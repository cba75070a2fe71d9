"""The test suite for an `AbstractHand` subclass."""

from collections.abc import Callable, Sequence
from functools import partial

from cardkit import AbstractCard, AbstractHand, Card, Deck, Joker, Rank, Suit
from cardkit._conformance import HandCase, check_hand_cases, get_exhaustive_hand_cases
from cardkit._core.formats import CARD_FORMATS
from cardkit.testing._assertions import (
    assert_raises_illegal_state,
    assert_returns,
    call_checked,
    create_card,
    create_instance,
    list_reference_cards,
)
from cardkit.testing._requirements import Requirement

type _Query = Callable[[AbstractHand], object]


class HandContract:
    """Checks a hand class on over a thousand hands. Implement `make_hand`."""

    pack: Sequence[AbstractCard | Joker] = tuple(Deck())
    """The cards that `make_card` supports. A hand with any other card is not checked."""

    def make_hand(self) -> AbstractHand:
        """Return a new, empty hand of your class."""
        raise NotImplementedError(f"implement make_hand(self) in {type(self).__name__}")

    def make_card(self, rank: Rank, suit: Suit) -> AbstractCard:
        """Return a card for the hand. Override this if the hand holds only your own cards."""
        return Card(rank, suit)

    def test_is_an_abstract_hand(self) -> None:
        """A hand subclasses `AbstractHand`."""
        self._create_hand()

    def test_hands_share_nothing(self) -> None:
        """Adding a card to one hand does not change another."""
        hands = [self._create_hand(), self._create_hand()]
        self._add_card(hands[0], list_reference_cards(self.pack)[0], "an empty hand")
        hands.append(self._create_hand())
        case = "a card added to the first of three hands, their lengths"
        assert_returns(
            Requirement.INDEPENDENT_HANDS, case, lambda: list(map(len, hands)), [1, 0, 0]
        )

    def test_cards_keep_their_order(self) -> None:
        """Iteration yields every card, in the order in which they were added."""
        self._check_hands(Requirement.CARD_ORDER, list)
        self._check_hands(
            Requirement.INDEPENDENT_ITERATORS, lambda hand: list(zip(hand, hand, strict=False))
        )

    def test_size(self) -> None:
        """`len` and `num_cards` count the cards."""
        self._check_hands(Requirement.HAND_LENGTH, len)
        self._check_hands(Requirement.NUM_CARDS, lambda hand: hand.num_cards)

    def test_hard_score(self) -> None:
        """`hard_score` counts every ace as 1."""
        self._check_hands(Requirement.HARD_SCORE, lambda hand: hand.hard_score)

    def test_soft_score(self) -> None:
        """`soft_score` counts the first ace as 11."""
        self._check_hands(Requirement.SOFT_SCORE, lambda hand: hand.soft_score)

    def test_score(self) -> None:
        """`score` is the best total."""
        self._check_hands(Requirement.SCORE, lambda hand: hand.score)

    def test_is_bust(self) -> None:
        """`is_bust` means that every possible total is over 21."""
        self._check_hands(Requirement.IS_BUST, lambda hand: hand.is_bust)

    def test_is_soft(self) -> None:
        """`is_soft` means that `score` counts an ace as 11."""
        self._check_hands(Requirement.IS_SOFT, lambda hand: hand.is_soft)

    def test_is_blackjack(self) -> None:
        """`is_blackjack` means 21 in two cards."""
        self._check_hands(Requirement.IS_BLACKJACK, lambda hand: hand.is_blackjack)

    def test_dealer_showing(self) -> None:
        """`dealer_showing` is the second card, and raises `IllegalStateError` if there is none."""
        self._check_hands(
            Requirement.DEALER_SHOWING, lambda hand: hand.dealer_showing if len(hand) >= 2 else None
        )
        hand = self._create_hand()
        for case in ("an empty hand", "a hand of one card"):
            assert_raises_illegal_state(
                Requirement.DEALER_SHOWING_ERROR, case, lambda: hand.dealer_showing
            )
            self._add_card(hand, list_reference_cards(self.pack)[0], case)

    def test_searching(self) -> None:
        """`contains_rank` and `in` find exactly the ranks and cards in the hand."""
        self._check_hands(
            Requirement.CONTAINS_RANK,
            lambda hand: [str(rank) for rank in Rank if hand.contains_rank(rank)],
        )
        self._check_hands(
            Requirement.CONTAINS_RANK_TEXT,
            lambda hand: [rank.value for rank in Rank if hand.contains_rank(rank.value)],
        )
        cards = [create_card(self.make_card, card) for card in list_reference_cards(self.pack)]
        self._check_hands(
            Requirement.CONTAINS_CARD, lambda hand: [card for card in cards if card in hand]
        )

    def test_text(self) -> None:
        """`str` and every format join the cards with commas."""
        self._check_hands(Requirement.HAND_STR, str)
        self._check_hands(
            Requirement.HAND_FORMAT,
            lambda hand: {spec: format(hand, spec) for spec in [*CARD_FORMATS, ">30"]},
        )

    def _create_hand(self) -> AbstractHand:
        __tracebackhide__ = True
        return create_instance(Requirement.MAKE_HAND, "a new hand", self.make_hand, AbstractHand)

    def _add_card(self, hand: AbstractHand, reference: Card, case: str) -> None:
        __tracebackhide__ = True
        card = create_card(self.make_card, reference)
        call_checked(Requirement.ADD_CARD, case, partial(hand.add_card, card))

    def _check_hands(self, requirement: Requirement, query: _Query) -> None:
        """Fail unless `query` gives the same result for each hand as for its reference `Hand`."""
        __tracebackhide__ = True
        supported_cards = set(list_reference_cards(self.pack))

        def check_supported_hand(reference: HandCase) -> None:
            __tracebackhide__ = True
            if supported_cards.issuperset(reference):
                self._check_hand(requirement, query, reference)

        check_hand_cases(check_supported_hand, get_exhaustive_hand_cases())

    def _check_hand(self, requirement: Requirement, query: _Query, reference: HandCase) -> None:
        __tracebackhide__ = True
        case, hand = reference.name, self._create_hand()
        run_query = partial(query, hand)
        for card_count, card in enumerate(reference, start=1):
            if card_count == len(reference):
                # A query before the last card exposes a cached result that is not invalidated.
                call_checked(requirement, case, run_query)
            self._add_card(hand, card, case)
        expected = query(reference)
        assert_returns(requirement, case, run_query, expected)
        assert_returns(requirement, f"{case}, read a second time", run_query, expected)
        assert_returns(Requirement.READ_ONLY_QUERIES, case, partial(list, hand), list(reference))

"""The test suite for an `AbstractCard` subclass."""

from collections.abc import Callable, Sequence
from functools import partial

from cardkit import AbstractCard, Card, Deck, Joker, Rank, Suit
from cardkit._core.formats import CARD_FORMATS
from cardkit.testing._assertions import assert_returns, create_card, list_reference_cards
from cardkit.testing._requirements import Requirement


class CardContract:
    """Checks a card class on every card in `pack`. Implement `make_card`."""

    pack: Sequence[AbstractCard | Joker] = tuple(Deck())
    """The cards that your class supports: by default, the standard 52. Jokers are ignored."""

    def make_card(self, rank: Rank, suit: Suit) -> AbstractCard:
        """Return your card with `rank` and `suit`, face up if it can be flipped."""
        raise NotImplementedError(f"implement make_card(self, rank, suit) in {type(self).__name__}")

    def test_is_an_abstract_card(self) -> None:
        """A card subclasses `AbstractCard`."""
        self._create_cards()

    def test_rank_and_suit(self) -> None:
        """A card keeps the `Rank` and `Suit` that were passed to `make_card`."""
        self._check_cards(Requirement.RANK, lambda card: card.rank)
        self._check_cards(Requirement.SUIT, lambda card: card.suit)
        self._check_cards(Requirement.RANK, lambda card: type(card.rank))
        self._check_cards(Requirement.SUIT, lambda card: type(card.suit))

    def test_value(self) -> None:
        """`value` is the rank as text."""
        self._check_cards(Requirement.VALUE, lambda card: card.value)

    def test_blackjack_score(self) -> None:
        """`blackjack_score` is the card's points."""
        self._check_cards(Requirement.BLACKJACK_SCORE, lambda card: card.blackjack_score)

    def test_is_ace(self) -> None:
        """`is_ace` is true only for aces."""
        self._check_cards(Requirement.IS_ACE, lambda card: card.is_ace)

    def test_text(self) -> None:
        """`str` and every format give the same text as for a `Card`."""
        self._check_cards(Requirement.CARD_STR, str)
        self._check_cards(Requirement.CARD_REPR, lambda card: bool(repr(card)))
        for spec in [*CARD_FORMATS, ">14"]:
            self._check_cards(Requirement.CARD_FORMAT, partial(_format_with_spec, spec))

    def test_equality(self) -> None:
        """Cards of any class are equal exactly when their ranks and suits match."""
        other_cards = self._create_cards()
        for reference, card in self._create_cards().items():
            for other_reference, other_card in other_cards.items():
                expected = _compare_cards(reference, other_reference)
                for owner, operand in (("your", other_card), ("cardkit's", other_reference)):
                    case = f"a = your {reference} and b = {owner} {other_reference}"
                    compare = partial(_compare_cards, card, operand)
                    assert_returns(Requirement.CARD_EQUALITY, case, compare, expected)

    def test_equality_with_other_things(self) -> None:
        """A card is not equal to a value that is not a card."""
        self._check_cards(
            Requirement.NON_CARD_EQUALITY,
            lambda card: [card == value for value in (None, str(card))],
        )

    def test_hash(self) -> None:
        """Equal cards of any class have the same hash."""
        self._check_cards(Requirement.CARD_HASH, hash)

    def _create_cards(self) -> dict[Card, AbstractCard]:
        """Map each reference `Card` in `pack` to the equivalent card of the class under test."""
        __tracebackhide__ = True
        references = list_reference_cards(self.pack)
        return {reference: create_card(self.make_card, reference) for reference in references}

    def _check_cards(
        self, requirement: Requirement, query: Callable[[AbstractCard], object]
    ) -> None:
        """Fail unless `query` gives the same result for each card as for its reference `Card`."""
        __tracebackhide__ = True
        # All cards are created before any is checked, which exposes state that they share.
        for reference, card in self._create_cards().items():
            assert_returns(requirement, f"the {reference}", partial(query, card), query(reference))


def _format_with_spec(spec: str, card: AbstractCard) -> dict[str, str]:
    """Format `card`, keyed by `spec` so that a failure names the format."""
    return {spec: format(card, spec)}


def _compare_cards(left: object, right: object) -> dict[str, bool]:
    return {"a == b": left == right, "b == a": right == left, "a != b": left != right}

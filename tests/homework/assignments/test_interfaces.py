"""HW8's base classes: what they require from a student, and what they provide."""

import pytest

import cardkit
from cardkit.homework import HW8Card, HW8Deck, HW8Hand
from cardkit.svg import render
from tests.data.solutions.hw8 import compact, longhand, plain

HANDOUT_MEMBERS = {
    HW8Card: "suit value blackjack_score is_ace __eq__ __str__",
    HW8Hand: "add_card hard_score soft_score score is_bust num_cards dealer_showing __str__",
    HW8Deck: "reset_deck shuffle draw_card __str__",
}


@pytest.mark.parametrize(
    ("instance", "interface", "base"),
    [
        (plain.Card("A", "Spades"), HW8Card, cardkit.AbstractCard),
        (plain.Hand(), HW8Hand, cardkit.AbstractHand),
        (plain.Deck(), HW8Deck, cardkit.AbstractDeck),
    ],
)
def test_handout_members_are_abstract_and_raise(instance, interface, base):
    assert issubclass(interface, base)
    assert interface.__abstractmethods__ == {"__init__", *HANDOUT_MEMBERS[interface].split()}
    for name in HANDOUT_MEMBERS[interface].split():
        arguments = [instance] if name in ("__eq__", "add_card") else []
        with pytest.raises(NotImplementedError, match=f"{name} is yours to write"):
            getattr(super(type(instance), instance), name)(*arguments)


@pytest.mark.parametrize("solution", [plain, compact, longhand])
def test_card_inherits_rank_hash_formats_and_svg(solution):
    for reference in cardkit.Deck():
        card = solution.Card(reference.value, str(reference.suit))
        assert card.rank is reference.rank
        assert (hash(card), render(card)) == (hash(reference), render(reference))
        assert eval(repr(card), vars(solution)) == card
        for format_spec in ("name", "code", "symbol", "outline", "letters", "glyph", ">14"):
            assert format(card, format_spec) == format(reference, format_spec)


def test_hand_and_deck_inherit_derived_members():
    hand, deck = plain.Hand(), plain.Deck()
    cards = [plain.Card("A", "Hearts"), plain.Card("K", "Clubs")]
    for card in cards:
        hand.add_card(card)
    assert (list(hand), len(hand), hand.is_blackjack, f"{hand:code}") == (cards, 2, True, "Ah, Kc")
    assert (len(deck), deck.is_empty) == (52, False)


@pytest.mark.parametrize("instance", [plain.Card("A", "Spades"), plain.Hand(), plain.Deck()])
def test_inherited_names_are_assignable_as_fields(instance):
    for name in dir(instance):
        if not name.startswith("__") and name not in vars(type(instance)):
            setattr(instance, name, 7)
            assert getattr(instance, name) == 7


def test_len_error_names_the_missing_field():
    with pytest.raises(AttributeError, match=r"named self\.cards"):
        len(longhand.Hand())

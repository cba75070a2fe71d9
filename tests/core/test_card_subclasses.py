"""A subclass of `Card` is not interned, and behaves as any other class of card does."""

import abc
import copy
import enum
import functools
import operator
import pickle
from dataclasses import dataclass

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import AbstractCard, Card, Hand, Rank, Suit

ORDERINGS = [operator.lt, operator.le, operator.gt, operator.ge]
PROTOCOLS = range(pickle.HIGHEST_PROTOCOL + 1)
FORMAT_SPECS = ["", ">14", "name", "code", "symbol", "outline", "letters", "glyph"]


class PlainCard(AbstractCard):
    rank: Rank
    suit: Suit

    def __init__(self, rank, suit):
        self.rank, self.suit = rank, suit


class EmptySubclass(Card): ...


card_fields = st.tuples(st.sampled_from(Rank), st.sampled_from(Suit))


@pytest.mark.parametrize("other_class", [PlainCard, EmptySubclass])
@given(fields=card_fields, other_fields=card_fields, protocol=st.sampled_from(PROTOCOLS))
def test_interned_card_behaves_as_any_other_card(other_class, fields, other_fields, protocol):
    interned, equal_card = Card(*fields), other_class(*fields)
    for other, is_equal in (equal_card, True), (other_class(*other_fields), fields == other_fields):
        assert (interned == other, other == interned) == (is_equal, is_equal)
        assert (interned != other, other != interned) == (not is_equal, not is_equal)
        assert (other in [interned], interned in {other}) == (is_equal, is_equal)
    assert hash(interned) == hash(equal_card)
    assert str(interned) == str(equal_card)
    assert all(format(interned, spec) == format(equal_card, spec) for spec in FORMAT_SPECS)
    get_scores = operator.attrgetter("value", "blackjack_score", "is_ace")
    assert get_scores(interned) == get_scores(equal_card)
    assert Hand([interned] * 2).score == Hand([equal_card] * 2).score
    for duplicate in (
        copy.copy,
        copy.deepcopy,
        lambda card: pickle.loads(pickle.dumps(card, protocol)),
    ):
        assert duplicate(interned) is interned
        assert duplicate(equal_card) is not equal_card
        assert (type(duplicate(equal_card)), duplicate(equal_card)) == (other_class, interned)


class Owned(Card):
    __slots__ = ("owner",)

    def __init__(self, owner):
        super().__init__("A", "s")
        self.owner = owner


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_subclass_is_pickled_with_its_attributes(protocol):
    loaded = pickle.loads(pickle.dumps(Owned("ann"), protocol))
    assert (loaded, loaded.owner) == (Card("A", "s"), "ann")


def test_replace_keeps_the_subclass_and_its_attributes():
    original = Owned("ann")
    replaced = copy.replace(original, suit="h")
    assert (type(replaced), replaced.owner, replaced) == (Owned, "ann", Card("A", "h"))
    assert original == Card("A", "s")


def test_subclass_can_extend_equality_through_super():
    class OwnerAware(Owned):
        def __eq__(self, other):
            return super().__eq__(other) and self.owner == other.owner

        __hash__ = Card.__hash__

    class Direct(Card):
        def __eq__(self, other):
            return super().__eq__(other)

    assert OwnerAware("ann") == OwnerAware("ann") != OwnerAware("bo")
    assert hash(OwnerAware("ann")) == hash(Card("A", "s"))
    assert Direct("A", "s") == Direct("A", "s") != Direct("K", "s")


def test_subclass_can_name_card_in_place_of_super():
    class Labelled(Card):
        def __init__(self, label):
            Card.__init__(self, "Q", "h")
            self._text = label

        def __str__(self):
            return f"{self._text} {Card.__str__(self)}"

    assert str(Labelled("trump")) == "trump Q of Hearts"


def test_dataclass_subclass_compares_by_rank_and_suit():
    @dataclass(slots=True)
    class Tagged(Card):
        tag: str

        def __post_init__(self):
            Card.__init__(self, "2", "c")

    assert Tagged("a") == Tagged("b") == Card("2", "c")


def test_overridden_rank_changes_text_hash_and_equality():
    class Wild(Card):
        rank = Rank.KING

    wild = Wild("2", "s")
    assert (str(wild), {wild}) == ("K of Spades", {Card("K", "s")})


@pytest.mark.parametrize("ordering", ORDERINGS)
@pytest.mark.parametrize("method_name", ["__lt__", "__ge__"])
def test_subclass_may_define_an_order(ordering, method_name):
    body = {method_name: lambda left, right: getattr(operator, method_name)(left.rank, right.rank)}
    decorated = functools.total_ordering(type("Ordered", (Card,), body))
    mixed_in = type("Mixed", (Card, functools.total_ordering(type("Order", (), body))), {})
    for card_class in (decorated, mixed_in):
        assert ordering(card_class(2, "s"), card_class(3, "s")) == ordering(2, 3)


def test_subclass_may_override_score_or_rank():
    class Double(Card):
        blackjack_score = property(lambda self: 2 * super().blackjack_score)

    class Wild(Double):
        rank = property(lambda self: self.playing_as)

    class Plain(Card):
        rank = property(lambda self: self.playing_as)

    wild = Plain("2", "s")
    wild.playing_as = Wild.playing_as = Rank.ACE
    assert (wild.blackjack_score, wild.is_ace, Wild("2", "s").is_ace) == (1, True, True)
    assert copy.copy(Double("K", "s")).blackjack_score == 20
    del wild.playing_as


def test_subclass_can_call_a_property_of_card_by_name():
    class Bonus(Card):
        blackjack_score = property(lambda self: Card.blackjack_score.fget(self) + 1)
        is_ace = property(lambda self: not Card.is_ace.fget(self))

    assert (Bonus("9", "s").blackjack_score, Bonus("9", "s").is_ace) == (10, True)


def test_call_of_identity_comparison_is_rejected():
    with pytest.raises(TypeError, match=r"Explicit.__eq__ calls Card.__eq__.*super\(\).__eq__"):

        class Explicit(Card):
            def __eq__(self, other):
                return Card.__eq__(self, other)


class SpanishMixin(AbstractCard):
    blackjack_score = property(lambda self: 0)

    def __new__(cls, *arguments):
        instance = super().__new__(cls)
        instance.arguments = arguments
        return instance

    def __str__(self):
        return f"carta {super().__str__()}"

    def __deepcopy__(self, memo):
        return "copied"


@pytest.mark.parametrize(
    "bases", [(SpanishMixin, Card), (Card, SpanishMixin), (EmptySubclass, SpanishMixin)]
)
def test_mixin_overrides_apply_in_any_position(bases):
    card = type("Mixed", bases, {})("K", "s")
    assert (str(card), card.blackjack_score) == ("carta K of Spades", 0)
    assert (card.arguments, copy.deepcopy(card), card) == (("K", "s"), "copied", Card("K", "s"))


def test_mixin_may_suppress_init_subclass():
    class Registered:
        def __init_subclass__(cls): ...

    class Parent(Registered, Card): ...

    class Child(Parent): ...

    card = Child("K", "s")
    assert (type(card), card, {card}) == (Child, Child("K", "s"), {Card("K", "s")})


def test_enum_members_may_be_cards():
    class Metaclass(abc.ABCMeta, enum.EnumType): ...

    class Trump(Card, enum.Enum, metaclass=Metaclass):
        HIGH = ("A", "s")
        LOW = ("2", "s")

    assert list(Trump) == [Card("A", "s"), Card("2", "s")]
    assert Hand(Trump).score == 13


def test_generic_subclass_keeps_its_attributes():
    class Tagged[TagT](Card):
        def __init__(self, tag: TagT):
            super().__init__("A", "s")
            self.tag = tag

    duplicate = copy.deepcopy(Tagged[int](7))
    assert (duplicate, duplicate.tag) == (Card("A", "s"), 7)

import operator
import random
from collections.abc import MutableSequence
from dataclasses import make_dataclass

import pytest

from cardkit import (
    AbstractCard,
    Card,
    Deck,
    FlippableCard,
    IllegalStateError,
    InvalidValueError,
    Joker,
    Pile,
    Rank,
    ace_high,
    ace_low,
    by_suit,
    parse_cards,
)
from tests.helpers import format_codes


def test_pile_holds_any_items_top_first():
    pile = Pile([1, 2, 3, 2])
    assert pile.peek(2) == [1, 2]
    pile.remove(2)
    assert (repr(pile), str(pile), f"{pile:>8}") == ("Pile([1, 3, 2])", "1, 3, 2", " 1, 3, 2")
    assert 3 in pile
    assert 4 not in pile
    assert Pile().is_empty


def test_pile_can_be_added_to_itself():
    pile = Pile([1, 2])
    pile.put_bottom(pile)
    pile.put_top(pile)
    assert list(pile) == [1, 2] * 4


def yield_then_raise():
    yield 9
    raise ZeroDivisionError


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda pile: pile.draw_cards(4), IllegalStateError, "cannot draw 4 cards: only 3 remain"),
        (lambda pile: pile.draw_cards(-1), InvalidValueError, "n must be at least 0"),
        (lambda pile: pile.draw_cards(1.0), TypeError, "an int"),
        (lambda pile: pile.peek(4), IllegalStateError, "cannot peek at 4 cards"),
        (lambda pile: pile.cut(4), IllegalStateError, "cannot cut 4 cards"),
        (lambda pile: pile.deal(2, each=2), IllegalStateError, "cannot draw 4 cards"),
        (lambda pile: pile.deal(0, each=1), InvalidValueError, "num_hands"),
        (lambda pile: pile.deal(1, each=-1), InvalidValueError, "each"),
        (lambda pile: pile.deal(10**9, each=0), InvalidValueError, "1 to 1,000,000"),
        (lambda pile: pile.remove(7), InvalidValueError, "7 is not in this Pile"),
        (lambda pile: pile.put_top("As"), TypeError, "not str; use parse_cards"),
        (lambda pile: pile.put_top(yield_then_raise()), ZeroDivisionError, None),
        (lambda pile: pile.put_bottom(yield_then_raise()), ZeroDivisionError, None),
        (lambda pile: pile.extend(yield_then_raise()), ZeroDivisionError, None),
        (lambda pile: pile.__setitem__(slice(1), yield_then_raise()), ZeroDivisionError, None),
        (lambda pile: pile.remove_cards([1, 7]), InvalidValueError, "7 is not in this Pile"),
        (lambda pile: pile.remove_cards([1, 1]), InvalidValueError, "1 is not in this Pile"),
        (lambda pile: pile.remove_cards(yield_then_raise()), ZeroDivisionError, None),
        (lambda pile: operator.imul(pile, 10**17), MemoryError, None),
        (lambda pile: pile.copy(seed=1, shuffler=random.Random()), InvalidValueError, "not both"),
        (lambda pile: pile.index(7), InvalidValueError, "7 is not in this Pile"),
        (lambda pile: pile.sort({3: 2, 1: 1, 2: "x"}.get), TypeError, None),
    ],
)
def test_failed_call_changes_nothing(call, error, message):
    pile = Pile([3, 1, 2])
    with pytest.raises(error, match=message):
        call(pile)
    assert list(pile) == [3, 1, 2]


@pytest.mark.parametrize(
    ("key", "order"),
    [
        (ace_high, "2d 2s 9h Tc Ks Ah"),
        (ace_low, "Ah 2d 2s 9h Tc Ks"),
        (by_suit, "2s Ks 9h Ah Tc 2d"),
    ],
)
def test_sort_keys_give_expected_order(key, order):
    pile = Pile(parse_cards("Ks 2d Ah Tc 2s 9h"))
    pile.sort(key)
    assert format_codes(pile) == order


def test_sort_keys_return_conventional_numbers():
    cards = parse_cards("2s Ks As")
    assert [list(map(key, cards)) for key in (ace_high, ace_low)] == [[2, 13, 14], [2, 13, 1]]


def test_pile_holds_and_formats_jokers():
    pile = Pile([*Joker, *parse_cards("As")])
    assert str(pile) == "Red Joker, Black Joker, A of Spades"
    assert (f"{pile:code}", f"{pile:glyph}") == ("RJ, BJ, As", "🂿, 🃏, 🂡")
    assert (repr(Joker.RED), f"{Joker.RED:>10}") == ("Joker.RED", " Red Joker")
    assert not isinstance(Joker.RED, AbstractCard)
    with pytest.raises(TypeError, match="not Joker"):
        Deck().put_top(Joker)


def test_top_and_indexing_do_not_remove_cards():
    pile = Pile([3, 1, 2])
    assert (pile.top, pile[0], pile[-1], pile[1:], len(pile)) == (3, 3, 2, [1, 2], 3)
    with pytest.raises(IndexError, match="index 3 is out of range: this Pile has 3 cards"):
        pile[3]
    with pytest.raises(IllegalStateError, match="empty Deck has no top"):
        _ = Deck([]).top
    with pytest.raises(AttributeError):
        pile.top = 7


def test_piles_compare_by_their_cards_in_order_and_have_no_hash():
    assert Pile([1, 2]) == Pile([1, 2], seed=1) != Pile([2, 1])
    assert Pile(Deck()) == Deck() != Deck(packs=2)
    assert Pile([1]) != [1]
    for pile in (Pile(), Deck()):
        with pytest.raises(TypeError, match="unhashable"):
            hash(pile)


def test_dataclass_rejects_a_deck_as_a_default():
    with pytest.raises(ValueError, match="default_factory"):
        make_dataclass("Game", [("stock", Deck, Deck())])


def test_sum_and_product_are_plain_piles_with_a_copied_shuffler():
    deck, expected = Deck(seed=1), Deck(packs=2, shuffled=True, seed=1)
    for pile in (deck + Deck(), deck * 2, 2 * deck):
        pile.shuffle()
        assert (type(pile), pile) == (Pile, expected)
    assert deck == Deck()
    cards = alias = []
    cards += deck
    assert cards is alias


def test_reverse_sort_is_stable():
    pile = Pile(parse_cards("2d Ks 2s"))
    pile.sort(ace_high, reverse=True)
    assert format_codes(pile) == "Ks 2d 2s"


@pytest.mark.parametrize("key", [ace_high, ace_low, by_suit])
def test_sort_keys_put_jokers_last_and_reject_non_cards(key):
    assert sorted([*Joker, *Deck()], key=key)[-2:] == list(Joker)
    for non_card in ("A", 5, None, [Deck().top]):
        with pytest.raises(TypeError, match=f"not {type(non_card).__name__}"):
            key(non_card)


def test_ranks_sort_as_their_cards_do():
    assert [ace_high(rank) for rank in Rank] == list(range(2, 15))
    assert [ace_low(rank) for rank in Rank] == [*range(2, 14), 1]
    with pytest.raises(TypeError, match="not Rank"):
        by_suit(Rank.ACE)


@pytest.mark.parametrize(
    ("invalid_call", "hint"),
    [
        (lambda deck: deck.put_top(Joker), r"Deck\(jokers=2\)"),
        (lambda deck: deck.remove("As"), "parse_card"),
    ],
)
def test_common_mistake_gets_a_hint_and_changes_nothing(invalid_call, hint):
    deck = Deck()
    with pytest.raises(TypeError, match=hint):
        invalid_call(deck)
    assert list(deck) == list(Deck())


def test_draw_all_returns_the_shuffled_order():
    pile, expected = Pile(range(9), shuffled=True, seed=1), Pile(range(9), seed=1)
    expected.shuffle()
    assert pile.draw_all() == list(expected) != list(range(9))
    assert (len(pile), pile.draw_all()) == (0, [])


def test_iteration_uses_a_snapshot():
    pile = Pile([1, 2, 3])
    assert [(card, pile.draw_card()) for card in pile] == [(1, 1), (2, 2), (3, 3)]
    pile = Pile([1, 2, 3])
    assert [(card, pile.draw_card()) for card in reversed(pile)] == [(3, 1), (2, 2), (1, 3)]


def test_random_module_accepts_a_pile():
    deck, model = Deck(), list(Deck())
    assert isinstance(deck, MutableSequence)
    assert random.Random(1).sample(deck, 5) == random.Random(1).sample(model, 5)
    random.Random(1).shuffle(deck)
    random.Random(1).shuffle(model)
    assert list(deck) == model
    assert {name for name in dir(list) if name[0] != "_"} <= set(dir(Pile))


def test_subclass_may_shadow_list_methods_with_attributes():
    column = type("Column", (Pile,), {"index": 3, "count": 0, "extend": None})([1, 2])
    column.remove(1)
    column.put_bottom([3])
    assert column.draw_all() == [2, 3]


def test_remove_and_index_prefer_the_identical_card():
    ace = Card("A", "s")
    face_down, face_up = FlippableCard(ace), FlippableCard(ace, face_up=True)
    pile = Pile([face_down, face_up, ace])
    assert [pile.index(card) for card in (face_down, face_up, ace)] == [0, 1, 2]
    assert pile.index(FlippableCard(ace)) == pile.index(ace, 0, -1) == 0
    pile.remove(face_up)
    assert format_codes(pile) == "?? As"
    pile.remove(FlippableCard(ace))
    assert pile.top is ace


def test_remove_cards_removes_one_occurrence_of_each():
    pile = Pile(parse_cards("As Kd As 2c As"))
    pile.remove_cards(iter(parse_cards("As 2c As")))
    assert format_codes(pile) == "Kd As"
    pile.remove_cards(pile)
    assert pile.is_empty


@pytest.mark.parametrize("pile", [Deck(), Deck([]), Pile([Joker.RED, Card("A", "s")])])
@pytest.mark.parametrize("method_name", ["__contains__", "index", "count", "remove"])
def test_searching_cards_for_a_string_names_parse_card(pile, method_name):
    with pytest.raises(TypeError, match=r"the str 'As'; use parse_card\(\) to make a card$"):
        getattr(pile, method_name)("As")


@pytest.mark.parametrize("items", [[], ["Kd"], ["Kd", Card("A", "s")]])
def test_pile_that_may_hold_strings_can_be_searched_for_one(items):
    pile = Pile(items)
    assert ("As" in pile, "Kd" in pile, pile.count("As")) == (False, bool(items), 0)
    with pytest.raises(InvalidValueError, match="not in this Pile"):
        pile.index("As")


def test_sorting_cards_without_a_key_names_the_keys():
    with pytest.raises(TypeError, match="key=ace_high, ace_low or by_suit"):
        Pile(Deck()).sort()


def test_reverse_calls_no_overridable_setter():
    # MutableSequence.reverse swaps by assignment, so an interrupt could lose a card.
    class Interrupted(Pile):
        def __setitem__(self, index, value):
            raise KeyboardInterrupt

    pile = Interrupted([1, 2, 3])
    pile.reverse()
    assert list(pile) == [3, 2, 1]


@pytest.mark.parametrize(
    "make_options", [lambda: {"seed": 2}, lambda: {"shuffler": random.Random(2)}]
)
def test_copy_takes_a_new_shuffler(make_options):
    original = Deck(seed=1)
    duplicate = original.copy(**make_options())
    duplicate.shuffle()
    assert (type(duplicate), duplicate) == (Deck, Deck(shuffled=True, **make_options()))
    original.shuffle()
    assert original == Deck(shuffled=True, seed=1)


def test_copies_that_share_a_shuffler_sample_different_orders():
    deck, generator = Deck(seed=1), random.Random(2)
    samples = [deck.copy(shuffler=generator) for _ in range(20)]
    for sample in samples:
        sample.shuffle()
    assert len({tuple(sample) for sample in samples}) == 20


def test_copy_with_a_new_shuffler_uses_a_subclass_copy_method():
    class Logged(Pile):
        def __copy__(self):
            duplicate = super().__copy__()
            duplicate.log = self.log.copy()
            return duplicate

    pile = Logged([1])
    pile.log = []
    assert pile.copy(seed=1).log is not pile.log

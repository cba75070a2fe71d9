import re
from xml.etree import ElementTree

import pytest

from cardkit import (
    AbstractCard,
    Card,
    Deck,
    FlippableCard,
    Hand,
    InvalidValueError,
    Joker,
    Pile,
    Suit,
)
from cardkit.svg import render
from tests.helpers import PROJECT_ROOT, parse_hand

ALL_FACES = [*Deck(), *Joker, FlippableCard(Card("A", "s"))]


def test_each_face_is_distinct_and_self_contained():
    svg_bodies = set()
    for card in ALL_FACES:
        svg = render(card)
        root = ElementTree.fromstring(svg)
        assert {node.tag.split("}")[1] for node in root.iter()} <= {"svg", "g", "rect", "path"}
        assert not re.search(r"href|url\(| id=|font", svg)
        assert root.get("aria-label") == f"{card:name}"
        svg_bodies.add(svg.split(">", 1)[1])
    assert len(svg_bodies) == 55


@pytest.mark.parametrize("pip_count", range(1, 11))
def test_number_card_has_center_pips_and_two_corner_pips(pip_count):
    assert render(Card(str(pip_count), "Hearts")).count('fill="#c8102e"') == pip_count + 2


def test_face_down_cards_render_identically():
    assert len({render(FlippableCard(card)) for card in Deck()}) == 1
    assert render(FlippableCard(Card("2", "c"), face_up=True)) == render(Card("2", "c"))


def test_none_renders_as_card_back():
    assert render([None]) == render(FlippableCard(Card("2", "c")))


def test_repr_svg_matches_render():
    hand = parse_hand("As Td")
    assert (hand._repr_svg_(), hand[0]._repr_svg_()) == (render(list(hand)), render(hand[:1]))
    assert Joker.RED._repr_svg_() == render(Joker.RED)
    assert Pile(ALL_FACES)._repr_svg_() == render(ALL_FACES)


def test_repr_svg_is_none_for_non_cards_or_large_pile():
    assert Pile([Card("A", "s"), 1])._repr_svg_() is None
    assert Deck(packs=10)._repr_svg_() is None


@pytest.mark.parametrize(
    ("card_count", "expected_size"),
    [(0, "1 140"), (1, "100 140"), (13, "1396 140"), (14, "1396 288")],
)
def test_rows_wrap_after_thirteen_cards(card_count, expected_size):
    root = ElementTree.fromstring(render(Hand(Deck().peek(card_count))))
    assert root.get("viewBox") == f"0 0 {expected_size}"


def test_markup_in_custom_card_is_rejected():
    class MarkupRankCard(AbstractCard):
        rank = '"><script>'
        suit = Suit.CLUBS

    class MarkupFormatCard(Card):
        def __format__(self, spec):
            return MarkupRankCard.rank

    with pytest.raises(TypeError, match="must be a Rank"):
        render(MarkupRankCard())
    with pytest.raises(InvalidValueError):
        render(MarkupFormatCard(2, "s"))
    with pytest.raises(TypeError):
        render(["As"])


def test_documentation_image_is_current():
    cards = [*parse_hand("As Th 7c Qd Ks"), FlippableCard(Card("2", "s"))]
    assert (PROJECT_ROOT / "docs/images/cards.svg").read_text("utf-8") == render(cards)

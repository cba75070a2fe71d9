import re
from xml.etree import ElementTree

import pytest

from cardkit.casino import TableView
from tests.helpers import make_table

SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"


def parse_svg(view):
    """Return the text elements in the SVG of `view`, and the ARIA labels of its hands."""
    root = ElementTree.fromstring(view._repr_svg_().encode())
    hands = root.findall(f"{SVG_NAMESPACE}g/{SVG_NAMESPACE}svg")
    labels = [hand.get("aria-label") for hand in hands]
    return [text.text for text in root.findall(f"{SVG_NAMESPACE}text")], labels


def test_svg_shows_round_in_play():
    table = make_table("8s Ad 8h 6d Ts Kc As", "1D 0%", min_bet=5, max_bet=50)
    table.deal({"ann": 10})
    for action in ["insure", "split", "hit"]:
        table.act(action)
    texts, labels = parse_svg(table.view())
    assert texts == [
        "Dealer",
        "soft 11",
        "ann: bankroll 75, insurance 5, net -5",
        "28, stake 10, bust",
        "> soft 19, stake 10",
        "To play: ann (stand, hit, double)",
        str(table.rules),
        "45 cards left, shuffle before the next deal, minimum bet 5, maximum bet 50",
    ]
    assert labels[0] == "Ace of Diamonds, face-down card"
    assert labels[2] == "Eight of Hearts, Ace of Spades"


def test_hands_do_not_overlap_and_only_active_hand_is_highlighted():
    table = make_table("8s Ts 9d 8h 7s 6d 3s", players="ab")
    table.deal({"a": 1, "b": 1})
    table.act("split")
    assert [text for text in parse_svg(table.view())[0] if ">" in text] == ["> 11, stake 1"]
    markup = table.view()._repr_svg_()
    origins = re.findall(r'translate\((\S+) (\S+)\) scale\(0.6\)"><svg', markup)
    _, first_hand_x, second_hand_x, _ = (float(x) for x, _ in origins)
    dealer_y, first_player_y, _, second_player_y = (float(y) for _, y in origins)
    two_card_width, card_height = 0.6 * 208, 0.6 * 140
    assert second_hand_x - first_hand_x > two_card_width
    assert min(first_player_y - dealer_y, second_player_y - first_player_y) > card_height


def test_svg_renders_view_without_rules_or_hands():
    table = make_table()
    table.place_bet("ann", 5)
    view = table.view()
    texts = ["Dealer", "ann: bankroll 100, next bet 5", "312 cards left"]
    assert parse_svg(TableView(view.dealer, view.seats, None, 312)) == (texts, [])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("</text><script>&amp;", "</text><script>&amp;"),
        ("a\x00\n\uffff\u202e", r"a\x00\n\uffff\u202e"),
        ("東" * 200, "東" * 200),
    ],
    ids=range(3),
)
def test_player_name_is_escaped_and_fits_in_image(name, expected):
    table = make_table("2s 9d 3s", players=[name])
    table.deal({name: 1})
    texts, _ = parse_svg(table.view())
    assert {f"{expected}: bankroll 99", f"To play: {expected} (stand, hit, double)"} <= set(texts)
    width = ElementTree.fromstring(table.view()._repr_svg_()).get("width")
    assert int(width) > 14 * len(expected)

import decimal
import json
import pickle
from collections import Counter
from dataclasses import make_dataclass
from decimal import Decimal
from enum import Enum
from types import MappingProxyType

import pytest

from cardkit import FlippableCard, IllegalActionError, InvalidValueError, parse_cards
from cardkit.casino import Action, Rules, SeatView, Shuffled, Table, TableView
from tests.helpers import assert_rejected, choose_hit_below_17, format_codes, make_table, play_round


@pytest.mark.parametrize(
    ("bet", "error_type", "message"),
    [
        (0, InvalidValueError, "above zero"),
        (-5, InvalidValueError, "above zero"),
        ("NaN", InvalidValueError, "finite"),
        (Decimal("sNaN"), InvalidValueError, "finite"),
        ("Infinity", InvalidValueError, "finite"),
        (10**24, InvalidValueError, r"below 10\^24"),
        ("1e999999999", InvalidValueError, "below 10"),
        ("1e-999999999", InvalidValueError, "8 decimal places"),
        ("5.000000001", InvalidValueError, "8 decimal places"),
        ("ten", InvalidValueError, "a number"),
        (10.0, TypeError, "not float"),
        (True, TypeError, "not bool"),
        ("4.99", IllegalActionError, "minimum bet is 5$"),
        (201, IllegalActionError, "maximum bet is 200$"),
        ("100.01", IllegalActionError, "bankroll for 'bo' is only 100$"),
    ],
)
def test_invalid_bet_is_rejected(bet, error_type, message):
    table = make_table(players=["ann", "bo"], min_bet=5, max_bet=200)
    with assert_rejected(table, error_type, message):
        table.deal({"ann": 10, "bo": bet})
    with assert_rejected(table, error_type, message):
        table.check_bet("bo", bet)


def test_bet_limits_are_inclusive_and_exposed_as_properties():
    table = make_table(min_bet="2.5", max_bet="2.50")
    assert (str(table.min_bet), str(table.max_bet)) == ("2.5", "2.5")
    assert table.deal(MappingProxyType({"ann": Decimal("2.5")}))
    assert (Table().min_bet, Table().max_bet, Table().rules) == (None, None, Rules())


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda table: table.deal({"zed": 1}), InvalidValueError, "'zed' is not seated"),
        (lambda table: table.bankroll("zed"), InvalidValueError, "not seated"),
        (lambda table: table.net("zed"), InvalidValueError, "not seated"),
        (lambda table: table.leave("zed"), InvalidValueError, "not seated"),
        (lambda table: table.add_chips("zed", 1), InvalidValueError, "not seated"),
        (lambda table: table.add_chips("ann", 0), InvalidValueError, "above zero"),
        (lambda table: table.net(7), TypeError, "player must be a str"),
        (lambda table: table.deal({}), InvalidValueError, "at least one bet"),
        (lambda table: table.deal(10), TypeError, "mapping"),
        (lambda table: table.act("hit"), IllegalActionError, "no round"),
        (lambda table: table.sit("ann", bankroll=1), IllegalActionError, "already seated"),
        (lambda table: table.sit("", bankroll=1), InvalidValueError, "1 to 200"),
        (lambda table: table.sit("x" * 201, bankroll=1), InvalidValueError, "1 to 200"),
        (lambda table: table.sit("\ud83d\ude00", bankroll=1), InvalidValueError, "surrogates"),
        (lambda table: table.sit(7, bankroll=1), TypeError, "str"),
        (lambda table: table.sit("bo", bankroll=-1), InvalidValueError, "zero or more"),
    ],
)
def test_invalid_call_between_rounds_is_rejected(call, error_type, message):
    table = make_table()
    with assert_rejected(table, error_type, message):
        call(table)


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda table: table.deal({"bo": 1}), IllegalActionError, "in play"),
        (lambda table: table.check_bet("bo", 1), IllegalActionError, "in play"),
        (lambda table: table.leave("ann"), IllegalActionError, "once this round is over"),
        (lambda table: table.act("split"), IllegalActionError, "choose from stand, hit, double$"),
        (lambda table: table.act("fold"), InvalidValueError, "no such action: 'fold'"),
        (lambda table: table.act(1), TypeError, "an Action"),
        (lambda table: table.act("hit", player="bo"), IllegalActionError, "the turn of 'ann'"),
        (lambda table: table.act("hit", player=1), TypeError, "player"),
        (lambda table: table.act("hit", turn=0), IllegalActionError, "this is turn 1"),
        (lambda table: table.act("hit", turn="1"), TypeError, "turn"),
        (lambda table: table.act("hit", turn=True), TypeError, "turn"),
    ],
)
def test_invalid_call_during_round_is_rejected(call, error_type, message):
    table = make_table("2s 9d 3s 8d", players=["ann", "bo"])
    table.deal({"ann": 10})
    with assert_rejected(table, error_type, message):
        call(table)


@pytest.mark.parametrize(
    ("arguments", "error_type", "message"),
    [
        ({"rules": "6D"}, TypeError, "Rules.parse"),
        ({"cards": "As"}, TypeError, "parse_cards"),
        (
            {"cards": parse_cards("As " * 7)},
            InvalidValueError,
            "A of Spades 7 times, but the shoe has only 6",
        ),
        ({"seed": -1}, InvalidValueError, "seed"),
        ({"min_bet": 5, "max_bet": 4}, InvalidValueError, "min_bet"),
    ],
)
def test_constructor_rejects_invalid_argument(arguments, error_type, message):
    with pytest.raises(error_type, match=message):
        Table(**arguments)


def test_table_seats_at_most_seven_players():
    table = make_table(players=[*"abcdef", "g" * 200], bankroll=0)
    with assert_rejected(table, IllegalActionError, "seats 7"):
        table.sit("h", bankroll=1)
    table.add_chips("a", "0.5")
    assert table.leave("a") == Decimal("0.5")
    table.sit("h", bankroll=1)
    assert table.players == (*"bcdef", "g" * 200, "h")


def test_duplicate_request_is_rejected():
    table = make_table("2s 9d 3s 8d 2h")
    table.deal({"ann": 10})
    turn_number = table.turn.number
    table.act("hit", player="ann", turn=turn_number)
    with assert_rejected(table, IllegalActionError):
        table.act("hit", player="ann", turn=turn_number)


def test_add_chips_updates_legal_actions():
    table = make_table("8s 9d 8h 8d", bankroll=10)
    table.deal({"ann": 10})
    assert (table.bankroll("ann"), table.turn.actions) == (0, ("stand", "hit"))
    table.add_chips("ann", 10)
    assert table.turn.actions == ("stand", "hit", "double", "split")


def test_reseated_player_has_no_state_from_previous_round():
    table = make_table("As 9d Ks 8d")
    table.deal({"ann": 10})
    assert table.leave("ann") == 115
    table.sit("ann", bankroll=1)
    for candidate in (table, Table.from_json(table.to_json())):
        assert (candidate.net("ann"), candidate.view().seats[0].hands) == (0, ())


def test_player_name_of_str_subclass_is_stored_as_plain_str():
    north = Enum("Position", {"NORTH": "north"}, type=str).NORTH
    table = make_table("Ts 9d Th 8c", players=[north])
    first_event, *_ = table.deal({north: 10})
    names = [*table.players, table.turn.player, first_event.player, first_event.to_dict()["player"]]
    assert [(type(name), name) for name in names] == [(str, "north")] * 4
    table.act("stand", player=north)
    assert table.bankroll(north) == 110


def test_money_is_exact_in_any_decimal_context():
    bet = "999999999999999999999999.99999999"
    with decimal.localcontext(prec=2, traps=[decimal.Inexact, decimal.Rounded]):
        table = make_table("As 7d Ks 7h", "10001:10000", bankroll=bet)
        table.deal({"ann": bet})
        restored = Table.from_json(table.to_json())
        assert str(restored.net("ann")) == "1000099999999999999999999.999999989999"
        assert str(restored.bankroll("ann")) == "2000099999999999999999999.999999979999"


def test_view_converts_to_text_and_dict():
    table = make_table("8s Ad 8h 6d As", players=["ann", "b\x1b[2J\no"])
    assert str(table.view()).startswith("Dealer: no cards\nann: bankroll 100\n")
    table.deal({"ann": 5})
    table.act("insure")
    table.act("split")
    assert str(table.view()).splitlines() == [
        "Dealer: Ad ?? (soft 11)",
        "ann: bankroll 87.5, insurance 2.5",
        "  8s As (soft 19), stake 5",
        "  8h (8), stake 5",
        r"b\x1b[2J\no: bankroll 100",
        "To play: ann, hand 1 (stand, hit, double)",
    ]
    view_dict = table.view().to_dict()
    assert json.loads(json.dumps(view_dict)) == view_dict
    common_fields = {"is_soft": True, "result": None}
    assert view_dict["dealer"] == {"cards": ["Ad", None], "score": 11, "stake": "0"} | common_fields
    assert (
        view_dict["seats"][0]["hands"][0]
        == {"cards": ["8s", "As"], "score": 19, "stake": "5"} | common_fields
    )
    assert (view_dict["turn"]["rules"], view_dict["cards_left"]) == (str(Rules()), 307)


def test_cards_argument_accepts_any_card_implementation():
    table = Table(cards=map(FlippableCard, parse_cards("2s 9d 3s")))
    table.sit("ann", bankroll=1)
    table.deal({"ann": 1})
    assert format_codes(table.turn.cards) == "2s 3s"


def test_only_seeded_table_is_reproducible():
    def play_rounds(seed):
        table = make_table("", "0%", seed=seed)
        return [play_round(table, choose_hit_below_17) for _ in range(5)]

    assert play_rounds(1) == play_rounds(1) != play_rounds(2)
    assert play_rounds(None) != play_rounds(None)


def test_shuffle_is_uniform():
    table = make_table("", "1D 0%", 10**6)
    first_card_counts = Counter(play_round(table, choose_hit_below_17)[1].card for _ in range(5200))
    # The 99.9th percentile of the chi-square distribution with 51 degrees of freedom.
    assert sum(count**2 for count in first_card_counts.values()) / 100 - 5200 < 88


def test_view_shows_finished_round():
    table = make_table("8s Kd 9h Ad")
    table.deal({"ann": 5})
    assert str(table.view()).splitlines() == [
        "Dealer: Kd Ad (soft 21), blackjack",
        "ann: bankroll 95",
        "  8s 9h (17), stake 5, loss",
    ]


@pytest.mark.parametrize(
    ("reason", "actions", "call"),
    [
        ("stale_turn", "", lambda table: table.act("hit", turn=7)),
        ("stale_turn", "stand", lambda table: table.act("stand", player="ann", turn=1)),
        ("wrong_player", "", lambda table: table.act("hit", player="bo")),
        ("illegal_move", "", lambda table: table.act("split")),
        ("illegal_move", "hit", lambda table: table.act("double")),
        ("not_enough_chips", "", lambda table: table.act("double")),
        ("not_enough_chips", "stand", lambda table: table.deal({"ann": 10})),
        ("no_round", "stand", lambda table: table.act("stand")),
        ("round_in_play", "", lambda table: table.deal({"bo": 5})),
        ("round_in_play", "", lambda table: table.leave("ann")),
        ("below_min_bet", "stand", lambda table: table.deal({"bo": 1})),
        ("above_max_bet", "stand", lambda table: table.deal({"bo": 11})),
        ("already_seated", "", lambda table: table.sit("bo", bankroll=1)),
        ("table_full", "", lambda table: table.sit("new", bankroll=1)),
    ],
)
def test_illegal_action_error_has_reason(reason, actions, call):
    table = make_table("2s 9d 3s 8d 4s", "", 15, ["ann", "bo", *"cdefg"], min_bet=5, max_bet=10)
    table.deal({"ann": 10})
    for action in actions.split():
        table.act(action)
    with pytest.raises(IllegalActionError) as exc_info:
        call(table)
    assert exc_info.value.reason == pickle.loads(pickle.dumps(exc_info.value)).reason == reason


def test_cards_seen_keeps_order_when_hole_card_equals_earlier_card():
    table = make_table("Ks Kd Kh Kc 2s 9d 3s Ks 4s")
    assert (table.cards_seen, table.shuffle_due) == ((), False)
    play_round(table, choose_hit_below_17)
    table.deal({"ann": 1})
    table.act("hit")
    assert format_codes(table.cards_seen) == "Ks Kd Kh Kc 2s 9d 3s 4s"


def test_hand_view_accepts_card_format_specs():
    table = make_table("As 9d 6h Tc")
    table.deal({"ann": 5})
    view = table.view()
    assert f"{view.dealer:symbol} / {view.dealer:letters}" == "9♦ 🂠 (9) / D9 ? (9)"
    assert f"{view.seats[0].hands[0]:symbol}" == "A♠ 6♥ (soft 17), stake 5"
    assert f"{view.dealer}|{view.dealer:>11}" == "9d ?? (9)|  9d ?? (9)"
    assert f"{view.dealer:>10letters}" == "  D9 ? (9)"
    with pytest.raises(InvalidValueError, match="unknown format 'fancy'"):
        format(view.dealer, "fancy")


def test_view_includes_rules_limits_bets_and_nets():
    table = make_table("Ts Ts 9d 6s 6h 8c Kd", "LS 0%", players="abc", min_bet=2, max_bet=50)
    assert not table.view().shuffle_due
    table.deal({"a": 10, "b": 4})
    table.act("hit")
    assert [seat.hands[0].result for seat in table.view().seats[:2]] == ["bust", None]
    table.act("surrender")
    table.place_bet("c", 3)
    view = table.view()
    assert (view.rules, view.min_bet, view.max_bet, view.shuffle_due) == (table.rules, 2, 50, True)
    assert [(seat.bet, seat.net) for seat in view.seats] == [(0, -10), (0, -2), (3, 0)]
    assert pickle.loads(pickle.dumps(view)) == view


@pytest.mark.parametrize(
    ("base", "required_field_count"), [(TableView, 4), (SeatView, 4), (Shuffled, 1)]
)
def test_record_subclass_can_add_required_fields(base, required_field_count):
    subclass = make_dataclass("Custom", ["note", "type"], bases=(base,), frozen=True)
    record = subclass(*[None] * required_field_count, "hello", "custom")
    assert (record.type, record.note) == ("custom", "hello")


@pytest.mark.parametrize("name", ["chip", "shuffle_due", "cards_seen"])
def test_property_is_read_only(name):
    table = make_table(chip=5)
    with assert_rejected(table, AttributeError):
        setattr(table, name, 1)
    assert (table.chip, table.shuffle_due, table.cards_seen) == (5, False, ())


def test_chip_cached_in_stored_pickle_is_ignored():
    table = Table.__new__(Table)
    table.__setstate__({"_state": make_table(chip=5).to_json(), "chip": 1})
    assert table.chip == 5


@pytest.mark.parametrize("text", ["Stand", "STAND"])
def test_action_name_is_case_insensitive(text):
    table = make_table("Ts 9d Th 8c")
    table.deal({"ann": 10})
    assert table.act(text)[0].action is Action.STAND
    assert table.net("ann") == 10

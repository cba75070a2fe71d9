"""Bets that `place_bet` stores until the next deal."""

import pytest

from cardkit import IllegalActionError, InvalidValueError
from cardkit.casino import Table
from tests.helpers import assert_rejected, choose_hit_below_17, make_table, play_round


@pytest.fixture(params=["first round", "later round"])
def table(request):
    table = make_table(
        "Ts Th Tc Td Ks Kh Kc Kd 2s 3s 4s 5s 6s 7s", players="abc", min_bet=2, max_bet=200
    )
    if request.param == "later round":
        play_round(table, choose_hit_below_17, bet=2)  # Every hand pushes.
    return table


def get_placed_bets(table):
    return [seat.bet for seat in table.view().seats]


def get_stakes(table):
    return [sum(hand.stake for hand in seat.hands) for seat in table.view().seats]


def get_rejection_reason(table, method, *arguments):
    """Assert that the call is rejected without changing `table`, and return the error's reason."""
    with assert_rejected(table, IllegalActionError):
        method(*arguments)
    with pytest.raises(IllegalActionError) as exc_info:
        method(*arguments)
    return exc_info.value.reason


def test_placed_bets_are_dealt_in_seating_order_and_cleared(table):
    for player, amount in [("c", 9), ("b", 4), ("a", "2.5"), ("c", 100), ("b", 0), ("b", 0)]:
        table.place_bet(player, amount)
        table = Table.from_json(table.to_json())
    assert (get_placed_bets(table), table.bankroll("c")) == ([2.5, 0, 100], 100)
    assert "a: bankroll 100, next bet 2.5\n" in str(table.view())
    assert [event.player for event in table.deal()[:3]] == ["a", "c", None]
    assert (get_placed_bets(table), get_stakes(table)) == ([0, 0, 0], [2.5, 0, 100])


def test_deal_with_explicit_bets_clears_placed_bets(table):
    table.place_bet("a", 5)
    with assert_rejected(table, InvalidValueError, "at least one bet"):
        table.deal({})
    table.deal({"b": 7})
    assert (get_placed_bets(table), get_stakes(table)) == ([0, 0, 0], [0, 7, 0])


def test_leave_cancels_placed_bet(table):
    table.place_bet("a", 5)
    assert table.leave("a") == 100
    table.sit("a", bankroll=1)
    assert get_placed_bets(table) == [0, 0, 0]
    assert get_rejection_reason(table, table.deal) == "no_bets"


def test_rejected_bet_keeps_previous_bet(table):
    table.place_bet("a", 5)
    reasons = [get_rejection_reason(table, table.place_bet, "a", bet) for bet in (1, 201, 101)]
    assert reasons == ["below_min_bet", "above_max_bet", "not_enough_chips"]
    for player, amount in [("a", -1), ("a", "ten"), ("zed", 5), ("zed", 0)]:
        with assert_rejected(table, InvalidValueError):
            table.place_bet(player, amount)
    assert get_placed_bets(table) == [5, 0, 0]


def test_betting_is_rejected_during_round(table):
    table.deal({"a": 5})
    assert get_rejection_reason(table, table.deal) == "round_in_play"
    for amount in (0, 5):
        assert get_rejection_reason(table, table.place_bet, "b", amount) == "round_in_play"

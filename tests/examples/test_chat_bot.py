import re
import runpy

import pytest

from cardkit.casino import Table
from tests.helpers import PROJECT_ROOT, make_table

CHAT_BOT = runpy.run_path(PROJECT_ROOT / "docs/examples/chat_bot.py")


def send_message(store, player, message):
    return CHAT_BOT["handle_message"](store, "lobby", player, message)


def load_table(store):
    return Table.from_json(store["lobby"])


def make_store(cards):
    return {"lobby": make_table(cards, players=(), chip=1, min_bet=5).to_json()}


def test_sample_conversation_handles_wrong_player_duplicate_and_timeout(run_example):
    replies = run_example("chat_bot.py").split("\n\n")
    assert "[stand 1] [hit 1]" in replies[2]
    assert "Sorry: it is the turn of 'north'" in replies[3]
    assert "Sorry: that turn is not open; this is turn 2" in replies[5]
    assert len(re.findall(r"stake 10, (win|loss|push)", replies[6])) == 2
    assert "You leave with 110 chips." in replies[7]


def test_deal_includes_only_players_who_bet():
    store = {}
    for player, message in [("a", "join"), ("b", "join"), ("c", "bet 5"), ("a", "deal 100")]:
        send_message(store, player, message)
    seats = load_table(store).view().seats
    assert [[hand.stake for hand in seat.hands] for seat in seats] == [[100], [], [5]]


def test_leave_frees_seat_at_full_table():
    store = {}
    for player in "abcdefg":
        send_message(store, player, "join")
    assert "the table is full" in send_message(store, "h", "join")
    assert "You leave with 100 chips." in send_message(store, "c", "leave")
    send_message(store, "h", "join")
    assert load_table(store).players == tuple("abdefgh")


@pytest.mark.parametrize(("bet", "expected_bankroll"), [(100, 100), (96, 104), (95, 5)])
def test_rebuy_adds_chips_only_below_minimum_bet(bet, expected_bankroll):
    store = make_store("Ts Td 9s Kd")  # 19 loses to 20.
    for message in [f"deal {bet}", "stand 1", "rebuy", "rebuy"]:
        send_message(store, "a", message)
    assert load_table(store).bankroll("a") == expected_bankroll


def test_rebuy_is_allowed_while_other_players_are_in_round():
    store = make_store("Ts Td 9s Kd 2s 3s 4s 5s")
    for player, message in [("a", "deal 100"), ("a", "stand 1"), ("b", "deal 5"), ("a", "rebuy")]:
        send_message(store, player, message)
    table = load_table(store)
    assert (table.turn.player, table.bankroll("a")) == ("b", 100)


@pytest.mark.parametrize("message", ["leave", "rebuy"])
@pytest.mark.parametrize("player", ["all-in player", "unseated player"])
def test_leave_and_rebuy_are_rejected_with_hand_in_play_or_no_seat(player, message):
    store = make_store("Ts Td 9s Kd")
    send_message(store, "all-in player", "deal 100")
    initial_store = dict(store)
    assert send_message(store, player, message).startswith("Sorry: ")
    assert store == initial_store

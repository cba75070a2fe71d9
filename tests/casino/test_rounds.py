from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from cardkit import Deck, Hand, IllegalActionError, parse_card
from cardkit.casino import (
    ActionTaken,
    CardDealt,
    HandSettled,
    HoleCardShown,
    InsuranceSettled,
    RoundVoided,
    Shuffled,
    Table,
)
from cardkit.reference import BlackjackGame
from tests.helpers import (
    assert_rejected,
    choose_hit_below_17,
    format_codes,
    load_json,
    make_table,
    play_round,
)


def play_actions(table, actions, bets=None):
    """Play a round and return its events. An action with the prefix "!" must be rejected."""
    events = table.deal(bets or {"ann": 10})
    for action in actions:
        if action.startswith("!"):
            with assert_rejected(table, IllegalActionError, "choose from"):
                table.act(action[1:])
        else:
            events += table.act(action)
    assert table.turn is None
    return events


def count_dealt_cards(table):
    return 52 * table.rules.decks - table.view().cards_left


SCRIPTED_ROUNDS = load_json("rounds.json")["rounds"] + load_json("variant_rounds.json")["rounds"]


@pytest.mark.parametrize("case", SCRIPTED_ROUNDS, ids=lambda case: case["why"])
def test_scripted_round_has_expected_net_and_card_count(case):
    table = make_table(case["cards"], case["rules"], case["bankroll"])
    play_actions(table, case["actions"], {"ann": case["bet"]})
    assert str(table.net("ann")) == case["net"]
    assert table.bankroll("ann") == Decimal(case["bankroll"]) + Decimal(case["net"])
    assert count_dealt_cards(table) == len(case["cards"].split())


@pytest.mark.parametrize(
    ("rule", "cards", "default_actions", "default_net", "actions", "net"),
    [
        ("H17", "Ts 6d 8s Ad 4d", "stand", 10, "stand", -10),
        ("6:5", "As 7d Ks 7h", "", 15, "", 12),
        ("D9", "As 6d 8s Td 2s Kd", "double", 20, "!double hit", 10),
        ("D9", "4s 6d 4h Td Ts Kd", "double", 20, "!double hit stand", 10),
        ("D9", "Ts 6d 2h Td 9s Kd", "double", 20, "!double hit", 10),
        ("D9", "8s 6d 2h Td Ts Kd", "double", 20, "double", 20),
        ("D9", "9s 6d 2h Td Ts Kd", "double", 20, "double", 20),
        ("D10", "5s 6d 4s Td Ts Kd", "double", 20, "!double hit stand", 10),
        ("D10", "8s 6d 2h Td Ts Kd", "double", 20, "double", 20),
        ("D10", "9s 6d 2h Td Ts Kd", "double", 20, "double", 20),
        ("NDAS", "8s 7d 8h Td 3s Ts Th", "split double stand", 30, "split !double hit stand", 20),
        ("NDAS", "6s 7d 5h Td Ts", "double", 20, "double", 20),
        ("SP1", "9s 7d 9h Td Ts Th", "split stand stand", 20, "!split stand", 10),
        (
            "SP2",
            "9s 7d 9h Td 9c Ts Th Tc",
            "split split stand stand stand",
            30,
            "split !split stand stand",
            20,
        ),
        ("RSA", "As 7d Ah Td Ac Ts Th Tc", "split", 0, "split !double split", 30),
        ("HSA", "As 7d Ah Td 2s 8s Ts", "split", 0, "split !double hit", 20),
        ("LS", "Ts Td 6s 9d", "!surrender stand", -10, "surrender", -5),
        ("LS", "9s 7d 9h Td Ts Th", "split stand stand", 20, "split !surrender stand stand", 20),
        ("ENHC", "6s Kd 5s As Ad", "", -10, "double", -20),
    ],
)
def test_rule_changes_play_relative_to_default_rules(
    rule, cards, default_actions, default_net, actions, net
):
    for rules, action_names, expected in [("", default_actions, default_net), (rule, actions, net)]:
        table = make_table(cards, rules)
        play_actions(table, action_names.split())
        assert table.net("ann") == expected


@pytest.mark.parametrize(
    ("rules", "cards", "actions", "net"),
    [
        ("ES", "As Kd Ks 9d", "", 15),  # A blackjack is not offered surrender.
        ("ES ENHC", "Ts Ad 6s Kd", "insure surrender", 5),
        ("ES", "8s Kd 8h 7d Ts Th", "decline split !surrender stand stand", 20),
        ("5CC ENHC", "2s Td 3s 2h 4s 5s Ad", "hit hit hit", -10),
        ("5CC SP2", "2s Td 2h Kd 3s 3h 4s 4h Ts", "split hit hit hit stand", 0),
        ("5CC", "2s Td 3s Kd 6s Ts", "hit hit", 10),  # A four-card 21 stands automatically.
    ],
)
def test_early_surrender_and_charlie_combine_with_other_rules(rules, cards, actions, net):
    table = make_table(cards, rules)
    play_actions(table, actions.split())
    assert (table.net("ann"), count_dealt_cards(table)) == (net, len(cards.split()))


def test_surrender_offers_precede_insurance_offers():
    table = make_table("Ts 9s Ad 6s 9h Kd", "ES", players=["ann", "bo"])
    table.deal({"ann": 10, "bo": 10})
    offers = []
    for action in ["surrender", "decline", "insure"]:
        offers.append((table.turn.player, table.turn.actions[1]))
        table = Table.from_json(table.to_json())
        table.act(action)
    assert offers == [("ann", "surrender"), ("bo", "surrender"), ("bo", "insure")]
    assert (table.net("ann"), table.net("bo")) == (-5, 0)


def test_splitting_is_limited_to_four_hands():
    table = make_table("9s 7d 9h Td 9c 9d 9s Ts Th Tc")
    play_actions(table, ["split"] * 3 + ["!split"] + ["stand"] * 4)
    hands = [format_codes(hand.cards) for hand in table.view().seats[0].hands]
    assert hands == ["9s 9s", "9d Ts", "9c Th", "9h Tc"]


def test_three_player_round_emits_events_in_order():
    table = make_table("As 8s Ts Ad Ks 8h 6s 5d 3c 9c Tc Kc 2d", players=["ann", "bo", "cy"])
    table.sit("out", bankroll=5)
    actions = ["insure", "decline", "insure", "split", "double", "stand", "hit"]
    events = play_actions(table, actions, {"cy": 4, "ann": 10, "bo": 20})

    def make_card_dealt(player, code, hand_index=0):
        return CardDealt(player, hand_index, parse_card(code))

    assert events == (
        *map(
            make_card_dealt,
            ["ann", "bo", "cy", None, "ann", "bo", "cy"],
            ["As", "8s", "Ts", "Ad", "Ks", "8h", "6s"],
            strict=True,
        ),
        CardDealt(None, 0, None),
        ActionTaken("ann", 0, "insure"),
        ActionTaken("bo", 0, "decline"),
        ActionTaken("cy", 0, "insure"),
        InsuranceSettled("ann", -5),
        InsuranceSettled("cy", -2),
        ActionTaken("bo", 0, "split"),
        make_card_dealt("bo", "3c"),
        ActionTaken("bo", 0, "double"),
        make_card_dealt("bo", "9c"),
        make_card_dealt("bo", "Tc", 1),
        ActionTaken("bo", 1, "stand"),
        ActionTaken("cy", 0, "hit"),
        make_card_dealt("cy", "Kc"),
        HoleCardShown(parse_card("5d")),
        make_card_dealt(None, "2d"),
        HandSettled("ann", 0, "blackjack", 15),
        HandSettled("bo", 0, "win", 40),
        HandSettled("bo", 1, "push", 0),
        HandSettled("cy", 0, "bust", -4),
    )
    assert [table.net(player) for player in table.players] == [10, 40, -6, 0]


def test_peeked_blackjack_ends_round_for_all_players():
    table = make_table("As 9s Ad Ks 9h Kd", players=["ann", "bo"])
    play_actions(table, ["insure", "decline"], {"ann": 10, "bo": 10})
    assert [seat.hands[0].result for seat in table.view().seats] == ["push", "loss"]
    assert (table.net("ann"), table.net("bo")) == (10, -10)


@pytest.mark.parametrize(("bankroll", "first_action"), [("14.99", "stand"), (15, "decline")])
def test_insurance_is_offered_only_if_affordable(bankroll, first_action):
    table = make_table("Ts Ad 9s 7d", bankroll=bankroll)
    table.deal({"ann": 10})
    assert table.turn.actions[0] == first_action


def test_insurance_without_hole_card_settles_after_dealers_second_card():
    events = play_actions(make_table("Ts Ad 6s Ks 5d", "ENHC"), ["insure", "hit"])
    assert events[-3:] == (
        CardDealt(None, 0, parse_card("5d")),
        InsuranceSettled("ann", -5),
        HandSettled("ann", 0, "bust", -10),
    )


@pytest.mark.parametrize(
    ("rules", "shuffle_round_number"),
    [("1D 0%", 2), ("1D 15%", 3), ("1D 16%", 4), ("2D 15%", 5), ("5D 10%", 8)],
)
def test_shoe_is_shuffled_before_first_round_past_cut_card(rules, shuffle_round_number):
    tens = [f"{card:code}" for card in Deck(packs=int(rules[0])) if card.blackjack_score == 10]
    table = make_table(" ".join(tens), rules)
    rounds = [play_actions(table, ["stand"]) for _ in range(shuffle_round_number - 1)]
    assert not any(isinstance(event, Shuffled) for events in rounds for event in events)
    assert table.deal({"ann": 1})[0] == Shuffled(mid_round=False)
    assert count_dealt_cards(table) == 4


def test_empty_shoe_reshuffles_only_discards():
    table, discards = make_table("", "1D 95%", 10_000, "abcdefg"), []
    while Shuffled(True) not in (events := play_round(table, choose_hit_below_17)):
        discards = [] if Shuffled(False) in events else discards
        discards += get_face_up_cards(events)
    later_events = events[events.index(Shuffled(True)) :]
    later_cards = {event.card for event in later_events if isinstance(event, CardDealt)}
    assert len(set(get_face_up_cards(events))) == len(get_face_up_cards(events))
    assert later_cards - {None} <= set(discards)
    assert table.view().cards_left == 52 - len(get_face_up_cards(events))
    assert play_round(table, choose_hit_below_17)[0] == Shuffled(False)


def test_hole_card_can_be_drawn_from_reshuffled_discards():
    table = make_table("", "1D 95%", 10_000)
    while table.view().cards_left != 3:
        play_round(table, choose_hit_below_17)
    assert table.deal({"ann": 1})[3:5] == (Shuffled(True), CardDealt(None, 0, None))
    assert table.view().cards_left == 48


def get_face_up_cards(events):
    return [
        event.card
        for event in events
        if isinstance(event, CardDealt | HoleCardShown) and event.card
    ]


@pytest.mark.parametrize("rules", ["1D", "1D ENHC"])
def test_empty_shoe_without_discards_voids_round(rules):
    hole_card = "9d" if rules == "1D" else ""
    table = make_table(
        f"2s 3s 4s 5s 6s 7s Ts Ad 2h 3h 4h 5h 6h 7h Th {hole_card}", rules, 100, "abcdefg"
    )
    table.deal(dict.fromkeys("abcdefg", 10))
    table.add_chips("a", 1)
    events = ()
    while turn := table.turn:
        action = next(action for action in ["insure", "split", "hit"] if action in turn.actions)
        events += table.act(action)
    assert events[-1] == RoundVoided()
    assert [table.bankroll(player) for player in "abcdefg"] == [101, *[100] * 6]
    assert {table.net(player) for player in "abcdefg"} == {0}
    nets = [event.net for event in events if hasattr(event, "net")]
    assert nets == ([-5] * 7 + [5] * 7 if hole_card else [])
    assert None not in table.view().dealer.cards
    assert Table.from_json(table.to_json()).view() == table.view()
    assert table.deal({"a": 1})[0] == Shuffled(False)


@given(st.integers(0, 2**32), st.integers(12, 21))
def test_table_agrees_with_reference_game(seed, stand_score):
    cards = Deck(shuffled=True, seed=seed).peek(30)
    assume(not Hand(cards[0:4:2]).is_blackjack and not Hand(cards[1:4:2]).is_blackjack)
    game = BlackjackGame(
        Deck(cards), ask=lambda _: "sh"[game.player_hand.score < stand_score], tell=lambda _: None
    )
    table = make_table(format_codes(cards))

    def choose_action(turn):
        return "hit" if turn.score < stand_score and "hit" in turn.actions else turn.actions[0]

    play_round(table, choose_action)
    assert table.net("ann") == game.play_game()
    assert table.view().dealer.cards == tuple(game.house_hand)
    assert table.view().seats[0].hands[0].cards == tuple(game.player_hand)

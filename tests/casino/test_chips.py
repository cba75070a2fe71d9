"""Tables with a `chip`, at which every amount is a multiple of the chip size."""

import math
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import Deck, InvalidValueError
from cardkit.casino import HandSettled, Table
from cardkit.testing import strategies
from tests.helpers import assert_rejected, make_table


@pytest.mark.parametrize(
    ("chip", "rules", "cards", "bet", "actions", "expected_net"),
    [
        (1, "", "As 9d Ks 8c", 5, "", 7),
        (None, "", "As 9d Ks 8c", 5, "", "7.5"),
        ("0.5", "", "As 9d Ks 8c", 5, "", "7.5"),
        (5, "", "As 9d Ks 8c", 15, "", 20),
        (1, "6:5", "As 9d Ks 8c", 4, "", 4),
        (1, "LS", "Ts 9d 6s 8c", 5, "surrender", -3),
        (1, "ES", "Ts Kd 6s Ac", 1, "surrender", -1),
        (1, "", "Ts Ad 9s Kc", 5, "insure", -1),  # The insurance stake of 2 wins 4.
        (1, "", "Ts Ad 9s 8c", 5, "insure stand", -2),
        (1, "", "Ts Ad 9s 8c", 2, "insure stand", -1),
        (1, "", "Ts Ad 9s 8c", 1, "stand", 0),  # Insurance rounds to 0, so it is not offered.
    ],
)
def test_payout_rounds_down_to_chip(chip, rules, cards, bet, actions, expected_net):
    table = make_table(cards, rules, chip=chip)
    table.deal({"ann": bet})
    for action in actions.split():
        table = Table.from_json(table.to_json())
        table.act(action)
    assert (table.turn, table.net("ann")) == (None, Decimal(expected_net))
    assert (table.bankroll("ann"), table.chip) == (
        100 + Decimal(expected_net),
        chip and Decimal(chip),
    )


def test_insurance_is_offered_if_bankroll_covers_rounded_stake():
    table = make_table("Ts Ad 9s 8c", bankroll=7, chip=1)
    table.deal({"ann": 5})
    assert "insure" in table.turn.actions


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("a bet", lambda table: table.deal({"ann": 7})),
        ("a bet", lambda table: table.check_bet("ann", 7)),
        ("a bet", lambda table: table.place_bet("ann", 7)),
        ("bankroll", lambda table: table.sit("bo", bankroll=7)),
        ("amount", lambda table: table.add_chips("ann", 7)),
        ("min_bet", lambda _: Table(chip=5, min_bet=7)),
        ("max_bet", lambda _: Table(chip=5, max_bet=7)),
    ],
)
def test_amount_that_is_not_chip_multiple_is_rejected(name, call):
    table = make_table(chip=5)
    message = f"^{name} must be a multiple of the chip size 5, got 7$"
    with assert_rejected(table, InvalidValueError, message):
        call(table)


@pytest.mark.parametrize(("chip", "error_type"), [(0, InvalidValueError), (0.5, TypeError)])
def test_invalid_chip_is_rejected(chip, error_type):
    with pytest.raises(error_type, match="chip must be"):
        Table(chip=chip)


# Blackjacks and offers of insurance are frequent when these cards are dealt first.
ACE_HEAVY_CARDS = [card for card in Deck() if card.rank in ("A", "K", "Q", "8")]
NET_PER_STAKE = {"win": 1, "push": 0, "loss": -1, "bust": -1, "surrender": Fraction(-1, 2)}


@given(
    strategies.rules(),
    st.sampled_from(["1", "0.25", "0.03", "5"]).map(Decimal),
    st.randoms(use_true_random=True),
)
def test_amounts_are_chip_multiples_and_balance_under_any_rules(rules, chip, random):
    seed, top_cards = random.getrandbits(32), random.sample(ACE_HEAVY_CARDS, 16)
    table = Table(rules, chip=chip, seed=seed, cards=top_cards)
    for player in "abc":
        table.sit(player, bankroll=500 * chip)
    numerator, denominator = map(Fraction, rules.blackjack_pays.split(":"))
    net_per_stake = NET_PER_STAKE | {"blackjack": numerator / denominator}
    for _ in range(4):
        initial_bankrolls = {player: table.bankroll(player) for player in table.players}
        events = table.deal({player: random.randint(1, 9) * chip for player in table.players})
        views = [table.view()]
        while turn := table.turn:
            events += table.act(random.choice(turn.actions))
            views.append(table.view())
        for seat in (seat for view in views for seat in view.seats):
            stakes = [hand.stake for hand in seat.hands]
            amounts = [seat.bankroll, seat.insurance, seat.net, *stakes]
            assert not any(amount % chip for amount in amounts)
        for seat in views[-1].seats:
            settlements = [
                event for event in events if hasattr(event, "net") and event.player == seat.player
            ]
            bankroll_change = seat.bankroll - initial_bankrolls[seat.player]
            assert sum(event.net for event in settlements) == seat.net == bankroll_change
            for event in settlements:
                if isinstance(event, HandSettled):
                    chip_count = int(seat.hands[event.hand_index].stake / chip)
                    assert event.net == math.floor(chip_count * net_per_stake[event.result]) * chip

"""`cardkit table --hints`. Expected EVs are from hands.json."""

import pytest

from cardkit import Card, Deck, parse_cards
from cardkit.casino import Rules
from cardkit.cli._table.move_evs import format_hint
from cardkit.odds import Odds
from tests.helpers import choose_hit_below_17, make_table, play_round


def test_hint_is_printed_before_the_move(run_command, tmp_path):
    (tmp_path / "save").write_text(make_table("Ts Td 6s 9d").to_json())
    output = run_command("table", "--hints", "--save", tmp_path / "save", stdin_text="\n")
    assert "Hint: hit.\n  hit -0.535, stand -0.541, double -1.069\n" in output


@pytest.mark.parametrize("hole_card", ["2c", "9c"])
def test_hint_uses_seen_cards_but_not_the_hole_card(hole_card):
    table = make_table(f"Ks Kd Kh Kc Ts Td 6s {hole_card}", "1D")
    play_round(table, choose_hit_below_17)
    table.deal({"ann": 1})
    odds = Odds(Rules(decks=1), shoe=[card for card in Deck() if card.rank != "K"])
    evs = odds.action_values(parse_cards("Ts 6s"), Card("10", "d"))
    assert f"hit {evs['hit']:+.3f}" in format_hint(table, table.turn)


def test_hint_falls_back_to_a_full_shoe_when_few_cards_remain():
    table = make_table("", "1D 95% RSA LS", 1000)
    hints = []

    def choose_hinted_move(turn):
        hints.append(format_hint(table, turn))
        return hints[-1].split(": ")[1].split(".")[0]

    for _ in range(60):
        play_round(table, choose_hinted_move)
    assert any("as if from a full shoe" in hint for hint in hints)
    assert any("insure" in hint for hint in hints)


def test_hint_is_conditional_on_the_peek_only_after_early_surrender():
    table = make_table("Ts Td 6s 9d", "ES")
    table.deal({"ann": 1})
    blackjack_probability = 24 / 309
    decline_ev = (1 - blackjack_probability) * -0.5347 - blackjack_probability
    expected = f"Hint: surrender.\n  surrender -0.500, decline {decline_ev:+.3f}"
    assert format_hint(table, table.turn) == expected
    table.act("decline")
    assert "hit -0.535, stand -0.541" in format_hint(table, table.turn)

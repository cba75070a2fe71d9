"""`cardkit odds`. Expected EVs are from hands.json."""

import pytest


@pytest.mark.parametrize("hand", [["10h 6s"], ["10 6"], ["K", "6"], ["ten, 6s"], ["T6"], ["10+6"]])
def test_odds_lists_each_move_for_any_hand_notation(run_command, hand):
    output = run_command("odds", *hand, "--up", "K")
    assert "  stand   -0.5410\n  hit     -0.5347  best\n  double  -1.0694\n" in output
    assert f"busts {(189 - 189 / 285) / 308:.2%}" in output


def test_odds_removes_seen_cards_from_the_shoe(run_command):
    seen_cards = "AA 222 3 44 5555 6 77 88 9 TTTTTTTT"
    flags = ["--up", "6d", "--rules", "1D", "--seen", seen_cards, "--json"]
    result = run_command("odds", "8 8", *flags)
    assert result["best"] == "split"
    assert result["values"]["split"] == pytest.approx(0.6915042925845192)


def test_odds_parses_eleven_as_an_ace_in_every_argument(run_command):
    actual = run_command("odds", "11 6", "--up", "11", "--seen", "11,11", "--json")
    assert actual == run_command("odds", "A 6", "--up", "A", "--seen", "A A", "--json")


@pytest.mark.parametrize("command", [["edge"], ["chart"], ["odds", "9 9", "--up", "9"]])
def test_first_round_results_omit_the_penetration(run_command, command):
    assert "60%" not in run_command(*command, "--rules", "SP1 60%").splitlines()[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["16", "--up", "K"], "the cards, not the total: got '16'"),
        (["Soft 18", "--up", "K"], "the cards, not the total"),
        (["10 x", "--up", "K"], "'x'"),
        (["10", "--up", "K"], "two cards"),
        (["10 6", "--up", "K 2"], "--up must be one card, got 2"),
        (
            ["10 6", "--up", "K", "--rules", "1D", "--seen", "22222"],
            "--seen has 5 cards with the value of 2, but the shoe has only 4",
        ),
    ],
)
def test_odds_rejects_invalid_arguments(run_command, arguments, message):
    assert message in run_command("odds", *arguments, status=1)

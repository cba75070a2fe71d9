"""`cardkit table --coach`."""

import random
import re
from collections import Counter
from dataclasses import replace

import pytest

from cardkit import Deck
from cardkit.casino import Action, Rules, Table
from cardkit.cli._table.coach import Coach
from cardkit.counting import HI_LO, ILLUSTRIOUS_18, KO, ZEN, Indices
from cardkit.odds import Odds
from tests.helpers import make_random_indices, make_table, play_round


@pytest.fixture
def run_coach(run_command, tmp_path):
    """Play a stacked shoe with the comma-separated `answers`, and return the output."""

    def run_coach(cards, answers, *flags, rules="SP1"):
        save_path = tmp_path / "save"
        save_path.write_text(make_table(cards, rules).to_json())
        stdin_text = answers.replace(",", "\n") + "\n"
        return run_command("table", "--coach", "--save", save_path, *flags, stdin_text=stdin_text)

    return run_coach


def test_coach_grades_each_move_and_lists_costliest_mistakes(run_coach):
    output = run_coach("Ts Td 6s 9d  Ts Td 6s 9d 9s  Ts Td 9s 9d", ",s,,d,,s,q")
    assert "Hint" not in output
    # From hands.json: hit -0.5347, stand -0.5410, double -1.0694.
    assert "the play is hit.\nThat cost 0.6% of a bet on average, from a full shoe." in output
    assert output.count("Right.") == 1
    assert "Accuracy: 1 of 3 moves right (33%)." in output
    assert (
        "as a share of a bet, from a full shoe:\n"
        "  53.5%  10 6 against 10: hit, not double\n"
        "   0.6%  10 6 against 10: hit, not stand\n"
    ) in output


@pytest.mark.parametrize(
    ("cards", "answers"),
    [("7s Td 5s 9d 4s", ",h,s,q"), ("Ts Td Th Tc  7s Td 5s 9d 4s", ",s,,h,s,q")],
    ids=["first round", "four tens removed"],
)
def test_coach_without_count_accepts_a_move_that_is_better_in_a_full_shoe(
    run_coach, cards, answers
):
    assert "Right.\nThe chart says hit, but" in run_coach(cards, answers)


def test_coach_without_count_accepts_a_move_that_is_better_in_the_current_shoe(run_coach):
    # With five small cards removed, standing on 16 against a ten is better than hitting.
    output = run_coach("5s 7d 4s Td 5h 6h  Ts Td 6s 9d", ",h,h,s,,s,q")
    assert "Right.\nThe usual play is hit, but with the cards that were left" in output


def test_index_count_excludes_the_hole_card(run_coach):
    # A running count of -1 calls for a hit on 16 against 10; the hidden 5 would make it 0.
    output = run_coach("Ts Td 6s 5d 9c", ",s,q", "--indices", "i18")
    assert "Wrong: the play is hit at a true count of -1." in output
    assert "Accuracy: 2 of 2" in run_coach("9s Td 5s Kd 2s", ",h,s,q", "--indices", "i18")


@pytest.mark.parametrize(
    ("count_name", "answers", "expected_reply"),
    [("hi-lo", "x,-16", "Right. The true count is -3."), ("ko", "0", "It is -36.\n")],
)
def test_coach_quizzes_the_running_count_after_four_rounds(
    run_coach, count_name, answers, expected_reply
):
    output = run_coach("Ts Td Th Tc " * 4, ",s," * 4 + f"{answers},q", "--count", count_name)
    assert output.count("Decks left: ") == 5
    assert expected_reply in output
    assert "Decks left: 5.7" in output
    assert f"Running count: {int(count_name == 'hi-lo')} of 1 right." in output


@pytest.mark.parametrize("flags", [[], ["--indices", "i18"]])
def test_coach_expects_a_certain_charlie_over_the_chart(run_coach, flags):
    cards = "As 9d 2h Tc 2c 4d  As 9d 2h Tc 2c 4d 5s"
    output = run_coach(cards, ",h,h,s,,h,h,h,q", *flags, rules="5CC SP1")
    assert "A 2 2 4 against 9: hit, not stand" in output
    assert "Accuracy: 5 of 6" in output


@pytest.mark.parametrize(
    ("rules", "cards", "better_answers", "index_answers", "better_move", "mismatch"),
    [
        ("H17 SP1", "6s Ad 5s 9d", ",n,d,q", ",n,h,q", "double", "S17, not H17"),
        ("ES SP1", "Ts Ad 5s 9d", ",r,q", ",n,q", "surrender", "LS, not ES"),
    ],
)
def test_index_for_other_rules_does_not_override_a_better_move(
    run_coach, rules, cards, better_answers, index_answers, better_move, mismatch
):
    output = run_coach(cards, better_answers, "--indices", "i18+fab4", rules=rules)
    assert f"Note that these indices are for {mismatch}." in output
    assert "moves right (100%)" in output
    output = run_coach(cards, index_answers, "--indices", "i18+fab4", rules=rules)
    assert f"the index is for other rules.\nThe better play is {better_move}, by" in output
    assert "moves right (100%)" in output


def test_matching_index_is_enforced_although_others_in_its_set_do_not_match(run_coach):
    # H17 affects some of the Illustrious 18, but not 16 against a ten. The running count is -1.
    cards = "As 9d Kh 8d  7s Td 5s 9d 4s"
    output = run_coach(cards, ",,h,s,q", "--indices", "i18", rules="H17 SP1")
    assert "Wrong: the play is hit at a true count of -1.\nWith the cards that" in output


def test_count_without_indices_accepts_profitable_insurance(run_coach):
    # 16 tens remain among 43 unseen cards, which is more than a third.
    output = run_coach("2s 6d 3s 5d 4d 2d  4s Ad 5s", ",s,,y,q", "--count", "hi-lo", rules="1D SP1")
    assert "Right.\nThe usual play is decline, but with the cards that were left" in output


def test_count_without_indices_states_the_cost_in_the_current_shoe(run_coach):
    # 12 tens remain among 45 unseen cards. Insurance pays 2:1 on half of the bet.
    output = run_coach("Ts Td Th Tc  4s Ad 5s", ",s,,y,q", "--count", "hi-lo", rules="1D SP1")
    expected_cost = (33 / 45 - 2 * 12 / 45) / 2
    assert f"cost {expected_cost:.1%} of a bet on average, with the cards that were left" in output


def test_index_for_these_rules_is_enforced_against_the_exact_odds(run_coach, tmp_path):
    # The true count is 3 * 52 // 43, although 14 tens in 43 unseen cards make insurance lose.
    (tmp_path / "indices").write_text("# Indices for Hi-Lo, under 1D\ninsure 3")
    cards = "Ts 6d 2d 5d 3d Td  4s Ad 5s"
    output = run_coach(cards, ",s,,n,q", "--indices", tmp_path / "indices", rules="1D SP1")
    assert "Wrong: the play is insure at a true count of +3.\nWith the cards that" in output
    assert "  none  4 5 against A: insure at a true count of +3, not decline" in output


def test_every_missed_index_play_is_wrong(capsys):
    table = make_table("", "2D SP1", 10**6)
    indices = Indices.parse(f"# Indices for Hi-Lo, under {table.rules}\n{ILLUSTRIOUS_18}")
    chart = Odds(table.rules).chart()
    coach = Coach(table, HI_LO, indices)
    missed_turns = []

    def choose_chart_move(turn):
        count = HI_LO.count(table.cards_seen, decks=2)
        if indices.action(chart, turn, count) != chart(turn):
            missed_turns.append(turn)
            coach.review_move(turn, chart(turn))
        return chart(turn)

    while len(missed_turns) < 30:
        play_round(table, choose_chart_move)
    output = capsys.readouterr().out
    assert output.count("Wrong") == len(missed_turns)
    assert "happened to cost nothing" in output


def test_move_is_ungraded_when_too_few_cards_remain(capsys):
    table = make_table("", "1D SP1 95%", 1000)
    coach = Coach(table, HI_LO, None)
    while len(table.cards_seen) < 46 or not table.turn:
        if table.turn:
            table.act(table.turn.actions[0])
        else:
            table.deal({"ann": 1})
    for move in table.turn.actions:
        coach.review_move(table.turn, move)
    coach.print_summary()
    output = capsys.readouterr().out
    assert output.count("Not graded") == len(table.turn.actions) - 1 > 0
    assert "Accuracy: 1 of 1" in output


def compute_reference_evs(turn, seen_cards):
    """Return each move's EV from `Odds`, given the number of unseen cards of each value."""
    point_counts = Counter(card.blackjack_score for card in Deck(packs=turn.rules.decks))
    point_counts.subtract(card.blackjack_score for card in seen_cards)
    point_counts.update(card.blackjack_score for card in (*turn.cards, turn.dealer_up))
    if Action.INSURE in turn.actions:
        ten_count = point_counts[10] - sum(card.blackjack_score == 10 for card in turn.cards)
        ten_probability = ten_count / (point_counts.total() - 3)
        return {"decline": 0, "insure": ten_probability - (1 - ten_probability) / 2}
    rules = turn.rules
    if Action.SURRENDER not in turn.actions:
        rules = replace(rules, surrender="none")
    if not {Action.SPLIT, Action.DECLINE} & set(turn.actions):
        rules = replace(rules, max_hands=1)
    odds = Odds(rules, shoe=[point_counts[points] for points in range(1, 11)])
    evs = dict(odds.action_values(turn.cards, turn.dealer_up))
    return evs | {"decline": max(ev for move, ev in evs.items() if move != "surrender")}


def generate_table(rng):
    """Return a table with random rules, whose shoe is stacked to drive the count up or down."""
    word_choices = [
        ["1D", "2D", "6D"],
        ["S17", "H17"],
        ["", "LS", "ES", "ES10"],
        ["DAS", "NDAS"],
        ["PEEK", "PEEK", "ENHC"],
        ["SP1", "SP2"],
        ["", "", "5CC"],
    ]
    rules = Rules.parse(" ".join(map(rng.choice, word_choices)))
    bias = rng.choice([-0.4, 0.4])
    cards = sorted(
        Deck(packs=rules.decks), key=lambda card: rng.random() + bias * (card.blackjack_score > 8)
    )
    table = Table(rules, cards=cards, seed=0)
    table.sit("ann", bankroll=10**6)
    return table


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("mode", ["no count", "count only", "matching indices", "other indices"])
def test_coach_agrees_with_exact_odds_on_generated_games(capsys, mode, seed):
    rng = random.Random(f"{mode} {seed}")
    table = generate_table(rng)
    chart = Odds(table.rules).chart() if mode == "matching indices" else None
    count_system = None if mode == "no count" else [HI_LO, ZEN, KO][seed]
    indices = None
    if mode.endswith("indices"):
        # A difference between one and two decks affects every index.
        other_rules = "2D" if table.rules.decks == 1 else "1D"
        index_rules = table.rules if mode == "matching indices" else other_rules
        header = f"# Indices for {count_system}, under {index_rules}\n"
        indices = Indices.parse(header + make_random_indices(rng, 400))
    coach = Coach(table, count_system, indices)
    wrong_moves = []

    def check_move(turn, move):
        coach.review_move(turn, move)
        output = " ".join(capsys.readouterr().out.split())
        if not (verdict := re.match(r"Wrong: the play is (\w+)", output)):
            return
        wrong_moves.append(move)
        expected_move = verdict[1]
        evs = compute_reference_evs(turn, table.cards_seen)
        index_moves = set()
        if chart:
            index_moves = {indices.action(chart, turn, count) for count in range(-5, 6)}
        assert evs[move] < evs[expected_move] or {move, expected_move} <= index_moves, turn
        if "from a full shoe" in output:
            assert count_system is None
            evs = compute_reference_evs(turn, [*turn.cards, turn.dealer_up])
        stated_cost = re.search(r"([\d.]+)% of a bet", output)
        expected_percent = 100 * max(evs[expected_move] - evs[move], 0)
        actual_percent = float(stated_cost[1]) if stated_cost else 0
        assert actual_percent == pytest.approx(expected_percent, abs=0.1), turn

    def check_every_move(turn):
        for move in turn.actions:
            check_move(turn, move)
        return Action.SPLIT if Action.SPLIT in turn.actions else rng.choice(turn.actions)

    for _ in range(12):
        play_round(table, check_every_move)
    assert len(wrong_moves) >= 10

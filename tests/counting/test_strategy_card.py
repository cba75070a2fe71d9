"""A player who follows the printed strategy card makes the same moves as `Indices.action`."""

import random
import re
from collections import defaultdict
from dataclasses import replace
from itertools import combinations_with_replacement, product
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit import parse_cards
from cardkit._blackjack.rule_engine import (
    SURRENDER_OFFER,
    PlayedHand,
    allows_surrender_before_peek,
    get_first_actions,
)
from cardkit._charts.svg_renderer import render_chart
from cardkit.casino import Chart, Rules
from cardkit.counting import FAB_4, HI_LO, KO, Indices
from cardkit.counting._indices import make_index_annotations
from cardkit.testing import strategies
from tests.helpers import DATA_DIRECTORY, make_random_chart, make_random_indices, make_table
from tests.odds.shared_odds import get_odds

ACTION_BY_LETTER = {"P": "split", "R": "surrender", "D": "double", "S": "stand", "H": "hit"}
CARDS = parse_cards("2s 3s 4s 5s 6s 7s 8s 9s Ts As")
UPCARD_NAMES = [*map(str, range(2, 11)), "A"]
# `PrintedCard` implements these sentences. If the legend's wording changes, so must that class.
PAIR_RULES = [
    "1. Split (P), but surrender instead if the same cell also calls for that (R).",
    "After step 1, a pair also uses its total's indices, but its own R index wins.",
    "If the pair's code is P or Rp, it then uses its total's code too.",
    "A pair that the table does not let you split uses only its total's row.",
]


class PrintedCard:
    """Plays from the text of a card's SVG, using none of the library's decision code."""

    def __init__(self, chart, indices, rules):
        svg = render_chart(chart.cells, "Title", make_index_annotations(indices, HI_LO, rules))
        elements = [element for element in ElementTree.fromstring(svg) if element.text]
        self.lines = [element.text for element in elements]
        assert set(PAIR_RULES) <= set(self.lines)
        steps = sorted(re.findall(r"\b(\d)\. ([A-Z][a-z]+)", " ".join(self.lines)))
        self.later_steps = [name.lower() for _, name in steps[1:]]

        # A cell is a code and its index labels, which share an x coordinate.
        self.rows = {}
        for element in elements:
            if re.fullmatch(r"(hard|soft|pair) \w+", element.text):
                cells_by_x = self.rows[element.text] = defaultdict(list)
            elif re.fullmatch(r"[HSDPR]([hsdp]?|[-+<]+\d+)", element.text):
                cells_by_x[element.get("x")].append(element.text)

    def get_cell(self, row_label, upcard):
        """Return a cell's code and index labels. A total with no row has no instructions."""
        if row_label not in self.rows:
            return "", []
        code, *labels = list(self.rows[row_label].values())[CARDS.index(upcard)]
        return code, labels

    def choose_action(self, turn, count):
        """Return the action for a turn that is not an offer."""
        total_label = f"{'soft' if turn.is_soft else 'hard'} {turn.score}"
        code, labels = self.get_cell(total_label, turn.dealer_up)
        if "split" in turn.actions:
            pair_label = f"pair {UPCARD_NAMES[CARDS.index(turn.cards[0])]}"
            pair_code, pair_labels = self.get_cell(pair_label, turn.dealer_up)
            if pair_code in ("Ph", "Pd", "Ps"):
                without_das = {"Ph": "H", "Pd": "Dh", "Ps": "S"}[pair_code]
                pair_code = "P" if turn.rules.double_after_split else without_das
            pair_actions = list_cell_actions(pair_code, pair_labels, count) & set(turn.actions)
            if "split" in pair_actions:
                return "surrender" if "surrender" in pair_actions else "split"
            labels = [*labels, *pair_labels]
            if pair_code not in ("P", "Rp"):
                code = pair_code
        actions = (list_cell_actions(code, labels, count) | {"hit"}) & set(turn.actions)
        return next((step for step in self.later_steps if step in actions), "stand")

    def should_insure(self, count):
        (line,) = (line for line in self.lines if "Indices follow" in line)
        if match := re.match(r"Insure at (\S+) or more", line):
            return count >= int(match[1])
        if match := re.match(r"Insure below (\S+)\.", line):
            return count < int(match[1])
        assert line.startswith("Never insure.")
        return False


def list_cell_actions(code, labels, count):
    """Return the actions that a cell calls for. The last label for a move overrides the code."""
    letters = set(code.upper())
    for label in labels:
        letter, condition = label[0], label[1:]
        applies = count < int(condition[1:]) if "<" in condition else count >= int(condition)
        letters = letters | {letter} if applies else letters - {letter}
    return {ACTION_BY_LETTER[letter] for letter in letters}


def make_template_turn(rules):
    table = make_table("Ts 5d 6s 9d")
    table.deal({"ann": 1})
    return replace(table.turn, rules=rules)


def make_turn(template, cards, upcard):
    """Return the first turn of an unsplit hand, with an early surrender among its actions."""
    hand = PlayedHand(cards=cards)
    return replace(
        template,
        cards=tuple(cards),
        score=hand.score,
        is_soft=hand.is_soft,
        dealer_up=upcard,
        actions=get_first_actions(template.rules, hand, upcard.blackjack_score),
    )


def iter_first_turns(rules):
    """Yield the first turn for each chart row and upcard."""
    template = make_template_turn(rules)
    cards_by_row = {}
    for cards in combinations_with_replacement(CARDS, 2):
        hand = PlayedHand(cards=cards)
        if not hand.is_blackjack:
            cards_by_row[hand.score, hand.is_soft, hand.is_pair] = cards
    for cards, upcard in product(cards_by_row.values(), CARDS):
        yield make_turn(template, cards, upcard)


def list_restricted_turns(turn):
    """Return `turn` with each set of actions that remains after a split, a hit or a large bet."""
    illegal_sets = [(), ("surrender",), ("double", "split"), ("surrender", "double", "split")]
    legal_sets = dict.fromkeys(
        tuple(action for action in turn.actions if action not in illegal)
        for illegal in illegal_sets
    )
    return [replace(turn, actions=actions) for actions in legal_sets]


def assert_card_matches_engine(chart, indices, rules):
    card = PrintedCard(chart, indices, rules)
    thresholds_by_cell = defaultdict(set)
    for (row, upcard, _), (threshold, _) in indices.plays.items():
        thresholds_by_cell[row, upcard].add(threshold)

    for first_turn in iter_first_turns(rules):
        upcard = first_turn.dealer_up.blackjack_score
        total_row = ("soft" if first_turn.is_soft else "hard", first_turn.score)
        pair_row = ("pair", first_turn.cards[0].blackjack_score)
        thresholds = thresholds_by_cell[total_row, upcard]
        if "split" in first_turn.actions:
            thresholds = thresholds | thresholds_by_cell[pair_row, upcard]
        # The action can change only at an index, so these counts represent all counts.
        counts = {min(thresholds, default=0) - 1, *thresholds}
        for turn, count in product(list_restricted_turns(first_turn), counts):
            expected = indices.action(chart, turn, count)
            assert card.choose_action(turn, count) == expected, (turn, count)
        if allows_surrender_before_peek(rules, upcard):
            offer = replace(first_turn, actions=SURRENDER_OFFER)
            for count in counts:
                is_accepted = indices.action(chart, offer, count) == "surrender"
                assert (card.choose_action(first_turn, count) == "surrender") == is_accepted

    offer = replace(make_template_turn(rules), dealer_up=CARDS[-1], actions=("decline", "insure"))
    for count in range(-6, 7):
        assert card.should_insure(count) == (indices.action(chart, offer, count) == "insure")


@settings(max_examples=settings().max_examples // 10)
@given(strategies.rules(), st.integers(0, 2**32))
def test_card_matches_engine_for_generated_rules_charts_and_indices(rules, seed):
    generator = random.Random(seed)
    chart = make_random_chart(generator)
    assert_card_matches_engine(chart, Indices.parse(make_random_indices(generator, 350)), rules)


def test_card_matches_engine_for_derived_indices():
    rules = Rules.parse("6D S17 LS")
    odds = get_odds(rules)
    assert_card_matches_engine(odds.chart(), odds.indices(HI_LO), rules)


@pytest.mark.parametrize(
    ("count", "expected"), [(1, "split"), (2, "surrender"), (4, "surrender"), (9, "surrender")]
)
def test_card_surrenders_eights_that_it_would_also_split(count, expected):
    rules = Rules.parse("6D S17 LS")
    chart = Chart.read(DATA_DIRECTORY / "charts/6d_s17.csv")
    card = PrintedCard(chart, Indices.parse("8,8v10 split <9; 8,8v10 surrender 2"), rules)
    turn = make_turn(make_template_turn(rules), parse_cards("8s 8s"), CARDS[-2])
    assert card.choose_action(turn, count) == expected


@pytest.mark.parametrize(
    ("rules", "expected_labels"),
    [("LS", "P+5 R+0 R+1 D+1 D+2"), ("", "P+5 D+1 D+2"), ("ES10", "P+5 R+0 D+1 D+2"),
     ("D9", "P+5 D+1"), ("D10 SP1", "")],
)  # fmt: skip
def test_card_omits_moves_that_rules_forbid(rules, expected_labels):
    text = "TTv5 split 5; 15v10 surrender 0; 15vA surrender 1; 9v2 double 1; A8v5 double 2"
    annotations = make_index_annotations(Indices.parse(text), HI_LO, Rules.parse(rules))
    labels = [label for cell in annotations.cells.values() for label in cell]
    assert labels == expected_labels.split()
    assert annotations.notes[-1].endswith(f"move: {5 - len(labels)}.") == (rules != "LS")


@pytest.mark.parametrize(("rules", "expected_labels"), [("LS", [["R+2"]]), ("LS SP1", [])])
def test_card_omits_pair_surrender_if_pairs_cannot_be_split(rules, expected_labels):
    indices = Indices.parse("7,7v10 surrender 2")
    annotations = make_index_annotations(indices, HI_LO, Rules.parse(rules))
    assert list(annotations.cells.values()) == expected_labels


def test_card_reports_rule_mismatch():
    annotations = make_index_annotations(FAB_4, HI_LO, Rules.parse("H17 LS"))
    assert "for S17, not H17" in annotations.notes[-1]


def test_card_names_running_count_for_unbalanced_system():
    annotations = make_index_annotations(Indices.parse("insure 3"), KO, Rules())
    assert annotations.notes[0] == "Insure at +3 or more. Indices follow the running count."

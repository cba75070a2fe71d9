"""The mini project: correct programs get 100, and breaking a rule costs more than a typo."""

import ast
from itertools import zip_longest
from pathlib import Path

import pytest

from cardkit import InvalidValueError, homework
from cardkit.homework._assignments.mini import MINI, scenarios
from cardkit.homework._assignments.mini.game_driver import record_reference_call
from tests.helpers import load_json
from tests.homework.assignments import mini_mistakes
from tests.homework.assignments.mini_mistakes import MISTAKES_BY_CLASS, RULE_MISTAKES, TYPOS
from tests.homework.helpers import HW8_SOLUTION, MINI_SOLUTIONS, edit_source, write_files

SOLUTION = (MINI_SOLUTIONS / "plain.py").read_text(encoding="utf-8")
TYPO_COST = 1
TEST_NAMES_IN_0_4 = {
    "Card": "__init__, suit, rank, is_face_up, value, flip, __str__ (face up), __str__ (face down)",
    "Deck": "add_52_cards, __init__, __init__ (shuffled), deal_card, is_empty, __str__",
    "Hand": "__init__, add, reveal_cards, contains_rank, determine_value, determine_value (aces), "
    "busted, __str__",
    "BlackjackGame": "__init__, __str__, deal_card_to, deal, player_turn, player_turn (capitals), "
    "player_turn (bust), house_turn (16), house_turn (17), house_turn (soft 17), "
    "determine_outcome (player bust), determine_outcome (house bust), determine_outcome (tie), "
    "determine_outcome (win), determine_outcome (loss), play_game, play_game (sample runs)",
}


def grade_program(directory, source):
    (marks,) = homework.grade(write_files(directory, {"mini.py": source}), assignment="mini")
    return marks


def get_short_name(name):
    return name.removeprefix("BlackjackGame.")


def get_failed_outputs(marks):
    return {get_short_name(test.name): test.output for test in marks.tests if not test.score}


def grade_and_check_mistakes(directory, mistakes):
    """Check that each mistake fails only its tests and is explained once. Return their costs."""
    edits = [edit for mistake in mistakes for edit in mistake.edits]
    marks = grade_program(directory, edit_source(*edits, source=SOLUTION))
    outputs = get_failed_outputs(marks)
    assert list(outputs) == [name for mistake in mistakes for name in mistake.failed_tests]
    for mistake in mistakes:
        first_output, *later_outputs = (outputs[name] for name in mistake.failed_tests)
        assert mistake.message in first_output
        assert [output for output in later_outputs if not output.startswith("Fix ")] == []
    points = {get_short_name(test.name): test.max_score for test in marks.tests}
    costs = [sum(points[name] for name in mistake.failed_tests) for mistake in mistakes]
    assert marks.score == 100 - sum(costs)
    return costs


def group_rule_mistakes():
    """Return the names of the mistakes for each program, which has at most one in each class.

    Sharing a program saves time, and shows that no mistake costs another class points. A mistake
    with several edits may change other classes, so it gets a program of its own.
    """
    separate_names = [name for name, mistake in RULE_MISTAKES.items() if len(mistake.edits) > 2]
    names_by_class = [
        [name for name in mistakes if name not in separate_names] for mistakes in MISTAKES_BY_CLASS
    ]
    shared_names = [list(filter(None, names)) for names in zip_longest(*names_by_class)]
    return shared_names + [[name] for name in separate_names]


def split_into_four_files():
    """Return the plain solution with a file for each class, letters, and read-only properties."""
    source = edit_source(
        *['"♤♡♢♧"', '"SHDC"', '"🂠"', '"?"'],
        *["self.suit = suit", "assert suit in 'SHDC'; self._suit = suit"],
        *["self.rank = rank", "self._rank = rank"],
        *["self.is_face_up = False", "self._up = False"],
        *["self.is_face_up = not", "self._up = not", "not card.is_face_up", "not card._up"],
        *['if __name__ == "__main__":\n    ', ""],
        source=SOLUTION.replace("self.cards", "self._cards"),
    )
    _, card, deck, hand, game = source.split("\nclass ")
    card_properties = (
        "    suit = property(lambda card: card._suit)\n"
        "    rank = property(lambda card: card._rank)\n"
        "    is_face_up = property(lambda card: card._up)\n"
    )
    cards_property = "    cards = property(lambda owner: tuple(owner._cards))\n"
    return {
        "card.py": f"class {card}{card_properties}",
        "deck.py": f"import random\nfrom card import Card\nclass {deck}{cards_property}",
        "hand.py": f"class {hand}{cards_property}",
        "blackjack_game.py": f"from deck import Deck\nfrom hand import Hand\nclass {game}",
    }


@pytest.mark.parametrize("name", ["plain.py", "compact.py", "longhand.py", "modern.py"])
@pytest.mark.usefixtures("real_startup")
def test_correct_program_gets_100(name):
    (marks,) = homework.grade(MINI_SOLUTIONS / name, assignment="mini")
    assert get_failed_outputs(marks) == {}
    assert (marks.score, marks.max_score) == (100, 100)


def test_correct_program_in_four_files_gets_100(tmp_path):
    (marks,) = homework.grade(write_files(tmp_path, split_into_four_files()), assignment="mini")
    assert (get_failed_outputs(marks), marks.score) == ({}, 100)


@pytest.mark.parametrize("typo", TYPOS.values(), ids=TYPOS)
def test_typo_costs_one_point(tmp_path, typo):
    assert grade_and_check_mistakes(tmp_path, [typo]) == [TYPO_COST]


@pytest.mark.parametrize("names", group_rule_mistakes(), ids=" + ".join)
def test_each_broken_rule_costs_more_than_a_typo(tmp_path, names):
    costs = grade_and_check_mistakes(tmp_path, [RULE_MISTAKES[name] for name in names])
    assert min(costs) > TYPO_COST


def test_every_test_is_the_first_failure_of_some_mistake():
    first_failures = {mistake.failed_tests[0] for mistake in (RULE_MISTAKES | TYPOS).values()}
    assert first_failures == {get_short_name(test.name) for test in MINI.tests}


def test_misnamed_card_field_and_mistakes_in_other_classes_are_independent(tmp_path):
    names = ["face_up for is_face_up", "no tens", "bust at 21", "house hits soft 17"]
    grade_and_check_mistakes(tmp_path, [RULE_MISTAKES[name] for name in names])


def test_misnamed_fields_fail_only_the_constructors(tmp_path):
    source = SOLUTION.replace("self.cards", "self.pile").replace("house_hand", "dealer")
    outputs = get_failed_outputs(grade_program(tmp_path, source))
    assert list(outputs) == ["Deck.__init__", "Hand.__init__", "__init__"]
    assert "does not set self.house_hand" in outputs["__init__"]
    assert "if self.dealer is meant to be that field" in outputs["__init__"]


def test_field_with_the_opposite_meaning_blames_no_correct_method(tmp_path):
    source = edit_source(
        *["self.is_face_up = False", "self.face_down = True"],
        *["self.is_face_up = not self.is_face_up", "self.face_down = not self.face_down"],
        *["if self.is_face_up", "if not self.face_down"],
        *["not card.is_face_up", "card.face_down"],
        source=SOLUTION,
    )
    outputs = get_failed_outputs(grade_program(tmp_path, source))
    assert "does not set self.is_face_up" in outputs.pop("Card.is_face_up")
    assert set(outputs.values()) == {"Fix Card.is_face_up first."}


@pytest.mark.parametrize(
    "statement",
    [
        "random.shuffle(self.deck.cards)",
        "shuffle(self.deck.cards)",
        "random.Random().shuffle(self.deck.cards)",
        "self.deck.cards = random.sample(self.deck.cards, 52)",
    ],
)
def test_game_that_shuffles_in_deal_gets_100(tmp_path, statement):
    source = edit_source(
        *["import random", "import random\nfrom random import shuffle"],
        *["Deck(True)", "Deck(False)"],
        *["def deal(self):\n", f"def deal(self):\n        {statement}\n"],
        source=SOLUTION,
    )
    assert grade_program(tmp_path, source).score == 100


def test_game_that_configures_its_streams_gets_100(tmp_path):
    statement = "for s in (sys.stdin, sys.stdout): s.reconfigure(encoding=s.encoding.lower())"
    source = edit_source(
        *["import random", "import random, sys"],
        *["        self.deal()\n", f"        {statement}\n        self.deal()\n"],
        source=SOLUTION,
    )
    marks = grade_program(tmp_path, source)
    assert (marks.score, marks.note) == (100, "")


def test_wrong_repr_fails_no_class_that_formats_a_list(tmp_path):
    source = (MINI_SOLUTIONS / "modern.py").read_text(encoding="utf-8")
    outputs = get_failed_outputs(grade_program(tmp_path, edit_source("🂠", "X", source=source)))
    assert list(outputs) == ["Card.__str__ (face down)"]
    assert "def __repr__" in outputs["Card.__str__ (face down)"]


def test_scheme_accepts_the_test_names_of_0_4(tmp_path):
    names = [
        f"{class_name}.{member}"
        for class_name, members in TEST_NAMES_IN_0_4.items()
        for member in members.split(", ")
    ]
    scheme = "[marks]\n" + "".join(f'"{name}" = 7\n' for name in names)
    write_files(tmp_path, {"scheme.toml": scheme, "mini.py": MINI.starter})
    (marks,) = homework.grade(
        tmp_path / "mini.py", assignment="mini", scheme=tmp_path / "scheme.toml"
    )
    assert sorted(test.name for test in marks.tests if test.max_score == 7) == sorted(names)
    assert marks.score == 0


def test_sample_runs_match_the_handout():
    runs = load_json("transcripts.json")["runs"]
    assert tuple((run["cards"], "".join(run["keys"])) for run in runs) == scenarios.SAMPLE_RUNS
    for run, scenario in zip(runs, scenarios.make_sample_runs(), strict=True):
        assert record_reference_call(scenario, "play_game").lines == run["screen"].splitlines()
    for run in (runs[1], runs[4]):
        assert run["screen"] in MINI.starter.replace("\n    ", "\n")


def test_house_draws_exactly_the_stacked_cards():
    hands = scenarios.HOUSE_HANDS_OVER_17 + scenarios.HOUSE_HANDS_OF_17 + scenarios.SOFT_HOUSE_HANDS
    for scenario in scenarios.make_house_turns(hands):
        final_hand = record_reference_call(scenario, "house_turn").hands["house_hand"]
        assert len(final_hand) == 2 + len(scenario.top_cards), str(scenario)


@pytest.mark.parametrize("class_name", ["Card", "Deck", "Hand", "BlackjackGame"])
def test_class_earns_its_points_when_no_other_is_written(tmp_path, class_name):
    def get_class_source(source):
        nodes = ast.parse(source).body
        (class_node,) = [node for node in nodes if getattr(node, "name", "") == class_name]
        return ast.get_source_segment(source, class_node)

    source = MINI.starter.replace(get_class_source(MINI.starter), get_class_source(SOLUTION))
    expected = [get_short_name(test.name) for test in MINI.tests if test.class_name != class_name]
    assert list(get_failed_outputs(grade_program(tmp_path, source))) == expected


def test_mistakes_behind_private_fields_fail_no_other_class(tmp_path):
    files = split_into_four_files()
    files["card.py"] = edit_source("return 10", "return 11", source=files["card.py"])
    files["deck.py"] = edit_source("pop(0)", "pop()", source=files["deck.py"])
    files["blackjack_game.py"] = edit_source(
        "if face_up:", "if face_up != card._up:", source=files["blackjack_game.py"]
    )
    (marks,) = homework.grade(write_files(tmp_path, files), assignment="mini")
    assert list(get_failed_outputs(marks)) == ["Card.value", "Deck.deal_card"]


def test_starter_does_not_import_cardkit(run_cardkit):
    output = run_cardkit("starter", "--assignment", "mini").out
    assert "cardkit grade mini.py --assignment mini" in output
    nodes = ast.walk(ast.parse(Path("mini.py").read_bytes()))
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert imports == ["import random"]


def test_starter_rejects_a_misplaced_or_unknown_assignment(run_cardkit):
    for name in ("mini", "mini.py"):
        assert "cardkit starter --assignment mini" in run_cardkit("starter", name, status=1).err
    with pytest.raises(InvalidValueError, match="must be hw8 or mini"):
        homework.write_starter("other.py", assignment="hw9")


@pytest.mark.parametrize(
    ("source", "assignment", "other_assignment"),
    [(SOLUTION, "hw8", "mini"), (HW8_SOLUTION, "mini", "hw8")],
    ids=["mini", "hw8"],
)
def test_submission_for_the_other_assignment_is_not_graded(
    tmp_path, source, assignment, other_assignment
):
    card_only = source[: source.index("class", source.index("class Card") + 1)]
    write_files(tmp_path, {"a.py": source, "b.py": card_only})
    gradebook = homework.grade(tmp_path, assignment=assignment)
    results = [(marks.score, marks.note.split()[-2:]) for marks in gradebook]
    assert results == [(None, ["--assignment", other_assignment])] * 2


@pytest.mark.parametrize(
    ("old", "new", "hint"),
    [
        ("self.player_hand = Hand()", "self.player_hand = Hand", "write Hand() to create"),
        (mini_mistakes.PLAYER_LOOP, "while not self.player_hand.busted:", "write busted()"),
        ("self.determine_value() > 21", "self.determine_value > 21", "without being called"),
        ("Card(suit, rank)", "Card(rank, suit)", "arguments in the starter's order"),
        ("        self.deal()", "        deal()", "write self.deal."),
        ("        return 0", "        exit()", "use return instead"),
        ("determine_value", "determineValue", "determineValue should be named determine_value"),
        ("house_hand = Hand()", "house_hand = Hand(); self.play_game()", "must not start the game"),
        ("♤", "♠", "copy the suits"),
        (mini_mistakes.HOUSE_CONDITION, "True", "does a loop never stop?"),
    ],
)
def test_common_mistake_gets_a_hint(tmp_path, old, new, hint):
    first_output, *_ = get_failed_outputs(
        grade_program(tmp_path, SOLUTION.replace(old, new))
    ).values()
    assert hint in first_output

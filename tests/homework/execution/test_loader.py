"""A submission is imported as Python would import it, except that a statement can fail alone."""

import pytest

from cardkit import homework
from tests.homework.execution.helpers import HAND_AND_DECK_TESTS, replace_ace_score
from tests.homework.helpers import (
    CARD_ONLY,
    HW8_SOLUTION,
    edit_source,
    find_line_number,
    get_failures,
    grade_source,
    make_zip,
    write_files,
)

IMPORTS = HW8_SOLUTION[: HW8_SOLUTION.index("class Card")]
HAND_AND_DECK = IMPORTS + HW8_SOLUTION.removeprefix(CARD_ONLY)


def test_failed_import_that_breaks_every_class_is_reported_once(tmp_path):
    source = edit_source("from cardkit.homework import", "from homework import")
    marks = grade_source(tmp_path, source)
    first_test, *other_tests = marks.tests
    assert marks.score == 0
    assert "No module named 'homework'" in first_test.output
    line_number = find_line_number(source, "from homework import")
    assert f"In hw8.py, line {line_number}: from homework import" in first_test.output
    assert {test.output for test in other_tests} == {"Fix Card.__init__ first."}


@pytest.mark.usefixtures("low_limits")
def test_correct_classes_get_full_score_despite_other_statements(tmp_path):
    preamble = (
        "import io, sys\n"
        "sys.stdout = io.TextIOWrapper(sys.stdout.buffer, encoding='utf-8')\n"
        "sys.stdin.reconfigure(encoding='utf-8')\n"
        "print('♠')\n"
        "sys.stdout.close()\n"
        "def show_card(card: NotDefined): ...\n"
    )
    trial_code = (
        "size = Hand().dealer_showing\n"
        "print(size)\n"
        "sum = 0\n"
        "Deck = Deck()\n"
        "while True:\n"
        "    try: input()\n"
        "    except: pass\n"
    )
    source = edit_source(
        *["self._value = value", "super().__init__(); self._value = value"],
        *["random.shuffle", "print('♠'); random.shuffle"],
    )
    marks = grade_source(tmp_path, preamble + source + trial_code)
    assert marks.score == 100
    assert marks.note.count("statement failed") == 2
    assert "size = Hand().dealer_showing" in marks.note
    assert "while True:" in marks.note


@pytest.mark.parametrize("line", ["print(Card('A'", "from __future__ import annotations"])
def test_syntax_error_gives_no_score(tmp_path, line):
    marks = grade_source(tmp_path, f"{CARD_ONLY}{line}\n")
    assert marks.score is None
    assert marks.note.startswith("does not compile: ")
    assert marks.note.endswith(f"line {CARD_ONLY.count('\n') + 1}: {line})")


def test_class_can_use_a_name_defined_below_it(tmp_path):
    source = edit_source("return 10", "return TEN", source=CARD_ONLY) + "1 / 0\nTEN = 10\n"
    assert list(get_failures(grade_source(tmp_path, source))) == HAND_AND_DECK_TESTS


def test_encoding_declaration_is_used(tmp_path):
    source = "# coding: latin-1\n" + CARD_ONLY.replace("_value", "_größe")
    assert grade_source(tmp_path, source.encode("latin-1")).score == 30


def test_file_with_bom_and_crlf_is_quoted_correctly(tmp_path):
    source = "# café\n" + replace_ace_score("return 1 // 0")
    marks = grade_source(tmp_path, source.replace("\n", "\r\n").encode("utf-8-sig"))
    failures = get_failures(marks)
    assert list(failures) == ["Card.blackjack_score", *HAND_AND_DECK_TESTS]
    expected_location = f"line {find_line_number(source, '1 // 0')}: return 1 // 0"
    assert failures["Card.blackjack_score"].endswith(expected_location)


@pytest.mark.parametrize(
    ("future_import", "expected_type"),
    [("", "int"), ("from __future__ import annotations", "'int'")],
)
def test_annotations_and_docstring_match_python(tmp_path, future_import, expected_type):
    preamble = f"""'docstring'
{future_import}
import dataclasses, sys
'not the docstring'
width: int = 1
if False: depth: int = 1
height: int = 2
@dataclasses.dataclass
class Point:
    x: int
assert dataclasses.fields(Point)[0].type == {expected_type}
assert sys.modules[__name__].__annotations__ == dict.fromkeys(['width', 'height'], {expected_type})
assert __doc__ == 'docstring'
"""
    marks = grade_source(tmp_path, preamble + CARD_ONLY)
    assert (marks.score, marks.note) == (30, "")


@pytest.mark.parametrize(
    ("import_source", "card_expression"),
    [
        ("lazy from cards import Card", "Card"),
        ("__lazy_modules__ = ['cards']\nfrom cards import Card", "Card"),
        ("lazy import cards", "cards.Card"),
        ("from package import cards", "cards.Card"),
    ],
)
def test_class_in_an_imported_module_is_found(tmp_path, import_source, card_expression):
    module_path = "package/cards.py" if "package" in import_source else "cards.py"
    write_files(tmp_path, {module_path: CARD_ONLY})
    source = f"{import_source}\n" + HAND_AND_DECK.replace(" Card(", f" {card_expression}(")
    marks = grade_source(tmp_path, source.replace("[Card(", f"[{card_expression}("))
    assert (marks.score, marks.note) == (100, f"consists of hw8.py, {module_path}")


def test_lazy_import_runs_only_when_used_and_again_for_each_test(tmp_path):
    helper_source = "from hw8 import Card\ndef score_ace(card): return int(type(card) is Card)"
    write_files(tmp_path, {"helper.py": helper_source, "unused.py": "1 / 0"})
    imports = "lazy import unused, no_such_module\nlazy from helper import score_ace\n"
    source = edit_source("return 1\n", "return score_ace(self)\n")
    marks = grade_source(tmp_path, imports + source)
    assert marks.score == 100
    assert "failed" not in marks.note


def test_import_in_a_string_does_not_make_a_package(tmp_path):
    write_files(tmp_path, {"cards.py": CARD_ONLY})
    source = '"""Copied\nfrom .txt notes."""\nfrom cards import Card\nclass Hand: ...'
    assert grade_source(tmp_path, source).score == 30


@pytest.mark.parametrize(
    "padding", ["\n" * 900_000, "print(Card('A', 'Spades'))\n" * 3000], ids=["blank", "print"]
)
def test_long_file_is_graded(tmp_path, padding):
    marks = grade_source(tmp_path, HW8_SOLUTION + padding)
    assert (marks.score, marks.note) == (100, "")


def test_classmates_file_does_not_shadow_a_standard_module(tmp_path):
    source = replace_ace_score("import statistics; return statistics.mean([1])")
    write_files(tmp_path, {"hw8.py": source, "statistics.py": HW8_SOLUTION})
    assert [marks.score for marks in homework.grade(tmp_path)] == [30, 100]


def test_canvas_files_import_each_other_by_their_original_names(tmp_path):
    uploads = {
        "ann_1_11_hw8.py": "from cards import Card\nclass Hand: ...",
        "ann_1_12_cards.py": "",
        "ann_1_13_cards-1.py": CARD_ONLY,
        "bo_2_21_hw8.py": "from cards import Card\nclass Hand: ...",
    }
    (tmp_path / "class.zip").write_bytes(make_zip(uploads))
    ann, bo = homework.grade(tmp_path / "class.zip")
    assert (ann.score, bo.score) == (30, 0)
    assert "No module named 'cards'" in bo.tests[0].output

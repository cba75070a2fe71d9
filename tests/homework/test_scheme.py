"""Custom points and late penalties, from a scheme file."""

import csv
import json
from pathlib import Path

import pytest

from cardkit import homework
from tests.homework.helpers import CARD_ONLY, edit_source, write_files


def test_scheme_applies_to_every_output(run_cardkit):
    scheme = (
        '\ufefflate_percent = 5\n[marks]\n"Card.__init__" = 0\n"Card.suit" = 10\nDeck.shuffle = 0'
    )
    source = edit_source("return 1\n", "return 11\n", source=CARD_ONLY)
    write_files(".", {"scheme.toml": scheme, "a.py": source, "b.py": "class Card(:"})
    arguments = ["grade", "a.py", "b.py", "--scheme", "scheme.toml"]
    table = run_cardkit(*arguments, "--csv", "marks.csv", "--feedback", "out").out
    assert table.splitlines()[:2] == [
        "  Card/34  Hand/40  Deck/24  Total  Student",
        "       28        0        0     28  a",
    ]
    assert "late_percent had no effect" in table
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["score"], row["max_score"], row["Card.suit"]) == ("28", "98", "10")
    assert "Deck.shuffle" not in row
    assert Path("out/a.txt").read_text("utf-8").endswith("a.py: 28/98\n")
    run_cardkit(*arguments, "--gradescope", "results.json")
    results = json.loads(Path("results.json").read_bytes())
    assert (results["score"], sum(test["max_score"] for test in results["tests"])) == (28, 98)


def test_report_never_refers_to_a_dropped_test(tmp_path):
    source = edit_source("self._suit = suit", "self.suit = suit", source=CARD_ONLY)
    write_files(tmp_path, {"scheme.toml": '[marks]\n"Card.__init__" = 0', "a.py": source})
    (marks,) = homework.grade(tmp_path / "a.py", scheme=tmp_path / "scheme.toml")
    assert "suit is a property" in marks.tests[0].output
    assert "Card.__init__" not in str(marks)


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("late = 10", "unknown key 'late'"),
        ("late_percent = 101", "late_percent must be"),
        ("late_percent = true", "late_percent must be"),
        ("marks = 3", "marks must be a table"),
        ('[marks]\n"Deck.shufle" = 1', "unknown test 'Deck.shufle'; the tests are Card.__init__, "),
        ('[marks]\n"Deck.shuffle" = -1', "'Deck.shuffle' must be an integer from 0 to 1,000,000"),
        ('[marks]\n"Deck.shuffle" = "6"', "'Deck.shuffle' must be an integer from 0 to 1,000,000"),
        pytest.param(
            "[marks]\nDeck.shuffle = " + "9" * 400, "from 0 to 1,000,000", id="400 digits"
        ),
        pytest.param("late_percent = " + "9" * 5000, "a number is too large", id="5,000 digits"),
        pytest.param("late_percent = 0x" + "f" * 5000, "from 0 to 100", id="5,000 hex digits"),
        pytest.param("marks = " + "[" * 2000 + "]" * 2000, "nested too deeply", id="deep array"),
        pytest.param("marks" + ".a" * 2000 + " = 1", "nested too deeply", id="deep key"),
        ("[marks", "'scheme.toml': Expected ']'"),
    ],
)
def test_invalid_scheme_is_rejected_with_the_cause(run_cardkit, scheme, message):
    write_files(".", {"scheme.toml": scheme, "hw8.py": CARD_ONLY})
    assert message in run_cardkit("grade", "hw8.py", "--scheme", "scheme.toml", status=1).err

"""Parsing lists of index plays, and the syntax of a single play."""

import itertools
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit import ParseError
from cardkit._charts import grid
from cardkit.casino import Action
from cardkit.counting import KO, Indices
from cardkit.counting._plays import INSURANCE, Threshold
from tests.helpers import (
    DATA_DIRECTORY,
    load_json,
)

CASES = load_json("indices.json")


SPELLINGS = {
    "16v10 stand 0": [
        "16 vs 10: stand at +0", "HARD 16 VS. T STAND 0+", "16 against a ten: S >= 0",
        "Stand 16 v K at TC 0 or higher", "16v10,stand,0,,", "16\t v 10\tstand\t0",
        "16v10 hit below 0, otherwise stand", "16 v 10 - stand if true count > -1",
        "16v10 stand 0  # the best known", "16v10 stand0", "1. 16 vs 10 (stand) +0",
        "- 16 vs 10 → stand at 0", "16 vs 10: +0 stand", "16 vs 10: stand (TC ≥ 0)",
    ],
    "13v2 stand -1": ["13v2 stand \u22121", "13 v 2: stand at \u20131 and above.",
        "13v2 hit below -1", "13v2 hit -2 or less", "13 when the dealer shows a 2: stick at -1"],
    "15v10 surrender 0": ["15v10 hit below 0 (else surrender)", "15v10 SR 0 (H17, 6 decks)"],
    "12v2 stand 3": ["12v2,3,stand", "12v2, +3 stand", "12v2 3 stand", "Stand 12 v 2, 3+"],
    "20v5 stand <5 else hit": ["20v5 stand below 5, otherwise hit"],
    "5,5v6 split 9": ["pfive v 6 split 9", "fives v 6 sp 9"],
    "10,10v5 split 5": ["T,T v 5 split 5", "TT vs 5: P +5", '"10-10 v 5",split,5'],
    "8,8v10 split <8": ["88v10 split <8", "pair of 8s vs 10: split at 7 or less", "8/8vT P ≤7"],
    "A,Av10 split -8": ["AA v 10 split -8", "aces vs 10 split -8"],
    "A8v6 double 1": ["A,8 v 6 double down 1", "soft 19 vs 6: DD at +1", "8,A v 6 double 1"],
    "11vA double 1": ["11 vs ace: double 1", "11v11 double 1", "11v1 double 1"],
    "A7vA stand 1": ["soft 18 v A hit below 1", "1) Stand on A7 vs A at 1"],
    "insure 3": ["Insurance – +3", "insurance v A 3",
        "Insurance: +3", "take insurance at TC ≥ 3", "Insurance: take at +3"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "expected"),
    [(text, standard) for standard in SPELLINGS for text in SPELLINGS[standard]],
)
def test_play_spelling_is_normalized(text, expected):
    assert str(Indices.parse(text)) == expected


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_index_file_loads_in_every_encoding_and_line_ending(tmp_path, encoding, line_end):
    lines = ["# Mes indices préférés", "", "13\xa0v 2: stand at –1;", "insure 3; A8v6 double 1"]
    (tmp_path / "file").write_bytes(line_end.join(lines).encode(encoding))
    assert str(Indices.read(tmp_path / "file")) == "13v2 stand -1; insure 3; A8v6 double 1"


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        ("16v10 stand", "integer count"),
        ("16v10 stand 0.5", "integer count"),
        ("16v10 stand - 1", "integer count"),
        ("16v10 stand 0 16v9 stand 5", "integer count"),
        ("16v10 stand -0", "could mean 0 or -1"),
        ("16v9: stand—5", "could be a minus sign"),
        ("A,Av6 double 2", "to split this pair$"),
        ("16v10 0", "a move"),
        ("16v12 stand 0", "an upcard"),
        ("12v4 hit 0", "from which to stand"),
        ("9v3 hit <0", "from which to double"),
        ("A7v3 hit <0", "from which to"),
        ("10,6v10 stand 0", "invalid hand"),
        ("4v5 double 9", "hard 5 to 20"),
        ("16v10 split 0", "not a pair"),
        ("A,10v6 double 9", "soft 13 to 20"),
        ("5,5v10 double 4", "write it as hard 10"),
        ("10,10v5 stand below 5", "from which to split"),
        ("hard 22v5 split 0", "invalid hand"),
        ("13-16v2 stand 0", "for one hand"),
        ("≤ soft 17 v 6 double 0", "for one hand"),
        ("16v10 stand 0 otherwise surrender", "from which to surrender"),
        ("16v10 stand <0 otherwise stand", "from which to stand"),
        ("11vA double 1 (H17: -1)", "two counts"),
        ("insurance 3", "already has an index, 'insure 3'"),
        ("x" * 999_000, "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_invalid_play_error_gives_location(play, cause):
    with pytest.raises(ParseError, match=f"at line 2, character 11: .*{cause}"):
        Indices.parse(f"\ninsure 3; {play}")


def test_stored_0_2_file_loads_every_play():
    path = DATA_DIRECTORY / "saves/0_2_indices.txt"
    comment, *plays = path.read_text("utf-8").splitlines()
    assert comment.startswith("# Estimated indices")
    assert str(Indices.read(path)) == "; ".join(plays)


@pytest.mark.parametrize("case", CASES["same"], ids=itertools.count())
def test_sample_list_parses_to_expected_plays(case):
    assert str(Indices.parse(case["text"])) == case["means"]


@pytest.mark.parametrize("case", CASES["never_silent"], ids=itertools.count())
def test_ambiguous_sample_is_rejected(case):
    with pytest.raises(ParseError, match=r"at line \d"):
        Indices.parse(case["text"])


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("15v10 hit below 0", "'stand 0' or 'surrender 0'"),
        ("16v8 hit 3 or less", "'stand 4' or 'surrender 4'"),
        ("A8v6 stand below 0", "'A8v6 stand <0 else hit' or 'A8v6 double 0'"),
        ("20v5 stand below 5", "'20v5 stand <5 else hit' or '10,10v5 split 5'"),
        ("17vA stand <2", "'17vA stand <2 else hit' or '17vA surrender 2'"),
        ("16v10 stand RC>0", "convert it, or name the system"),
        ("insure at a running count of 3", "convert it, or name the system"),
        ("Surrender 16 vs 9, 10", r"put \+ before it; if it is another upcard"),
        ("12v2,3 stand", "another upcard"),
        ("12 v 2, 3, stand at 3", "another upcard"),
        ("#1 16v10 stand 0", "1. with no #.* or ##"),
        ("# 1 Stand 16 vs 10 at 0", "1. with no #"),
        ("#2. Insurance +3", "1. with no #"),
    ],
)
def test_ambiguous_play_error_suggests_each_meaning(text, hint):
    with pytest.raises(ParseError, match=f"at line 2.*{hint}"):
        Indices.parse(f"9v2 double 1\n{text}")


PLAY_TEMPLATES = [
    "12v3 stand 2 {}", "12 vs 3 {}: stand at +2", "Stand 12 v 3 at 2 or more {}",
    "Play|Index|Action\n12 vs 3|+2|Stand {}", "Hand\tUp\tMove\tTC\n12\t3\tS\t+2 {}",
]  # fmt: skip


for_each_template = pytest.mark.parametrize("template", PLAY_TEMPLATES, ids=itertools.count())


@for_each_template
@pytest.mark.parametrize("brackets", ["({})", "[{}]"])
def test_consistent_remark_is_accepted(template, brackets):
    for remark in [
        "top play", "a standard one of Don's", "Illustrious 18", "6 decks, S17", "usually hit",
        "dealer hits soft 17", "if surrender is not allowed", "basic strategy: hit", "rare; risky",
        "instead of hitting", "normally stand", "TC ≥ +2", "at 2 or higher", "above 1", "index +2",
    ]:  # fmt: skip
        text = template.format(brackets.format(remark))
        assert str(Indices.parse(text)) == "12v3 stand 2", text


@for_each_template
def test_remark_that_changes_count_or_move_is_rejected(template):
    for remark in [
        "or 3 in one deck", "three in a shoe", "+3", "above 2", "H17: 1", "minus", "reversed",
        "running count", "hit in single deck", "or double", "surrender if allowed", "never",
        "usually double", "3+ cards", "and vs 4", "2.5", "any positive count",
    ]:  # fmt: skip
        with pytest.raises(ParseError, match=r"at (line|row) "):
            Indices.parse(template.format(f"({remark})"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("16v10 +0 stand at 0 or higher; otherwise hit", "16v10 stand 0"),
        ("16 (not 8,8) vs 10: stand at 0 (hit below 0)", "16v10 stand 0"),
        ("Stand 16 v 10 at or above 0, hit if less than 0", "16v10 stand 0"),
        ("Soft 19 (A,8) vs 6: double 1 (top play) (TC >= 1)", "A8v6 double 1"),
        ("15v10 hit below 0 (normally surrender)", "15v10 surrender 0"),
        ("Insurance: +3 (take at +3 or more)", "insure 3"),
        ("The Illustrious 18 (Hi-Lo)\ninsure 3\nSoft totals\nA8v6 D 1", "insure 3; A8v6 double 1"),
        ("Play,Index,Action\nInsurance,+3,Take insurance at +3 or higher", "insure 3"),
        ("Play|Index|Action\n12 vs 4|0|Hit below 0", "12v4 stand 0"),
        ("Action|Index|Play\nStand at -1 or more; else hit|-1|13 vs 2", "13v2 stand -1"),
        ("Play|Index (Hi-Lo, S17)|Action (at or above)\n13 vs 2|-1|Stand", "13v2 stand -1"),
        ("Play,Basic strategy,Index,Action\n13 vs 2,Stand,-1,Stand", "13v2 stand -1"),
        ("Play,Index,Action (TC >= index),Action (TC < index)\n9v2,1,D,H", "9v2 double 1"),
        ("Situation,Deviation\n16 vs 10,Stand at 0", "16v10 stand 0"),
    ],
    ids=itertools.count(),
)
def test_titles_and_repeated_conditions_are_accepted(text, expected):
    assert str(Indices.parse(text)) == expected


@pytest.mark.parametrize(
    "text",
    ["16v10 stand 0, hit below 1", "15v10 surrender 0 (else hit) (usually stand)",
     "8,8v10 split 8+ (below 8)", "16v10 stand 1.1", "Soft totals\n19v6 double 1",
     "Add 1 to each\ninsure 3", "Running counts\ninsure 3"],
)  # fmt: skip
def test_contradictory_conditions_are_rejected(text):
    with pytest.raises(ParseError, match="at line"):
        Indices.parse(text)


@pytest.mark.parametrize("plays", ["16v10 stand RC>0", "Play,Action,RC\n16v10,S,1"])
def test_running_count_is_accepted_only_for_unbalanced_system(plays):
    indices = Indices.parse(f"# Indices for KO\n{plays}")
    assert (str(indices), indices.count) == ("16v10 stand 1", KO)
    with pytest.raises(ParseError, match="convert it"):
        Indices.parse(f"# Indices for Zen\n{plays}")


def test_true_count_is_rejected_for_unbalanced_system():
    with pytest.raises(ParseError, match="convert it"):
        Indices.parse("# Indices for KO\n16v10 stand at TC 1")


@pytest.mark.parametrize("text", ["", "\n", "# Nothing yet", "Hello", "Hand,Dealer,Index,Action"])
def test_file_without_plays_is_rejected(text, tmp_path):
    (tmp_path / "plays.txt").write_text(text)
    with pytest.raises(ParseError, match="found no index plays"):
        Indices.read(tmp_path / "plays.txt")


def test_comments_are_ignored():
    comments = ["#1 on my list", "# 1. 16v10 stand 0", "#16v9 stand 5", "#15 v 10 stand 4",
                "#8,8v10 split 3", "# 2 decks: 12v3 stand 3", "## 1 16v10 stand 0"]  # fmt: skip
    assert str(Indices.parse("\n".join([*comments, "insure 3 #2 12v3"]))) == "insure 3"


DECISIONS = [INSURANCE] + [
    (row, upcard, Action(move))
    for row in grid.ROWS
    for upcard in grid.UPCARDS
    for move in ["surrender", *(["split"] if row.hand_type == "pair" else ["double", "stand"])]
    if row.number < 21
]


thresholds = st.builds(Threshold, st.integers(-9999, 9999), st.booleans())


@given(st.dictionaries(st.sampled_from(DECISIONS), thresholds, max_size=4))
def test_indices_round_trip_through_text_and_pickle(plays):
    indices = Indices(plays=plays)
    assert Indices.parse(str(indices)).plays == Indices.parse("\n".join(indices)).plays == plays
    assert eval(repr(indices)) == pickle.loads(pickle.dumps(indices)) == indices


def test_stored_bare_reversed_stand_is_migrated():
    unpickled = Indices.__new__(Indices)
    unpickled.__setstate__({"_plays": "17vA stand <2"})
    file_text = "# Estimated indices for Hi-Lo, under 6D\r\n17vA stand <2\r\n"
    assert str(unpickled) == str(Indices.parse(file_text)) == "17vA stand <2 else hit"
    with pytest.raises(ParseError, match="is ambiguous"):  # User input is not migrated.
        Indices.parse("17vA stand <2; insure 3")
    assert not Indices.parse("# Estimated indices for 0,0,0,0,0,0,0,0,0,0, under 6D\n")

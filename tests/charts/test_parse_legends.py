"""Bare codes, legends, and notes that give advice."""

import itertools

import pytest

from cardkit import ParseError
from cardkit.casino import Chart
from tests.charts.samples import (
    CHART,
    CHART_CSV,
    NO_SURRENDER_CSV,
    edit_chart,
    list_changed_cells,
    make_surrender_table,
    to_markdown,
)

BARE_CODES_CSV = edit_chart(",D[hs]", ",D", ",R[hsp]", ",R")


def get_row_codes(text, label):
    (line,) = (line for line in Chart.parse(text).to_csv().splitlines() if f"{label}," in line)
    return line.removeprefix(f"{label},").replace(",", " ")


@pytest.mark.parametrize(
    ("label", "code", "expected"),
    [
        ("hard 11", "D", "Dh Dh Dh Dh Dh Dh Dh Dh Dh Dh"),
        ("hard 12", "D", "Dh Dh Ds Ds Ds Dh Dh Dh Dh Dh"),
        ("soft 17", "Double", "Dh Dh Dh Dh Dh Dh Dh Dh Dh Dh"),
        ("soft 18", "Double", "Ds Ds Ds Ds Ds Ds Ds Dh Dh Dh"),
        ("soft 20", "D", "Ds Ds Ds Ds Ds Ds Ds Ds Ds Ds"),
        ("pair 9", "D", "Ds Ds Ds Ds Ds Ds Ds Ds Ds Ds"),
        ("hard 16", "R", "Rs Rs Rs Rs Rs Rh Rh Rh Rh Rh"),
        ("hard 17", "SUR", "Rs Rs Rs Rs Rs Rs Rs Rs Rs Rs"),
        ("pair 3", "R", "Rh Rh Rh Rh Rh Rh Rh Rh Rh Rh"),
        ("pair 8", "R", "Rp Rp Rp Rp Rp Rp Rp Rp Rp Rp"),
        ("pair A", "R", "Rp Rp Rp Rp Rp Rp Rp Rp Rp Rp"),
        ("pair 8", "D", "Ds Ds Ds Ds Ds Dh Dh Dh Dh Dh"),
    ],
)
def test_bare_code_falls_back_to_basic_strategy(label, code, expected):
    text = edit_chart(f"^{label},.*", label + f",{code}" * 10, text=BARE_CODES_CSV)
    assert get_row_codes(text, label) == expected


def test_bare_surrender_of_eights_falls_back_to_hit_if_chart_hits_aces():
    text = edit_chart("^(pair A.*)P$", r"\1H", text=BARE_CODES_CSV)
    assert list_changed_cells(text) == [("pair 8", "Rh"), ("pair A", "H")]


def test_bare_codes_are_completed_under_surrender_title():
    assert Chart.parse(f"Late surrender\n{BARE_CODES_CSV}") == CHART


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (edit_chart("^soft 18,Ds", "soft 18,D"), "row 24, column 2 .*write Ds or Dh"),
        (edit_chart("^(hard 16),S", r"\1,R"), "row 13, column 2 .*write Rs or Rh"),
        (BARE_CODES_CSV + "D = double, else stand", "row 6, column 3 .*hard 9 may stand; write Dh"),
        (
            BARE_CODES_CSV + "D = double or hit\nD = double or stand",
            "Dh at row 38 and Ds at row 39",
        ),
        (
            edit_chart("^hard (18|19|2.).*\n", "", "^hard 17", "17+"),
            "row 14, column 11 .*hard 21 too",
        ),
        (edit_chart("^hard 18.*\n", "", "^hard 17", "17-18"), "hard 18 too; give hard 17 a row"),
        (edit_chart("^soft 2.*\n", "", "^soft 19", "A8+"), "soft 21 too; give soft 19 a row"),
        (
            NO_SURRENDER_CSV + make_surrender_table().replace("17", "17+"),
            "row 41, column 11 .*hard 21 too",
        ),
    ],
    ids=itertools.count(),
)
def test_ambiguous_cell_is_rejected(text, message):
    with pytest.raises(ParseError, match=message):
        Chart.parse(text)


@pytest.mark.parametrize(
    "legend",
    ["D = double if allowed, otherwise stand", '"D: Double, else stand"', "D,Double,or else stand",
     "- **D** = double (stand if you cannot)", "H = hit, D = double/stand, P = split",
     "H,Hit,D,Double or stand,S,Stand", "D - double on two cards, otherwise stand",
     "Key: D = double, else stand / S = stand"],
)  # fmt: skip
def test_legend_completes_bare_code(legend):
    assert Chart.parse(edit_chart("^(soft 18,)Ds,Ds", r"\1D,D") + legend) == CHART


def test_legend_overrides_default_fallback():
    text = BARE_CODES_CSV + "D = double, else hit\nR = surrender, else hit"
    assert {code for _, code in list_changed_cells(text)} == {"Dh", "Rh"}
    assert len(list_changed_cells(text)) == 8


EQUIVALENT_CHARTS = {
    "new codes": edit_chart(",Ds", ",B", ",Rh", ",X") + "B = double or stand; X = surrender",
    "beside the chart": edit_chart(",Ds", ",B", "^(hard 5.*)", r"\1,,B,Double/Stand"),
    "above, in Markdown": "* H/P: split if DAS\n" + to_markdown(edit_chart(",Ph", ",H/P")),
    "a split, narrowed": edit_chart(",Ph", ",SP") + "SP = split if double after split is allowed",
    "a split, if allowed": CHART_CSV + "P = split if allowed, otherwise hit",
    "in a surrender table": NO_SURRENDER_CSV + make_surrender_table("X") + "X = surrender",
    "not in a surrender table": NO_SURRENDER_CSV
    + make_surrender_table("R")
    + "R = surrender, otherwise hit",
    "a footnote first": edit_chart(",Ds", ",D*", ",Dh", ",D") + "D = double or hit\n* else stand",
    "yes and no": edit_chart(r",P\b", ",Y") + "Y = split, N = hit",
    "two meanings, unused": CHART_CSV + "D = double or hit\nD = double or stand",
    "another game's surrender": CHART_CSV + "With early surrender: surrender 14 vs 10",
    "no surrender": CHART_CSV + "If surrender is not allowed, stand 16 vs 10",
    "other decks": CHART_CSV + "With one deck surrender 7-7 vs 10",
    "index plays": CHART_CSV + "16v10 stand 0\n15 vs 10: stand +4\nStand 12v3 +2",
    "several in a sentence": CHART_CSV
    + "Double 11 vs 2 or 3 and A7 vs 4, and hit 12 vs 2 and 9 vs 7",
}


@pytest.mark.parametrize("name", EQUIVALENT_CHARTS)
def test_consistent_legend_or_note_gives_same_chart(name):
    assert Chart.parse(EQUIVALENT_CHARTS[name]) == CHART


def test_legend_without_fallback_keeps_standard_fallback():
    text = edit_chart(",Ds", ",Dh") + "Dh = double"
    assert list_changed_cells(text) == [("soft 18", "Dh")] * 5 + [("soft 19", "Dh")]


def test_conditionally_defined_code_is_rejected():
    with pytest.raises(ParseError, match=r"'X' at row 12.*define it in a legend"):
        Chart.parse(edit_chart(",Rh", ",X") + "X = surrender in six decks, else hit")


@pytest.mark.parametrize(
    "note",
    ["Surrender 16v10", "Surrender 16 vs. dealer 10", "Surrender 16 vs 10s", "16vT: surrender",
     "Surrender 16 when the dealer shows 10", "Surrender hard 16 if the dealer has a ten.",
     "Surrender 16 against the dealer's 10", "Against a ten, surrender 16.",
     "Hit 16 vs 7. Surrender 16 vs. 10", "With late surrender: surrender 16 vs 10",
     "If the casino offers surrender, 16 vs 10", "Surrender 16 vs 10 when LS is available",
     "Never take insurance. Surrender 16 vs 10"],
)  # fmt: skip
def test_note_that_contradicts_chart_is_rejected(note):
    assert Chart.parse(CHART_CSV + note) == CHART
    with pytest.raises(ParseError, match=r"row 38.*hard 16 against 10, where the chart has H"):
        Chart.parse(NO_SURRENDER_CSV + note)


@pytest.mark.parametrize(
    ("note", "cell"),
    [("Surrender 15 vs 10 or 9", "hard 15 against 9"), ("Surrender 14 and 15 vs 10", "hard 14"),
     ("Double A7v9", "soft 18 against 9"), ("Split 9s vs 9 and an ace", "pair 9 against A"),
     ("With DAS, split 4,4 vs 4", "pair 4 against 4")],
)  # fmt: skip
def test_note_is_checked_for_every_hand_and_upcard(note, cell):
    with pytest.raises(ParseError, match=f"gives a play for {cell}"):
        Chart.parse(CHART_CSV + note)

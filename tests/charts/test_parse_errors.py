"""An invalid or ambiguous chart is rejected, with its location and the fix."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit import ParseError
from cardkit.casino import Chart
from tests.charts.samples import (
    CHART_CSV,
    FLAG_COLUMNS_CSV,
    HARD_CSV,
    LAYOUT_PATHS,
    LONG_CSV,
    LONG_SURRENDER_CSV,
    NO_SURRENDER_CSV,
    SOFT_CSV,
    edit_chart,
    make_surrender_table,
    map_rows,
    read_sample,
    transpose_csv,
)
from tests.helpers import DATA_DIRECTORY


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (edit_chart("^hard 12,H", "hard 12,X"), "'X' at row 9, column 2 .*expected a play"),
        (edit_chart("^hard 12,H", "hard 12,"), "empty cell at row 9, column 2"),
        (edit_chart("^(hard 12.*),H$", r"\1"), "empty cell at row 9, column 11"),
        (edit_chart("^(hard 12.*)$", r"\1,S"), "row 9, column 12 .*under no upcard"),
        (edit_chart("^hard 12,H", "hard 12,P"), "row 9, column 2 .*cannot be split"),
        (edit_chart("^hard 21.*", "hard 21" + ",?" * 10), r"'\?' at row 18, column 2"),
        (edit_chart("^hard 12", "hrad 12"), "'hrad 12' at row 9, column 1 .*invalid hand"),
        (edit_chart("^hard 12", "10-2"), "invalid hand"),
        (edit_chart("^hard 12", ""), "empty cell at row 9, column 1"),
        (edit_chart("^hard 12.*\n", ""), "no play for hard 12 against 2; hard 11 ends at row 8"),
        (edit_chart("^hard 19.*\n", ""), "no play for hard 19"),
        (edit_chart("^hard (1[5-9]|2.).*\n", ""), "no play for hard 15"),
        (edit_chart("^soft 13.*\n", ""), "no play for soft 13"),
        (edit_chart("^pair A.*\n", ""), "no play for pair A"),
        (edit_chart("^pair.*\n", ""), "no pair hands"),
        (
            CHART_CSV + "16" + ",S" * 10,
            "row 38, column 7 .*hard 16 against 7 is 'H' at row 13, column 7",
        ),
        (CHART_CSV + "hard 4" + ",Dh" * 10, "hard 4 always hits"),
        (edit_chart("^hard 12,H", "hard 12,Rp"), "row 9, column 2 .*cannot be split"),
        (edit_chart("^hard 16", "n16"), "'n16' at row 13.*this letter has no standard meaning"),
        (edit_chart("^soft 18", "a18"), "'a18' at row 24.*this letter has no standard meaning"),
        (edit_chart("^pair 8", "s8"), "'s8' at row 34.*this letter has no standard meaning"),
        (edit_chart(",Rp$", ",Y/N"), "write Ph, Pd or Ps"),
        (edit_chart(",9,10,A", ",9,10,10"), "row 1, .*lacks the upcard A"),
        ("hard 5" + ",S" * 10 + "\n" + CHART_CSV, "hard 5 against 2 is 'S' at row 1"),
        (
            edit_chart("^hand", "type,hand", r"^(\w+) ", r"\1,", "^hard,16", "hard,A5"),
            "row's type is hard",
        ),
        (edit_chart("^pair 10.*", "pair 10,,,,X,X"), "empty cell at row 36, column 2"),
        (edit_chart("^hard 21.*", "hard 21"), "empty cell at row 18, column 2"),
        (edit_chart("^hard 21.*", "hard 21" + ";H" * 10), "row 18, column 1 .*do not line up"),
        (edit_chart("^hard 5.*", "5,S"), "empty cell at row 2, column 3"),
        ("h" + ",2,3,4,5,6,7,8,9,10,A" * 2000 + "\n" + "5,H\n" * 1000, "row 2, column 3"),
        ("", "found no chart"),
        ('"' + "x," * 200_000, "found no chart"),
        ("x" * 1_000_001, "1,000,000"),
    ],
    ids=itertools.count(),
)
def test_invalid_chart_error_gives_location(text, message):
    with pytest.raises(ParseError, match=message):
        Chart.parse(text)


@pytest.mark.parametrize(
    ("line", "message"),
    [("16,7,X", "row 117, column 3"), ("16,12,H", "row 117, column 2"), ("", "hard 16 against 7")],
)
def test_long_layout_error_gives_location(line, message):
    with pytest.raises(ParseError, match=message):
        Chart.parse(edit_chart("^16,7,H", line, text=LONG_CSV))


def test_transposed_chart_error_gives_original_location():
    text = read_sample("layouts/transposed.csv")
    with pytest.raises(ParseError, match="'x' at row 3, column 2"):
        Chart.parse(edit_chart("^3, h", "3, x", text=text))


@settings(max_examples=max(settings().max_examples, 150))
@given(st.sampled_from(LAYOUT_PATHS), st.data())
def test_corrupted_text_parses_or_raises_parse_error(path, data):
    text = path.read_text("utf-8-sig")
    start = data.draw(st.integers(0, len(text)))
    end = start + data.draw(st.sampled_from([0, 1, 2, 30, 5000]))
    patch = data.draw(st.text(',;\t\n" 0129AHSP-+', max_size=4) | st.text(max_size=2))
    try:
        chart = Chart.parse(text[:start] + patch + text[end:])
    except ParseError:
        return
    assert len(chart.to_csv().splitlines()) == 37


REJECTED_CHARTS = {
    "footnote on a play": (edit_chart(",Rs", ",Rs*") + "* Stand if S17", "footnote at row 38"),
    "two footnotes for a mark": (
        edit_chart(",Ds", ",D*") + "* Double, else stand\n* Double, else hit",
        "footnote at row 38",
    ),
    "footnote on a label": (edit_chart("^hard 11", "11†") + "†Hit vs A in S17", "'11†' at row 8"),
    "footnote on an upcard": (
        edit_chart(",A$", ",A[1]") + "[1] hit if no peek",
        "may change the play",
    ),
    "footnote beside": (edit_chart(",Rs", ",Rs*,* only with six decks"), "may change the play"),
    "footnote, transposed": (
        transpose_csv(edit_chart(",Rs", ",Rs*")) + "* or stand",
        "may change the play",
    ),
    "surrender in prose": (
        NO_SURRENDER_CSV + "Surrender 16 vs 9, 10, A",
        "hard 16 against 9, where",
    ),
    "surrender as a list": (
        NO_SURRENDER_CSV + "Surrender\n16 vs 9-A\n",
        "hard 16 against 9, where",
    ),
    "surrender by upcards": (NO_SURRENDER_CSV + 'Surrender\nHand,Dealer\n16,"9, 10, A"', "row 40"),
    "surrender, other separator": (
        NO_SURRENDER_CSV + make_surrender_table().replace(",", ";"),
        "do not line up",
    ),
    "surrender, long in a grid": (NO_SURRENDER_CSV + LONG_SURRENDER_CSV, "row 38"),
    "surrender, beside": (
        edit_chart("^(hard 5.*)", r"\1,,16,,R,R", text=NO_SURRENDER_CSV),
        "hard 16 against",
    ),
    "surrender, no upcards": (NO_SURRENDER_CSV + "Surrender\n16,R,R,R", "which upcards"),
    "surrender, gaps in spaces": (
        (NO_SURRENDER_CSV + make_surrender_table()).replace(",", " "),
        "which upcards",
    ),
    "surrender, a column": (
        edit_chart(",A$", ",A,Surrender", "^(hard 16.*)", r"\1,9-A"),
        "not supported",
    ),
    "surrender, unknown header": (NO_SURRENDER_CSV + "Give up,IX,X,I\n15,,R,R", "which upcards"),
    "two names for one hand": (edit_chart("^soft 18", "A7 / 18"), "invalid hand"),
    "surrender, crosses": (
        NO_SURRENDER_CSV + make_surrender_table("X"),
        "'X' at row 39.*expected SUR or Y",
    ),
    "surrender, by cards": (
        NO_SURRENDER_CSV + make_surrender_table().replace("16", "10-6"),
        "invalid hand",
    ),
    "surrender, unheaded answers": (
        NO_SURRENDER_CSV + make_surrender_table("Y", "N", "Hand"),
        "needs a heading",
    ),
    "surrender or double": (NO_SURRENDER_CSV + "Surrender,A\n11,R", "hard 11 against A is Dh"),
    "surrender, contradicted": (CHART_CSV + "Surrender,10,A\n16,Y,N", "hard 16 against A is Rh"),
    "surrender, twice": (
        NO_SURRENDER_CSV + make_surrender_table() + "Early surrender,9,10\n15,R,R",
        "row 39",
    ),
    "omitted row in prose": (edit_chart("^pair 10.*", "Always split tens"), "pair 10 against 2"),
    "a second row of unknown codes": (CHART_CSV + "hard 16" + ",X" * 10, "'X' at row 38"),
    "bad label and cell": (edit_chart("^hard 21,S", "hrad 21,?"), "invalid hand"),
    "bad row above": ("5-7,S,S,S,S,?,?,?,?,?,?\n" + edit_chart("^hard [567].*\n", ""), "row 1"),
    "a code redefined": (CHART_CSV + "H = hit, S = split", "S does not mean split"),
    "two plays": (edit_chart(",Ds", ",D,S", "^(A-7.*)", r"\1,x", text=LONG_CSV), "row 222"),
    "ace first, no header": (
        map_rows(lambda row: [row[0], row[-1], *row[1:-1]]).partition("\n")[2],
        "order of the columns",
    ),
    "unknown header": (edit_chart(r",(?=\d|A$)", ",card"), "write the upcards"),
    "particular cards": (edit_chart("^hard 16", '"10,6"'), "invalid hand"),
    "cards or totals": (edit_chart("^hard 11", "5/6"), "invalid hand"),
    "narrowing brackets": (edit_chart("^hard 16", "16 (3+ cards)"), "invalid hand"),
    "brackets that disagree": (edit_chart("^soft 18", "soft 18 (A6)"), "invalid hand"),
    "play as, circular": (
        edit_chart("^hard 10.*", "hard 10,as 11", "^hard 11.*", "11,as 10"),
        "circular",
    ),
    "play as, ambiguous": (edit_chart("^pair 2.*", "pair 2,same as 3"), "hard 3 or pair 3"),
    "bad flag": (edit_chart("^13,1,0,5", "13,7,0,5", text=FLAG_COLUMNS_CSV), "row 175, column 2"),
    "slow Unicode normalization": ("A" + "\u0301\u0316" * 150_000, "found no chart"),
    "too many rows": (CHART_CSV + ("5+" + ",H" * 10 + "\n") * 40_000, "20,000 rows"),
    "too many cells": (CHART_CSV + "x," * 250_000, "250,000 cells"),
    "too many distinct cells": (
        CHART_CSV + ",".join(map(str, range(5_000))),
        "4,000 distinct cells",
    ),
    "two side by side": (
        "\n".join(map(",,".join, zip(HARD_CSV.splitlines(), SOFT_CSV.splitlines(), strict=False))),
        "not side by side",
    ),
    "side by side": (edit_chart("^(.+)$", r"\1,\1,\1"), "not side by side"),
}


@pytest.mark.parametrize("name", REJECTED_CHARTS)
def test_ambiguous_or_oversized_chart_is_rejected(name):
    text, message = REJECTED_CHARTS[name]
    with pytest.raises(ParseError, match=message):
        Chart.parse(text)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("digit_codes", "'2' at row 2, column 2 .*numbers have no standard meaning, so replace"),
        ("no_labels", "no labels; start each with its hand"),
        ("soft_rows_unmarked", "'13' at row 20.*no soft hands; if they start here, label them"),
        ("suffix_labels", "'13S' at row 19.*like hard 16, soft 18 or pair 8"),
        ("x_and_b_codes", "'X' at row 12, column 10 .*no standard meaning, so replace"),
    ],
)
def test_ambiguous_chart_error_explains_fix(name, message):
    with pytest.raises(ParseError, match=message):
        Chart.read(DATA_DIRECTORY / f"charts/unclear/{name}.csv")


@pytest.mark.parametrize("omitted_totals", ["[5-9]", "[5-9]|10", "[5-9]|1[01]"])
@pytest.mark.parametrize("double_code", ["Dh", "D", "Double"])
def test_chart_that_doubles_requires_hard_9_to_11(omitted_totals, double_code):
    text = edit_chart(f"^hard ({omitted_totals}),.*\n", "", ",Dh", f",{double_code}")
    with pytest.raises(ParseError, match=r"no row for hard 9; .* rows for hard 9, 10 and 11"):
        Chart.parse(text)


def test_chart_that_never_doubles_may_omit_hard_9_to_11():
    text = edit_chart(",Dh", ",H", ",Ds", ",S")
    assert Chart.parse(edit_chart("^hard ([5-9]|1[01]),.*\n", "", text=text)).to_csv() == text

"""Surrender tables, labels, footnotes and phrases parse to the expected codes."""

import pytest

from cardkit.casino import Chart
from tests.charts.samples import (
    CHART,
    CHART_CSV,
    FLAG_COLUMNS_CSV,
    HARD_CSV,
    LONG_CSV,
    LONG_SURRENDER_CSV,
    NO_HEADER_CSV,
    NO_SURRENDER_CSV,
    PAIRS_CSV,
    SECTION_CSVS,
    SOFT_CSV,
    edit_chart,
    make_surrender_table,
    remove_surrenders,
    to_markdown,
    transpose_csv,
)


@pytest.mark.parametrize("position", range(4))
@pytest.mark.parametrize("upcards", ["2 3 4 5 6 7 8 9 10 A", "9 10 A", "A 10 9 8"])
@pytest.mark.parametrize(
    ("yes", "no"),
    [("SUR", ""), ("R", "-"), ("Y", "N"), ("Yes", ""), ("Surrender", "—"), ("✓", ""), ("1", "0"),
     ("TRUE", "FALSE"), ("Su", "no")],
)  # fmt: skip
@pytest.mark.parametrize("convert_format", [str, to_markdown])
def test_surrender_table_is_merged_from_any_position(position, upcards, yes, no, convert_format):
    tables = [
        *SECTION_CSVS[:position],
        make_surrender_table(yes, no, upcards=upcards),
        *SECTION_CSVS[position:],
    ]
    assert Chart.parse(convert_format("".join(tables))) == CHART


@pytest.mark.parametrize(
    "heading",
    ["Late Surrender", "## Surrender (if allowed)", "**SURRENDER:**", "When to surrender",
     "4. Surrender table", "Surrender\nHard totals", "Early surrender", "Surrender - H17",
     "Hands to surrender", "Late surrender: six decks, double after split"],
)  # fmt: skip
def test_surrender_heading_is_recognized(heading):
    assert (
        Chart.parse(f"{NO_SURRENDER_CSV}{heading}\n{make_surrender_table('Y', 'N', 'Hand')}")
        == CHART
    )


EQUIVALENT_NOTATIONS = {
    "surrender, no heading": "".join(SECTION_CSVS) + make_surrender_table(corner="Hand"),
    "surrender, no header": NO_SURRENDER_CSV
    + edit_chart("^Surrender.*", "Surrender", text=make_surrender_table("Y", "N")),
    "surrender, rows alone": "".join(SECTION_CSVS) + make_surrender_table().partition("\n")[2],
    "surrender, trimmed": NO_SURRENDER_CSV + make_surrender_table() + "14\n13,,\n",
    "surrender, commas": NO_SURRENDER_CSV + make_surrender_table().replace("8-8", "8,8"),
    "surrender, spaces": (
        NO_SURRENDER_CSV + make_surrender_table("R", "-", "Late surrender", "9 10 A")
    ).replace(",", " "),
    "surrender, no corner": NO_SURRENDER_CSV
    + "Surrender\n"
    + make_surrender_table("Y", "N", "", "9 10 A")[1:],
    "surrender, one column each": NO_SURRENDER_CSV
    + "".join(make_surrender_table(upcards=upcard) for upcard in ["9", "10", "A"]).replace(
        "15,\n", ""
    ),
    "surrender, full codes": NO_SURRENDER_CSV
    + "Surrender,9,10,A\n15,,Rh,Rh\n16,Rh,Rh,Rh\n17,,,Rs\n88,,,Rp",
    "surrender, whole rows": NO_SURRENDER_CSV
    + "Surrender,9,10,A\n15,H,R,R\n16,R,R,R\n17,S,S,R\n88,P,P,R",
    "surrender, duplicated": CHART_CSV + make_surrender_table(),
    "surrender, not eights": NO_SURRENDER_CSV
    + make_surrender_table().replace("16", "16 (not 8-8)"),
    "surrender, 17 omitted": edit_chart("^hard (1[789]|2.).*\n", "", text=NO_SURRENDER_CSV)
    + make_surrender_table(),
    "surrender, transposed": NO_SURRENDER_CSV
    + transpose_csv(make_surrender_table(upcards="9 10 A")),
    "surrender, all transposed": transpose_csv(NO_SURRENDER_CSV)
    + transpose_csv(make_surrender_table("Y", "N")),
    "surrender, as a type": edit_chart(
        "^hand", "type,hand", r"^(\w+) ", r"\1,", text=NO_SURRENDER_CSV
    )
    + edit_chart("^Surrender.*\n", "", "^(?=.)", "surrender,", text=make_surrender_table("Y", "N")),
    "surrender, long": remove_surrenders(LONG_CSV) + "Surrender\n" + LONG_SURRENDER_CSV,
    "surrender, as a title": "Late surrender\n" + edit_chart(r",P\b", ",Y"),
    "surrender, repeated in a note": CHART_CSV
    + "Surrender 16 vs 9, 10, A and 15 against a ten.\nR = surrender",
    **{
        f"footnote marker {marker}": edit_chart("^hard 11(.*)", rf"hard 11{marker}\1{marker}")
        + f"{marker} Six decks"
        for marker in ["*", "**", "†", "¹", "[1]", " (2)", "[^a]", "<sup>1</sup>", r"\*"]
    },
    "marked header": edit_chart(",A$", ",A*") + "* Dealer hits soft 17",
    "emphasis": edit_chart(",Dh", ",**Dh**", ",Ds", ",*Ds*", ",Rh", ",`Rh`", ",Rs", ",**Rs***"),
    "footnote, else stand": edit_chart(",Ds", ",D*") + "* Double if allowed, otherwise stand",
    "footnote, in a legend": edit_chart(",Ds", ",D*") + "D*,double or stand",
    "footnote, surrender": edit_chart(",Rh", ",H†", ",Rs", ",S†", ",Rp", ",P†")
    + "† Surrender if allowed",
    "footnote, DAS": edit_chart(",Ph", ",P¹") + "1. Split only if double after split is allowed",
    "footnote, if allowed": edit_chart(",Rh", ",Rh*") + "* if surrender is offered",
    "no header, titled": "Basic strategy\n" + NO_HEADER_CSV.replace(",", "\t"),
    "no header, spaces": edit_chart("^hand.*\n", "", ",", " "),
    "no header, sections": edit_chart("^Total.*", "Soft", text=SOFT_CSV)
    + edit_chart("^Total.*", "Hard", text=HARD_CSV)
    + edit_chart("^Pair.*", "Pairs", text=PAIRS_CSV),
    "no header, long": LONG_CSV.partition("\n")[2],
    "no header, then surrender": remove_surrenders(NO_HEADER_CSV)
    + make_surrender_table(upcards="9 10 A"),
    **{
        f"two hands, {label}": edit_chart("^soft 14.*\n", "", "^soft 13", label)
        for label in [
            "A2/A3",
            '"A2, A3"',
            "A2 & A3",
            '"A,2 or A,3"',
            "A-2 / A-3",
            "soft 13/14",
            "A,2 / A,3",
            "A,2,A,3",
            "A2 A3",
            "Soft 13 - Soft 14",
            "13-14 (A2-A3)",
            "A2/3",
            "Soft 13 (A2) / Soft 14 (A3)",
            "A2<br>A3",
        ]
    },
    **{
        f"two pairs, {label}": edit_chart("^pair 3.*\n", "", "^pair 2", label)
        for label in ["22/33", '"2-2, 3-3"', "2s and 3s", "2,2 3,3", '"2/2, 3/3"', "pair 2 or 3"]
    },
    "several totals": edit_chart(
        "^hard (6|7|14).*\n", "", "^hard 5", "5/6/7", "^hard 13", '"13, 14"'
    ),
    **{
        phrase: edit_chart("^pair 5.*", f"pair 5,{phrase}")
        for phrase in [
            "Treat as 10",
            "same as hard 10",
            "see 10",
            "Never split",
            "= H10",
            "Never split, play as a hard 10",
            "as 10," * 10,
            ",,,Play like 10",
        ]
    },
    "play as, spaces": edit_chart("^pair 5.*", "5,5 play as hard 10", ",", " "),
    "play as, a total": edit_chart("^hard 14.*", "hard 14,same as 13"),
    "play as, long": edit_chart("^(5-5,.*),.*", r"\1,as hard 10", text=LONG_CSV),
    "brackets": edit_chart(
        "^soft 13",
        "A2 (13)",
        "^soft 14",
        "14 (A-3)",
        "^soft 15",
        "15 (soft)",
        "^soft 16",
        "[A5]",
        "^soft 17",
        "Soft 17 (A,6)",
        "^soft 18",
        "\"('A', '7')\"",
        "^pair 8",
        "8-8 (16)",
        "^pair 9",
        "Pair of 9s (9/9)",
        "^pair A",
        "AA (soft 12)",
        "^pair 5",
        "55 (never split)",
        "^hard (19|2.).*\n",
        "",
        "^hard 18",
        "18 (or more)",
        ",10,A$",
        ",10 (J/Q/K),A (11)",
    ),
    "flags, words": edit_chart(
        "^total.*",
        "player_total,is_soft,is_pair,dealer_card,action",
        ",0(?=,)",
        ",False",
        ",1(?=,)",
        ",True",
        text=FLAG_COLUMNS_CSV,
    ),
    "flags, Y and N": edit_chart(",0(?=,)", ",N", ",1(?=,)", ",Y", text=FLAG_COLUMNS_CSV),
    "flags, first": edit_chart(
        "^(.*?),(.*?,.*?),", r"\2,\1,", "^soft", "usable_ace", text=FLAG_COLUMNS_CSV
    ),
    "flags, pairs by card": edit_chart(
        r"^(\d+),0,1",
        lambda match: f"{int(match[1]) // 2},0,1",
        "^12,1,1",
        "11,0,1",
        text=FLAG_COLUMNS_CSV,
    ),
    "flags, in a grid": edit_chart(
        "^hand",
        "hand,soft?,pair?",
        r"^hard (\w+)",
        r"\1,,",
        r"^soft (\w+)",
        r"\1,x,",
        r"^pair (\w+)",
        r"\1,,x",
    ),
    "long, with a count of decks": edit_chart("^(?=.)", "6,", text=LONG_CSV),
    "notes that agree": CHART_CSV + "Always split aces\n17+,Stand\nStand 12 vs 4, but hit 12 vs 3",
    "notes on other games": CHART_CSV + "If the dealer stands on soft 17, hit 11 vs A",
    "surrender, then no header": make_surrender_table(upcards="9 10 A")
    + remove_surrenders(NO_HEADER_CSV),
    "surrender, with a key": NO_SURRENDER_CSV + make_surrender_table() + "Key,SUR,Surrender",
    "surrender, with notes": NO_SURRENDER_CSV
    + edit_chart(
        "A$", "A,Notes", "^(16.*)", r"\1,not 8s", text=make_surrender_table(upcards="9 10 A")
    ),
    "surrender, a title over pairs": "Late surrender, double after split\n"
    + edit_chart(r",P\b", ",Y", text="\n".join(CHART_CSV.splitlines()[::-1])),
    "insurance": CHART_CSV + "Insurance" + ",N" * 10,
    "padded by a spreadsheet": edit_chart("$", "," * 16_000),
}


@pytest.mark.parametrize("name", EQUIVALENT_NOTATIONS)
def test_equivalent_notation_gives_same_chart(name):
    assert Chart.parse(EQUIVALENT_NOTATIONS[name]).to_csv() == CHART_CSV


def test_yes_against_two_means_split_in_surrender_table():
    aces = "AA" + ",Y" * 10
    text = (
        edit_chart("^pair A.*\n", "", text=NO_SURRENDER_CSV) + make_surrender_table("Y", "N") + aces
    )
    assert Chart.parse(text) == CHART


def test_pairs_heading_cancels_preceding_surrender_heading():
    text = (
        edit_chart("^pair (4|5).*\n", "") + "Surrender\nPairs\n4,N,N,N,Y,Y,N,N,N,N,N\n5" + ",N" * 10
    )
    assert Chart.parse(text).to_csv() == edit_chart("(?<=^pair 4,H,H,H,)Ph,Ph", "P,P")


@pytest.mark.parametrize("label", ["under 12", "below 12", "<12"])
def test_exclusive_bound_omits_its_total(label):
    text = edit_chart("^hard ([5-9]|10),.*\n", "", "^hard 11.*", f"{label},always double")
    assert "hard 11" + ",Dh" * 10 + "\nhard 12,H,H,S" in Chart.parse(text).to_csv()


def test_last_row_with_footnote_marker_is_not_skipped():
    text = edit_chart("^hard ([5-8]|11),.*\n", "") + "11*" + ",D" * 10 + "*"
    assert "hard 11" + ",Dh" * 10 in Chart.parse(text).to_csv()


def test_unsplit_pair_inherits_surrenders_of_its_total():
    text = (
        edit_chart("^pair 8.*", "pair 8" + ",N" * 10, text=NO_SURRENDER_CSV)
        + "Surrender,9,10,A\n16,Y,Y,Y"
    )
    assert "pair 8,S,S,S,S,S,H,H,Rh,Rh,Rh" in Chart.parse(text).to_csv()

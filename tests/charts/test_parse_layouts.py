"""Every supported arrangement of rows and columns parses to the same chart."""

import pytest

from cardkit import ParseError
from cardkit.casino import Chart
from tests.charts.samples import (
    CHART,
    CHART_CSV,
    LONG_CSV,
    SECTION_CSVS,
    edit_chart,
    make_surrender_table,
    map_rows,
    read_sample,
    transpose_csv,
)
from tests.helpers import DATA_DIRECTORY


def transpose_section(hand_type):
    lines = [line for line in CHART_CSV.splitlines() if line.startswith(("hand", hand_type))]
    return transpose_csv("\n".join(lines))


@pytest.mark.parametrize(
    "path", sorted((DATA_DIRECTORY / "charts").glob("*.csv")), ids=lambda path: path.name
)
def test_standard_csv_round_trips(path):
    assert Chart.read(str(path)).to_csv() == path.read_text("utf-8")


EQUIVALENT_LAYOUTS = {
    "spaces": edit_chart(",", "  "),
    "spaces, no corner": edit_chart("^hand", "", ",", " "),
    "spaces, long corner": edit_chart("^hand", "Your hand / dealer", ",", " "),
    "no corner": edit_chart("^hand,", ""),
    "markdown": edit_chart(",", " | ", "^(.+)$", r"| \1 |", r"(\| A \|)$", r"\1\n|---|---|"),
    "excel hint": "sep=;\n" + edit_chart(",", ";"),
    "quoted": edit_chart(r"([^,\n]+)", r'"\1"'),
    "margins": edit_chart("^(.+)$", r",,\1,,"),
    "notes": edit_chart(",A$", ",A,Notes", "^(hard 16.*)$", r"\1,the worst hand"),
    "legend": CHART_CSV + "\nH,Hit\nS,Stand\nDh,Double,else hit\nH17,DAS,6 decks\n",
    "reversed columns": map_rows(lambda cells: cells[::-1]),
    "ace first, as 1": edit_chart(
        "^hand,A", "hand,1", text=map_rows(lambda row: [row[0], row[-1], *row[1:-1]])
    ),
    "reversed rows": "\n".join([CHART_CSV.splitlines()[0], *CHART_CSV.splitlines()[:0:-1]]),
    "header last": "\n".join(CHART_CSV.splitlines()[::-1]),
    "always": edit_chart(
        "^hard ([5-7]|19|2.),.*\n",
        "",
        "^hard 8.*",
        "up to 8,Always hit",
        "^hard 18.*",
        "over 17,always stand",
    ),
    "commas in labels": edit_chart(",", "\t", "^pair 10.*\n", "", r"^pair (\w+)", r"\1,\1")
    + "Split A, 8",
    "titles with spaces": "Blackjack strategy for six deck games\n"
    + "Dealer hits soft 17\nDouble after split\n"
    + edit_chart("^hard ", "", "^soft 21.*\n", "", ",", " ")
    + "H = hit  S = stand  D = double  P = split",
    "titles and legends": "Blackjack,6 decks,H17,DAS,LS,Peek,3:2\nP,Split\nSoft 17,Hit\n"
    + edit_chart("^hard ", "")
    + "H,Hit,S,Stand,D,Double,P,Split\nSoft 17,Hit",
    "legend beside": edit_chart("^hard ", "", "^(5,.*)", r"\1,,H,Hit", "^(6,.*)", r"\1,,P,Split"),
    "type letters": edit_chart("^hand", "type,hand", r"^(\w)\w+ ", r"\1,"),
    "verbose headings": edit_chart(
        "^soft 13",
        "--- Soft totals (with ace) ---\n13",
        "^pair 2",
        "Player pairs\n2",
        r"^\w+ (\w+),",
        r"\1,",
    ),
    "short ranges": edit_chart(
        "^(soft 14|hard 14).*\n", "", "^soft 13", "A2-3", "^hard 13", "14-13", "^pair 8", "Aug-08"
    ),
    "transposed sections": "\n\n".join(map(transpose_section, ["hard", "soft", "pair"]))
    + "\nH,Hit\nP,Split",
    "floats": edit_chart(r"^hard (\d+)", r"\1.0", r",(\d+)", r",\1.0"),
    "dealer words": edit_chart(",10,A", ",10/J/Q/K,Ace", r",(\d)\b", r",vs \1"),
    "words": edit_chart(",H", ",Hit", r",S\b", ",STAND", ",Dh", ",Double", ",Ds", ",Double/Stand"),
    "short codes": edit_chart(",Dh", ",D", ",Rh", ",sr", r",P\b", ",sp", ",Ph", ",P/H"),
    "yes and no": edit_chart(
        ",Ph", ",Y/N", r",P\b", ",Y", r"(?<=^pair 5).*|(?<=^pair 10).*", ",N" * 10
    ),
    "slashes": edit_chart(
        r"^pair (\w+)", r"\1/\1", "10/10", "TT", "soft 18", "A7", "soft 19", "S19"
    ),
    "plurals": edit_chart("^pair A", "Aces", r"^pair (\d+)", r"\1's"),
    "unquoted commas": edit_chart(r"^pair (\w+)", r"\1,\1", "^soft 18", "A,7"),
    "dates": edit_chart(
        "^pair 8", "8-Aug", "^pair 2", "02-Feb", "^pair 9", "09:09", "^pair 10", "10:10:00"
    ),
    "ranges": edit_chart(
        "^hard [567],.*\n", "", "^hard 8", "5–8", "^hard 14.*\n", "", "^hard 13", "13-14"
    ),
    "bounds": edit_chart("^hard (19|2.|5|6|7),.*\n", "", "^hard 18", ">17", "^hard 8", "≤8"),
    "strict bounds": edit_chart(
        "^hard (19|2.|5|6|7),.*\n", "", "^hard 18", "above 17", "^hard 8", "under 9"
    ),
    "pairs as words": edit_chart("^pair 5", "pfive", "^pair 6", "sixes", "^pair 8", "split_8"),
    "hand type after a bound": edit_chart("^soft 13.*\n", "", "^soft 14", "≤ soft 14"),
    "soft bounds": edit_chart("^soft (14|21).*\n", "", "^soft 13", "A2-A3", "^soft 20", "A9+"),
    "outer rows omitted": edit_chart("^(hard ([5-8]|18|19|2.)|soft 2.|pair 10),.*\n", ""),
    "hard 4 and soft 12": CHART_CSV + "hard 4" + ",H" * 10 + "\nsoft 12" + ",H" * 10,
    "titled sections": edit_chart(
        "^soft 13", "Soft totals:\n13", "^pair 2", "PAIRS\n2", r"^\w+ (\w+),", r"\1,"
    ),
    "type first": edit_chart("^hand", "type,hand", r"^(\w+) ", r"\1,"),
    "long, reordered": edit_chart(
        "^(.*),(.*),(.*)$",
        r"\3;\2;\1",
        text=LONG_CSV,
    ),
    "long, ragged": edit_chart("-", ",", text=LONG_CSV),
}


@pytest.mark.parametrize("name", EQUIVALENT_LAYOUTS)
def test_equivalent_layout_gives_same_chart(name):
    assert Chart.parse(EQUIVALENT_LAYOUTS[name]).to_csv() == CHART_CSV


@pytest.mark.parametrize("title", ["pair", "Pair card", "split_rank"])
def test_pair_column_takes_precedence_over_total(title):
    def add_total(match):
        return f"pair,{12 if match[1] == 'A' else 2 * int(match[1])},{match[1]},"

    text = edit_chart(
        "pair_rank",
        title,
        r"^pair,NA,(\w+),",
        add_total,
        text=read_sample("layouts/long_pair_rank.csv"),
    )
    assert Chart.parse(text) == CHART


@pytest.mark.parametrize("column_order", ["hand up play", "hand play up", "play hand up"])
@pytest.mark.parametrize("filled_type", ["hard", "soft", "pair"])
@pytest.mark.parametrize("has_header", [True, False])
def test_long_layout_ignores_column_filled_for_only_some_hands(
    column_order, filled_type, has_header
):
    header, *rows = (line.split(",") for line in CHART_CSV.splitlines())
    lines = [",".join([*column_order.split(), "gain"])] if has_header else []
    for hand, *codes in rows:
        for upcard, code in zip(header[1:], codes, strict=True):
            fields = {"hand": hand, "up": upcard, "play": code}
            gain = "0.25" if hand.startswith(filled_type) else ""
            lines.append(",".join([*(fields[name] for name in column_order.split()), gain]))
    assert Chart.parse("\n".join(lines)) == CHART


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
@pytest.mark.parametrize(
    ("title_format", "list_separator"),
    [("## {} (against {})", " "), ("{} ({})", " "), ("{} [vs {}]:", ", "), ("{} against {}", " "),
     ("**{}** (dealer shows {})", ","), ("{} (upcard: {})", " "), ("{}: {}", " ")],
)  # fmt: skip
def test_title_that_lists_upcards_sets_column_order(title_format, list_separator, separator):
    # The ace is first, so a parser that assumed the default order would return another chart.
    lines = []
    for title, section in zip(["Hard totals", "Soft totals", "Pairs"], SECTION_CSVS, strict=True):
        header, *rows = (line.split(",") for line in section.splitlines())
        upcards = list_separator.join([header[-1], *header[1:-1]])
        lines += [title_format.format(title, upcards), "```text"]
        lines += [separator.join([row[0], row[-1], *row[1:-1]]) for row in rows]
        lines.append("```")
    surrender_header, *surrender_rows = make_surrender_table("R", "-", "", "A 10 9").splitlines()
    upcards = list_separator.join(surrender_header.split(",")[1:])
    lines.append(title_format.format("Surrender", upcards))
    lines += [row.replace(",", separator) for row in surrender_rows]
    assert Chart.parse("\n".join(lines)) == CHART


def test_note_that_lists_upcards_is_not_header():
    text = edit_chart("^(hard 13)", r"Stand 12 vs 2 3 4 5 6 7 8 9 10 A\n\1")
    with pytest.raises(ParseError, match="gives a play for hard 12 against 2"):
        Chart.parse(text)

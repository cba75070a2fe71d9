"""The six-deck H17 chart, and functions that rewrite it in other layouts."""

import re
from itertools import batched

from cardkit.casino import Chart
from tests.helpers import DATA_DIRECTORY

LAYOUT_PATHS = sorted((DATA_DIRECTORY / "charts/layouts").iterdir())


def read_sample(name):
    return (DATA_DIRECTORY / "charts" / name).read_text("utf-8-sig")


CHART_CSV = read_sample("6d_h17.csv")
CHART = Chart.parse(CHART_CSV)


def edit_chart(*patterns_and_replacements, text=CHART_CSV):
    """Apply regular expression substitutions in order. Each pattern must match."""
    for pattern, replacement in batched(patterns_and_replacements, 2, strict=True):
        text, match_count = re.subn(pattern, replacement, text, flags=re.MULTILINE)
        assert match_count, pattern
    return text


def map_rows(transform_row):
    """Return the chart with `transform_row` applied to each row's list of cells."""
    return "\n".join(",".join(transform_row(line.split(","))) for line in CHART_CSV.splitlines())


def remove_surrenders(text):
    """Replace each surrender code with its fallback move."""
    return re.sub(r"\bR([hsp])\b", lambda match: match[1].upper(), text)


def make_surrender_table(yes="SUR", no="", corner="Surrender", upcards="2 3 4 5 6 7 8 9 10 A"):
    """Return the chart's surrenders as a separate CSV table."""
    surrender_upcards = {"15": ["10", "A"], "16": ["9", "10", "A"], "17": ["A"], "8-8": ["A"]}
    rows = [[corner, *upcards.split()]]
    for hand, yes_upcards in surrender_upcards.items():
        rows.append([hand, *(yes if upcard in yes_upcards else no for upcard in upcards.split())])
    return "".join(",".join(row) + "\n" for row in rows)


def transpose_csv(text):
    rows = [line.split(",") for line in text.splitlines()]
    return "".join(",".join(column) + "\n" for column in zip(*rows, strict=True))


def to_markdown(text):
    return edit_chart(",", " | ", "^(.+)$", r"| \1 |", text=text)


def list_changed_cells(text):
    """Return the hand and the new code of each cell that differs from `CHART`."""
    rows = zip(CHART_CSV.splitlines(), Chart.parse(text).to_csv().splitlines(), strict=True)
    return [
        (old_row.split(",")[0], new_code)
        for old_row, new_row in rows
        for old_code, new_code in zip(old_row.split(","), new_row.split(","), strict=True)
        if old_code != new_code
    ]


NO_SURRENDER_CSV = remove_surrenders(CHART_CSV)
HARD_CSV = read_sample("three_files/hard_totals.csv")
SOFT_CSV = read_sample("three_files/soft_totals.csv")
PAIRS_CSV = read_sample("three_files/pairs.csv")
SECTION_CSVS = [
    remove_surrenders(section)
    for section in [HARD_CSV, SOFT_CSV.replace("Total", "Soft"), PAIRS_CSV]
]
LONG_CSV = read_sample("layouts/long_form.csv")
FLAG_COLUMNS_CSV = read_sample("layouts/long_flag_columns.csv")
NO_HEADER_CSV = read_sample("layouts/no_header.csv")
LONG_SURRENDER_CSV = "15,10,R\n15,A,R\n16,9,R\n16,10,R\n16,A,R\n17,A,R\n8-8,A,R\n"

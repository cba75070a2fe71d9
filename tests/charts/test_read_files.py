"""`Chart.read` handles every documented encoding, and charts in several files."""

import itertools

import pytest

from cardkit import ParseError
from cardkit.casino import Chart
from tests.charts.samples import (
    CHART,
    HARD_CSV,
    LAYOUT_PATHS,
    LONG_CSV,
    LONG_SURRENDER_CSV,
    NO_SURRENDER_CSV,
    PAIRS_CSV,
    SOFT_CSV,
    edit_chart,
    make_surrender_table,
    to_markdown,
    transpose_csv,
)
from tests.helpers import DATA_DIRECTORY

ENCODINGS_AND_LINE_ENDS = [
    ("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r"),
    ("utf-16-le", "\n"), ("utf-32", "\n"), ("utf-32-be", "\n"), ("cp1252", "\r\n"),
]  # fmt: skip


@pytest.mark.parametrize("path", LAYOUT_PATHS, ids=lambda path: path.name)
def test_layout_loads_in_every_encoding_and_line_ending(path, tmp_path):
    assert Chart.read(path) == CHART
    title, lines = "Stratégie – dealer hits soft 17", path.read_text("utf-8-sig").splitlines()
    for encoding, line_end in ENCODINGS_AND_LINE_ENDS:
        data = line_end.join([title, "", *lines, "fin"]).encode(encoding)
        (tmp_path / "chart").write_bytes(data)
        assert Chart.read(tmp_path / "chart") == CHART, encoding


@pytest.mark.parametrize(("encoding", "line_end"), ENCODINGS_AND_LINE_ENDS)
@pytest.mark.parametrize("marker", "†‡§¹²³")
def test_non_ascii_markers_dashes_and_spaces_are_decoded(marker, encoding, line_end, tmp_path):
    text = edit_chart(
        ",Ds", f",D{marker}", "^hard [567],.*\n", "", "^hard 8", "5–8", "^pair 9", "9’s",
        ",S,", ",S\xa0,", text=NO_SURRENDER_CSV + make_surrender_table(no="—"),
    )  # fmt: skip
    text += f"{marker} Double if allowed, otherwise stand"
    (tmp_path / "chart").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert Chart.read(tmp_path / "chart") == CHART


@pytest.fixture
def read_files(tmp_path):
    def write_and_read(files):
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            (tmp_path / name).write_bytes(data)
        return Chart.read(*(tmp_path / name for name in files))

    return write_and_read


def test_three_files_load_in_any_order():
    for paths in itertools.permutations((DATA_DIRECTORY / "charts/three_files").iterdir()):
        assert Chart.read(*paths) == CHART


@pytest.mark.parametrize(
    "files",
    [
        {
            "HardTotals.tsv": HARD_CSV.replace(",", "\t"),
            "SoftTotals.md": to_markdown(SOFT_CSV),
            "Splits.csv": PAIRS_CSV.replace("Pair", "").replace(",", ";").encode("utf-16"),
        },
        {
            f"hit_soft_17_{name}.csv": text.partition("\n")[2]
            for name, text in {"soft": SOFT_CSV, "hard": HARD_CSV, "pairs": PAIRS_CSV}.items()
        },
        {
            "surrender.csv": make_surrender_table("Y", "N", "Hand", "9 10 A"),
            "rest.csv": NO_SURRENDER_CSV,
        },
        {
            "Richard hard.csv": HARD_CSV,
            "Richard soft.csv": SOFT_CSV,
            "Richard pair.csv": edit_chart("^Pair", "Hand", text=PAIRS_CSV),
        },
        {"myhard.csv": HARD_CSV, "mysoft.csv": SOFT_CSV, "MicrosoftPairs.csv": PAIRS_CSV},
        {"a.csv": NO_SURRENDER_CSV, "b.csv": make_surrender_table(corner="Hand")},
        {
            "a.csv": NO_SURRENDER_CSV,
            "late_surrender.csv": "hand,dealer,play\n" + LONG_SURRENDER_CSV,
        },
        {"hard_and_soft.csv": HARD_CSV + SOFT_CSV.replace("Total", "Soft"), "p.csv": PAIRS_CSV},
        {
            "hard.csv": transpose_csv(HARD_CSV),
            "soft.csv": transpose_csv(SOFT_CSV),
            "pairs.csv": PAIRS_CSV,
        },
        {
            "hard.csv": HARD_CSV,
            "soft.csv": SOFT_CSV,
            "pairs.csv": "hand,dealer,play\n"
            + edit_chart(r"^(?!(\w+)-\1,).*\n", "", r"^\w+-", "", text=LONG_CSV),
        },
    ],
    ids=itertools.count(),
)
def test_file_names_act_as_headings(files, read_files):
    assert read_files(files) == CHART


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("soft.csv", SOFT_CSV.replace("13,H", "13,?"), "row 2, column 2 of 'soft.csv'"),
        ("soft.csv", "", "found no chart in 'soft.csv'"),
        ("soft.csv", "x" * 1_000_001, "'soft.csv' is over the limit"),
        ("soft.csv", b"\xff\xfe\x00", "'soft.csv': the file is not text"),
        ("other.csv", SOFT_CSV, "of 'other.csv': the chart has no soft hands"),
        ("soft.csv", SOFT_CSV + "hard 5" + ",S" * 10, "of 'soft.csv'.* is 'H' at .* of 'hard.csv'"),
    ],
    ids=itertools.count(),
)
def test_error_names_file(name, text, message, read_files):
    with pytest.raises(ParseError, match=message):
        read_files({"hard.csv": HARD_CSV, name: text, "pairs.csv": PAIRS_CSV})

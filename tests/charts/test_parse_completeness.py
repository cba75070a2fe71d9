"""No play in a file is skipped: each edit either changes the chart or is rejected."""

import re
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardkit import ParseError
from cardkit.casino import Chart
from tests.charts.samples import LAYOUT_PATHS, list_changed_cells

PLAY_CELL = re.compile(
    r"(?<=[,;\t|:]) ?(h|s|sp|p|sur|[dpru][hs]|rp|usp)(?=\*? ?(?:[,;\t|]|$)| [HSDPR]\w? )",
    re.IGNORECASE | re.MULTILINE,
)


# Matches the first cell that is neither a hand type nor the placeholder NA.
LABEL_CELL = re.compile(r"\b(?!(?:hard|soft|pair|NA),)\w[^,;:\t|]*")


for_each_layout = pytest.mark.parametrize("path", LAYOUT_PATHS, ids=lambda path: path.name)


@cache
def find_plays(path):
    """Return a layout's text, and the match for each of its plays."""
    text = path.read_text("utf-8-sig")
    return text, list(PLAY_CELL.finditer(text))


@for_each_layout
@settings(max_examples=settings().max_examples // 4)
@given(st.data())
def test_edited_play_changes_chart_or_is_rejected(path, data):
    text, plays = find_plays(path)
    play = plays[data.draw(st.integers(0, len(plays) - 1))]
    code = data.draw(st.sampled_from(["H", "S", "Ds", "Pd", "?", "X"]))
    # A single Ds makes every bare D ambiguous; test_parse_legends.py covers that.
    if code.lower() == play[1].lower() or (code, path.stem) == ("Ds", "bare_codes"):
        return
    try:
        changes = list_changed_cells(text[: play.start(1)] + code + text[play.end(1) :])
    except ParseError:
        return
    code = "Rh" if f'"{code} = surrender' in text else code
    # A surrender table may still apply to the new play.
    assert changes
    assert {new for _, new in changes} <= {code, "R" + code.lower()}


@for_each_layout
@pytest.mark.parametrize("label_format", ["?{}", "{} or so", ""])
def test_row_with_corrupted_label_is_rejected(path, label_format):
    lines = path.read_text("utf-8-sig").splitlines()
    rows = [index for index, line in enumerate(lines) if PLAY_CELL.search(line)]
    # A skipped row at either end of a section would silently get a default play.
    for index in [*rows[:2], *rows[-4:]]:
        line = LABEL_CELL.sub(lambda match: label_format.format(match[0]), lines[index], count=1)
        with pytest.raises(ParseError):
            Chart.parse("\n".join([*lines[:index], line, *lines[index + 1 :]]))


@for_each_layout
@pytest.mark.parametrize(
    "row", ["hard 20" + ",H" * 10, "hard 20" + "\tH" * 10, "hard 20,Hit", "hard 20,A,H",
            "hard 20,,,,,,,,,,SUR", "Hit hard 20 against A"],
)  # fmt: skip
def test_inserted_row_is_parsed_or_rejected(path, row):
    lines = path.read_text("utf-8-sig").splitlines()
    for index in [0, len(lines) // 2, len(lines)]:
        try:
            changes = list_changed_cells("\n".join([*lines[:index], row, *lines[index:]]))
        except ParseError:
            continue
        # An unsplit pair of tens inherits the play for hard 20.
        dependent_rows = {"pair 10"} if "split10,N" in lines[-2] else set()
        assert {hand for hand, _ in changes} == {"hard 20", *dependent_rows}

import random
import re
from xml.etree import ElementTree

import pytest

from cardkit._charts import grid
from cardkit.casino import Chart, Rules
from cardkit.counting import HI_LO, Indices
from cardkit.counting._indices import make_index_annotations
from cardkit.odds import Odds
from tests.cli.svg_text import read_text_positions
from tests.helpers import make_random_indices


def parse_terminal_card(output):
    """Return the lines of text in each cell, keyed by the row's label and the upcard's name."""
    header = output.splitlines()[2]
    columns = {match[0]: match.start() for match in re.finditer(r"\S+", header)}
    cells = {}
    for section in output.split("\n\n")[1:4]:
        for line in section.splitlines()[1:]:
            if not line.startswith(" "):
                row_label = line[: columns["2"]].strip()
            for upcard_name, offset in columns.items():
                if text := line[offset:].partition(" ")[0]:
                    cells.setdefault((row_label, upcard_name), []).append(text)
    return cells


def test_chart_has_the_same_cells_in_text_json_and_csv(run_command, tmp_path):
    output = run_command("chart", "--rules", "H17 LS")
    assert "hard 17  S   S   S   S   S   S   S   S   S   Rs\n" in output
    result = run_command("chart", "--rules", "H17 LS", "--output", tmp_path / "a.csv", "--json")
    assert result["chart"]["pair 8"]["A"] == "Rp"
    assert Chart.read(tmp_path / "a.csv") == Chart.parse(output)


def test_chart_output_suffix_is_case_insensitive(run_command, tmp_path):
    run_command("chart", "--rules", "SP1", "--output", tmp_path / "a.SVG")
    assert ElementTree.parse(tmp_path / "a.SVG").getroot().tag.endswith("svg")


def test_strategy_card_lists_indices_under_their_code(run_command, tmp_path):
    index_path = tmp_path / "indices"
    index_path.write_text("15v10 stand 4; 8,8v10 split <8")
    flags = ["chart", "--rules", "SP2 H17 LS", "--indices", index_path, "--indices", "fab4"]
    output = run_command(*flags)
    assert parse_terminal_card(output)["hard 15", "10"] == ["Rh", "R+0", "S+4"]
    assert "Never insure. Indices follow the true count." in output
    assert output.count("Note that these indices are for S17, not H17") == 1
    assert max(map(len, output.splitlines())) <= 80

    assert len(run_command(*flags, "--output", tmp_path / "card.svg", "--json")["indices"]) == 6
    positions = read_text_positions(tmp_path / "card.svg")
    assert positions["S+4"].x == positions["10"].x
    assert positions["hard 15"].y < positions["R+0"].y < positions["S+4"].y
    assert positions["S+4"].y < positions["hard 16"].y - 12
    assert positions["pair 8"].y < positions["P<8"].y < positions["pair 9"].y


def test_terminal_card_has_every_annotation_and_note_of_the_svg_card(run_command, tmp_path):
    rules = Rules.parse("SP2 LS")
    index_text = make_random_indices(random.Random(2), 400)
    (tmp_path / "indices").write_text(index_text)
    output = run_command("chart", "--rules", rules, "--indices", tmp_path / "indices")
    annotations = make_index_annotations(Indices.parse(index_text), HI_LO, rules)
    expected_cells = {
        (str(row), grid.format_card(upcard)): [code, *annotations.cells.get((row, upcard), ())]
        for (row, upcard), code in Odds(rules).chart().cells.items()
    }
    assert parse_terminal_card(output) == expected_cells
    assert " ".join(output.split()).endswith(" ".join(annotations.notes))


def test_strategy_card_uses_the_count_system_of_the_index_file(run_command, tmp_path):
    (tmp_path / "zen").write_text("# Estimated indices for Zen, under 6D SP1\n16v10 stand 0\n")
    flags = ["chart", "--rules", "SP1", "--indices", tmp_path / "zen"]
    assert run_command(*flags).startswith("Zen strategy card")
    assert "for Zen do not fit Hi-Lo" in run_command(*flags, "--count", "hi-lo", status=1)
    assert "do not fit" in run_command(*flags, "--indices", "fab4", status=1)


def test_strategy_card_omits_indices_for_illegal_moves(run_command):
    flags = ["chart", "--rules", "SP1", "--indices", "fab4"]
    assert "R+" not in run_command(*flags)
    assert run_command(*flags, "--json")["indices"] == []


def test_largest_strategy_card_fits_on_a_page(run_command, tmp_path):
    (tmp_path / "indices").write_text(make_random_indices(random.Random(1), 800))
    flags = ["--rules", "SP1", "--count", "ko", "--indices", tmp_path / "indices"]
    run_command("chart", *flags, "--output", tmp_path / "card.svg")
    root = ElementTree.parse(tmp_path / "card.svg").getroot()
    # US Letter with half-inch margins, at 96 pixels per inch.
    assert int(root.get("width")) <= 7.5 * 96
    assert int(root.get("height")) <= 10 * 96
    assert any("running count" in text for text in read_text_positions(tmp_path / "card.svg"))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--indices", "i18", "--output", "a.csv"], "--output cannot contain --indices"),
        (["--count", "zen"], "--count requires --indices"),
        (["--output", "chart.pdf"], "must end in .csv or .svg, got 'chart.pdf'"),
    ],
)
def test_chart_rejects_invalid_flags(run_command, flags, message):
    assert message in run_command("chart", *flags, status=1)

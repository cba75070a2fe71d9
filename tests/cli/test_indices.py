"""`cardkit indices`, and the `--indices` flag of the other commands."""

import re
from unittest import mock

import pytest

from cardkit.casino import Rules
from cardkit.counting import HI_LO, ZEN, Indices
from cardkit.odds import Odds
from tests.cli.svg_text import read_text_positions

COMMANDS_WITH_INDICES = [["chart"], ["simulate", "--rounds", 9], ["table", "--coach"]]


def test_indices_output_is_readable_by_simulate(run_command, tmp_path):
    index_path = tmp_path / "indices.txt"
    rules_flags = ["--rules", "2D SP1 LS"]
    output = run_command("indices", *rules_flags, "--output", index_path)
    result = run_command("simulate", *rules_flags, "--rounds", 9, "--indices", index_path, "--json")
    assert "for Hi-Lo, not Zen" in Indices.read(index_path).mismatch(ZEN, Rules(decks=2))
    assert len(result["indices"]) > 50
    assert all(play in output for play in result["indices"])
    assert "Tag        -1      1      1" in output
    assert max(map(len, output.partition("Wrote")[0].splitlines())) <= 80


def test_top_indices_are_ranked_and_written_as_a_card(run_command, tmp_path):
    output = run_command("indices", "--rules", "SP1", "--top", 3, "--output", tmp_path / "card.svg")
    rows = re.findall(r"(?m)^ +\d  (.*?) +([\d.]+)% +([\d.]+)%$", output)
    plays, shares, cumulative_shares = zip(*rows, strict=True)
    assert plays[:2] == ("insure 3", "16v10 stand 0")
    assert len(plays) == 3
    assert sum(map(float, shares)) == pytest.approx(float(cumulative_shares[-1]), abs=0.15)
    assert float(cumulative_shares[-1]) < 90
    card_texts = read_text_positions(tmp_path / "card.svg")
    assert "S+0" in card_texts
    assert "Insure at +3 or more. Indices follow the true count." in card_texts


@pytest.mark.parametrize("command", COMMANDS_WITH_INDICES, ids=lambda command: command[0])
@pytest.mark.parametrize(("flags", "count_system"), [([], HI_LO), (["--count", "zen"], ZEN)])
def test_derived_indices_default_to_hi_lo(run_command, command, flags, count_system):
    with mock.patch.object(Odds, "indices", return_value=Indices.parse("insure 3")) as derive:
        flags = [*flags, "--rules", "SP1", "--indices", "derived"]
        output = run_command(*command, *flags, stdin_text="")
    derive.assert_called_once_with(count_system)
    assert str(count_system) in output


def test_derived_indices_use_the_count_system_that_another_set_names(run_command, tmp_path):
    (tmp_path / "zen").write_text("# Indices for Zen\ninsure 5\n")
    flags = ["--rules", "SP1", "--indices", "derived", "--indices", tmp_path / "zen", "--json"]
    with mock.patch.object(Odds, "indices", return_value=Indices.parse("insure 3")):
        result = run_command("chart", *flags)
    assert (result["count"], result["indices"]) == ("Zen", ["insure 5"])


@pytest.mark.parametrize("command", [["simulate"], ["table", "--coach"]])
def test_index_file_without_a_count_system_requires_count_flag(run_command, tmp_path, command):
    (tmp_path / "indices").write_text("insure 3")
    assert "requires --count" in run_command(*command, "--indices", tmp_path / "indices", status=1)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--count", "ko"], "balanced"),
        (["--top", "0"], "--top: must be an integer from 1"),
        (["--output", "card.png"], "a text file or an .svg card, got .png"),
    ],
)
def test_indices_rejects_invalid_flags(run_command, flags, message):
    assert message in run_command("indices", *flags, status=1)

import math
import re
import subprocess
import sys
from contextlib import nullcontext
from unittest import mock

import pytest

from cardkit.casino import Chart, Rules
from cardkit.counting import HI_LO, HI_OPT_II
from cardkit.odds import Odds
from cardkit.simulation import simulate
from cardkit.simulation._report import MAX_SPREAD, make_report
from tests.helpers import CARDKIT_COMMAND, DATA_DIRECTORY, make_environment

CHART_PATH = DATA_DIRECTORY / "charts/6d_s17.csv"
BASE_ARGUMENTS = ["simulate", "--chart", CHART_PATH, "--seed", 1]
# A blackjack payout of 2:1 gives the player an edge that a million rounds can detect.
WINNING_GAME_FLAGS = ["--rules", "2:1", "--rounds", "1e6"]
COUNT_ROW_PATTERN = re.compile(
    r"""
    ^\ * (?P<first_count>\S+) (\ to\ (?P<last_count>\S+))?
    \ + (?P<frequency>[\d.]+)%
    \ + (?P<bet>\d+)
    \ + (?P<edge>\S+)%
    \ + \+/-\ (?P<margin>\S+)%
    """,
    re.VERBOSE | re.MULTILINE,
)


@pytest.fixture
def run_simulate(run_command):
    return lambda *flags, status=0: run_command(*BASE_ARGUMENTS, *flags, status=status)


def normalize_whitespace(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("count_text", "count_system"),
    [("hi-lo", HI_LO), ("-1,1,1,1,1,1,0,0,0,-1", HI_LO), ("Hi-Opt 2", HI_OPT_II)],
)
def test_json_contains_the_library_report(run_simulate, count_text, count_system):
    flags = ["--rounds", "1.5e4", "--count", count_text, "--ramp", "-1:2, 2:4", "--json"]
    chart = Chart.read(CHART_PATH)
    report = simulate(Rules(), chart, rounds=15_000, seed=1, count=count_system, ramp={-1: 2, 2: 4})
    assert run_simulate(*flags).items() >= (report.to_dict() | {"partial": False}).items()


def test_default_chart_is_basic_strategy(run_command):
    arguments = ["simulate", "--rounds", "20,000", "--seed", 1]
    assert run_command(*arguments) == run_command(*arguments, "--chart", CHART_PATH)


@pytest.mark.parametrize("flags", [["--rounds", 1], ["--rounds", "1e5", "--count", "zen"]])
def test_plot_is_written_in_addition_to_the_text_report(run_simulate, tmp_path, flags):
    output = run_simulate(*flags, "--plot", tmp_path / "plot.png")
    assert "95% interval" in output
    assert "with 1,000 units" in output
    assert ("True count" in output) == ("zen" in flags)
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_keyboard_interrupt_prints_a_partial_report(run_simulate):
    interrupting_progress_bar = nullcontext(mock.Mock(side_effect=KeyboardInterrupt))
    with mock.patch(
        "cardkit.cli._terminal.show_progress_bar", return_value=interrupting_progress_bar
    ):
        output = run_simulate("--rounds", "1e12", status=130)
        result = run_simulate("--rounds", "1e12", "--json", status=130)
    assert output.startswith("Partial report")
    assert (result["partial"], result["rounds"]) == (True, 500_000)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        *((["--rounds", text], "an integer from 1") for text in ["0", "-5", "1.5", "nan", "1e99"]),
        (["--rounds", "1.25e1"], "an integer"),
        (["--count", "red-7"], "no such count"),
        (["--count", "1 1 1 1 1 1 1 1 1 1"], "unbalanced"),
        (["--ramp", "1:2"], "needs a count"),
        (["--count", "zen", "--ramp", "1-2"], "got '1-2'"),
        (["--count", "zen", "--ramp", "1:2,1:3"], "two steps"),
        (["--count", "zen", "--ramp", "1:-1"], "a bet in the ramp"),
        (["--count", "-1,.5,1,1,1.5,1,.5,0,-.5,-1"], "must be integers; for halves, double them"),
        (["--count", "1,1,1,1,1,0,0,0,-1,-1"], "write -1,1,1,1,1,1,0,0,0,-1;"),
        (["--count", "zen", "--indices", "i18"], "for Hi-Lo do not fit Zen"),
        (["--count", "hi-lo", "--indices", "sweet16"], "no such index set or file"),
        (["--count", "hi-lo", "--indices", CHART_PATH], "line 1, character 1"),
        (["--spread", 8], "requires a count system"),
        (["--count", "zen", "--spread", 0], "--spread"),
        (["--count", "zen", "--spread", MAX_SPREAD + 1], f"from 1 to {MAX_SPREAD},"),
        (["--sit-out"], "requires --spread"),
        (["--count", "zen", "--spread", "25-300"], "as in 1-12"),
        (["--count", "ko", "--indices", "i18"], "use indices written for KO"),
        (["--money", 500, "--unit", 5], "--money determines the unit, so omit --unit"),
        (["--money", 500, "--bankroll", 5], "omit --bankroll"),
        (["--risk", "5%"], "--risk requires --money"),
        *((["--money", 500, "--risk", text], "5% or 0.05") for text in ["5", "0%", "100%", "%"]),
        *((["--money", text], "--money: must be") for text in ["0", "nan", "20,00", "0,500", ""]),
        (["--hours", "-1"], "--hours: must be"),
        (["--plot", "plot.jpg"], "must end in .png, .svg or .pdf, got 'plot.jpg'"),
        (["--others", 7], "others"),
        (["--unit", "nan"], "--unit"),
        (["--rounds-per-hour", 0], "--rounds-per-hour"),
        (["--workers", 0], "workers"),
        (["--bankroll", 0], "--bankroll"),
    ],
)
def test_invalid_flags_are_rejected_before_simulating(run_simulate, flags, message):
    assert message in run_simulate("--rounds", "1e15", *flags, status=1)


def test_first_23_lines_contain_the_verdict_and_rounded_statistics(run_simulate):
    flags = ["--rules", "LS", "--count", "hi-lo", "--indices", "I18+Fab4", "--spread", "1-12"]
    flags += ["--unit", 25, "--rounds-per-hour", 80, "--rounds", "1e7"]
    first_lines = "\n".join(run_simulate(*flags).splitlines()[:23])
    result = run_simulate(*flags, "--json")
    assert "Count: Hi-Lo, with 22 indices" in first_lines
    assert "You have the edge" in first_lines
    assert max(result["ramp"].values()) == 12
    ev, std_dev = result["ev"], result["std_dev"]
    for label, key, exact_value in [
        ("Win an hour", "win_per_hour", ev * 25 * 80),
        ("Swing an hour", "swing_per_hour", std_dev * 25 * 80**0.5),
        ("SCORE", "score", 1e6 * (ev / std_dev) ** 2),
        ("N0", "n0", (std_dev / ev) ** 2),
        ("Bankroll for 5% risk", "bankroll_for_5_percent_risk", 25 * 1.4979 * std_dev**2 / ev),
    ]:
        estimate = result["summary"][key]
        value = estimate["value"]
        low, high = estimate.get("low", value * 0.99), estimate.get("high", value * 1.01)
        assert low <= value <= high
        assert value == pytest.approx(exact_value, abs=(high - low) / 2)
        assert len(f"{value:.0f}".strip("0")) <= 3
        assert re.search(rf"{label} +\+?{value:,.0f}\b", first_lines)


@pytest.mark.parametrize(
    ("flags", "verdict"),
    [
        (["--rounds", 1], "too short to tell"),
        (["--rounds", 30_000], "too short to tell"),
        (["--rules", "6:5", "--rounds", "1e6"], "The house has the edge"),
        (["--rounds", 999, "--count", "ko", "--ramp", "-99:0"], "No round was bet on"),
    ],
)
def test_run_without_a_player_edge_says_why_and_has_no_finite_n0(run_simulate, flags, verdict):
    assert verdict in run_simulate(*flags)
    assert run_simulate(*flags, "--json")["summary"].get("n0", {}).get("high") is None


def test_single_round_has_no_interval_or_risk(run_simulate):
    result = run_simulate("--rounds", 1, "--json")
    assert (result["confidence_interval"], result["risk_of_ruin"]) == (None, None)


def run_with_closed_descriptor(descriptor, arguments, **environment):
    code = f"import os, sys; os.close({descriptor}); os.execv(sys.argv[1], sys.argv[1:])"
    return subprocess.run(
        [sys.executable, "-c", code, *CARDKIT_COMMAND, *map(str, arguments)],
        env=make_environment(**environment),
        capture_output=True,
        input=b"",
    )


def test_plot_succeeds_with_a_jupyter_backend_and_closed_stderr(tmp_path):
    arguments = [*BASE_ARGUMENTS, "--rounds", 9, "--plot", tmp_path / "a.svg"]
    backend = "module://matplotlib_inline.backend_inline"
    result = run_with_closed_descriptor(2, arguments, MPLBACKEND=backend)
    assert result.returncode == 0
    assert b"Rounds: 9" in result.stdout
    assert (tmp_path / "a.svg").exists()


def test_command_succeeds_with_closed_stdout():
    result = run_with_closed_descriptor(1, ["table"])
    assert (result.returncode, result.stderr) == (0, b"")


def test_eof_error_that_is_not_from_a_prompt_propagates(run_simulate):
    with (
        mock.patch("cardkit.simulation.simulate", side_effect=EOFError),
        pytest.raises(EOFError),
    ):
        run_simulate()


def test_risk_that_rounds_to_zero_is_shown_as_an_upper_bound(run_simulate):
    assert "under 0.1% with 9,999 units\n" in run_simulate(*WINNING_GAME_FLAGS, "--bankroll", 9999)


def test_money_determines_the_unit_and_hours_add_trip_statistics(run_simulate):
    flags = [*WINNING_GAME_FLAGS, "--count", "hi-lo", "--ramp", "2:4"]
    flags += ["--money", "2,000", "--risk", "10%", "--hours", 2.5]
    output, result = run_simulate(*flags), run_simulate(*flags, "--json")
    ev, std_dev, unit = result["ev"], result["std_dev"], result["unit"]
    min_ev = ev - 1.96 * std_dev / 1000
    assert unit == math.floor(2000 * 2 * min_ev / (math.log(10) * std_dev**2))
    assert result["summary"]["percent_risk_of_ruin"]["high"] <= 10
    assert result["ramp_in_money"] == {"2": 4 * unit}
    assert f"Bets: {unit:g}, then {4 * unit:g} from +2." in normalize_whitespace(output)

    margin = 1.96 * std_dev * 250**0.5
    expected_range = [unit * (250 * ev - margin), unit * (250 * ev + margin)]
    assert result["trip"]["likely_range"] == pytest.approx(expected_range, rel=1e-3)
    assert result["trip"]["risk_of_ruin"] < result["risk_of_ruin"] / 10
    assert re.search(r"On a trip of 2.5 hours \(250 rounds\).*\nRisk of ruin +under 0.1%", output)
    bound_texts = re.search(r"Likely result +(\S+) to (\S+),", output).groups()
    actual_range = [float(text.replace(",", "")) for text in bound_texts]
    assert actual_range == pytest.approx(expected_range, rel=0.02)


def test_money_always_covers_the_maximum_bet(run_simulate):
    flags = [*WINNING_GAME_FLAGS, "--count", "hi-lo", "--ramp", "2:4"]
    assert run_simulate(*flags, "--money", 100, "--risk", 0.999, "--json")["unit"] == 25


@pytest.mark.parametrize(
    "game_flags",
    [["--rules", "6:5", "--rounds", "1e5"], ["--rules", "2:1", "--rounds", 2000], ["--rounds", 9]],
)
def test_money_without_a_significant_edge_gives_no_unit_or_risk(run_simulate, game_flags):
    flags = [*game_flags, "--money", 500, "--hours", 10]
    output, result = run_simulate(*flags), run_simulate(*flags, "--json")
    assert "no unit is safe for 500" in output
    assert "Risk of ruin" not in output
    assert (result["unit"], result["bankroll"], result["risk_of_ruin"]) == (None, None, None)
    assert result.get("trip", {}).get("risk_of_ruin") is None
    assert not result["summary"].keys() & {"percent_risk_of_ruin", "percent_trip_risk"}


def test_money_too_little_for_a_bet_of_1_reports_the_money_required(run_simulate):
    flags = [*WINNING_GAME_FLAGS, "--money"]
    unit = run_simulate(*flags, 50, "--json")["unit"]
    assert 0.1 < unit == round(unit, 3) < 1
    output = normalize_whitespace(run_simulate(*flags, 50))
    assert "Bets:" not in output
    match = re.search(r"50 is too little for a bet of 1, which needs (\d+) for", output)
    required_money = int(match[1])
    assert run_simulate(*flags, required_money, "--json")["unit"] == 1
    assert run_simulate(*flags, required_money - 1, "--json")["unit"] < 1


def test_unit_keeps_the_true_risk_within_the_limit_in_19_of_20_runs(run_simulate):
    rules = Rules.parse("SP1 2:1 0%")
    chart = Chart.read(CHART_PATH)
    ev = Odds(rules).chart_ev(chart)
    variance = simulate(rules, chart, rounds=10**7, seed=99).std_dev ** 2
    flags = ["--rules", rules, "--rounds", "5e5", "--money", "1e6", "--json"]
    units = [run_simulate(*flags, "--seed", seed)["unit"] for seed in range(20)]
    assert sum(math.exp(-2 * ev * 1e6 / unit / variance) <= 0.05 for unit in units) >= 19


def test_count_table_merges_adjacent_counts_with_equal_bets(run_simulate):
    flags = ["--rounds", "1e6", "--count", "ko", "--spread", 4]
    output = run_simulate(*flags)
    result_by_count = run_simulate(*flags, "--json")["by_true_count"]
    assert "so few rounds overstates the edge" in output
    rows = list(COUNT_ROW_PATTERN.finditer(output))
    assert 8 < len(rows) < 18
    for row in rows:
        counts = range(int(row["first_count"]), int(row["last_count"] or row["first_count"]) + 1)
        results = [result_by_count[str(count)] for count in counts]
        round_count = sum(result["rounds"] for result in results)
        total_net = sum(result["rounds"] * result["ev"] for result in results)
        assert {result["bet"] for result in results} == {int(row["bet"])}
        assert float(row["frequency"]) == pytest.approx(round_count / 1e4, abs=0.051)
        assert float(row["edge"]) == pytest.approx(100 * total_net / round_count, abs=0.51)
        assert float(row["margin"]) == pytest.approx(196 * 1.15 / round_count**0.5, rel=0.5)


def test_ramp_that_starts_with_a_bet_of_0_sits_out_every_lower_count(run_simulate):
    flags = ["--rounds", "1e5", "--count", "hi-lo", "--ramp"]
    output = run_simulate(*flags, "0:0,1:2,2:4")
    assert output == run_simulate(*flags, "-99:0,1:2,2:4")
    assert "Ramp: sit out, then 2 from +1, 4 from +2\n" in output
    assert "overstates" not in output


@pytest.mark.parametrize(
    ("flags", "expected_rounds"),
    [([], 10**7), (["--spread", 4], 10**8), (["--money", 9], 10**8), (["--ramp", "1:2"], 10**7)],
)
def test_default_round_count_is_larger_for_fitting(run_simulate, flags, expected_rounds):
    def report_fixed_results(*args, rounds, progress, **kwargs):
        progress(make_report({(0, 10_000): rounds // 2, (0, -10_000): rounds // 2}, 1, {}, True))

    with mock.patch("cardkit.simulation.simulate", report_fixed_results):
        result = run_simulate("--count", "hi-lo", *flags, "--json")
    assert result["rounds"] == expected_rounds
    assert (result["partial"], result["caution"]) == (False, None)


def test_indices_supply_the_count_system_and_report_a_rules_mismatch(run_simulate):
    flags = ["--rounds", 9, "--rules", "H17", "--indices", "i18", "--spread", 2]
    output = run_simulate(*flags)
    assert "Count: Hi-Lo, with 18 indices (i18)\nNote that these indices are for S17," in output
    assert run_simulate(*flags, "--json")["mismatch"] == "these indices are for S17, not H17"


def test_custom_tags_are_labelled_in_the_report(run_simulate):
    output = run_simulate("--rounds", 9, "--count", "-1 0 1 1 1 1 1 0 0 -1")
    assert "Count: A=-1,2=0,3=1,4=1,5=1,6=1,7=1,8=0,9=0,T=-1, with no indices" in output

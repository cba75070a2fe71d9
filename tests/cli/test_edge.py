"""`cardkit edge`. Expected edges are from house_edge.json."""

import pytest

from tests.helpers import DATA_DIRECTORY

H17_CHART_PATH = DATA_DIRECTORY / "charts/6d_h17.csv"


def test_edge_prints_the_default_house_edge(run_command):
    assert "perfect play: 0.4029%" in run_command("edge")


def test_edge_reports_the_cost_of_a_chart(run_command):
    result = run_command("edge", "--rules", "H17", "--chart", H17_CHART_PATH, "--json")
    assert result["house_edge"] == pytest.approx(0.006153891229248358)
    assert result["chart_cost"] == pytest.approx(0.006181488083895015 - 0.006153891229248358)
    assert result["mistakes"] == []


def test_edge_lists_costliest_chart_mistakes(run_command, tmp_path):
    chart_text = (DATA_DIRECTORY / "charts/6d_s17.csv").read_text("utf-8")
    chart_path = tmp_path / "chart"
    chart_path.write_text(chart_text.replace("pair 10,S,S,S,S,S", "pair 10,S,S,S,S,P"))
    result = run_command("edge", "--chart", chart_path, "--json")
    expected_cost = -0.004059224176988202 - result["chart_ev"]
    mistake = {"hand": "pair 10", "up": "6", "played": "P", "best": "S"}
    assert result["mistakes"] == [mistake | {"cost": pytest.approx(expected_cost)}]
    assert run_command("edge", "--chart", chart_path).endswith(
        f"  Hand     Upcard  Played  Best     Cost\n"
        f"  pair 10       6  P       S     {expected_cost:.4%}\n"
    )


def test_edge_reads_a_chart_from_several_files(run_command):
    paths = sorted((DATA_DIRECTORY / "charts/three_files").iterdir())
    expected = run_command("edge", "--rules", "SP1", "--chart", H17_CHART_PATH)
    assert run_command("edge", "--rules", "SP1", "--chart", *paths) == expected


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--rules", "H18"], "'H18'"),
        (["--chart", "missing.csv"], "'missing.csv': No such file"),
        (["--chart", DATA_DIRECTORY / "rounds.json"], "found no chart"),
    ],
)
def test_edge_rejects_invalid_flags(run_command, flags, message):
    assert message in run_command("edge", *flags, status=1)

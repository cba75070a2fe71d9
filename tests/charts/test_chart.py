"""How a `Chart` plays, compares and renders."""

import pickle
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardkit.casino import Chart, Rules
from cardkit.odds import Odds
from cardkit.testing.strategies import tables
from tests.charts.samples import CHART, CHART_CSV, edit_chart
from tests.helpers import DATA_DIRECTORY, make_random_chart, make_table


@pytest.mark.parametrize(
    ("row", "code", "rules", "cards", "moves", "expected"),
    [
        ("hard 11", "Dh", "", "6s 2d 5s 9d", "", "double"),
        ("hard 11", "Dh", "", "2s 2d 5s 9d 4s", "hit", "hit"),
        ("soft 18", "Ds", "D9", "As 2d 7s 9d", "", "stand"),
        ("hard 16", "Rh", "LS", "Ts 2d 6s 9d", "", "surrender"),
        ("hard 16", "Rh", "", "Ts 2d 6s 9d", "", "hit"),
        ("hard 16", "Rs", "", "Ts 2d 6s 9d", "", "stand"),
        ("pair 8", "Rp", "LS", "8s 2d 8h 9d", "", "surrender"),
        ("pair 8", "Rp", "", "8s 2d 8h 9d", "", "split"),
        ("pair 8", "Ph", "", "8s 2d 8h 9d", "", "split"),
        ("pair 8", "Ph", "NDAS", "8s 2d 8h 9d", "", "hit"),
        ("pair 8", "Pd", "NDAS", "8s 2d 8h 9d", "", "double"),
        ("pair 8", "Pd", "NDAS D9", "8s 2d 8h 9d", "", "hit"),
        ("pair 8", "Ps", "NDAS", "8s 2d 8h 9d", "", "stand"),
        ("pair 10", "P", "", "Ks 2d Th 9d", "", "split"),
        ("hard 16", "Dh", "SP1", "8s 2d 8h 9d", "", "double"),
        ("pair 2", "S", "SP1", "2s 2d 2h 9d", "", "hit"),
        ("pair A", "S", "SP1", "As 2d Ah 9d", "", "hit"),
        ("soft 13", "Dh", "SP1", "As 2d Ah 9d", "", "hit"),
        ("pair A", "H", "RSA", "As 2d Ah 9d Ac", "split", "stand"),
        ("hard 11", "Dh", "", "6s Ad 5s 9d", "", "decline"),
    ],
)
def test_code_selects_first_legal_action(row, code, rules, cards, moves, expected):
    chart = Chart.parse(edit_chart(f"^{row},.*", row + f",{code}" * 10))
    table = make_table(cards, rules)
    table.deal({"ann": 1})
    for move in moves.split():
        table.act(move)
    assert chart(table.turn) == expected


@given(tables(), st.randoms(use_true_random=True))
def test_chart_action_is_always_legal(table, random):
    chart = make_random_chart(random)
    while turn := table.turn:
        assert chart(turn) in set(turn.actions) - {"insure"}
        table.act(chart(turn))


def test_chart_has_value_semantics():
    assert len({CHART, pickle.loads(pickle.dumps(CHART)), eval(repr(CHART))}) == 1
    assert Chart.read(DATA_DIRECTORY / "charts/6d_s17.csv") != CHART != CHART_CSV
    assert (CHART.cells[("hard", 16), 10], Chart(cells=CHART.cells)) == ("Rh", CHART)
    with pytest.raises(TypeError, match="a Turn, not NoneType"):
        CHART(None)


def test_svg_contains_every_cell():
    texts = [node.text for node in ElementTree.fromstring(CHART._repr_svg_()) if node.text]
    for label, *codes in (line.split(",") for line in CHART_CSV.splitlines()[1:]):
        assert texts[texts.index(label) + 1 :][:10] == codes


@pytest.mark.parametrize(
    "text",
    [CHART_CSV + "soft 12,H,H,H,D,D,H,H,H,H,H", edit_chart("^soft 13", "soft 12-13")],
    ids=[0, 1],
)
def test_soft_12_row_is_played_and_serialized(text):
    chart, table = Chart.parse(text), make_table("As 6d Ah 9d", "SP1")
    table.deal({"ann": 1})
    assert (chart(table.turn), CHART(table.turn)) == ("double", "hit")
    assert chart.to_csv() == edit_chart("^soft 13", "soft 12,H,H,H,Dh,Dh,H,H,H,H,H\nsoft 13")
    assert pickle.loads(pickle.dumps(chart)) == Chart.parse(chart.to_csv()) == chart != CHART
    assert ">soft 12<" in chart._repr_svg_()


def test_mistakes_include_soft_12_row():
    mistakes = Odds(Rules.parse("H17 LS SP1")).mistakes(
        Chart.parse(CHART_CSV + "soft 12" + ",S" * 10)
    )
    assert ("soft 12", "10", "S", "H") in [mistake[:4] for mistake in mistakes]

"""Saves of format 2, and the views, events and rules that releases wrote through pydantic."""

import json
import lzma
import pickle

import pytest
from pydantic import TypeAdapter

from cardkit import casino
from cardkit.casino import Table, TableView
from tests.helpers import DATA_DIRECTORY, format_codes, load_json

STORED_VALUES = load_json("saves/pydantic_0_1.json") + load_json("saves/pydantic_0_2.json")
ADAPTERS = {
    name: TypeAdapter(getattr(casino, name))
    for name in {stored["field"] for stored in STORED_VALUES}
}


def test_format_2_save_loads_and_is_playable():
    table = Table.from_json((DATA_DIRECTORY / "saves/format_2.json").read_text("utf-8"))
    assert (table.chip, table.min_bet, table.max_bet) == (1, 5, 100)
    assert [(seat.player, seat.bankroll, seat.net, seat.bet) for seat in table.view().seats] == [
        ("north", 107, 7, 7),
        ("süd", 97, -3, 0),
        ("late", 100, 0, 20),
    ]
    table.deal()
    table.act("insure")
    north = table.view().seats[0]
    assert (format_codes(north.hands[0].cards), north.insurance) == ("2s 4s", 3)


def contains_json(actual, stored):
    """Return whether the JSON value `actual` has every member of `stored`, recursively."""
    if isinstance(stored, dict):
        return all(contains_json(actual[name], stored[name]) for name in stored)
    if isinstance(stored, list):
        return len(actual) == len(stored) and all(map(contains_json, actual, stored, strict=True))
    return actual == {"1E-8": "0.00000001", "1E+2": "100"}.get(stored, stored)


@pytest.mark.parametrize("stored", STORED_VALUES, ids=lambda stored: stored["field"])
def test_stored_pydantic_json_loads_without_loss(stored):
    adapter = ADAPTERS[stored["field"]]
    value = adapter.validate_json(json.dumps(stored["written"]))
    assert type(value).__name__ == stored["class"]
    assert contains_json(json.loads(adapter.dump_json(value)), stored["written"])


@pytest.mark.filterwarnings("ignore:numpy.core:DeprecationWarning")
@pytest.mark.parametrize("release", ["0_1", "0_2"])
def test_stored_view_gets_defaults_for_missing_fields(release):
    pickles = pickle.loads(
        lzma.decompress((DATA_DIRECTORY / f"saves/{release}_everything.pickle.xz").read_bytes())
    )
    view = pickle.loads(pickles[0])[0]["view at the end"]
    assert view == TableView(view.dealer, view.seats, None, 96)
    assert (view.rules, view.shuffle_due) == (None, False)
    assert [(seat.bankroll, seat.bet, seat.net) for seat in view.seats] == [(111.25, 0, 0)]
    assert "bankroll 111.25" in view._repr_svg_()

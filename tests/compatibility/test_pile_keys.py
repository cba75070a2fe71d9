"""The example migration loads a pickle from 0.3.0 that has piles as keys and in a set."""

import importlib
import pickle

import pytest

from cardkit import Deck, Pile, parse_cards
from tests.helpers import DATA_DIRECTORY, PROJECT_ROOT

PICKLES = pickle.loads((DATA_DIRECTORY / "saves/0_3_pile_keys.pkl").read_bytes())


@pytest.fixture
def load_legacy_pickle(monkeypatch):
    monkeypatch.syspath_prepend(PROJECT_ROOT / "docs/examples")
    return importlib.import_module("migrate_pickle").load_legacy_pickle


@pytest.mark.parametrize("data", PICKLES, ids=["protocol 0", "protocol 2", "protocol 5"])
def test_every_entry_is_kept_and_can_be_pickled_again(load_legacy_pickle, data):
    with pytest.raises(TypeError, match="unhashable"):
        pickle.loads(data)
    migrated = load_legacy_pickle(data)
    for game in migrated, pickle.loads(pickle.dumps(migrated)):
        north, south = game["seats"]
        assert list(game["seats"].values()) == ["north", "south"]
        assert list(north) == list(south) == parse_cards("As Kd")
        assert game["seats"][game["turn"]] == "north"
        (deck,) = game["active"] - {(south, 1)}
        assert deck.to_json() == Deck(shuffled=True, seed=7).to_json()
        assert (type(game["waste"]), game["waste"]) == (Pile, Pile(parse_cards("2c")))

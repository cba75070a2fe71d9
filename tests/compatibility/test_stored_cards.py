"""A `Card` from a pickle that predates interning is interchangeable with the interned one."""

import copy
import pickle

import pytest
from pydantic import TypeAdapter

from cardkit import Card, Deck, FlippableCard, Hand, Pile, ace_high
from tests.helpers import DATA_DIRECTORY


@pytest.fixture
def stored_ace():
    hand, *_ = pickle.loads((DATA_DIRECTORY / "saves/0_1.pickle").read_bytes())
    return hand[0]


def test_stored_card_equals_the_interned_card(stored_ace):
    ace = Card("A", "Spades")
    assert stored_ace is not ace
    assert (stored_ace == ace, ace == stored_ace, {stored_ace} == {ace}) == (True, True, True)
    assert (repr(stored_ace), ace_high(stored_ace)) == ("Card('A', 'Spades')", 14)
    assert pickle.loads(pickle.dumps(stored_ace)) is copy.deepcopy(stored_ace) is ace
    assert copy.replace(stored_ace, suit="h") is Card("A", "h")


def test_stored_card_can_be_saved(stored_ace):
    assert Deck([stored_ace]).to_json() == Deck([Card("A", "s")]).to_json()
    assert TypeAdapter(Card).dump_json(stored_ace) == b'"As"'
    for container_class in Hand, Pile:
        assert TypeAdapter(container_class).dump_json(container_class([stored_ace])) == b'["As"]'


class TextStateMixin:
    def __getstate__(self):
        return "custom state"

    def __setstate__(self, state):
        self.restored_state = state


@pytest.mark.parametrize("base", [Card, Deck, FlippableCard, Hand])
def test_migration_defers_to_a_mixin_with_its_own_state(base):
    subclass = type("Subclass", (base, TextStateMixin), {})
    assert copy.deepcopy(subclass.__new__(subclass)).restored_state == "custom state"

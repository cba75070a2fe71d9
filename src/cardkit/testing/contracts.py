"""Test suites for custom card, hand and deck classes.

Subclass a contract under a name that starts with `Test`, implement its `make_` method, and run
pytest.
"""

from cardkit.testing._card_contract import CardContract
from cardkit.testing._deck_contract import DeckContract
from cardkit.testing._hand_contract import HandContract

__all__ = ["CardContract", "DeckContract", "HandContract"]

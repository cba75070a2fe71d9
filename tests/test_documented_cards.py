"""Each card class in the manual satisfies the contract."""

import doctest
import re
import sys
from types import ModuleType

import pytest
import sqlalchemy
from sqlalchemy.orm import Session

from cardkit import Card, Deck, Hand
from cardkit.testing.contracts import CardContract
from tests.helpers import PROJECT_ROOT

pytestmark = pytest.mark.filterwarnings("error")

PAGE = (PROJECT_ROOT / "docs/implementing.md").read_text("utf-8")
DATACLASS = "".join(example.source for example in doctest.DocTestParser().get_examples(PAGE)[:3])
SOURCE = "\n".join([DATACLASS, *re.findall(r"(?s)```python\n(.*?)```", PAGE)])


@pytest.fixture(scope="module")
def documented_classes():
    module = sys.modules["documented_cards"] = ModuleType("documented_cards")
    exec(SOURCE, vars(module))
    return module


class TestEachCard(CardContract):
    @pytest.fixture(autouse=True, params=["MyCard", "PlainCard", "AttrsCard", "ModelCard"])
    def _select_class(self, request, documented_classes):
        self.card_class = getattr(documented_classes, request.param)

    def make_card(self, rank, suit):
        return self.card_class(rank=rank, suit=suit)


def test_database_rows_keep_their_identity_and_give_cards(documented_classes):
    engine = sqlalchemy.create_engine("sqlite://")
    documented_classes.Base.metadata.create_all(engine)
    with Session(engine) as session:
        session.add_all(
            documented_classes.CardRow(rank=card.rank, suit=card.suit) for card in Deck()
        )
        session.commit()
        aces = session.scalars(
            sqlalchemy.select(documented_classes.CardRow).filter_by(rank="A")
        ).all()
        hand = Hand(row.card for row in aces)
        assert (list(hand), hand.score) == ([Card("A", suit) for suit in "shcd"], 14)
        assert aces[0] != documented_classes.CardRow(rank=aces[0].rank, suit=aces[0].suit)
    engine.dispose()

"""What callers see under mypy --strict, which also reports an ignore that is not needed."""

import doctest
import shutil
import subprocess
import sys

from tests.helpers import PROJECT_ROOT
from tests.test_documented_cards import SOURCE as DOCUMENTED_CARDS

CALLER = """
import copy
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, assert_type

from cardkit import *
from cardkit.casino import Action, Rules, Table, Turn
from cardkit.counting import FAB_4, HI_LO, KO
from cardkit.gym import BlackjackEnv
from cardkit.odds import Odds
from cardkit.reference import BlackjackGame, Outcome
from cardkit.simulation import simulate
from cardkit.testing.strategies import turns

@dataclass(frozen=True)
class CustomCard(AbstractCard):
    rank: Rank
    suit: Suit

class AnnotatedCard(AbstractCard):
    rank: Rank
    suit: Suit

class Incomplete(AbstractCard): ...

def accept_any_deck(deck: AbstractDeck) -> None:
    assert_type(deck.draw_card(), AbstractCard)

def accept_any_hand(hand: AbstractHand) -> None:
    assert_type(hand.dealer_showing, Any)

def accept_wide_hand(hand: AbstractHand[AbstractCard]) -> None: ...

custom_card, card = CustomCard(Rank.ACE, Suit.CLUBS), Card("A", "s")
AnnotatedCard()
assert_type(card.rank, Rank)
assert_type(Deck().draw_card(), Card)
assert_type(Deck().deal(2, each=3), list[list[Card]])
assert_type(Hand(), Hand[Card])
assert_type(Hand([custom_card]).dealer_showing, CustomCard)
assert_type(Hand([card])[0], Card)
assert_type(Hand([card])[:1], list[Card])
assert_type(FlippableHand()[0], FlippableCard[Any])
assert_type(Pile([1]).draw_card(), int)
assert_type(parse_cards("As"), list[Card])
assert_type(BlackjackGame(Deck()).play_game(), Outcome)
accept_any_deck(Deck(shuffler=random.SystemRandom()))
accept_any_deck(Deck(shuffler=JavaRandom(1)))
accept_any_hand(FlippableHand())
assert_type(Deck().top, Card)
assert_type(Deck()[:2], list[Card])
assert_type(Deck.from_json(Deck().to_json())[0].suit.color, Literal["red", "black"])
assert_type(max(Rank, key=ace_low), Rank)
Pile[Card | Joker]([*Joker, Card(12, "h")]).sort(ace_high, reverse=True)

class Euchre(Deck):
    def __init__(self, cards: list[Card] | None = None) -> None:
        super().__init__(cards, packs=2)

def accept_bare_deck(deck: Deck) -> None:
    assert_type(deck.pop(), Card)

accept_bare_deck(Euchre())
accept_bare_deck(Deck(parse_cards("As"), shuffled=True))
random.shuffle(Deck())
assert_type(random.sample(Deck(), 2), list[Card])
assert_type(Deck(jokers=0), Deck[Card])
assert_type(Deck(jokers=2), Deck[Card | Joker])
assert_type(Deck([custom_card]), Deck[CustomCard])
assert_type(Deck([custom_card], jokers=1), Deck[CustomCard | Joker])
assert_type(Deck(map(FlippableCard, Deck())).top, FlippableCard)
assert_type(Deck(parse_cards("RJ", jokers=True)), Deck[Card | Joker])
assert_type(Deck[Card | Joker].from_json("").draw_all(), list[Card | Joker])
assert_type(Pile(Deck(jokers=2)).copy(), Pile[Card | Joker])
assert_type(FlippableCard(card).card, Card)
assert_type(FlippableCard(FlippableCard(custom_card)).card, CustomCard)
assert_type(Pile(), Pile[Card])
assert_type(Deck().copy(seed=1), Deck[Card])
assert_type(copy.replace(card, suit="h"), Card)
assert_type(format_cards(Deck(jokers=2), "code"), str)
FlippableHand([FlippableCard(card), FlippableCard(custom_card)])
Pile([2, 1]).sort()

def move_top(column: Pile[FlippableCard], waste: Pile) -> None:
    waste.append(column.draw_card().card)

def count_cards(cards: Sequence[AbstractCard]) -> None: ...

count_cards(Hand([card]))

table = Table(Rules(surrender="early", charlie=5))
assert_type(table.cards_seen, tuple[Card, ...])
assert_type(table.view().to_dict()["dealer"]["cards"], list[str | None])
assert_type(table.view().to_dict()["seats"][0]["hands"][0]["cards"], list[str])
for event in table.deal({}):
    event_dict = event.to_dict()
    if event_dict["type"] == "card_dealt":
        assert_type(event_dict["card"], str | None)
if turn := table.turn:
    assert_type(turn.to_dict()["score"], int)
    count = KO.count(table.cards_seen, decks=6)
    assert_type((FAB_4 | Odds().indices(HI_LO)).action(Odds().chart(), turn, count), Action)
report = simulate(Rules(), Odds().chart(), rounds=1, count=HI_LO, indices=FAB_4, others=1)
assert_type(report.with_ramp(report.best_ramp(8, sit_out=True)).bankroll_for(0.05), float)
env = BlackjackEnv("H17", count=HI_LO)
assert_type(env.exact_return(lambda observation: observation[0] < 17), float)
assert_type(turns(rules=Rules()).example(), Turn)

hand = Hand([card])
hand.add_card(custom_card)  # type: ignore[arg-type]
accept_wide_hand(hand)  # type: ignore[arg-type]
Incomplete()  # type: ignore[abstract]
Hand("As Kd")  # type: ignore[type-var]
Deck(shuffler=3)  # type: ignore[call-overload]
card.rank = Rank.TWO  # type: ignore[misc]
hand.score = 3  # type: ignore[misc]
_ = card < card  # type: ignore[operator]
Pile([card]).sort()  # type: ignore[call-arg]
_ = "As" in hand  # type: ignore[operator]
_ = Rank.ACE in Deck()  # type: ignore[operator]
sorted(Deck())  # type: ignore[type-var]
Deck(["As"])  # type: ignore[type-var]
Deck().append(Joker.RED)  # type: ignore[arg-type]
accept_any_deck(Deck(jokers=2))  # type: ignore[arg-type]
Deck(jokers=2).draw_card().rank  # type: ignore[union-attr]
Deck().remove("As")  # type: ignore[arg-type]
_ = IllegalActionError().reason == "stale"  # type: ignore[comparison-overlap]
"""

GAME_ASSERTIONS = """
from typing import assert_type
from cardkit import Card, FlippableHand
from cardkit.reference import HW8Game

assert_type(BlackjackGame().player_hand, FlippableHand)
assert_type(HW8Game(new_hand=MyHand).house_hand, MyHand)
assert_type(BlackjackGame(new_hand=lambda: MyHand()).house_hand, MyHand)
assert_type(SuitedBonus().player_hand, MyHand)
plain_hand: Hand[Card] = BlackjackGame(new_hand=Hand).player_hand
"""


def read_doctest_source(page_name):
    page = (PROJECT_ROOT / "docs" / page_name).read_text("utf-8")
    return "".join(example.source for example in doctest.DocTestParser().get_examples(page))


def test_examples_pass_with_exact_types_and_misuse_is_an_error(tmp_path):
    # One run checks every file, since mypy spends most of its time on the imported libraries.
    shutil.copytree(PROJECT_ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    sources = {
        "caller.py": CALLER,
        "documented_cards.py": DOCUMENTED_CARDS,
        "documented_games.py": read_doctest_source("game.md") + GAME_ASSERTIONS,
    }
    for file_name, source in sources.items():
        (tmp_path / file_name).write_text(source, "utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", tmp_path]
    # In the project root, mypy reuses the project's cache.
    process = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr

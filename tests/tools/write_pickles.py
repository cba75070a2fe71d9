"""One of each object that users pickle, built through the public API alone.

Run under a release, this writes that release's file for tests/data/saves/. Use the oldest
NumPy that the release allows, since an older one may not load the file:

    python -m tests.tools.write_pickles FILE
"""

import contextlib
import lzma
import pickle
import random
import sys
import tempfile
from decimal import Decimal
from pathlib import Path

from cardkit import (
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    IllegalActionError,
    JavaRandom,
    Joker,
    Pile,
    parse_cards,
)
from cardkit.casino import Chart, RoundVoided, Rules, Shuffled, Table
from cardkit.counting import FAB_4, HI_LO, KO, ZEN, CountSystem, Indices
from cardkit.gym import BlackjackEnv
from cardkit.homework import Gradebook, LineMarks, Marks, grade
from cardkit.odds import Odds
from cardkit.reference import BlackjackGame, HW8Game, Outcome
from cardkit.simulation import CountResult, Report, simulate

# Protocols 0 and 1 create an instance without calling its class's __new__.
PROTOCOLS = (0, 2, 5)
CHART_PATH = Path(__file__).parent.parent / "data" / "charts" / "6d_h17.csv"
SOLUTION = (Path(__file__).parent.parent / "data/solutions/hw8/plain.py").read_text("utf-8")
CANVAS = "Student,ID,Section,HW8 (5)\nPoints Possible,,,20\nAnn,101,A,\nBo,102,A,\n"
MOODLE = "Identifier,Name,Status,Grade,Maximum\nParticipant 101,Ann,,,20\nParticipant 102,Bo,,,20\n"


def make_value_objects():
    """Return the objects that compare by value."""
    rules = Rules.parse("2D H17 6:5 LS 60%")
    table = Table(rules, seed=1, cards=parse_cards("8s Ad 8h 6d 3c Tc 9c"))
    table.sit("ann", bankroll=100)
    events = table.deal({"ann": Decimal("7.5")}) + table.act("insure") + table.act("split")
    turn, view = table.turn, table.view()
    events += table.act("double") + table.act("stand")
    by_count = {-1: CountResult(3, 1, -1.0, 0.0), 2: CountResult(1, 4, 1.5, 0.0)}
    return {
        "card": Card("10", "Hearts"),
        "hand": Hand(parse_cards("As 6d")),
        "flippable hand": FlippableHand([FlippableCard(Card("K", "Clubs"), face_up=True)]),
        "joker": Joker.RED,
        "outcome": Outcome.TIE,
        "rules": rules,
        "chart": Chart.read(CHART_PATH),
        "turn": turn,
        "view in play": view,
        "view at the end": table.view(),
        "events": (*events, Shuffled(True), RoundVoided()),
        "count": ZEN,
        "report": Report(4, 1, 0.75, 3.03, 1.52, 1.75, {-1.0: 3, 6.0: 1}, by_count),
    }


def make_piles():
    """Return a pile for each class of shuffler, with one card drawn."""
    piles_by_name = {
        "seeded": Deck(shuffled=True, seed=7),
        "java": Deck(shuffled=True, shuffler=JavaRandom(7)),
        "random": Pile(range(9), shuffler=random.Random(7)),
        "fresh": Deck(packs=2),
        "system": Deck(shuffler=random.SystemRandom()),
    }
    for pile in piles_by_name.values():
        pile.draw_card()
    return piles_by_name


def make_used_odds():
    """Return an `Odds` whose caches are filled."""
    odds = Odds(Rules.parse("SP2 LS"), shoe=[1, 0, 0, 0, 0, 0, 0, 3, 0, 8])
    odds.action_values(parse_cards("8s 8h"), Card("K", "Clubs"))
    assert odds.player_ev >= odds.chart_ev(odds.chart()) - 1e-12
    return odds


def make_stateful_objects():
    """Return the objects that can be compared only by their behaviour."""
    game = HW8Game(Deck())
    game.deal()
    return {"odds": Odds(Rules(decks=1)), "game": game, "error": IllegalActionError("not now")}


def make_objects_since_0_2():
    """Return the objects that 0.1.0 could not create."""
    table = Table(Rules.parse("2D ES 5CC"), seed=2, cards=parse_cards("Ts Kd 6h 7c"))
    table.sit("ann", bankroll=100)
    table.deal({"ann": 10})
    env = BlackjackEnv("2D H17", count="zen")
    env.reset(seed=3)
    plays = FAB_4 | Indices.parse("insure 3; A8v6 double 1; 8,8v10 split <8")
    chart, ramp = Chart.read(CHART_PATH), {-99: 1, 2: 4}
    return {
        "indices": plays,
        "derived indices": Odds(Rules(decks=1)).indices(HI_LO),
        "counts": (KO, CountSystem([-1, 1, 1, 1, 1, 1, 1, 0, 0, -1], balanced=False)),
        "table": table,
        "env": env,
        "report": simulate(Rules(), chart, rounds=2000, seed=1, count=HI_LO, ramp=ramp),
        "error": IllegalActionError("too late", reason="stale_turn"),
        "restored deck": Deck.from_json(make_piles()["seeded"].to_json()),
    }


def make_objects_since_0_3():
    """Return the objects that 0.2.0 could not create."""
    table = Table(chip=1, min_bet=5, seed=4, cards=parse_cards("As 9d Kh 8c"))
    table.sit("ann", bankroll=100)
    table.deal({"ann": 5})
    table.place_bet("ann", 7)
    env = BlackjackEnv(count="ko", max_count=40)
    env.reset(seed=3, options={"cards": "As 5d 7h 9c"})
    odds = Odds(Rules(decks=1))
    lines = (LineMarks("Card.__init__", 0, 3, "not written"),)
    return {
        "deck": Deck(jokers=2, packs=2, shuffled=True, seed=7),
        "pile": Pile([Joker.BLACK, FlippableCard(Card("Q", "Hearts"))], shuffled=True, seed=1),
        "table": table,
        "view": table.view(),
        "env": env,
        "mistakes": odds.mistakes(Chart.read(CHART_PATH)),
        "best indices": odds.indices(HI_LO, top=3),
        "gradebook": Gradebook([Marks("ann/hw8.py", 0, 100, lines, "ann", "late: hw8.py")]),
    }


def make_objects_since_0_4():
    """Return the objects that 0.3.0 could not create."""
    game = BlackjackGame(Deck(parse_cards("Qh 9c Th 8d"), packs=2), new_hand=Hand)
    game.deal()
    env = BlackjackEnv(count="ko")
    env.reset(seed=3, options={"cards": "2s 5d 3h 9c"})
    chart = Chart.parse(CHART_PATH.read_text("utf-8") + "soft 12,H,H,H,Dh,Dh,H,H,H,H,H\n")
    return {
        "game": game,
        "env": env,
        "chart": chart,
        "indices": Indices.parse("# Indices for Zen\n17vA stand <2 else hit"),
        "count": CountSystem.parse("A=1,2=1,3=1,4=1,5=1,6=0,7=0,8=0,9=-1,T=-1"),
        "report": simulate(Rules(), chart, rounds=2000, seed=1, count=HI_LO, ramp={0: 0, 1: 2}),
        "canvas": make_gradebook("ann_101_9001_hw8.py", CANVAS),
        "moodle": make_gradebook("Ann_101_assignsubmission_file_hw8.py", MOODLE),
    }


def make_gradebook(file_name, roster):
    """Return the gradebook of a student who wrote only Card, and one who submitted nothing."""
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        Path("class").mkdir()
        Path("class", file_name).write_text(SOLUTION[: SOLUTION.index("class Hand")], "utf-8")
        Path("roster.csv").write_text(roster, "utf-8")
        return grade("class", roster="roster.csv")


def make_pickles():
    """Return the pickles of one release, in the order that the compatibility tests expect."""
    pickles = [
        pickle.dumps((make_value_objects(), make_piles(), make_stateful_objects()), protocol)
        for protocol in PROTOCOLS
    ]
    later_groups = (
        make_used_odds,
        make_objects_since_0_2,
        make_objects_since_0_3,
        make_objects_since_0_4,
    )
    return pickles + [pickle.dumps(make_group()) for make_group in later_groups]


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(lzma.compress(pickle.dumps(make_pickles())))

"""One of each object that users store as JSON, built through the public API alone.

Run under a release, this writes that release's file for tests/data/saves/:

    python -m tests.tools.write_json_saves FILE
"""

import json
import sys
from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from cardkit import Card, Deck, FlippableCard, FlippableHand, Hand, Joker, Pile, casino, parse_cards
from cardkit.casino import Rules, Table

REVEAL = {"face_down": "reveal"}


class Game(BaseModel):
    stock: Deck[Card | Joker]
    column: Pile[FlippableCard]
    waste: Pile[Card | Joker]
    held: Hand
    house: FlippableHand
    led: Card
    wild: Joker
    rules: Rules


def make_game():
    stock = Deck(jokers=2, shuffled=True, seed=7)
    flippable_cards = [FlippableCard(card, face_up=card.is_ace) for card in parse_cards("Ah 4c")]
    return Game(
        stock=stock,
        column=Pile(flippable_cards),
        waste=Pile([Joker.BLACK, *stock.draw_cards(2)], seed=5),
        held=Hand(parse_cards("Th 6s")),
        house=FlippableHand(flippable_cards),
        led=Card(2, "clubs"),
        wild=Joker.RED,
        rules=Rules.parse("2D H17 ES10 6CC"),
    )


def make_table_mid_round(**options):
    """Return a table at the first hand of a split, and its events so far."""
    table = Table(
        Rules.parse("1D LS 0%"), seed=3, cards=parse_cards("8s Ad 8h 6d 3c Tc"), **options
    )
    table.sit("süd", bankroll=100)
    return table, [*table.deal({"süd": 10}), *table.act("insure"), *table.act("split")]


def make_records():
    """Return rules, a turn, views, and every class of event, each with its field's type."""
    table, events = make_table_mid_round(chip=1)
    records = [("Rules", table.rules), ("Turn", table.turn), ("TableView", table.view())]
    events += [*table.act("double"), *table.act("stand")]
    records.append(("TableView", table.view()))
    events += [*table.deal({"süd": 5}), casino.RoundVoided()]
    return records + [("Event", event) for event in events]


if __name__ == "__main__":
    saves = {
        "table": make_table_mid_round()[0].to_json(),
        "table with a chip": make_table_mid_round(chip=1)[0].to_json(),
        "deck": make_game().stock.to_json(),
        "game": make_game().model_dump_json(context=REVEAL),
        "records": [
            TypeAdapter(getattr(casino, field)).dump_json(value).decode()
            for field, value in make_records()
        ],
    }
    Path(sys.argv[1]).write_text(json.dumps(saves, indent=1) + "\n", "utf-8")

import asyncio
import inspect
import json
import pickle
import sys
from dataclasses import dataclass, make_dataclass
from typing import Annotated, Any, TypeVar

import httpx
import jsonschema
import numpy as np
import pytest
from fastapi import FastAPI
from fastapi.encoders import jsonable_encoder
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError

from cardkit import (
    AbstractCard,
    Card,
    Deck,
    FlippableCard,
    FlippableHand,
    Hand,
    JavaRandom,
    Joker,
    Pile,
    Rank,
    Suit,
)
from tests.helpers import DATA_DIRECTORY, format_codes, parse_hand, run_python

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


REVEAL, HIDE = {"face_down": "reveal"}, {"face_down": "hide"}


class Play(BaseModel):
    card: Card
    hand: Hand
    other: Hand[Card] | Card | int = 0


@pytest.mark.parametrize("card", ["Th", "ten of hearts", "10♥", Card(10, "h")])
@pytest.mark.parametrize(
    "hand", [["10♥", "6S"], "Th 6s", parse_hand("Th 6s"), list(parse_hand("Th 6s"))]
)
def test_any_notation_is_parsed_and_codes_are_written(card, hand):
    play = Play(card=card, hand=hand)
    assert (play.card, play.hand) == (Card(10, "h"), parse_hand("Th 6s"))
    assert play.model_dump_json() == '{"card":"Th","hand":["Th","6s"],"other":0}'
    assert Play.model_validate_json(play.model_dump_json()) == play


@pytest.mark.parametrize(
    ("other", "serialized"), [(Card(2, "s"), "2s"), (parse_hand("2s"), ["2s"])]
)
def test_union_field_is_serialized_by_its_member(other, serialized):
    assert Play(card="Th", hand=[], other=other).model_dump()["other"] == serialized


@pytest.mark.parametrize(
    "invalid_fields",
    [{"card": "11h"}, {"card": 7}, {"card": "As Kd"}, {"hand": ["As", None]}, {"hand": 3}],
)
def test_bad_input_is_a_validation_error(invalid_fields):
    with pytest.raises(ValidationError):
        Play(**{"card": "As", "hand": []} | invalid_fields)


def test_json_schemas_describe_card_codes():
    code = {"type": "string", "pattern": "^[2-9TJQKA][shcd]$"}
    assert TypeAdapter(Card).json_schema() == {"type": "string"}
    assert TypeAdapter(Card).json_schema(mode="serialization") == code
    assert TypeAdapter(Hand).json_schema(mode="serialization") == {"type": "array", "items": code}


class Game(BaseModel):
    stock: Deck[Card | Joker]
    columns: list[Pile[FlippableCard]]
    waste: Pile[Card | Joker]
    house: FlippableHand
    wild: Joker | Card | None


def make_game():
    stock = Deck(jokers=2, shuffled=True, seed=1)
    stock.draw_cards(5)
    down, up = FlippableCard(Card(2, "s")), FlippableCard(Card(3, "h"), face_up=True)
    waste = Pile([Joker.BLACK, Card(4, "c")])
    house = FlippableHand([down])
    return Game(stock=stock, columns=[Pile([up, down])], waste=waste, house=house, wild=Joker.RED)


DOWN, UP = {"card": "2s", "face_up": False}, {"card": "3h", "face_up": True}
SERIALIZED_GAME = {
    "stock": json.loads(make_game().stock.to_json()),
    "columns": [[UP, DOWN]],
    "waste": ["BJ", "4c"],
    "house": [DOWN],
    "wild": "RJ",
}


def test_game_round_trips_and_then_shuffles_identically():
    original = make_game()
    assert (
        json.loads(original.model_dump_json(context=REVEAL))
        == original.model_dump(mode="json", context=REVEAL)
        == SERIALIZED_GAME
    )
    restored = Game.model_validate_json(original.model_dump_json(context=REVEAL))
    assert (
        format_codes(restored.columns[0]),
        format_codes(restored.waste),
        restored.house.score,
    ) == (
        "3h ??",
        "BJ 4c",
        2,
    )
    assert (type(restored.waste), type(restored.house), restored.wild) == (
        Pile,
        FlippableHand,
        Joker.RED,
    )
    original.stock.shuffle()
    restored.stock.shuffle()
    assert list(restored.stock) == list(original.stock)


def test_model_dump_is_a_json_compatible_snapshot():
    original = make_game()
    dumped = original.model_dump(context=REVEAL)
    original.stock.draw_card()
    original.columns[0].top.flip()
    original.waste.clear()
    assert dumped == SERIALIZED_GAME
    assert Game(**dumped) == make_game()


def test_default_pile_is_copied_for_each_model():
    class NewGame(BaseModel):
        stock: Deck = Deck()
        waste: Pile = Pile()

    first = NewGame()
    first.waste.put_top(first.stock.draw_cards(5))
    assert (len(NewGame().stock), len(NewGame().waste)) == (52, 0)


def test_bare_pile_holds_cards():
    assert TypeAdapter(Pile).validate_json('["As"]') == Pile([Card("A", "s")])


def test_deck_field_rejects_a_list():
    with pytest.raises(ValidationError, match=r"a Deck or its save, not list.*declare a Pile"):
        TypeAdapter(Deck).validate_python(["As"])


def test_seeded_pile_is_an_object_that_fits_its_schema():
    adapter = TypeAdapter(Pile)
    serialized = adapter.dump_python(Pile(parse_hand("As Kd"), shuffler=JavaRandom(0)))
    # Java's Random(0) starts from its multiplier.
    shuffler = {"kind": "java", "state": 0x5DEECE66D}
    assert serialized == {"format": 1, "cards": ["As", "Kd"], "shuffler": shuffler}
    assert adapter.dump_python(adapter.validate_python(serialized)) == serialized
    for mode in ("validation", "serialization"):
        jsonschema.validate(serialized, adapter.json_schema(mode=mode))


def test_untyped_field_is_serialized_in_a_new_process():
    printed = run_python(
        "from typing import Any; from pydantic import TypeAdapter; from cardkit import *\n"
        "values = [Card(2, 's'), Joker.RED, Pile([FlippableCard(Card(3, 'h'))]), Hand()]\n"
        "print(TypeAdapter(Any).dump_json(values, context={'face_down': 'reveal'}).decode())"
    )
    assert json.loads(printed) == ["2s", "RJ", [UP | {"face_up": False}], []]


def test_card_can_be_inspected_without_pydantic(monkeypatch):
    monkeypatch.delitem(sys.modules, "pydantic")
    assert "__pydantic_serializer__" not in dict(inspect.getmembers(Card(2, "s")))


def test_cards_work_as_keys_and_with_exclude():
    scores = TypeAdapter(dict[Card, int])
    assert scores.dump_json({Card(2, "s"): 1}) == b'{"2s":1}'
    excluded = {"columns": {0: {"__all__": {"card"}}}}
    assert make_game().model_dump(exclude=excluded, context=REVEAL)["columns"] == [
        [{"face_up": True}, {"face_up": False}]
    ]


@pytest.mark.parametrize(
    "changes",
    [
        {"stock": SERIALIZED_GAME["stock"] | {"cards": "Zz"}},
        {"stock": "{"},
        {"stock": None},
        {"stock": {1j: object()}},
        {"columns": [["2s"]]},
        {"columns": [[{"card": "2s"}]]},
        {"columns": [[DOWN | {"up": True}]]},
        {"waste": "BJ"},
        {"waste": [1]},
        {"waste": {"format": 1, "cards": []}},
        {"waste": {"format": 2, "cards": [], "shuffler": {"kind": "system", "state": None}}},
        {"waste": {"format": 1, "cards": [], "shuffler": {"kind": "own", "state": None}}},
        {"waste": {"format": 1, "cards": [], "shuffler": {"kind": "seed", "state": "x"}}},
        {"wild": "joker"},
    ],
)
def test_invalid_game_is_a_validation_error(changes):
    with pytest.raises(ValidationError):
        Game(**SERIALIZED_GAME | changes)


def test_deck_field_loads_a_save_and_allows_jokers_only_if_declared():
    save = (DATA_DIRECTORY / "saves/deck_format_1.json").read_text("utf-8")
    for value in (save, json.loads(save)):
        assert list(TypeAdapter(Deck).validate_python(value)) == list(Deck.from_json(save))
    emptied = Deck(jokers=1)
    emptied.clear()  # A reset would bring the joker back.
    for value in (Deck(jokers=1), emptied, SERIALIZED_GAME["stock"]):
        with pytest.raises(ValidationError, match=r"Deck\[Card \| Joker\]"):
            TypeAdapter(Deck).validate_python(value)


def test_joker_loads_from_the_format_of_0_2():
    assert TypeAdapter(list[Joker]).validate_json('["Red", "Black"]') == list(Joker)


def test_pile_holds_any_pydantic_type():
    adapter = TypeAdapter(Pile[Play])
    (play,) = pile = adapter.validate_python([{"card": "As", "hand": []}])
    assert adapter.dump_python(pile, mode="json") == [play.model_dump()]
    assert TypeAdapter(Pile[int | Card]).dump_json(Pile([1, Card(2, "s")])) == b'[1,"2s"]'


@pytest.mark.parametrize("mode", ["validation", "serialization"])
def test_game_fits_its_schema(mode):
    schema = Game.model_json_schema(mode=mode)
    jsonschema.validate(SERIALIZED_GAME, schema)
    for name in SERIALIZED_GAME:
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(SERIALIZED_GAME | {name: 7}, schema)


class MyCard(Card): ...


class MyHand[CardT: AbstractCard](Hand[CardT]): ...


class MyDeck(Deck): ...


@pytest.mark.parametrize(
    ("annotation", "value", "cause"),
    [
        (Card, MyCard(2, "s"), "MyCard, since it would load as a Card"),
        (Card | Joker, MyCard(2, "s"), "MyCard, since it would load as a Card"),
        (FlippableCard, FlippableCard(MyCard(2, "s")), "MyCard, since it would load as a Card"),
        (Hand, MyHand(parse_hand("2s")), "MyHand, since it would load as a Hand"),
        (Hand, Hand([FlippableCard(Card(2, "s"))]), "FlippableCard, since it could not be loaded"),
        (Hand, Hand([MyCard(2, "s")]), "MyCard, since it would load as a Card"),
        (Hand[FlippableCard], FlippableHand(), "FlippableHand, since it would load as a Hand"),
        (Hand[AbstractCard], parse_hand("2s"), "Card, since it could not be loaded"),
        (Pile, Deck(), "Deck, since it would load as a Pile"),
        (Pile[Any], Pile(parse_hand("2s")), "Card, since it would load as a different str"),
        (Pile, Pile(shuffler=np.random.default_rng(1)), "Generator cannot be saved"),
        (Deck, Deck(shuffler=np.random.default_rng(1)), "Generator cannot be saved"),
        (MyHand, MyHand(), "MyHand, since it would load as a Hand"),
        (MyHand[Card], MyHand(), "MyHand, since it would load as a Hand"),
        (MyDeck, MyDeck(), "MyDeck, since it would load as a Deck"),
        (Deck[FlippableCard], Deck(map(FlippableCard, Deck())), "not a FlippableCard"),
    ],
)
def test_value_that_would_not_round_trip_is_accepted_but_not_serialized(annotation, value, cause):
    adapter = TypeAdapter(annotation, config=ConfigDict(arbitrary_types_allowed=True))
    assert adapter.validate_python(value) is value
    for dump in (adapter.dump_json, adapter.dump_python):
        with pytest.raises(PydanticSerializationError, match=cause):
            dump(value, context=REVEAL)
    with pytest.raises(ValidationError):
        adapter.validate_python(7)


@pytest.mark.parametrize("name", [*Game.model_fields, *Play.model_fields][:-1])
def test_strict_fields_round_trip(name):
    model = make_game() if name in SERIALIZED_GAME else Play(card="As", hand="Kd")
    annotation = Joker if name == "wild" else type(model).model_fields[name].annotation
    adapter = TypeAdapter(Annotated[annotation, Field(strict=True)])
    serialized = adapter.dump_json(adapter.validate_python(getattr(model, name)), context=REVEAL)
    assert adapter.dump_json(adapter.validate_json(serialized), context=REVEAL) == serialized


def test_serialize_as_any_gives_the_same_output():
    for model in (make_game(), Play(card="As", hand="Kd")):
        assert model.model_dump_json(
            serialize_as_any=True, context=REVEAL
        ) == model.model_dump_json(context=REVEAL)
        assert type(model)(**model.model_dump(serialize_as_any=True, context=REVEAL)) == model


FACE_DOWN_HAND = FlippableHand(
    [FlippableCard(Card(3, "h"), face_up=True), FlippableCard(Card(2, "s"))]
)
HIDDEN = {"card": None, "face_up": False}


@pytest.mark.parametrize(
    "annotation", [FlippableHand, FlippableHand | int, FlippableHand | None, Any]
)
def test_face_down_card_is_written_only_as_the_context_says(annotation):
    adapter = TypeAdapter(annotation)
    for context in (None, {}, {"face_down": "show"}, "reveal"):
        for dump in (adapter.dump_json, adapter.dump_python):
            with pytest.raises(PydanticSerializationError, match=r'"reveal".*"hide"') as raised:
                dump(FACE_DOWN_HAND, context=context)
            assert "2s" not in str(raised.value)
    assert adapter.dump_python(FACE_DOWN_HAND, context=REVEAL) == [UP, DOWN]
    assert json.loads(adapter.dump_json(FACE_DOWN_HAND, context=HIDE)) == [UP, HIDDEN]


def test_hidden_card_fits_the_output_schema_and_does_not_load():
    adapter = TypeAdapter(FlippableHand)
    jsonschema.validate([UP, HIDDEN], adapter.json_schema(mode="serialization"))
    with pytest.raises(ValidationError):
        adapter.validate_python([UP, HIDDEN])


def test_face_up_card_needs_no_context():
    assert TypeAdapter(FlippableCard).dump_python(FACE_DOWN_HAND[0]) == UP


def test_fastapi_route_does_not_send_a_face_down_card():
    app = FastAPI()

    @app.get("/")
    def get_hand() -> FlippableHand:
        return FACE_DOWN_HAND

    transport = httpx.ASGITransport(app, raise_app_exceptions=False)
    response = asyncio.run(httpx.AsyncClient(transport=transport).get("http://localhost/"))
    assert (response.status_code, "2s" in response.text) == (500, False)


@dataclass(frozen=True)
class DataclassCard(AbstractCard):
    rank: Rank
    suit: Suit


@pytest.mark.parametrize("card_class", [Card, DataclassCard])
def test_encoder_of_unannotated_routes_rejects_a_face_down_card(card_class):
    card = FlippableCard(card_class(Rank.KING, Suit.DIAMONDS))
    state = make_dataclass("State", ["hand"])(FlippableHand([card]))
    for value in card, FlippableHand([card]), Pile([card]), state, pickle.loads(pickle.dumps(card)):
        with pytest.raises(ValueError, match="attributes could reveal it"):
            jsonable_encoder(value)


@pytest.mark.parametrize("card_type", [Any, TypeVar("CardT")])
def test_deck_of_any_type_accepts_jokers(card_type):
    deck = Deck(jokers=2)
    assert TypeAdapter(Deck[card_type]).validate_python(deck) is deck


type CardAlias = Card
type CardOrJoker = CardAlias | Joker
type OrJoker[CardT] = CardT | Joker


@pytest.mark.parametrize("card_type", [CardAlias, Annotated[Card, "note"]])
def test_alias_of_card_is_treated_as_card(card_type):
    assert TypeAdapter(Hand[card_type]).validate_python("As Kd") == parse_hand("As Kd")
    with pytest.raises(ValidationError, match="contains a Joker"):
        TypeAdapter(Deck[card_type]).validate_python(Deck(jokers=2))


@pytest.mark.parametrize("card_type", [CardAlias | Joker, CardOrJoker, OrJoker[Card]])
def test_alias_in_a_union_allows_each_member(card_type):
    adapter = TypeAdapter(Deck[card_type])
    assert adapter.validate_json(adapter.dump_json(Deck(jokers=2))) == Deck(jokers=2)
    with pytest.raises(ValidationError, match="contains a FlippableCard"):
        adapter.validate_python(Deck(FACE_DOWN_HAND))


@pytest.mark.parametrize("mode", ["validation", "serialization"])
@pytest.mark.parametrize("container_class", [Hand, Pile])
def test_length_constraint_is_max_items_in_the_schema(container_class, mode):
    adapter = TypeAdapter(Annotated[container_class, Field(max_length=2)])
    schema = adapter.json_schema(mode=mode)
    assert (schema["maxItems"], "maxLength" in schema) == (2, False)
    assert len(adapter.validate_python(["As", "Kd"])) == 2
    with pytest.raises(ValidationError, match="at most 2 items"):
        adapter.validate_python(["As", "Kd", "2c"])


def test_hand_schema_allows_a_string():
    jsonschema.validate("As Kd", TypeAdapter(Hand).json_schema())

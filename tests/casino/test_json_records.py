"""Turns, views and events as JSON, and as pydantic fields."""

import json
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Annotated, Any, get_args, get_type_hints

import jsonschema
import pytest
from hypothesis import given, settings
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from cardkit._blackjack.actions import ActionName, ResultName
from cardkit.casino import (
    Action,
    Event,
    HandResult,
    HandSettled,
    RoundVoided,
    Rules,
    Shuffled,
    TableDict,
    TableView,
    Turn,
)
from cardkit.testing.strategies import tables
from tests.helpers import make_table, run_python

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
ADAPTERS = {annotation: TypeAdapter(annotation) for annotation in (Event, Turn, TableView)}


def play_sample_round():
    table = make_table("Ts Ad 9s 7c")
    events = table.deal({"ann": "2.5"})
    turn, view = table.turn, table.view()
    events += table.act("insure") + table.act("stand") + (Shuffled(True), RoundVoided())
    return events, turn, view


EVENTS, TURN, VIEW = play_sample_round()
SAMPLES = [(Turn, TURN), (TableView, VIEW), *((Event, event) for event in EVENTS)]


def test_to_dict_returns_json_compatible_fields():
    hand_fields = {"player": "ann", "hand_index": 0}
    assert [event.to_dict() for event in EVENTS[2:]] == [
        {"type": "card_dealt", **hand_fields, "card": "9s"},
        {"type": "card_dealt", "player": None, "hand_index": 0, "card": None},
        {"type": "action_taken", **hand_fields, "action": "insure"},
        {"type": "insurance_settled", "player": "ann", "net": "-1.25"},
        {"type": "action_taken", **hand_fields, "action": "stand"},
        {"type": "hole_card_shown", "card": "7c"},
        {"type": "hand_settled", **hand_fields, "result": "win", "net": "2.5"},
        {"type": "shuffled", "mid_round": True},
        {"type": "round_voided"},
    ]
    assert {type(event) for event in EVENTS} == set(get_args(Event))
    assert TURN.to_dict() == VIEW.to_dict()["turn"]


@pytest.mark.parametrize(("annotation", "value"), SAMPLES)
def test_to_dict_matches_its_return_annotation(annotation, value):
    dict_type = get_type_hints(value.to_dict)["return"]
    if annotation is Event:
        (dict_type,) = get_args(type(value).__orig_bases__[0])
    assert TypeAdapter(dict_type).validate_python(value.to_dict(), strict=True) == value.to_dict()
    assert (get_args(ActionName), get_args(ResultName)) == (tuple(Action), tuple(HandResult))


@pytest.mark.parametrize(("annotation", "value"), SAMPLES)
def test_pydantic_round_trips_to_dict_output(annotation, value):
    adapter, value_dict = ADAPTERS[annotation], value.to_dict()
    assert adapter.validate_python(value) is value
    assert json.loads(adapter.dump_json(value)) == adapter.dump_python(value) == value_dict
    assert (
        adapter.validate_json(json.dumps(value_dict))
        == adapter.validate_python(value_dict)
        == value
    )
    for mode in ("validation", "serialization"):
        validator = jsonschema.Draft202012Validator(adapter.json_schema(mode=mode))
        assert validator.is_valid(value_dict)
        assert not validator.is_valid(value_dict | {"extra": 1})
        assert not any(validator.is_valid(value_dict | {name: 1.5}) for name in value_dict)


@settings(max_examples=30)
@given(tables())
def test_any_view_round_trips_through_pydantic(table):
    adapter = ADAPTERS[TableView]
    assert adapter.validate_json(adapter.dump_json(table.view())) == table.view()


@pytest.mark.parametrize(
    ("annotation", "data", "expected_location"),
    [
        (Turn, TURN.to_dict() | {"cards": ["Ts", "11x"]}, ("cards", 1)),
        (Turn, TURN.to_dict() | {"cards": [None]}, ("cards", 0)),
        (Turn, TURN.to_dict() | {"hand_index": -1}, ("hand_index",)),
        (Turn, TURN.to_dict() | {"rules": "9D"}, ("rules",)),
        (Turn, TURN.to_dict() | {"actions": ["fold"]}, ("actions", 0)),
        (type(EVENTS[5]), EVENTS[5].to_dict() | {"net": "NaN"}, ("net",)),
        (Shuffled, {"type": "round_voided", "mid_round": True}, ("type",)),
        (TableView, "view", ()),
        (Turn, TURN.to_dict() | {"player": "\ud800"}, ("player",)),
        (type(EVENTS[0]), EVENTS[0].to_dict() | {"player": "\ud800"}, ("player",)),
        *((HandSettled, EVENTS[8].to_dict() | {"net": net}, ("net",)) for net in ("1e999", True)),
        (Rules, {"deck": 2}, ("deck",)),
    ],
)
def test_invalid_input_raises_validation_error_with_location(annotation, data, expected_location):
    with pytest.raises(ValidationError) as exc_info:
        TypeAdapter(annotation).validate_python(data)
    assert exc_info.value.errors()[0]["loc"] == expected_location


def test_rules_dump_as_object_and_load_from_object_or_shorthand():
    class Game(BaseModel):
        rules: Rules
        turn: Turn | None = None

    rules = Rules.parse("2D H17")
    for value in (rules, "2d h17", {"decks": 2, "hits_soft_17": True}):
        game = Game(rules=value, turn=replace(TURN, rules=rules))
        assert game.model_dump(mode="json")["rules"] == asdict(rules)
        assert Game.model_validate_json(game.model_dump_json()) == game
    for value in ("9D", {"decks": 9}, {"surrender": "late", "hole_card": "none"}, 6):
        with pytest.raises(ValidationError):
            Game(rules=value)
    for mode, accepts_string in [("validation", True), ("serialization", False)]:
        validator = jsonschema.Draft202012Validator(TypeAdapter(Rules).json_schema(mode=mode))
        assert (validator.is_valid(asdict(rules)), validator.is_valid("2D")) == (
            True,
            accepts_string,
        )


@pytest.mark.parametrize("dump_option", ["exclude_none", "exclude_defaults"])
@pytest.mark.parametrize(
    ("annotation", "value"), [*SAMPLES, (TableView, make_table().view()), (Rules, Rules(decks=2))]
)
def test_dump_excluding_none_or_defaults_round_trips(annotation, value, dump_option):
    adapter = ADAPTERS.get(annotation) or TypeAdapter(annotation)
    assert adapter.validate_json(adapter.dump_json(value, **{dump_option: True})) == value
    assert adapter.validate_python(adapter.dump_python(value, **{dump_option: True})) == value


def test_action_validation_is_case_insensitive():
    assert TypeAdapter(Action).validate_json('"Stand"') is Action.STAND
    assert ADAPTERS[Event].validate_python(EVENTS[4].to_dict() | {"action": "INSURE"}) == EVENTS[4]


def test_dump_supports_include_and_exclude():
    excluded_fields = {"seats": {"__all__": {"bankroll"}}, "turn": True}
    dumped = json.loads(ADAPTERS[TableView].dump_json(VIEW, exclude=excluded_fields))
    assert (set(dumped), set(dumped["seats"][0])) == (
        {"dealer", "seats", "cards_left", "rules", "min_bet", "max_bet", "shuffle_due"},
        {"player", "insurance", "hands", "bet", "net"},
    )
    assert TypeAdapter(Rules).dump_python(Rules(), include={"decks"}) == {"decks": 6}


@pytest.mark.parametrize(
    "invalid_fields",
    [
        {"deck": 2},
        {"decks": 0},
        {"max_hands": 5},
        {"penetration": 1},
        {"charlie": 4},
        {"blackjack_pays": "3"},
    ],
)
def test_rules_json_schema_and_validator_reject_invalid_field(invalid_fields):
    adapter = TypeAdapter(Rules)
    assert not jsonschema.Draft202012Validator(adapter.json_schema()).is_valid(invalid_fields)
    with pytest.raises(ValidationError, match=next(iter(invalid_fields))) as exc_info:
        adapter.validate_python(invalid_fields)
    assert exc_info.value.error_count() == 1


@pytest.mark.parametrize("event", EVENTS)
def test_event_is_discriminated_by_type_or_by_fields(event):
    tagged_adapter = TypeAdapter(Annotated[Event, Field(discriminator="type")])
    value_dict = event.to_dict()
    assert (
        tagged_adapter.validate_python(event) == tagged_adapter.validate_python(value_dict) == event
    )
    assert tagged_adapter.dump_python(event) == value_dict
    assert value_dict.pop("type") == event.type
    assert ADAPTERS[Event].validate_python(value_dict) == event
    assert isinstance(event, Event)


def test_invalid_card_in_event_is_reported_once():
    invalid_event = EVENTS[0].to_dict() | {"card": "11x"}
    with pytest.raises(ValidationError) as exc_info:
        TypeAdapter(Annotated[Event, Field(discriminator="type")]).validate_python(invalid_event)
    assert [error["loc"] for error in exc_info.value.errors()] == [("card_dealt", "card")]
    with pytest.raises(ValidationError) as exc_info:
        ADAPTERS[Event].validate_python(invalid_event)
    assert sorted(error["loc"][-1] for error in exc_info.value.errors()) == ["card", *["type"] * 6]


@pytest.mark.parametrize("data", [{"what": 1}, {"player": "a", "hand_index": 0, "net": "1"}])
def test_unknown_object_does_not_match_event_with_fewer_fields(data):
    with pytest.raises(ValidationError):
        ADAPTERS[Event].validate_python(data)


@pytest.mark.parametrize("net", [7.5, "75E-1", Decimal("7.5")])
def test_event_validation_coerces_numbers_and_ignores_unknown_keys(net):
    row = {"id": 3, "player": "ann", "hand_index": "0", "result": "win", "net": net}
    assert TypeAdapter(HandSettled).validate_python(row) == HandSettled("ann", 0, "win", 7.5)


@pytest.mark.parametrize(
    ("annotation", "value"), [(Rules, Rules(decks=2)), *SAMPLES[:2], (HandSettled, EVENTS[8])]
)
def test_strict_and_untyped_fields_serialize_identically(annotation, value):
    class StrictModel(BaseModel):
        typed: annotation = Field(strict=True)
        untyped: Any = None

    model = StrictModel(typed=value)
    assert StrictModel.model_validate_json(model.model_dump_json(), strict=True) == model
    assert model.model_dump_json(serialize_as_any=True) == model.model_dump_json()
    dumped = json.loads(StrictModel(typed=value, untyped=value).model_dump_json())
    assert dumped["untyped"] == dumped["typed"]


@pytest.mark.parametrize("value", [TURN, VIEW, EVENTS[0], EVENTS[5]])
def test_record_in_untyped_field_dumps_as_dict(value):
    assert TypeAdapter(Any).dump_python([value]) == [value.to_dict()]


def test_record_dumps_before_any_schema_is_built():
    output = run_python(
        "import typing, pydantic, cardkit.casino as c\n"
        "table = c.Table(seed=1); table.sit('ann', bankroll=9); events = table.deal({'ann': 1})\n"
        "print(pydantic.TypeAdapter(typing.Any).dump_json([*events, table.view()]).decode())"
    )
    table = make_table(bankroll=9, seed=1)
    records = [*table.deal({"ann": 1}), table.view()]
    assert json.loads(output) == [record.to_dict() for record in records]


def test_inspecting_view_does_not_import_pydantic():
    code = "import inspect, sys, cardkit.casino as c; inspect.getmembers(c.Table().view())"
    assert run_python(f"{code}; print('pydantic' in sys.modules)") == "False\n"


def test_json_schemas_have_readable_names_and_require_only_original_fields():
    assert set(TypeAdapter(TableDict).json_schema()["$defs"]) == {
        "DealerHandDict",
        "HandDict",
        "SeatDict",
        "TurnDict",
    }
    validation_schema, serialization_schema = (
        ADAPTERS[TableView].json_schema(mode=mode) for mode in ("validation", "serialization")
    )
    assert set(validation_schema["$defs"]) == {
        "Action",
        "DealerHandView",
        "HandResult",
        "HandView",
        "SeatView",
        "Turn",
    }
    assert validation_schema["required"] == ["dealer", "seats", "cards_left"]
    assert (serialization_schema["title"], serialization_schema["required"]) == (
        "TableView",
        list(VIEW.to_dict()),
    )

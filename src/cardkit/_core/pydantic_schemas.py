"""Build pydantic core schemas for the core classes. Importing this module requires pydantic.

Serialization raises an error for any value that would not load back equal and of the same class.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Annotated, Any, TypeAliasType, Union, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationUnexpectedValue, SchemaSerializer, to_json
from pydantic_core import core_schema as core
from pydantic_core.core_schema import CoreSchema, SerializationInfo

from cardkit._core.formats import BLACK_JOKER, CODE_PATTERN, RED_JOKER
from cardkit._core.serialization import parse_pile
from cardkit._pickle_migration import get_public_class
from cardkit.errors import IllegalStateError, InvalidValueError

type _Handler = Callable[[Any], Any]

_STRING_SCHEMA = core.str_schema()
CARD_CODE_SCHEMA = core.str_schema(pattern=CODE_PATTERN)
JOKER_CODE_SCHEMA = core.literal_schema([RED_JOKER["code"], BLACK_JOKER["code"]])


def make_text_schema(
    cls: type, parse: Callable[[str], object], output_schema: CoreSchema
) -> CoreSchema:
    """Return the schema of a class that is parsed from any notation, and written in one."""
    return _make_field_schema(
        cls,
        lambda text, validate: parse(validate(text)),
        _STRING_SCHEMA,
        output_schema,
        return_schema=output_schema,
    )


def make_flippable_card_schema(cls: type, card_type: Any, handler: Any) -> CoreSchema:
    """Return the schema of a `FlippableCard`. A hidden card is written as null, and never read."""
    card_schema, check_round_trip = handler.generate_schema(card_type), _make_checker(card_type)
    input_schema = _make_object_schema(card=card_schema, face_up=core.bool_schema())
    output_schema = _make_object_schema(
        card=core.nullable_schema(card_schema), face_up=core.bool_schema()
    )
    return _make_field_schema(
        cls,
        lambda arguments, validate: cls(**validate(arguments)),
        input_schema,
        output_schema,
        check=lambda flippable: check_round_trip([flippable.card]),
    )


def make_hand_schema(
    cls: type, card_type: Any, handler: Any, parse: Callable[[str], object] | None
) -> CoreSchema:
    """Return the schema of a hand: a list, or also one string if there is a `parse` function."""
    list_schema = core.list_schema(handler.generate_schema(card_type))

    def load_hand(data: object, validate_list: _Handler) -> object:
        return cls(parse(data) if parse and isinstance(data, str) else validate_list(data))

    return _make_field_schema(
        cls,
        load_hand,
        list_schema,
        list_schema,
        check=_make_checker(card_type),
        full_input_schema=core.union_schema([list_schema, _STRING_SCHEMA]) if parse else None,
    )


def make_pile_schema(cls: type, item_type: Any, handler: Any) -> CoreSchema:
    """Return the schema of a pile: a list, or an object with that list and a shuffler."""
    list_schema = core.list_schema(handler.generate_schema(item_type))
    object_schema = _make_object_schema(
        format=core.literal_schema([1]),
        cards=list_schema,
        shuffler=core.dict_schema(_STRING_SCHEMA),
    )
    # A tagged union reports the errors of one form only.
    either_schema = core.tagged_union_schema(
        {"list": list_schema, "dict": object_schema},
        lambda data: "dict" if isinstance(data, dict) else "list",
    )

    def load_pile(data: Any, validate_list: _Handler) -> object:
        items, shuffler = parse_pile(data) if isinstance(data, dict) else (data, None)
        return cls(validate_list(items), shuffler=shuffler)

    return _make_field_schema(
        cls,
        load_pile,
        list_schema,
        either_schema,
        check=_make_checker(item_type),
        full_input_schema=either_schema,
    )


def make_deck_schema(
    cls: Any, card_type: Any, get_cards: Callable[[Any], Iterable[object]]
) -> CoreSchema:
    """Return the schema of a deck, which has its own JSON and whose cards must be `card_type`s."""
    allowed_classes = tuple(iter_classes(card_type))

    def check_cards(deck: object) -> object:
        if allowed_classes and Any not in allowed_classes:
            for card in get_cards(deck):
                if not isinstance(card, allowed_classes):
                    name = get_public_class(card).__name__
                    raise InvalidValueError(
                        f"the deck contains a {name}; declare the field as Deck[Card | {name}]"
                    )
        return deck

    def load_deck(save: object, _validate: _Handler) -> object:
        if not isinstance(save, dict | str):
            raise InvalidValueError(
                f"expected a {cls.__name__} or its save, not {type(save).__name__}; "
                "for a list of cards, declare a Pile"
            )
        return cls.from_json(
            save if isinstance(save, str) else to_json(save, fallback=repr).decode()
        )

    save_schema = core.dict_schema(_STRING_SCHEMA)
    schema = _make_field_schema(cls, load_deck, save_schema, save_schema, check=check_cards)
    return core.no_info_after_validator_function(check_cards, schema)


def make_instance_schema(cls: type) -> CoreSchema:
    """Return the schema of a class that no data can rebuild."""
    return core.is_instance_schema(cls)


def iter_classes(annotation: Any) -> Iterator[type]:
    """Yield each class that `annotation` allows, looking through aliases and unions."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if isinstance(annotation, TypeAliasType):
        yield from iter_classes(annotation.__value__)
    elif isinstance(origin, TypeAliasType):
        substitutions = dict(zip(origin.__type_params__, arguments, strict=False))
        for member in _get_union_members(origin.__value__):
            yield from iter_classes(substitutions.get(member, member))
    elif origin is Union:
        for member in arguments:
            yield from iter_classes(member)
    elif origin is Annotated:
        yield from iter_classes(arguments[0])
    elif isinstance(cls := origin or annotation, type):
        yield cls


def _get_union_members(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) is Union else (annotation,)


def _make_object_schema(**members: CoreSchema) -> CoreSchema:
    fields = {name: core.typed_dict_field(schema) for name, schema in members.items()}
    return core.typed_dict_schema(fields, extra_behavior="forbid")


def _make_field_schema(
    cls: type,
    load: Callable[[Any, _Handler], object],
    input_schema: CoreSchema,
    output_schema: CoreSchema,
    *,
    check: Callable[[Any], object] | None = None,
    full_input_schema: CoreSchema | None = None,
    return_schema: CoreSchema | None = None,
) -> CoreSchema:
    """Return a schema that accepts an instance of `cls` unchanged, and calls `load` on other input.

    `load` receives the input, and a function that validates by `input_schema`. If `load` accepts
    further forms, `full_input_schema` describes them all in the JSON Schema. They cannot be in
    `input_schema`, since pydantic writes `maxItems` for a length constraint only if that is a list.
    `check` is called on each value before it is serialized by `output_schema`.
    """

    def validate_value(value: object, validate_input: _Handler) -> object:
        return value if isinstance(value, cls) else load(value, validate_input)

    def serialize_value(value: Any, serialize_data: _Handler, info: SerializationInfo) -> object:
        if not isinstance(value, cls):  # A union tries each of its members in turn.
            raise PydanticSerializationUnexpectedValue(f"expected a {cls.__name__}")
        data = _to_serializable(value, cls, info)
        if check:
            check(value)
        return serialize_data(data)

    def make_json_schema(_schema: CoreSchema, handler: Any) -> Any:
        is_output = handler.mode == "serialization"
        return handler(output_schema if is_output else full_input_schema or input_schema)

    return core.no_info_wrap_validator_function(
        validate_value,
        input_schema,
        serialization=core.wrap_serializer_function_ser_schema(
            serialize_value, info_arg=True, schema=output_schema, return_schema=return_schema
        ),
        metadata={"pydantic_js_functions": [make_json_schema]},
    )


def _to_serializable(value: Any, cls: type, info: SerializationInfo) -> object:
    if get_public_class(value) is not cls:
        raise _make_round_trip_error(value, f"would load as a {cls.__name__}")
    return value._to_serializable(info.context)


def _make_checker(item_type: Any) -> Callable[[Iterable[object]], None]:
    """Return a function that serializes and loads each item, since `item_type` may be any type."""

    @cache  # A model's forward references are unresolved while its schema is being built.
    def get_adapter() -> TypeAdapter[list[Any]]:
        return TypeAdapter(list[item_type], config=ConfigDict(arbitrary_types_allowed=True))

    def check_round_trip(items: Iterable[object]) -> None:
        adapter = get_adapter()
        for item in items:
            text = adapter.dump_json(
                [item],
                by_alias=True,
                round_trip=True,
                warnings=False,
                context={"face_down": "reveal"},
            )
            try:
                (loaded,) = adapter.validate_json(text)
            except ValidationError:
                raise _make_round_trip_error(item, "could not be loaded") from None
            if type(loaded) is not get_public_class(item) or loaded != item:
                problem = f"would load as a different {type(loaded).__name__}"
                raise _make_round_trip_error(item, problem)

    return check_round_trip


def _make_round_trip_error(value: object, problem: str) -> IllegalStateError:
    return IllegalStateError(
        f"cannot serialize this {type(value).__name__}, since it {problem}; declare the field "
        "with its exact class, which must be a dataclass or a model if it is yours, or use pickle"
    )


def _serialize_untyped(value: object, info: SerializationInfo) -> object:
    cls = next(base for base in type(value).__mro__ if "_make_pydantic_schema" in vars(base))
    return _to_serializable(value, cls, info)


@cache
def get_untyped_serializer(serialize: Callable[[Any], object] | None = None) -> SchemaSerializer:
    """Return the serializer for a value in a field of type `Any`, or under `serialize_as_any`.

    `serialize` converts the value to JSON-compatible data. By default, the value is a core object.
    """
    function_schema = core.plain_serializer_function_ser_schema(
        serialize or _serialize_untyped, info_arg=serialize is None
    )
    return SchemaSerializer(core.any_schema(serialization=function_schema))

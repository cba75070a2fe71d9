"""Build the pydantic core schemas of `Rules` and of the records: turns, views and events.

This module requires pydantic, and is imported only when pydantic requests a schema.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import MISSING, Field, fields
from decimal import Decimal, InvalidOperation
from enum import EnumType
from types import NoneType
from typing import Annotated, Any, TypeVar, get_args, get_origin

import pydantic
from pydantic_core import CoreSchema, core_schema

from cardkit._core.pydantic_schemas import CARD_CODE_SCHEMA
from cardkit._support.json_fields import MAX_DIGITS
from cardkit.card import Card

type _Serializer = Callable[[Any], object]
# Takes the input value, and the function that validates a value against the wrapped schema.
type _WrapValidator = Callable[[Any, Any], Any]
# Takes a core schema, and pydantic's handler that converts a core schema to a JSON Schema.
type _JsonSchemaHook = Callable[[Any, Any], Any]

_MONEY_SCHEMA = core_schema.str_schema(pattern=r"^-?[0-9]{1,100}(\.[0-9]{1,12})?$")


def make_settings_schema(
    cls: type, handler: Any, parse: Callable[[str], object], constraints: Mapping[str, Any]
) -> Any:
    """Return a schema that loads the dataclass `cls` from an object or a string.

    It is always serialized as an object. `constraints` has each field's JSON Schema keywords.
    """
    members = {}
    for field in fields(cls):
        field_info = pydantic.Field(json_schema_extra=constraints.get(field.name))
        field_schema = handler.generate_schema(Annotated[field.type, field_info])
        members[field.name] = _make_member(field, field_schema)

    def validate_settings(value: Any, validate_object: Any) -> Any:
        if isinstance(value, cls):
            return value
        return parse(value) if isinstance(value, str) else validate_object(value)

    def make_json_schema(schema: CoreSchema, json_handler: Any) -> Any:
        if json_handler.mode == "serialization":
            return json_handler(schema)
        return {"anyOf": [json_handler(schema), {"type": "string"}]}

    object_schema = _make_object_schema(cls, cls.__name__, members, handler, dumps_all_fields=False)
    schema = _wrap_schema(cls, object_schema, validate_settings, vars)
    return _attach_json_schema_hook(schema, make_json_schema, handler)


def make_record_schema(
    source: Any,
    handler: Any,
    serialize: _Serializer,
    discriminator: Mapping[str, str],
    string_class: type,
) -> CoreSchema:
    """Return a schema that loads and dumps the dataclass `source` as the dict from `serialize`.

    That dict starts with the members of `discriminator`. Cards, money and instances of
    `string_class` appear in it as strings.
    """
    cls = get_origin(source) or source
    (card_type,) = get_args(source) or (Card,)
    string_schema = _make_string_schema(
        pydantic.TypeAdapter(string_class).validate_python, core_schema.str_schema()
    )
    scalar_schemas = _SCALAR_SCHEMAS | {string_class: string_schema}
    members = {
        name: core_schema.typed_dict_field(core_schema.literal_schema([value]))
        for name, value in discriminator.items()
    }
    for field in fields(cls):
        field_schema = _make_field_schema(field.type, card_type, scalar_schemas, handler)
        members[field.name] = _make_member(field, field_schema)

    def validate_record(value: Any, validate_object: Any) -> Any:
        if isinstance(value, dict):
            if discriminator:
                _check_event_type(cls, discriminator["type"], value)
            known_members = {name: value[name] for name in members if name in value}
            value = known_members | dict(discriminator)
        return value if isinstance(value, cls) else validate_object(value)

    # A union's errors identify each alternative by the name of its validator.
    validate_record.__name__ = cls.__name__
    title = cls.__name__ if card_type is Card else f"Dealer{cls.__name__}"
    object_schema = _make_object_schema(cls, title, members, handler, dumps_all_fields=True)
    return _wrap_schema(cls, object_schema, validate_record, serialize)


def _check_event_type(cls: type, expected_type: str, data: dict[str, Any]) -> None:
    """Reject another event's `data` with one error, so that the `Event` union reports few."""
    has_expected_type = (
        data["type"] == expected_type if "type" in data else _matches_event_fields(cls, data)
    )
    if not has_expected_type:
        error: Any = {
            "type": "literal_error",
            "loc": ("type",),
            "input": data.get("type"),
            "ctx": {"expected": repr(expected_type)},
        }
        raise pydantic.ValidationError.from_exception_data(cls.__name__, [error])


def _matches_event_fields(cls: type, data: dict[str, Any]) -> bool:
    """Return whether `data` is a `cls` event as release 0.1.0 stored it, with no "type"."""
    field_names = {field.name for field in fields(cls)}
    if not field_names:
        return not data
    # If one event's fields include all of another's, only the first has "hand_index".
    return field_names <= data.keys() and ("hand_index" in data) == ("hand_index" in field_names)


def _wrap_schema(
    cls: type, schema: CoreSchema, validate: _WrapValidator, serialize: _Serializer
) -> CoreSchema:
    """Return `schema` with a custom validator, and a custom serializer for instances of `cls`."""

    def serialize_value(value: Any, serialize_default: Any) -> Any:
        # The default serializer applies `include` and `exclude` to the dict.
        # In a union, this function also receives the values of the other alternatives.
        return serialize_default(serialize(value) if isinstance(value, cls) else value)

    serialization = core_schema.wrap_serializer_function_ser_schema(serialize_value)
    return core_schema.no_info_wrap_validator_function(
        validate, schema, serialization=serialization
    )


def _make_object_schema(
    cls: type, title: str, members: dict[str, Any], handler: Any, *, dumps_all_fields: bool
) -> CoreSchema:
    """Return a schema that validates a JSON object named `title`, and builds a `cls` from it."""

    def make_json_schema(schema: CoreSchema, json_handler: Any) -> Any:
        json_schema = json_handler(schema)
        definition = json_handler.resolve_ref_schema(json_schema)
        definition.update(title=title, additionalProperties=False)
        if dumps_all_fields and json_handler.mode == "serialization":
            definition["required"] = list(members)
        return json_schema

    def build_instance(values: dict[str, Any]) -> Any:
        return cls(**{field.name: values[field.name] for field in fields(cls)})

    dict_schema = core_schema.typed_dict_schema(members, extra_behavior="forbid")
    named_schema = _attach_json_schema_hook(dict_schema, make_json_schema, handler)
    reference = f"{cls.__module__}.{title}:{id(cls)}"
    return core_schema.no_info_after_validator_function(
        build_instance, named_schema | {"ref": reference}
    )


def _attach_json_schema_hook(schema: CoreSchema, hook: _JsonSchemaHook, handler: Any) -> Any:
    """Return a copy of `schema` whose JSON Schema is generated by `hook`."""
    annotation = pydantic.GetPydanticSchema(lambda *_: schema, hook)
    return handler.generate_schema(Annotated[Any, annotation])


def _make_member(field: Field[Any], schema: CoreSchema) -> core_schema.TypedDictField:
    """Return the object member for a dataclass `field`. It is required unless it has a default."""
    default = field.default
    if default is MISSING and NoneType in get_args(field.type):
        default = None  # A dump with `exclude_none` omits the member, and must still load.
    if default is not MISSING:
        schema = core_schema.with_default_schema(schema, default=default)
    return core_schema.typed_dict_field(schema, required=default is MISSING)


def _make_field_schema(
    annotation: Any, card_type: Any, scalar_schemas: Mapping[type, CoreSchema], handler: Any
) -> Any:
    """Return the schema for a record field's `annotation`. A type variable means `card_type`."""
    if isinstance(annotation, TypeVar):
        annotation = card_type
    cls, type_arguments = get_origin(annotation) or annotation, get_args(annotation)
    if cls is tuple:
        item_schema = _make_field_schema(type_arguments[0], card_type, scalar_schemas, handler)
        list_schema = core_schema.list_schema(item_schema)
        return core_schema.no_info_after_validator_function(tuple, list_schema)
    if NoneType in type_arguments:
        value_schema = _make_field_schema(type_arguments[0], card_type, scalar_schemas, handler)
        return core_schema.nullable_schema(value_schema)
    if type_arguments:  # pydantic does not call this hook on a parameterized dataclass.
        return cls.__get_pydantic_core_schema__(annotation, handler)
    if isinstance(cls, EnumType):
        return _make_string_schema(cls, handler.generate_schema(cls))
    return scalar_schemas.get(cls) or handler.generate_schema(annotation)


def _parse_money(value: Any) -> Decimal:
    with suppress(InvalidOperation):
        amount = Decimal(str(value))
        if amount.is_finite() and abs(amount.adjusted()) < MAX_DIGITS:
            return amount
    raise ValueError("money must be a number, such as '7.5'")


def _make_string_schema(parse: Callable[[Any], object], declared_schema: CoreSchema) -> CoreSchema:
    """Return a schema that loads with `parse` and dumps with `str`.

    `declared_schema` is used only to generate the JSON Schema.
    """
    serialization = core_schema.plain_serializer_function_ser_schema(str)
    return core_schema.no_info_wrap_validator_function(
        lambda value, _: parse(value), declared_schema, serialization=serialization
    )


_SCALAR_SCHEMAS: dict[type, CoreSchema] = {
    Card: _make_string_schema(pydantic.TypeAdapter(Card).validate_python, CARD_CODE_SCHEMA),
    Decimal: _make_string_schema(_parse_money, _MONEY_SCHEMA),
    int: core_schema.int_schema(ge=0),
    # Any length constraint makes pydantic decode the string, which rejects a lone surrogate.
    str: core_schema.str_schema(min_length=0),
}

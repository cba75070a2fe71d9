"""The saved form of a deck or a pile: card codes, and the state of a shuffler."""

import base64
import json
import re
import struct
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from cardkit._core.builtin_shufflers import SeededShuffler, SystemShuffler, UnseededShuffler
from cardkit._core.formats import BLACK_JOKER, CODE_PATTERN, RED_JOKER
from cardkit._support.json_fields import JsonField
from cardkit._support.validation import MAX_TEXT_LENGTH
from cardkit.errors import IllegalStateError, InvalidValueError
from cardkit.shuffling import JavaRandom, Shuffler

# The values of the save's `shuffler.kind` field.
_SHUFFLER_TAGS: Mapping[type, str] = frozendict(
    {
        UnseededShuffler: "fresh",
        SystemShuffler: "system",
        SeededShuffler: "seed",
        Random: "random",
        JavaRandom: "java",
    }
)
_CUSTOM_SHUFFLER_TAG = "own"
_JOKER_CODES = frozenset({RED_JOKER["code"], BLACK_JOKER["code"]})
# The Mersenne Twister's 624 words, followed by the index of the next one.
_GENERATOR_STATE = struct.Struct(">625I")


class DeckSave(NamedTuple):
    """The contents of a deck's save."""

    pack_codes: list[str]
    remaining_codes: list[str]
    shuffler: Shuffler


def serialize_deck(save: DeckSave) -> str:
    """Return the JSON for a deck."""
    text = json.dumps(
        {
            "format": 1,
            "pack": " ".join(save.pack_codes),
            "cards": " ".join(save.remaining_codes),
            "shuffler": _serialize_shuffler(save.shuffler),
        }
    )
    if len(text) > MAX_TEXT_LENGTH:
        raise IllegalStateError(
            f"this deck's save would exceed the limit of {MAX_TEXT_LENGTH:,} characters"
        )
    return text


def serialize_pile(items: list[Any], shuffler: Shuffler) -> list[Any] | dict[str, Any]:
    """Return the data for a pile: a list of `items`, or an object if it has a seed or shuffler."""
    if type(shuffler) is UnseededShuffler:
        return items
    check_serializable(shuffler)
    return {"format": 1, "cards": items, "shuffler": _serialize_shuffler(shuffler)}


def check_serializable(shuffler: Shuffler) -> None:
    """Raise `IllegalStateError` for a shuffler that a save could not restore."""
    if type(shuffler) not in _SHUFFLER_TAGS:
        raise IllegalStateError(
            f"a {type(shuffler).__name__} cannot be saved as a shuffler; "
            "use a seed, random.Random, SystemRandom or JavaRandom, or use pickle"
        )


def _serialize_shuffler(shuffler: Shuffler) -> dict[str, object]:
    tag = _SHUFFLER_TAGS.get(type(shuffler), _CUSTOM_SHUFFLER_TAG)
    state = None if tag == _CUSTOM_SHUFFLER_TAG else _serialize_state(shuffler)
    return {"kind": tag, "state": state}


def _serialize_state(shuffler: Shuffler) -> str | int | None:
    if isinstance(shuffler, JavaRandom):
        return shuffler._state
    generator = shuffler._generator if isinstance(shuffler, SeededShuffler) else shuffler
    if isinstance(generator, Random):
        _version, words, _gauss_next = generator.getstate()
        return base64.b64encode(_GENERATOR_STATE.pack(*words)).decode()
    return None


def parse_deck(text: str, shuffler: Shuffler | None) -> DeckSave:
    """Parse a deck's save. If `shuffler` is given, it replaces the saved one."""
    pack_field, cards_field, shuffler_field = JsonField.parse_save(
        text, ("pack", "cards", "shuffler")
    )
    pack_codes, remaining_codes = _parse_codes(pack_field), _parse_codes(cards_field)
    if _JOKER_CODES.isdisjoint(pack_codes) and not _JOKER_CODES.isdisjoint(remaining_codes):
        raise cards_field.make_error("has a joker, and the pack has none")
    saved_shuffler = _parse_shuffler(shuffler_field)
    if shuffler is None:
        shuffler = saved_shuffler
    if shuffler is None:
        raise InvalidValueError("the deck had a custom shuffler; pass it again as shuffler=")
    return DeckSave(pack_codes, remaining_codes, shuffler)


def parse_pile(save: dict[str, Any]) -> tuple[list[Any], Shuffler]:
    """Return the unparsed items and the shuffler in the object that `serialize_pile` returned."""
    format_field, cards_field, shuffler_field = JsonField(save).get_members(
        "format", "cards", "shuffler"
    )
    if format_field.get_count() != 1:
        raise format_field.make_error("must be 1")
    shuffler = _parse_shuffler(shuffler_field)
    if shuffler is None:
        raise shuffler_field.make_error("must not be a custom shuffler")
    return [item.value for item in cards_field.get_items()], shuffler


def _parse_codes(field: JsonField) -> list[str]:
    codes = field.get_text().split()
    if not all(re.match(CODE_PATTERN, code) for code in set(codes) - _JOKER_CODES):
        raise field.make_error("must be card codes, such as Th")
    return codes


def _parse_shuffler(field: JsonField) -> Shuffler | None:
    """Return the saved shuffler, or None for a custom one, which a save does not contain."""
    tag_field, state_field = field.get_members("kind", "state")
    tag = tag_field.get_text()
    match tag:
        case "seed":
            return SeededShuffler.from_generator(_parse_generator(state_field))
        case "random":
            return _parse_generator(state_field)
        case "java":
            if state_field.get_count() >= JavaRandom._MODULUS:
                raise state_field.make_error("is out of range")
            return JavaRandom(state_field.get_count() ^ JavaRandom._MULTIPLIER)
    stateless_shufflers: dict[str, Shuffler | None] = {
        "fresh": UnseededShuffler(),
        "system": SystemShuffler(),
        _CUSTOM_SHUFFLER_TAG: None,
    }
    if tag not in stateless_shufflers:
        valid_tags = ", ".join([*_SHUFFLER_TAGS.values(), _CUSTOM_SHUFFLER_TAG])
        raise tag_field.make_error(f"must be one of {valid_tags}")
    if state_field.value is not None:
        raise state_field.make_error("must be null")
    return stateless_shufflers[tag]


def _parse_generator(state_field: JsonField) -> Random:
    text, generator = state_field.get_text(), Random(0)
    with state_field.wrap_errors("is not a generator's state"):
        data = base64.b64decode(text, validate=True)
        # No seed gives a state of all zeros, from which the generator would return only zeros.
        if len(data) != _GENERATOR_STATE.size or not any(data[4:-4]):
            raise ValueError
        generator.setstate((Random.VERSION, _GENERATOR_STATE.unpack(data), None))
    return generator

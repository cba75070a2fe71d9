"""Parse a save's JSON strictly.

An error names the field but never its value, which could reveal the cards to come.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from cardkit._support.validation import check_text
from cardkit.errors import CardkitError, ParseError

# Far more than any real game needs, and far fewer than Python's limit for str(int).
MAX_DIGITS = 100


class _DuplicateKeyError(Exception):
    """A JSON object has the same key twice."""


class JsonField:
    """A JSON value, with its path from the root of the document."""

    def __init__(self, value: object, path: str = "") -> None:
        self.value = value
        self._path = path

    @classmethod
    def parse_save(cls, text: str, *member_names_by_format: tuple[str, ...]) -> list[JsonField]:
        """Return a save's members, given their names in format 1, format 2 and so on."""
        save = cls._parse_json(text)
        version, latest_version = save["format"].get_count(), len(member_names_by_format)
        if version > latest_version:
            raise ParseError(
                f"the save's format is later than {latest_version}; it needs a newer cardkit"
            )
        if version == 0:
            raise save["format"].make_error("must be 1 or more")
        _, *members = save.get_members("format", *member_names_by_format[version - 1])
        return members

    @classmethod
    def _parse_json(cls, text: str) -> Self:
        check_text("the save", text)
        try:
            return cls(json.loads(text.lstrip("\ufeff"), object_pairs_hook=_make_unique_key_dict))
        except json.JSONDecodeError as error:
            problem = f"is not JSON, from line {error.lineno}, character {error.colno}"
        except RecursionError:
            problem = "is nested too deeply"
        except _DuplicateKeyError:
            problem = "has a duplicate field"
        except ValueError:
            problem = "has a number that is too long"
        raise cls(None).make_error(problem)

    def make_error(self, problem: str) -> ParseError:
        """Return a `ParseError` whose message is this field's path, followed by `problem`."""
        return ParseError(f"invalid save: {self._path or 'the document'} {problem}")

    @contextmanager
    def wrap_errors(self, problem: str) -> Iterator[None]:
        """Replace an error in the block, whose message may quote the save, with `make_error`'s."""
        try:
            yield
        except CardkitError, ValueError:
            raise self.make_error(problem) from None

    def __getitem__(self, name: str) -> JsonField:
        members = self._get_value(dict, "an object")
        member = JsonField(members.get(name), f"{self._path}.{name}".lstrip("."))
        if name not in members:
            raise member.make_error("is missing")
        return member

    def get_members(self, *names: str) -> list[JsonField]:
        """Return the members of an object that must have exactly these `names`."""
        members = [self[name] for name in names]
        if len(self._get_value(dict, "an object")) > len(names):
            raise self.make_error(f"has a field other than {', '.join(names)}")
        return members

    def get_items(self) -> list[JsonField]:
        """Return the items of a value that must be a list."""
        items = self._get_value(list, "a list")
        return [JsonField(item, f"{self._path}[{index}]") for index, item in enumerate(items)]

    def get_text(self) -> str:
        """Return a value that must be a string."""
        return self._get_value(str, "a string")

    def get_count(self) -> int:
        """Return a value that must be a non-negative integer."""
        number = self._get_value(int, "an integer")
        if not 0 <= number < 10**MAX_DIGITS:
            raise self.make_error("is out of range")
        return number

    def _get_value[T](self, expected_type: type[T], description: str) -> T:
        if not isinstance(self.value, expected_type) or isinstance(self.value, bool):
            raise self.make_error(f"must be {description}")
        return self.value


def _make_unique_key_dict(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise _DuplicateKeyError
    return members

"""Read a grading scheme: the points for each test, and the late penalty."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any
lazy import reprlib
lazy import tomllib

from cardkit import ParseError
from cardkit._support.text_files import read_text
from cardkit.homework._assignments.assignment import Assignment

_MAX_TEST_POINTS = 1_000_000


@dataclass(frozen=True)
class Scheme:
    """The points for each test that counts, and the percentage that a late submission loses."""

    points_by_test: dict[str, int]
    late_percent: int = 0


def read_scheme(path: Path | None, assignment: Assignment) -> Scheme:
    """Return the assignment's default scheme, with any changes from the TOML file at `path`."""
    if path is None:
        return _parse_scheme({}, assignment)
    try:
        return _parse_scheme(_parse_toml(read_text(path)), assignment)
    except ParseError as error:
        raise ParseError(f"{str(path)!r}: {error}") from None


def _parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ParseError(str(error)) from None
    except RecursionError:
        raise ParseError("a key or a value is nested too deeply") from None
    except ValueError:  # Python limits the number of digits that `int` converts.
        raise ParseError(f"a number is too large; the limit is {_MAX_TEST_POINTS:,}") from None


def _parse_scheme(document: dict[str, Any], assignment: Assignment) -> Scheme:
    if unknown_keys := document.keys() - {"late_percent", "marks"}:
        raise ParseError(f"unknown key {min(unknown_keys)!r}; use late_percent and [marks]")
    late_percent = document.get("late_percent", 0)
    _check_integer("late_percent", late_percent, max_value=100)
    overrides = document.get("marks", {})
    if not isinstance(overrides, dict):
        raise ParseError("marks must be a table, under the heading [marks]")

    points_by_test = {test.name: test.points for test in assignment.tests}
    for name, points in _flatten_dotted_keys(overrides, assignment):
        if name not in points_by_test:
            raise ParseError(f"unknown test {name!r}; the tests are {', '.join(points_by_test)}")
        _check_integer(repr(name), points, max_value=_MAX_TEST_POINTS)
        points_by_test[name] = points
    scored_tests = {name: points for name, points in points_by_test.items() if points}
    if not scored_tests:
        raise ParseError("[marks] sets every test to 0 points")
    return Scheme(scored_tests, late_percent)


def _check_integer(key: str, value: object, *, max_value: int) -> None:
    if type(value) is not int or not 0 <= value <= max_value:
        # reprlib abbreviates a value that is too long or too deeply nested for `repr`.
        raise ParseError(
            f"{key} must be an integer from 0 to {max_value:,}, got {reprlib.repr(value)}"
        )


def _flatten_dotted_keys(table: dict[str, Any], assignment: Assignment) -> list[tuple[str, Any]]:
    """Return the table's items. TOML reads an unquoted `Deck.shuffle` as a nested table."""
    items = []
    for key, value in table.items():
        if isinstance(value, dict) and key in assignment.class_names:
            items += [(f"{key}.{member_name}", points) for member_name, points in value.items()]
        else:
            items.append((key, value))
    return items

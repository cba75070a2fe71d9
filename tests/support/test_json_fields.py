import pytest

from cardkit import ParseError
from cardkit._support.json_fields import JsonField


def test_error_gives_the_path_to_its_field():
    (seats,) = JsonField.parse_save(
        '{"format": 1, "seats": [{"name": "a"}, {"name": 2}]}', ("seats",)
    )
    first, second = seats.get_items()
    assert first["name"].get_text() == "a"
    with pytest.raises(ParseError, match=r"seats\[1\].name must be a string"):
        second["name"].get_text()

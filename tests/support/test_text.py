import pytest

from cardkit._support.text import escape_control_characters, normalize_typography


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\x1b[2J", r"\x1b[2J"),
        ("one\r\ntwo", r"one\r\ntwo"),
        ("\u202egpj.exe", r"\u202egpj.exe"),
        ("caf\udce9", r"caf\udce9"),
    ],
)
def test_control_characters_are_escaped(text, expected):
    assert escape_control_characters(text) == expected


@pytest.mark.parametrize("name", ["Zoë", "山田\u3000花子", "می\u200cخواهم", "👩\u200d💻"])
def test_names_in_any_script_are_unchanged(name):
    assert escape_control_characters(name) == name


def test_typographic_characters_are_converted_to_ascii():
    text = "\ufeff\u201cA\u2019s\u201d\xa0\u22121\u200b\u20132"
    assert normalize_typography(text) == '"A\'s" -1-2'

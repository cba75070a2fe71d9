import pytest

from cardkit import ParseError
from cardkit._support.text_files import UNICODE_ENCODINGS, read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["", "hard 16 – é\r\n", "hard “13–16”\xa0stand † Zoë’s"])
def test_documented_encodings_are_decoded(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize("text", ["16v10 stand ≥0", "12v4 hit ≤−1; insure ≥ +3", "A♠ K♥"])
def test_short_utf_8_is_not_decoded_as_windows_1252(path, text):
    path.write_bytes(text.encode())
    assert read_text(path) == text


def test_code_page_is_rejected_where_only_unicode_is_allowed(path):
    path.write_bytes("Name,ID\nZoë Müller,1\nJosé,33".encode("cp1252"))
    with pytest.raises(ParseError, match="save it as UTF-8"):
        read_text(path, UNICODE_ENCODINGS)


def test_binary_file_is_rejected(path):
    path.write_bytes(bytes(range(256)) + b"\x81")
    with pytest.raises(ParseError, match="not text in a supported encoding"):
        read_text(path)


@pytest.mark.parametrize("signature", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"])
def test_workbook_is_rejected_with_the_fix(path, signature):
    path.write_bytes(signature + bytes(100))
    with pytest.raises(ParseError, match="workbook or an archive; save it as CSV"):
        read_text(path)


def test_oversized_file_is_rejected(path):
    path.write_bytes(b"x" * 5_000_000)
    with pytest.raises(ParseError, match="limit of 4 MB"):
        read_text(path)

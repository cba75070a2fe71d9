"""Read a user's text file in any of the documented encodings."""

import os
from collections.abc import Sequence

lazy import charset_normalizer

from cardkit._support.validation import MAX_TEXT_LENGTH
from cardkit.errors import ParseError

UNICODE_ENCODINGS = ("utf_8", "utf_16", "utf_32")
# UTF-16 and UTF-32 imply a byte order mark. The explicit byte orders cover files without one.
ALL_ENCODINGS = (*UNICODE_ENCODINGS, "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be", "cp1252")

# Enough for the longest text that the parsers accept, in UTF-32 with a byte order mark.
_MAX_FILE_BYTES = 4 * (MAX_TEXT_LENGTH + 1)
# An .xlsx or .ods file is a zip archive, and an .xls file is an OLE container.
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# The default, 0.2, suits prose. Charts and index lists have more punctuation and symbols.
_MAX_NOISE_RATIO = 0.5


def read_text(path: str | os.PathLike[str], encodings: Sequence[str] = ALL_ENCODINGS) -> str:
    """Return a file's text. Raise `ParseError` if it is too large or in none of `encodings`."""
    with open(os.fspath(path), "rb") as file:
        data = file.read(_MAX_FILE_BYTES + 1)
    if len(data) > _MAX_FILE_BYTES:
        raise ParseError(f"the file is over the limit of {_MAX_FILE_BYTES // 10**6} MB")
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise ParseError("the file is a workbook or an archive; save it as CSV")
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=list(encodings), threshold=_MAX_NOISE_RATIO, preemptive_behaviour=False
    )
    if not matches:
        raise ParseError("the file is not text in a supported encoding; save it as UTF-8")
    # The library's own ranking prefers Windows-1252 for short UTF-8 text such as "stand ≥0".
    return str(min(matches, key=lambda match: match.encoding != "utf_8"))

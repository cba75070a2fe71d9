"""Make students' text safe to use as a file name or as a spreadsheet cell."""

import re
import sys

from cardkit._support.text import escape_control_characters

_MAX_FILE_NAME_BYTES = 200
_FORBIDDEN_IN_FILE_NAME = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f-\x9f]|[. ]$')
_WINDOWS_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)
_FORMULA_PREFIXES = ("=", "+", "-", "@")


def sanitize_file_name(name: str) -> str:
    """Return a single path component that names a regular file on every operating system."""
    encoding = sys.getfilesystemencoding()
    name = name.encode(encoding, "backslashreplace").decode(encoding, "replace")
    name = _FORBIDDEN_IN_FILE_NAME.sub("_", name)
    if len(name.encode()) > _MAX_FILE_NAME_BYTES:
        name = f"{name[:30]}_{name[-20:]}"
    return f"_{name}" if _WINDOWS_DEVICE_NAME.match(name) else name


def escape_csv_cell(text: str) -> str:
    """Escape `text` so that a spreadsheet does not evaluate it as a formula."""
    text = escape_control_characters(text)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_PREFIXES) else text

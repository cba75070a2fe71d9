"""Normalize the text of a cell: remove its markup, footnote marker and spreadsheet formatting."""

import re
import unicodedata

from cardkit._support.text import normalize_typography

# The pattern has one group, so `re.split` keeps the markers.
# Letters after c are not markers, because D(s) is a play.
FOOTNOTE_MARKER_PATTERN = r"""(?x:(
      \*{1,4} | [†‡§]{1,2} | [¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜ]
    | (?:\[\^?|\(|<sup>) [\dabc] (?:[\])]|</sup>)   # [1], [^1], (a), <sup>1</sup>
    | \^[\dabc]
))"""

# Longer text is prose, and Unicode normalization could take quadratic time on it.
_MAX_TERM_LENGTH = 100

_MARKER_ONLY = re.compile(FOOTNOTE_MARKER_PATTERN)
_TRAILING_OR_LEADING_MARKER = re.compile(f"{FOOTNOTE_MARKER_PATTERN}$|^[*†‡]+")
# The brackets in "pair (8)" are part of the label.
_LABEL_WITH_BRACKETED_CARD = re.compile(r"(?:hard|soft|pair) ?\(\w\)")
_HTML_STYLE_TAG = re.compile(r"</?(?:b|i|em|strong|code)>")
_HTML_LINE_BREAK = re.compile(r"<br ?/?>")
_MARKDOWN_BOLD = re.compile(r"\*\*([^*\s][^*]*)(?<! )\*\*")
_MARKDOWN_EMPHASIS = re.compile(r"^(\*|__?)(?P<text>[^*_]+)\1$")

_INTEGER_AS_FLOAT = re.compile(r"(?P<integer>[-+]?[0-9]+)\.0+")
_PAIR_AS_TIME = re.compile(r"0?(?P<card>[0-9]+):0?(?P=card)(?::00)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct")
_DATE_FORMATS = ("{day}-{month}", "{day:02}-{month}", "{day:02}. {month}", "{month}-{day:02}")
_PAIR_BY_DATE = frozendict(
    (date_format.format(day=day, month=month), f"{day},{day}")
    for day, month in enumerate(_MONTHS, start=1)
    for date_format in _DATE_FORMATS
)


def normalize_cell(raw_text: str) -> tuple[str, str]:
    """Return a cell's text in the form that the grammars expect, and its footnote marker or ""."""
    text = strip_markup(raw_text)
    if len(text) > _MAX_TERM_LENGTH:
        return text, ""
    text, marker = _split_footnote_marker(_MARKDOWN_EMPHASIS.sub(r"\g<text>", text))
    text = unicodedata.normalize("NFKC", text).lower().strip()
    return _remove_spreadsheet_format(text), marker


def strip_markup(text: str) -> str:
    """Return `text` in lower case, with single spaces and without HTML, bold or code markup."""
    text = _HTML_STYLE_TAG.sub("", text).replace("&nbsp;", " ")
    text = _HTML_LINE_BREAK.sub(" / ", text)
    text = " ".join(normalize_typography(text).lower().split())
    text = text.replace("`", "").replace("\\*", "*")
    return _MARKDOWN_BOLD.sub(r"\1", text).strip("'\" ")


def normalize_marker(marker: str) -> str:
    """Return a footnote marker's canonical form, so that `[1]` matches `¹`."""
    return re.sub(r"</?sup>|[\[\]()^]", "", unicodedata.normalize("NFKC", marker))


def _split_footnote_marker(text: str) -> tuple[str, str]:
    # A cell that is only a marker keeps its text, so that it does not count as empty.
    if _MARKER_ONLY.fullmatch(text):
        return text, normalize_marker(text)
    match = _TRAILING_OR_LEADING_MARKER.search(text)
    if not match or _LABEL_WITH_BRACKETED_CARD.fullmatch(text):
        return text, ""
    return text[: match.start()] + text[match.end() :], normalize_marker(match[0])


def _remove_spreadsheet_format(text: str) -> str:
    """Revert a spreadsheet's conversion of 5 to 5.0, 8:8 to 08:08, or 8-8 to 8-Aug."""
    if match := _INTEGER_AS_FLOAT.fullmatch(text):
        return match["integer"]
    if match := _PAIR_AS_TIME.fullmatch(text):
        return f"{match['card']},{match['card']}"
    return _PAIR_BY_DATE.get(text, text)

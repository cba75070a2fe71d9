"""Parse a section heading, such as `Soft totals`, or a file name that acts as one."""

import re
from typing import NamedTuple

from cardkit._charts.parsing.hand_grammar import HAND_TYPE_BY_WORD
from cardkit._charts.parsing.play_grammar import MAX_PHRASE_LENGTH

_HAND_TYPE_HEADING = re.compile(
    r"""
    \W*(?:(?:table\ )?\d\W+)?                   # markup and numbering, as in "## 2."
    (?:(?:player(?:'s)?|your)\ )?
    (?P<hand_type>hard|soft|pair|split)(?:s|ting)?
    (?:[ _](?:total|hand|pair|split|strategy|chart|table)(?:s|ting)?)*
    (?:\ \(.*\))?                               # a remark in parentheses
    \W*(?:(?:vs|dealer).*|against)?             # the title of the upcard columns
    """,
    re.VERBOSE,
)
_SURRENDER_HEADING = re.compile(
    r"""
    \W*(?:(?:table\ )?\d\W+)?                   # markup and numbering
    (?P<title>
        (?:(?:late|early|when|hands|to|should|i|you|hard|soft|pairs?)[ _/])*
        (?:surr(?:ender(?:s|ing)?)?|ls)
        (?:\W+
            (?:late|early|hard|soft|total|hand|pair|strategy|chart|table|option|decision|rule|play
              |if\ allowed)s?\b
        )*
    )
    \W*?(?:(?:[-:,(]|vs|dealer|[hs]17).*|against)?  # a subtitle
    """,
    re.VERBOSE,
)
# "Soft 17" names the dealer's rule, and not a hand type.
_HAND_TYPE_PATTERN = r"(hard|soft(?![\W_]?17)|pair|split)"
_HAND_TYPE_WORD_PATTERN = rf"(?<![a-z]){_HAND_TYPE_PATTERN}(?:s|ting)?(?![a-z])"
_CAMEL_CASE_BOUNDARY = re.compile("(?<=[a-z])(?=[A-Z])")
_RULE_IN_FILE_NAME = re.compile(r"no[\W_]?surrender|after[\W_]?split")


class Heading(NamedTuple):
    """What a heading states about the rows below it."""

    hand_type: str | None = None
    """The hand type of a label that is only a number, if the heading names one."""
    is_surrender: bool = False


def parse_heading(text: str) -> Heading | None:
    """Parse a heading such as `soft totals` or `late surrender`. Return None for other text."""
    if len(text) > MAX_PHRASE_LENGTH:
        return None
    if match := _SURRENDER_HEADING.fullmatch(text):
        hand_type = _find_unique_hand_type(_HAND_TYPE_PATTERN, match["title"])
        return Heading(hand_type, is_surrender=True)
    if match := _HAND_TYPE_HEADING.fullmatch(text):
        return Heading(HAND_TYPE_BY_WORD[match["hand_type"]])
    return None


def parse_type_cell(text: str) -> Heading | None:
    """Parse a cell of a hand type column, which is a heading or a letter such as `s`."""
    if text in HAND_TYPE_BY_WORD:
        return Heading(HAND_TYPE_BY_WORD[text])
    return parse_heading(text)


def parse_file_name(stem: str) -> Heading:
    """Return the heading that a file name such as `SoftTotals` or `h17_pairs` implies."""
    name = _RULE_IN_FILE_NAME.sub("", _CAMEL_CASE_BOUNDARY.sub(" ", stem).lower())
    # A whole word takes precedence over a substring, such as the "hard" in "richard".
    hand_type = _find_unique_hand_type(_HAND_TYPE_WORD_PATTERN, name)
    if hand_type is None:
        hand_type = _find_unique_hand_type(_HAND_TYPE_PATTERN, name)
    return Heading(hand_type, is_surrender="surr" in name)


def _find_unique_hand_type(pattern: str, text: str) -> str | None:
    hand_types = {HAND_TYPE_BY_WORD[word] for word in re.findall(pattern, text)}
    return hand_types.pop() if len(hand_types) == 1 else None

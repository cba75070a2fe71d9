"""Parse the count of an index play, such as `+3`, `at TC 0 or higher` or `below -1`."""

import re

from cardkit.counting._parsing.patterns import ABOVE_PATTERN, BELOW_PATTERN
from cardkit.counting._plays import Threshold
from cardkit.errors import InvalidValueError

# Optionally matches "tc" or "a true count of".
_COUNT_NAME_PATTERN = (
    r"(?:(?:a\ |the\ )?(?:tc|rc|index|(?:true\ |running\ )?count)(?:\ of|\ is|:)?\ ?)?"
)
_CONDITION = re.compile(
    rf"""
    [ :,=|]* (?:-\ (?=[-+][0-9]))?                      # punctuation
    (?:(?:at|if|when|from|@)\ ?)?
    {_COUNT_NAME_PATTERN}
    (?P<leading_comparison>                             # ">=", "less than", "at or above"
        (?:at\ or\ |at\ ?/\ ?)? (?:{BELOW_PATTERN}|{ABOVE_PATTERN}) (?:\ than)?
    )?
    \ ?{_COUNT_NAME_PATTERN}
    (?P<count>[-+]?[0-9]{{1,4}}) (?![.,]?[0-9])         # an integer, and not part of 0.5
    (?(leading_comparison)|                             # only if there was no comparison:
        (?P<trailing_comparison>                        # "+", "or less", "and up"
            \ ?\+(?![0-9]) | \ ?(?:or|and)\ (?:{BELOW_PATTERN}|{ABOVE_PATTERN}|up)
        )?
    )
    (?:\ ?\.)?
    """,
    re.VERBOSE,
)
_INCLUSIVE_COMPARISON = re.compile("[=≤≥+/]|or |and ")


def parse_threshold(*fragments: str) -> Threshold:
    """Parse the `fragments` of a play that contain its count, or raise `InvalidValueError`.

    They may state the count more than once, with or without a comparison.
    """
    if any(fragment.startswith("-") for fragment in fragments):
        raise InvalidValueError("the dash could be a minus sign or not; put a space before it")
    text = " ".join(fragments)
    conditions = list(_CONDITION.finditer(text))
    unparsed_text = _CONDITION.sub("", text).strip(" .")
    if not conditions or unparsed_text:
        raise InvalidValueError(
            "a play must end in an integer count, such as 3, -1 or <8; remove any remark that"
            " could change the play, or put it after a #"
        )

    counts: set[int] = set()
    stated_directions: set[bool] = set()
    for condition in conditions:
        if re.fullmatch("-0+", condition["count"]):
            raise InvalidValueError("-0 could mean 0 or -1; write one of them")
        count = int(condition["count"])
        if comparison := condition["leading_comparison"] or condition["trailing_comparison"]:
            threshold = _convert_comparison(comparison, count)
            count = threshold.at
            stated_directions.add(threshold.is_reversed)
        counts.add(count)
    if len(counts) > 1 or len(stated_directions) > 1:
        raise InvalidValueError("the play gives two counts that differ; keep the one for your game")
    return Threshold(counts.pop(), is_reversed=any(stated_directions))


def _convert_comparison(comparison: str, count: int) -> Threshold:
    """Express a comparison with `count` as `>= at` or, if it is reversed, as `< at`."""
    is_inclusive = _INCLUSIVE_COMPARISON.search(comparison) is not None
    if re.search(BELOW_PATTERN, comparison):
        return Threshold(count + 1 if is_inclusive else count, is_reversed=True)
    return Threshold(count if is_inclusive else count + 1, is_reversed=False)

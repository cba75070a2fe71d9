"""Regular expression fragments for the parts of an index play. They match lower-case text."""

import re

from cardkit._blackjack.actions import Action
from cardkit._charts.parsing.hand_grammar import CARD_PATTERN, VERSUS_PATTERN
from cardkit._charts.parsing.play_grammar import MOVE_BY_NAME, SPELLINGS_BY_MOVE

ACTION_BY_SPELLING = frozendict(
    (spelling, Action(name))
    for name, move in MOVE_BY_NAME.items()
    for spelling in SPELLINGS_BY_MOVE[move]
)
ACTION_PATTERN = "|".join(sorted(ACTION_BY_SPELLING, key=len, reverse=True))

# Matches "v10" or "against a ten".
VERSUS_UPCARD_PATTERN = rf"{VERSUS_PATTERN}(?P<upcard>{CARD_PATTERN})\b"
BELOW_PATTERN = "<=?|≤|below|under|less|lower"
ABOVE_PATTERN = ">=?|≥|above|over|more|higher|greater"
# Matches "insure", "take insurance vs an ace" or, in a table's action column, "yes".
INSURANCE_PATTERN = (
    r"(?:take |buy )?insur(?:e|ance)(?: (?:vs?\.?|against) (?:an )?(?:ace|a)\b)?|take|buy|yes"
)

# Matches a clause that names a second action: ", otherwise hit" or " (usually stand)".
ALTERNATIVE_CLAUSE = re.compile(
    rf"""
    [ ,;(]+
    (?: (?P<otherwise>otherwise|(?:or\ )?else)
      | usually | normally | instead\ of | basic(?:\ strategy)?(?:\ is|\ says)?
    )
    [ ,:]+
    (?P<action>(?-x:{ACTION_PATTERN}))(?:t?ing)?\.?
    (?:\)|$)
    """,
    re.VERBOSE,
)

"""Parse the text of a play, such as `Ds`, `always hit` or `play as hard 10`.

A *move* is one of H, S, D, P and R. A *code* is a complete chart entry, such as H or Ds.
A *play* is a code, or one of the incomplete values below.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

# The code for one of these plays depends on its table, its hand or another row.
YES = "Y"
NO = "N"
SPLIT_IF_DAS = "Y/N"
DOUBLE = "D"
SURRENDER = "R"

MOVE_BY_NAME = frozendict(hit="H", stand="S", double=DOUBLE, split="P", surrender=SURRENDER)
MOVE_NAME_PATTERN = "|".join(MOVE_BY_NAME)
SPELLINGS_BY_MOVE = frozendict(
    {
        "H": ("h", "hit"),
        "S": ("s", "st", "stand", "stay", "stick"),
        DOUBLE: ("d", "dd", "db", "dbl", "double", "double down"),
        "P": ("p", "sp", "spl", "split"),
        SURRENDER: ("r", "u", "sr", "su", "sur", "surr", "surrender"),
    }
)
PLAY_BY_SPELLING = frozendict(
    {
        **{
            first_move + separator + fallback_move: code
            for code in ("Dh", "Ds", "Rh", "Rs", "Rp", "Ph", "Pd", "Ps")
            for first_move in SPELLINGS_BY_MOVE[code[0]]
            for separator in ("", "/")
            for fallback_move in SPELLINGS_BY_MOVE[code[1].upper()]
        },
        **{word: move for move, words in SPELLINGS_BY_MOVE.items() for word in words},
        **dict.fromkeys(["y", "yes", "true", "✓", "✔", "✅"], YES),
        **dict.fromkeys(["n", "no", "false", "✗", "✘", "❌"], NO),
        **dict.fromkeys(["no split", "don't split", "do not split"], NO),
        **dict.fromkeys(["y/n", "yn"], SPLIT_IF_DAS),
    }
)

MAX_PHRASE_LENGTH = 80

# Matches "if allowed" or "only when surrender is offered".
IF_ALLOWED_PATTERN = (
    r"\b(?:only )?(?:if|when|where) (?:(?:it|surrender|doubling) )?(?:is )?"
    r"(?:allowed|permitted|possible|offered|available)\b"
)
# Matches "if das" or "only when doubling after splitting is allowed".
_IF_DAS_PATTERN = r"(?:only )?(?:if|when|with) (?:das|doubl\w+ after split\w*)(?: is)?(?: \w+ed)?"
_NEVER_SPLIT_PATTERN = r"(?:never|do not|don't) split"

_PUNCTUATION = re.compile(r"[,;.()\N{VARIATION SELECTOR-16}]")
_SPLIT_IF_DAS_PHRASE = re.compile(f"split {_IF_DAS_PATTERN}")
_IMPLIED_CONDITION = re.compile(f" {IF_ALLOWED_PATTERN}|(?<=^split) {_IF_DAS_PATTERN}")
_FALLBACK_SEPARATOR = re.compile(
    r" ?/ ?| (?:or else|or|else|otherwise|if not(?: allowed)?(?: then)?) "
)
_WHOLE_ROW_PHRASE = re.compile(
    r"""
      always\ (.+?)!?                           # always hit
    | (.+)\ always                              # hit always
    | (.+)\ (?:vs\.?|against)\ (?:all|any\w*)   # hit against anything
    """,
    re.VERBOSE,
)
_ROW_REFERENCE = re.compile(
    rf"(?:(?-x:{_NEVER_SPLIT_PATTERN})\W+)?"
    r"""
    \(?
    (?: (?:(?:play|treat|count)(?:s|ed)?\ (?:it\ )?)?
        (?:the\ )?(?:same\ )?(?:as|like)        # play as, same as
      | see | use | = | → | [-=]>
      | (?=hard\ \d)                            # "hard 10" needs no verb
    )
    \ ?(?:an?\ (?=\w\w))?(?:total\ of\ )?
    (?P<label>.{1,20}?)
    (?:\ row)?[.)]*
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=4096)
def parse_play(text: str) -> str | None:
    """Return the play that `text` spells, or None.

    >>> parse_play("double if allowed, otherwise stand"), parse_play("sur")
    ('Ds', 'R')
    """
    if text in PLAY_BY_SPELLING:
        return PLAY_BY_SPELLING[text]
    if len(text) > MAX_PHRASE_LENGTH:
        return None
    phrase = " ".join(_PUNCTUATION.sub(" ", text).split())
    if _SPLIT_IF_DAS_PHRASE.fullmatch(phrase):
        return SPLIT_IF_DAS
    phrase = _IMPLIED_CONDITION.sub("", phrase)
    return PLAY_BY_SPELLING.get(_FALLBACK_SEPARATOR.sub("/", phrase))


def has_repeated_plays(texts: Iterable[str]) -> bool:
    """Return whether a play repeats in adjacent `texts` at least twice.

    This distinguishes a chart row from a legend, which lists each play only once.
    """
    repeat_count = sum(
        left == right and parse_play(left) is not None for left, right in pairwise(texts) if left
    )
    return repeat_count >= 2


def extract_whole_row_play(text: str) -> str | None:
    """Return the play's spelling in a phrase that covers every upcard, such as `always hit`."""
    if re.fullmatch(rf"{_NEVER_SPLIT_PATTERN}\W*", text):
        return "no"
    match = _WHOLE_ROW_PHRASE.fullmatch(text)
    if not match:
        return None
    spelling = match[1] or match[2] or match[3]
    return spelling if parse_play(spelling) else None


def extract_referenced_label(text: str) -> str | None:
    """Return the row label in a phrase such as `play as hard 10`, or None."""
    match = _ROW_REFERENCE.fullmatch(text)
    return match["label"] if match else None

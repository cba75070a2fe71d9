"""Parse a row label, such as `A7` or `13-16`, and a dealer's upcard.

The parameter `default_type` is the hand type of a label that is only a number.
"""

import re
from functools import lru_cache
from itertools import batched, pairwise

from cardkit._charts import grid
from cardkit._charts.grid import HARD, PAIR, SOFT, Row
from cardkit._charts.parsing.play_grammar import extract_referenced_label, extract_whole_row_play
from cardkit._core.scoring import ACE_POINTS, MAX_SCORE, TEN_POINTS

type Hands = tuple[Row, ...]

HAND_TYPE_BY_WORD = frozendict(hard=HARD, soft=SOFT, pair=PAIR, split=PAIR, h=HARD, s=SOFT, p=PAIR)
POINTS_BY_CARD = grid.POINTS_BY_SPELLING | {"11": ACE_POINTS}
CARD_PATTERN = "|".join(sorted(POINTS_BY_CARD, key=len, reverse=True))
# Matches the words between a hand and an upcard: "v", "against a" or "when the dealer shows".
VERSUS_PATTERN = (
    r"(?:versus|against|vs?\.?|(?:when|if) (?:the )?dealer (?:shows|has|is showing))"
    r" ?(?:(?:the |an? )?dealer(?:'?s)? |the )?(?:an? )?"
)
# These labels also name table rules: `Soft 17,Hit` may describe the dealer.
RULE_NAME_LABELS = ("soft 17", "h17", "s17", "blackjack", "bj")

_MAX_LABEL_LENGTH = 40
_MIN_TOTAL_BY_TYPE = frozendict({HARD: 2, SOFT: 12})

_UPCARD_DECORATION = re.compile(
    r"""
      ^(?:dealer|up|vs?\.?)[ _]?                # a prefix, as in "vs 7"
    | (?<!\ )\ ?\([\djqkt/,\ ]{1,14}\)$         # a suffix, as in "10 (j/q/k)"
    """,
    re.VERBOSE,
)
_TWO_CARDS = re.compile(rf"({CARD_PATTERN})'? ?[-,/:;+&_]? ?'?({CARD_PATTERN})")
_PLURAL_CARD = re.compile(rf"({CARD_PATTERN})(?:'|e)?s")
_TYPE_PREFIX = re.compile(
    r"""
    (?P<hand_type>
        hard | soft | pair | p
      | split(?!\ )                             # "split_8" is a label, but "split 8" is advice
      | [hs](?![a-z]{2})                        # "s18", but not "sixes"
    )
    (?:(?<=pair)s?(?:\ of)?)?                   # "pairs", "pair of"
    [ _:-]*
    (?P<label>.*)
    """,
    re.VERBOSE,
)
_TYPE_SUFFIX = re.compile(r"(?P<label>.+?)[ _,-]+(?P<hand_type>hard|soft|pair)")
_LOWER_BOUND = re.compile(
    r"""
      (?:>=?|≥|over\ |above\ )(.+)
    | (.+?)\ ?(?:\+|(?:or|and|&)\ (?:more|higher|over|up|above|greater))
    """,
    re.VERBOSE,
)
_UPPER_BOUND = re.compile(
    r"""
      (?:<=?|≤|under\ |below\ |up\ to\ )(.+)
    | (.+?)\ ?(?:-|(?:or|and|&)\ (?:less|lower|under|below|fewer))
    """,
    re.VERBOSE,
)
_EXCLUSIVE_BOUND = re.compile("[<>][^=]|over|above|under|below")
_RANGE_SEPARATOR = re.compile(r" ?(?:-|to|through|\.\.) ?")
_BRACKETED_LABEL = re.compile(r"(?P<outside>[^(\[]*)[(\[](?P<inside>[^(\[]+)[)\]]")
_EXCLUSION = re.compile(r"(?:but )?(?:not?n?|except|excl\w*)\W+(?:an? )?(?P<excluded>.+)")
# Matches "pairs", "8,8" or "8s".
_PAIR_MENTION = re.compile(r"pairs?\b|(\w+)\W?(?:\1|s)$")
_CONJUNCTION_PATTERN = r",? (?:or|and) |&"
# In order of precedence: "a,2 / a,3" is split at the slash, and not at the commas.
_LIST_SEPARATORS = tuple(
    re.compile(f"{_CONJUNCTION_PATTERN}|{separator}")
    for separator in ("[/;]", ", ", "[,;]", r" (?!as |[(\[])")
)


def parse_upcard(text: str) -> int | None:
    """Return the points of an upcard such as `a`, `vs 7` or `10/j/q/k`, or None."""
    words = re.split(r"[-/, ]+", _UPCARD_DECORATION.sub("", text))
    distinct_points = {POINTS_BY_CARD.get(word) for word in words}
    return distinct_points.pop() if len(distinct_points) == 1 else None


def is_hand_label(text: str) -> bool:
    """Return whether `text` is a valid row label in some section."""
    return bool(parse_hands(text, HARD) or parse_hands(text, PAIR))


@lru_cache(maxsize=4096)
def parse_hands(text: str, default_type: str) -> Hands:
    """Return the hands that a label covers, or an empty tuple if `text` is not a label.

    >>> [str(hand) for hand in parse_hands("a2-a3", HARD)]
    ['soft 13', 'soft 14']
    """
    if len(text) > _MAX_LABEL_LENGTH:
        return ()
    return _parse_hand_or_range(text, default_type) or _parse_hand_list(text, default_type)


@lru_cache(maxsize=4096)
def _parse_hand_or_range(text: str, default_type: str) -> Hands:
    if match := _BRACKETED_LABEL.fullmatch(text):
        outside, inside = match["outside"].strip(), match["inside"].strip(" '")
        return _parse_bracketed_label(outside, inside, default_type)
    hand_type, label = _split_hand_type(text, default_type)
    if hand := _parse_single_hand(label, hand_type):
        return (hand,)
    bounds = _parse_open_range(label, hand_type) or _parse_closed_range(label, hand_type)
    if not bounds:
        return ()
    lowest, highest = bounds
    if lowest.hand_type != highest.hand_type:
        return ()
    # Soft 12 is optional, so a range includes it only by starting there.
    candidates = grid.ALL_ROWS if lowest in grid.ALL_ROWS else grid.ROWS
    return tuple(hand for hand in candidates if lowest <= hand <= highest)


def _split_hand_type(text: str, default_type: str) -> tuple[str, str]:
    """Return the hand type and the rest of a label such as `soft 18` or `18 soft`."""
    if match := _TYPE_PREFIX.fullmatch(text) or _TYPE_SUFFIX.fullmatch(text):
        return HAND_TYPE_BY_WORD[match["hand_type"]], match["label"]
    return default_type, text


def _parse_single_hand(text: str, hand_type: str) -> Row | None:
    if hand_type == PAIR and text in POINTS_BY_CARD:
        return Row(PAIR, POINTS_BY_CARD[text])
    if re.fullmatch("[0-9]{1,2}", text) and (total := int(text)) <= MAX_SCORE:
        is_valid_total = hand_type != PAIR and total >= _MIN_TOTAL_BY_TYPE[hand_type]
        return Row(hand_type, total) if is_valid_total else None
    if match := _PLURAL_CARD.fullmatch(text):
        return Row(PAIR, POINTS_BY_CARD[match[1]])
    if text in ("bj", "blackjack"):
        return Row(SOFT, MAX_SCORE)
    return _parse_two_cards(text.strip("()[]"))


def _parse_two_cards(text: str) -> Row | None:
    """Parse a pair such as `8,8`, or a soft hand such as `a7`."""
    match = _TWO_CARDS.fullmatch(text)
    if not match:
        return None
    low_points, high_points = sorted(POINTS_BY_CARD[card] for card in match.groups())
    if low_points == high_points:
        return Row(PAIR, low_points)
    # An ace must be written as a letter here, because 11-12 and 1-8 are ranges.
    has_ace = any(card in ("a", "ace") for card in match.groups())
    return Row(SOFT, grid.SOFT_ACE_POINTS + high_points) if has_ace else None


def _parse_open_range(text: str, hand_type: str) -> tuple[Row, Row] | None:
    """Return the inclusive bounds of a range such as `17+` or `under 9`."""
    offset = 1 if _EXCLUSIVE_BOUND.match(text) else 0
    if bound := _parse_bound(_LOWER_BOUND, text, hand_type):
        return Row(bound.hand_type, bound.number + offset), Row(bound.hand_type, MAX_SCORE)
    if bound := _parse_bound(_UPPER_BOUND, text, hand_type):
        return Row(bound.hand_type, 2), Row(bound.hand_type, bound.number - offset)
    return None


def _parse_bound(pattern: re.Pattern[str], text: str, default_type: str) -> Row | None:
    match = pattern.fullmatch(text)
    if not match:
        return None
    hand_type, label = _split_hand_type((match[1] or match[2]).strip(), default_type)
    return _parse_single_hand(label, hand_type)


def _parse_closed_range(text: str, hand_type: str) -> tuple[Row, Row] | None:
    """Return the inclusive bounds of a range such as `13-16` or `a-2 to a-5`."""
    for separator in _RANGE_SEPARATOR.finditer(text):
        first = _parse_single_hand(text[: separator.start()], hand_type)
        if not first:
            continue
        last_type, last_label = _split_hand_type(text[separator.end() :], hand_type)
        if last := _parse_single_hand(_expand_implied_ace(last_label, text), last_type):
            # 16-13 is a descending range, but 10-2 could be two cards.
            is_descending = last < first and first.number > grid.SOFT_ACE_POINTS
            return (last, first) if is_descending else (first, last)
    return None


def _expand_implied_ace(item: str, label: str) -> str:
    """Restore the ace in an `item` of a `label` that writes it only once, as `a2-3` does."""
    return f"a{item}" if label.startswith("a") and item in POINTS_BY_CARD else item


def _parse_bracketed_label(outside: str, inside: str, default_type: str) -> Hands:
    """Parse a label whose brackets repeat or complete it. Brackets that narrow it are invalid."""
    hands = parse_hands(outside, default_type)
    # A pair has its own row, so "16 (not 8,8)" covers all of hard 16.
    exclusion = _EXCLUSION.fullmatch(inside)
    if exclusion and _PAIR_MENTION.match(exclusion["excluded"]):
        return hands
    if _is_restatement(inside, hands):
        return hands
    inside_hands = parse_hands(inside, default_type)
    if _is_restatement(outside, inside_hands):
        return inside_hands
    if _is_remark_on_pair(inside, hands):
        return hands
    # The brackets may complete the label, as in "18 (or more)".
    return _parse_hand_or_range(f"{outside} {inside}".strip(), default_type)


def _is_restatement(text: str, hands: Hands) -> bool:
    """Return whether `text` names `hands` or their totals, as `16` does for a pair of eights."""
    if not hands:
        return False
    totals = tuple(map(grid.to_total_row, hands))
    return parse_hands(text, totals[0].hand_type) in (hands, totals)


def _is_remark_on_pair(text: str, hands: Hands) -> bool:
    """Return whether `hands` are pairs, and `text` gives only their play, card or total."""
    if not hands or hands[0].hand_type != PAIR:
        return False
    is_advice = bool(extract_whole_row_play(text) or extract_referenced_label(text))
    is_card = parse_upcard(text) == hands[0].number
    is_aces = hands == (Row(PAIR, ACE_POINTS),)
    return is_advice or is_card or (is_aces and bool(re.fullmatch(r"2(?:\W+| or )12", text)))


def _parse_hand_list(text: str, default_type: str) -> Hands:
    """Parse several hands, such as `a,2 / a,3` or `13, 14`."""
    hand_type, label = _split_hand_type(text, default_type)
    for items in _list_candidate_splits(label):
        hands_by_item = [
            _parse_hand_or_range(_expand_implied_ace(item.strip(), label), hand_type)
            for item in items
        ]
        hands = tuple(hand for item_hands in hands_by_item for hand in item_hands)
        if all(hands_by_item) and not _can_be_single_hand(label, hands):
            return hands
    return ()


def _list_candidate_splits(label: str) -> list[list[str]]:
    """Return each way to split `label` into two or more items, in order of precedence."""
    splits = [separator.split(label) for separator in _LIST_SEPARATORS]
    cards = re.split("[-, ]+", label)
    if len(cards) % 2 == 0:
        splits.append([",".join(two_cards) for two_cards in batched(cards, 2, strict=True)])
    return [items for items in splits if len(items) > 1]


def _can_be_single_hand(label: str, hands: Hands) -> bool:
    """Return whether a list could also describe one hand, as `10,6`, `5/6` and `a7 / 18` could."""
    mixes_hard_and_soft = {hand.hand_type for hand in hands} >= {HARD, SOFT}
    has_duplicates = len(set(hands)) < len(hands)
    hard_totals = [hand.number for hand in hands if hand.hand_type == HARD]
    has_gap = any(following != total + 1 for total, following in pairwise(hard_totals))
    if mixes_hard_and_soft or has_duplicates or has_gap:
        return True
    can_be_two_cards = len(hard_totals) == 2 and max(hard_totals) <= TEN_POINTS
    return can_be_two_cards and not re.search(_CONJUNCTION_PATTERN, label)

"""Check that the advice in a file's notes, such as `Surrender 16 vs 10`, agrees with its chart."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from cardkit._charts import grid
from cardkit._charts.parsing.hand_grammar import (
    RULE_NAME_LABELS,
    VERSUS_PATTERN,
    Hands,
    parse_hands,
    parse_upcard,
)
from cardkit._charts.parsing.legend import split_terms
from cardkit._charts.parsing.play_grammar import (
    IF_ALLOWED_PATTERN,
    MOVE_BY_NAME,
    MOVE_NAME_PATTERN,
    SURRENDER,
    parse_play,
)
from cardkit._charts.parsing.sections import Note

_MAX_WORDS_PER_LABEL = 4

# The codes can express these conditions, so advice that has one applies to this chart.
_EXPRESSIBLE_CONDITION = re.compile(
    r"""(?x:
        \b(?:if|when|where|with)[ ]
        (?:(?:[a-z]+[ ]){0,2}(?:offers?|allows?|has|have|can|may)[ ])?  # "the casino offers"
        (?:late[ ])?
        (?:(?P<move>surrender)|ls|das|doubl\w+[ ]after[ ]split\w*)\b
        (?![ ](?:is[ ]?)?(?:no|n't|un|dis))                             # but not "is not allowed"
    )"""
    f"|{IF_ALLOWED_PATTERN}"
)
# Advice with any other condition applies to other rules, or to a particular count.
_OTHER_CONDITION = re.compile(r"\b(?:if|when|unless|with|at|count|tc|index|[hs]17)\b")
_NEGATION = re.compile(r"\b(?:never|don't|do not)\b")
# The period in "vs. 10" does not end a sentence.
_SENTENCE_END = re.compile(r"[.;] (?![\dat]\b|10)")
_MOVE_NAME = re.compile(rf"\b({MOVE_NAME_PATTERN})\b")

_RANK_PATTERN = "10|[2-9atjqk]|ten|ace"
_UPCARD_PATTERN = rf"(?:{_RANK_PATTERN})(?:'?s)?\b"
# Matches "9, 10 or an ace". A card that is followed by "vs" is the next hand, and ends the list.
_UPCARD_LIST_PATTERN = rf"""(?x:
    {_UPCARD_PATTERN}
    (?: (?:[-,/ ]{{1,2}} | ,?[ ](?:or|and)[ ](?:an?[ ](?=\w))?)
        {_UPCARD_PATTERN} (?!\S*[ ]vs[ ])
    ){{0,9}}
)"""
# Matches the end of an index play, such as ": stand +4".
_INDEX_PATTERN = rf"[: ]+(?:(?:{MOVE_NAME_PATTERN}) )?(?:below |[-+<>≥≤=]*)\d+\b(?!\S* vs )"
_VERSUS_BEFORE_UPCARD = re.compile(
    rf",? ?(?:\b|(?<=\d)|(?<=[as])){VERSUS_PATTERN}(?={_UPCARD_PATTERN})"
)
_UPCARDS_FIRST = re.compile(rf"^ vs (?P<upcards>{_UPCARD_LIST_PATTERN})[,:]? (?P<advice>.+?)\.?$")
_VERSUS_UPCARDS = re.compile(rf" vs (?P<upcards>(?>{_UPCARD_LIST_PATTERN}))(?!{_INDEX_PATTERN})")


class _Advice(NamedTuple):
    """A move that a note recommends for some hands against some upcards."""

    hands: Hands
    upcards: Sequence[int]
    move: str


def check_advice(notes: Iterable[Note], codes: grid.Cells) -> None:
    """Raise `ParseError` if a note recommends a move that is not part of the chart's code."""
    for note in notes:
        text = note.cell.text
        default_move = SURRENDER if note.in_surrender_table else None
        all_advice = [
            *_iter_terse_advice(text, default_move),
            *_iter_sentence_advice(text, default_move),
        ]
        for advice in all_advice:
            for hand, upcard in product(advice.hands, advice.upcards):
                code = codes.get((hand, upcard), "H")
                if advice.move not in code.upper():
                    raise note.cell.make_error(
                        f"this note gives a play for {grid.format_cell_name(hand, upcard)}, where"
                        f" the chart has {code}; put the play in the chart, or remove the note"
                    )


def _iter_terse_advice(text: str, default_move: str | None) -> Iterator[_Advice]:
    """Yield the advice in `always split aces`, or in a label followed by only plays and upcards."""
    terms = split_terms(text)
    if len(terms) > 2 and terms[0] == "always" and terms[1] in MOVE_BY_NAME:
        label = " ".join(terms[2:]).removeprefix("on ").strip(".")
        yield _Advice(parse_hands(label, grid.HARD), grid.UPCARDS, MOVE_BY_NAME[terms[1]])

    # The longest valid label wins.
    for word_count in range(min(len(terms) - 1, _MAX_WORDS_PER_LABEL), 0, -1):
        label = " ".join(terms[:word_count]).rstrip(":")
        hands = parse_hands(label, grid.HARD)
        if not hands or label in RULE_NAME_LABELS:
            continue
        remaining_terms = terms[word_count:]
        upcards = [upcard for term in remaining_terms if (upcard := parse_upcard(term))]
        moves = [play[0] for term in remaining_terms if (play := parse_play(term))]
        if len(upcards) + len(moves) != len(remaining_terms):
            continue
        if not moves and default_move:
            moves = [default_move]
        for move in dict.fromkeys(moves):
            yield _Advice(hands, list(dict.fromkeys(upcards)) or grid.UPCARDS, move)
        return


def _iter_sentence_advice(text: str, default_move: str | None) -> Iterator[_Advice]:
    """Yield the advice in sentences such as `surrender 16 vs 9, 10, a`."""
    text = _EXPRESSIBLE_CONDITION.sub(r"\g<move>", text)
    text = _VERSUS_BEFORE_UPCARD.sub(" vs ", text)
    if _OTHER_CONDITION.search(text):
        return
    for sentence in _SENTENCE_END.split(text):
        if not _NEGATION.search(sentence):
            # Reorder "against a ten, surrender 16".
            reordered = _UPCARDS_FIRST.sub(r"\g<advice> vs \g<upcards>", sentence)
            yield from _iter_clause_advice(reordered, default_move)


def _iter_clause_advice(sentence: str, default_move: str | None) -> Iterator[_Advice]:
    """Yield advice for each `vs`, with the last move before it, or else the sentence's first."""
    first_move_name = _MOVE_NAME.search(sentence)
    move = MOVE_BY_NAME[first_move_name[0]] if first_move_name else default_move
    clause_start = 0
    for match in _VERSUS_UPCARDS.finditer(sentence):
        subject = sentence[clause_start : match.start()]
        clause_start = match.end()
        if move_names := _MOVE_NAME.findall(subject):
            move = MOVE_BY_NAME[move_names[-1]]
        if move:
            yield _Advice(_parse_trailing_hands(subject), _parse_upcards(match["upcards"]), move)


def _parse_upcards(text: str) -> list[int]:
    # The article in "or a ten" is not an ace.
    without_articles = re.sub(r" an? (?=\w)", " ", text)
    ranks = re.findall(rf"\b({_RANK_PATTERN})(?:'?s)?\b", without_articles)
    return [grid.POINTS_BY_SPELLING[rank] for rank in ranks]


def _parse_trailing_hands(text: str) -> Hands:
    """Parse the longest label at the end of `text`, ignoring a final remark in parentheses."""
    words = re.sub(r" \([^()]{1,30}\)$", "", text).split()
    for word_count in range(_MAX_WORDS_PER_LABEL, 0, -1):
        if hands := parse_hands(" ".join(words[-word_count:]), grid.HARD):
            return hands
    return ()

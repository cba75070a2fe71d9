"""Parse card notation into card codes such as `"As"`, or raise with the location and the cause."""

import re
from collections.abc import Iterator

from cardkit._core.card_tokenizer import Separator, Token, TokenType, tokenize_cards
from cardkit._core.formats import BLACK_JOKER, CARD_FORMATS, RED_JOKER
from cardkit._spellings import (
    IGNORED_CODE_POINTS,
    RANK_SPELLINGS,
    SUIT_SPELLINGS,
    format_non_ascii_hint,
    parse_joker,
)
from cardkit._support.validation import check_text, quote_text
from cardkit.errors import ParseError
from cardkit.ranks import Rank
from cardkit.suits import Suit

_CODE_BY_RANK_AND_SUIT: frozendict[tuple[str, str], str] = frozendict(
    {(rank, suit): CARD_FORMATS["code"](rank, suit) for rank in Rank for suit in Suit}
)
_CODE_BY_GLYPH = frozendict(
    {
        CARD_FORMATS["glyph"](rank, suit): _CODE_BY_RANK_AND_SUIT[rank, suit]
        for rank in Rank
        for suit in Suit
    }
)
_CODE_BY_JOKER_COLOR = frozendict(Red=RED_JOKER["code"], Black=BLACK_JOKER["code"])

# The error cause for each type of token that cannot start a card.
_CAUSE_BY_TOKEN_TYPE = frozendict(
    {
        TokenType.FACE_DOWN: "the card is face down",
        TokenType.KNIGHT: "the knight is not in the standard pack",
        TokenType.OF: "'of' must be between a rank and a suit",
        TokenType.RANGE: "ranges are not supported; list each card",
        TokenType.UNKNOWN: "no such rank or suit",
    }
)

# This pattern only selects the error message for text that has already failed to parse.
_BRIDGE_HANDS = r"""(?isx)
    (?= .*? (?:10|[2-9TJQKAX]) \ ? [2-9TJQKAX1] )  # Two ranks are adjacent somewhere.
    [\s\[("']*+
    (?:
        (?:                                     # SK9.HQ72.DJ85.CA43, or ♠ K 9  ♥ Q 7 2
            [SHDC♠♥♦♣♤♡♢♧] :? \ *+              # a suit,
            (?: (?: (?:10|[2-9TJQKAX]) \ *+ )++ # then its ranks
              | [-\u2013\u2014] | (?=\.)        # or a void
            )
            [\s.,;]*+
        ){2,}+
      | (?:[NESW]:)? (?=\S{8})                  # Portable Bridge Notation: N:K9.Q72.J85.AT432
        (?: [2-9TJQKA]*+ (?: \. [2-9TJQKA]*+ ){3} \s*+ )++
    )
    [\s\])"']*+
"""


def parse_codes(text: str, jokers: bool = False) -> list[str]:
    """Return the code of each card in `text`. A joker is an error unless `jokers` is true."""
    check_text("text", text)
    try:
        return list(_CardParser(text, allow_jokers=jokers).parse_cards())
    except ParseError:
        if re.fullmatch(_BRIDGE_HANDS, text.translate(IGNORED_CODE_POINTS)):
            raise ParseError(
                f"cannot read {quote_text(text)}: bridge notation is not supported; "
                "write the suit of every card, as in 'SK S9 HQ'"
            ) from None
        raise


def parse_code(text: str) -> str:
    """Return the code of the card in `text`, which must contain exactly one."""
    codes = parse_codes(text)
    if not codes:
        raise ParseError(f"expected one card, but {quote_text(text)} is empty")
    if len(codes) > 1:
        raise ParseError(
            f"expected one card, but {quote_text(text)} contains {len(codes)} cards; "
            "use parse_cards()"
        )
    return codes[0]


class _CardParser:
    """Pairs each rank token with a suit token, using one token of lookahead."""

    def __init__(self, text: str, *, allow_jokers: bool) -> None:
        self._allow_jokers = allow_jokers
        self._original_text = text
        self._text = text.translate(IGNORED_CODE_POINTS)
        self._tokens = tokenize_cards(self._text)
        self._next_token = next(self._tokens)

    def parse_cards(self) -> Iterator[str]:
        while self._next_token.type is not TokenType.END:
            token = self._consume_token()
            if token.type is TokenType.RANK and self._next_token.type is TokenType.OF:
                yield self._parse_long_form(token)
            elif token.type in (TokenType.RANK, TokenType.SUIT):
                yield self._parse_short_form(token)
            elif token.type is TokenType.GLYPH:
                yield _CODE_BY_GLYPH[token.text]
            elif token.type is TokenType.JOKER:
                yield self._parse_joker(token)
            else:
                raise self._make_error(token, _CAUSE_BY_TOKEN_TYPE[token.type])

    def _consume_token(self) -> Token:
        """Return the next token and advance. At the end, keep returning the `END` token."""
        token = self._next_token
        self._next_token = next(self._tokens, token)
        return token

    def _parse_joker(self, token: Token) -> str:
        if not self._allow_jokers:
            cause = "a joker is not a Card; use parse_cards(text, jokers=True)"
            raise self._make_error(token, cause)
        try:
            return _CODE_BY_JOKER_COLOR[parse_joker(token.text)]
        except ParseError:
            cause = "the joker has no color; use Red Joker, Black Joker, RJ or BJ"
            raise self._make_error(token, cause) from None

    def _parse_long_form(self, rank: Token) -> str:
        """Parse the rest of a card such as `Ace of Spades`."""
        self._consume_token()  # the word "of"
        suit = self._consume_token()
        # In "Ace of Stars", the suit token "s" is only the prefix of another word.
        is_word_prefix = self._next_token.separator is Separator.NONE and (
            self._next_token.type is TokenType.UNKNOWN or suit.text in ("s", "h", "c", "d")
        )
        if suit.type is not TokenType.SUIT or is_word_prefix:
            raise self._make_error(rank, "no such suit", last_token=suit)
        return self._get_code(rank, suit)

    def _parse_short_form(self, first: Token) -> str:
        """Parse the rest of a card such as `As` or `♠ A`, whose `first` token is a rank or suit."""
        is_rank_first = first.type is TokenType.RANK
        expected_type = TokenType.SUIT if is_rank_first else TokenType.RANK
        expected_name = "suit" if is_rank_first else "rank"
        second = self._consume_token()
        following = self._next_token

        if second.type is TokenType.UNKNOWN and second.separator is Separator.NONE:
            raise self._make_error(first, f"no such {expected_name}")
        if is_rank_first:
            self._check_rank(first)
        if second.type is TokenType.UNKNOWN and second.separator is not Separator.LIST:
            raise self._make_error(first, f"no {expected_name}", last_token=second)

        # The "s" of "aces" is a plural ending.
        is_plural = (
            len(first.text) > 2 and second.text == "s" and second.separator is Separator.NONE
        )
        # In "A, ♠" and "A ♠K", the suit does not belong to the ace: a rank and its suit must be at
        # least as close to each other as to the tokens on either side.
        is_separated = (
            second.separator is Separator.LIST
            or second.separator > first.separator
            or second.separator > following.separator
        )
        if second.type is not expected_type or is_plural or is_separated:
            raise self._make_error(first, f"no {expected_name}")
        # In "♠AK♥", no separator shows where the first card ends.
        if following.type is expected_type and following.separator is second.separator:
            cause = "ambiguous; put commas between the cards"
            raise self._make_error(first, cause, last_token=following)
        return self._get_code(first, second) if is_rank_first else self._get_code(second, first)

    def _check_rank(self, rank: Token) -> None:
        """Raise if `rank` is a number that is not a rank: any run of digits is a rank token."""
        if rank.text not in RANK_SPELLINGS:
            raise self._make_error(rank, "no such rank")

    def _get_code(self, rank: Token, suit: Token) -> str:
        self._check_rank(rank)
        return _CODE_BY_RANK_AND_SUIT[RANK_SPELLINGS[rank.text], SUIT_SPELLINGS[suit.text]]

    def _make_error(self, token: Token, cause: str, last_token: Token | None = None) -> ParseError:
        """Return an error that quotes from `token` to the end of the word of `last_token`."""
        start = self._find_word_start(token)
        end = (last_token or token).end
        rest_of_word = re.split(r"[\s,;\])}\"']", self._text[end:], maxsplit=1)[0]
        excerpt = self._text[start:end] + rest_of_word
        return ParseError(
            f"cannot read {quote_text(excerpt)} at {self._format_location(start)}: "
            f"{cause}{format_non_ascii_hint(excerpt)}"
        )

    def _find_word_start(self, token: Token) -> int:
        """Return the start index of `token`, or of a short word that contains it.

        "Hand" fails at "n", since "Ha" is a card, but the error should quote the whole word.
        """
        preceding_text = self._text[max(token.start - 5, 0) : token.start]
        word_prefix = re.search(r"\b[A-Za-z]{1,4}\Z", preceding_text)
        if word_prefix and token.text.isalpha():
            return token.start - len(word_prefix[0])
        return token.start

    def _format_location(self, index: int) -> str:
        """Convert an `index` in the tokenized text to a line and character of the original text."""
        original_indices = [
            original_index
            for original_index, character in enumerate(self._original_text)
            if ord(character) not in IGNORED_CODE_POINTS
        ]
        lines = self._original_text[: original_indices[index] + 1].splitlines()
        location = f"character {len(lines[-1])}"
        return location if len(lines) == 1 else f"line {len(lines)}, {location}"

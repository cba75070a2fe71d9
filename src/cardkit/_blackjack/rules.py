"""The `Rules` class. Each rule is declared once, with its allowed values and their shorthand."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, Self, override

from cardkit._pickle_migration import PickleMigrationMixin
from cardkit._support.validation import (
    check_int,
    check_text,
    format_int,
    make_type_error,
    quote_text,
    unwrap_numpy_scalar,
)
from cardkit.errors import InvalidValueError, ParseError

MAX_DECKS = 8
MAX_HANDS = 4
MAX_PLAYERS = 7
# On a bet of this many units, every payout is an integer.
PAYOUT_SCALE = 10**4

# A payout such as "3:2" or "1.5:1". JSON Schema uses this pattern too, so it cannot be verbose.
_RATIO_PATTERN = r"([0-9]{1,6}(?:\.[0-9]{1,4})?):([1-9][0-9]{0,5})"
# Penetration as the decks dealt out of the decks in the shoe, such as "4.5/6".
_DECKS_DEALT_PATTERN = r"([0-9]{1,9}(?:\.[0-9]{1,3})?)/([1-9])"


class Rule(ABC):
    """Validates, parses and formats the values of one field of `Rules`."""

    values: Sequence[Any]
    """Every allowed value, simplest first, or a varied sample if there are too many to list."""

    json_schema: dict[str, Any]
    """The JSON Schema keywords that constrain the field, other than its type."""

    @abstractmethod
    def validate_value(self, name: str, value: Any) -> object:
        """Return `value` as a built-in type, or raise an error that names the field `name`."""

    @abstractmethod
    def parse_token(self, token: str) -> object:
        """Return the unvalidated value of a shorthand `token`, or None if it does not match."""

    @abstractmethod
    def format_token(self, value: Any) -> str:
        """Return the shorthand token for `value`, or "" if the shorthand omits that value."""

    def get_example_tokens(self, default: object) -> list[str]:
        """Return tokens that illustrate this rule's shorthand in an error message."""
        return [self.format_token(default)]


def declare_rule[T](default: T, rule: Rule) -> T:
    """Return a dataclass field for `Rules`, with `rule` in its metadata."""
    return field(default=default, metadata={"rule": rule})


class Choice(Rule):
    """A fixed set of values, each with its own token."""

    def __init__(self, tokens_by_value: Mapping[Any, str]) -> None:
        self.values = list(tokens_by_value)
        self.json_schema = {"enum": self.values}
        self._tokens_by_value = tokens_by_value

    @override
    def validate_value(self, name: str, value: Any) -> object:
        candidates = [choice for choice in self.values if _has_same_type(value, choice)]
        expected = " or ".join(map(repr, self.values))
        if not candidates:
            raise make_type_error(name, expected, value)
        if value not in candidates:
            actual = quote_text(value) if isinstance(value, str) else format_int(value)
            raise InvalidValueError(f"{name} must be {expected}, got {actual}")
        return candidates[candidates.index(value)]

    @override
    def parse_token(self, token: str) -> object:
        return next((value for value in self.values if self.format_token(value) == token), None)

    @override
    def format_token(self, value: Any) -> str:
        return self._tokens_by_value[value]

    @override
    def get_example_tokens(self, default: object) -> list[str]:
        return [token for token in self._tokens_by_value.values() if token]


def _has_same_type(value: object, choice: object) -> bool:
    """Return whether `value` is an instance of the type of `choice`. A bool is not an int here."""
    return isinstance(value, type(choice)) and isinstance(value, bool) == isinstance(choice, bool)


class IntegerRange(Rule):
    """An integer from 1 to `maximum`, whose token is a `template` such as `SP{}`."""

    def __init__(self, maximum: int, template: str) -> None:
        self.values = range(1, maximum + 1)
        self.json_schema = {"minimum": 1, "maximum": maximum}
        self._template = template

    @override
    def validate_value(self, name: str, value: Any) -> int:
        return check_int(name, value, self.values[0], self.values[-1])

    @override
    def parse_token(self, token: str) -> int | None:
        match = re.fullmatch(self._template.format("([0-9]{1,9})"), token)
        return int(match[1]) if match else None

    @override
    def format_token(self, value: int) -> str:
        return self._template.format(value)


class Ratio(Rule):
    """A payout ratio such as `3:2`. The value and its token are the same string."""

    def __init__(self) -> None:
        self.values = ("3:2", "6:5", "1:1", "2:1", "7:5")
        self.json_schema = {"pattern": f"^{_RATIO_PATTERN}$"}

    @override
    def validate_value(self, name: str, value: Any) -> str:
        if not isinstance(value, str):
            raise make_type_error(name, "a str such as '3:2'", value)
        ratio = parse_ratio(value)
        if not ratio or PAYOUT_SCALE % ratio.denominator:
            raise InvalidValueError(
                f"{name} must be a positive ratio, such as '3:2' or '6:5', "
                f"whose value has at most 4 decimal places, got {quote_text(value)}"
            )
        return value

    @override
    def parse_token(self, token: str) -> str | None:
        return token if ":" in token else None

    @override
    def format_token(self, value: str) -> str:
        return value


@lru_cache(maxsize=16)
def parse_ratio(text: str) -> Fraction:
    """Return the value of a ratio such as `"3:2"`, or 0 if `text` is not a ratio."""
    match = re.fullmatch(_RATIO_PATTERN, text)
    return Fraction(match[1]) / int(match[2]) if match else Fraction(0)


class FractionRange(Rule):
    """A fraction from 0 to `maximum`, whose token is a percentage."""

    def __init__(self, maximum: float) -> None:
        self.values = (0.0, 0.5, maximum)
        self.json_schema = {"minimum": 0, "maximum": maximum}

    @override
    def validate_value(self, name: str, value: Any) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise make_type_error(name, "a float", value)
        maximum = self.values[-1]
        if not 0 <= value <= maximum:
            actual = format_int(value) if isinstance(value, int) else value
            raise InvalidValueError(
                f"{name} must be from 0 to {maximum} ({self.format_token(maximum)}), got {actual}"
            )
        return abs(float(value))  # abs() normalizes -0.0.

    @override
    def parse_token(self, token: str) -> float | None:
        match = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?)%", token)
        return float(match[1] + "e-2") if match else None

    @override
    def format_token(self, value: float) -> str:
        # Multiplying by 100 could round. Shifting the exponent lets `parse_token` round-trip.
        mantissa, _, exponent = repr(value).partition("e")
        percentage = Decimal(f"{mantissa}e{int(exponent or 0) + 2}")
        return f"{percentage:f}%"


@dataclass(frozen=True, kw_only=True)
class Rules(PickleMigrationMixin):
    """The rules of a blackjack table. `str(rules)` returns the shorthand that `parse` accepts.

    >>> print(Rules.parse("2d h17 ls"))
    2D H17 3:2 DA2 DAS SP4 NRSA NHSA LS PEEK 75%

    Attributes:
        decks: The number of decks in the shoe, from 1 to 8 (`6D`).
        hits_soft_17: Whether the dealer draws to a soft 17 (`H17`) or stands (`S17`).
        blackjack_pays: A ratio whose value has at most 4 decimal places (`3:2`, `6:5`).
        double_on: Which two cards may double: `"any"` (`DA2`), or the hard totals `"9-11"`
            (`D9`) or `"10-11"` (`D10`).
        double_after_split: Whether a split hand may double (`DAS`, `NDAS`). Split aces never may.
        max_hands: The maximum number of hands after splits, from 1 to 4 (`SP4`).
        resplit_aces: Whether split aces may split again (`RSA`, `NRSA`).
        hit_split_aces: Whether a split ace may take more than one card (`HSA`, `NHSA`).
        surrender: When a player may forfeit half the bet: `"none"` (`NS`); `"late"` (`LS`), once
            the dealer has peeked; `"early"` (`ES`), even against a blackjack; or `"early-ten"`
            (`ES10`), which is early but never against an ace.
        hole_card: `"peek"` (`PEEK`), or `"none"` (`ENHC`), where the dealer's second card is
            dealt last, and a dealer blackjack also wins the stakes of doubles and splits.
        penetration: The fraction of the shoe dealt before a shuffle, from 0 to 0.95 (`75%`).
            `4.5/6` is 4.5 decks dealt out of 6, and so sets `decks` too.
        charlie: None, or the number of cards, from 5 to 7, with which a hand that is not bust
            wins immediately (`5CC`).

    Raises:
        InvalidValueError: A value is out of range, or late surrender is set with no hole card.
    """

    decks: int = declare_rule(6, IntegerRange(MAX_DECKS, "{}D"))
    hits_soft_17: bool = declare_rule(False, Choice({False: "S17", True: "H17"}))
    blackjack_pays: str = declare_rule("3:2", Ratio())
    double_on: Literal["any", "9-11", "10-11"] = declare_rule(
        "any", Choice({"any": "DA2", "9-11": "D9", "10-11": "D10"})
    )
    double_after_split: bool = declare_rule(True, Choice({False: "NDAS", True: "DAS"}))
    max_hands: int = declare_rule(4, IntegerRange(MAX_HANDS, "SP{}"))
    resplit_aces: bool = declare_rule(False, Choice({False: "NRSA", True: "RSA"}))
    hit_split_aces: bool = declare_rule(False, Choice({False: "NHSA", True: "HSA"}))
    surrender: Literal["none", "late", "early", "early-ten"] = declare_rule(
        "none", Choice({"none": "NS", "late": "LS", "early": "ES", "early-ten": "ES10"})
    )
    hole_card: Literal["peek", "none"] = declare_rule(
        "peek", Choice({"peek": "PEEK", "none": "ENHC"})
    )
    penetration: float = declare_rule(0.75, FractionRange(0.95))
    charlie: int | None = declare_rule(None, Choice({None: "", 5: "5CC", 6: "6CC", 7: "7CC"}))

    def __post_init__(self) -> None:
        for name, rule in RULES.items():
            value = unwrap_numpy_scalar(getattr(self, name))
            object.__setattr__(self, name, rule.validate_value(name, value))
        if self.surrender == "late" and self.hole_card == "none":
            raise InvalidValueError(
                "late surrender (LS) needs a hole card, which ENHC lacks; use ES or ES10"
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parse shorthand: case-insensitive tokens, separated by spaces or commas.

        A rule that `text` omits has its default value. Raises `ParseError`, which names the
        invalid token and its position.
        """
        check_text("rules", text)
        values: dict[str, Any] = {}
        for token in re.finditer(r"[^\s,\ufeff]+", text):
            try:
                for name, value in _parse_token(token[0].upper()).items():
                    if name not in values:
                        values[name] = value
                        cls(**values)  # Validate now, so that an error names this token.
                    elif values[name] != value:
                        raise InvalidValueError(
                            f"conflicting values for {name}: {values[name]!r} and {value!r}"
                        )
            except InvalidValueError as error:
                location = f"{quote_text(token[0])} at character {token.start() + 1}"
                raise ParseError(f"cannot parse the rule {location}: {error}") from None
        return cls(**values)

    def __str__(self) -> str:
        tokens = (rule.format_token(getattr(self, name)) for name, rule in RULES.items())
        return " ".join(filter(None, tokens))

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any:
        from cardkit._blackjack.schemas import make_settings_schema  # Requires pydantic.

        constraints = {name: rule.json_schema for name, rule in RULES.items()}
        return make_settings_schema(cls, handler, cls.parse, constraints)


RULES: Mapping[str, Rule] = frozendict(
    {rule_field.name: rule_field.metadata["rule"] for rule_field in fields(Rules)}
)


def check_rules(rules: Rules) -> Rules:
    """Return `rules`, or raise `TypeError` if it is not a `Rules` instance."""
    if not isinstance(rules, Rules):
        raise make_type_error("rules", "a Rules, such as Rules.parse('6D H17')", rules)
    return rules


def _parse_token(token: str) -> dict[str, object]:
    """Return the fields that one shorthand `token` sets, with their unvalidated values."""
    if match := re.fullmatch(_DECKS_DEALT_PATTERN, token):
        return _convert_decks_dealt(Fraction(match[1]), int(match[2]))
    for name, rule in RULES.items():
        if (value := rule.parse_token(token)) is not None:
            return {name: value}
    examples = [
        example
        for name, rule in RULES.items()
        for example in rule.get_example_tokens(getattr(Rules, name))
    ]
    raise InvalidValueError(f"expected a rule such as {', '.join(examples)}")


def _convert_decks_dealt(decks_dealt: Fraction, deck_count: int) -> dict[str, object]:
    """Return the `decks` and `penetration` fields for a token such as `4.5/6`."""
    if decks_dealt > deck_count:
        raise InvalidValueError("write a payout as 3:2, and the decks dealt out of six as 4.5/6")
    if decks_dealt < deck_count / 2:
        raise InvalidValueError(
            "this could mean the decks dealt or the decks cut off; "
            "write the percentage dealt, such as 75%"
        )
    # Rounding up would put the cut card one position too deep.
    penetration = math.floor(decks_dealt / deck_count * 10**6) / 10**6
    return {"decks": deck_count, "penetration": penetration}

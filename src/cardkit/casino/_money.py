"""Convert between callers' amounts of money and the table's internal integer units.

One unit is 10^-12 of an amount. Integer arithmetic is exact in every `decimal` context.
"""

from decimal import Context, Decimal, InvalidOperation
from functools import lru_cache

from cardkit._blackjack.rule_engine import BET_DECIMAL_PLACES, SMALLEST_BET
from cardkit._support.validation import make_type_error, quote_text
from cardkit.errors import InvalidValueError

Amount = int | Decimal | str
"""An amount of money below 10^24, with at most 8 decimal places. A float is rejected as inexact."""

# A payout ratio adds up to 4 decimal places to a bet.
UNIT_DECIMAL_PLACES = BET_DECIMAL_PLACES + 4
_UNITS_PER_AMOUNT: int = 10**UNIT_DECIMAL_PLACES
_AMOUNT_LIMIT = 10**24

# The chip size of a table that has no `chip`. Every payout is a multiple of one unit.
NO_CHIP = 1

_EXACT_CONTEXT = Context(prec=50, Emin=-99, Emax=99, traps=[InvalidOperation])


def to_units(name: str, amount: Amount, *, allow_zero: bool = False) -> int:
    """Validate the argument `name`, and return its `amount` in units."""
    if type(amount) is int and 0 < amount < _AMOUNT_LIMIT:
        return amount * _UNITS_PER_AMOUNT
    if isinstance(amount, bool) or not isinstance(amount, Amount):
        raise make_type_error(name, "an int, a Decimal or a str such as '7.5'", amount)
    if isinstance(amount, int):
        # Converting a huge int is slow, and the clamped value fails the same checks.
        amount = max(-1, min(amount, _AMOUNT_LIMIT))
    try:
        value = Decimal(amount, _EXACT_CONTEXT)
    except InvalidOperation:
        raise InvalidValueError(
            f"{name} must be a number, such as 10 or 7.5, got {quote_text(str(amount))}"
        ) from None
    if not value.is_finite() or value >= _AMOUNT_LIMIT:
        raise InvalidValueError(f"{name} must be finite and below 10^24")
    if value < 0 or (value == 0 and not allow_zero):
        raise InvalidValueError(f"{name} must be {'zero or more' if allow_zero else 'above zero'}")
    quantized = value.quantize(SMALLEST_BET, context=_EXACT_CONTEXT)
    if quantized != value:
        raise InvalidValueError(f"{name} must have at most {BET_DECIMAL_PLACES} decimal places")
    return int(quantized.scaleb(UNIT_DECIMAL_PLACES, _EXACT_CONTEXT))


def round_down(units: int, chip: int) -> int:
    """Round `units` down to a multiple of `chip`, which reduces a win and increases a loss."""
    return units - units % chip


def format_units(units: int) -> str:
    """Format `units` as a decimal amount, with no exponent and no trailing zeros."""
    integer_part, fractional_part = divmod(abs(units), _UNITS_PER_AMOUNT)
    sign = "-" if units < 0 else ""
    text = f"{sign}{integer_part}.{fractional_part:0{UNIT_DECIMAL_PLACES}}"
    return text.rstrip("0").removesuffix(".")


@lru_cache(maxsize=256)
def to_decimal(units: int) -> Decimal:
    """Convert `units` to the `Decimal` amount that the public API returns."""
    return Decimal(format_units(units))

"""Parse the numbers in a roster, whose separators depend on the teacher's language."""

import re
from collections.abc import Iterable
from decimal import Decimal

# 20, 12.50, 12,5 or 1,000.00
_NUMBER = re.compile(
    r"""
    (?P<integer>
        \d{1,9}
        | \d{1,3} (?:[.,\s]\d{3}){1,2} (?=[.,])   # thousands, which decimals must follow
    )
    (?: (?P<decimal_separator>[.,]) (?P<fraction>\d+) )?
    """,
    re.VERBOSE,
)


def parse_number(cell: str, *, allow_three_decimals: bool) -> Decimal | None:
    """Return the number in `cell`, or None if there is none.

    `1,000` is either one or a thousand. It is one if `allow_three_decimals` is true, and
    otherwise it is not a number.
    """
    match = _NUMBER.fullmatch(cell.strip())
    if not match:
        return None
    fraction = match["fraction"] or "0"
    if len(fraction) == 3 and not allow_three_decimals:
        return None
    integer_digits = re.sub(r"\D", "", match["integer"])
    return Decimal(f"{integer_digits}.{fraction}")


def find_decimal_separator(cells: Iterable[str], delimiter: str) -> str:
    """Return the first decimal separator in `cells`, or else the one that `delimiter` implies."""
    for cell in cells:
        if (match := _NUMBER.fullmatch(cell.strip())) and match["decimal_separator"]:
            return match["decimal_separator"]
    # A spreadsheet saves 20.00 as 20. It delimits with semicolons if it uses decimal commas.
    return "," if delimiter == ";" else "."

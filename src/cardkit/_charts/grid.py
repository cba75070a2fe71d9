"""The rows, columns and codes of a strategy chart. An upcard is its points, with an ace as 1."""

from collections.abc import Mapping
from typing import NamedTuple

from cardkit._blackjack.actions import Action
from cardkit._core.scoring import ACE_POINTS, POINTS_BY_RANK, TEN_POINTS
from cardkit._spellings import RANK_SPELLINGS
from cardkit.ranks import Rank

HARD = "hard"
SOFT = "soft"
PAIR = "pair"
HAND_TYPES = (HARD, SOFT, PAIR)

SOFT_ACE_POINTS = 11
# "0" spells a ten in card notation, but not among totals and counts.
POINTS_BY_SPELLING = frozendict(
    (spelling, POINTS_BY_RANK[Rank(rank)])
    for spelling, rank in RANK_SPELLINGS.items()
    if spelling != "0"
)


class Row(NamedTuple):
    """A hand type, and the hand's total or, for a pair, the points of one card."""

    hand_type: str
    number: int

    def __str__(self) -> str:
        return f"{self.hand_type} {format_card(self.number)}"


type Cells = Mapping[tuple[Row, int], str]
"""The code for each row and upcard."""

# The upcards, in display order.
UPCARDS = (*range(2, 11), ACE_POINTS)
# The rows that every chart has.
ROWS = (
    *(Row(HARD, total) for total in range(5, 22)),
    *(Row(SOFT, total) for total in range(13, 22)),
    *(Row(PAIR, points) for points in UPCARDS),
)
# Two aces that cannot be split. A chart omits this row if it always hits them.
SOFT_12 = Row(SOFT, 12)
ALL_ROWS = tuple(sorted([SOFT_12, *ROWS], key=lambda row: HAND_TYPES.index(row.hand_type)))

# The actions of each code. The first legal one is played.
ACTIONS_BY_CODE = frozendict(
    {
        "S": (Action.STAND,),
        "H": (Action.HIT,),
        "Dh": (Action.DOUBLE, Action.HIT),
        "Ds": (Action.DOUBLE, Action.STAND),
        "Rh": (Action.SURRENDER, Action.HIT),
        "Rs": (Action.SURRENDER, Action.STAND),
        "P": (Action.SPLIT,),
        "Rp": (Action.SURRENDER, Action.SPLIT),
    }
)
# Each key means P if the rules allow a double after a split (DAS), and otherwise its value.
FALLBACK_WITHOUT_DAS = frozendict(Ph="H", Pd="Dh", Ps="S")


def format_card(points: int) -> str:
    """Return a card's label in a chart: 2 to 10, or A."""
    return "A" if points == ACE_POINTS else str(points)


def format_cell_name(row: Row, upcard: int) -> str:
    """Return a cell's name for an error message, such as `hard 16 against 10`."""
    return f"{row} against {format_card(upcard)}"


def list_rows(cells: Cells) -> list[Row]:
    """Return the rows of `cells`, in display order."""
    return [row for row in ALL_ROWS if (row, ACE_POINTS) in cells]


def get_total_row(score: int, is_soft: bool) -> Row:
    """Return the row for a hand that is played by its total."""
    return Row(SOFT if is_soft else HARD, score)


def to_total_row(row: Row) -> Row:
    """Return the row for a hand's total. For 2,2 and A,A, the result is not in `ROWS`."""
    if row.hand_type != PAIR:
        return row
    return SOFT_12 if row.number == ACE_POINTS else Row(HARD, 2 * row.number)


def get_default_code(row: Row) -> str | None:
    """Return the default code for a row that charts often omit, or None for any other row."""
    if row.hand_type == PAIR:
        return "S" if row.number == TEN_POINTS else None
    if row.hand_type == SOFT:
        return "S" if row.number >= 19 else None
    if row.number >= 17:
        return "S"
    return "H" if row.number <= 11 else None


def describe_codes(cells: Cells) -> dict[str, str]:
    """Return a description of each code that occurs in `cells`."""
    used_codes = set(cells.values())
    all_codes = [*ACTIONS_BY_CODE, *FALLBACK_WITHOUT_DAS]
    return {code: _describe_code(code) for code in all_codes if code in used_codes}


def _describe_code(code: str) -> str:
    if code in FALLBACK_WITHOUT_DAS:
        fallback_action = ACTIONS_BY_CODE[FALLBACK_WITHOUT_DAS[code]][0]
        return f"split if DAS, else {fallback_action}"
    return ", else ".join(ACTIONS_BY_CODE[code])

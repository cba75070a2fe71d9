"""Format index plays for a strategy card: the labels in its cells, and its legend."""

from cardkit._blackjack.actions import Action
from cardkit._charts import grid
from cardkit.counting._plays import INSURANCE, Plays
from cardkit.counting._systems import CountSystem

# A cell's labels are listed in this order, which is the order of the legend's steps.
_LETTER_BY_ACTION = frozendict(
    {Action.SPLIT: "P", Action.SURRENDER: "R", Action.DOUBLE: "D", Action.STAND: "S"}
)
# These lines describe `_action_selection.choose_action`. Each fits in 80 columns.
_INSTRUCTIONS = (
    "An index decides its own move, and the code above it decides the other moves.",
    "S+4 means stand at +4 or more, and not below. P<8 means split only below +8.",
    "Make the first move that the cell calls for and the table allows:",
    "1. Split (P), but surrender instead if the same cell also calls for that (R).",
    "2. Surrender (R). 3. Double (D). 4. Stand (S). 5. Hit.",
    "After step 1, a pair also uses its total's indices, but its own R index wins.",
    "If the pair's code is P or Rp, it then uses its total's code too.",
    "A pair that the table does not let you split uses only its total's row.",
)


def format_cell_labels(plays: Plays) -> dict[tuple[grid.Row, int], list[str]]:
    """Return the labels, such as `S+4` or `P<8`, for each row and upcard that has an index."""
    labels_by_cell: dict[tuple[grid.Row, int], list[str]] = {}
    for labelled_action, letter in _LETTER_BY_ACTION.items():
        for (row, upcard, action), (count, is_reversed) in plays.items():
            if row and action == labelled_action:
                label = f"{letter}<{count}" if is_reversed else f"{letter}{count:+}"
                labels_by_cell.setdefault((row, upcard), []).append(label)
    return labels_by_cell


def format_legend(plays: Plays, system: CountSystem) -> list[str]:
    """Return the lines that give the insurance index, and explain how to use the card."""
    threshold = plays.get(INSURANCE)
    if threshold is None:
        insurance = "Never insure."
    elif threshold.is_reversed:
        insurance = f"Insure below {threshold.at:+}."
    else:
        insurance = f"Insure at {threshold.at:+} or more."
    count_type = "true" if system.balanced else "running"
    return [f"{insurance} Indices follow the {count_type} count.", *_INSTRUCTIONS]

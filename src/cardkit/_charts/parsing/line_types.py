"""Classify a line by its own cells, before the columns of its table are known."""

from cardkit._charts.parsing.cells import Line, count_plays, drop_empty
from cardkit._charts.parsing.play_grammar import has_repeated_plays

# The number of upcards or plays that makes a line full width. It is below ten, so that a line
# with a few invalid cells is still recognized, and those cells are reported.
MIN_FULL_WIDTH = 7


def collect_upcards(line: Line) -> set[int]:
    """Return the distinct upcards in `line`."""
    return {cell.upcard for cell in line if cell.upcard}


def is_full_header(line: Line) -> bool:
    """Return whether `line` lists all or nearly all of the upcards."""
    # The header of a transposed chart lists hands, some of which are also valid upcards.
    hand_count = sum(cell.is_hand and not cell.upcard for cell in line)
    return len(collect_upcards(line)) >= MIN_FULL_WIDTH and hand_count < 3


def is_partial_header(line: Line) -> bool:
    """Return whether `line` is a corner and a few upcards, such as `Surrender,9,10,A`."""
    cells = drop_empty(line)
    upcard_texts = [cell.text for cell in cells if cell.upcard]
    has_duplicates = len(set(upcard_texts)) < len(upcard_texts)
    # A single number is the label of a row whose cells are blank.
    if len(cells) < 2 or not upcard_texts or has_duplicates:
        return False
    # The title of a notes column may follow several upcards, but a surrender answer may not.
    last_cell = cells[-1]
    if not last_cell.upcard and (len(upcard_texts) == 1 or last_cell.surrender_answer):
        return False
    # A word such as "Surrender" may be a title, but a short code may not.
    titles = [cell for cell in cells if not cell.upcard]
    return not any(title.is_hand or (title.play and len(title.text) <= 2) for title in titles)


def is_full_row(line: Line) -> bool:
    """Return whether `line` gives plays for all or nearly all of the upcards."""
    if count_plays(line) < MIN_FULL_WIDTH:
        return False
    return any(cell.is_hand for cell in line) or has_repeated_plays(cell.text for cell in line)


def is_surrender_row(line: Line) -> bool:
    """Return whether `line` is a label of one or two cells, followed by surrender answers."""
    cells = drop_empty(line)
    if not any(cell.is_hand for cell in cells[:2]):
        return False
    if len(cells) == 1:
        return True
    non_answer_count = sum(not cell.surrender_answer for cell in cells[1:])
    return non_answer_count <= 1 and cells[-1].surrender_answer is not None

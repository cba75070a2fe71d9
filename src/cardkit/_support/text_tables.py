"""Format rows of text as a table for a terminal."""

from collections.abc import Iterable, Sequence


def format_table(
    rows: Iterable[Sequence[str]], alignments: str, *, indent: int = 0, gap: int = 2
) -> list[str]:
    """Return a line for each row, with each column as wide as its widest cell.

    `alignments` has `<` or `>` for each column. Columns are separated by `gap` spaces.

    >>> format_table([["hit", "+0.5"], ["double", "+10.25"]], "<>")
    ['hit       +0.5', 'double  +10.25']
    """
    table = list(rows)
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = []
    for row in table:
        cells = [
            f"{cell:{alignment}{width}}"
            for cell, alignment, width in zip(row, alignments, widths, strict=True)
        ]
        lines.append((" " * indent + (" " * gap).join(cells)).rstrip())
    return lines

"""Parse a strategy chart in any common layout. A play is never skipped or guessed.

`chart_parser` runs these stages in order:

1. `tokenizer` splits the text into lines of `cells`, whose text `cell_text` normalizes.
2. `tables` finds the tables, with `line_types` and `transposition`. `grid_layout` or `long_layout`
   converts each line of a table to a `TableRow` or a `TextLine`, with the help of `columns`.
3. `sections` applies the headings to the rows, and collects the remaining text as notes.
4. `entries` interprets each cell, with the `legend` that the notes define.
5. `builder` merges the entries into one code for each hand and upcard.
6. `advice` checks that no note contradicts the result.

`hand_grammar`, `heading_grammar` and `play_grammar` parse the normalized text of a single cell.
The index parser in `cardkit.counting` shares them and the first stage.
"""

"""Parse index plays from a list or a table. A play is never skipped or guessed.

`index_parser` runs these stages in order:

1. `list_layout` or `table_layout` extracts the text of each play. A table's row is converted to the
   sentence that a list would contain.
2. `remarks` removes the remarks that cannot affect a play.
3. `play_parser` parses what remains, and `threshold_parser` parses its count. Anything that a
   play states twice must agree.

`patterns` has the regular expressions that these stages share.
"""

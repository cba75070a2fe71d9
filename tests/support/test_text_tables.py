from cardkit._support.text_tables import format_table


def test_columns_fit_their_widest_cell():
    rows = [["1", "Ann", "late"], ["100", "Bo", ""]]
    assert format_table(rows, "><<", indent=2, gap=1) == ["    1 Ann late", "  100 Bo"]

"""Parsing tables of index plays."""

import itertools

import pytest

from cardkit import ParseError
from cardkit.counting import Indices

COLUMNS = [
    ["Hand", "Insurance", "15", "T-T", "A8", "88"],
    ["Dealer's up card", "A", "10", "5", "6", "10"],
    ["True count", "+3", "-1", "5", "-1", "<8"],
    ["Action", "Take", "Surrender", "P", "Ds", "split"],
]


PLAYS = "insure 3; 15v10 surrender -1; 10,10v5 split 5; A8v6 double -1; 8,8v10 split <8"


@pytest.mark.parametrize("separator", [",", ";", "\t", " | "])
def test_table_columns_parse_in_any_order(separator):
    for columns in itertools.permutations(COLUMNS):
        text = "\n".join(map(separator.join, zip(*columns, strict=True)))
        assert str(Indices.parse(text)) == PLAYS


TABLES = {
    "titles": "Illustrious 18, 6 decks\nS17\n\nhand,up,tc,move\n# soft\nA8,6,1,D\nFrom a book",
    "numbered": "#,Hand,Dealer,Index,Action\n#1,A8,6,1,Double",
    "a comment for a header": "# hand, dealer, count, move\nA8, 6, 1, double",
    "from a spreadsheet": ',"Hand","Dealer","Index","Action",,\n0,"A,8",6.0,1.0,Double,,\n,,,,,,',
    "unquoted": "hand,dealer,count,move\nA,8,6,1,double",
    "a type column": "type,total,dealer,index,play,notes\nsoft,19,6,1,double,stand if S17",
    "a Markdown heading": "## Soft totals\n|hand|dealer|index|play|\n|19|6|1|double|",
    "a heading": "Soft totals\nhand,dealer,index,play\n19,6,1,double",
    "the move first": "Action|Play|Index\n**Double**|A8 vs 6|+1",
    "one cell": "Deviation\tTC >=\nDouble A,8 v 6\t1",
    "an upcard in words": "hand,dealer,count,move\nA8,vs 6,1,double",
    "a direction": "hand,dealer,direction,count,move\nA8,6,>,0,double",
    "both moves": "Hand,Dealer,Index,Basic strategy,Deviation\nA8,6,<1,Double,Stand",
    "a title like a header": "Player, dealer\nHand\tUp\tTC\tMove\nA8\t6\t1\tD",
    "a play below": "hand,dealer,count,move\nA8v6 double 1",
}


@pytest.mark.parametrize("name", TABLES)
def test_table_variant_gives_same_play(name):
    assert str(Indices.parse(TABLES[name])) == "A8v6 double 1"


def test_heading_replaces_previous_heading():
    text = "hand,dealer,index,play\nSoft totals\n19,6,1,D\nSurrender\n15,10,0,R"
    assert str(Indices.parse(text)) == "A8v6 double 1; 15v10 surrender 0"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hand,dealer,count,move,decks\n16,10,0,S,2", "'decks' at row 1, column 5 .*Notes"),
        (
            "hand,dealer,index,count,move\n16,10,0,1,S",
            "'count' at row 1, column 4 .*Notes to ignore",
        ),
        ("Play,TC,Move,,Play,TC,Move\n16v10,0,S,,9v2,1,D", "column 6 .*not side by side"),
        ("Hand,Dealer,Strike,Action\n16,10,0,S", "'Strike' at row 1, column 3 .*title each"),
        ("Play,Index (or less),Action\n9v2,1,D", "row 1, column 2 .*title each"),
        ("Play,Index,Action\n9v2,1 (2),D", "row 2, column 2 .*two counts"),
        ("Play,Index,Action\n9v2,1,Double at +2", "row 2: .*two counts"),
        ("Soft totals\nPlay,Index,Action\n19 v 6,1,D", "row 3: .*soft or hard 19"),
        ("Type,Play,Index,Action\nsoft,19 v 6,1,D", "row 2: .*soft or hard 19"),
        ("x\n" * 20_001, "20,000 rows"),
        ("No,Hand,Up,Index,Action\n# 1,9,2,1,D", "row 2: .*with no #"),
        ("hand,dealer,count,move\n16,10,0,S,H17", "'H17' at row 2, column 5 .*no column"),
        (",hand,dealer,count,move\nsoft,19,6,1,D", "'soft' at row 2, column 1 .*needs a title"),
        ("hand,dealer,count,move\n16,10,,S", "at row 2: .*integer count"),
        ("hand,dealer,count\n16,10,0", "at row 2: write a hand, an upcard, a move"),
        ("hand,dealer,count,move\n16;10;0;S", "at row 2: "),
        ("16,10,0,S\nhand,dealer,count,move", "at row 1: "),
        ("hand,dealer,count,move\nInsurance,A,3,No", "at row 2: "),
        ("hand,dealer,count,move\n16,10,0,S\n16,K,1,S", "at row 3: .*already has an index"),
        ("hand,dealer,count,move\n#REF!,10,0,S", "at row 2: invalid hand"),
        ("hand,up,count,move,stand below\n16,10,0,R,4", "'4' at row 2, column 5 .*for a move"),
        ("hand,up,direction,count,move\n13,2,-,-1,S", "'-' at row 2, column 3 .*write >= or <"),
        ("16,10,0,stand", "line 1.*a table's columns are"),
        ('hand,dealer,count,move\n"' + "x" * 200_000, "lacks a quote"),
    ],
    ids=itertools.count(),
)
def test_invalid_table_error_gives_location(text, message):
    with pytest.raises(ParseError, match=message):
        Indices.parse(text)

import copy
import json
import pickle

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st

from cardkit import ParseError
from cardkit.casino import Table
from cardkit.testing.strategies import tables
from tests.helpers import choose_hit_below_17, load_json, make_table, play_round


def make_mid_round_table():
    table = make_table(
        "8s Ts 7d 8h 9s Td 3s 9c Kc", "1D LS", 15, ["ann", "bo"], min_bet=1, max_bet=50
    )
    table.deal({"ann": 10, "bo": "2.5"})
    table.add_chips("ann", 20)
    table.act("split")
    return table


@given(tables())
def test_copied_table_continues_identically(table):
    copies = [copy.copy(table), copy.deepcopy(table), pickle.loads(pickle.dumps(table))]
    copies.append(Table.from_json("\ufeff" + json.dumps(json.loads(table.to_json()), indent=2)))
    outcomes = [play_further_rounds(candidate) for candidate in (table, *copies)]
    assert outcomes == outcomes[:1] * 5


def play_further_rounds(table):
    """Finish the round, play three more, and return the events and the final view."""
    events = []
    while turn := table.turn:
        events.append(table.act(turn.actions[-1]))
    for player in table.players:
        table.add_chips(player, 10_000 * (table.chip or 1))
    if table.players:
        events += [
            play_round(table, choose_hit_below_17, table.min_bet or table.chip or "0.5")
            for _ in range(3)
        ]
    return events, Table.from_json(table.to_json()).view()


def test_tables_strategy_generates_round_in_play():
    assert find(tables(), lambda table: table.turn, settings=settings(phases=[Phase.generate])).turn


def test_save_size_does_not_grow_with_round_count():
    table, sizes = make_table(bankroll=10**6), []
    for _ in range(500):
        play_round(table, choose_hit_below_17)
        sizes.append(len(table.to_json()))
    assert max(sizes) - min(sizes) < 80


def make_finished_table():
    table = make_table("Ts 9d Th 8c", "1D", 20, ["ann", "bo"], chip=5, max_bet=50)
    table.deal({"ann": 10})
    table.add_chips("ann", 20)
    table.act("stand")
    table.place_bet("bo", 5)
    return table


def test_format_1_save_is_rewritten_in_format_2():
    stored = load_json("saves/format_1.json")
    written = json.loads(Table.from_json(json.dumps(stored)).to_json())
    assert written == stored | {"format": 2, "chip": None, "held_bets": []}


def make_edited_save(path, change, table_factory=make_mid_round_table):
    """Return a save in which the value at `path` is replaced by `change(value)`."""
    save = node = json.loads(table_factory().to_json())
    *parent_keys, key = path
    for parent_key in parent_keys:
        node = node[parent_key]
    node[key] = change(node.get(key) if isinstance(node, dict) else node[key])
    return json.dumps(save)


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        (["format"], lambda _: 3, "newer cardkit"),
        (["format"], lambda _: 1, "a field other than"),
        (["format"], lambda _: 0, "format must be 1"),
        (["format"], lambda _: True, "format must be an integer"),
        (["SECRET"], lambda _: 1, "a field other than"),
        (["rules"], lambda _: "SECRET", "rules is not valid"),
        (["rules"], lambda _: "2D", "shoe.cards"),
        (["min_bet"], lambda _: "60", "min_bet is above"),
        (["min_bet"], lambda _: "0", "min_bet is not an amount that"),
        (["min_bet"], lambda _: "5", r"round.bets\[1\].amount is outside"),
        (["shoe"], lambda _: {}, "shoe.key is missing"),
        (["shoe", "key"], lambda key: key[2:], "shoe.key must be 32 bytes"),
        (["shoe", "key"], lambda _: "SECRET", "shoe.key is not hex"),
        (["shoe", "cards"], lambda cards: cards + " As", "shoe.cards"),
        (["shoe", "cards"], lambda cards: cards.replace("As", "Ks"), "shoe.cards"),
        (["shoe", "dealt"], lambda _: 39, "past the cut"),
        (["shoe", "dealt"], lambda _: -1, "out of range"),
        (["shoe", "shuffles"], lambda _: 0, "at least 1"),
        (["players"], lambda players: players[1:], "seated players"),
        (["players"], lambda players: players[::-1], "seating order"),
        (["players"], lambda players: players * 2, r"players\[2\].name"),
        (["players", 0, "bankroll"], lambda _: 15, r"players\[0\].bankroll must be a string"),
        (["players", 0, "bankroll"], lambda _: "-1", "not an amount"),
        (["players", 0, "bankroll"], lambda _: "999", "is inconsistent with players"),
        (["round", "bets"], lambda _: [], "1 to 7 bets"),
        (["round", "bets", 0, "player"], lambda _: None, "must be seated"),
        (["round", "bets", 0, "top_ups"], lambda _: [], r"moves\[0\] is not a legal"),
        (["round", "bets", 1, "top_ups"], lambda _: [{"after": 2, "chips": "1"}], "last action"),
        (["round", "moves"], lambda moves: moves + ["stand"] * 4, r"moves\[4\] is not a legal"),
        (["round", "moves"], lambda _: ["SECRET"], "not a legal"),
    ],
)
def test_invalid_save_error_names_field_and_omits_value(path, change, message):
    with pytest.raises(ParseError, match=message) as exc_info:
        Table.from_json(make_edited_save(path, change))
    assert "SECRET" not in str(exc_info.value)


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        (["chip"], lambda _: "0", "chip is not an amount"),
        (["max_bet"], lambda _: "51", "max_bet is not a multiple of the chip size"),
        (["players", 1, "bankroll"], lambda _: "21", "bankroll is not a multiple"),
        (["round", "bets", 0, "bankroll"], lambda _: "21", "bankroll is not a multiple"),
        (["round", "bets", 0, "top_ups", 0, "chips"], lambda _: "21", "chips is not a multiple"),
        (["held_bets", 0, "amount"], lambda _: "6", "amount is not a multiple"),
        (["held_bets", 0, "amount"], lambda _: "25", "above the bankroll"),
        (["held_bets", 0, "player"], lambda _: "cy", "must be seated"),
        (["held_bets"], lambda bets: bets * 2, r"held_bets\[1\].player"),
    ],
)
def test_save_with_invalid_chip_or_held_bet_is_rejected(path, change, message):
    with pytest.raises(ParseError, match=message):
        Table.from_json(make_edited_save(path, change, make_finished_table))


def test_save_with_held_bet_during_round_is_rejected():
    changes = {"format": 2, "chip": None, "held_bets": [{"player": "bo", "amount": "1"}]}
    with pytest.raises(ParseError, match="while a round is in play"):
        Table.from_json(json.dumps(json.loads(make_mid_round_table().to_json()) | changes))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "must be an object"),
        ("[" * 500_000, "nested too deeply|not JSON"),
        ('{"format": 1, "format": 1}', "duplicate field"),
        ("1" * 5000, "too long"),
        (" " * 1_000_001, "1,000,000"),
        (Table().to_json().replace('"dealt": 0', '"dealt": 4'), "before the first round"),
    ],
    ids=range(6),
)
def test_malformed_save_is_rejected(text, message):
    with pytest.raises(ParseError, match=message):
        Table.from_json(text)


def test_truncated_save_is_rejected():
    save = make_mid_round_table().to_json()
    for length in range(len(save)):
        with pytest.raises(ParseError):
            Table.from_json(save[:length])


def iter_locations(node):
    """Yield the container and key of every value in the JSON tree `node`."""
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from iter_locations(node[key])


plausible_strings = st.sampled_from(
    ["hit", "split", "insure", "player 1", "", "0", "1", "0.5", "9" * 99]
)
json_scalars = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)
json_values = st.recursive(
    json_scalars | plausible_strings,
    lambda items: st.lists(items, max_size=2) | st.dictionaries(st.text(max_size=2), items),
    max_leaves=3,
)


def make_similar_value_strategy(value):
    if isinstance(value, list):
        return st.permutations(value) | st.just(value[:-1]) | st.just(value + value[-1:])
    return {int: st.integers(0, 400), str: plausible_strings}.get(type(value), st.none())


def mutate_save(text, data):
    """Return the save in `text` with one value replaced or deleted."""
    save = json.loads(text)
    container, key = data.draw(st.sampled_from(list(iter_locations(save))[::-1]))
    container[key] = data.draw(make_similar_value_strategy(container[key]) | json_values)
    if data.draw(st.integers(0, 9)) == 9:
        del container[key]
    return json.dumps(save)


@given(tables() | st.builds(make_mid_round_table) | st.builds(make_finished_table), st.data())
def test_mutated_save_is_rejected_or_playable(table, data):
    for _ in range(4):
        mutated_save = mutate_save(table.to_json(), data)
        try:
            restored = Table.from_json(mutated_save)
        except ParseError:
            continue
        _, view = play_further_rounds(restored)
        assert all(seat.bankroll >= 0 for seat in view.seats)


class TableWithCustomState(Table):
    pass


def test_copy_keeps_subclass_attribute_that_shares_removed_attribute_name():
    table = TableWithCustomState()
    table._turn = "custom"
    assert pickle.loads(pickle.dumps(table))._turn == copy.copy(table)._turn == "custom"

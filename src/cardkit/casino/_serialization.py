"""Serialize a table's state to JSON, and deserialize it.

A save has the initial state of the latest round, and that round's actions. Loading replays the
actions, so a save can describe only a state that legal play can reach.
"""

import json
import re
from collections import Counter, defaultdict
from functools import lru_cache

from cardkit._blackjack.rule_engine import compute_cut_card_position
from cardkit._blackjack.rules import MAX_PLAYERS, Rules
from cardkit._support.json_fields import MAX_DIGITS, JsonField
from cardkit.card import CARD_BY_CODE
from cardkit.casino._money import NO_CHIP, UNIT_DECIMAL_PLACES, format_units, to_units
from cardkit.casino._round import Bet, Round, Seat
from cardkit.casino._shoe import KEY_BYTES, Shoe
from cardkit.casino._state import State

_FORMAT_1_MEMBERS = ("rules", "min_bet", "max_bet", "players", "shoe", "round")
_FORMAT_2_MEMBERS = (*_FORMAT_1_MEMBERS, "chip", "held_bets")

# A non-negative amount, such as "100" or "7.5".
_AMOUNT_PATTERN = re.compile(
    rf"""
    (?P<integer> [0-9]{{1,{MAX_DIGITS}}} )
    (?: \. (?P<fraction> [0-9]{{1,{UNIT_DECIMAL_PLACES}}} ) )?
    """,
    re.VERBOSE,
)
_CODE_BY_CARD = frozendict({card: code for code, card in CARD_BY_CODE.items()})


def dump_state(state: State) -> str:
    """Return the JSON save for `state`."""
    latest_round, pending_bets = state.get_round(), state.get_pending_bets()
    save = {
        "format": 2,
        "rules": str(state.rules),
        "min_bet": None if state.min_bet is None else format_units(state.min_bet),
        "max_bet": None if state.max_bet is None else format_units(state.max_bet),
        "players": [
            {"name": seat.player, "bankroll": format_units(state.get_bankroll(seat))}
            for seat in state.seats.values()
        ],
        "shoe": _dump_shoe(state.get_shoe()),
        "round": None if latest_round is None else _dump_round(latest_round, state),
        "chip": None if state.chip == NO_CHIP else format_units(state.chip),
        "held_bets": [
            {"player": seat.player, "amount": format_units(pending_bets[seat])}
            for seat in state.seats.values()
            if seat in pending_bets
        ],
    }
    return json.dumps(save)


def _dump_shoe(shoe: Shoe) -> dict[str, object]:
    cards, dealt_count, shuffle_count = shoe.initial_snapshot
    return {
        "key": shoe.key.hex(),
        "shuffles": shuffle_count,
        "cards": " ".join([_CODE_BY_CARD[card] for card in cards]),
        "dealt": dealt_count,
    }


def _dump_round(latest_round: Round, state: State) -> dict[str, object]:
    return {
        "moves_before": latest_round.prior_action_count,
        "bets": [_dump_bet(bet, state) for bet in latest_round.bets],
        "moves": latest_round.actions,
    }


def _dump_bet(bet: Bet, state: State) -> dict[str, object]:
    is_seated = bet.seat in state.seats.values()
    return {
        "player": bet.seat.player if is_seated else None,
        "bankroll": format_units(bet.initial_bankroll),
        "amount": format_units(bet.amount),
        "top_ups": [
            {"after": action_count, "chips": format_units(amount)}
            for action_count, amount in bet.top_ups.items()
        ],
    }


def load_state(text: str) -> State:
    """Return the state that the JSON save in `text` describes, or raise `ParseError`."""
    members = JsonField.parse_save(text, _FORMAT_1_MEMBERS, _FORMAT_2_MEMBERS)
    # A stored save of format 1 has no chip and no held bets.
    save = {"chip": JsonField(None), "held_bets": JsonField([])}
    save.update(zip(_FORMAT_2_MEMBERS, members, strict=False))

    rules = _load_rules(save["rules"])
    chip = _load_optional_stake(save["chip"], NO_CHIP) or NO_CHIP
    min_bet = _load_optional_stake(save["min_bet"], chip)
    max_bet = _load_optional_stake(save["max_bet"], chip)
    shoe = _load_shoe(save["shoe"], rules)
    with save["min_bet"].wrap_errors("is above max_bet"):
        state = State(rules, shoe, min_bet, max_bet, chip)
    for player_field in save["players"].get_items():
        _load_player(player_field, state)
    if save["round"].value is not None:
        _load_round(save["round"], state)
    elif shoe.dealt_count:
        raise save["shoe"]["dealt"].make_error("must be 0 before the first round")
    for bet_field in save["held_bets"].get_items():
        _load_pending_bet(bet_field, state)
    return state


# A service loads the same rules for every request, and parsing them is most of a load's time.
_parse_rules = lru_cache(maxsize=64)(Rules.parse)


def _load_rules(field: JsonField) -> Rules:
    shorthand = field.get_text()
    with field.wrap_errors("is not valid shorthand"):
        return _parse_rules(shorthand)


def _load_amount(field: JsonField, chip: int) -> int:
    """Return an amount in units. Winnings may exceed the limits of `to_units`."""
    match = _AMOUNT_PATTERN.fullmatch(field.get_text())
    if not match:
        raise field.make_error("is not an amount of money")
    fraction_digits = (match["fraction"] or "").ljust(UNIT_DECIMAL_PLACES, "0")
    units = int(match["integer"] + fraction_digits)
    if units % chip:
        raise field.make_error("is not a multiple of the chip size")
    return units


def _load_stake(field: JsonField, chip: int) -> int:
    """Return an amount in units, which must be within the limits of `to_units`."""
    amount = format_units(_load_amount(field, chip))
    with field.wrap_errors("is not an amount that can be bet"):
        return to_units("stake", amount)


def _load_optional_stake(field: JsonField, chip: int) -> int | None:
    return None if field.value is None else _load_stake(field, chip)


def _load_shoe(field: JsonField, rules: Rules) -> Shoe:
    key_field, shuffles_field, cards_field, dealt_field = field.get_members(
        "key", "shuffles", "cards", "dealt"
    )
    hex_digits = key_field.get_text()
    with key_field.wrap_errors("is not hexadecimal"):
        key = bytes.fromhex(hex_digits)
    if len(key) != KEY_BYTES:
        raise key_field.make_error(f"must be {KEY_BYTES} bytes")
    codes = cards_field.get_text().split()
    if Counter(codes) != dict.fromkeys(CARD_BY_CODE, rules.decks):
        raise cards_field.make_error("must contain each card once for each deck in rules")
    dealt_count = dealt_field.get_count()
    if dealt_count >= compute_cut_card_position(rules):
        raise dealt_field.make_error("is past the cut card")
    shuffle_count = shuffles_field.get_count()
    if not shuffle_count:
        raise shuffles_field.make_error("must be at least 1")
    cards = tuple([CARD_BY_CODE[code] for code in codes])
    return Shoe(key, (cards, dealt_count, shuffle_count))


def _load_player(field: JsonField, state: State) -> None:
    name_field, bankroll_field = field.get_members("name", "bankroll")
    name, bankroll = name_field.get_text(), _load_amount(bankroll_field, state.chip)
    with name_field.wrap_errors(f"is invalid, is a duplicate, or exceeds the {MAX_PLAYERS} seats"):
        state.add_seat(name, bankroll)


def _load_round(field: JsonField, state: State) -> None:
    """Replay the round in `field`, and make it the latest round of `state`."""
    prior_count_field, bets_field, actions_field = field.get_members(
        "moves_before", "bets", "moves"
    )
    bets = _load_bets(bets_field, state)
    prior_action_count = prior_count_field.get_count()
    latest_round = Round(state.rules, state.chip, state.get_shoe(), bets, prior_action_count)

    bet_fields, action_fields = bets_field.get_items(), actions_field.get_items()
    top_ups_by_bet = [_load_top_ups(bet_field["top_ups"], state.chip) for bet_field in bet_fields]
    actions = [action_field.get_text() for action_field in action_fields]
    latest_round.replay_actions(actions, top_ups_by_bet)
    if unplayed_fields := action_fields[len(latest_round.actions) :]:
        raise unplayed_fields[0].make_error("is not a legal action at that point")

    for bet, bet_field, top_ups in zip(bets, bet_fields, top_ups_by_bet, strict=True):
        if bet.top_ups != top_ups:
            raise bet_field["top_ups"].make_error("has an entry after the round's last action")
        seat = state.seats.get(bet.seat.player)
        if latest_round.turn:
            if not seat:
                raise bet_field["player"].make_error("must be seated while the round is in play")
            if seat.bankroll != bet.bankroll:
                raise bet_field["bankroll"].make_error("is inconsistent with players")
        if seat:
            bet.seat, bet.bankroll = seat, seat.bankroll
    state.latest_round = latest_round


def _load_bets(field: JsonField, state: State) -> list[Bet]:
    bet_fields = field.get_items()
    if not 0 < len(bet_fields) <= MAX_PLAYERS:
        raise field.make_error(f"must have 1 to {MAX_PLAYERS} bets")
    bets = [_load_bet(bet_field, state) for bet_field in bet_fields]
    names = [bet_field["player"].value for bet_field in bet_fields]
    seated_names = [name for name in names if name is not None]
    if seated_names != [name for name in state.seats if name in seated_names]:
        raise field.make_error("must belong to seated players, in seating order")
    return bets


def _load_bet(field: JsonField, state: State) -> Bet:
    """Return a bet with a temporary seat, whose name is "" if the player has left."""
    player_field, bankroll_field, amount_field, _ = field.get_members(
        "player", "bankroll", "amount", "top_ups"
    )
    player = "" if player_field.value is None else player_field.get_text()
    seat = Seat(player, _load_amount(bankroll_field, state.chip))
    return _make_bet(seat, amount_field, state)


def _load_pending_bet(field: JsonField, state: State) -> None:
    player_field, amount_field = field.get_members("player", "amount")
    seat = state.seats.get(player_field.get_text())
    latest_round, pending_bets = state.get_round(), state.get_pending_bets()
    if latest_round and latest_round.turn:
        raise field.make_error("is not allowed while a round is in play")
    if not seat or seat in pending_bets:
        raise player_field.make_error("must be seated, and have only one bet")
    pending_bets[seat] = _make_bet(seat, amount_field, state).amount


def _make_bet(seat: Seat, amount_field: JsonField, state: State) -> Bet:
    amount = _load_stake(amount_field, state.chip)
    with amount_field.wrap_errors("is outside the limits or above the bankroll"):
        return state.make_bet(seat, amount)


def _load_top_ups(field: JsonField, chip: int) -> dict[int, int]:
    top_ups: dict[int, int] = defaultdict(int)
    for top_up_field in field.get_items():
        action_count_field, amount_field = top_up_field.get_members("after", "chips")
        top_ups[action_count_field.get_count()] += _load_amount(amount_field, chip)
    return top_ups
